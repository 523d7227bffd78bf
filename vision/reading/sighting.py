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

_SECOND_TURN = 27  # in degrees. Turns are small because, under a tilted camera, up tells top from side
_WIDER = 1.18
# Of the wide net's looks: turn, zoom and blur. A blur evens out the jagged pips of a small, sharpened die.
_HARD_LOOKS = (0, 1.0, 0), (-27, 0.9, 1), (20, 1.12, 1)
_ALL_ROUND = (90, 0.94, 1), (180, 1.07, 0), (285, 1.0, 1)
_UPRIGHT = 0.4  # the lean up to which a face may be looked at from all round
LIKELY = 0.9  # a chance at which looking stops
_AGREED = 0.97  # the chance of a face that needs no more than two looks
_PLAIN = 0.99  # and one that needs no second
_BORNE_OUT = 0.75  # and one that a single hard look may settle
_HOPELESS, _RULED_OUT = 0.2, 0.03  # chances of being a die
_EMBLEM = 0.007  # the chance of one, times that of no plain face
_UNMISTAKABLE, _DISPUTED = 0.78, 0.38  # the finder's score, and the least standing that it gives
_CONVINCING = 0.7  # the finder's score at which one look isn't enough to dismiss it
_WORTH_SEEKING, _THE_WHOLE = 0.5, 1.3  # the score from which a die so much larger is sought


@dataclass(frozen=True, eq=False)
class Sighting:
    """Everything seen at one place: the finder's score and the face reader's looks."""

    x: float
    y: float
    size: float
    score: float
    looks: tuple[Look, ...]
    hard_looks: int = 0  # how many of them the wide net took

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
        both = float(self.confidence + self.chances[7] + self.being_a_die) / 2 * min(1, 0.25 + self.score)
        is_disputed = self.score > _UNMISTAKABLE and self.being_a_die > _RULED_OUT
        return max(both, _DISPUTED) if is_disputed else both

    @property
    def counts(self) -> bool:
        """Whether to list it as a die. The finder's word will do for one whose face is a muddle."""
        enough = 0.55 if self.confidence > LIKELY else 0.6
        return self.standing > enough or (self.score > _UNMISTAKABLE and self.being_a_die > _HOPELESS)

    @cached_property
    def certain(self) -> bool:
        return self.standing > LIKELY and self.confidence > LIKELY


def examine(faces: FaceReader, pyramid: Pyramid, place: Candidate) -> Sighting:
    """One look at what is plainly a die or plainly none, two at the rest, and hard ones unless they agree."""
    glance = _from_looks(place.score, faces.look(pyramid, Aim(place.x, place.y, place.size)))
    seen = glance if _needs_no_more(glance) else _with_a_second_look(faces, pyramid, glance)
    return _sought(faces, pyramid, place, seen) or seen


def _with_a_second_look(faces: FaceReader, pyramid: Pyramid, glance: Sighting) -> Sighting:
    if whole := _more_of_it(faces, pyramid, glance):
        return studied(faces, pyramid, whole)
    second = faces.look(pyramid, Aim(glance.x, glance.y, glance.size, _SECOND_TURN))
    both = _from_looks(glance.score, *glance.looks, second)
    return both if _agree(glance.chances, second.chances) else _checked(faces, pyramid, both)


def studied(faces: FaceReader, pyramid: Pyramid, sighting: Sighting) -> Sighting:
    """With hard looks, and from all round if its face is still in doubt."""
    if sighting.hard_looks >= len(_HARD_LOOKS):
        return sighting
    sighting = _with_hard_looks(faces, pyramid, sighting, _HARD_LOOKS[sighting.hard_looks :])
    if sighting.confidence < LIKELY and sighting.standing > 0.4 and math.hypot(*sighting.lean) < _UPRIGHT:
        return _with_hard_looks(faces, pyramid, sighting, _ALL_ROUND)
    return sighting


def _checked(faces: FaceReader, pyramid: Pyramid, sighting: Sighting) -> Sighting:
    """One hard look will do if it is plain, and bears the others out."""
    hard = _with_hard_looks(faces, pyramid, sighting, _HARD_LOOKS[:1])
    is_borne_out = _agree(hard.chances) and sighting.chances[hard.chances.argmax()] > _BORNE_OUT
    return hard if is_borne_out else studied(faces, pyramid, hard)


def _more_of_it(faces: FaceReader, pyramid: Pyramid, glance: Sighting) -> Sighting | None:
    """If a wider look shows another face. The brighter part of a two-coloured die can pass for the whole."""
    if glance.confidence <= LIKELY:
        return None
    wider = _from_looks(glance.score, faces.look(pyramid, Aim(glance.x, glance.y, glance.size * _WIDER)))
    return wider if wider.face != glance.face and wider.confidence > 0.5 else None


def _sought(faces: FaceReader, pyramid: Pyramid, candidate: Candidate, seen: Sighting) -> Sighting | None:
    """Where only the finder sees a die, it may have taken a part for the whole, such as a large pip."""
    if candidate.score < _WORTH_SEEKING or seen.being_a_die > 0.5:
        return None
    wider = faces.look_hard(pyramid, Aim(candidate.x, candidate.y, candidate.size * _THE_WHOLE))
    if wider.chances[0] > _PLAIN:
        return None
    found = _from_looks(candidate.score, faces.look_hard(pyramid, Aim(wider.x, wider.y, wider.size)))
    return studied(faces, pyramid, found) if found.confidence > LIKELY else None


def _with_hard_looks(
    faces: FaceReader, pyramid: Pyramid, sighting: Sighting, ways: Sequence[tuple[float, float, float]]
) -> Sighting:
    """They take the place of the quick ones."""
    x, y, size = sighting.x, sighting.y, sighting.size
    more = (faces.look_hard(pyramid, Aim(x, y, size * zoom, turn), blur) for turn, zoom, blur in ways)
    looks = (*sighting.looks[: sighting.hard_looks], *more)
    return replace(sighting, looks=looks, hard_looks=len(looks))


def _agree(*chances: NDArray[Any]) -> bool:
    shared = np.min(chances, 0)
    return bool(shared[0] >= LIKELY or shared.max() >= _AGREED)


def _from_looks(score: float, *looks: Look) -> Sighting:
    first, last = looks[0], looks[-1]
    return Sighting(
        (first.x + last.x) / 2, (first.y + last.y) / 2, (first.size + last.size) / 2, score, looks
    )


def _needs_no_more(glance: Sighting) -> bool:
    if glance.score < _CONVINCING:
        return glance.standing < _HOPELESS
    return glance.confidence > _PLAIN and glance.stacked < 0.05
