"""A die's top face in the full picture, by which to tell whether it still lies just so."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.reading.reading import Picture
from vision.tracking.sight import LEVELS

_EDGE, _LEEWAY = 16, 5  # pixels: to an edge, and that a die may seem to shift
_FACE = np.s_[_LEEWAY:-_LEEWAY, _LEEWAY:-_LEEWAY]
_BLANK = 4  # levels, by which a face varies
_BY_A_SHADOW = 0.5, 0.97  # resemblances that a hard shadow's edge across both may be the cause of
_AS_BOLD, _FADED = 0.7, 0.4  # shares of its own contrast


@dataclass(frozen=True, eq=False)
class Portrait:
    crop: Picture

    @classmethod
    def of(cls, picture: Picture, centre: tuple[float, float], size: float) -> "Portrait":
        side, step = _EDGE + 2 * _LEEWAY, size / _EDGE / 2
        left, top = (each - step * (side - 0.5) for each in centre)
        way, flags = np.array([[step, 0, left], [0, step, top]]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        double = cv2.warpAffine(picture, way, (2 * side,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return cls(cv2.pyrDown(double))

    @property
    def is_blank(self) -> bool:
        return bool(self._detail[_FACE].std() <= _BLANK)

    def resemblance(self, around: "Portrait") -> float:
        """Not by its pips alone, since a 1 that has turned has the same."""
        like = _best_match(around._detail, self._detail)
        if _BY_A_SHADOW[0] < like < _BY_A_SHADOW[1] and self._pips[_FACE].std() > _BLANK:
            if self._has_only_its_shadows(around):
                return 0
            return min(like, _best_match(around._pips, self._pips))
        return like

    def _has_only_its_shadows(self, around: "Portrait") -> bool:
        """Blur and glare would dull its pips and the rest alike."""
        detail = min(1, around._detail[_FACE].std() / self._detail[_FACE].std())
        return bool(
            detail > _AS_BOLD and around._pips[_FACE].std() < _FADED * detail * self._pips[_FACE].std()
        )

    @cached_property
    def _detail(self) -> Picture:
        """Less its smooth part, which a soft shadow or a flickering lamp changes."""
        return cv2.addWeighted(self.crop, 1, cv2.blur(self.crop, (11, 11)), -1, 128)

    @cached_property
    def _pips(self) -> Picture:
        """Or its numerals. A median keeps edges, so the difference from it has none."""
        levels = cv2.LUT(self.crop, LEVELS)
        return cv2.addWeighted(levels, 1, cv2.medianBlur(levels, 7), -1, 128)


def _best_match(around: Picture, own: Picture) -> float:
    return float(cv2.matchTemplate(around, own[_FACE], cv2.TM_CCOEFF_NORMED).max())
