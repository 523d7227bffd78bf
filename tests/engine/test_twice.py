"""The GM gives dice by hand while their own throw is held. They count once."""

import pytest

from engine import Seen, SeenDoubt
from tests.engine.evening import RED, Evening, party

WITS = {"who": "Mara", "characteristic": "wisdom"}


def opposed_after_an_unread_throw():
    evening = party()
    evening.call("opposed", **WITS, opponent={**WITS, "who": "Ivo"})
    evening.apply(unread())
    evening.see(3, 2, 5)
    return evening


def unread():
    return Seen(dice=(), doubts=[SeenDoubt(why="it can't be read")])


def faces(roll):
    return [throw.faces for throw in roll.throws]


def choices(evening):
    return [each["option"] for each in evening.view()["question"]["options"]]


GIVING = {
    "typed": lambda evening: evening.throw([5, 3, 2]),
    "a photo": lambda evening: evening.see(5, 3, 2, kind="asked"),
    "an answer": lambda evening: evening.do("answer", faces=[5, 3, 2]),
}


@pytest.mark.parametrize("give", GIVING.values(), ids=GIVING)
def test_a_throw_that_the_gm_gives_is_not_the_opponents_as_well(give):
    give(evening := opposed_after_an_unread_throw())
    assert (evening.view()["question"]["reason"], choices(evening)) == ("twice", ["dismiss", "apart"])
    evening.do("answer")
    assert faces(evening.see(1, 1, 4)) == [(5, 3, 2), (1, 1, 4)]


@pytest.mark.parametrize(("answer", "theirs"), [({"option": "apart"}, 5), ({"faces": [3, 2, 6]}, 6)])
def test_the_opponent_may_really_have_thrown_them(answer, theirs):
    evening = opposed_after_an_unread_throw()
    evening.throw([5, 3, 2])
    assert faces(evening.do("answer", **answer)) == [(5, 3, 2), (3, 2, theirs)]


def test_other_faces_count_for_the_opponent_unasked():
    assert faces(opposed_after_an_unread_throw().throw([5, 3, 3])) == [(5, 3, 3), (3, 2, 5)]


def test_a_die_that_was_thrown_again_is_no_free_roll_once_it_has_been_typed_in():
    evening = Evening()
    evening.call("attack", target=9)
    evening.see(5, 4, (6, RED), doubt=[2], cocked=True)
    evening.see((2, RED))
    assert evening.throw([5, 4, 2]).damage == 2
    assert (len(evening.rolls), evening.view()["question"], evening.view()["held"]) == (1, None, 0)
    assert evening.view()["warning"] == "Not counted a second time: 2."


def test_an_explosion_that_shows_a_sure_dies_face_is_not_asked_about():
    evening = Evening()
    evening.call("attack", target=9)
    evening.see(5, 4, (3, RED), doubt=[2])
    evening.see((4, RED))
    assert evening.throw([5, 4, 6]).damage == 10


def test_it_may_be_a_straggler_if_the_pool_has_no_stated_size():
    evening = Evening("sixes")
    evening.call("check", target=15)
    evening.see(2, 5, 6, doubt=[1])
    evening.see(5, lying=3)
    evening.do("answer")
    evening.do("answer", option="apart")
    assert evening.do("answer", option="join").total == 18


def test_a_later_throw_does_not_overtake_one_that_is_held():
    evening = opposed_after_an_unread_throw()
    evening.see(2, 6, 6)
    assert choices(evening) == ["thrown_again", "dismiss"]
    assert faces(evening.do("answer")) == [(3, 2, 5), (2, 6, 6)]


def test_dice_in_question_do_not_go_without_a_word():
    evening = Evening()
    evening.call("check")
    evening.see(2, 3, 4, doubt=[0])
    evening.do("cancel")
    assert evening.view()["warning"] == "Not counted: 2 3 4, which was still in question."
