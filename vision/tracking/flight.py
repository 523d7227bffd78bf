"""What shows that dice were thrown. That no hand was seen isn't enough: one can pass for the floor."""

from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.tracking.difference import Difference
from vision.tracking.mark import Mark, discs
from vision.tracking.masks import area
from vision.tracking.sight import Sight
from vision.tracking.story import A_MOMENT, Story

_FLIGHT = 0.8  # seconds before a die stops
_SET_DOWN = 0.5  # seconds: a hand that sets a die down is near its place for longer
_REACH = 4  # edges from where it stops
_FAINT = 40  # levels: the gap between two fingers stands out as much as such a die
_UNTURNED, _EXACTLY = 0.9, 0.98  # likeness to the die at rest
_SKID, _DRIFT = 1.5, 0.7  # edges that a thrown die may slide unturned, and that a held camera may wander
_A_FEW = 4  # dice tell as much about the camera as all of them


def seen_thrown(dice: Sequence[Story]) -> bool:
    """Whether one was seen on its way, or else the floor round its place lay open just before it came."""
    free = [die for die in dice if die.by_itself and die.in_backdrop]
    return (any(map(seen_rolling, free)) or any(_lay_open(die, dice) for die in free)) and not glided(free)


def seen_rolling(die: Story) -> bool:
    """Whether a spot of its size and colour was near, where none lay before and none lies now."""
    now, spots = _spots(die.mark, die.shown_in)
    before, middle = _spots(die.mark, die.past.sights[0])[0], len(now) // 2
    spot = spots[:, middle, middle].mean(0)
    strength = max(float(np.linalg.norm(spot)), _FAINT)
    for sight in _just_before(die):
        colours, spots = _spots(die.mark, sight)
        own, *ends = (np.linalg.norm(colours - each, axis=2) for each in (now[middle, middle], now, before))
        has_come = (own < strength / 2) & (np.minimum(*ends) > strength / 2)
        if (has_come & ((spots @ spot).min(0) > strength**2 / 2)).any():
            return True
    return False


def glided(dice: Sequence[Story]) -> bool:
    """Whether they came without turning: carried, or with the whole picture as the camera swung."""
    return any(_slid_from(die, sight, off, dice) for die in dice[:_A_FEW] for sight, off in _way_back(die))


def _just_before(die: Story, seconds: float = _FLIGHT) -> list[Sight]:
    """Latest first. The last stands for the time in which nothing changed."""
    earlier = [each for each in die.past.sights[::-1] if each.t < die.arrival.t]
    return earlier[: 1 + sum(die.arrival.t - each.t < seconds for each in earlier)]


def _spots(mark: Mark, sight: Sight) -> tuple[NDArray[Any], NDArray[Any]]:
    """At every third of an edge: the colour, and how it stands out along each of four lines."""
    side = 2 * (3 * _REACH + 4) + 1
    around = cv2.resize(mark.cut(sight.levels, sight, side / 6), (side, side), interpolation=cv2.INTER_AREA)
    around = cv2.blur(around.astype(np.float32), (3, 3))

    def beside(x: int, y: int) -> NDArray[Any]:
        return around[4 + y : side - 4 + y, 4 + x : side - 4 + x]

    lines = (4, 0), (3, 3), (0, 4), (-3, 3)
    return beside(0, 0), np.stack([beside(0, 0) - (beside(x, y) + beside(-x, -y)) / 2 for x, y in lines])


def _lay_open(die: Story, dice: Sequence[Story]) -> bool:
    """The shadows that dice bring are all that may differ."""
    rest, sights = die.shown_in, _just_before(die, _SET_DOWN)[::-1]
    # At the picture's rim, the last that shows of a hand is a fingertip on the die.
    for sight in [each for each in sights if die.arrival.t - each.t > A_MOMENT] or sights[:1]:
        near = discs([die.mark], sight, 2.8) & (1 - discs([each.mark for each in dice], sight, 1.2))
        change = die.past.against(sight)
        things, shades = change.fresh | Difference(rest, sight).solid, change.changed | change.foreign
        if area(things & near) < 0.02 * area(near) and area(shades & near) < 0.5 * area(near):
            return True
    return False


def _way_back(die: Story) -> Iterator[tuple[Sight, NDArray[Any]]]:
    """Each frame that shows it much as it lies now, and how many pixels off its place."""
    off = np.zeros(2)
    for sight in _just_before(die):
        likeness, further = die.mark.shifted(off).found_in(sight, _REACH)
        if likeness < _UNTURNED:
            return
        if np.hypot(*(off := off + further)) > _DRIFT * die.mark.size:
            yield sight, off


def _slid_from(die: Story, sight: Sight, off: NDArray[Any], dice: Sequence[Story]) -> bool:
    """All that were in view lay just as far off. A lone one is blurred by a throw, and the floor stays."""
    rest, marks = die.shown_in, [each.mark.shifted(off) for each in dice]
    likeness = [mark.likeness(sight) for mark in marks if mark.room_in(sight) > 0.5]
    if len(likeness) > 1:
        return min(likeness) >= _UNTURNED
    if max(likeness, default=0) >= _EXACTLY and np.hypot(*off) > _SKID * die.mark.size:
        return True
    still = (sight.pose @ np.linalg.inv(rest.pose))[:2]
    moved, floor = still + np.outer(off, (0, 0, 1)), 1 - discs([each.mark for each in dice], rest, 1.3)
    both = np.bitwise_and(*(cv2.warpAffine(floor, way, floor.shape[::-1]) for way in (still, moved)))
    return rest.misfit(sight, moved, both) < 0.6 * rest.misfit(sight, still, both)
