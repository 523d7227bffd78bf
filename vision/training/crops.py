"""Aims crops at the stored scenes, as the slightly wrong net before each reader would."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from vision.reading.faces import CROP_EDGES
from vision.reading.marks import MARKS
from vision.reading.pose import STEEPEST
from vision.reading.spotter import SPOT_EDGES
from vision.render.noise import Field
from vision.training.rows import KIND, LEAN_X, LEAN_Y, MARK, NOT_A_DIE, POSE, SIDES, SIZE, X, Y
from vision.training.store import Drawn

_CORNERS = np.array([3, 4, 3, 4, 4, 10, 6, 4])  # the ways that a face of EVERY_KIND may seem up
_IS_A_D4S = np.array(["▲" in mark for mark in MARKS])
_UPRIGHT = 0.66  # the share of the mark reader's views


@dataclass(frozen=True, eq=False)
class Crops:
    centres: Field
    sides: Field  # as columns
    geometry: Field  # what would put each crop right


def face_crops(rng: Generator, drawn: Drawn) -> Crops:
    """The geometry is a crop's offset, its log size and the face's lean."""
    return _around(rng, drawn, CROP_EDGES, 0.11)[0]


def spotter_crops(rng: Generator, drawn: Drawn) -> Crops:
    """The geometry goes on with the top face's pose, in sides of the crop."""
    crops, turns = _around(rng, drawn, SPOT_EDGES, 0.04)
    poses, back = drawn.rows[:, POSE], np.linalg.inv(crops.sides)
    places = (back * (poses[:, :2] - crops.centres)[:, None]).sum(2)
    zooms = np.log(np.maximum(poses[:, 2], 1) * np.sqrt(np.linalg.det(back)))
    tilts = (poses[:, 4] + 1j * poses[:, 5]) * np.exp(-1j * turns)
    geometry = np.column_stack([crops.geometry, places, zooms, poses[:, 3] - turns, tilts.real, tilts.imag])
    return replace(crops, geometry=geometry)


def mark_crops(rng: Generator, drawn: Drawn) -> Crops:
    """The geometry is the shift, zoom and turn that would put a view right."""
    rows, count = drawn.rows, len(drawn.rows)
    poses, corners = rows[:, POSE], _CORNERS[rows[:, SIDES].astype(int) - 1]
    errors = rng.standard_normal((count, 6)).clip(-2.5, 2.5) * rng.choice([1.7, 1], (count, 1), p=[0.2, 0.8])
    far = rng.random(count) < 0.1  # on an ornate die the spotter may miss the numeral by much
    errors[far, :2] = rng.uniform(-6, 6, (far.sum(), 2))
    is_askew = (rng.random(count) > _UPRIGHT) & ~_IS_A_D4S[rows[:, MARK].astype(int)]
    wrong = errors[:, 3] * 0.12 + is_askew * rng.integers(1, corners) * math.tau / corners
    shift, zoom = errors[:, :2] * 0.045, errors[:, 2] * 0.09
    tilts = poses[:, 4:] + errors[:, 4:] * 0.06
    angles = np.hypot(*tilts.T)[:, None, None] + 1e-9
    towards = tilts[:, :, None] / angles
    squashing = np.eye(2) - (1 - np.cos(np.minimum(angles, STEEPEST))) * towards * towards.swapaxes(1, 2)
    right = squashing @ _turning(poses[:, 3]) * poses[:, 2, None, None]
    centres = poses[:, :2] + (right * shift[:, None]).sum(2)
    back = -(_turning(-wrong) * shift[:, None]).sum(2) / np.exp(zoom)[:, None]
    sides = right @ _turning(wrong) * np.exp(zoom)[:, None, None]
    return Crops(centres, sides, np.column_stack([back, -zoom, -wrong]))


def _turning(turns: Field) -> Field:
    return np.stack([np.cos(turns), -np.sin(turns), np.sin(turns), np.cos(turns)], 1).reshape(-1, 2, 2)


def _around(rng: Generator, drawn: Drawn, edges: float, squeezing: float) -> tuple[Crops, Field]:
    """Crops round whole dice, and their turns."""
    rows = drawn.rows

    def normal(spread: float, *shape: int) -> Field:
        return np.asarray(rng.standard_normal((len(rows), *shape)).clip(-2.5, 2.5) * spread)

    # Where a die is seen steeply, only up tells its top from a side, which may be among the false finds.
    turn = rng.uniform(-1, 1, len(rows)) * np.where(drawn.is_steep, 0.5, math.pi)
    turning = _turning(turn)
    zoom, shift = normal(0.12), normal(0.06, 2) * (rows[:, [KIND]] != NOT_A_DIE)
    squeeze = np.exp(normal(squeezing, 1) * (normal(1, 1) > 0.3) * [1, -1])  # pixels that aren't square
    axes = turning * squeeze[..., None] * (rows[:, SIZE] * np.exp(zoom))[:, None, None]
    centres = rows[:, [X, Y]] - (axes * shift[:, None]).sum(2)
    geometry = np.column_stack([shift, -zoom, (turning * rows[:, [LEAN_X, LEAN_Y], None]).sum(1)])
    return Crops(centres, axes * edges, geometry), turn
