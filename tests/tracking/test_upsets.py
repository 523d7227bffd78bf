"""Whatever hides the dice or moves the camera, a throw counts once, and dice that only come to show don't."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.bench_lying import outcome
from benchmarks.bench_throws import photos
from tests.tracking.filming import Filming
from vision.reading.reader import Reader
from vision.render.backdrop import felt
from vision.simulation.script import RED
from vision.simulation.upsets import UPSETS

BARE = np.full((480, 640, 3), (150, 170, 185), np.uint8)  # nothing on it shows where the camera points


class Upsetting(Filming):
    def __init__(self, upset, **how):
        super().__init__(15, lens=self._upset, **how)
        self.upset, self.times = upset, (math.inf, math.inf)

    def _upset(self, picture, t):
        share = np.interp(t, self.times, (0, 1)) if t >= self.times[0] else 0
        return self.upset(picture, float(share), self.play.stage.edge)

    def upset_for(self, seconds, *, after=0):
        self.times = self.play.ends + after, self.play.ends + after + seconds

    @property
    def counted(self):
        sure = [throw.kind == "thrown" and throw.new_dice.sure for throw in self.throws]
        return [faces for (_, faces), is_sure in zip(self.seen, sure, strict=True) if is_sure]


def blurred(picture, share, _):
    return cv2.GaussianBlur(picture, (0, 0), 7) if 0 < share < 1 else picture


def thrown_out_of_focus_for(seconds):
    filming = Upsetting(blurred)
    filming.play.wait(0.3)
    filming.play.throw(filming.dice(4, 6, red=5))
    filming.upset_for(seconds, after=-0.3)
    return filming


def until_the_end(upset, share):
    """The upset, held as it is at that share of the way, and then gone."""
    return lambda picture, now, edge: upset(picture, share, edge) if now < 1 else picture


@pytest.mark.parametrize("upset", ["focus_sweep", "glare"])
def test_dice_that_blur_or_glare_has_hidden_are_no_second_throw(upset):
    filming = Upsetting(
        UPSETS[upset], stage={"floor": felt(np.random.default_rng(0), 640, 480, (150, 140, 120))}
    )
    filming.throw(2, 5, red=4)
    filming.upset_for(3)
    filming.film(4)
    assert filming.seen == [("thrown", [2, 4, 5])]


@pytest.mark.parametrize("upset", ["focus_sweep", "glare"])
def test_dice_that_lay_hidden_as_the_camera_started_are_no_throw(upset):
    filming = Upsetting(until_the_end(UPSETS[upset], 0.5), stage={"floor": BARE})
    filming.lay(filming.dice(2, 5, 3))
    filming.upset_for(1)
    filming.film(2)
    assert {kind for kind, _ in filming.seen} <= {"moved", "lying"}
    assert sorted(die.face for die in filming.throws[-1].reading.dice) == [2, 3, 5]
    assert not filming.counted


@pytest.mark.parametrize("faces", [(2, 5), (2, 5, 3)])
def test_dice_that_the_camera_swings_away_from_and_back_to_count_once(faces):
    filming = Upsetting(UPSETS["camera_swung"], stage={"floor": BARE})
    filming.play.wait(0.3)
    places = (420, 120), (520, 330), (380, 300)
    filming.play.throw([filming.play.die(face, at) for face, at in zip(faces, places, strict=False)])
    filming.film()
    filming.upset_for(1.5)
    filming.film(2.5)
    assert filming.counted == [sorted(faces)]


def test_dice_count_once_though_the_camera_is_turned_upside_down():
    filming = Upsetting(
        lambda picture, share, _: cv2.flip(picture, -1) if share else picture, stage={"floor": BARE}
    )
    filming.throw(2, 5, 3)
    filming.upset_for(0.1)
    filming.film(1.5)
    assert filming.counted == [[2, 3, 5]]


def test_a_throw_waits_for_the_focus_and_is_then_sure():
    filming = thrown_out_of_focus_for(1.1)
    filming.film(1.6)
    assert (filming.seen, filming.counted) == ([("thrown", [4, 5, 6])], [[4, 5, 6]])


def test_one_die_of_a_throw_that_falls_just_as_an_earlier_one_lay_is_not_left_out():
    filming = Filming(15)
    filming.take_out(first := filming.throw(2, 5))
    filming.film()
    filming.play.throw([replace(first[0]), *filming.play.dice([3, 6], beside=first)])
    filming.film(0.8)
    assert filming.seen == [("thrown", [2, 5]), ("thrown", [2, 3, 6])]


@pytest.mark.parametrize("name", ["kamil09/001.jpg", "wachuuu/001.jpg"])
def test_a_hand_that_hovers_over_wood_of_its_own_colour_makes_no_throw(real_data, name):
    source = real_data / "photos" / "check" / name.split("/")[0]
    assert outcome(name, dict(photos(source))[name], "hovering_hand", Reader().read) == "nothing"


def test_a_tray_of_three_blurred_dice_is_not_one_large_three():
    filming = thrown_out_of_focus_for(9)
    filming.film(2.6)
    assert [(throw.kind, throw.reading.sure) for throw in filming.throws] == [("thrown", False)]


def test_a_die_set_down_by_a_hand_that_seems_to_have_no_arm_is_asked_about():
    """A sleeve of the floor's colour cuts it off from the picture's rim."""

    def sleeved(picture, t):
        return np.vstack([picture[:380], BARE[380:]])

    filming = Filming(15, stage={"floor": BARE, "skin": (120, 80, 60), "edge": 30}, lens=sleeved)
    filming.play.wait(0.3)
    filming.play.put_down(filming.play.die(4, (320, 100)))
    filming.play.wait(0.2)
    filming.play.withdraw()
    filming.film(0.8)
    assert [doubt.reason for throw in filming.throws for doubt in throw.reading.doubts] == ["placed"]


def test_a_throw_that_is_swept_up_before_the_focus_returns_is_still_asked_about():
    filming = Upsetting(lambda picture, share, _: cv2.GaussianBlur(picture, (0, 0), 5) if share else picture)
    filming.play.wait(0.3)
    filming.play.throw(dice := filming.dice(4, 6, red=5))
    filming.upset_for(0.1, after=-0.3)
    filming.play.wait(0.9)
    filming.take_out(dice)
    filming.film(1)
    assert [(throw.kind, throw.reading.sure) for throw in filming.throws] == [("thrown", False)]


def test_dice_on_a_floor_that_is_pure_white_are_thrown_though_they_darken_much_of_it():
    white = np.full((480, 640, 3), 255, np.uint8)
    filming = Filming(
        15, stage={"floor": white, "edge": 130}, lens=lambda it, _: cv2.convertScaleAbs(it, alpha=1.1)
    )
    filming.play.wait(0.3)
    filming.lay([filming.play.die(face, (x, 240), RED) for face, x in ((2, 110), (3, 320), (5, 530))])
    filming.film(0.8)
    assert filming.seen == [("thrown", [2, 3, 5])]


def test_a_sheet_of_the_floors_own_colour_doubles_no_throw():
    filming = Upsetting(lambda picture, share, _: BARE if 0 < share < 1 else picture, stage={"floor": BARE})
    filming.throw(2, 5, red=4)
    filming.upset_for(1)
    filming.film(2)
    assert filming.counted == [[2, 4, 5]]


@pytest.mark.parametrize(
    ("name", "upset"),
    [
        ("lk0103/002.jpg", "set_down"),
        ("wachuuu/005.jpg", "set_down"),
        ("tuia-tiradas/004.jpg", "in_disguise"),
        ("fabsousa-webcam/002.jpg", "camera_swung"),
        ("karolass/005.jpg", "camera_swung"),
        ("wetzler-lime/002.jpg", "camera_aimed"),
    ],
)
def test_real_dice_that_nobody_threw_are_not_counted(real_data, name, upset):
    source = real_data / "photos" / "check" / name.split("/")[0]
    assert outcome(name, dict(photos(source))[name], upset, Reader().read) != "counted"


def test_a_die_set_down_by_a_hand_of_the_floors_own_colour_is_not_counted():
    filming = Upsetting(lambda picture, *_: picture, stage={"floor": BARE, "skin": (185, 170, 150)})
    filming.play.wait(0.3)
    filming.play.put_down(filming.play.die(4, (320, 200), RED))
    filming.play.wait(0.5)
    filming.play.withdraw()
    filming.film(0.8)
    assert ([faces for _, faces in filming.seen], filming.counted) == ([[4]], [])


def test_a_lone_die_that_the_camera_swings_away_from_counts_once():
    filming = Upsetting(UPSETS["camera_swung"], stage={"floor": BARE})
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(5, (420, 200), RED)])
    filming.film()
    filming.upset_for(1.5)
    filming.film(2.5)
    assert filming.counted == [[5]]


def test_a_die_that_comes_into_view_as_the_camera_is_aimed_is_not_counted():
    filming = Upsetting(UPSETS["camera_aimed"])
    filming.lay([filming.play.die(5, (200, 200))])
    filming.upset_for(1.5, after=0.5)
    filming.film(3)
    assert not filming.counted


@pytest.mark.thorough
def test_a_die_that_is_read_while_a_sheet_still_covers_its_edge_is_no_throw(real_data):
    name = "karolass/002.jpg"
    photo = next(photo for each, photo in photos(real_data / "photos" / "check") if each == name)
    assert outcome(name, photo, "sheet", Reader().read) == "nothing"
