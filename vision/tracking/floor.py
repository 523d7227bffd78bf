"""Tells the tray from the dice: one that has jumped out of it, and a tray that passes for one."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading.reading import FoundDie, Reading
from vision.tracking.difference import OTHER_HUE, OTHER_LEVEL
from vision.tracking.landing import part_of
from vision.tracking.mark import Mark
from vision.tracking.masks import where
from vision.tracking.sight import Sight, strongest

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


def beside_the_tray(dice: Sequence[Mark], backdrop: Sight) -> list[Mark]:
    """Those that lie on another ground than the one even floor that fills the middle of the picture."""
    small = cv2.medianBlur(np.ascontiguousarray(backdrop.levels[::2, ::2]), 5)
    height, width = small.shape[:2]
    even = where(strongest(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))) < _WALL)
    parts = cv2.connectedComponents(even, connectivity=4)[1]
    middle = np.bincount(parts[height // 3 : -height // 3, width // 3 : -width // 3].ravel(), minlength=2)
    floor = where(parts == 1 + middle[1:].argmax())
    if middle[1:].max() < middle.sum() / 2 or floor.mean() < _LEAST_SHARE:
        return []
    # A rectangle, since the corners of a tray are dark and full of dice.
    tray = cv2.boxPoints(cv2.minAreaRect(cv2.findNonZero(floor)))
    colour = np.array(cv2.mean(small, floor)[:3])

    def is_beside(die: Mark) -> bool:
        x, y = (each / 2 for each in die.place_in(backdrop))
        beyond = -(2 * cv2.pointPolygonTest(tray, (x, y), measureDist=True) + 2) / die.size
        if beyond < _CLEAR:
            return False
        ground = np.median(die.cut(backdrop.levels, backdrop, 0.8), (0, 1)) - colour
        is_other = np.ptp(ground) > OTHER_HUE or abs(ground.mean()) > OTHER_LEVEL
        return bool(is_other and (ground.max() > -_WALL or beyond > _SHADE))

    return [die for die in dice if is_beside(die)]
