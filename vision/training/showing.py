"""What shows of each die in a rendered scene, and so how it is labelled."""

from collections.abc import Sequence

import numpy as np

from vision.reading.reading import Picture
from vision.render.noise import Field
from vision.render.scene import Placed, View, Window, centre_of
from vision.render.solid import Sprite
from vision.training.arrangement import Lying, top_of
from vision.training.rows import (
    COLUMNS,
    EMBLEM,
    KIND,
    LEAN_X,
    LEAN_Y,
    NO_PLAIN_FACE,
    NOT_A_DIE,
    RENDERED,
    SIDE,
    SIZE,
    STACKED,
    UNJUDGED,
    X,
    Y,
)

_ENOUGH_OF_THE_LOWER = 0.1  # in faces


class Showing:
    """Follows the drawing of a scene, from far to near."""

    def __init__(self) -> None:
        self._bodies, self._inks = np.zeros((2, SIDE, SIDE), np.float32)  # of top faces
        self._solids, self._tops = np.full((2, SIDE, SIDE), -1)  # which die is at each pixel
        self._areas: dict[Placed, int] = {}

    def add(self, die: Placed, sprite: Sprite, there: Window, here: Window) -> None:
        cover, top, ink = sprite.cover[here], sprite.top[here], sprite.ink[here]
        self._bodies[there] += top * (1 - ink) - self._bodies[there] * cover
        self._inks[there] += top * ink - self._inks[there] * cover
        self._solids[there][cover > 0.5] = len(self._areas)
        self._tops[there][cover > 0.5] = -1
        telling = (cover if len(die.style.shape.frames) == 4 else top) > 0.5  # any side of a d4 will do
        self._tops[there][telling] = len(self._areas)
        self._areas[die] = int(telling.sum())

    def hide(self, cover: Field) -> None:
        self._solids[cover > 0.5] = self._tops[cover > 0.5] = -1
        self._bodies *= 1 - cover
        self._inks *= 1 - cover

    def row(self, lying: Lying, view: View) -> Field | None:
        """A die's row of the table, or None if most of its top is covered."""
        die, top = lying.die, top_of(lying, view)[1]
        shown = ((self._tops == self._index(die)).sum() + 1) / (self._areas[die] + 1)
        if shown <= 0.45:
            return None
        row = np.zeros(COLUMNS, np.float32)
        row[[X, Y]] = centre_of(die, view) + top[:2] * die.size / 2
        row[[SIZE, KIND, LEAN_X, LEAN_Y, RENDERED]] = die.size, lying.kind, top[0], top[1], 1
        row[EMBLEM] = lying.shows_an_emblem
        if lying.under:
            row[STACKED] = 1
            down, across = np.nonzero(self._solids == self._index(lying.under))
            in_crop = np.hypot(across - row[X], down - row[Y]) < die.size
            if in_crop.sum() < _ENOUGH_OF_THE_LOWER * die.size**2:
                row[KIND] = UNJUDGED
        if lying.kind != NOT_A_DIE and shown < 0.9:
            row[KIND] = NO_PLAIN_FACE if shown < 0.75 else UNJUDGED
        return row

    def parts(self, dice: Sequence[Lying]) -> Field:
        """1 on the bodies of top faces, and −1 on a die that another lies on."""
        lower = np.isin(self._solids, [self._index(lying.under) for lying in dice if lying.under])
        return np.where(lower, -1, np.clip(self._bodies, 0, 1))

    def legibility(self, picture: Picture, row: Field) -> float:
        """How far the colour of a die's marks is from its body's, in the body's standard deviations."""
        left, top = np.maximum(row[[X, Y]] - row[SIZE] * 0.45, 0).astype(int)
        side = int(row[SIZE] * 0.9) + 1
        face = slice(top, top + side), slice(left, left + side)
        body, ink = picture[face][self._bodies[face] > 0.9], picture[face][self._inks[face] > 0.6]
        if len(body) < 4 or not len(ink):
            return 0
        apart = ink.mean(0) - body.mean(0)
        return float(np.sqrt(apart @ np.linalg.solve(np.cov(body.T) + np.eye(3) * 16, apart)))

    def _index(self, die: Placed) -> int:
        return list(self._areas).index(die)
