"""Tells the tray from the dice: one that has jumped out of it, and a tray that passes for one."""

import cv2
import numpy as np

from vision.reading.reading import FoundDie, Picture, Reading
from vision.tracking.difference import OTHER_HUE, OTHER_LEVEL
from vision.tracking.landing import part_of
from vision.tracking.mark import Mark
from vision.tracking.masks import grown, where
from vision.tracking.outline import Outline
from vision.tracking.sight import Sight, contrast_of

_WALL = 14  # the step in level that bounds a floor
_LEAST_SHARE = 0.15  # of the picture, for a floor to be the tray's
_CLEAR = 1.0  # edges beyond the floor: under a tilted camera, a die's top shows over the wall
_SHADE = 3.0  # and so far, darker ground may be the shadow of the wall
_VAST = 0.55  # of the picture's short side


def without_the_tray(reading: Reading, sight: Sight) -> Reading:
    """A tray with three blurred dice in it looks like one vast 3. But most of it was there before."""

    def is_tray(die: FoundDie) -> bool:
        if die.edge * sight.scale < _VAST * min(sight.changed.shape) or not sight.changed.any():
            return False
        return bool(Mark.of(die.x, die.y, die.edge, sight).cut(sight.changed, sight, 0.5).mean() < 0.25)

    kept = [at for at, die in enumerate(reading.dice) if not is_tray(die)]
    return reading if len(kept) == len(reading.dice) else part_of(reading, kept)


class TrayMap:
    """Where the tray is in a backdrop. `edge` is a die's likely edge."""

    def __init__(self, backdrop: Sight, outline: Outline, edge: float) -> None:
        self.made_from, inside = (backdrop, outline), outline.mask(backdrop.levels)
        self.beside = inside * 0 if outline.drawn else _beside_the_tray(backdrop)
        self.table = grown(where(self.beside > edge), edge)
        self.tray, self.watched = inside & (1 - self.table), grown(inside, 6)


def _beside_the_tray(backdrop: Sight) -> Picture:
    """At each place, the edge of the largest die that would lie well beside the tray there.

    That is on other ground than the one even floor that fills the middle of the picture.
    """
    small = cv2.medianBlur(np.ascontiguousarray(backdrop.levels[::2, ::2]), 5)
    height, width = small.shape[:2]
    even = where(contrast_of(small) < _WALL)
    parts = cv2.connectedComponents(even, connectivity=4)[1]
    middle = np.bincount(parts[height // 3 : -height // 3, width // 3 : -width // 3].ravel(), minlength=2)
    floor = where(parts == 1 + middle[1:].argmax())
    if middle[1:].max() < middle.sum() / 2 or floor.mean() < _LEAST_SHARE:
        return np.zeros_like(backdrop.contrast)
    # A rectangle, since the corners of a tray are dark and full of dice.
    corners = np.rint(cv2.boxPoints(cv2.minAreaRect(cv2.findNonZero(floor)))).astype(np.int32)
    outside = cv2.fillConvexPoly(np.ones_like(floor), corners, (0,))
    beyond = 2 * cv2.distanceTransform(outside, cv2.DIST_L2, 3) - 2
    ground = cv2.split(cv2.subtract(small, np.array(cv2.mean(small, floor)), dtype=cv2.CV_32F))
    most, least = np.maximum.reduce(ground), np.minimum.reduce(ground)
    is_other = (most - least > OTHER_HUE) | (np.abs(np.mean(ground, 0)) > OTHER_LEVEL)
    beside = is_other * beyond / np.where(most > -_WALL, _CLEAR, _SHADE)
    return np.asarray(cv2.resize(beside, backdrop.contrast.shape[::-1], interpolation=cv2.INTER_NEAREST))
