"""A die of which the camera sees only a part: behind the tray's near wall, or under fingertips."""

from functools import partial

import cv2
import numpy as np
import pytest

from benchmarks.bench_play import judged
from tests.tracking.filming import on_felt
from vision.simulation.hand import DrawnHand
from vision.simulation.script import RED, WHITE

WOOD = 150, 105, 70


def behind_a_wall(picture, _, row):
    return cv2.rectangle(picture.copy(), (0, row), picture.shape[1::-1], WOOD[::-1], cv2.FILLED)


@pytest.mark.parametrize("style", [WHITE, RED])
@pytest.mark.parametrize("edges", [-0.25, -0.1, 0.05, 0.2])
def test_a_die_behind_the_near_wall_is_not_left_out_or_misread(edges, style):
    filming = on_felt((30, 92, 64), lens=partial(behind_a_wall, row=400))
    play = filming.play
    play.throw([play.die(2, (200, 150)), play.die(4, (400, 400 - edges * play.stage.edge), style)])
    filming.film(1)
    assert judged([(6, 2), (6, 4)], filming.throws) in ("right", "asked")


def test_one_that_only_lies_against_it_is_sure():
    filming = on_felt((30, 92, 64), lens=partial(behind_a_wall, row=400))
    play = filming.play
    play.throw([play.die(2, (200, 150)), play.die(4, (400, 400 - 0.7 * play.stage.edge))])
    filming.film(1)
    assert (filming.seen, filming.throws[0].new_dice.sure) == ([("thrown", [2, 4])], True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("face", [2, 3])
def test_fingertips_that_stay_at_the_rim_change_no_face(face, seed):
    filming = on_felt(WOOD, edge=34)
    play = filming.play
    play.stage.rng = np.random.default_rng(seed)
    dice = [play.die(5, (200, 150)), play.die(6, (450, 200)), play.die(face, (300, 425))]
    play.throw(dice, stays=DrawnHand(300, 425 + 3.5 * play.stage.edge))
    play.wait(1)
    play.withdraw()
    filming.film(1)
    assert judged([(6, face), (6, 5), (6, 6)], filming.throws) in ("right", "asked", "asked in part")
