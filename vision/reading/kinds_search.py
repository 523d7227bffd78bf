"""Finds the dice of any kind in a picture, without reading them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.reading.faces import Aim
from vision.reading.finder import Candidate, Pyramid, find, find_from_fine_to_coarse
from vision.reading.nets import Net
from vision.reading.reading import CUBES, EVERY_KIND, MAX_DICE, SHAPES, Box, FoundDie, Sides, is_inside
from vision.reading.spotter import Spot, Spotter

_CLOSER = 1.45  # the scale of a second search
_TOUCHING = 1.4  # edges between the middles of two dice, at most
_BEST_SIZE = 24  # of a die, as a d6's edge in pixels
_FIRST_SIDE, _FINEST_SIDE, _COARSER = 448, 1024, 2.4
_MOST_PLACES = 3 * MAX_DICE
_FURTHER_TURNS = 15, -30, 30, -15  # small, because under a tilted camera up tells top from side
_PLAIN, _HOPELESS = 0.97, 0.15
COUNTS, _LIKELY, CERTAIN = 0.7, 0.8, 0.9  # standings
_SIZES_DIFFER, _PLAIN_BY_CHANCE = 1.8, 0.15
FOUND, _VOUCHED_FOR = 0.5, 0.7  # scores: of a likely die, and of what the d6 reader found
# Which of no die and EVERY_KIND have each shape.
_OF_EACH_SHAPE = np.array([[kind in shape for kind in (None, *EVERY_KIND)] for shape in ((None,), *SHAPES)])


@dataclass(frozen=True, eq=False)
class Thing:
    """Everything that the spotter saw at one place."""

    score: float  # the finder's
    spots: tuple[Spot, ...]
    d6: int | None = None  # which of the d6 reader's dice it is
    shaky: bool = False  # to that reader, which may have seen just one face of a larger die

    @property
    def x(self) -> float:
        return self.spots[-1].x

    @property
    def y(self) -> float:
        return self.spots[-1].y

    @property
    def size(self) -> float:
        return self.spots[-1].size

    @cached_property
    def kinds(self) -> NDArray[Any]:
        return np.asarray(np.mean([spot.kinds for spot in self.spots], 0))

    @cached_property
    def lean(self) -> NDArray[Any]:
        return np.asarray(np.mean([spot.lean for spot in self.spots], 0))

    @property
    def standing(self) -> float:
        """How far both nets believe in it."""
        return (1 - self.chance_of(None)) * min(1, 0.52 + self.score)

    @property
    def standing_if_read(self) -> float:
        """If it turns out to show a plain mark, as few other things do."""
        none = self.chance_of(None)
        return (1 - none) / (1 - none + none * _PLAIN_BY_CHANCE) * min(1, 0.6 + self.score)

    def chance_of(self, *kinds: Sides | None) -> float:
        """Of being one of these kinds, where None is no die."""
        return float(sum(self.kinds[(None, *EVERY_KIND).index(kind)] for kind in kinds))

    def covers(self, x: float, y: float) -> bool:
        return math.hypot(self.x - x, self.y - y) < 0.62 * self.size


class KindsSearch:
    def __init__(self, models: Path) -> None:
        self._finder, self._spotter = Net("kinds_finder", models), Spotter(models)

    def things(
        self, pyramid: Pyramid, size: float | None, within: Sequence[Box] | None, d6: Sequence[FoundDie]
    ) -> list[Thing]:
        """One for each die. What the d6 reader counted stays, unless it is part of a larger die."""
        things = self._everything(pyramid, size, within, d6)
        return _sifted([thing for thing in things if not _is_the_tray(thing, pyramid)])

    def _everything(
        self, pyramid: Pyramid, size: float | None, within: Sequence[Box] | None, d6: Sequence[FoundDie]
    ) -> list[Thing]:
        known = [self._seen_as_a_d6(pyramid, die, index) for index, die in enumerate(d6)]
        if not size:
            side = max(pyramid.width, pyramid.height)
            first, finest = min(1.5, _FIRST_SIDE / side), min(1.5, _FINEST_SIDE / side)
            found = find_from_fine_to_coarse(self._finder, pyramid, first, _COARSER)
            known = self._with(pyramid, known, found)
            size = min(
                (thing.size for thing in known if thing.standing > _LIKELY), default=_BEST_SIZE / finest
            )
            size = max(size, _BEST_SIZE / finest)
        best = min(1.5, _BEST_SIZE / size)
        things = self._with(pyramid, known, find(self._finder, pyramid, best, within))
        boxes = within if _are_hard_to_see(things) else _round_the_dice(things)
        closer = find(self._finder, pyramid, best * _CLOSER, boxes)
        return self._with(pyramid, things, [each for each in closer if is_inside(each.x, each.y, boxes)])

    def _seen_as_a_d6(self, pyramid: Pyramid, die: FoundDie, index: int) -> Thing:
        spots = self._looks(pyramid, Aim(die.x, die.y, die.size), has_rival=True)
        return Thing(_VOUCHED_FOR, spots, index, shaky=die.confidence < _PLAIN)

    def _with(self, pyramid: Pyramid, known: Sequence[Thing], candidates: Sequence[Candidate]) -> list[Thing]:
        things = list(known)
        for each in sorted(candidates, key=lambda each: -each.score)[:_MOST_PLACES]:
            near = [t for t in things if t.covers(each.x, each.y) and t.size / 3 < each.size < 1.5 * t.size]
            if not any(t.standing > _LIKELY or each.size > t.size / 1.25 for t in near if not t.shaky):
                aim = Aim(each.x, each.y, each.size)
                things.append(Thing(each.score, self._looks(pyramid, aim, is_likely=each.score > FOUND)))
        return things

    def _looks(
        self, pyramid: Pyramid, aim: Aim, *, has_rival: bool = False, is_likely: bool = False
    ) -> tuple[Spot, ...]:
        """One at what is plain, and more at the rest, each better aimed than the last."""
        spots = [self._spotter.look(pyramid, aim)]
        first = spots[0]
        is_hopeless = first.kinds[0] > 1 - _HOPELESS and not is_likely
        if is_hopeless or (has_rival and Thing(1, (first,)).chance_of(None, 6) > _PLAIN):
            return (first,)
        for turn in _FURTHER_TURNS:
            last = spots[-1]
            is_aimed = (
                math.hypot(last.x - aim.x, last.y - aim.y) + abs(last.size - aim.size) < 0.16 * aim.size
            )
            if is_aimed and (_OF_EACH_SHAPE @ np.min([spot.kinds for spot in spots], 0)).max() > _PLAIN:
                break
            aim = Aim(last.x, last.y, last.size, turn)
            spots.append(self._spotter.look(pyramid, aim))
        return tuple(spots[1:] or spots)


def _round_the_dice(things: Sequence[Thing]) -> list[Box]:
    """Two dice of one colour that touch can pass for one, until they are seen from closer."""
    reaches = [(thing, _TOUCHING * thing.size) for thing in things if thing.standing_if_read > COUNTS]
    return [(it.x - reach, it.y - reach, it.x + reach, it.y + reach) for it, reach in reaches]


def _are_hard_to_see(things: Sequence[Thing]) -> bool:
    dice = [thing for thing in things if thing.d6 is None and thing.standing_if_read > COUNTS]
    return any(thing.standing < CERTAIN for thing in dice)


def _sifted(things: Sequence[Thing]) -> list[Thing]:
    kept = [thing for thing in things if thing.d6 is not None]
    others = [t for t in things if t.d6 is None and not any(_belies(small, t) for small in things)]
    for thing in sorted(others, key=lambda thing: -thing.standing):
        rivals = [t for t in kept if t.covers(thing.x, thing.y) or thing.covers(t.x, t.y)]
        if not rivals:
            kept.append(thing)
        elif thing.standing > COUNTS and all(
            t.d6 is not None and t.standing < thing.standing for t in rivals
        ):
            # The same die, seen better, or one on whose faces the d6 reader saw small dice.
            same = next((t.d6 for t in rivals if t.size > thing.size / _SIZES_DIFFER), None)
            if len(rivals) == 1 or thing.chance_of(*CUBES) < 0.1:
                kept = [*(t for t in kept if t not in rivals), replace(thing, d6=same)]
    sizes = [thing.size for thing in kept if thing.standing > CERTAIN]
    least, most = min(sizes, default=0) / _SIZES_DIFFER, max(sizes, default=math.inf) * _SIZES_DIFFER
    return [thing for thing in kept if thing.d6 is not None or least < thing.size < most]


def _is_the_tray(thing: Thing, pyramid: Pyramid) -> bool:
    """An empty one looks like a blank Fate die."""
    is_huge = thing.size > 0.6 * min(pyramid.width, pyramid.height)
    return is_huge and thing.d6 is None and thing.chance_of(*CUBES) > 0.5


def _belies(small: Thing, large: Thing) -> bool:
    """Whether the small one shows that the large one round it is no die, but a tray or a board."""
    is_within = large.size > 3 * small.size and large.covers(small.x, small.y)
    return is_within and not small.shaky and small.standing > COUNTS and small.score > 0.55
