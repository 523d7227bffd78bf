"""Looks at a whole die of any kind: which kind it is, and which of its faces is the top."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.reading.faces import Aim, crop_at, standardised
from vision.reading.finder import Pyramid
from vision.reading.nets import Net
from vision.reading.pose import TURNS, Pose, likeliest_turn, softmax
from vision.reading.reading import Picture

SPOT_SIDE, SPOT_EDGES = 64, 1.7  # a crop's side in pixels, and in edges of its die
CELLS = 8  # a side of the grid on which the top face is sought
# The net's answer: no die or which kind, where the die is, the table's lean, and then its maps of cells.
KINDS, PLACE, LEAN = slice(0, 9), slice(9, 12), slice(12, 14)
# The maps: whether the top face is here, its offset, its log side, its tilt, and its turn.
HERE, OFFSET, ZOOM, TILT, TURN = 0, slice(1, 3), 3, slice(4, 6), slice(6, 6 + TURNS)
_CENTRES = np.indices((CELLS, CELLS))[::-1].reshape(2, -1) + 0.5 - CELLS / 2
_ONE_FACE = 0.3  # of a view's side: cells that point nearer together than this mean the same face
_ONE_TILT = 0.5  # in radians, for the sides of a d4, which lie close together
_WORTH_READING = 0.06


@dataclass(frozen=True, eq=False)
class Spot:
    """What the spotter made of one crop. The last three have a row for each cell."""

    x: float
    y: float
    size: float  # as a d6's edge
    kinds: NDArray[Any]  # the chance of no die, and then of each of EVERY_KIND
    lean: NDArray[Any]
    crop: Picture
    claims: NDArray[Any]  # the chance that the top face is there
    poses: NDArray[Any]  # x, y, side and tilt, in the picture
    turns: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Top:
    """A face that may be the top."""

    chance: float
    pose: Pose
    turns: NDArray[Any]  # the chance of each way up


@dataclass(frozen=True, eq=False)
class Level:
    """Where a flat face should point, as a `Pose`'s tilt."""

    tilt: NDArray[Any]
    error: float  # in radians
    weight: float  # the most, in log odds, that it may count against a face


class Spotter:
    def __init__(self, models: Path) -> None:
        self._net = Net("spotter", models, SPOT_SIDE)

    def look(self, pyramid: Pyramid, aim: Aim) -> Spot:
        """The aim's turn must be a whole number of bins."""
        level, scale = pyramid.at_least(SPOT_SIDE / SPOT_EDGES / aim.size)
        middle, axes = np.array([aim.x, aim.y]), aim.turning * (aim.size * SPOT_EDGES)
        crop = crop_at(level, (middle + 0.5) * scale - 0.5, axes * scale, SPOT_SIDE)
        answer = self._net(standardised(crop))[0]
        cells = answer[LEAN.stop :].reshape(-1, CELLS**2)
        x, y = (middle + axes @ answer[PLACE][:2] / SPOT_EDGES).tolist()
        places = middle + (axes @ (_CENTRES + cells[OFFSET]) / CELLS).T
        sides = np.exp(cells[ZOOM]) * aim.size * SPOT_EDGES
        turns = np.exp(cells[TURN] - cells[TURN].max(0))
        return Spot(
            x,
            y,
            size=aim.size * math.exp(answer[PLACE][2]),
            kinds=softmax(answer[KINDS]),
            lean=aim.turning @ answer[LEAN],
            crop=crop,
            claims=softmax(cells[HERE]),
            poses=np.column_stack([places, sides, (aim.turning @ cells[TILT]).T]),
            turns=np.roll(turns / turns.sum(0), round(aim.turn / 360 * TURNS), 0).T,
        )


def tops(spots: Sequence[Spot], level: Level | None) -> list[Top]:
    """The faces worth reading, the likeliest first."""
    claims = np.concatenate([spot.claims for spot in spots]).astype(float)
    poses, turns = np.vstack([spot.poses for spot in spots]), np.vstack([spot.turns for spot in spots])
    if level:
        apart = ((poses[:, 3:] - level.tilt) ** 2).sum(1) / (2 * level.error**2)
        claims *= np.exp(-np.minimum(apart, level.weight))
    claims /= claims.sum()
    found: list[Top] = []
    while not found or claims.sum() > _WORTH_READING:
        best = poses[claims.argmax()]
        shares = claims * (np.hypot(*(poses[:, :2] - best[:2]).T) < _ONE_FACE * best[2])
        shares *= np.hypot(*(poses[:, 3:] - best[3:]).T) < _ONE_TILT
        claims, chance = claims - shares, float(shares.sum())
        x, y, side, across, down = (shares @ poses / chance).tolist()
        ways_up = shares @ turns / chance
        found.append(Top(chance, Pose(x, y, side, likeliest_turn(ways_up), (across, down)), ways_up))
    found.sort(key=lambda top: -top.chance)
    return [found[0], *(top for top in found[1:3] if top.chance > _WORTH_READING)]
