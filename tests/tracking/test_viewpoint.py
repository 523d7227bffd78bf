"""Where the camera is, worked out from geometry alone."""

import math

import numpy as np
import pytest

from vision.reading.reading import FoundDie
from vision.tracking.outline import FOCAL, Outline
from vision.tracking.viewpoint import Viewpoint

PICTURE = np.zeros((480, 640, 3), np.uint8)


def tray_seen_from(degrees, turned=0):
    """The outline of a rectangle under a camera that is tipped back so far, as from a player's seat."""
    tilt, corners = math.radians(degrees), []
    for corner in (-0.25 - 0.2j, 0.25 - 0.2j, 0.25 + 0.2j, -0.25 + 0.2j):
        at = corner * np.exp(1j * turned)
        pixels = FOCAL * 800 / (1 - at.imag * math.sin(tilt))
        corners.append((0.5 + at.real * pixels / 640, 0.5 + at.imag * math.cos(tilt) * pixels / 480))
    return Outline(tuple(corners))


def die(x, y, lean, sides=6):
    return FoundDie(x, y, 40, 3, 1, (0, 0, 0), "", lean=lean, sides=sides)


@pytest.mark.parametrize(("degrees", "turned"), [(0, 0), (30, 0), (30, 0.4), (-20, 2)])
def test_the_outline_of_a_rectangle_gives_the_tilt(degrees, turned):
    lean = Viewpoint().lean(PICTURE, tray_seen_from(degrees, turned))
    assert lean(320, 240) == pytest.approx((0, -math.sin(math.radians(degrees))), abs=0.01)
    assert lean(620, 240)[0] > 0.2


@pytest.mark.parametrize(
    "outline",
    [
        Outline(),
        Outline(((0.1, 0.1), (0.9, 0.1), (0.5, 0.9))),
        Outline(((0.1, 0.1), (0.6, 0.1), (0.9, 0.9), (0.4, 0.9))),
        Outline(((0.1, 0.1), (0.9, 0.1), (0.4, 0.4), (0.1, 0.9))),
    ],
    ids=["none", "three corners", "askew", "hollow"],
)
def test_other_outlines_say_nothing(outline):
    assert Viewpoint().lean(PICTURE, outline) is None


def test_flat_dice_overrule_the_outline_and_a_d4_has_no_say():
    camera = Viewpoint()
    camera.learn([die(100, 100, (0.9, 0.9), sides=4)] * 3 + [die(320, 240, (0.2, 0), sides=20)])
    assert camera.lean(PICTURE, Outline()) is None
    camera.learn(
        [die(x, y, (0.2 + (x - 320) / 1000, (y - 240) / 1000)) for x in (80, 560) for y in (60, 420)]
    )
    assert camera.lean(PICTURE, tray_seen_from(30))(520, 240) == pytest.approx((0.4, 0), abs=0.04)


def test_a_lone_leaning_die_is_cocked_until_the_outline_or_two_more_show_that_the_camera_leans():
    camera, dice = Viewpoint(), [die(x, 240, (0, -0.55)) for x in (300, 340, 320)]
    assert camera.cocked(dice[:1], PICTURE, tray_seen_from(33)) == []
    assert [camera.cocked([each], PICTURE, Outline()) for each in dice] == [dice[:1], dice[1:2], []]


@pytest.mark.parametrize(
    ("sides", "lean", "is_cocked"), [(10, 0.36, True), (10, 0.2, False), ("F", 0.36, False)]
)
def test_a_die_that_is_no_cube_is_cocked_sooner_once_the_camera_is_known(sides, lean, is_cocked):
    camera, dice = Viewpoint(), [die(320, 240, (lean, 0), sides)]
    assert camera.cocked(dice, PICTURE, Outline()) == []
    camera.learn([die(320, 240, (0, 0))] * 3)
    assert camera.cocked(dice, PICTURE, Outline()) == dice * is_cocked


def test_dice_that_lean_on_the_same_wall_now_and_then_are_no_witnesses():
    camera = Viewpoint()
    for _ in range(4):
        camera.learn([die(320, 240, (0, 0))] * 3)
        assert camera.cocked([die(320, 240, (0.4, 0), 12)], PICTURE, Outline())


def test_a_camera_that_has_been_tipped_stops_the_questions_by_the_third_die():
    camera = Viewpoint()
    camera.learn([die(320, 240, (0, 0))] * 3)
    asked = [bool(camera.cocked([die(320, 240, (0, -0.4), 20)], PICTURE, Outline())) for _ in range(3)]
    assert asked == [True, True, False]
