"""Weighs the looks at one place, and decides how many it needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.reading.faces import Aim, FaceReader, Look
from vision.reading.finder import Candidate, Pyramid

# Turns in degrees, and zooms. The turns are small because, under a tilted camera, up tells top from side.
_SECOND_TURN = 27
_FURTHER_LOOKS = ((-27, 1.0), (-10, 0.88), (12, 1.14), (0, 1.0))
_ALL_ROUND = (
    (90, 0.94),
    (180, 1.07),
    (270, 1.0),
    (60, 1.07),
    (150, 0.9),
    (225, 0.94),
    (305, 1.12),
    (120, 1.0),
)
_UPRIGHT = 0.4  # the lean up to which a face may be looked at from all round
LIKELY = 0.9  # a chance that needs no more than two looks
_PLAIN = 0.99  # and one that needs no second
_HOPELESS = 0.2
_EMBLEM = 0.007  # the chance of one, times that of no plain face
_UNMISTAKABLE = 0.78  # the finder's score
_CONVINCING = 0.7  # the finder's score at which one look isn't enough to dismiss it


@dataclass(frozen=True, eq=False)
class Sighting:
    """Everything seen at one place: the finder's score and the face reader's looks."""

    x: float
    y: float
    size: float
    score: float
    looks: tuple[Look, ...]

    @cached_property
    def chances(self) -> NDArray[Any]:
        mean: NDArray[Any] = np.add.reduce([look.chances for look in self.looks]) / len(self.looks)
        return mean

    @cached_property
    def lean(self) -> NDArray[Any]:
        mean: NDArray[Any] = np.mean([look.lean for look in self.looks], 0)
        return mean

    @property
    def stacked(self) -> float:
        return sum(look.stacked for look in self.looks) / len(self.looks)

    @cached_property
    def emblem(self) -> float:
        return sum(look.emblem for look in self.looks) / len(self.looks)

    @property
    def may_be_an_emblem(self) -> bool:
        """However like a numeral it looks. Alone, either sign would ask about too many ordinary dice."""
        return bool(self.emblem * self.chances[7] > _EMBLEM)

    @cached_property
    def face(self) -> int:
        return int(self.chances[1:7].argmax()) + 1

    @property
    def confidence(self) -> float:
        return float(self.chances[self.face])

    @property
    def being_a_die(self) -> float:
        return 1 - float(self.chances[0])

    @cached_property
    def standing(self) -> float:
        """How far both nets believe in it. A ghost tends to look a little like every face."""
        return float(self.confidence + self.chances[7] + self.being_a_die) / 2 * min(1, 0.25 + self.score)

    @property
    def counts(self) -> bool:
        """Whether to list it as a die. The finder's word will do for one whose face is a muddle."""
        enough = 0.55 if self.confidence > LIKELY else 0.6
        return self.standing > enough or (self.score > _UNMISTAKABLE and self.being_a_die > _HOPELESS)

    @cached_property
    def certain(self) -> bool:
        return self.standing > LIKELY and self.confidence > LIKELY


def examine(faces: FaceReader, pyramid: Pyramid, candidates: Sequence[Candidate]) -> list[Sighting]:
    """One look at what is plainly a die or plainly none, two at the rest, and more unless those agree."""
    firsts = faces.look(pyramid, [Aim(each.x, each.y, each.size) for each in candidates])
    glances = [_from_looks(each.score, first) for each, first in zip(candidates, firsts, strict=True)]
    open_cases = [glance for glance in glances if not _needs_no_more(glance)]
    seconds = faces.look(pyramid, [Aim(each.x, each.y, each.size, _SECOND_TURN) for each in open_cases])
    settled = {}
    for glance, second in zip(open_cases, seconds, strict=True):
        both = _from_looks(glance.score, *glance.looks, second)
        agreed = np.minimum(glance.chances, second.chances).max() >= LIKELY
        settled[glance] = both if agreed else studied(faces, pyramid, both)
    return [settled.get(glance, glance) for glance in glances]


def studied(faces: FaceReader, pyramid: Pyramid, sighting: Sighting) -> Sighting:
    """With further looks, and from all round if its face is still in doubt."""

    def with_looks(turns: Sequence[tuple[float, float]]) -> Sighting:
        aims = [Aim(sighting.x, sighting.y, sighting.size * zoom, turn) for turn, zoom in turns]
        return replace(sighting, looks=(*sighting.looks, *faces.look(pyramid, aims)))

    if len(sighting.looks) > len(_FURTHER_LOOKS):
        return sighting
    sighting = with_looks(_FURTHER_LOOKS)
    if sighting.confidence < LIKELY and sighting.standing > 0.4 and math.hypot(*sighting.lean) < _UPRIGHT:
        return with_looks(_ALL_ROUND)
    return sighting


def _from_looks(score: float, *looks: Look) -> Sighting:
    first, last = looks[0], looks[-1]
    return Sighting(
        (first.x + last.x) / 2, (first.y + last.y) / 2, (first.size + last.size) / 2, score, looks
    )


def _needs_no_more(glance: Sighting) -> bool:
    if glance.score < _CONVINCING:
        return glance.standing < _HOPELESS
    return glance.confidence > _PLAIN and glance.stacked < 0.05
