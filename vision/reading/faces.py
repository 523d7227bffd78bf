"""Takes a close look at a place: whether it holds a die, its face, and exactly where its body is."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading.finder import Pyramid
from vision.reading.nets import Net, chance, planes
from vision.reading.reading import Picture

CROP_SIDE = 48
CROP_EDGES = 1.8
BODY_SIDE, LOWER_SIDE = 24, 12
CLASSES = 8  # not a die, the faces 1 to 6, and a die with no plain face
# What follows the classes in the net's answer.
GEOMETRY, ON_A_DIE, EMBLEM = slice(CLASSES, CLASSES + 5), CLASSES + 5, CLASSES + 6
BODY = slice(EMBLEM + 1, EMBLEM + 1 + BODY_SIDE**2)
LOWER = slice(BODY.stop, None)  # which parts of the crop are a die that another lies on
CONTRAST_FLOOR = 0.02


class Aim(NamedTuple):
    """Where to look, through a crop turned by `turn` degrees."""

    x: float
    y: float
    size: float
    turn: float = 0

    @property
    def turning(self) -> NDArray[Any]:
        cosine, sine = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        return np.array([[cosine, -sine], [sine, cosine]])


@dataclass(frozen=True, eq=False)
class Look:
    """What the face reader made of one crop."""

    x: float
    y: float
    size: float
    chances: NDArray[Any]  # one for each class
    lean: NDArray[Any]  # where the face points, across and down the picture; zero is straight at the camera
    stacked: float  # the chance that it lies on another die
    emblem: float  # the chance that it shows one, however like a number that looks
    crop: Picture
    body: NDArray[Any]  # logits of which parts of the crop are the top face, less its pips


class FaceReader:
    def __init__(self, models: Path) -> None:
        self._quick = Net("faces", models)
        self._wide = Net("wide_faces", models, frugal=True)  # and no slower for it

    def look(self, pyramid: Pyramid, aim: Aim) -> Look:
        """One at a time, since OpenCV keeps a copy of the weights for each size of batch."""
        crop = _crop(pyramid, aim)
        return _look(aim, crop, self._quick(standardised(crop))[0])

    def look_hard(self, pyramid: Pyramid, aim: Aim, blur: float = 0) -> Look:
        """With a net twice as wide, which takes three times as long. `blur` is in the crop's pixels."""
        crop = _crop(pyramid, aim)
        seen = cv2.GaussianBlur(crop, (0, 0), blur) if blur else crop
        return _look(aim, crop, self._wide(standardised(seen))[0])


def _crop(pyramid: Pyramid, aim: Aim) -> Picture:
    level, scale = pyramid.at_least(32 / aim.size)
    centre = (np.array([aim.x, aim.y]) + 0.5) * scale - 0.5
    return crop_at(level, centre, aim.turning * (aim.size * scale * CROP_EDGES))


def standardised(crop: Picture) -> NDArray[Any]:
    values = planes(crop)
    mean, spread = cv2.meanStdDev(values.ravel())
    return np.asarray((values - mean.item()) / (spread.item() + CONTRAST_FLOOR))


def _look(aim: Aim, crop: Picture, answer: NDArray[Any]) -> Look:
    (x, y, size, _), turning = aim, aim.turning
    logits, geometry = answer[:CLASSES], answer[GEOMETRY]
    chances = np.exp(logits - logits.max())
    across, down = turning @ geometry[:2] * size
    return Look(
        x=float(x + across),
        y=float(y + down),
        size=size * math.exp(geometry[2]),
        chances=chances / chances.sum(),
        lean=turning @ geometry[3:],
        stacked=_stacked(answer),
        emblem=chance(answer[EMBLEM]),
        crop=crop,
        body=answer[BODY].reshape(BODY_SIDE, BODY_SIDE),
    )


def _stacked(answer: NDArray[Any]) -> float:
    """The net must both say that there is a die below, and show where."""
    likeliest = sorted(answer[LOWER][reach(LOWER_SIDE) < 0.85].tolist())[-4:]
    return math.sqrt(chance(answer[ON_A_DIE]) * chance(sum(likeliest) / len(likeliest)))


def evenness(crop: Picture) -> float:
    """Of the detail in a top face: 1 if there is as much every way, 0 if it all runs one way."""
    near = reach(CROP_SIDE) < 0.4
    slopes = [cv2.Scharr(crop, cv2.CV_32F, *way).reshape(-1, 3)[near].ravel() for way in ((1, 0), (0, 1))]
    least, most = np.linalg.eigvalsh(np.inner(slopes, slopes))
    return float((least + 1) / (most + 1))


@cache
def reach(side: int) -> NDArray[Any]:
    """How far each cell of a map is from the crop's centre, in edges."""
    axis = (np.arange(side) + 0.5 - side / 2) * CROP_EDGES / side
    return np.asarray(np.hypot(axis[:, None], axis).ravel())


def crop_at(picture: Picture, centre: NDArray[Any], sides: NDArray[Any], side: int = CROP_SIDE) -> Picture:
    """The crop whose sides are the columns of `sides`. It is cut at twice the size, against aliasing."""
    axes = sides / (2 * side)
    large = cv2.warpAffine(
        picture,
        np.column_stack([axes, centre - axes.sum(1) * (side - 0.5)]),
        (2 * side, 2 * side),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)
