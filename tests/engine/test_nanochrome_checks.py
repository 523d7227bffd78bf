import pytest

from engine import Refused, resolve
from tests.engine.evening import Evening, offers, party

CHECK = {"system": "nanochrome", "kind": "check"}


@pytest.mark.parametrize(
    ("faces", "target", "expected"),
    [
        ([3, 3, 4], 12, ("success", None, 12, 0, 0)),
        ([3, 3, 3], 12, ("failure", None, 11, -1, 0)),
        ([6, 6, 6], 24, ("success", "success", 20, -4, 1)),
        ([1, 1, 1], 4, ("failure", "failure", 5, 1, 1)),
    ],
)
def test_a_check_meets_its_target_unless_a_triple_decides(faces, target, expected):
    roll = resolve({**CHECK, "bonus": 2, "target": target}, faces)
    assert (roll.outcome, roll.critical, roll.total, roll.margin, roll.luck) == expected
    assert roll.status == "done"


def test_the_working_names_every_bonus():
    evening = party()
    roll = evening.call("check", [4, 5, 6], who="Mara", characteristic="dexterity", help=1, target=15)
    assert roll.working == ("4 + 5 + 6 + 2 Dexterity + 1 help = 18 against 15",)
    roll = evening.call(
        "save",
        [1, 2, 3],
        who="mara",
        characteristic="Wisdom",
        skill="locks",
        manoeuvres=1,
        modifier=-3,
        target=9,
    )
    assert roll.working == ("1 + 2 + 3 + 2 Wisdom + 4 Locks + 1 manoeuvre − 3 modifier = 10 against 9",)
    assert roll.title == "Mara's Wisdom save"


@pytest.mark.parametrize(
    ("face", "outcome", "verdict"),
    [(1, "failure", "No"), (3, "failure", "No"), (4, "success", "Yes"), (6, "success", "Yes")],
)
def test_the_golden_rule(face, outcome, verdict):
    roll = resolve({"system": "nanochrome", "kind": "golden_rule"}, [face])
    assert (roll.outcome, roll.verdict, roll.critical, roll.total) == (outcome, verdict, None, face)


def test_the_matrix_effect_follows_the_setting():
    evening = Evening()
    assert "Matrix effect" in evening.call("check", [4, 5, 5], target=9).notes
    assert "Matrix effect" not in evening.call("check", [4, 4, 5], target=9).notes
    evening.game("settings", set={"matrix_margin": 6})
    assert "Matrix effect" not in evening.call("check", [4, 5, 5], target=9).notes


def test_a_triple_on_a_rolled_difficulty_is_just_a_number():
    roll = resolve({**CHECK, "bonus": 7, "rolled_difficulty": 4}, [6, 6, 6], [5, 5, 5])
    assert (roll.target, roll.outcome, roll.critical, roll.luck) == (22, "success", None, 0)


@pytest.mark.parametrize(
    ("mine", "theirs", "outcome"),
    [
        ([3, 3, 4], [4, 4, 4], "success"),  # a tie
        ([3, 3, 3], [4, 4, 4], "failure"),
        ([6, 6, 6], [6, 6, 6], "success"),
        ([1, 1, 1], [1, 1, 1], "failure"),
        ([6, 6, 5], [6, 6, 6], "failure"),
    ],
)
def test_opposed_rolls(mine, theirs, outcome):
    call = {"system": "nanochrome", "kind": "opposed", "bonus": 2, "opponent": {}}
    assert resolve(call, mine, theirs).outcome == outcome


def test_an_opponents_triple_1_loses_whatever_the_bonus():
    call = {"system": "nanochrome", "kind": "opposed", "opponent": {"bonus": 11}}
    assert resolve(call, [1, 1, 2], [1, 1, 1]).outcome == "success"


@pytest.mark.parametrize(
    ("successes", "members", "outcome"), [(2, 4, "success"), (1, 3, "failure"), (2, 3, "success")]
)
def test_a_group_needs_half(successes, members, outcome):
    throws = [[5, 5, 5]] * successes + [[2, 2, 2]] * (members - successes)
    call = {"system": "nanochrome", "kind": "group", "members": [{}] * members, "target": 12}
    assert resolve(call, *throws).outcome == outcome


def test_a_group_throws_in_any_order_and_names_can_be_swapped():
    evening = party()
    members = [{"who": name, "characteristic": "strength"} for name in ("Mara", "Ivo")]
    evening.call("group", members=members, target=12)
    evening.do("next_thrower", request="member.2")
    roll = evening.see(1, 2, 3)
    assert (roll.throws[0].who, roll.waiting_for.who) == ("Ivo", "Mara")
    roll = evening.see(2, 3, 4)
    assert (roll.totals, roll.outcome) == ((10, 10), "failure")
    roll = evening.do("correct", roll=roll.id, swap=["member.1", "member.2"])
    assert (roll.totals, roll.outcome) == ((7, 13), "success")


def test_movement_is_metres_and_a_triple_only_earns_luck():
    evening = party()
    roll = evening.call("movement", [6, 6, 6], who="Ivo")
    assert (roll.verdict, roll.outcome, roll.critical, evening.sheet("Ivo")["luck"]) == (
        "22 metres",
        None,
        None,
        2,
    )
    assert evening.signals == []


def test_healing_gives_back_the_coloured_die_without_exploding():
    evening = party()
    evening.game("edit_character", who="Ivo", set={"hit_points": 3})
    assert evening.call("heal", [2, 3, 6], who="Mara", patient="Ivo").outcome == "failure"
    assert evening.call("heal", [3, 3, 6], who="Mara", patient="Ivo").status == "done"
    assert evening.sheet("Ivo")["hit_points"] == 9


def test_luck_buys_one_reroll_whose_result_stands():
    evening = party()
    roll = evening.call("check", [3, 3, 3], who="Mara", characteristic="wisdom", target=15)
    roll = evening.take(roll, "luck_reroll")
    assert (roll.status, roll.outcome, roll.revision, evening.sheet("Mara")["luck"]) == (
        "waiting",
        None,
        2,
        1,
    )
    roll = evening.throw([1, 2, 2])
    assert (roll.total, roll.outcome, evening.signals) == (7, "failure", ["failure", "failure"])
    assert "luck_reroll" not in offers(roll)
    with pytest.raises(Refused, match="already been taken"):
        evening.take(roll, "luck_reroll")


def test_luck_that_is_not_there_buys_nothing():
    evening = party()
    roll = evening.call("check", [3, 3, 3], who="Ivo", characteristic="wisdom", target=15)
    evening.game("spend_luck", who="Ivo", on="story")
    with pytest.raises(Refused, match="Ivo has no luck"):
        evening.take(roll, "luck_reroll")
    with pytest.raises(Refused, match="Ivo has no luck"):
        evening.game("spend_luck", who="Ivo", on="ability")
    assert "luck_reroll" not in offers(evening.do("again") and evening.throw([2, 2, 2]))


def test_a_triple_1_earns_luck_beyond_charisma_and_cannot_be_mended():
    evening = party()
    roll = evening.call("check", [1, 1, 1], who="Mara", characteristic="wisdom", target=3)
    assert (evening.sheet("Mara")["luck"], offers(roll), evening.signals) == (
        3,
        ["complication"],
        ["critical_failure"],
    )


def test_a_failure_may_become_a_success_at_a_cost_or_gain_a_complication():
    evening = party()
    roll = evening.call("check", [2, 2, 2], who="Mara", characteristic="wisdom", target=15)
    roll = evening.take(roll, "at_a_cost", option="hit_points", number=3, note="a burnt hand")
    assert (roll.outcome, roll.verdict, roll.offers) == ("success", "Success at a cost", ())
    assert evening.sheet("Mara")["hit_points"] == 17
    roll = evening.take(evening.call("check", [2, 2, 2], target=15), "complication", note="the alarm")
    assert (roll.outcome, roll.notes) == ("failure", ("Complication: the alarm",))


def test_derived_numbers_and_the_gms_edits():
    evening = party()
    evening.game("add_extras", name="Boss", power=3)
    numbers = ("hit_points", "defence", "luck", "connection", "wounds")

    def of(name):
        return tuple(evening.sheet(name)[number] for number in numbers)

    assert (of("Mara"), of("Boss")) == ((20, 10, 2, 3, 0), (20, 11, 0, 0, 0))
    evening.game("edit_character", who="Mara", set={"wounds": 1, "defence": 13, "nexus": 3, "luck": 9})
    assert of("Mara") == (15, 13, 9, 6, 1)
    evening.game("edit_character", who="Mara", set={"hit_points": 0, "connection": 1})
    assert of("Mara") == (0, 13, 9, 1, 2)
    evening.game("spend_luck", who="Mara", on="hit_points")
    evening.game("spend_luck", who="Mara", on="connection")
    assert of("Mara") == (5, 13, 7, 6, 2)
    evening.game("refill")
    assert of("Mara") == (10, 13, 7, 6, 2)
    evening.game("refill", wounds=True)
    assert of("Mara") == (20, 13, 7, 6, 0)


def test_a_sheet_edited_while_a_roll_is_open_does_not_change_that_roll():
    evening = party()
    evening.call("check", who="Mara", characteristic="wisdom", target=12)
    evening.game("edit_character", who="Mara", set={"wisdom": 7})
    assert evening.throw([2, 2, 2]).total == 8
