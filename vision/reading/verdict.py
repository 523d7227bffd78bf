"""Weighs a die's shape, its mark and what is expected into one kind and face."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.reading.marks import FACES, LOGO, MARKS, marks_for
from vision.reading.reading import CUBES, EVERY_KIND, Reason, Sides

SURE = 0.8  # the least chance of a kind and face that is taken without asking
_SURE_OF_A_D4 = 0.92  # whose numerals are seen nearly edge on
_SURE_OF_ITS_DOT = 0.96  # of a d20's 6 or 9. Ornament may hide the dot, and then it gets a little less
_LOGO, _HINT_OF_A_LOGO = 0.3, 0.007  # chances. A logo that passes for a numeral mostly leaves that hint
_UNEXPECTED = 0.04  # how much less likely a kind is for not being expected
_LONE_FATE = 0.1  # and a Fate die for having no other beside it, where a d6 would do as well
# Either net may be quite wrong. Where the two can't both be right, these leave neither sure.
_ANY_KIND, _ANY_MARK = 0.004, 0.0008
_KIND_OF_FACE = np.array([EVERY_KIND.index(sides) for sides, _ in FACES])
_D6, _FATE = _EITHER_CUBE = [EVERY_KIND.index(sides) for sides in CUBES]


def _likelihoods() -> NDArray[Any]:
    """For each face, how well each mark fits. Training shows common marks more, which is half undone."""
    shares = np.array([[marks_for(*face).get(mark, 0) for mark in MARKS] for face in FACES], float)
    shares /= np.bincount(_KIND_OF_FACE)[_KIND_OF_FACE, None]
    fits = shares / np.sqrt(shares.sum(0) + 1e-9)
    # On a cube, a 1 that is a bare stroke is a minus on its side.
    one, minus, bar = FACES.index((6, 1)), FACES.index(("F", -1)), MARKS.index("-")
    fits[one, bar], fits[minus, MARKS.index("1")] = fits[minus, bar] / 8, fits[minus, bar] / 5
    return np.asarray(fits)


_LIKELIHOODS = _likelihoods()


@dataclass(frozen=True)
class Verdict:
    sides: Sides
    face: int
    confidence: float
    being_a_d6: float
    mark: str
    doubt: Reason | None


def verdict(
    kinds: NDArray[Any], marks: NDArray[Any], expected: Collection[Sides], *, among_fate: bool = False
) -> Verdict:
    """`kinds` weighs each of EVERY_KIND, and `marks` is the chance of each of MARKS."""
    kinds = kinds / kinds.sum() + _ANY_KIND
    kinds[_EITHER_CUBE] = kinds[_EITHER_CUBE].sum()  # only the mark tells them apart
    kinds *= [1 if each in expected else _UNEXPECTED for each in EVERY_KIND]
    if 6 in expected and "F" in expected:
        kinds[_FATE] *= 2 if among_fate else _LONE_FATE
    chances = kinds[_KIND_OF_FACE] * (_LIKELIHOODS @ (marks + _ANY_MARK))
    chances /= chances.sum()
    logo, best = float(marks[MARKS.index(LOGO)]), int(chances.argmax())
    (sides, face), confidence = FACES[best], float(chances[best]) * (1 - logo) ** 2
    doubt: Reason | None = None
    if logo > _LOGO:
        doubt = "no_plain_face"
    elif sides not in expected:
        doubt = "other_kind"
    elif confidence < _enough(sides, face):
        turned = (sides, 15 - face)
        is_either = face in (6, 9) and turned in FACES and confidence + chances[FACES.index(turned)] > 0.9
        doubt = "six_or_nine" if is_either else "unclear_face"
    elif logo > _HINT_OF_A_LOGO and sides not in (4, "F"):
        doubt = "no_plain_face"
    being_a_d6 = float(chances[_KIND_OF_FACE == _D6].sum())
    return Verdict(sides, face, confidence, being_a_d6, MARKS[marks.argmax()], doubt)


def _enough(sides: Sides, face: int) -> float:
    if sides == 20 and face in (6, 9):
        return _SURE_OF_ITS_DOT
    return _SURE_OF_A_D4 if sides == 4 else SURE
