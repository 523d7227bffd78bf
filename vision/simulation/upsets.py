"""What may happen over dice that lie still, and is no throw."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from vision.reading.reading import Picture, Rgb
from vision.simulation.hand import REACH, SKIN, DrawnHand, draw_hand
from vision.simulation.photo import Still

Upset = Callable[[Picture, float, float], Picture]
"""The picture at a share of the way through, from 0 to 1, given a die's edge."""


def _there_and_back(share: float) -> float:
    return math.sqrt(4 * share * (1 - share))


def _way_in(share: float) -> float:
    """Of a thing that comes in, stays there for half of the time, and leaves."""
    return min(1, 4 * share, 4 * (1 - share))


def _focus_sweep(picture: Picture, share: float, edge: float) -> Picture:
    blur = 0.3 * edge * _there_and_back(share)
    return _moved(cv2.GaussianBlur(picture, (0, 0), max(0.1, blur)), zoom=1 + 0.1 * blur / edge)


def _glare(picture: Picture, share: float, _: float) -> Picture:
    return cv2.convertScaleAbs(picture, alpha=4 if 0 < share < 1 else 1)


def _reaching(picture: Picture, share: float, edge: float, x: float, y: float, skin: Rgb = SKIN) -> Picture:
    way_in = _way_in(share)
    y += (1 - way_in) * (len(picture) + REACH * edge - y)
    return draw_hand(picture, DrawnHand(x, y, spread=0.6), edge, skin) if way_in else picture


def _hovering_hand(picture: Picture, share: float, edge: float) -> Picture:
    height, width = picture.shape[:2]
    edge = min(edge, min(height, width) / 9)
    return _reaching(picture, share, edge, width / 2 + edge * math.sin(8 * share), 0.65 * height)


def _set_down(photo: Still, share: float, skin: Rgb = SKIN) -> Picture:
    """A hand leaves the photo's first die in its place."""
    die, *others = photo.dice
    picture = photo.showing(others) if share < 0.6 else photo.picture
    return _reaching(picture, share, photo.edge, die.x, die.y, skin)


def _set_down_in_disguise(photo: Still, share: float) -> Picture:
    """The hand has the floor's own colour, and only its shading and its shadow show."""
    blue, green, red = np.median(photo.picture[::8, ::8], (0, 1))
    return _set_down(photo, share, (red, green, blue))


def _sheet(picture: Picture, share: float, _: float) -> Picture:
    covered = picture.copy()
    covered[:, : round(0.8 * picture.shape[1] * _way_in(share))] = 225, 230, 232
    return covered


def _camera_knocked(picture: Picture, share: float, _: float) -> Picture:
    way = min(1, 9 * share)
    return _moved(picture, 0.08 * way, degrees=4 * way)


def _camera_swung(picture: Picture, share: float, _: float) -> Picture:
    return _moved(picture, 0.7 * math.sin(math.pi * share) + 0.03 * share)


def _camera_aimed(picture: Picture, share: float, _: float) -> Picture:
    """It starts half turned away, so some dice are seen for the first time."""
    way = (1 + math.cos(math.pi * share)) / 2
    return _moved(picture, -0.5 * way, degrees=6 * way)


def _moved(picture: Picture, widths: float = 0, degrees: float = 0, zoom: float = 1) -> Picture:
    height, width = picture.shape[:2]
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, zoom) + np.outer(
        (1, 0), (0, 0, widths * width)
    )
    return cv2.warpAffine(picture, move, (width, height), borderMode=cv2.BORDER_REPLICATE)


UPSETS: dict[str, Upset] = {
    "focus_sweep": _focus_sweep,
    "glare": _glare,
    "hovering_hand": _hovering_hand,
    "sheet": _sheet,
    "camera_knocked": _camera_knocked,
    "camera_swung": _camera_swung,
    "camera_aimed": _camera_aimed,
}
SET_DOWN: dict[str, Callable[[Still, float], Picture]] = {
    "set_down": _set_down,
    "in_disguise": _set_down_in_disguise,
}
