"""Where a hand crosses a wall of its own colour, nothing shows."""

from itertools import islice
from unittest.mock import Mock

import numpy as np
import pytest

from benchmarks.bench_play import played
from vision.reading.reader import Reader
from vision.render.backdrop import felt
from vision.simulation.hand import DrawnHand, draw_hand
from vision.simulation.stage import walled
from vision.tracking.difference import Difference
from vision.tracking.glimpse import Glimpse
from vision.tracking.sight import Sight

WALNUT, WHITE, NAVY = (95, 62, 45), (215, 212, 205), (30, 40, 110)
EDGE = 40


def tray(colour):
    rng = np.random.default_rng(0)
    return walled(rng, felt(rng, 640, 480, colour))


def hand_in(now, then):
    now, then = (Sight.of(Glimpse.of(each, 0)) for each in (now, then))
    return Difference(now, then).reaching_in(2 * EDGE * now.scale)


@pytest.mark.parametrize("floor", [WHITE, NAVY], ids=["white", "navy"])
@pytest.mark.parametrize("at", [(320, 240), (70, 400)], ids=["in the middle", "along the wall"])
def test_it_is_a_hand_all_the_same_and_the_floor_that_it_leaves_is_none(floor, at):
    empty = tray(floor)
    reached_into = draw_hand(empty.copy(), DrawnHand(*at), EDGE, WALNUT)
    hand, solid = hand_in(reached_into, empty)
    assert solid and hand[round(0.4 * at[1]), round(0.4 * at[0])]
    assert not hand_in(empty, reached_into)[0].any()


def test_a_wooden_floor_is_no_wall_so_a_sheet_on_it_keeps_its_outline():
    empty = felt(np.random.default_rng(0), 640, 480, (180, 140, 105))
    covered = empty.copy()
    covered[:, :250] = WHITE
    assert hand_in(covered, empty)[1]


@pytest.mark.thorough
def test_a_still_tray_is_not_read_again_and_again_after_a_hand_has_left_it_unnoticed():
    read = Mock(wraps=Reader().read)
    acts = played(38115, read, told=True, physics=True)
    assert len([*islice(acts, 5)]) == 5
    read.reset_mock()
    assert next(acts)[0] == "push"
    assert read.call_count <= 6
