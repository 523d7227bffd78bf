import pytest

import engine
from engine import Dependent, Refused, Unknown
from tests.engine.evening import RED, Evening, brawl, party


def hit_points(evening, *names):
    return [evening.sheet(name)["hit_points"] for name in names]


def test_a_corrected_face_puts_outcome_hit_points_and_luck_right():
    evening = brawl()
    roll = evening.call("attack", [6, 6, 6], [1], who="Mara", against="Ivo")
    assert (hit_points(evening, "Ivo"), evening.sheet("Mara")["luck"]) == ([3], 3)
    roll = evening.do("correct", roll=roll.id, throw=0, die=2, face=2)
    assert (hit_points(evening, "Ivo"), evening.sheet("Mara")["luck"]) == ([8], 2)
    assert (roll.critical, roll.revision, evening.step.signal) == (None, 2, "success")
    assert [(throw.source, throw.used) for throw in roll.throws] == [("corrected", True), ("typed", False)]
    assert evening.do("correct", roll=roll.id, throw=0, die=2, face=6).damage == 12  # the explosion was kept


def test_correcting_the_damage_die_may_reopen_the_roll_in_front_of_another():
    evening = brawl()
    roll = evening.call("attack", [6, 4, 2], who="Mara", against="Ivo")
    other = evening.call("golden_rule")
    evening.do("correct", roll=roll.id, damage_die=0)
    assert [it.id for it in evening.state.open] == [roll.id, other.id]
    assert (evening.throw([1]).damage, hit_points(evening, "Ivo")) == (12, [3])
    assert evening.throw([4]).verdict == "Yes"


def test_a_correction_takes_back_a_wound():
    evening = brawl()
    roll = evening.call("attack", [4, 4, 5], who="Guard 1", against="Ivo", damage_bonus=9)
    evening.do("correct", roll=roll.id, die=2, face=4)
    assert [evening.sheet("Ivo")[name] for name in ("hit_points", "wounds")] == [1, 0]


def test_a_healing_taken_back_gives_no_second_wound():
    evening = party()
    evening.game("edit_character", who="Ivo", set={"hit_points": 0})
    roll = evening.call("heal", [4, 4, 4], who="Mara", patient="Ivo")
    evening.do("correct", roll=roll.id, die=0, face=1)
    assert [evening.sheet("Ivo")[name] for name in ("hit_points", "wounds")] == [0, 1]


def test_the_roller_the_target_and_a_bonus_can_be_corrected():
    evening = brawl()
    roll = evening.call("attack", [3, 3, 2], who="Mara", against="Guard 1")
    roll = evening.do("correct", roll=roll.id, call={"who": "Ivo", "against": "Guard 2", "modifier": 1})
    assert (roll.total, hit_points(evening, "Guard 1", "Guard 2")) == (13, [10, 4])
    check = evening.call("check", [6, 6, 6], who="Mara", characteristic="strength", target=9)
    evening.game("edit_character", who="Ivo", set={"strength": 7})
    assert evening.do("correct", roll=check.id, call={"who": "Ivo"}).total == 22  # by the sheet as it was
    assert [evening.sheet(name)["luck"] for name in ("Mara", "Ivo")] == [2, 2]


def test_a_check_corrected_into_a_save_keeps_its_dice():
    evening = Evening()
    roll = evening.call("check", [3, 3, 3], target=9)
    assert evening.do("correct", roll=roll.id, call={"kind": "save"}).total == 9


def test_dice_can_be_added_and_removed():
    evening = Evening("sixes")
    quick = evening.call("check", [4, 4, 4, 4], target=18)
    assert evening.do("correct", roll=quick.id, faces=[4, None, 4, 4, 5, 2]).total == 19
    fixed = evening.call("check", [4, 4], pool=2, target=18)
    with pytest.raises(Refused, match="takes 2 dice, but 3 were thrown"):
        evening.do("correct", roll=fixed.id, faces=[4, 4, 4])
    assert evening.do("correct", roll=fixed.id, faces=[4, 4, 4], call={"pool": 3}).total == 12
    assert evening.do("correct", roll=fixed.id, faces=[4, 4]).waiting_for.wanted == 1


def test_a_corrected_initiative_puts_the_order_right():
    evening = brawl()
    evening.do("correct", roll=1, throw=3, faces=[6, 6, 6])
    assert (evening.order, evening.fight["turn"]["name"]) == (
        ["Ivo", "Mara", "Guard 1", "Guard 2", "Ivo+"],
        "Ivo",
    )


def test_later_play_that_does_not_depend_on_a_correction_raises_no_question():
    evening = brawl()
    roll = evening.call("attack", [4, 4, 2], who="Mara", against="Ivo")
    evening.game("next_turn")
    evening.call("attack", [4, 4, 3], who="Guard 1", against="Ivo")
    evening.call("check", [6, 6, 6], who="Ivo", characteristic="wisdom", target=9)
    evening.do("correct", roll=roll.id, die=2, face=3)
    assert (hit_points(evening, "Ivo"), evening.fight["turn"]["name"]) == ([3], "Ivo")


@pytest.mark.parametrize(
    ("mode", "mara", "outcome"), [("replay", 20, "failure"), ("difference", 16, "success")]
)
def test_where_later_throws_depend_on_it_the_gm_chooses(mode, mara, outcome):
    evening = brawl()
    feat = evening.call("feat", [4], who="Mara", feat="cascade")
    later = evening.call("attack", [2, 3, 3], who="Guard 1", against="Mara")
    before = evening.state
    with pytest.raises(Dependent) as asked:
        evening.do("correct", roll=feat.id, die=0, face=6)
    assert asked.value.differences == [
        "Guard 1 attacks Mara: Miss (9 against 10) instead of Hit for 4 (9 against 9)",
        "Mara's hit points: 20 instead of 16",
    ]
    assert evening.state == before
    evening.do("correct", roll=feat.id, die=0, face=6, mode=mode)
    later = evening.rolls[later.id]
    assert (hit_points(evening, "Mara"), later.outcome, later.throws[0].faces) == ([mara], outcome, (2, 3, 3))
    assert evening.sheet("Mara")["defence"] == 10


def test_an_initiative_that_is_not_yet_rolled_is_no_number_to_compare():
    evening = brawl()
    evening.game("join_fight", extras=[{"name": "Thug", "power": 1}], tray="none")
    numbers = evening.state.world("nanochrome").summary()
    assert numbers["Mara's initiative"] == 17 and "Thug's initiative" not in numbers
    assert "Thug's hit points" in numbers


def test_a_replay_keeps_the_gms_edits_and_earlier_corrections():
    evening = brawl()
    first = evening.call("attack", [4, 4, 2], who="Guard 1", against="Mara")
    second = evening.call("attack", [4, 4, 2], who="Guard 1", against="Ivo")
    evening.game("edit_character", who="Ivo", set={"hit_points": 7})
    evening.do("correct", roll=first.id, die=2, face=5)
    with pytest.raises(Dependent):
        evening.do("correct", roll=second.id, die=2, face=5)
    evening.do("correct", roll=second.id, die=2, face=5, mode="replay")
    assert hit_points(evening, "Mara", "Ivo") == [14, 7]


def test_a_later_pool_that_no_longer_fits_is_kept_until_the_gm_sets_it_aside():
    evening = Evening("sixes")
    roll = evening.call("uncoordinated", [2, 2], [3, 3, 3, 3], pools=[2, 4], target=12)
    roll = evening.do("correct", roll=roll.id, throw=0, die=0, face=1)
    assert roll.waiting_for.prompt.startswith("Attempt now takes 3 dice, but 4 were thrown.")
    roll = evening.do("choose", option="set_aside")
    assert (roll.waiting_for.count, len(roll.throws)) == (3, 2)


def test_a_projects_secret_roll_can_be_corrected():
    evening = Evening("sixes")
    evening.tray = [1, 4, 6]
    roll = evening.game("start_project", name="Book", pool=3, target=12)
    evening.game("add_obstacle", project="Book", obstacle="problem")
    evening.do("correct", roll=roll.id, die=1, face=2)
    assert evening.view()["sixes"]["projects"][0]["faces"] == [1, 2, 2]


def test_cancelling_a_finished_roll_takes_back_what_it_did():
    evening = brawl()
    worlds = evening.state.worlds
    roll = evening.call("attack", [5], [3], [6, 6, 6], [2], who="Mara", against="Guard 1", feat="caution")
    evening.do("cancel", roll=roll.id)
    assert evening.state.worlds == worlds


def test_a_roll_of_an_earlier_evening_is_refused_but_an_open_one_needs_no_history():
    evening = Evening()
    done = evening.call("check", [1, 2, 3], target=9)
    evening.call("attack", target=9)
    roll = evening.see(4, 4, (6, RED))
    evening.steps, evening.rolls = [], {}
    with pytest.raises(Unknown, match="edit the sheet"):
        evening.do("correct", roll=done.id, die=0, face=6)
    assert evening.do("correct", roll=roll.id, die=2, face=5).damage == 5


@pytest.mark.parametrize("change", [{"request": "an_older_name"}, {"dice": [{"face": 2}] * 4}])
def test_a_stored_roll_whose_answers_no_longer_fit_stops_and_asks(change):
    evening = Evening()
    evening.call("attack", [4, 4, 6], target=9)
    assert engine.resume(evening.state) == evening.state
    stored = evening.state.model_dump(mode="json")
    stored["open"][0]["throws"][0] |= change
    evening.state = engine.resume(engine.State.model_validate(stored))
    with pytest.raises(Refused, match="set that aside"):
        evening.throw([3])
    evening.do("choose", option="set_aside")
    assert evening.throw([4, 4, 5]).damage == 5


@pytest.mark.parametrize(("choice", "total"), [(0, 12), (1, 14)])
def test_a_claimed_attack_keeps_its_dice_while_a_disadvantage_is_chosen(choice, total):
    evening = brawl()
    free = evening.see(4, 5, (3, RED))
    evening.tray = [2, 3]  # the risk, and the Violent hit
    attack = {"kind": "attack", "who": "Mara", "against": "Guard 1", "feat": "violent_hit", "tray": "auto"}
    roll = evening.do("claim", roll=free.id, call={"system": "nanochrome", **attack})
    roll = evening.do("choose", option=roll.waiting_for.options[choice].option)
    assert (roll.id, roll.status, roll.total, roll.outcome) == (free.id, "done", total, "success")
