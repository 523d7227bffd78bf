"""Whole scenes of each game, played through the API. Every expected number is worked out by hand."""

from functools import partial

MARA = {
    "name": "Mara",
    **{"dexterity": 4, "constitution": 2, "intelligence": 3, "wisdom": 2, "charisma": 2, "armour": 1},
    "weapons": [{"name": "pistol", "damage": 3, "ranged": True}],
}
IVO = {"name": "Ivo", "strength": 3, "constitution": 1, "intelligence": 1}


def test_a_three_round_fight_with_feats(tray):
    do = partial(tray.do, system="nanochrome")
    attack = partial(tray.call, system="nanochrome", kind="attack", tray="auto")

    def world():
        return tray.state()["game"]["nanochrome"]

    def numbers(name):
        return {sheet["name"]: sheet[name] for sheet in world()["characters"]}

    def turn():
        fight = world()["fight"]
        return fight["round"], fight["turn"]["name"], fight["turn"]["extra_action"]

    do("add_character", sheet=MARA)
    do("add_character", sheet=IVO)
    tray.dice.next = [3, 3, 3, 1, 2, 3]
    do("start_fight", extras=[{"name": "Guard", "power": 2, "count": 2}])
    tray.see(4, 5, 5)
    tray.throw(1, 2, 2)
    assert numbers("initiative") == {"Mara": 17, "Ivo": 6, "Guard 1": 11, "Guard 2": 8}

    # Precise strike drops its opposite risk: 1 + 2 + 2 + 4 + 2 = 11 against 10, for 2 + 4 + 3.
    tray.dice.next = [2]
    attack(who="Mara", against="Guard 1", feat="precise_strike")
    tray.see(1, 2, 2, red=2)
    assert (tray.rolls()[0]["total"], tray.rolls()[0]["damage"]) == (11, 9)
    second_feat = {"system": "nanochrome", "kind": "feat", "who": "Mara", "feat": "caution"}
    assert "already taken a feat" in tray.refused("calls", second_feat)
    do("next_turn")
    tray.dice.next = [4, 4, 5]
    assert attack(who="Guard 1", against="Ivo")["damage"] == 7
    do("next_turn")
    tray.dice.next = [1, 2, 3]
    assert attack(who="Guard 2", against="Mara")["outcome"] == "failure"
    do("next_turn")
    # Violent hit, at the risk of Hazard. The damage die explodes: 6 + 2 + 3 Strength + 4, split in two.
    tray.dice.next = [4, 4]
    attack(who="Ivo", against="Guard 1", feat="violent_hit")
    tray.throw(2, 3, 6, damage_die=2)
    tray.restart()
    blow = tray.throw(2)
    assert blow["damage"] == 15
    tray.do("take", roll=blow["id"], offer="split", shares={"Guard 1": 6, "Guard 2": 9})
    assert numbers("hit_points") == {"Mara": 15, "Ivo": 3, "Guard 1": 0, "Guard 2": 6}
    assert numbers("defence")["Ivo"] == 7
    do("next_turn")

    # Vivacity takes Mara from 17 to 21, which earns an extra action. Her triple 1 misses, and earns luck.
    assert turn() == (2, "Mara", False)
    tray.dice.next = [6, 4]
    attack(who="Mara", against="Guard 2", feat="vivacity")
    assert tray.throw(1, 1, 1, damage_die=0)["critical"] == "failure"
    assert (numbers("luck")["Mara"], numbers("initiative")["Mara"]) == (3, 21)
    do("next_turn")
    assert turn() == (2, "Guard 2", False)
    tray.dice.next = [1, 1, 3]
    hit = attack(who="Guard 2", against="Ivo")
    assert (hit["margin"], numbers("hit_points")["Ivo"], numbers("wounds")["Ivo"]) == (0, 0, 1)
    tray.do("take", roll=hit["id"], offer="cancel_attack")
    assert [numbers(name)["Ivo"] for name in ("hit_points", "wounds", "luck")] == [3, 0, 0]
    assert "luck" in tray.refused(
        "commands", {"system": "nanochrome", "do": "spend_luck", "who": "Ivo", "on": "story"}
    )
    do("next_turn")
    tray.dice.next = [6]
    tray.call(system="nanochrome", kind="feat", who="Ivo", feat="tactics", ally="Mara", tray="auto")
    do("next_turn")
    assert turn() == (2, "Mara", True)
    tray.call(system="nanochrome", kind="heal", who="Mara", patient="Ivo")
    assert tray.throw(3, 3, 4, damage_die=2)["total"] == 15  # with 3 Intelligence and Ivo's Tactics
    assert numbers("hit_points")["Ivo"] == 7
    do("next_turn")

    # Caution, at the risk of Disadvantage. The camera misreads a 5 as a 1, and the correction turns the miss.
    assert turn() == (3, "Mara", False)
    tray.dice.next = [2]
    attack(who="Mara", against="Guard 2", feat="caution")
    tray.do("choose", option="connection")
    tray.see(1, 2, 2, red=2)
    shot = tray.rolls()[0]
    assert shot["outcome"] == "failure"
    assert tray.do("correct", roll=shot["id"], throw=1, die=0, face=5)["damage"] == 9
    assert [numbers(name)["Mara"] for name in ("defence", "connection")] == [11, 2]
    do("end_fight")
    assert (world()["fight"], numbers("hit_points")) == (None, {"Mara": 15, "Ivo": 7})


def test_a_correction_that_later_play_depends_on_needs_a_choice(tray):
    tray.do("add_character", system="nanochrome", sheet=IVO)
    tray.do("add_extras", system="nanochrome", name="Guard", power=0)
    rolls = []
    for who, against in (("Ivo", "Guard"), ("Guard", "Ivo")):
        tray.call(system="nanochrome", kind="attack", who=who, against=against)
        rolls.append(tray.throw(4, 4, 1, damage_die=2))
    tray.restart()
    correction = {"do": "correct", "roll": rolls[0]["id"], "die": 2, "face": 5}
    refusal = tray.post("commands", correction)
    assert (refusal.status_code, refusal.json["code"]) == (409, "dependent")
    assert "Guard" in refusal.json["differences"][0]
    before = tray.game()
    assert tray.send("commands", {**correction, "mode": "difference"})["roll"]["damage"] == 8
    assert [sheet["hit_points"] for sheet in tray.state()["game"]["nanochrome"]["characters"]] == [9, 0]
    tray.send("undo")
    assert tray.game() == before


def test_a_sixes_scene_with_every_kind_of_team_action(tray):
    call = partial(tray.call, system="sixes")
    for name, ranks in (("Ada", 2), ("Bo", 1)):
        sheet = {"name": name, "purposes": {"Thief": 2}, "skills": {"Locks": ranks}}
        tray.do("add_character", system="sixes", sheet=sheet)
    ada, bo = (
        {"who": who, "stat": "Dexterity", "purpose": "Thief", "skill": "Locks"} for who in ("Ada", "Bo")
    )

    # Pools of 7 and 6, thrown in the other order. Bo fails, and is allowed a rescue roll.
    call(kind="constructive", parts=[{**ada, "target": 20}, {**bo, "target": 20}])
    tray.see(2, 2, 3, 3, 4, 4)
    roll = tray.throw(3, 3, 3, 3, 4, 4, 5)
    assert (roll["totals"], roll["outcome"]) == ([25, 18], "failure")
    tray.do("take", roll=roll["id"], offer="rescue.2")
    assert tray.throw(2, 3, 4, 4, 5, 5)["outcome"] == "success"

    assert call(kind="collaborative", members=[bo, ada], target=24)["waiting_for"]["count"] == 8
    assert tray.throw(*[3] * 8)["outcome"] == "success"

    call(kind="collaborative", form="rolls", members=[bo, ada], target=28)
    tray.throw(1, 6, 2, 3, 4, 5)
    roll = tray.throw(*[3] * 7)
    assert (roll["total"], roll["outcome"]) == (28, "success")

    # The second part swaps two 2s for a 6 and a 1. The third swaps its lowest five for 6 6 6 1 1.
    call(
        kind="coordinated",
        parts=[{"pool": 6, "target": 18}, {"pool": 5, "target": 20}, {"pool": 6, "target": 25}],
    )
    tray.throw(1, 3, 4, 4, 5, 6)
    tray.see(1, 2, 2)
    assert tray.state()["game"]["open"]["waiting_for"]["have"] == 3
    tray.restart()
    tray.see(6, 6)
    roll = tray.throw(2, 2, 2, 3, 3, 5)
    assert (roll["totals"], roll["outcome"]) == ([23, 20, 25], "success")
    assert [part["carried"] for part in roll["parts"]] == [[1, 6], [1, 1, 6, 6, 6], []]

    # Smallest pool first. Its two ones displace two of the next pool's dice, and then one is discarded.
    call(kind="uncoordinated", pools=[6, 4, 5], target=19)
    assert tray.throw(1, 1, 4, 5)["waiting_for"]["count"] == 3
    assert tray.throw(4, 4, 5)["waiting_for"]["count"] == 5
    roll = tray.throw(3, 3, 4, 4, 5)
    assert (roll["totals"], roll["outcome"]) == ([11, 15, 20], "success")

    # A project, which goes on into the next evening.
    tray.dice.next = [1, 2, 3, 4, 4, 5, 5]
    tray.do("start_project", system="sixes", name="The vault", target=28, **ada)
    project = tray.state()["game"]["sixes"]["projects"][0]
    breakthrough, problem = (obstacle["key"] for obstacle in project["obstacles"])
    tray.do("edit_obstacle", system="sixes", project="The vault", obstacle=problem, name="A mole")
    assert "needs 28" in tray.refused(
        "commands", {"system": "sixes", "do": "end_project", "project": "The vault"}
    )
    tray.send("evenings")
    tray.restart()
    call(kind="milestone", project="The vault", obstacle=breakthrough, target=21)
    tray.throw(*[3] * 7)
    assert tray.state()["game"]["sixes"]["projects"][0]["total"] == 29
    for path in ("state", "rolls", "evenings/1/rolls.csv", "evenings/1/rolls.json"):
        assert "mole" not in tray.fetch(path, gm=False).text
        assert "secret roll" not in tray.fetch(path, gm=False).text
    tray.do("end_project", system="sixes", project="The vault")
    assert tray.state()["game"]["sixes"]["projects"][0]["status"] == "ended"
