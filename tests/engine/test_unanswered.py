"""Dice that are in question when their roll is put aside, or another comes in front of it."""

import pytest

import engine
from tests.engine.evening import RED, Evening, party
from tests.engine.test_later_play import tavern
from tests.engine.test_overtaking import counted, faces, opposed_after

GOLDEN_RULE = {"system": "nanochrome", "kind": "golden_rule"}


def in_question(evening=None, **call):
    evening = evening or Evening()
    evening.call("check", target=9, **call)
    evening.see(2, 3, 4, doubt=[0])
    return evening


def take_up_the_last(evening):
    return evening.do("take_up", aside=evening.state.aside[-1].id)


def by_taking_up_another(evening):
    evening.do("prepare", call=GOLDEN_RULE)
    take_up_the_last(evening)
    evening.see(5)


each_way_to_leave = pytest.mark.parametrize(
    "leave",
    [lambda it: it.do("put_aside"), lambda it: it.apply(engine.EndEvening()), by_taking_up_another],
    ids=["put aside", "a new evening", "another is taken up"],
)


@each_way_to_leave
def test_they_are_asked_about_again_when_the_call_is_taken_up(leave):
    evening = in_question()
    asked = evening.view()["question"]
    leave(evening)
    view = evening.view()
    assert (view["question"], view["warning"], view["aside"][0]["in_question"]) == (None, None, True)
    assert evening.see(6, 5, 5).total == 16
    take_up_the_last(evening)
    assert evening.view()["question"] == asked
    assert (evening.do("answer").total, evening.state.unanswered) == (9, ())


def test_the_throws_that_were_held_behind_them_wait_too():
    evening = Evening()
    evening.call("attack", target=9)
    evening.see(5, 4, (6, RED), doubt=[0])
    evening.see((3, RED), lying=2)
    evening.do("put_aside")
    assert (evening.view()["held"], evening.view()["warning"]) == (0, None)
    take_up_the_last(evening)
    assert [throw.faces for throw in evening.do("answer").throws] == [(5, 4, 6), (3,)]


def test_so_does_an_explosion_that_came_before_the_damage_die_was_named():
    evening = Evening()
    evening.call("attack", target=9)
    evening.see(5, 4, 6)
    evening.see(3, lying=2)
    evening.do("put_aside")
    take_up_the_last(evening)
    assert [throw.faces for throw in evening.do("answer", damage_die=2).throws] == [(5, 4, 6), (3,)]


@each_way_to_leave
def test_so_does_a_throw_that_came_before_the_call_with_those_that_followed_it(leave):
    evening = opposed_after((3, 4, 5))
    evening.see(1, 2, 6, lying=3)
    evening.now += 600
    leave(evening)
    assert evening.view()["warning"] is None
    evening.see(6, 6, 6)
    take_up_the_last(evening)
    assert evening.view()["question"]["prompt"] == "3 4 5 came first. Was it for this roll?"
    evening.do("answer")
    assert [it for it in counted(evening) if it != [(5,)]] == [[(6, 6, 6)], [(3, 4, 5), (1, 2, 6)]]


def test_that_throw_does_not_count_twice_if_it_is_claimed_meanwhile():
    evening = opposed_after((3, 4, 5))
    evening.see(1, 2, 6, lying=3)
    evening.do("put_aside")
    evening.do("claim", roll=1, call={"system": "nanochrome", "kind": "check", "target": 9})
    take_up_the_last(evening)
    assert (counted(evening), evening.view()["just_thrown"]) == ([[(3, 4, 5)], [(1, 2, 6)]], None)


@each_way_to_leave
def test_a_throw_that_came_before_a_choice_is_still_offered_after_it(leave):
    evening = party()
    evening.call("attack", [2], who="Mara", target=9, feat="cascade")
    evening.see(3, 4, (5, RED))
    evening.now += 600
    leave(evening)
    assert evening.view()["aside"][0]["in_question"]
    take_up_the_last(evening)
    evening.do("choose", option="penalty")
    assert faces(evening.do("use_thrown"))[-1] == (3, 4, 5)


def test_they_wait_while_luck_is_spent_on_an_earlier_roll():
    evening = party()
    earlier = evening.call("check", [1, 2, 3], who="Mara", characteristic="dexterity", target=15)
    in_question(evening).take(earlier, "luck_reroll")
    assert (evening.view()["question"], evening.view()["warning"]) == (None, None)
    assert evening.see(6, 5, 5).id == earlier.id
    assert evening.do("answer").throws[0].faces == (2, 3, 4)


def test_they_go_with_a_roll_that_a_replay_drops():
    evening = tavern()
    blow = evening.call("attack", [5, 4, 2], who="Brick", against="Thug 1")
    evening.game("next_turn")
    evening.call("attack", who="Thug 1", against="Mara", tray="none")
    evening.see(2, 3, (4, RED), doubt=[0])
    evening.do("correct", roll=blow.id, die=2, face=6, mode="replay")
    evening.see(3)
    view = evening.view()
    assert (view["open"], view["question"]) == (None, None)
    assert view["warning"] == "Not counted: 2 3 4, which was still in question."


def test_dice_that_were_only_moved_do_not_come_back_as_a_throw():
    evening = Evening()
    evening.call("check", target=9)
    evening.see(2, 3, 4, kind="moved")
    evening.do("put_aside")
    assert take_up_the_last(evening).throws == ()
    assert evening.view()["question"]["reason"] == "moved"


def test_a_doubtful_free_throw_does_not_take_their_place():
    evening = in_question()
    evening.do("put_aside")
    evening.see(6, 6, 5, doubt=[1])
    take_up_the_last(evening)
    assert evening.view()["warning"] is None
    assert evening.do("answer").total == 9
    assert [roll.throws[0].faces for roll in evening.rolls.values() if roll.free] == [(6, 6, 5)]


def test_the_gm_is_told_when_they_go_with_their_call():
    evening = in_question()
    evening.do("put_aside")
    evening.do("drop_aside", aside=evening.state.aside[0].id)
    assert evening.view()["warning"] == "Not counted: 2 3 4, which was still in question."
    assert evening.state.unanswered == ()


def test_players_learn_nothing_of_those_of_a_secret_call():
    evening = Evening()
    before = evening.view(gm=False)
    in_question(evening, secret=True).do("put_aside")
    assert evening.view(gm=False) == before
    take_up_the_last(evening)
    assert (evening.view(gm=False), evening.signals) == (before, [])


def test_a_throw_on_offer_shows_a_correction_that_was_made_while_its_call_was_aside():
    evening = Evening()
    free = evening.see(3, 4, 5)
    evening.call("opposed", opponent={})
    evening.see(1, 2, 6, lying=3)
    evening.do("put_aside")
    evening.do("correct", roll=free.id, die=2, face=6)
    take_up_the_last(evening)
    assert evening.view()["question"]["prompt"].startswith("3 4 6 came first")
