"""Dice that come before the GM has answered: the doubtful ones thrown again, or the next ones."""

import pytest

from engine import PLAYERS, Die, Refused, Seen, SeenDoubt, roll_view
from tests.engine.evening import BLUE, RED, Evening


def called(system, kind, **fields):
    evening = Evening(system)
    evening.call(kind, **fields)
    return evening


def choices(evening):
    return [each["option"] for each in evening.view()["question"]["options"]]


def history(evening):
    return [(roll.throws[0].faces, roll.status) for roll in evening.rolls.values() if roll.throws]


def test_the_explosion_of_a_6_that_the_guess_left_out_does_not_replace_it():
    evening = called("nanochrome", "attack", target=9)
    evening.see(5, 4, (6, RED))
    evening.see((5, RED), (6, RED))
    assert evening.view()["question"]["faces"] == [5, None]
    assert evening.see((2, RED)) is None
    assert evening.do("answer", faces=[None, 6]).damage == 14


def test_of_two_dice_like_the_damage_die_the_guess_is_not_the_one_that_may_have_lain_there():
    evening = called("nanochrome", "attack", target=9)
    evening.see(5, 4, (6, RED))
    dice = [Die(face=face, rgb=RED, colour="red") for face in (5, 3)]
    evening.apply(Seen(dice=dice, doubts=[SeenDoubt(die=0, why="it was knocked", about="new")]))
    assert evening.view()["question"]["faces"] == [None, 3]


def test_the_explosion_of_a_misread_6_does_not_replace_it():
    evening = called("nanochrome", "attack", target=9)
    evening.see(5, 4, (3, RED), doubt=[2])
    assert evening.see((2, RED)) is None
    roll = evening.do("answer", faces=[5, 4, 6], damage_die=2)
    assert (roll.total, roll.damage) == (15, 8)


def test_one_answer_says_that_it_was_thrown_again():
    evening = called("nanochrome", "attack", target=9)
    evening.see(5, 4, (6, RED), doubt=[2])
    evening.see((2, RED))
    assert choices(evening) == ["accept", "thrown_again", "dismiss"]
    with pytest.raises(Refused, match="count as they were read"):
        evening.do("answer", option="thrown_again", faces=[5, 4, 1])
    roll = evening.do("answer", option="thrown_again")
    assert (roll.total, roll.damage, evening.view()["held"], len(evening.rolls)) == (11, 2, 0, 1)


def test_that_answer_takes_the_first_throw_that_waits_and_leaves_the_others_their_turn():
    evening = called("nanochrome", "attack", target=9)
    evening.see(5, 4, (3, RED), doubt=[2])
    evening.see((6, RED))
    evening.see((2, RED))
    assert choices(evening) == ["accept", "thrown_again", "dismiss"]
    assert evening.do("answer", option="thrown_again").damage == 8


@pytest.mark.parametrize(("kind", "doubt", "again"), [("attack", 0, 2), ("check", 2, (4, RED))])
def test_a_die_that_the_roll_has_no_other_use_for_answers_unasked(kind, doubt, again):
    evening = called("nanochrome", kind, target=9)
    evening.see(3, 4, (5, RED), doubt=[doubt])
    assert (evening.see(again).total, evening.view()["question"]) == (11, None)


def test_with_no_odd_colour_any_6_may_be_the_one_that_explodes():
    evening = called("nanochrome", "attack", target=9)
    evening.see(3, 4, 6, doubt=[0], cocked=True)
    evening.see(2)
    evening.do("answer")
    assert evening.do("answer", damage_die=2).damage == 8


@pytest.mark.parametrize("first", [{"kind": "moved"}, {"doubt": [0]}, {"colour": BLUE}])
def test_an_explosion_in_question_is_not_lost_to_the_next(first):
    evening, first = called("nanochrome", "attack", target=9), dict(first)
    evening.see(5, 4, (6, RED))
    evening.see((6, first.pop("colour", RED)), **first)
    evening.see((2, RED))
    assert evening.do("answer").damage == 14


@pytest.mark.parametrize(
    ("dice", "how", "answer"),
    [
        ((2, 3, 4), {"doubt": [0, 1, 2]}, {}),
        ((2, 3, 4), {"kind": "moved"}, {}),
        ((2, 3, 4, 1), {}, {}),
        ((), {"doubt": [None]}, {"faces": [2, 3, 4]}),
    ],
    ids=["all in doubt", "not seen to tumble", "one too many", "unread"],
)
def test_the_opponents_dice_are_not_taken_for_the_first_throwers(dice, how, answer):
    evening = called("nanochrome", "opposed", opponent={})
    evening.see(*dice, **how)
    evening.see(5, 5, 6)
    assert evening.do("answer", **answer).totals == (9, 16)


@pytest.mark.parametrize(("system", "fields"), [("nanochrome", {"opponent": {}}), ("sixes", {"target": 30})])
def test_a_die_that_was_fiddled_with_still_gives_way_to_the_throw(system, fields):
    evening = called(system, "opposed" if "opponent" in fields else "check", **fields)
    evening.see(6, kind="moved")
    roll = evening.see(2, 3, 4)
    assert ([throw.faces for throw in roll.throws], evening.view()["question"]) == ([(2, 3, 4)], None)


@pytest.mark.parametrize(("first", "kind"), [((1, 2, 3, 4), "moved"), ((4,), "thrown")])
def test_dice_in_question_that_still_lie_there_dont_give_way_in_a_pool_of_no_stated_size(first, kind):
    evening = called("sixes", "check", target=30)
    evening.see(*first, kind=kind)
    evening.see(5, 5, lying=len(first))
    evening.do("answer")
    assert evening.do("answer", option="join").throws[0].faces == (*first, 5, 5)


@pytest.mark.parametrize(
    ("fields", "doubt", "then"),
    [
        ({"pool": 6}, [0, 1, 2], (1, 1, 2)),
        ({"pool": 4}, [1], (2,)),
        ({"pool": 9}, [0], (4,)),
        ({"handfuls": True}, [0, 1], (4, 2)),
    ],
)
def test_the_next_handful_does_not_replace_doubtful_dice(fields, doubt, then):
    evening = called("sixes", "check", target=40, **fields)
    evening.see(3, 4, 5, doubt=doubt)
    evening.see(*then)
    evening.do("answer")
    assert [die.face for throw in evening.rolls[1].throws for die in throw.dice][:4] == [3, 4, 5, then[0]]


def test_a_cocked_die_of_a_first_handful_is_thrown_again_unasked():
    evening = called("sixes", "check", target=40, pool=9)
    evening.see(3, 4, 5, doubt=[0], cocked=True)
    assert evening.see(1).throws[0].faces == (1, 4, 5)


@pytest.mark.parametrize(
    ("notation", "faces", "total"),
    [("3d6!", [6, 2, 3], 15), ("3d6!", [2, 2, 6], 14), ("3d6ro1", [2, 2, 1], 8)],
)
def test_what_notation_throws_next_does_not_replace_a_doubtful_die(notation, faces, total):
    evening = called("dice", "roll", notation=notation)
    evening.see(*faces[:2], 3, doubt=[2])
    evening.see(4)
    assert evening.do("answer", faces=faces).total == total


def test_a_doubtful_die_of_a_free_roll_is_thrown_again_while_the_others_lie_there():
    evening = Evening()
    evening.see(2, 3, 4, doubt=[0])
    evening.see(5, lying=2)
    assert history(evening) == [((5, 3, 4), "done")]


@pytest.mark.parametrize(
    ("first", "doubt", "then", "lying"),
    [((2, 3, 4), [0], (5,), 0), ((6, 3, 4), [0], (5,), 2), ((2, 3, 4), [0, 1, 2], (1, 1, 5), 0)],
    ids=["the others have gone", "it may have exploded", "none would be left"],
)
def test_otherwise_the_free_roll_stays_on_record_and_the_next_is_its_own(first, doubt, then, lying):
    evening = Evening()
    evening.see(*first, doubt=doubt)
    evening.see(*then, lying=lying)
    assert history(evening) == [(first, "cancelled"), (then, "done")]


@pytest.mark.parametrize("then", [lambda it: it.see(1, 2, 3), lambda it: it.call("golden_rule")])
def test_secret_dice_that_were_taken_for_a_throw_are_not_shown_once_the_question_lapses(then):
    evening = called("nanochrome", "check", target=9, secret=True)
    evening.see(6, 5, 6)
    evening.see(6, 5, 6, doubt=[0, 1, 2])  # the camera is knocked
    then(evening)
    [lapsed] = (roll for roll in evening.rolls.values() if roll.status == "cancelled")
    assert (lapsed.throws[0].faces, roll_view(lapsed, PLAYERS)) == ((6, 5, 6), None)


def test_throws_that_outlast_their_roll_never_count_for_the_next_call():
    evening = called("nanochrome", "check", target=9)
    evening.see(2, 3, 4, doubt=[0])
    evening.see(1, 2, doubt=[0])
    evening.see(5, 5, 6)
    evening.do("answer")
    assert evening.call("check", target=9).throws == ()
    assert history(evening) == [((2, 3, 4), "done"), ((1, 2), "cancelled"), ((5, 5, 6), "done")]


def test_the_explosion_of_a_die_that_was_not_read_does_not_take_its_place():
    evening = called("nanochrome", "attack", target=9)
    evening.see(5, 4, doubt=[None])
    evening.see((2, RED))
    assert evening.do("answer", faces=[5, 4, 6], damage_die=2).damage == 8


def test_a_straggler_replaces_no_doubtful_die_of_a_pool_of_no_stated_size():
    evening = called("sixes", "check", target=9)
    evening.see(4, 6, 1, doubt=[2])
    evening.see(2, lying=3)
    evening.do("answer")
    assert evening.do("answer", option="join").total == 13


def test_nor_one_of_a_free_roll_that_still_lies_there():
    evening = Evening()
    evening.see(6, 5, doubt=[1])
    evening.see(4, lying=2)
    assert evening.do("answer").total == 15


def test_the_last_die_of_a_pool_replaces_none_that_may_have_been_knocked():
    evening = called("sixes", "check", pool=5, target=40)
    evening.see(3, 1)
    knocked = [SeenDoubt(die=at, why="it may be an earlier die", about="new") for at in (0, 1)]
    evening.apply(Seen.parse({"dice": [{"face": 2}, {"face": 6}, {"face": 4}], "doubts": knocked}))
    evening.see(5)
    assert evening.do("answer", faces=[2, None, 4]).total == 15


@pytest.mark.parametrize(("option", "total"), [("accept", 9), ("thrown_again", 13)])
def test_a_die_replaces_no_doubtful_one_unasked_if_none_was_picked_up(option, total):
    evening = called("nanochrome", "check", target=9)
    evening.see(2, 3, 4, doubt=[0], cocked=True, lying=2)
    assert evening.see(6, lying=5) is None
    evening.do("answer", option=option)
    assert evening.rolls[1].total == total


def test_doubtful_dice_that_are_picked_up_one_by_one_are_replaced_though_earlier_ones_lie_there():
    evening = called("nanochrome", "check", target=9)
    evening.see(2, 3, 4, doubt=[0, 1], cocked=True, lying=2)
    evening.see(6, lying=4)
    assert evening.see(5, lying=4).total == 15


def test_so_is_one_that_was_too_cocked_to_be_counted():
    evening = called("nanochrome", "check", target=9)
    evening.see(2, 3, doubt=[None], cocked=True)
    assert evening.see(6, lying=2).total == 11


@pytest.mark.parametrize(("lying", "total", "held"), [(4, None, 1), (1, 18, 0)])
def test_a_throw_replaces_one_of_too_many_dice_only_if_some_were_picked_up(lying, total, held):
    evening = called("nanochrome", "check", target=9)
    evening.see(2, 3, 4, 1)
    evening.see(6, 6, 6, lying=lying)
    assert (evening.rolls[1].total, evening.view()["held"]) == (total, held)
