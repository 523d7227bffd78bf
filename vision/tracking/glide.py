"""Dice that come without turning weren't thrown: they were carried, or the camera swung."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.tracking.mark import Mark, discs
from vision.tracking.sight import Sight
from vision.tracking.story import Story

_UNTURNED, _EXACTLY = 0.9, 0.96  # likeness to the die at rest
_SKID = 1.0  # edges that a thrown die may slide without turning, or a held camera wander unnoticed
_FURTHEST = 40  # pixels of a thumbnail: in a close-up, a die is out of the picture before it has gone an edge


def glided(dice: Sequence[Story]) -> bool:
    sights = dice[0].just_before()
    starts = (_way_back(die.mark, sights) for die in dice[:3])
    return any(start and _slid_from(*start, dice) for start in starts)


def _way_back(mark: Mark, sights: list[Sight]) -> tuple[Sight, NDArray[Any]] | None:
    """The last frame that shows it well off its place, and by how many pixels, unless it turned since."""
    off = np.zeros(2)
    for sight in sights:
        likeness, further = mark.shifted(off).found_in(sight, 3)
        if likeness < _UNTURNED:
            break
        if np.hypot(*(off := off + further)) > min(_SKID * mark.size, _FURTHEST):
            return sight, off
    return None


def _slid_from(sight: Sight, off: NDArray[Any], dice: Sequence[Story]) -> bool:
    """Whether those in view lay just as far off. If only one was in view, whether the floor did."""
    rest, marks = dice[0].shown_in, [each.mark.shifted(off) for each in dice]
    if len(in_view := [mark for mark in marks if mark.room_in(sight) > 0.8][:5]) > 1:
        return sum(mark.likeness(sight) >= _UNTURNED for mark in in_view) > 0.7 * len(in_view)
    is_a_cube = [each.die.sides for each in dice] == [6]  # a rounder die looks the same as it rolls
    if is_a_cube and marks[0].likeness(sight) >= _EXACTLY:
        return True
    still = (sight.pose @ np.linalg.inv(rest.pose))[:2]
    moved, floor = still + np.outer(off, (0, 0, 1)), 1 - discs([each.mark for each in dice], rest, 1.3)
    both = np.bitwise_and(*(cv2.warpAffine(floor, way, floor.shape[::-1]) for way in (still, moved)))
    return rest.misfit(sight, moved, both) < 0.6 * rest.misfit(sight, still, both)
