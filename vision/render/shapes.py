"""Solids and rotations. Axes are x right, y down and z away from the camera, so up is −z."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading.reading import Sides
from vision.render.noise import Field

UP = np.array([0, 0, -1], np.float32)
_GOLDEN = (1 + 5**0.5) / 2
_Point = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Shape:
    """A solid whose faces are 1 from its centre. The first and last are opposite, and so on inwards."""

    frames: Field  # for each face, its across, down and outward directions
    corners: Field
    outline: Field  # a face's corners, across and down it
    room: float  # the radius of the circle that fits a face
    rise: float  # how far up the face that circle lies
    depth: float  # from the centre to a face, in half edges of the same set's d6

    @property
    def normals(self) -> Field:
        return self.frames[:, 2]

    @property
    def radius(self) -> float:
        return float(np.linalg.norm(self.corners, axis=1).max())

    @property
    def reach(self) -> float:
        """Half the side of the square that holds a face's markings."""
        return float(np.abs(self.outline).max())

    @property
    def summit(self) -> float:
        """How far its top is above its centre, in half edges."""
        return self.depth * (3 if len(self.frames) == 4 else 1)


def unit(vector: Field) -> Field:
    scaled: Field = (vector / np.linalg.norm(vector)).astype(np.float32)
    return scaled


def turned(axis: _Point | Field, angle: float) -> Field:
    """The rotation by `angle` radians about an axis."""
    return cv2.Rodrigues(unit(np.asarray(axis)).astype(np.float64) * angle)[0].astype(np.float32)


def any_rotation(rng: Generator) -> Field:
    return turned(rng.normal(size=3), rng.uniform(0, np.pi))


def leaning(x: float, y: float) -> Field:
    """The rotation that tips "up" towards (x, y) in the picture; their length is the angle's tangent."""
    slope = float(np.hypot(x, y))
    return turned((y, -x, 0), np.arctan(slope)) if slope else np.eye(3, dtype=np.float32)


@cache
def shape_of(sides: Sides, tall: float = 1) -> Shape:
    """`tall` is a d10's height over its width."""
    diagonals: list[_Point] = [(1, y, z) for y in (1, -1) for z in (1, -1)]
    match sides:
        case 4:
            return _solid([(y * z, y, z) for _, y, z in diagonals], 0.52)
        case 8:
            return _solid(_and_opposites(diagonals), 0.94)
        case 10 | 100:
            # Odd numbers meet at one pole, and even ones at the other.
            turns = np.array([0, 3, 1, 4, 2]) * 0.4 * np.pi
            cap = np.column_stack([np.cos(turns), np.sin(turns), np.full(5, 0.9 / tall)])
            return _solid(_and_opposites((cap * [[1], [-1], [1], [-1], [1]]).tolist()), 0.98)
        case 12:
            return _solid(_and_opposites(_cycled(1, _GOLDEN)), 1.12)
        case 20:
            return _solid(_and_opposites(diagonals + _cycled(1 / _GOLDEN, _GOLDEN)), 1.22)
    return _solid(_and_opposites([(0, 0, -1), (1, 0, 0), (0, 1, 0)]), 1)


def renumbered(rng: Generator, shape: Shape) -> Shape:
    """The same solid as another maker might number it: in any order, and each face any way up."""
    count, corners = len(shape.frames), len(shape.outline)
    order = rng.permutation(count)
    if count > 4 and rng.random() < 0.75:  # opposites add up alike, and odd numbers keep together
        axis = UP if count == 10 else rng.normal(size=3)
        odd = rng.permutation(np.flatnonzero(shape.normals @ axis > 0))
        order = np.column_stack([odd, count - 1 - odd[::-1]]).ravel()
    spins = rng.integers(corners, size=(count, 1)) * (2 * np.pi / corners) * (count != 10)
    across, down, outward = shape.frames[order].swapaxes(0, 1)
    across = across * np.cos(spins) + down * np.sin(spins)
    return replace(shape, frames=np.stack([across, np.cross(across, outward), outward], 1).astype(np.float32))


def _and_opposites(half: list[_Point]) -> list[_Point]:
    return half + [(-x, -y, -z) for x, y, z in reversed(half)]


def _cycled(a: float, b: float) -> list[_Point]:
    return [point for c in (b, -b) for point in ((0, a, c), (a, c, 0), (c, 0, a))]


def _solid(directions: list[_Point], depth: float) -> Shape:
    normals = np.array(directions) / np.linalg.norm(directions, axis=1, keepdims=True)
    triples = normals[np.array(list(combinations(range(len(normals)), 3)))]
    meetings = np.linalg.inv(triples[np.abs(np.linalg.det(triples)) > 1e-6]).sum(2)
    corners = np.unique(meetings[(meetings @ normals.T).max(1) < 1 + 1e-6].round(5) + 0.0, axis=0)
    frames = np.array([_frame(normal, corners) for normal in normals])
    outline = corners[np.abs(corners @ normals[0] - 1) < 1e-3] @ frames[0, :2].T
    rises = np.linspace(-0.4, 0.4, 161)
    sines = np.sqrt(np.maximum(1 - (normals[1:] @ normals[0]) ** 2, 1e-9))
    rooms = ((1 - (normals[0] - rises[:, None] * frames[0, 1]) @ normals[1:].T) / sines).min(1)
    return Shape(
        frames.astype(np.float32),
        corners.astype(np.float32),
        outline[np.arctan2(*outline.T).argsort()].astype(np.float32),
        room=float(rooms.max()),
        rise=float(rises[rooms.argmax()]),
        depth=depth,
    )


def _frame(normal: Field, corners: Field) -> Field:
    """Up a face is towards a corner, which on a d10 is the pole. Up a cube's is towards an edge."""
    if len(corners) == 8:
        across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    else:
        own = corners[np.abs(corners @ normal - 1) < 1e-3]
        across = unit(np.cross(own[np.abs(own[:, 2]).argmax()], normal))
    return np.array([across, np.cross(across, normal), normal])


CUBE = shape_of(6)


def resting(face: int, turn: float = 0, shape: Shape = CUBE) -> Field:
    """The rotation of a die that lies flat and shows this face, counted from 1, turned by `turn` radians."""
    across, down, outward = shape.frames[face - 1]
    # A d4 lies on the face that goes by its number.
    axes = [across, -down, outward] if len(shape.frames) == 4 else [across, down, -outward]
    rotation: Field = turned((0, 0, 1), turn) @ np.array(axes)
    return rotation


def shown_by(rotation: Field, shape: Shape = CUBE) -> int:
    """The face of a die that is so turned, or the nearest one if it leans."""
    upwards = shape.normals @ rotation.T @ UP
    return 1 + int(upwards.argmin() if len(shape.frames) == 4 else upwards.argmax())
