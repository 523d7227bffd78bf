"""What answers have shown of some faces, and which dice of a reading that settles."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from vision.kinds import faces_of
from vision.learning.lesson import ORDINARY, SAME, SIMILAR, Lesson, Value, resemblances
from vision.learning.likeness import Likeness, top_face
from vision.learning.mistakes import Mistakes, is_proof
from vision.reading.colour import grouped
from vision.reading.leaning import cocked_among
from vision.reading.reading import CUBES, ONLY_D6, SHAPES, FoundDie, Picture, Reading, Sides

_AS_GOOD = 0.15  # a lesson that is so little behind the best one has a say too
_ABOUT_ITS_FACE = {"no_plain_face", "unclear_face", "maybe_no_die"}
_LEAST_EDGE = 32  # in pixels. Any smaller, and the emblems of one set look alike
_FLAT = 0.5  # the most that a die may lean, with no other to show how the camera does


@dataclass(frozen=True)
class Recall:
    """What a face is thought to stand for. Unless that is `sure`, it is only a better guess."""

    value: Value
    resemblance: float
    sure: bool


class Lessons:
    def __init__(self, lessons: Iterable[Lesson] = ()) -> None:
        self.all = tuple(sorted(lessons, key=lambda lesson: -lesson.id))  # the latest first
        self.mistakes = Mistakes(self.all)
        self._logos = [lesson for lesson in self.all if not lesson.passed]
        self._alike: dict[Lesson, dict[Lesson, float]] = {}

    def applied(self, picture: Picture, reading: Reading, expected: Collection[Sides] = ONLY_D6) -> Reading:
        """The reading with the faces that were taught. A die that was plainly read is at most doubted."""
        return self.mistakes.questioned(picture, self._recalled(picture, reading, expected))

    def _recalled(self, picture: Picture, reading: Reading, expected: Collection[Sides]) -> Reading:
        dice, settled = list(reading.dice), set()
        for index in doubted_faces(reading, picture) if self._logos else ():
            die = dice[index]
            recall = self.recall(Likeness(top_face(picture, die)), die.sides)
            if recall is None or recall.value[0] not in expected:
                continue
            dice[index] = replace(die, sides=recall.value[0], face=recall.value[1])
            if recall.sure:
                dice[index] = replace(dice[index], confidence=recall.resemblance, learnt=True)
                settled.add(index)
        if not settled:
            return replace(reading, dice=tuple(dice))
        return Reading(*grouped(dice), tuple(doubt for doubt in reading.doubts if doubt.die not in settled))

    def recall(self, face: Likeness, sides: Sides) -> Recall | None:
        """Two answers must agree since the last that didn't, and must outnumber all that didn't."""
        scores = resemblances(face, [it for it in self._logos if _shape(it.read_as[0]) == _shape(sides)])
        if (best := max(scores.values(), default=0)) < SAME:
            return None
        near = [lesson for lesson, score in scores.items() if score >= best - _AS_GOOD]
        if _shape((latest := near[0]).value[0]) != _shape(sides):
            return None
        if not (latest.labelled or may_be_a_logo(*latest.value)):
            return None
        agreeing = [it for it, score in scores.items() if it.value == latest.value and score >= SIMILAR]
        against = [
            other
            for other in scores
            if other.value != latest.value
            and (other in near or any(self._like(other)[each] >= SAME for each in agreeing))
        ]
        since = [each for each in agreeing if not against or each.id > against[0].id]
        if (resemblance := max((scores[each] for each in since), default=0)) < SAME:
            return None
        vouched_for = not against and any(each.labelled and scores[each] >= SAME for each in since)
        return Recall(latest.value, resemblance, vouched_for or len(since) > max(1, len(against)))

    @cached_property
    def faces(self) -> list[tuple[list[Lesson], bool]]:
        """The lessons that tell, gathered by face, and whether each face is now read without asking."""
        faces, left = [], list(self.all)
        while left:
            first = left.pop(0)
            scores = resemblances(first.likeness, [each for each in left if each.value == first.value])
            same = [first, *(each for each, score in scores.items() if score >= SIMILAR)]
            left = [each for each in left if each not in same]
            recall = self.recall(first.likeness, first.read_as[0]) if first.labelled or same[1:] else None
            if is_proof([each for each in same if each.read_as == first.read_as or not each.passed]):
                faces.append((same, bool(recall and recall.sure and recall.value == first.value)))
        return faces

    def _like(self, lesson: Lesson) -> dict[Lesson, float]:
        """Its resemblance to every lesson that says otherwise."""
        if lesson not in self._alike:
            others = [other for other in self._logos if other.value != lesson.value]
            self._alike[lesson] = resemblances(lesson.likeness, others)
        return self._alike[lesson]


def _shape(sides: Sides) -> tuple[Sides, ...]:
    """Under a logo, nothing tells a Fate die from a d6, or a tens die from a d10."""
    return next(shape for shape in SHAPES if sides in shape)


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


def teachable(reading: Reading, picture: Picture) -> list[int]:
    """The dice of which an answer is a lesson. A blurred 4 is none, or a blurred 5 might be taken for it."""
    return [index for index in doubted_faces(reading, picture) if reading.dice[index].confidence < ORDINARY]


def may_be_a_logo(sides: Sides, face: int) -> bool:
    """Of a die that is no cube, only the highest or lowest. Its numerals pass for each other too easily."""
    return sides in CUBES or face in (faces_of(sides)[0], faces_of(sides)[-1])


def with_lessons(read: Callable[..., Reading], lessons: Callable[[], Lessons]) -> Callable[..., Reading]:
    """A reader that knows what was taught."""

    def read_and_recall(picture: Picture, *how: Any, **more: Any) -> Reading:
        reading = read(picture, *how, **more)
        return lessons().applied(picture, reading, more.get("sides", ONLY_D6)) if reading.dice else reading

    return read_and_recall
