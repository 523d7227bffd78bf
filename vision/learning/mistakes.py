"""Faces that the reader takes for another. The tray asks about them, and never overrules a plain reading."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vision.learning.lesson import ORDINARY, SIMILAR, Lesson, Value, resemblances
from vision.learning.likeness import Likeness, top_face
from vision.reading.reading import CUBES, Doubt, Picture, Reading

PLENTY = 3  # lessons of one mistake. With so many, theirs is the better guess
# The resemblance that is worth a question: to a cube that passed for that face, and to a logo that didn't.
_ALIKE, _ALL_BUT_THE_SAME = 0.7, 0.85
_MAY_PASS = {"maybe_no_die", "misread_before"}  # the tracker may know that it is a die


class Mistakes:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._taken_for = defaultdict[Value, list[Lesson]](list)
        for lesson in lessons:
            differs = lesson.read_as != lesson.value and lesson.read_as[0] == lesson.value[0]
            if differs and (lesson.passed or lesson.is_a_logo):
                self._taken_for[lesson.read_as].append(lesson)

    def questioned(self, picture: Picture, reading: Reading) -> Reading:
        """The reading with a doubt about each die that may be the same mistake again."""
        dice, doubts = list(reading.dice), list(reading.doubts)
        for index in passing(reading):
            die = dice[index]
            if not is_proof(self._taken_for.get((die.sides, die.face), ())):
                continue
            if is_proof(alike := self.like(Likeness(top_face(picture, die)), (die.sides, die.face))):
                either = die.face, alike[0].value[1]
                dice[index] = replace(die, face=either[len(alike) >= PLENTY], either=either)
                doubts = [doubt for doubt in doubts if doubt.die != index]
                doubts.append(Doubt("misread_before", die.x, die.y, index))
        return replace(reading, dice=tuple(dice), doubts=tuple(doubts))

    def like(self, face: Likeness, read_as: Value) -> list[Lesson]:
        """The nearest lesson that was read as this face is, and those that bear it out."""
        scores = resemblances(face, self._taken_for.get(read_as, ()))
        alike = sorted((it for it in scores if scores[it] >= _enough(it)), key=lambda it: -scores[it])
        return [lesson for lesson in alike if lesson.value == alike[0].value]


def _enough(lesson: Lesson) -> float:
    if not lesson.passed:
        return _ALL_BUT_THE_SAME
    return _ALIKE if lesson.read_as[0] in CUBES else SIMILAR


def is_proof(lessons: Sequence[Lesson]) -> bool:
    """One correction is none: a GM may change a face that was read right."""
    return len(lessons) > 1 or any(lesson.is_a_logo for lesson in lessons)


def passing(reading: Reading) -> list[int]:
    """The dice that the reader takes for ordinary faces."""
    doubted = {doubt.die for doubt in reading.doubts if doubt.reason not in _MAY_PASS}
    dice = ((index, die) for index, die in enumerate(reading.dice) if index not in doubted)
    return [index for index, die in dice if die.confidence >= ORDINARY and not die.learnt]
