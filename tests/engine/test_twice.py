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


def test_an_explosion_that_shows_a_sure_dies_face_is_not_asked_about():
    evening = Evening()
    evening.call("attack", target=9)
    evening.see(5, 4, (3, RED), doubt=[2])
    evening.see((4, RED))
    assert evening.throw([5, 4, 6]).damage == 10


def test_a_later_throw_does_not_overtake_one_that_is_held():
    evening = opposed_after_an_unread_throw()
    evening.see(2, 6, 6)
    assert choices(evening) == ["thrown_again", "dismiss"]
    assert faces(evening.do("answer")) == [(3, 2, 5), (2, 6, 6)]


def test_a_photo_of_just_the_wanted_dice_asks_about_one_that_may_have_stayed():
    evening = Evening("dice")
    evening.call("roll", [4, 6, 6], notation="3d6!")
    evening.see(3, 4, kind="asked")
    assert evening.view()["question"]["prompt"].startswith("Was the 4 just thrown?")
    assert evening.do("answer").total == 23


@pytest.mark.parametrize("kind", ["opposed", "check"])
def test_reading_the_tray_again_asks_before_the_same_dice_count_again(kind):
    evening = Evening()
    evening.call(kind, **{"opponent": {}} if kind == "opposed" else {})
    evening.see(2, 3, 4)
    assert evening.see(4, 3, 2, kind="asked") is None
    evening.do("answer")
    assert [faces(roll) for roll in evening.rolls.values()] == [[(2, 3, 4)]]
    evening.see(4, 3, 2, kind="asked")
    assert faces(evening.do("answer", option="apart"))[-1] == (4, 3, 2)


def test_a_handful_that_still_lies_there_is_not_added_again():
    evening = Evening("sixes")
    evening.call("check", pool=10, target=30)
    evening.see(2, 3, 4)
    assert faces(evening.see(2, 6, 3, 6, 4, kind="asked")) == [(2, 3, 4), (6, 6)]


def test_it_is_a_question_if_those_dice_would_fill_the_pool():
    evening = Evening("sixes")
    evening.call("check", pool=7, target=30)
    evening.see(2, 3)
    assert evening.see(2, 6, 3, 6, 4, kind="asked") is None
    assert evening.view()["question"]["doubtful"] == [0, 2]


def test_the_last_throwers_dice_are_left_out_of_the_guess_for_the_next():
    evening = Evening()
    evening.call("opposed", opponent={})
    evening.see(2, 3, 4)
    evening.see(2, 6, 3, 6, 4, 1, kind="asked")
    assert faces(evening.do("answer")) == [(2, 3, 4), (6, 6, 1)]


def test_dice_in_question_do_not_go_without_a_word():
    evening = Evening()
    evening.call("check")
    evening.see(2, 3, 4, doubt=[0])
    evening.do("put_aside")
    assert evening.view()["warning"] == "Not counted: 2 3 4, which was still in question."


def test_the_dice_of_a_secret_roll_that_still_lie_there_are_not_read_into_a_public_one():
    evening = Evening("sixes")
    evening.call("check", target=9, secret=True)
    evening.see(6, 5, 6)
    assert evening.see(6, 5, 6, 2, kind="asked") is None
    evening.do("not_a_roll")
    evening.call("check", target=9)
    assert evening.see(6, 5, 6, kind="asked") is None
    assert evening.view()["question"]["reason"] == "twice"


def test_a_picture_for_the_next_roll_may_show_the_same_faces():
    evening = Evening()
    for _ in range(2):
        evening.call("golden_rule")
        assert evening.see(4, kind="asked", sent=True).status == "done"


def test_dice_that_were_thrown_before_the_call_are_read_for_it_and_are_no_free_roll_too():
    evening = Evening()
    evening.see(2, 3, 4)
    evening.call("check")
    evening.see(4, 3, 2, kind="asked")
    assert [roll.status for roll in evening.rolls.values()] == ["cancelled", "done"]
