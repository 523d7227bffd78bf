"""A seeded part of the benchmark of random play, and what it has found."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.bench_play import played
from tests.tracking.filming import Filming
from vision.reading.reader import Reader
from vision.render.backdrop import felt
from vision.render.shapes import turned
from vision.render.style import plain_style
from vision.simulation.script import RED

BLACK = plain_style((30, 30, 34), (240, 240, 240))


def on_felt(colour, fps=15, **stage):
    filming = Filming(fps, stage={"floor": felt(np.random.default_rng(0), 640, 480, colour), **stage})
    filming.play.wait(0.3)
    return filming


def with_a_six_thrown_at(place):
    filming = on_felt((30, 40, 110))
    filming.play.throw([die := filming.play.die(6, place, RED)])
    filming.film(0.8)
    return filming, die


@pytest.mark.parametrize(
    "seed", [2, *(pytest.param(each, marks=pytest.mark.thorough) for each in (13, 26, 95))]
)
def test_random_play_is_never_wrong_unasked(seed):
    outcomes = [outcome for _, outcome in played(seed, Reader().read)]
    assert set(outcomes) <= {"right", "asked"} and outcomes.count("right") >= 3


@pytest.mark.parametrize("seconds", [0.3, 1.2])
def test_a_die_that_a_finger_pushes_to_the_rim_is_no_throw(seconds):
    filming, die = with_a_six_thrown_at((200, 150))
    filming.play.slide(die, (420, 400), seconds)
    filming.play.withdraw()
    filming.film(1)
    assert [seen for seen in filming.seen if seen[0] == "thrown"] == [("thrown", [6])]


def test_a_die_that_is_pushed_out_of_the_way_is_no_part_of_the_next_throw():
    filming, die = with_a_six_thrown_at((200, 150))
    filming.play.slide(die, (560, 400))
    filming.play.throw([filming.play.die(2, (150, 120), RED), filming.play.die(3, (330, 100), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("thrown", [2, 3])]


def test_a_die_that_is_picked_up_and_thrown_again_counts_with_the_same_face():
    filming, die = with_a_six_thrown_at((200, 150))
    filming.take_out([die])
    filming.play.throw([filming.play.die(6, (420, 200), RED)])
    filming.film(1)
    assert [(throw.kind, throw.reading.sure) for throw in filming.throws] == [("thrown", True)] * 2


def test_a_die_thrown_after_a_hand_of_the_floors_colour_has_swept_up_is_no_knock():
    filming = on_felt((190, 160, 130), fps=10, edge=46)
    dice = [
        filming.play.die(face, at, RED) for face, at in ((6, (150, 300)), (4, (300, 320)), (5, (480, 300)))
    ]
    filming.play.throw(dice)
    filming.film(0.6)
    filming.play.pick_up(dice)
    filming.play.throw([filming.play.die(3, (280, 260), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [4, 5, 6]), ("thrown", [3])]


def test_a_die_that_turns_over_slowly_at_the_rim_counts_once_it_has_stopped():
    filming = on_felt((30, 40, 110), edge=49)
    die = filming.play.die(6, (340, 448), BLACK)
    for degrees in range(150, -1, -15):
        filming.lay([replace(die, rotation=die.rotation @ turned((1, 0, 0), math.radians(degrees)))])
        filming.play.wait(1 / 15)
    filming.film(0.6)
    assert filming.seen == [("thrown", [6])]


def test_dice_that_spin_in_their_places_are_waited_for():
    def spinning(picture, t):
        if 0.45 < t < 1:
            picture = picture.copy()
            picture[100:380, 100:540] = cv2.GaussianBlur(picture, (0, 0), 16)[100:380, 100:540]
        return picture

    filming = Filming(10, lens=spinning)
    filming.play.wait(0.5)
    filming.lay([filming.play.die(face, (x, 240)) for face, x in ((2, 220), (5, 420))])
    filming.film(1.2)
    assert filming.seen == [("thrown", [2, 5])]


@pytest.mark.thorough
def test_a_die_thrown_again_to_near_its_old_place_has_not_merely_tipped_over():
    """At this tray the hand that picks it up goes unnoticed."""
    assert {outcome for _, outcome in played(3003, Reader().read, ["throw_one_again"])} == {"right"}
