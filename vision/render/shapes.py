"""Solids and rotations. Axes are x right, y down and z away from the camera, so up is −z.

A shape is an array of face frames: for each face, its across, down and outward directions.
Face `i` and face `count − 1 − i` are opposite, as on a real die.
"""

import cv2
import numpy as np

from vision.render.noise import Field

UP = np.array([0, 0, -1], np.float32)
_GOLDEN = (1 + 5**0.5) / 2


def unit(vector: Field) -> Field:
    scaled: Field = (vector / np.linalg.norm(vector)).astype(np.float32)
    return scaled


def turned(axis: tuple[float, float, float] | Field, angle: float) -> Field:
    """The rotation by `angle` radians about an axis."""
    return cv2.Rodrigues(unit(np.asarray(axis)).astype(np.float64) * angle)[0].astype(np.float32)


def leaning(x: float, y: float) -> Field:
    """The rotation that tips "up" towards (x, y) in the picture; their length is the angle's tangent."""
    slope = float(np.hypot(x, y))
    return turned((y, -x, 0), np.arctan(slope)) if slope else np.eye(3, dtype=np.float32)


def _solid(normals: list[tuple[float, float, float]]) -> Field:
    half = [unit(np.array(normal)) for normal in normals]
    frames = []
    for normal in half + [-normal for normal in reversed(half)]:
        across = unit(np.cross(normal, np.eye(3)[np.abs(normal).argmin()]))
        frames.append([across, np.cross(across, normal), normal])
    return np.array(frames, np.float32)


def _cycled(a: float, b: float) -> list[tuple[float, float, float]]:
    return [point for c in (b, -b) for point in ((0, a, c), (a, c, 0), (c, 0, a))]


_CORNERS: list[tuple[float, float, float]] = [(1, y, z) for y in (1, -1) for z in (1, -1)]
CUBE = _solid([(0, 0, -1), (1, 0, 0), (0, 1, 0)])
POLYHEDRA = (
    _solid(_CORNERS),
    _solid([(np.cos(k * 0.4 * np.pi), np.sin(k * 0.4 * np.pi), 0.85) for k in range(5)]),
    _solid(_cycled(1, _GOLDEN)),
    _solid(_CORNERS + _cycled(1 / _GOLDEN, _GOLDEN)),
)


def resting(face: int, turn: float = 0, shape: Field = CUBE) -> Field:
    """The rotation of a die that lies flat with this face up, turned by `turn` radians."""
    across, down, outward = shape[face - 1]
    rotation: Field = turned((0, 0, 1), turn) @ np.array([across, down, -outward])
    return rotation
