"""One lesson: a top face, what it stands for, and how much another face resembles it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.learning.likeness import Likeness, top_face
from vision.reading.reading import CUBES, FoundDie, Picture, Sides

SAME, SIMILAR = 0.82, 0.5  # the resemblance to one lesson that a face needs, and to a second
ORDINARY = 0.5  # the chance of a face from which the reader takes it for an ordinary one
_OF_ITS_DETAIL = 0.25  # the most by which the same face differs, on a die that is no cube

Value = tuple[Sides, int]
"""A kind of die, and a face."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """A top face that was `read_as` one value, and the `value` that it stands for.

    One that `passed` for an ordinary face may be one, which the GM changed for reasons of their own.
    One that is `labelled` as a logo needs no second answer to bear it out.
    """

    png: bytes
    read_as: Value
    value: Value
    passed: bool = False
    labelled: bool = False
    id: int = 0  # given when it is stored

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_COLOR))


def portrait(picture: Picture, die: FoundDie) -> bytes:
    """A lesson's `png`."""
    return cv2.imencode(".png", top_face(picture, die))[1].tobytes()


def resemblances(face: Likeness, lessons: Sequence[Lesson]) -> dict[Lesson, float]:
    scores = dict(zip(lessons, face.resemblances([lesson.likeness for lesson in lessons]), strict=True))
    for lesson in (each for each in lessons if each.read_as[0] not in CUBES):
        # Small marks are much alike: a 16 may resemble an 18 by 0.95. Their detail must match.
        detail = max(1e-3, min(face.detail, lesson.likeness.detail))
        scores[lesson] = 1 - (1 - scores[lesson]) * max(1, (1 - SAME) / (_OF_ITS_DETAIL * detail))
    return scores
