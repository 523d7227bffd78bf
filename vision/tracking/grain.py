"""Tells a frozen stream from a still tray: a camera whose noise shows never takes the same picture twice."""

from collections import deque

import numpy as np

from vision.reading.reading import Picture
from vision.tracking.masks import area, grown, where

_LATELY, _MOSTLY = 12, 9  # pictures, of which so many must be grainy
_JUST_NOW = 3  # and one of the last so many
_MOVING = 12  # levels: a greater change is no noise
_SHARE = 0.003  # of the pixels


class Grain:
    """A slow webcam repeats every picture, and a codec may repeat a still one. Neither is a freeze."""

    def __init__(self, thumb: Picture) -> None:
        self._thumbs = thumb, thumb
        self._grainy = deque([False], maxlen=_LATELY)
        self._frozen: bool | None = None  # None while pictures differ

    def is_frozen(self, thumb: Picture) -> bool:
        """Take the next thumbnail."""
        if not np.array_equal(thumb, self._thumbs[1]):
            self._grainy.append(_flickers(*self._thumbs, thumb))
            self._thumbs, self._frozen = (self._thumbs[1], thumb), None
        elif self._frozen is None:
            self._frozen = any([*self._grainy][-_JUST_NOW:]) and sum(self._grainy) >= _MOSTLY
            self._grainy.append(False)
        return bool(self._frozen)


def _flickers(*three: Picture) -> bool:
    """Whether pixels go up and down again, away from anything that moves."""
    before, middle, after = (each[::4, ::4, 1].astype(np.int16) for each in three)
    up, down = middle - before, middle - after
    calm = grown(where(np.maximum(abs(up), abs(down)) > _MOVING), 2) == 0
    peaks, troughs = calm & (up > 0) & (down > 0), calm & (up < 0) & (down < 0)
    return bool(min(area(peaks), area(troughs)) > _SHARE * calm.size)
