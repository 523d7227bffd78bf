"""Finds where top faces may be. It would rather offer too many: the face reader has the last word."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading.nets import Net, chance, planes
from vision.reading.reading import Box, Picture

CELL = 4
USUAL_SIZE = 28
BEST_SIZE = 19  # of a die, in pixels. Much larger, one with a thin numeral passes for a key or a token
_FAINTEST = 0.2
_MOST_PIXELS = 200_000
_OVERLAP = 32
_CONTEXT = 24  # in pixels: how much the net needs to see round a die's centre
_SPAN, _BLACK = 180, 30  # levels: what a dim or hazy picture is stretched to, and from where at most
_LEAST_GAIN, _MOST_GAIN = 1.5, 3
_STANDS_OUT = 7  # times the mean detail: bare carpet reaches 6, and dice on it 8
_SHADES_SIDE = 200  # pixels, at which noise has averaged out
_PATCH, _SPOT_SIZE = 64, 24  # in pixels: the picture for one place, and the die in it


@dataclass(frozen=True)
class Candidate:
    x: float
    y: float
    size: float
    score: float


class Pyramid:
    """A picture and its halvings, each made when first needed."""

    def __init__(self, picture: Picture) -> None:
        self._levels = [picture]
        self.height, self.width = picture.shape[:2]

    def at_least(self, scale: float) -> tuple[Picture, float]:
        """The smallest level that has at least this scale, and its scale."""
        wanted = int(min(max(-math.log2(scale), 0), math.log2(min(self.height, self.width))))
        while len(self._levels) <= wanted:
            last = self._levels[-1]
            even = last[: len(last) // 2 * 2, : last.shape[1] // 2 * 2]
            self._levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self._levels[wanted], 0.5**wanted

    @cached_property
    def stretch(self) -> tuple[float, float] | None:
        """The gain and offset for a dim or hazy picture. Of a bare, mottled floor they would make ghosts."""
        small = self.at_least(_SHADES_SIDE / max(self.width, self.height))[0]
        darkest, gain = int(small.min()), min(_SPAN / max(1, int(np.ptp(small))), _MOST_GAIN)
        if gain < _LEAST_GAIN:
            return None
        detail = cv2.absdiff(small[..., 1], cv2.blur(small[..., 1], (15, 15)))
        is_bare = detail.max() <= _STANDS_OUT * detail.mean()
        return None if is_bare else (gain, min(darkest, _BLACK) - gain * darkest)


def find(net: Net, pyramid: Pyramid, scale: float, within: Sequence[Box] | None = None) -> list[Candidate]:
    """Candidates at one scale, which shows the dice that it makes about 12 to 64 pixels wide."""
    if within is None:
        return _find_in(net, pyramid, scale, (0, 0, pyramid.width, pyramid.height))
    margin, limits = _CONTEXT / scale, (pyramid.width, pyramid.height) * 2
    boxes = np.clip(np.reshape(within, (-1, 4)) + np.array([-1, -1, 1, 1]) * margin, 0, limits)
    boxes = boxes[_area(boxes) > 0]
    if len(boxes) > 1:
        round_all = np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])[None]
        boxes = round_all if _area(round_all).sum() < _area(boxes).sum() else boxes
    return [candidate for box in boxes for candidate in _find_in(net, pyramid, scale, box)]


def _area(boxes: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((boxes[:, 2:] - boxes[:, :2]).clip(0).prod(1))


def _find_in(net: Net, pyramid: Pyramid, scale: float, box: Box) -> list[Candidate]:
    level, level_scale = pyramid.at_least(scale)
    left, top, right, bottom = (int(side * level_scale) for side in box)
    left, top = min(left, level.shape[1] - 1), min(top, len(level) - 1)
    part = level[top : bottom + 1, left : right + 1]
    height, width = (max(16, round(side / level_scale * scale / 16) * 16) for side in part.shape[:2])
    logit, across, down, log_size = _best_maps(net, pyramid, cv2.resize(part, (width, height)))
    peaks = (logit >= cv2.dilate(logit, np.ones((3, 3)))) & (logit > math.log(_FAINTEST / (1 - _FAINTEST)))
    x_step, y_step = part.shape[1] / width / level_scale, len(part) / height / level_scale
    return [
        Candidate(
            x=float(column + 0.5 + 2 * across[row, column]) * CELL * x_step + left / level_scale - 0.5,
            y=float(row + 0.5 + 2 * down[row, column]) * CELL * y_step + top / level_scale - 0.5,
            size=math.exp(min(log_size[row, column], 2)) * USUAL_SIZE * math.sqrt(x_step * y_step),
            score=chance(logit[row, column]),
        )
        for row, column in np.argwhere(peaks).tolist()
    ]


def find_from_fine_to_coarse(net: Net, pyramid: Pyramid, scale: float, step: float) -> list[Candidate]:
    """At this scale, and at each that is `step` times coarser, while enough of the picture is left."""
    candidates = []
    while min(pyramid.width, pyramid.height) * scale >= 40:
        candidates += find(net, pyramid, scale)
        scale /= step
    return candidates


def score_at(net: Net, pyramid: Pyramid, x: float, y: float, size: float) -> float:
    """The score of one place, seen on its own and at a fixed size."""
    level, level_scale = pyramid.at_least(_SPOT_SIZE / size)
    step = size * level_scale / _SPOT_SIZE
    left, top = (np.array([x, y]) + 0.5) * level_scale - 0.5 - step * (_PATCH - 1) / 2
    patch = cv2.warpAffine(
        level,
        np.array([[step, 0, left], [0, step, top]]),
        (_PATCH, _PATCH),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    middle = slice(_PATCH // CELL // 2 - 2, _PATCH // CELL // 2 + 2)
    return chance(_best_maps(net, pyramid, patch)[0, middle, middle].max())


def _best_maps(net: Net, pyramid: Pyramid, part: Picture) -> NDArray[Any]:
    """More contrast shows some dice, and its noise hides others."""
    plain = _maps(net, part)
    if pyramid.stretch is None:
        return plain
    stretched = _maps(net, cv2.addWeighted(part, pyramid.stretch[0], part, 0, pyramid.stretch[1]))
    return np.where(stretched[0] > plain[0], stretched, plain)


def _maps(net: Net, picture: Picture) -> NDArray[Any]:
    """The net's four maps. A large picture goes through in overlapping halves, to bound the memory used."""
    height, width = picture.shape[:2]
    if height * width > _MOST_PIXELS and height > 8 * _OVERLAP:
        middle = height // 32 * 16
        upper, lower = _maps(net, picture[: middle + _OVERLAP]), _maps(net, picture[middle - _OVERLAP :])
        return np.hstack([upper[:, : middle // CELL], lower[:, _OVERLAP // CELL :]])
    output = net(planes(picture))
    # Each of the net's cells answers for its four quarters.
    quarters = output.reshape(4, 2, 2, height // 8, width // 8).transpose(0, 3, 1, 4, 2)
    return quarters.reshape(4, height // CELL, width // CELL)
