"""Casts rays at one die. Vectors are columns in the die's own frame, with its faces 1 from the centre."""

from dataclasses import dataclass

import cv2
import numpy as np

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
    size *= style.shape.depth
    side = 2 * int(size / 2 * min(style.ball, style.shape.radius + 0.008)) + 3
    # A d4's sides are seen so steeply that their numerals fall between the pixels.
    fine = max(side, min(2 * side, 176 if len(style.shape.frames) == 4 else 56))
    pixel = 2 / size * side / fine
    ray = to_camera[2]
    hit, points, cover = _trace(style, to_camera, fine, pixel)
    normals = _normals(style, points)
    faces, frames = _on_faces(style, points)
    marks = _marks(style, points, faces, frames)
    up = UP @ rotation
    top = (style.shape.normals @ up).argmax()
    on_top = (faces == top) & (style.shape.normals[top] @ normals > 0.85)
    normals += style.dimple * (frames[0] * marks[1] + frames[1] * marks[2])
    normals /= np.sqrt((normals * normals).sum(0))

    where = _ONTO_SWATCH @ points * style.shape.depth + np.array(
        [[cut * 37 % 192], [cut * 61 % 191]], np.float32
    )
    body = _look_up(style.body, where[0], where[1])
    if style.clear:
        body = _see_through(style, body, points, normals, ray, floor)
    ink, paint = marks[0], style.inks.T.take(faces, 1)
    if style.rim:  # a gilded hollow is pale where it mirrors the room, and deep at its edge
        paint = paint ** (1 + style.rim * (1.9 * (marks[1] ** 2 + marks[2] ** 2) - 0.6))
    albedo = body + (paint - body) * (ink * style.painted)
    # Less light reaches a hollow.
    albedo *= 1 - 0.22 * min(max(style.dimple, 0), 1) * ink * (1.3 - style.painted)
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
    if style.mirror or style.metal:
        colour = _reflecting(style, colour, albedo, normals, ray, up, floor, cut)

    layers = np.zeros((fine * fine, 6), np.float32)
    layers[hit] = (np.vstack([np.minimum(colour, 1.5), np.ones_like(ink), on_top, ink]) * cover).T
    sprite = layers.reshape(fine, fine, 6)
    if fine != side:
        halves = [
            cv2.resize(half, (side, side), interpolation=cv2.INTER_AREA) for half in np.dsplit(sprite, 2)
        ]
        sprite = np.dstack(halves)
    return Sprite(sprite[..., :3], sprite[..., 3], sprite[..., 4], sprite[..., 5])


def _span(style: Style, starts: Field, rays: Field) -> tuple[Field, Field]:
    """How far along each ray it enters and leaves the sharp-edged solid."""
    speed = style.shape.normals @ rays
    speed = np.where(np.abs(speed) < 1e-4, np.float32(1e-4), speed)
    crossing, never = (1 - style.shape.normals @ starts) / speed, np.float32(1e6)
    return (crossing - never * (speed > 0)).max(0), (crossing + never * (speed < 0)).min(0)


def _trace(style: Style, to_camera: Field, side: int, pixel: float) -> tuple[Field, Field, Field]:
    """Which pixels see the die, the points that they see, and how much of each pixel is covered."""
    axis = (np.arange(side, dtype=np.float32) - (side - 1) / 2) * np.float32(pixel)
    x, y = np.tile(axis, side), np.repeat(axis, side)
    starts, ray = to_camera[0][:, None] * x + to_camera[1][:, None] * y, to_camera[2][:, None]
    enter, leave = _span(style, starts, ray)
    chord = style.ball**2 - x * x - y * y
    hit = np.flatnonzero((enter < leave) & (chord > 0))
    points = starts.take(hit, 1) + ray * np.maximum(enter[hit], -np.sqrt(chord[hit]))
    gaps, short = np.zeros(len(hit), np.float32), np.arange(len(hit))
    for _ in range(_MARCHES):  # on from the sharp solid to the rounded one, where they differ
        marching = points.take(short, 1)
        beyond = np.maximum(style.shape.normals @ marching - (1 - style.rounding), 0)
        gap = np.sqrt((beyond * beyond).sum(0)) - style.rounding
        gaps[short] = gap = np.maximum(gap, np.sqrt((marching * marching).sum(0)) - style.ball)
        short, gap = short[gap > 1e-4], gap[gap > 1e-4]
        points[:, short] += ray * (gap * 1.4)
    return hit, points, np.clip(1.3 - gaps / pixel, 0, 1)


def _normals(style: Style, points: Field) -> Field:
    flat = style.shape.normals.T @ np.maximum(style.shape.normals @ points - (1 - style.rounding), 0)
    flat /= np.sqrt((flat * flat).sum(0)) + 1e-6
    radius = np.sqrt((points * points).sum(0))
    ground = np.clip((radius - style.ball) * 14 + 1, 0.001, 1)
    normals: Field = flat + (points / radius - flat) * ground
    return normals


def _on_faces(style: Style, points: Field) -> tuple[Field, Field]:
    """Each point's face, and that face's across, down and outward directions."""
    faces = (points.T @ style.shape.normals.T).argmax(1)
    return faces, style.shape.frames.transpose(1, 2, 0).take(faces, 2)


def _marks(style: Style, points: Field, faces: Field, frames: Field) -> Field:
    tile = style.marks.shape[1]
    x, y = np.clip(((frames[:2] * points).sum(1) / style.shape.reach + 1) * (tile / 2) - 0.5, 0, tile - 1)
    return _look_up(style.marks, x, y + (faces * tile).astype(np.float32))


def _reflecting(
    style: Style, colour: Field, albedo: Field, normals: Field, ray: Field, up: Field, floor: Field, cut: int
) -> Field:
    """Each face mirrors another part of the room, and those seen at a slant mirror the floor."""
    facing = -(ray @ normals)
    bounce = ray[:, None] + 2 * facing * normals
    waves = np.cos(np.arange(6, dtype=np.float32).reshape(2, 3) * (cut % 977) + cut % 31) * 3
    room = np.exp(1.1 * np.sin(waves @ bounce + cut % 7).sum(0)) * 0.07
    seen = room + (floor[:, None] - room) * np.clip(0.5 - 3 * (up @ bounce), 0, 1)
    colour = colour + (albedo * (0.3 + 2.2 * np.minimum(seen, 0.6)) - colour) * style.metal
    mirrored: Field = colour + seen * style.mirror * (0.4 + 1.3 * np.clip(1 - facing, 0, 1) ** 2) * (
        1 - colour
    )
    return mirrored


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
    faces, frames = _on_faces(style, reached)
    far_ink = _marks(style, reached, faces, frames)[0]
    # A wall met at a slant is a mirror, and shows the pips of the next face too.
    wall = frames[2]
    slant = (inside * wall).sum(0)
    mirrored = inside - 2 * slant * wall
    next_reached = reached + mirrored * _span(style, reached, mirrored)[1]
    beyond = _marks(style, next_reached, *_on_faces(style, next_reached))[0]
    far_ink = np.maximum(far_ink, beyond * (slant < 0.75) * 0.8)
    walls = 0.55 + 0.3 * np.cos(faces * 2.4).astype(np.float32)
    behind = (0.25 + 0.9 * floor[:, None]) * walls
    behind += (style.inks[faces].T - behind) * (far_ink * 0.9)
    seen: Field = body * (1 + style.clear * (behind * 1.25 - 1)) + far_ink * (0.12 * style.clear)
    return seen
