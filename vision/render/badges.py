"""Badges, as on an army's dice: charges, wings, runes and spokes, bare or on a field."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.noise import Field

_SIDE = 128
_MIDDLE = (_SIDE - 1) / 2


def badge(rng: Generator, any_drawing: Callable[[], Field]) -> Field:
    """In white, cropped to its ink."""

    def charge(size: float, across: float, down: float, turn: float = 0) -> Field:
        drawing = (_shard if rng.random() < 0.6 else _rune)(rng) if rng.random() < 0.55 else any_drawing()
        return _placed(_filled(drawing) if rng.random() < 0.15 else drawing, size, across, down, turn)

    sheet: Field = np.zeros((_SIDE, _SIDE), np.uint8)
    if (kind := rng.random()) < 0.6:
        for _ in range(rng.integers(1, 3)):
            wing = charge(*rng.uniform((0.25, 0.08, -0.25, 0), (0.5, 0.28, 0.25, 360)))
            sheet = _over(sheet, np.maximum(wing, wing[:, ::-1]))
    elif kind < 0.75:
        spoke, count = charge(rng.uniform(0.25, 0.45), 0, rng.uniform(0.15, 0.25)), rng.integers(3, 9)
        sheet = np.maximum.reduce([_placed(spoke, 1, 0, 0, 360 * at / count) for at in range(count)])
    for _ in range(rng.integers(1, 3)):
        sheet = _over(sheet, charge(rng.uniform(0.2, 0.6), 0, rng.normal(0, 0.15), rng.choice([0, 0, 180])))
    if rng.random() < 0.15:
        sheet = cv2.absdiff(_placed(sheet, 0.8, 0, 0), _field(rng))
    x, y, width, height = cv2.boundingRect(sheet)
    return sheet[y : y + max(height, 1), x : x + max(width, 1)]


def _placed(drawing: Field, size: float, across: float, down: float, turn: float = 0) -> Field:
    """Lengths are in sides of the sheet."""
    middle = (np.array(drawing.shape[::-1]) - 1) / 2
    matrix = cv2.getRotationMatrix2D(middle.tolist(), float(turn), size * _SIDE / max(drawing.shape))
    matrix[:, 2] += _MIDDLE + np.array([across, down]) * _SIDE - middle
    return cv2.warpAffine(drawing, matrix, (_SIDE, _SIDE))


def _filled(drawing: Field) -> Field:
    outlines = cv2.findContours(drawing, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.drawContours(drawing.copy(), outlines, -1, (255,), -1)


def _over(sheet: Field, charge: Field) -> Field:
    """An engraver leaves a gap round what lies on top."""
    return cv2.max(charge, cv2.subtract(sheet, cv2.dilate(_filled(charge), np.ones((5, 5), np.uint8))))


def _shard(rng: Generator) -> Field:
    """A blade, a bar or an arrow, which may be ribbed like feathers."""
    half = rng.uniform((0, 0), (rng.uniform(0.1, 0.5), 1), (rng.integers(2, 6), 2))
    half[:, 1] = np.linspace(0, 1, len(half)) if rng.random() < 0.5 else np.sort(half[:, 1])
    corners = (np.vstack([half, half[::-1] * [-1, 1]]) + np.array([0.5, 0])) * 90
    shard = cv2.fillPoly(np.zeros((90, 90), np.uint8), [corners.astype(np.int32)], (255,), cv2.LINE_AA)
    if rng.random() < 0.4:
        shard[np.arange(90) % rng.integers(10, 22) < 4] = 0
    return shard


def _rune(rng: Generator) -> Field:
    """Strokes as thick as a numeral's, but too many for one."""
    strokes = [*rng.integers(0, 5, (rng.integers(2, 4), 3, 2)).astype(np.int32) * 18 + 9]
    return cv2.polylines(
        np.zeros((90, 90), np.uint8), strokes, False, (255,), int(rng.integers(6, 15)), cv2.LINE_AA
    )


def _field(rng: Generator) -> Field:
    """A disc, a lozenge or a shield, whole or as its rim."""
    count = int(rng.choice([3, 4, 5, 6, 40, 40]))
    turns = (np.arange(count) + rng.choice([0, 0.5])) * 2 * np.pi / count
    corners = (_MIDDLE + 0.46 * _SIDE * np.column_stack([np.sin(turns), np.cos(turns)])).astype(np.int32)
    thickness = -1 if rng.random() < 0.5 else int(rng.integers(3, 9))
    return cv2.drawContours(np.zeros((_SIDE, _SIDE), np.uint8), [corners], 0, (255,), thickness, cv2.LINE_AA)
