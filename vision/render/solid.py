"""Casts rays at one die. Vectors are columns in the die's own frame, with its faces 1 from the centre."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.render.markings import TILE
from vision.render.noise import Field
from vision.render.shapes import UP, unit
from vision.render.style import Style

_MARCHES = 5
_BEND = 0.66  # the reciprocal of acrylic's refractive index
_ONTO_SWATCH = np.array([[17, -17, 0], [10, 10, -20]], np.float32)


@dataclass(frozen=True)
class Lamp:
    direction: tuple[float, float, float]  # towards the lamp; z is negative above the table
    colour: tuple[float, float, float]  # blue, green, red


@dataclass(frozen=True)
class Light:
    lamps: tuple[Lamp, ...] = (Lamp((-0.5, -0.6, -1), (0.55, 0.55, 0.55)),)
    ambient: float = 0.55
    shadow: float = 0.45  # how dark
    softness: float = 0.1  # the shadow's blur, in die edges
    falloff: float = 0.32  # how much less of the ambient light reaches a die's sides
    glare: float = 0  # a window or a ceiling light, mirrored in top faces


@dataclass(frozen=True, eq=False)
class Sprite:
    """A square picture of a die, centred on the die's centre."""

    colour: Field  # already multiplied by `cover`
    cover: Field
    top: Field  # where the upper face is
    ink: Field


def cast(
    style: Style, size: float, rotation: Field, view: Field, light: Light, floor: Field, cut: int
) -> Sprite:
    """Draw a die. `rotation` takes it to the table's frame, and `view` the table to the camera's.

    `floor` is the colour around it, and `cut` picks where in the style's swatch it was cut.
    """
    to_camera = view @ rotation
    side = 2 * int(size / 2 * min(style.ball, 1.74)) + 3
    fine = max(side, min(2 * side, 56))
    pixel = 2 / size * side / fine
    ray = to_camera[2]
    hit, points, cover = _trace(style, to_camera, fine, pixel)
    normals = _normals(style, points)
    faces, across, down = _on_faces(style, points)
    marks = _marks(style, faces, across, down)
    up = UP @ rotation
    top = (style.shape[:, 2] @ up).argmax()
    on_top = (faces == top) & (style.shape[top, 2] @ normals > 0.85)
    frames = style.shape[faces].T
    normals += style.dimple * (frames[:, 0] * marks[1] + frames[:, 1] * marks[2])
    normals /= np.sqrt((normals * normals).sum(0))

    where = _ONTO_SWATCH @ points + np.array([[cut * 37 % 192], [cut * 61 % 191]], np.float32)
    body = _look_up(style.body, where[0], where[1])
    if style.clear:
        body = _see_through(style, body, points, normals, ray, floor)
    ink, paint = marks[0], style.inks[faces].T
    if style.rim:  # a gilded hollow is pale where it mirrors the room, and deep at its edge
        paint = paint ** (1 + style.rim * (1.9 * (marks[1] ** 2 + marks[2] ** 2) - 0.6))
    albedo = body + (paint - body) * (ink * style.painted)
    albedo *= 1 - 0.22 * min(style.dimple, 1) * ink * (1.3 - style.painted)  # less light reaches a hollow
    sheen = style.gloss * (1 - ink * 0.3) + paint * (ink * style.metallic_ink * 1.2)

    skyward = up @ normals
    lit = (
        light.ambient * (1 - light.falloff * (1 - skyward)) * (1 + 0.375 * light.falloff * (up @ points - 1))
    )
    lit = lit + 0.25 * floor[:, None] * (1 - skyward)
    glints = np.zeros_like(albedo)
    for lamp in light.lamps:
        towards, tint = unit(np.array(lamp.direction)) @ rotation, np.array(lamp.colour, np.float32)[:, None]
        lit += tint * np.maximum(towards @ normals, 0)
        # The lamp is near enough for its reflection to fade across a flat face.
        halfway = unit(towards - ray)
        facing = np.minimum(halfway @ normals + 0.012 * ((towards + ray) @ points), 1)
        glints += tint * (np.exp((facing - 1) * style.polish) * (0.35 + (1 - skyward**8) * 1.3))
    colour = (
        albedo * lit + glints * sheen + light.glare * skyward**16 * (1 - ink * min(0.4 + style.dimple, 1))
    )

    layers = np.zeros((fine * fine, 6), np.float32)
    layers[hit] = (np.vstack([np.minimum(colour, 1.5), np.ones_like(ink), on_top, ink]) * cover).T
    sprite = layers.reshape(fine, fine, 6)
    if fine != side:
        halves = [
            cv2.resize(half, (side, side), interpolation=cv2.INTER_AREA) for half in np.dsplit(sprite, 2)
        ]
        sprite = np.dstack(halves)
    return Sprite(sprite[..., :3], sprite[..., 3], sprite[..., 4], sprite[..., 5])


def _axes(style: Style) -> Field:
    return style.shape[: len(style.shape) // 2, 2]


def _span(style: Style, starts: Field, rays: Field) -> tuple[Field, Field]:
    """How far along each ray it enters and leaves the sharp-edged solid."""
    speed = _axes(style) @ rays
    speed = np.where(np.abs(speed) < 1e-4, np.float32(1e-4), speed)
    middle, half = -(_axes(style) @ starts) / speed, 1 / np.abs(speed)
    return (middle - half).max(0), (middle + half).min(0)


def _trace(style: Style, to_camera: Field, side: int, pixel: float) -> tuple[Field, Field, Field]:
    """Which pixels see the die, the points that they see, and how much of each pixel is covered."""
    axis = (np.arange(side, dtype=np.float32) - (side - 1) / 2) * np.float32(pixel)
    x, y = np.tile(axis, side), np.repeat(axis, side)
    starts, ray = to_camera[0][:, None] * x + to_camera[1][:, None] * y, to_camera[2][:, None]
    enter, leave = _span(style, starts, ray)
    chord = style.ball**2 - x * x - y * y
    hit = np.flatnonzero((enter < leave) & (chord > 0))
    points = starts[:, hit] + ray * np.maximum(enter[hit], -np.sqrt(chord[hit]))
    for _ in range(_MARCHES):
        beyond = np.maximum(np.abs(_axes(style) @ points) - (1 - style.rounding), 0)
        gap = np.sqrt((beyond * beyond).sum(0)) - style.rounding
        gap = np.maximum(gap, np.sqrt((points * points).sum(0)) - style.ball)
        points += ray * (np.maximum(gap, 0) * 1.4)
    return hit, points, np.clip(1.3 - gap / pixel, 0, 1)


def _normals(style: Style, points: Field) -> Field:
    along = _axes(style) @ points
    flat = _axes(style).T @ (np.sign(along) * np.maximum(np.abs(along) - (1 - style.rounding), 0))
    flat /= np.sqrt((flat * flat).sum(0)) + 1e-6
    radius = np.sqrt((points * points).sum(0))
    ground = np.clip((radius - style.ball) * 14 + 1, 0.001, 1)
    normals: Field = flat + (points / radius - flat) * ground
    return normals


def _on_faces(style: Style, points: Field) -> tuple[Field, Field, Field]:
    faces = (points.T @ style.shape[:, 2].T).argmax(1)
    frames = style.shape[faces].T
    return faces, (frames[:, 0] * points).sum(0), (frames[:, 1] * points).sum(0)


def _marks(style: Style, faces: Field, across: Field, down: Field) -> Field:
    x, y = (np.clip((axis + 1) * (TILE / 2) - 0.5, 0, TILE - 1) for axis in (across, down))
    return _look_up(style.marks, x, y + (faces * TILE).astype(np.float32))


def _look_up(texture: Field, x: Field, y: Field) -> Field:
    # remap takes maps of under 32,768 pixels a side, so fold the list into rows.
    count = len(x)
    maps = np.zeros((2, -(-count // 256) * 256), np.float32)
    maps[:, :count] = x, y
    rows = maps.reshape(2, -1, 256)
    found = cv2.remap(texture, rows[0], rows[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    return np.ascontiguousarray(found.reshape(-1, 3)[:count].T)


def _see_through(style: Style, body: Field, points: Field, normals: Field, ray: Field, floor: Field) -> Field:
    """The body of a translucent die, with the pips of its far faces showing through."""
    cosine = -(ray @ normals)
    inside = _BEND * ray[:, None] + (_BEND * cosine - np.sqrt(1 - _BEND**2 * (1 - cosine**2))) * normals
    reached = points + inside * _span(style, points, inside)[1]
    faces, across, down = _on_faces(style, reached)
    far_ink = _marks(style, faces, across, down)[0]
    # A wall met at a slant is a mirror, and shows the pips of the next face too.
    wall = style.shape[faces, 2].T
    slant = (inside * wall).sum(0)
    mirrored = inside - 2 * slant * wall
    beyond = _marks(style, *_on_faces(style, reached + mirrored * _span(style, reached, mirrored)[1]))[0]
    far_ink = np.maximum(far_ink, beyond * (slant < 0.75) * 0.8)
    walls = 0.55 + 0.3 * np.cos(faces * 2.4).astype(np.float32)
    behind = (0.25 + 0.9 * floor[:, None]) * walls
    behind += (style.inks[faces].T - behind) * (far_ink * 0.9)
    seen: Field = body * (1 + style.clear * (behind * 1.25 - 1)) + far_ink * (0.12 * style.clear)
    return seen
