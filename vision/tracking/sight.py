"""A frame made ready for comparing: in levels that light only adds to, and placed where the camera points."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading.reading import Picture
from vision.tracking.expected import Expected
from vision.tracking.glimpse import Glimpse
from vision.tracking.masks import Mask, where

FLOOR = 24  # added before the logarithm, or the noise in black would look huge
_BLACK, WHITE, _MUCH_BRIGHTER = 20, 240, 40  # in levels
LEVELS = np.rint(100 * np.log1p(np.arange(256) / FLOOR)).astype(np.uint8)
LINEAR = (FLOOR * np.expm1(np.arange(256) / 100) + 4).astype(np.float32)
_SKIN = np.array([[1, 30, 20], [22, 170, 255]])  # hue, saturation and value
_PALER = 0.76 * np.eye(3) + 0.08  # on a vivid floor, the weakest channel is mostly noise
_LANDMARKS = 8  # the fewest that show how the camera has moved
_follow = partial(cv2.calcOpticalFlowPyrLK, winSize=(11, 11), maxLevel=2)


@dataclass(frozen=True, eq=False)
class Sight:
    """The masks are against the backdrop of its time, and so only a first guess."""

    t: float
    scale: float
    picture: Picture | None
    expected: Expected
    dark: bool
    levels: Picture  # a step of one is 1% of light
    contrast: Picture  # how much the level varies right round each pixel
    pose: NDArray[Any]  # from places in the tray to this thumbnail
    changed: Mask
    hand: Mask
    fresh: Mask
    solid: bool = False  # whether the hand is more than a hard shadow could be

    @classmethod
    def of(cls, glimpse: Glimpse) -> "Sight":
        # Softened, or a fine pattern would shimmer as the camera drifts.
        levels = cv2.LUT(cv2.transform(cv2.GaussianBlur(glimpse.thumb, (3, 3), 0.7), _PALER), LEVELS)
        contrast = contrast_of(levels)
        frame = glimpse.t, glimpse.scale, glimpse.picture, glimpse.expected, glimpse.dark
        nothing = np.zeros_like(contrast)
        return cls(*frame, levels, contrast, np.eye(3), nothing, nothing, nothing)

    def in_picture(self, x: float, y: float) -> tuple[float, float]:
        """From pixels of the thumbnail."""
        return (x + 0.5) / self.scale - 0.5, (y + 0.5) / self.scale - 0.5

    def centre_of(self, piece: Mask) -> tuple[float, float]:
        """In the picture."""
        return self.in_picture(*np.argwhere(piece).mean(0)[::-1])

    def is_relit(self, other: "Sight") -> bool:
        """Whether the light differs so much that one of the two may have lost dice in glare or gloom."""
        a, b = self.levels[::8, ::8], other.levels[::8, ::8]
        less, more = sorted(np.mean(each.max(2) > WHITE) for each in (a, b))
        # On a floor that is white in both, dice and shadows alone change that share.
        return bool(less < min(0.15, more - 0.15) or abs(np.median(a) - np.median(b)) > _MUCH_BRIGHTER)

    def pose_of(self, later: "Sight", last: NDArray[Any]) -> NDArray[Any]:
        """Where the camera points in a later frame: where it `last` did if the floor doesn't tell."""
        if len(corners := self._landmarks) < _LANDMARKS:
            return last
        unmoved, grain = (last @ np.linalg.inv(self.pose))[:2], later._grain
        guess = cv2.transform(corners, unmoved)
        found, ok, _ = _follow(self._grain, grain, corners, guess.copy(), flags=cv2.OPTFLOW_USE_INITIAL_FLOW)
        corners, found, guess = (each[ok.ravel() == 1] for each in (corners, found, guess))
        if len(corners) < _LANDMARKS:
            return last
        shift, agree = cv2.estimateAffinePartial2D(corners, found, ransacReprojThreshold=0.8, maxIters=100)
        if shift is None or agree.sum() < max(_LANDMARKS, 0.3 * len(self._landmarks)):
            return last
        if np.abs(cv2.transform(corners, shift) - guess).max() < 0.3:
            return last
        # Bands of flicker or a hand can carry the landmarks along, but not the rest of the picture.
        better = self.misfit(later, shift) < self.misfit(later, unmoved)
        return np.vstack([shift, (0, 0, 1)]) @ self.pose if better else last

    def misfit(self, other: "Sight", shift: NDArray[Any], within: Mask | None = None) -> float:
        grain = other._grain
        shifted = cv2.warpAffine(self._grain, shift, grain.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        return cv2.mean(cv2.threshold(cv2.absdiff(grain, shifted), 40, 0, cv2.THRESH_TRUNC)[1], within)[0]

    @cached_property
    def in_view(self) -> Mask:
        """All but the two black bars with which a webcam app fills out a picture of another shape."""
        x, y, width, height = cv2.boundingRect(where(self.levels[..., 1] > _BLACK))
        down, across = np.subtract(self.contrast.shape, (height, width))
        mask = np.zeros_like(self.contrast)
        mask[y : y + height, x : x + width] = 1
        return mask if not (x and y) and abs(2 * x - across) + abs(2 * y - down) <= 2 else np.ones_like(mask)

    @cached_property
    def flesh(self) -> Mask:
        """What has the colour of skin, as wood has too."""
        hsv = cv2.cvtColor(cv2.convertScaleAbs(cv2.LUT(self.levels, LINEAR)), cv2.COLOR_BGR2HSV)
        return where(cv2.inRange(hsv, *_SKIN) > 0)

    @cached_property
    def specks(self) -> Picture:
        return specks_of(self.levels)

    @cached_property
    def _grain(self) -> Picture:
        """The fine pattern alone, which looks the same in any light."""
        grey = cv2.cvtColor(self.levels, cv2.COLOR_BGR2GRAY)
        return cv2.addWeighted(grey, 2.5, cv2.blur(grey, (15, 15)), -2.5, 128)

    @cached_property
    def _landmarks(self) -> NDArray[Any]:
        marked = where(cv2.cornerMinEigenVal(self._grain, 5) > 0.0005)
        corners = cv2.goodFeaturesToTrack(self._grain, 40, 0.002, 16, mask=marked, blockSize=5)
        return np.empty((0, 1, 2)) if corners is None else corners


def contrast_of(picture: Picture) -> Picture:
    return strongest(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def specks_of(levels: Picture) -> Picture:
    """Such as pips and numerals. A hand has few, since its outline is none."""
    grey = cv2.cvtColor(levels, cv2.COLOR_BGR2GRAY)
    return cv2.absdiff(grey, cv2.medianBlur(grey, 5))


def strongest(channels: Picture) -> Picture:
    blue, green, red = cv2.split(channels)
    return cv2.max(cv2.max(blue, green), red)
