"""A reading of the whole tray counts no die again that still lies there."""

import pytest

from tests.engine.evening import Evening
from tests.engine.test_twice import faces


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


def test_the_dice_of_a_secret_roll_that_still_lie_there_are_not_read_into_a_public_one():
    evening = Evening("sixes")
    evening.call("check", target=9, secret=True)
    evening.see(6, 5, 6)
    assert evening.see(6, 5, 6, 2, kind="asked") is None
    assert evening.view()["question"]["faces"] == [None, None, None, 2]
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


def test_a_real_throw_answers_the_question_about_old_dice():
    evening = Evening()
    evening.call("check", [2, 3, 4])
    evening.call("check")
    evening.see(2, 3, 4, kind="asked")
    assert faces(evening.see(5, 5, 1)) == [(5, 5, 1)]
