"""What the answers about doubted dice say of one more."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.learning.lesson import ORDINARY, SAME, SIMILAR, Lesson, Value, in_detail, resemblances
from vision.learning.likeness import Likeness
from vision.reading.reading import CUBES, SHAPES, Sides

_AS_GOOD = 0.15  # a lesson that is so little behind the best one has a say too
_AN_EMBLEM = 0.1  # the chance of a face under which the reader sees none at all
_NEAREST, _RIVALS, _WITNESSES = 12, 4, 3  # how many are compared closely, which takes 1 ms each


@dataclass(frozen=True)
class Recall:
    """What a face is thought to stand for. Unless that is `sure`, it is only a better guess."""

    value: Value
    resemblance: float
    sure: bool


def recall(face: Likeness, guess: Value, confidence: float, lessons: Sequence[Lesson]) -> Recall | None:
    """Two answers must agree since the last that didn't, and be over twice as many as all that didn't.

    The `guess` and the `confidence` are the reader's. The latest of the `lessons` comes first.
    """
    shape = _shape(guess[0])
    scores = resemblances(face, _likeliest(face, [it for it in lessons if it.read_as[0] in shape]))
    if (best := max(scores.values(), default=0)) < SAME:
        return None
    near = [lesson for lesson, score in scores.items() if score >= best - _AS_GOOD]
    if (value := near[0].value)[0] not in shape:
        return None

    def closeness(lesson: Lesson) -> float:
        """Faces that are merely hard to read share their swirls, so those must match in detail."""
        are_emblems = lesson.labelled or max(confidence, lesson.confidence) < _AN_EMBLEM
        return scores[lesson] if are_emblems or shape != CUBES else in_detail(scores[lesson], face, lesson)

    backing = [it for it in scores if it.value == value and (it.is_a_logo or value == guess)]
    agreeing = sorted((it for it in backing if closeness(it) >= SIMILAR), key=closeness, reverse=True)
    if not agreeing or closeness(agreeing[0]) < SAME:
        return None
    others = [it for it, score in scores.items() if it.value != value and score >= SIMILAR]
    against = [it for it in others if it in near or _is_like(it, agreeing[:_WITNESSES])]
    since = [each for each in agreeing if not against or each.id > against[0].id]
    if not since or closeness(since[0]) < SAME:
        return None
    vouched_for = not against and any(each.labelled and scores[each] >= SAME for each in since)
    # Ornate numerals may pass for a logo, and then for each other.
    is_disputed = value != guess and confidence >= ORDINARY
    is_agreed = len(since) > max(1, 2 * len(against)) and not is_disputed
    sure = (vouched_for or is_agreed) and not face.has_another_ink(since[0].likeness)
    return Recall(value, closeness(since[0]), sure)


def _likeliest(face: Likeness, lessons: Sequence[Lesson]) -> list[Lesson]:
    """In their own order: the nearest, and of the nearest few values, the best and the latest lesson."""
    fits = {lesson: face.rough_fit(lesson.likeness) for lesson in lessons}
    ranked = sorted((it for it in lessons if fits[it] > 0), key=fits.__getitem__, reverse=True)
    chosen = set(ranked[:_NEAREST])
    for value in list(dict.fromkeys(lesson.value for lesson in ranked))[:_RIVALS]:
        of_it = [lesson for lesson in ranked if lesson.value == value]
        chosen |= {of_it[0], max(of_it, key=lambda lesson: lesson.id)}
    return [lesson for lesson in lessons if lesson in chosen]


def _is_like(lesson: Lesson, others: Sequence[Lesson]) -> bool:
    return any(score >= SAME for score in resemblances(lesson.as_a_face(), others).values())


def _shape(sides: Sides) -> tuple[Sides, ...]:
    """Under a logo, nothing tells a Fate die from a d6, or a tens die from a d10."""
    return next(shape for shape in SHAPES if sides in shape)
