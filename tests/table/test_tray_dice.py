"""The tray's own dice, when the step that rolled them is refused."""

NANO = {"system": "nanochrome"}


def a_misread_miss(tray):
    """Corrected to a 6 it explodes, and the GM has set Ivo's hit points since."""
    tray.do("add_character", **NANO, sheet={"name": "Ivo", "constitution": 2})
    tray.dice.next = [2, 3, 1]
    miss = tray.call(NANO, kind="attack", against="Ivo", tray="all")
    tray.do("edit_character", **NANO, who="Ivo", set={"hit_points": 10})
    return {"do": "correct", "roll": miss["id"], "throw": 0, "die": 2, "face": 6}


def test_a_correction_comes_out_as_the_gm_was_told(tray):
    correction = a_misread_miss(tray)
    tray.dice.next = [1, 5]
    assert tray.post("commands", correction).json["differences"] == ["Ivo's hit points: 10 instead of 3"]
    assert tray.do(**correction, mode="difference")["damage"] == 7


def test_another_roll_gets_fresh_dice(tray):
    correction = a_misread_miss(tray)
    tray.dice.next = [1, 5, 2]
    tray.refused("commands", correction, 409)
    assert tray.call(NANO, kind="golden_rule", tray="all")["throws"][0]["dice"][0]["face"] == 5
    assert tray.do(**correction, mode="difference")["damage"] == 8
