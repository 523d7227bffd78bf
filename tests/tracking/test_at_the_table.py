"""What happens at a table, from rendered frames through the real reader to the roll."""

from dataclasses import replace

import pytest

from engine.core.signals import Signal
from table.play.table import Table
from tests.tracking.filming import Evening
from vision.simulation.script import BLUE, RED


@pytest.fixture(params=[10, pytest.param(30, marks=pytest.mark.thorough)], ids=["10fps", "30fps"])
def evening(request, tmp_path):
    signals = []
    with Table.open(tmp_path, lights=signals.append) as table:
        yield Evening(table, signals, request.param)


def attack_that_explodes(evening):
    evening.call("attack", bonus=2, target=11)
    *white, red = evening.throw(3, 4, red=6)
    assert evening.game["open"]["waiting_for"]["name"] == "explosion"
    return white, red


def test_dice_swept_up_after_half_a_second_are_one_prompt_throw(evening):
    dice = evening.dice(2, 5, red=4)
    evening.play.wait(0.3)
    evening.play.throw(dice)
    at_rest = evening.play.ends
    evening.play.wait(0.5)
    evening.take_out(dice)
    evening.film()
    assert evening.seen == [("thrown", [2, 4, 5])]
    assert 0 < evening.throws[0].t - at_rest <= 0.35
    assert [roll["total"] for roll in evening.rolls] == [11]


def test_a_throw_waits_until_the_hand_uncovers_all_of_it(evening):
    dice = evening.dice(2, 5, red=4)
    evening.play.wait(0.3)
    evening.play.throw(dice, stays=evening.play.over(dice[0]))
    evening.play.hover((dice[0].x, dice[0].y), 1)
    uncovered = evening.play.ends
    evening.play.withdraw()
    evening.film()
    assert evening.seen == [("thrown", [2, 4, 5])]
    assert evening.throws[0].t > uncovered


def test_the_same_faces_scooped_up_and_thrown_with_no_empty_frame_are_a_new_throw(evening):
    evening.play.pick_up(evening.throw(2, 5, red=4))
    evening.throw(2, 5, red=4)
    assert [roll["total"] for roll in evening.rolls] == [11, 11]


def test_the_same_faces_in_the_same_places_are_a_new_throw(evening):
    dice = evening.throw(2, 5, red=4)
    evening.play.pick_up(dice)
    evening.play.throw(dice)
    evening.film()
    assert [roll["total"] for roll in evening.rolls] == [11, 11]


def hover(play, dice):
    play.hover((dice[0].x, dice[0].y), 0.5)


def hover_with_dice(play, dice):
    play.hover((320, 260), 1, showing=[6, 6, 6])


def pick_up_one_then_all(play, dice):
    play.pick_up(dice[:1])
    play.withdraw()
    play.wait(0.3)
    play.pick_up(dice[1:])


def nudge(play, dice):
    play.slide(dice[0], (dice[0].x + 12, dice[0].y - 30))


def slide_together(play, dice):
    for place, die in enumerate(sorted(dice, key=lambda die: die.y)):
        play.slide(die, (260 + 50 * place, 45))


def bump(play, dice):
    play.bump(edges=0.9)


def change_the_light(play, dice):
    for gain in (0.55, 0.45, 0.3), (0.02, 0.02, 0.02), (1.2, 1.2, 1.3):
        play.light(gain)
        play.wait(0.4)


def flash_the_led(play, dice):
    play.flash((3, 0, 0), times=2)
    play.flash((0, 1.5, 0), times=1)


@pytest.mark.parametrize(
    "disturb",
    [
        hover,
        hover_with_dice,
        pick_up_one_then_all,
        nudge,
        slide_together,
        bump,
        change_the_light,
        flash_the_led,
    ],
)
def test_nothing_comes_of_it_even_while_a_roll_waits(evening, disturb):
    dice = evening.dice(2, 5, red=4)
    evening.lay(dice)
    evening.film(0.3)
    evening.call("check", target=12)
    disturb(evening.play, dice)
    evening.play.withdraw()
    evening.film()
    assert evening.seen == [("lying", [2, 4, 5])]
    assert (evening.counted, evening.game["question"], evening.signals) == ([], None, [])


@pytest.mark.parametrize("face", [2, 6])
def test_a_die_that_moved_under_a_hand_is_a_question_for_a_waiting_roll(evening, face):
    _, red = attack_that_explodes(evening)
    elsewhere = evening.play.dice([face], RED)
    evening.play.pick_up([red])
    evening.play.put_down(*elsewhere)
    evening.play.withdraw()
    evening.film()
    assert evening.game["question"]["prompt"] == "Was that a throw?"
    assert evening.counted == [[3, 4, 6]]
    evening.do("answer")
    assert evening.counted == [[3, 4, 6], [face]]


def test_dice_that_a_hand_brings_in_and_sets_down_are_a_question(evening):
    evening.call("attack", bonus=2, target=11)
    evening.play.wait(0.3)
    for die in evening.dice(6, 6, red=5):
        evening.play.put_down(die)
    evening.play.withdraw()
    evening.film()
    assert evening.seen == [("moved", [5, 6, 6])]
    assert (evening.game["question"]["prompt"], evening.counted) == ("Was that a throw?", [])


@pytest.mark.parametrize("evening", [10, 30], ids=["10fps", "30fps"], indirect=True)
def test_a_die_turned_over_under_a_hand_is_nothing_with_no_roll_waiting(evening):
    *_, red = evening.throw(2, 5, red=4)
    evening.play.pick_up([red])
    evening.play.put_down(evening.play.die(1, (red.x, red.y), RED))
    evening.play.withdraw()
    evening.film()
    assert evening.seen == [("thrown", [2, 4, 5]), ("moved", [1])]
    assert (len(evening.rolls), evening.game["question"]) == (1, None)


def test_dice_lying_there_at_start_up_are_not_used_unasked(evening):
    evening.call("check", target=12)
    evening.lay(evening.dice(6, 6, red=6))
    evening.film()
    assert evening.seen == [("lying", [6, 6, 6])]
    assert (evening.rolls[0]["status"], evening.counted, evening.signals) == ("waiting", [], [])


def test_a_throw_made_before_the_call_is_offered_and_not_used(evening):
    evening.throw(4, 5, red=6)
    evening.call("check", target=12)
    evening.film()
    assert evening.counted == []
    assert sorted(die["face"] for die in evening.game["just_thrown"]["dice"]) == [4, 5, 6]
    evening.do("use_thrown")
    assert (evening.rolls[0]["total"], evening.rolls[0]["outcome"]) == (15, "success")


def test_the_damage_die_is_thrown_again_with_the_others_left_and_then_removed(evening):
    white, red = attack_that_explodes(evening)
    evening.play.pick_up([red])
    again = evening.throw(red=6)
    evening.play.pick_up(white + again)
    evening.throw(red=2)
    assert evening.counted == [[3, 4, 6], [6], [2]]
    assert (evening.rolls[0]["status"], evening.rolls[0]["total"]) == ("done", 15)


def test_a_die_that_the_damage_die_knocks_over_keeps_its_face(evening):
    white, red = attack_that_explodes(evening)
    evening.play.pick_up([red])
    struck = min(white, key=lambda die: die.y)
    tipped = evening.tipped(struck, 1)
    evening.play.throw(evening.play.dice([2], RED, beside=[tipped]), knocks=(struck, tipped))
    evening.film()
    assert evening.seen[1:] == [("thrown", [2])]
    assert evening.counted == [[3, 4, 6], [2]]


def test_another_colour_in_place_of_the_damage_die_is_a_question(evening):
    white, _ = attack_that_explodes(evening)
    evening.play.pick_up(white[:1])
    evening.throw(5)
    assert evening.game["question"]["reason"] == "other_colour"
    assert evening.counted == [[3, 4, 6]]


def test_a_single_die_counts_whatever_its_colour(evening):
    evening.throw(2, 3, red=1)
    evening.call("golden_rule")
    evening.play.throw(evening.play.dice([5], BLUE))
    evening.film()
    assert (evening.counted, evening.rolls[0]["outcome"]) == ([[5]], "success")


def test_a_risk_die_counts_whatever_its_colour(evening):
    evening.call("attack", bonus=2, target=11, feat="precise_strike")
    evening.throw(red=3)
    assert [throw["request"] for throw in evening.rolls[0]["throws"]] == ["risk"]
    assert evening.counted == [[3]]


def test_two_handfuls_add_up_and_a_die_knocked_over_among_its_like_is_a_question(evening):
    evening.call("check", "sixes", pool=14, target=40)
    first = evening.throw(1, 2, 3, 4, 5, 6, 2, 3, 4)
    assert "9 of 14 dice" in evening.game["prompt"]
    struck = min(first, key=lambda die: die.y)
    tipped = evening.tipped(struck, 1)
    far = [replace(tipped, x=tipped.x + x, y=tipped.y + y) for x in (-60, 60) for y in (-60, 60)]
    evening.play.throw(
        evening.play.dice([5, 5, 6, 6, 2], beside=[tipped, struck, *far]), knocks=(struck, tipped)
    )
    evening.film(0.7)
    assert "just thrown? It may be an earlier die that was knocked over" in evening.game["question"]["prompt"]
    evening.do("answer")
    assert evening.counted == [[1, 2, 2, 3, 3, 4, 4, 5, 6], [2, 5, 5, 6, 6]]
    assert evening.rolls[0]["status"] == "done"


def test_after_a_stall_the_question_is_about_the_throw_and_not_about_a_face(evening):
    evening.call("check", target=9)
    evening.film(0.3)
    evening.play.throw(evening.dice(3, 4, 5))
    for _ in evening.play.frames():
        pass
    evening.film()
    assert (
        evening.game["question"]["prompt"] == "Was that a throw? The camera's pictures stopped for a moment."
    )


def test_dice_picked_up_and_thrown_again_add_up(evening):
    evening.call("check", "sixes", pool=8, target=20)
    first = evening.throw(1, 2, 3, 4, 5)
    evening.play.pick_up(first[:3])
    evening.throw(1, 6, 3)
    assert evening.counted == [[1, 2, 3, 4, 5], [1, 3, 6]]
    assert evening.rolls[0]["status"] == "done"


def test_a_die_that_jumps_out_is_waited_for(evening):
    evening.call("check", target=12)
    jumper, *rest = evening.dice(1, 5, red=4)
    evening.play.wait(0.3)
    evening.play.throw([replace(jumper, y=-150), *rest])
    evening.film()
    assert "2 of 3 dice" in evening.game["prompt"]
    assert evening.rolls[0]["throws"][0]["photo"]
    evening.throw(3)
    assert (evening.counted, evening.rolls[0]["total"]) == ([[4, 5], [3]], 12)


def test_a_fiddled_die_and_the_real_throw_are_not_added_up(evening):
    evening.call("check", target=12)
    evening.play.pick_up(evening.throw(6))
    evening.throw(2, 5, red=4)
    assert evening.game["question"]["reason"] == "fiddled"
    evening.do("answer")
    assert evening.rolls[0]["total"] == 11


def test_a_stray_die_is_shown_with_no_verdict_and_no_signal(evening):
    evening.throw(6)
    assert [(roll["total"], roll["outcome"], roll["critical"]) for roll in evening.rolls] == [(6, None, None)]
    assert evening.signals == []


def test_too_many_dice_are_a_question_that_stays_when_they_are_picked_up(evening):
    evening.call("check", target=12)
    evening.take_out(evening.throw(1, 2, 5, red=4))
    evening.film()
    question = evening.game["question"]
    assert (question["reason"], evening.signals) == ("too_many", [Signal.PLEASE_CHECK])
    assert question["photo"]
    assert len([face for face in question["faces"] if face]) == 3


def test_no_odd_colour_in_an_attack_is_a_question(evening):
    evening.call("attack", bonus=2, target=11)
    evening.throw(3, 4, 5)
    assert (evening.game["question"]["reason"], evening.signals) == ("damage_die", [Signal.PLEASE_CHECK])


def test_a_cocked_die_is_a_question_that_throwing_it_again_answers(evening):
    evening.call("check", target=12)
    leaning, *rest = evening.dice(3, 5, red=4)
    leaning = evening.play.cocked(leaning)
    evening.play.wait(0.3)
    evening.play.throw([leaning, *rest])
    evening.film(0.7)
    assert (evening.game["question"]["reason"], evening.signals) == ("unsure", [Signal.PLEASE_CHECK])
    evening.play.pick_up([leaning])
    evening.throw(6)
    assert (evening.game["question"], evening.rolls[0]["total"]) == (None, 15)


def test_a_die_that_lands_just_outside_the_outline_is_one_warning(evening):
    evening.watcher.set_outline([(0, 0.4), (1, 0.4), (1, 1), (0, 1)])
    evening.call("golden_rule")
    evening.play.wait(0.3)
    evening.play.throw([evening.play.die(5, (320, 160))])
    evening.film(0.7)
    evening.play.hover((320, 400), 0.1)
    evening.play.withdraw()
    evening.film()
    assert evening.game["warning"] == "Not counted: 1 die just outside the tray."
    assert (evening.counted, evening.signals) == ([], [Signal.PLEASE_CHECK])
