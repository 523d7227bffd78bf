"""A die's place and looks, by which it is known in other frames without reading them."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.reading.reading import Picture
from vision.tracking.masks import Mask, where
from vision.tracking.portrait import Portrait
from vision.tracking.sight import Sight

SAME, OTHER = 0.8, 0.55  # likeness to a die: above, it is that die; below, it is no such die
FAR = 4.0  # edges
_PATCH = 0.8  # edges from a die's centre


@dataclass(frozen=True, eq=False)
class Mark:
    """The place is in the tray, wherever the camera points. Like `size`, it is in pixels of a thumbnail."""

    x: float
    y: float
    size: float
    patch: Picture  # the die, in a thumbnail
    portrait: Portrait  # its top face, in the full picture

    @classmethod
    def of(cls, x: float, y: float, size: float, sight: Sight) -> "Mark":
        """From pixels of a sight's picture."""
        assert sight.picture is not None
        here = (x + 0.5) * sight.scale - 0.5, (y + 0.5) * sight.scale - 0.5
        across, down, _ = np.linalg.solve(sight.pose, (*here, 1))
        patch = _square(sight.levels, here, _PATCH * size * sight.scale)
        return cls(across, down, size * sight.scale, patch, Portrait.of(sight.picture, (x, y), size))

    def shifted(self, by: Picture) -> "Mark":
        return replace(self, x=self.x + by[0], y=self.y + by[1])

    def edges_to(self, other: "Mark") -> float:
        return math.hypot(self.x - other.x, self.y - other.y) / self.size

    def place_in(self, sight: Sight) -> tuple[float, float]:
        x, y, _ = sight.pose @ (self.x, self.y, 1)
        return x, y

    def place_in_picture(self, sight: Sight) -> tuple[float, float]:
        return sight.in_picture(*self.place_in(sight))

    def room_in(self, sight: Sight) -> float:
        """Edges from here to the picture's rim; negative beyond it."""
        (x, y), (height, width) = self.place_in(sight), sight.contrast.shape
        return min(x, y, width - 1 - x, height - 1 - y) / self.size

    def cut(self, image: Picture, sight: Sight, edges: float) -> Picture:
        return _square(image, self.place_in(sight), edges * self.size)

    def likeness(self, sight: Sight, leeway: float = 0.15) -> float:
        """By the thumbnail, which shows a die but hardly its face."""
        return self.found_in(sight, leeway)[0]

    def found_in(self, sight: Sight, edges: float) -> tuple[float, Picture]:
        """The best likeness within so many edges of its place, and how many pixels off that is."""
        leeway = max(1, round(edges * self.size))
        around = _square(sight.levels, self.place_in(sight), len(self.patch) // 2 + leeway)
        _, likeness, _, at = cv2.minMaxLoc(cv2.matchTemplate(around, self.patch, cv2.TM_CCOEFF_NORMED))
        return likeness, np.array(at) - leeway

    def resemblance(self, sight: Sight) -> float:
        """By the full picture if there is one, in which a die that has turned a little is another."""
        if sight.picture is None:
            return self.likeness(sight)
        around = Portrait.of(sight.picture, self.place_in_picture(sight), self.size / sight.scale)
        return self.portrait.resemblance(around)

    def shows_as_a_blob(self, sight: Sight, plain: Sight, share: float) -> bool:
        """Whether its colour stands out by that share of what it does in `plain`, as it does out of focus."""
        blob = self._blob(plain)
        return bool(self._blob(sight) @ blob > share * (blob @ blob))

    def _blob(self, sight: Sight) -> Picture:
        middle, around = (cv2.mean(self.cut(sight.levels, sight, edges)) for edges in (0.4, 1.2))
        return np.subtract(middle, around)

    def clearance(self, hand: Mask, sight: Sight) -> float:
        """Edges from here to that hand, or FAR."""
        if sight.dark:
            return 0  # anything may have happened
        around = self.cut(hand, sight, FAR)
        offsets = np.argwhere(around) - len(around) // 2
        return float(np.hypot(*offsets.T).min(initial=FAR * self.size)) / self.size


def discs(marks: list[Mark], sight: Sight, edges: float) -> Mask:
    mask = np.zeros_like(sight.contrast)
    for mark in marks:
        x, y = mark.place_in(sight)
        cv2.circle(mask, (round(x), round(y)), round(mark.size * edges), (1,), cv2.FILLED)
    return mask


def floor_round(marks: list[Mark], sight: Sight, *, but: list[Mark]) -> Mask:
    return where(discs(marks, sight, 2.8) > discs(but, sight, 1.2))


def _square(image: Picture, centre: tuple[float, float], reach: float) -> Picture:
    side = 2 * max(2, round(reach)) + 1
    return cv2.getRectSubPix(image, (side, side), centre)
