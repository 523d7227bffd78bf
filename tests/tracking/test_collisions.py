"""Thrown dice that strike others, or roll out of the picture."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from benchmarks.bench_play import played
from tests.tracking.filming import on_felt, with_a_die_thrown
from vision.reading.reader import Reader
from vision.render.shapes import shown_by
from vision.simulation.acts import ACTS
from vision.simulation.hand import DrawnHand
from vision.simulation.physics import Lining, Release, ways_of
from vision.simulation.script import RED, WHITE, Script
from vision.simulation.stage import Stage

FELT = Lining(friction=0.6, damping=0.25)


def doubts(throw):
    dice = throw.new_dice
    return {(doubt.reason, None if doubt.die is None else dice.dice[doubt.die].face) for doubt in dice.doubts}


def test_by_physics_a_die_turns_back_at_the_wall_and_comes_to_lie_flat():
    play = Script(Stage(np.random.default_rng(0)), 15)
    held = replace(play.die(6, (500, 240)), lift=2)
    [way] = ways_of([Release(held, speed=(40, 0, 0), spin=(3, 15, 5))], play.stage, FELT)
    assert 0.2 < way.ends < 2
    assert max(way.at(t).die.x for t in np.arange(0, way.ends, 0.01)) > way.rest.x + 10
    assert way.rest.x < 640 - play.stage.rim and way.rest.lift < 0.05
    assert np.abs(way.rest.rotation[2]).max() > 0.999


def test_by_physics_a_die_that_is_let_go_later_follows_from_the_same_place_undisturbed():
    play = Script(Stage(np.random.default_rng(0)), 15)
    first = Release(replace(play.die(6, (100, 240)), lift=2), speed=(20, 0, 0))
    [alone] = ways_of([first], play.stage, FELT)
    early, late = ways_of([first, replace(first, speed=(10, 10, 0), delay=0.5)], play.stage, FELT)
    assert early.rest.x == pytest.approx(alone.rest.x, abs=2)
    assert late.begins == pytest.approx(0.5, abs=0.02) and late.rest.y > 270


def test_by_physics_a_die_moves_only_if_it_is_struck():
    play = Script(Stage(np.random.default_rng(0)), 15)
    thrown = Release(play.die(1, (250, 240)), speed=(30, 0, 0))
    lying = [Release(play.die(5, at)) for at in ((330, 240), (100, 80))]
    _, struck, left_alone = ways_of([thrown, *lying], play.stage, FELT)
    assert struck.begins > 0 and struck.rest.x > 335
    assert (left_alone.ends, left_alone.rest.x, shown_by(left_alone.rest.rotation, WHITE.shape)) == (
        0,
        100,
        5,
    )


@pytest.mark.thorough
def test_throws_that_are_left_to_physics_are_never_wrong_unasked():
    outcomes = [outcome for _, outcome in played(2, Reader().read, ["sweep_and_throw"], physics=True)]
    assert set(outcomes) <= {"right", "asked"} and outcomes.count("right") >= 5


@pytest.mark.parametrize("rest", [(280, 110), (125, 95)], ids=["near", "far"])
def test_a_thrown_die_that_stops_where_it_struck_one_of_its_face_is_a_question(rest):
    filming, die = with_a_die_thrown(4, (300, 200))
    play = filming.play
    play.throw([play.die(4, (310, 240), RED)], knocks=(die, play.die(2, rest, RED)))
    filming.film(1)
    assert [{reason for reason, _ in doubts(throw)} for throw in filming.throws] == [set(), {"knocked"}]


def test_if_it_shows_another_face_the_one_that_it_struck_away_is_doubted_too():
    filming, die = with_a_die_thrown(5, (300, 200))
    play = filming.play
    dice = [play.die(6, (302, 208), RED), play.die(2, (480, 120), RED)]
    play.throw(dice, knocks=(die, play.die(3, (260, 140), RED)), hit=0.5)
    filming.film(1)
    assert doubts(filming.throws[1]) >= {("stacked", 6), ("knocked", 3)}


def test_a_die_that_lay_under_the_throwing_hand_and_is_then_tipped_over_is_not_counted():
    filming, die = with_a_die_thrown(6, (320, 420))
    play = filming.play
    play.hover((320, 440), 0.5)
    play.throw([play.die(2, (150, 120), RED)], knocks=(die, play.die(5, (350, 300), RED)), hit=0.2)
    filming.film(1)
    assert filming.seen[1:] == [("thrown", [2])]
    assert doubts(filming.throws[1]) == {("knocked", 2)}


def test_if_a_hand_has_just_taken_every_earlier_die_the_guess_has_every_thrown_one():
    filming = on_felt((30, 40, 110))
    play = filming.play
    earlier = play.throw([play.die(6, (120, 400)), play.die(1, (320, 410))])
    filming.film(0.8)
    for die in earlier:
        play.pick_up([die])
    play.throw([play.die(2, (260, 300)), play.die(4, (420, 280)), play.die(5, (120, 90))])
    filming.film(1)
    assert filming.seen[1:] == [("thrown", [2, 4, 5])]


@pytest.mark.parametrize(
    ("face", "rest", "doubt"),
    [(6, (205, 132), "placed"), (4, (150, 90), "knocked")],
    ids=["jogged", "tipped"],
)
def test_a_die_that_was_set_down_is_doubted_though_the_throw_strikes_it(face, rest, doubt):
    filming = on_felt((30, 92, 64))
    play = filming.play
    play.put_down(die := play.die(6, (200, 150)))
    play.reach(DrawnHand(330, 430))
    play.wait(0.3)
    play.throw([play.die(2, (420, 120)), play.die(3, (290, 190))], knocks=(die, play.die(face, rest)))
    filming.film(1)
    [throw] = filming.throws
    assert (doubt, face) in doubts(throw)


def test_a_die_that_went_long_before_was_not_knocked_to_where_a_thrown_one_lies():
    filming, _ = with_a_die_thrown(6, (200, 150))
    play = filming.play
    play.reach(DrawnHand(480, 400))
    filming.lay([play.die(3, (520, 90))])  # an unseen hand swaps it for another
    for x in (400, 500, 400, 500):
        play.reach(DrawnHand(x, 400), 0.35)
    play.throw([play.die(2, (300, 120), RED), play.die(2, (120, 250), RED)])
    filming.film(1)
    assert filming.seen[1:] == [("thrown", [2, 2])]


def test_dice_that_bounce_along_the_far_wall_are_no_finger_that_pushes_them():
    filming, die = with_a_die_thrown(6, (300, 300))
    play = filming.play
    play.pick_up([die])
    play.reach(DrawnHand(320, 470))
    play.wait(0.6)
    for x in range(520, 200, -60):
        filming.lay([play.cocked(play.die(1, (x, 25), RED))])
        play.wait(1 / 15)
    filming.lay([play.die(6, (200, 60), RED)])
    play.withdraw()
    filming.film(1)
    assert filming.seen == [("thrown", [6])] * 2 and filming.throws[1].reading.sure


@pytest.mark.parametrize("earlier", [False, True], ids=["on bare floor", "where a die lay"])
def test_a_die_that_rolls_nearly_out_of_the_picture_is_a_question(earlier):
    filming = on_felt((30, 40, 110))
    play = filming.play
    if earlier:
        play.throw([die := play.die(1, (626, 200))])
        filming.film(0.8)
        filming.take_out([die])
        filming.film(3.5)
    play.throw([play.die(2, (150, 120)), play.die(6, (652, 200))])
    filming.film(1)
    assert filming.seen[-1] == ("thrown", [2])
    assert doubts(filming.throws[-1]) == {("maybe_a_die", None)}


@pytest.mark.thorough
@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(24015, id="a die is brushed to where the hand then throws from"),
        pytest.param(24041, id="fingers change the face of an earlier die"),
        pytest.param(84150, id="a brushed die stops at the throwing hand, just before the thrown ones"),
    ],
)
def test_no_earlier_die_joins_a_throw_unasked(seed):
    assert {outcome for _, outcome in played(seed, Reader().read, list(ACTS)[:21])} == {"right", "asked"}


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("seed", "acts", "told"),
    [
        pytest.param(37002, 2, False, id="a thrown die stops on the very spot of one that it struck"),
        pytest.param(37041, 6, False, id="a die that fingers half hide is struck"),
        pytest.param(37086, 6, False, id="a die that lay beside the hand is struck"),
        pytest.param(38108, 5, True, id="a die that the rim cut off is knocked into view"),
        pytest.param(38134, 3, True, id="a thrown die soon stops a third of an edge from one that it struck"),
        pytest.param(38115, 7, True, id="a hand that is just leaving hides a die, which is later brushed"),
    ],
)
def test_nor_does_one_by_physics(seed, acts, told):
    outcomes = islice(played(seed, Reader().read, told=told, physics=True), acts)
    assert {outcome for _, outcome in outcomes} == {"right", "asked"}
