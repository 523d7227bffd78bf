"""Where the camera is, by the outline's perspective and by the dice that have lain under it."""

import math
from collections import deque
from collections.abc import Sequence

import numpy as np

from vision.reading.leaning import cocked_among
from vision.reading.reading import CUBES, FoundDie, Lean, Picture
from vision.tracking.outline import Outline

# Leans are sines of angles, and these are how far each source of one may be out.
_D6, _OTHER_DIE, _OUTLINE, _ANY_CAMERA = 0.06, 0.15, 0.15, 0.6
_USUAL_LENS, _LENSES_DIFFER = 0.8, 0.35  # how the lean changes from corner to corner
_SUSPECT = 0.42  # more than this, with no flat die to hold it against, may be either of two faces
_ON_AN_EDGE = 0.3  # and more than this if it is no cube, since its faces meet at a flatter angle
_WITNESSES = 2  # so many dice that lean alike show that it is the camera that does


class Viewpoint:
    def __init__(self) -> None:
        self._flat: deque[FoundDie] = deque(maxlen=12)
        self._suspects: deque[FoundDie] = deque(maxlen=5)  # since the last sure throw

    def learn(self, flat: Sequence[FoundDie]) -> None:
        self._flat.extend([die for die in flat if die.sides != 4][:4])  # a d4 has no face on top
        self._suspects.clear()

    def lean(self, picture: Picture, outline: Outline) -> Lean | None:
        """How a flat face leans at each place, or None if nothing shows that."""
        is_known = _d6(self._flat) or len(self._flat) > 2 or outline.tilt(picture)
        return self._fitted(picture, outline) if is_known else None

    def cocked(self, dice: Sequence[FoundDie], picture: Picture, outline: Outline) -> list[FoundDie]:
        """Only among three d6 or more can the reader tell the camera's tilt from a die's own."""
        d6, flat, diagonal = _d6(dice), _d6(self._flat), math.hypot(*picture.shape[:2])
        others = [die for die in dice if die.sides not in (4, 6)]
        if len(d6) == 1 and not flat:
            return self._unlike_the_camera(d6 + others, picture, outline)
        few = [die for die in cocked_among([*flat, *d6], diagonal) if die in d6] if 0 < len(d6) < 3 else []
        return few + (self._unlike_the_camera(others, picture, outline) if others else [])

    def _unlike_the_camera(self, dice: list[FoundDie], picture: Picture, outline: Outline) -> list[FoundDie]:
        lean, diagonal = self._fitted(picture, outline), math.hypot(*picture.shape[:2])

        def is_suspect(die: FoundDie) -> bool:
            most = _ON_AN_EDGE if die.sides not in CUBES and len(self._flat) > 2 else _SUSPECT
            return math.dist(die.lean, lean(die.x, die.y)) > most

        def witnesses(die: FoundDie) -> int:
            return sum(each is not die and not cocked_among([each, die], diagonal) for each in self._suspects)

        suspects = [*filter(is_suspect, dice)]
        self._suspects += suspects
        return [die for die in suspects if witnesses(die) < _WITNESSES]

    def _fitted(self, picture: Picture, outline: Outline) -> Lean:
        """Least squares for the tilt, across and down, and for what the lens adds away from the middle."""
        height, width = picture.shape[:2]
        diagonal, tilt = math.hypot(width, height), outline.tilt(picture)

        def terms(x: float, y: float) -> list[tuple[float, float, float]]:
            return [(1, 0, (x - width / 2) / diagonal), (0, 1, (y - height / 2) / diagonal)]

        rows = np.array([*np.eye(3), *(row for die in self._flat for row in terms(die.x, die.y))])
        leans = np.array([*(tilt or (0, 0)), _USUAL_LENS, *(part for die in self._flat for part in die.lean)])
        of_dice = np.repeat([_D6 if die.sides == 6 else _OTHER_DIE for die in self._flat], 2)
        errors = np.array([*[_OUTLINE if tilt else _ANY_CAMERA] * 2, _LENSES_DIFFER, *of_dice])
        camera = np.linalg.lstsq(rows / errors[:, None], leans / errors, rcond=None)[0]

        def lean(x: float, y: float) -> tuple[float, float]:
            across, down = np.dot(terms(x, y), camera).tolist()
            return across, down

        return lean


def _d6(dice: Sequence[FoundDie]) -> list[FoundDie]:
    return [die for die in dice if die.sides == 6]
