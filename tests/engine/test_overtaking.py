"""Players throw before the GM has made the call, and throw on before the GM has used their dice."""

import pytest

from tests.engine.evening import RED, Evening, party

WITS = {"who": "Mara", "characteristic": "wisdom"}


def opposed_after(*throws, seconds=5):
    evening = party()
    for throw in throws:
        evening.see(*throw)
        evening.now += seconds
    evening.call("opposed", **WITS, opponent={**WITS, "who": "Ivo"})
    return evening


def faces(roll):
    return [throw.faces for throw in roll.throws]


def counted(evening):
    return [faces(roll) for roll in evening.rolls.values() if roll.status != "cancelled"]


@pytest.mark.parametrize(
    ("answer", "rolls"),
    [
        ({}, [[(3, 4, 5), (1, 2, 6)]]),
        ({"faces": [3, 4, 4]}, [[(3, 4, 4), (1, 2, 6)]]),
        ({"option": "dismiss"}, [[(3, 4, 5)], [(1, 2, 6)]]),
    ],
)
def test_the_opponents_dice_do_not_take_the_place_of_those_on_offer(answer, rolls):
    evening = opposed_after((3, 4, 5))
    evening.see(1, 2, 6, lying=3)
    assert evening.view()["question"]["reason"] == "earlier"
    evening.do("answer", **answer)
    assert (counted(evening), evening.view()["question"]) == (rolls, None)


def test_dice_that_are_picked_up_and_thrown_again_count_at_once():
    assert faces(opposed_after((3, 4, 5)).see(1, 2, 6)) == [(1, 2, 6)]


def test_so_does_a_throw_that_the_one_on_offer_would_leave_no_room_for():
    evening = party()
    evening.see(3, 4, 5)
    evening.now += 5
    evening.call("check", **WITS, target=10)
    assert faces(evening.see(1, 2, 6, lying=3)) == [(1, 2, 6)]


def test_the_question_goes_with_the_free_roll_that_it_is_about():
    evening = opposed_after((3, 4, 5))
    evening.see(1, 2, 6, lying=3)
    evening.do("cancel", roll=1)
    assert (counted(evening), evening.view()["question"]) == ([[(1, 2, 6)]], None)


def test_the_next_call_only_offers_it_once_the_later_dice_have_gone():
    evening = opposed_after((3, 4, 5))
    evening.see(1, 2, 6, lying=3)
    evening.do("cancel")
    assert evening.view()["warning"] == "Not counted: 1 throw made for Mara against Ivo."
    evening.call("check", **WITS, target=10)
    assert (evening.view()["question"], evening.do("use_thrown").total) == (None, 14)


def test_counted_dice_that_the_camera_finds_again_raise_no_question():
    evening = party()
    evening.call("group", target=12, members=[{}, {}, {}])
    evening.see(3, 4, 5)
    evening.see(3, 4, 5, kind="lying")
    assert faces(evening.see(1, 2, 6, lying=3)) == [(3, 4, 5), (1, 2, 6)]


def test_a_throw_before_a_choice_comes_before_its_doubtful_explosion():
    evening = party()
    assert evening.call("attack", [2], who="Mara", target=9, feat="cascade").waiting_for.kind == "choice"
    evening.see(3, 4, (6, RED))
    evening.see((2, RED), doubt=[0], lying=2)
    evening.do("choose", option="penalty")
    evening.do("answer")
    assert faces(evening.do("answer"))[-2:] == [(3, 4, 6), (2,)]


def test_two_who_threw_before_the_call_are_offered_in_their_order():
    evening = opposed_after((3, 4, 5), (1, 2, 6))
    evening.do("use_thrown")
    evening.do("use_thrown")
    assert counted(evening) == [[(3, 4, 5), (1, 2, 6)]]


@pytest.mark.parametrize(
    ("throws", "seconds", "offered"),
    [([(3, 4, 5), (1, 2, 6)], 20, "1 2 6"), ([(1, 1, 2), (3, 4, 5), (1, 2, 6)], 5, "3 4 5")],
    ids=["long before", "one too many"],
)
def test_an_older_throw_is_not_offered(throws, seconds, offered):
    label = opposed_after(*throws, seconds=seconds).view()["just_thrown"]["label"]
    assert label == f"Use the {offered} just thrown"


def pool_of_ten_after(*throws, seconds=5):
    evening = Evening("sixes")
    for throw in throws:
        evening.see(*throw)
        evening.now += seconds
    evening.call("check", pool=10, target=30)
    return evening


@pytest.mark.parametrize("lying", [0, 5], ids=["picked up", "left lying"])
def test_a_handful_from_before_the_call_is_not_lost_to_the_next(lying):
    evening = pool_of_ten_after((1, 2, 3, 4, 5))
    assert evening.view()["just_thrown"]["label"] == "Use the 1 2 3 4 5 just thrown"
    evening.see(6, 6, 5, 5, 4, lying=lying)
    assert evening.view()["question"]["reason"] == "earlier"
    assert evening.do("answer").total == 41
    assert counted(evening) == [[(1, 2, 3, 4, 5), (6, 6, 5, 5, 4)]]


@pytest.mark.parametrize("count", [6, 10])
def test_a_throw_that_leaves_no_room_for_that_handful_counts_at_once(count):
    roll = pool_of_ten_after((1, 2, 3, 4, 5)).see(*[3] * count, lying=5)
    assert faces(roll) == [(3,) * count]


def test_handfuls_from_before_the_call_are_offered_in_their_order_as_far_as_there_is_room():
    evening = pool_of_ten_after((1, 1, 1), (2, 2, 2, 2), (3, 3, 3), (4, 4, 4))
    while evening.view()["just_thrown"]:
        evening.do("use_thrown")
    assert counted(evening) == [[(1, 1, 1)], [(2, 2, 2, 2), (3, 3, 3), (4, 4, 4)]]


def test_a_die_that_was_fiddled_with_is_no_handful():
    assert pool_of_ten_after((4,)).view()["just_thrown"] is None
