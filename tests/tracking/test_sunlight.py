"""The edge of a hard shadow looks the same on a die as on the floor, and says nothing of either."""

import cv2
import numpy as np
import pytest

from benchmarks.bench_play import played
from tests.tracking.filming import on_felt
from tests.vision.scenes import die, draw
from vision.reading.reader import Reader
from vision.render.style import plain_style
from vision.tracking.glimpse import Glimpse
from vision.tracking.mark import OTHER, SAME, Mark
from vision.tracking.sight import Sight

PALE = 200, 195, 185


def half_in_shade(picture, _=None):
    light = np.where(np.arange(640) < 320, 0.35, 1.15).astype(np.float32)[None, :, None]
    return np.clip(picture * cv2.blur(light, (3, 1))[..., None], 0, 255).astype(np.uint8)


def sight_of(picture):
    return Sight.of(Glimpse.of(picture, 0))


@pytest.mark.parametrize("face", [1, 2, 3])
def test_a_die_that_lands_on_the_edge_of_a_shadow_is_not_left_out(face):
    filming, ivory = on_felt(PALE, lens=half_in_shade), plain_style((236, 232, 222), (70, 70, 70))
    places = {face: (320, 200), 5: (450, 120), 6: (480, 300)}
    filming.play.throw([filming.play.die(each, at, ivory) for each, at in places.items()])
    filming.film(1)
    assert filming.seen == [("thrown", [face, 5, 6])]


def test_a_die_is_known_by_its_pips_and_not_by_the_shadow_across_it():
    picture, floor = draw([die("white", 2, 320, 240)], PALE), draw([], PALE)
    mark = Mark.of(320, 240, 52, sight_of(half_in_shade(picture)))
    assert mark.resemblance(sight_of(half_in_shade(floor))) < OTHER
    assert mark.resemblance(sight_of(half_in_shade(0.8 * picture))) > SAME


@pytest.mark.thorough
@pytest.mark.parametrize("seed", [58007, 58025])
def test_a_die_that_is_brushed_off_the_edge_of_a_shadow_is_seen_to_leave(seed):
    assert {outcome for _, outcome in played(seed, Reader().read, nuisance="window")} == {"right", "asked"}
