"""One lesson: a top face, what it stands for, and how much another face resembles it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.kinds import faces_of
from vision.learning.likeness import Likeness, top_face
from vision.reading.reading import CUBES, FoundDie, Picture, Sides

SAME, SIMILAR = 0.82, 0.5  # the resemblance to one lesson that a face needs, and to a second
ORDINARY = 0.5  # the chance of a face from which the reader takes it for an ordinary one
_OF_A_CUBES_DETAIL, _OF_ITS_DETAIL = 0.35, 0.25

Value = tuple[Sides, int]
"""A kind of die, and a face."""


@dataclass(frozen=True, eq=False)
class Lesson:
    """A top face that was `read_as` one value, with some `confidence`, and the `value` that it stands for.

    One that `passed` for an ordinary face may be one, which the GM changed for reasons of their own.
    One that is `labelled` as a logo needs no second answer to bear it out.
    """

    png: bytes
    read_as: Value
    confidence: float
    value: Value
    passed: bool = False
    labelled: bool = False
    id: int = 0  # given when it is stored

    @property
    def is_a_logo(self) -> bool:
        """Only such a lesson gives a die another face than the reader's guess."""
        return self.labelled or may_be_a_logo(*self.value, self.confidence)

    def as_a_face(self) -> Likeness:
        """To compare with other lessons. That works out more than is worth keeping."""
        return Likeness(self.likeness.crop)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_COLOR))


def portrait(picture: Picture, die: FoundDie) -> bytes:
    """A lesson's `png`."""
    return cv2.imencode(".png", top_face(picture, die))[1].tobytes()


def may_be_a_logo(sides: Sides, face: int, confidence: float) -> bool:
    """Of a die that is no cube, only the highest or lowest. Its numerals pass for each other too easily."""
    return confidence < ORDINARY and (sides in CUBES or face in (faces_of(sides)[0], faces_of(sides)[-1]))


def resemblances(face: Likeness, lessons: Iterable[Lesson]) -> dict[Lesson, float]:
    scores = {lesson: face.resemblance(lesson.likeness) for lesson in lessons}
    # Small marks are much alike: a 16 may resemble an 18 by 0.95.
    return {it: s if it.read_as[0] in CUBES else in_detail(s, face, it) for it, s in scores.items()}


def in_detail(resemblance: float, face: Likeness, lesson: Lesson) -> float:
    """Lowered, so that it is SAME where the two differ by a share of what a blur would change in them."""
    share = _OF_A_CUBES_DETAIL if lesson.read_as[0] in CUBES else _OF_ITS_DETAIL
    detail = max(1e-3, min(face.detail, lesson.likeness.detail))
    return 1 - (1 - resemblance) * max(1, (1 - SAME) / (share * detail))
