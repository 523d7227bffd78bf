"""What answers have shown of some faces, and which dice of a reading that settles."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from vision.learning.lesson import SIMILAR, Lesson, may_be_a_logo, resemblances
from vision.learning.likeness import Likeness, top_face
from vision.learning.mistakes import Mistakes, is_proof
from vision.learning.recall import recall
from vision.reading.leaning import cocked_among
from vision.reading.reading import ONLY_D6, FoundDie, Picture, Reading, Sides
from vision.reading.sets import grouped

_ABOUT_ITS_FACE = {"no_plain_face", "unclear_face", "maybe_no_die"}
_LEAST_EDGE = 32  # in pixels. Any smaller, and the emblems of one set look alike
_FLAT = 0.5  # the most that a die may lean, with no other to show how the camera does


class Lessons:
    def __init__(self, lessons: Iterable[Lesson] = ()) -> None:
        self.all = tuple(sorted(lessons, key=lambda lesson: -lesson.id))  # the latest first
        self.mistakes = Mistakes(self.all)
        self._answers = [lesson for lesson in self.all if not lesson.passed]

    def applied(self, picture: Picture, reading: Reading, expected: Collection[Sides] = ONLY_D6) -> Reading:
        """The reading with the faces that were taught. A die that was plainly read is at most doubted."""
        return self.mistakes.questioned(picture, self._recalled(picture, reading, expected))

    def _recalled(self, picture: Picture, reading: Reading, expected: Collection[Sides]) -> Reading:
        dice, settled = list(reading.dice), set()
        for index in doubted_faces(reading, picture) if self._answers else ():
            die = dice[index]
            face = Likeness(top_face(picture, die))
            known = recall(face, (die.sides, die.face), die.confidence, self._answers)
            if known is None or known.value[0] not in expected:
                continue
            dice[index] = replace(die, sides=known.value[0], face=known.value[1])
            if known.sure:
                logo = may_be_a_logo(*known.value, die.confidence)
                dice[index] = replace(dice[index], confidence=known.resemblance, learnt=True, is_a_logo=logo)
                settled.add(index)
        if not settled:
            return replace(reading, dice=tuple(dice))
        return Reading(*grouped(dice), tuple(doubt for doubt in reading.doubts if doubt.die not in settled))

    @cached_property
    def faces(self) -> list[tuple[list[Lesson], bool]]:
        """The lessons that tell, gathered by face, and whether each face is now read without asking."""
        faces, left = [], list(self.all)
        while left:
            first = left.pop(0)
            face = first.as_a_face()
            scores = resemblances(face, [each for each in left if each.value == first.value])
            same = [first, *(each for each, score in scores.items() if score >= SIMILAR)]
            left = [each for each in left if each not in same]
            may_be_known = first.labelled or same[1:]
            known = recall(face, first.value, first.confidence, self._answers) if may_be_known else None
            is_learnt = bool(known and known.sure and known.value == first.value)
            telling = [it for it in same if it.is_a_logo or (it.passed and it.read_as == first.read_as)]
            if is_learnt or is_proof(telling):
                faces.append((same, is_learnt))
        return faces


def doubted_faces(reading: Reading, picture: Picture) -> list[int]:
    """The dice that are doubted for their face alone, lie flat, and are large enough to be known by it."""
    doubted = {doubt.die for doubt in reading.doubts if doubt.die is not None}
    otherwise = {doubt.die for doubt in reading.doubts if doubt.reason not in _ABOUT_ITS_FACE}
    plain = [die for index, die in enumerate(reading.dice) if index not in doubted]

    def lies_flat(die: FoundDie) -> bool:
        if not plain:
            return math.hypot(*die.lean) <= _FLAT
        return die not in cocked_among([*plain, die], math.hypot(*picture.shape[:2]))

    dice = ((index, reading.dice[index]) for index in sorted(doubted - otherwise))
    return [index for index, die in dice if die.edge >= _LEAST_EDGE and lies_flat(die)]


def with_lessons(read: Callable[..., Reading], lessons: Callable[[], Lessons]) -> Callable[..., Reading]:
    """A reader that knows what was taught."""

    def read_and_recall(picture: Picture, *how: Any, **more: Any) -> Reading:
        reading = read(picture, *how, **more)
        return lessons().applied(picture, reading, more.get("sides", ONLY_D6)) if reading.dice else reading

    return read_and_recall
