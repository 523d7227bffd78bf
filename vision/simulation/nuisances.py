"""What a room or a webcam app may add to any film, whatever is played in it."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.reading.reading import Picture
from vision.simulation.hand import SKIN, DrawnHand, draw_hand

Nuisance = Callable[[Picture, float, Generator], Picture | None]
"""The picture at so many seconds, as the tracker gets it, if it does."""

_TABLE = 70, 100, 140
_SCENE = 0.4  # seconds between a television's cuts
_SPELL = 3.4  # seconds, in each of which the Wi-Fi fails once


def black_bars(picture: Picture, _: float, __: Generator) -> Picture:
    bar = len(picture) // 6
    return cv2.copyMakeBorder(picture, bar, bar, 0, 0, cv2.BORDER_CONSTANT, value=(0, 0, 0))


def neighbour(picture: Picture, t: float, _: Generator) -> Picture:
    """A wooden table shows beside the tray, and on it a hand that is never still."""
    height, width = len(picture), picture.shape[1] // 4
    edge, table = height / 16, np.full((height, width, 3), _TABLE, np.uint8)
    x, y = width / 2 + 0.6 * edge * math.sin(3.1 * t), 0.7 * height + edge * math.sin(4.3 * t)
    return np.hstack([picture, draw_hand(table, DrawnHand(x, y, 0.5 + 0.5 * math.sin(5 * t)), edge, SKIN)])


def television(picture: Picture, t: float, _: Generator) -> Picture:
    """Its colour falls on one side of the tray."""
    scene = np.random.default_rng(int(t / _SCENE))
    gain = np.exp(scene.normal(0, 0.18, 3) + scene.normal(0, 0.15))
    light = np.linspace(np.ones(3), gain, 8, dtype=np.float32)[None]
    return cv2.multiply(picture, cv2.resize(light, picture.shape[1::-1]), dtype=cv2.CV_8U)


def rainbow(picture: Picture, t: float, _: Generator) -> Picture:
    """The room's LED strip runs through all its colours in four seconds."""
    return cv2.transform(picture, np.diag(0.75 + 0.45 * np.sin(1.5 * t + np.array([0, 2.1, 4.2]))))


def gloom(picture: Picture, _: float, rng: Generator) -> Picture:
    """A third of the light, and coarse noise."""
    height, width = picture.shape[:2]
    noise = cv2.resize(rng.standard_normal((height // 2, width // 2, 3), np.float32), (width, height))
    return cv2.addWeighted(picture, 1 / 3, noise, 6, 0, dtype=cv2.CV_8U)


def haze(picture: Picture, _: float, __: Generator) -> Picture:
    """A smeared lens, or a lamp that shines into it, leaves 40% of the contrast."""
    return cv2.convertScaleAbs(picture, alpha=0.4, beta=90)


def warm_lamp(picture: Picture, _: float, __: Generator) -> Picture:
    return cv2.transform(picture, np.diag([0.45, 0.8, 1.15]))


def overexposure(picture: Picture, _: float, __: Generator) -> Picture:
    return cv2.convertScaleAbs(picture, alpha=2)


def window(picture: Picture, _: float, __: Generator) -> Picture:
    """The sun lays the hard shadow of a window's frame across the tray."""
    light: NDArray[Any] = np.full((96, 128, 3), 115, np.uint8)
    for ends in ((38, 0), (62, 96)), ((0, 62), (128, 30)), ((112, 0), (136, 96)):
        cv2.line(light, *ends, (45, 42, 40), 14, cv2.LINE_AA)
    return cv2.multiply(picture, cv2.resize(light, picture.shape[1::-1]), scale=0.01)


def shaking(picture: Picture, t: float, _: Generator) -> Picture:
    """A hand holds the camera, which sways by a hundredth of the picture."""
    size = picture.shape[1::-1]
    x, y, turn, zoom = 0.008 * np.sin(np.multiply((3.1, 4.3, 2.3, 3.7), t)) + 0.0016 * math.sin(13 * t)
    return cv2.warpAffine(picture, swayed(size, x, y, turn, 0.03 + zoom), size, borderMode=cv2.BORDER_REFLECT)


def swayed(size: Sequence[int], x: float, y: float, turn: float, zoom: float) -> NDArray[Any]:
    """The warp of a camera that is off by these shares of the picture's long side."""
    way = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), 80 * turn, 1 + zoom)
    way[:, 2] += np.multiply(max(size), (x, y))
    return np.asarray(way)


def damage(picture: Picture, t: float, rng: Generator) -> Picture:
    """A stream loses the lower part of one frame in twelve, which is then grey, smeared or shifted."""
    if t < 0.2 or rng.random() > 1 / 12:
        return picture
    picture, row = picture.copy(), round(rng.uniform(0.2, 0.9) * len(picture))
    fills = 128, picture[row - 1], np.roll(picture[row:], rng.integers(40, 200), 1)
    picture[row:] = fills[rng.integers(len(fills))]
    return picture


def dropouts(picture: Picture, t: float, _: Generator) -> Picture | None:
    """A quarter of the frames are lost, for 0.3 to 1.4 s at a time."""
    begins, lasts = np.random.default_rng(int(t / _SPELL)).uniform((0.3, 0.3), (2, 1.4))
    return None if 0 < t % _SPELL - begins < lasts else picture


_OF_LIGHT = television, rainbow, gloom, haze, warm_lamp, overexposure, window
NUISANCES: dict[str, Nuisance] = {
    each.__name__: each for each in (*_OF_LIGHT, black_bars, shaking, damage, dropouts, neighbour)
}
