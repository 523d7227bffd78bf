"""What shows that dice were thrown. That no hand was seen isn't enough: one can pass for the floor."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.tracking.difference import Difference
from vision.tracking.mark import Mark, discs
from vision.tracking.masks import area, grown
from vision.tracking.sight import Sight
from vision.tracking.story import A_MOMENT, TOUCH, Story

_FLIGHT = 0.8  # seconds before a die stops
_SET_DOWN = 0.5  # seconds: a hand that sets a die down is near its place for longer
_IN_HAND = 0.42  # seconds: a die that is picked up and thrown is out of sight for longer
_REACH = 4  # edges from where it stops
_FAINT = 40  # levels: the gap between two fingers stands out as much as such a die
_AS_IT_LIES = 30  # levels off its colour. On a dark floor, a fingertip is otherwise much like a red die
_UNTURNED, _EXACTLY = 0.9, 0.96  # likeness to the die at rest
_SKID = 1.0  # edges that a thrown die may slide without turning, or a held camera wander unnoticed


def seen_thrown(dice: Sequence[Story]) -> bool:
    """Whether the floor round one of them lay open just before it came, and they didn't glide there."""
    free = (die for die in dice if die.in_backdrop and die.by_itself)
    first = next((die for die in free if _lay_open(die, dice)), None)
    return first is not None and not glided([first, *(die for die in dice if die is not first)])


def seen_rolling(die: Story) -> bool:
    return any(_sightings(die, _just_before(die), _REACH))


def stayed_in_sight(old: Story, die: Story) -> bool:
    """Whether it was hardly ever gone between the two places, as when a finger pushes it."""
    sights = [each for each in die.past.sights if old.departure.t < each.t <= die.arrival.t]
    sights = sights[: 1 + next((at for at, s in enumerate(sights) if die.lay_there_at(s.t)), len(sights))]
    seen = _sightings(die, sights, round(die.mark.edges_to(old.mark)) + 2, _AS_IT_LIES)
    longest = _IN_HAND if seen_rolling(die) else _IN_HAND + _SET_DOWN  # a faint one is unseen all the way
    return all(b.t - a.t < longest for a, b in pairwise(chain(sights[:1], seen, sights[-1:])))


def glided(dice: Sequence[Story]) -> bool:
    """Whether they came without turning: carried, or with the whole picture as the camera swung."""
    sights = _just_before(dice[0])
    starts = (_way_back(die.mark, sights) for die in dice[:3])
    return any(start and _slid_from(*start, dice) for start in starts)


def _just_before(die: Story, seconds: float = _FLIGHT) -> list[Sight]:
    """Latest first. The last stands for the time in which nothing changed."""
    earlier = [each for each in die.past.sights[::-1] if each.t < die.arrival.t]
    return earlier[: 1 + sum(die.arrival.t - each.t < seconds for each in earlier)]


def _sightings(die: Story, sights: list[Sight], reach: int, off_colour: float = math.inf) -> Iterator[Sight]:
    """Those with a spot of its size and colour within so many edges, where none lay before or lies now."""
    now, spots = _spots(die.mark, die.shown_in, reach)
    before, middle = _spots(die.mark, die.past.sights[0], reach)[0], len(now) // 2
    spot = spots[:, middle, middle].mean(0)
    strength = max(float(np.linalg.norm(spot)), _FAINT)
    for sight in sights:
        colours, spots = _spots(die.mark, sight, reach)
        own, *ends = (np.linalg.norm(colours - each, axis=2) for each in (now[middle, middle], now, before))
        has_come = (own < min(strength / 2, off_colour)) & (np.minimum(*ends) > 0.4 * strength)
        if (has_come & ((spots @ spot).min(0) > 0.4 * strength**2)).any():
            yield sight


def _spots(mark: Mark, sight: Sight, reach: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """At every third of an edge: the colour, and how it stands out along each of four lines."""
    side = 2 * (3 * reach + 4) + 1
    around = cv2.resize(mark.cut(sight.levels, sight, side / 6), (side, side), interpolation=cv2.INTER_AREA)
    around = cv2.blur(around.astype(np.float32), (3, 3))

    def beside(x: int, y: int) -> NDArray[Any]:
        return around[4 + y : side - 4 + y, 4 + x : side - 4 + x]

    lines = (4, 0), (3, 3), (0, 4), (-3, 3)
    return beside(0, 0), np.stack([beside(0, 0) - (beside(x, y) + beside(-x, -y)) / 2 for x, y in lines])


def _lay_open(die: Story, dice: Sequence[Story]) -> bool:
    """Only the dice's shadows may differ. If it was seen rolling, so may the hand, and a little more."""
    past, sights, rolling = die.past, _just_before(die, _SET_DOWN), seen_rolling(die)
    for sight in sights:
        hand, solid = past.hand_in(sight) if rolling else (sight.hand, False)
        near = discs([die.mark], sight, 2.8) & (1 - discs([each.mark for each in dice], sight, 1.2))
        near &= 1 - grown(hand * solid, past.edge / 2)
        change, whole = past.against(sight), max(1, area(near))
        things = area((change.fresh | Difference(past.sight, sight).solid) & near) / whole
        if things > 0.5 or (solid and die.mark.clearance(hand, sight) <= TOUCH):
            return False
        # At the picture's rim, the last that shows of a hand is a fingertip on the die.
        in_time = rolling or die.arrival.t - sight.t > A_MOMENT or sight is sights[-1]
        is_light = area((change.changed | change.foreign) & near) < whole / 2
        if in_time and is_light and things < (0.3 if rolling else 0.02) and near.any():
            return True
    return False


def _way_back(mark: Mark, sights: list[Sight]) -> tuple[Sight, NDArray[Any]] | None:
    """The last frame that shows it well off its place, and by how many pixels, unless it turned since."""
    off = np.zeros(2)
    for sight in sights:
        likeness, further = mark.shifted(off).found_in(sight, 3)
        if likeness < _UNTURNED:
            break
        if np.hypot(*(off := off + further)) > _SKID * mark.size:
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
