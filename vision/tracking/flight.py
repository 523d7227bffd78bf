"""What shows that dice were thrown. That no hand was seen isn't enough: one can pass for the floor."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.tracking.difference import Difference
from vision.tracking.glide import glided
from vision.tracking.mark import Mark, floor_round
from vision.tracking.masks import area, grown
from vision.tracking.sight import Sight
from vision.tracking.story import A_MOMENT, TOUCH, Story

_SET_DOWN = 0.5  # seconds: a hand that sets a die down is near its place for longer
_IN_HAND = 0.42  # seconds: a die that is picked up and thrown is out of sight for longer
_REACH = 4  # edges from where it stops
_FAINT = 40  # levels: the gap between two fingers stands out as much as such a die
_AS_IT_LIES = 30  # levels off its colour. On a dark floor, a fingertip is otherwise much like a red die


def seen_thrown(dice: Sequence[Story]) -> bool:
    """Whether the floor round one of them lay open just before it came, and they didn't glide there."""
    free = (die for die in dice if die.in_backdrop and die.by_itself)
    first = next((die for die in free if _lay_open(die, dice)), None)
    return first is not None and not glided([first, *(die for die in dice if die is not first)])


def seen_rolling(die: Story) -> bool:
    return any(_sightings(die, die.just_before(), _REACH))


def stayed_in_sight(old: Story, die: Story) -> bool:
    """Whether it was hardly ever gone between the two places, as when a finger pushes it."""
    sights = [each for each in die.past.sights if old.departure.t < each.t <= die.arrival.t]
    sights = sights[: 1 + next((at for at, s in enumerate(sights) if die.lay_there_at(s.t)), len(sights))]
    seen = _sightings(die, sights, round(die.mark.edges_to(old.mark)) + 2, _AS_IT_LIES)
    longest = _IN_HAND if seen_rolling(die) else _IN_HAND + _SET_DOWN  # a faint one is unseen all the way
    return all(b.t - a.t < longest for a, b in pairwise(chain(sights[:1], seen, sights[-1:])))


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
    past, sights, rolling = die.past, die.just_before(_SET_DOWN), seen_rolling(die)
    for sight in sights:
        hand, solid = past.hand_in(sight) if rolling else (sight.hand, False)
        near = floor_round([die.mark], sight, but=[each.mark for each in dice])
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
