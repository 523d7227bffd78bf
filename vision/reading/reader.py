"""Reads the dice in a picture."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from vision.reading import colour
from vision.reading.doubts import SURE, doubts_about, raised_dice
from vision.reading.faces import FaceReader
from vision.reading.finder import BEST_SIZE, Candidate, Pyramid, find, find_from_fine_to_coarse, score_at
from vision.reading.leaning import faces_of_one_die
from vision.reading.nets import MODELS, Net
from vision.reading.reading import MAX_DICE, Box, Doubt, FoundDie, Picture, Reading, is_inside
from vision.reading.sets import alike, grouped
from vision.reading.sighting import LIKELY, Sighting, examine, studied

_FIRST_SIDE, _FINEST_SIDE = 448, 1280  # the long side at which a picture is searched first, and at most
_MOST_PLACES = 4 * MAX_DICE  # to examine in one search, which bounds the work
_CROWDED = 3 * MAX_DICE  # with so many strong finds, dice may have gone unexamined
_CLOSER_SIZE = 28  # of a die, in pixels, for a second search where dice are hard to see
_COARSER = 3.5
_SIZES_DIFFER = 1.7  # a doubtful die is no more unlike the certain ones than this
_DESPITE_ITS_SIZE = 0.7  # the standing from which one that is more unlike them is asked about
_WITH_ITS_SET, _ONE_SIZE = 0.47, 1.2  # the standing that will do for one so near a counted die's size
_POSSIBLE = 0.3  # the chance of being a die from which the finder is asked again
_STRONG = 0.55
_NEAR_ENOUGH = 1.25  # two scales that differ by less show the same dice


class Reader:
    """Holds the nets. They keep state while they run, so each thread needs a reader of its own."""

    def __init__(self, models: Path = MODELS) -> None:
        self._finder, self._faces = Net("finder", models), FaceReader(models)
        self._spot_finder = Net("finder", models)  # OpenCV lays a net out afresh for each new size

    def read(
        self,
        picture: Picture,
        die_size: float | None = None,
        *,
        within: Sequence[Box] | None = None,
        only_d6: bool = True,
    ) -> Reading:
        """Read a picture, or only the dice whose centres lie `within` some boxes.

        A `die_size` in pixels saves time; dice 0.7 to 3 times as large are still found.
        Unless `only_d6` are expected, another reader will say whether there are no dice.
        """
        pyramid = Pyramid(picture)
        sightings = self._at_known_size(pyramid, die_size, within) if die_size else self._search(pyramid)
        sightings = [s for s in _sifted(sightings) if is_inside(s.x, s.y, within)]
        counted, dropped = _counted_and_dropped(sightings)
        reading = _reading(counted, dropped, pyramid, only_d6=only_d6)
        if doubted := {doubt.die for doubt in reading.doubts} - {None}:
            # Nobody is asked on the strength of a quick look or two.
            counted = [studied(self._faces, pyramid, s) if n in doubted else s for n, s in enumerate(counted)]
            reading = _reading(counted, dropped, pyramid, only_d6=only_d6)
        if len(counted) > MAX_DICE or sum(s.score > _STRONG for s in sightings) > _CROWDED:
            too_many = Doubt("too_many", pyramid.width / 2, pyramid.height / 2, None)
            return replace(reading, doubts=(too_many, *reading.doubts))
        return reading

    def _at_known_size(self, pyramid: Pyramid, size: float, within: Sequence[Box] | None) -> list[Sighting]:
        found = find(self._finder, pyramid, min(1.5, BEST_SIZE / size), within)
        sightings = self._sight(pyramid, _near(found, within))
        return self._closer(pyramid, sightings, min(1.5, _CLOSER_SIZE / size), within)

    def _closer(
        self, pyramid: Pyramid, known: Sequence[Sighting], scale: float, within: Sequence[Box] | None = None
    ) -> list[Sighting]:
        """Search again at a finer scale: everywhere if dice are hard to see, or else only in heaps."""
        found = find(self._finder, pyramid, scale, _heaps(known) if _all_plain(known) else within)
        return self._sight(pyramid, _near(found, within), known)

    def _search(self, pyramid: Pyramid) -> list[Sighting]:
        """Look for dice of any size."""
        side = max(pyramid.width, pyramid.height)
        first, finest = min(1.5, _FIRST_SIDE / side), min(1.5, _FINEST_SIDE / side)
        sightings = self._sight(pyramid, find_from_fine_to_coarse(self._finder, pyramid, first, _COARSER))
        if not _smallest(sightings):  # before saying that there are no dice, try the scales in between
            scale = min(finest, first * math.sqrt(_COARSER))
            between = find_from_fine_to_coarse(self._finder, pyramid, scale, _COARSER)
            sightings = self._sight(pyramid, between, sightings)
        # Now that their size is known, others may show at the best scale.
        best = min(finest, BEST_SIZE / _smallest(sightings)) if _smallest(sightings) else min(1, finest)
        if not first / _NEAR_ENOUGH < best < first * _NEAR_ENOUGH:
            sightings = self._sight(pyramid, find(self._finder, pyramid, best), sightings)
        closer = min(finest, best * _CLOSER_SIZE / BEST_SIZE)
        if closer > best and not first / _NEAR_ENOUGH < closer < first * _NEAR_ENOUGH:
            return self._closer(pyramid, sightings, closer)
        return sightings

    def _sight(
        self, pyramid: Pyramid, candidates: Sequence[Candidate], known: Sequence[Sighting] = ()
    ) -> list[Sighting]:
        """Examine each place once, in batches, the likeliest first."""
        sightings, waiting = list(known), sorted(candidates, key=lambda candidate: -candidate.score)
        most = len(known) + _MOST_PLACES
        while len(sightings) < most and (waiting := _worth_a_look(waiting, sightings)):
            batch, waiting = _next_batch(waiting, most - len(sightings))
            sightings += [self._rescored(pyramid, examine(self._faces, pyramid, each)) for each in batch]
        return sightings

    def _rescored(self, pyramid: Pyramid, sighting: Sighting) -> Sighting:
        """A die may have been faint only for the scale it was found at, and a ghost strong only by chance."""
        if sighting.certain or sighting.being_a_die < _POSSIBLE:
            return sighting
        again = score_at(self._spot_finder, pyramid, sighting.x, sighting.y, sighting.size)
        return replace(sighting, score=0.7 * again + 0.3 * sighting.score)


def _reading(
    counted: Sequence[Sighting], dropped: Sequence[Sighting], pyramid: Pyramid, *, only_d6: bool
) -> Reading:
    doubts = doubts_about(counted, dropped, pyramid.width, pyramid.height, only_d6=only_d6)
    dice, damage_die = grouped([_die(sighting) for sighting in counted])
    doubts += tuple(each for each in raised_dice(counted, dice) if all(d.die != each.die for d in doubts))
    return Reading(dice, damage_die, doubts)


def _near(found: Sequence[Candidate], boxes: Sequence[Box] | None) -> list[Candidate]:
    return [each for each in found if is_inside(each.x, each.y, boxes, slack=0.3 * each.size)]


def _smallest(sightings: Sequence[Sighting]) -> float:
    return min((sighting.size for sighting in sightings if sighting.certain), default=0)


def _all_plain(sightings: Sequence[Sighting]) -> bool:
    """Whether there are dice, and none so hard to see that another like it may have been missed."""
    possible = [sighting for sighting in sightings if sighting.being_a_die >= _POSSIBLE]
    return bool(possible) and all(sighting.certain for sighting in possible)


def _heaps(sightings: Sequence[Sighting]) -> list[Box]:
    """Round each die that touches two more. One wedged among others may not show at the best scale."""
    dice = [sighting for sighting in sightings if sighting.certain]
    return [
        (die.x - die.size, die.y - die.size, die.x + die.size, die.y + die.size)
        for die in dice
        if sum(math.hypot(die.x - other.x, die.y - other.y) < 1.4 * die.size for other in dice) > 2
    ]


def _worth_a_look(candidates: Sequence[Candidate], sightings: Sequence[Sighting]) -> list[Candidate]:
    """Not those where a die has been seen, nor faint ones that would be dropped for their size."""
    dice, (least, most) = [s for s in sightings if s.being_a_die > LIKELY], _fitting_sizes(sightings)
    return [
        each
        for each in candidates
        if (each.score > _STRONG or least < each.size < most) and not any(_same(each, die) for die in dice)
    ]


def _next_batch(waiting: Sequence[Candidate], most: int) -> tuple[list[Candidate], list[Candidate]]:
    """Those to look at together, and those that what is seen then may make needless."""
    batch: list[Candidate] = []
    later: list[Candidate] = []
    for each in waiting:
        can_wait = each.score <= _STRONG < waiting[0].score or len(batch) == most
        (later if can_wait or any(_same(each, other) for other in batch) else batch).append(each)
    return batch, later


def _fitting_sizes(sightings: Sequence[Sighting]) -> tuple[float, float]:
    sizes = [sighting.size for sighting in sightings if sighting.certain]
    return min(sizes, default=0) / _SIZES_DIFFER, max(sizes, default=math.inf) * _SIZES_DIFFER


def _sifted(sightings: Sequence[Sighting]) -> list[Sighting]:
    """One sighting for each die, less those that a larger or smaller one explains."""
    kept: list[Sighting] = []
    # Of two that the face reader dismisses, the finder's favourite may still be worth a question.
    for sighting in sorted(sightings, key=lambda sighting: -max(sighting.standing, sighting.score / 3)):
        x, y, size = sighting.x, sighting.y, sighting.size
        near = [other for other in kept if abs(other.x - x) < 2 * size > abs(other.y - y)]
        if not any(_same(sighting, other) or faces_of_one_die(sighting, other) for other in near):
            kept.append(sighting)
    # Dice in a square tray can pass for one large die, and a large die's pips for small dice.
    dice = [each for each in kept if each.counts]
    belied = [large for large in kept if any(_belies(small, large) for small in dice)]
    dice = [each for each in dice if each not in belied]
    return [s for s in kept if s not in belied and not any(_within(s, large) for large in dice)]


def _counted_and_dropped(sightings: Sequence[Sighting]) -> tuple[list[Sighting], list[Sighting]]:
    """The dice, from the top of the picture down, and what else may be worth a question."""
    least, most = _fitting_sizes(sightings)
    counted = [s for s in sightings if s.counts and least < s.size < most]
    counted += [s for s in sightings if s not in counted and _of_a_set_with(s, counted)]
    dropped = [
        s for s in sightings if s not in counted and (s.standing > _DESPITE_ITS_SIZE or least < s.size < most)
    ]
    return sorted(counted, key=lambda s: (s.y, s.x)), dropped


def _of_a_set_with(faint: Sighting, dice: Sequence[Sighting]) -> bool:
    """Pale dice on a pale ground are all faint. A ghost seldom has both the size and the colour of a die."""
    is_legible = faint.confidence > SURE and faint.standing > _WITH_ITS_SET
    return is_legible and any(
        1 / _ONE_SIZE < faint.size / die.size < _ONE_SIZE and _of_one_colour(faint, die) for die in dice
    )


def _of_one_colour(*pair: Sighting) -> bool:
    """Without their tones, since a mottled floor has one in common with many a die."""
    return alike(*((*colour.colouring(die.looks)[:2], ()) for die in pair))


def _same(one: Candidate | Sighting, other: Candidate | Sighting) -> bool:
    large = max(one.size, other.size)
    return math.hypot(one.x - other.x, one.y - other.y) < 0.5 * large < min(one.size, other.size)


def _belies(small: Sighting, large: Sighting) -> bool:
    """Whether the small one shows that the large one round it is no die. A pip looks like a 1 at most."""
    if not _within(small, large):
        return False
    return small.standing > large.standing if large.confidence < LIKELY else small.certain and small.face > 1


def _within(small: Sighting, large: Sighting) -> bool:
    return (
        large.size >= 2 * small.size and math.dist((small.x, small.y), (large.x, large.y)) < 0.9 * large.size
    )


def _die(sighting: Sighting) -> FoundDie:
    (rgb, contrast, tones), (across, down) = colour.colouring(sighting.looks), sighting.lean.tolist()
    place = sighting.x, sighting.y, sighting.size
    confidence = sighting.confidence * (1 - sighting.emblem * sighting.may_be_an_emblem)
    seen = *place, sighting.face, confidence, rgb, colour.name(rgb)
    return FoundDie(*seen, lean=(across, down), contrast=contrast, tones=tones)
