"""Lays out the numerals of any kind of die. Lengths on a face are in radii of the circle that fits it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.kinds import faces_of
from vision.reading.marks import LOGO, marks_for
from vision.reading.reading import Sides
from vision.render import markings
from vision.render.lettering import Lettering, any_lettering
from vision.render.markings import Fonts
from vision.render.noise import Field
from vision.render.ornament import Ornament, any_ornament, crest
from vision.render.shapes import Shape, renumbered, shape_of


@dataclass(frozen=True)
class Layout:
    height: float
    widest: float
    lift: float = 0  # up the face
    turn: float = 0  # clockwise, in radians


@dataclass(frozen=True, eq=False)
class Printing:
    """A shape and what is on its faces."""

    sides: Sides
    shape: Shape
    marks: Field  # as `markings` describes them
    shown: tuple[str, ...]  # one of `marks.MARKS` for each face
    layout: Layout
    is_ornate: bool = False


_PLAIN: dict[Sides, Layout] = {
    4: Layout(0.8, 0.7, 0.85),
    6: Layout(1.1, 1.4),
    8: Layout(1.3, 1.4),
    10: Layout(1.25, 1.4),
    100: Layout(1, 1.6),
    12: Layout(1, 1.4),
    20: Layout(1.15, 1.7),
    "F": Layout(1.1, 2),
}


def plain_printing(sides: Sides, logo: Field | None = None) -> Printing:
    """A `logo`, which is a tile of ink, goes on the last face."""
    shown = _usual_marks(sides) if logo is None else [*_usual_marks(sides)[:-1], LOGO]
    return _printed(sides, shape_of(sides), shown, _PLAIN[sides], Lettering(), logo=logo)


def any_printing(rng: Generator, sides: Sides, fonts: Fonts, ornate: float = 0.45) -> Printing:
    """`ornate` is the share of dice that have more on their faces than numerals."""
    shape = shape_of(sides, float(rng.choice([0.88, 0.95, 1, 1.05, 1.15])) if sides in (10, 100) else 1)
    shape, shown, layout = renumbered(rng, shape), _usual_marks(sides), _any_layout(rng, sides)
    if sides == 6 and rng.random() < 0.4:
        pips = tuple("•" * face for face in range(1, 7))
        return Printing(sides, shape, markings.any_pips(rng), pips, layout)
    if sides == 10 and rng.random() < marks_for(10, 10)["10"]:
        shown[-1] = "10"
    lettering, ornament = any_lettering(rng, fonts), None
    if sides in (6, 8) and rng.random() < 0.5:  # which have no 9
        lettering = replace(lettering, dot="")
    if rng.random() < ornate * (0.25 if sides == 4 else 1):
        layout, ornament = _ornamented(rng, sides, shape, layout, fonts)
    logo = None
    if sides not in (4, "F") and rng.random() < 0.2:
        shown[rng.choice([0, -1])] = LOGO
        logo = markings.emblem(rng, fonts)[..., 0]
    return _printed(sides, shape, shown, layout, lettering, ornament, logo)


def _usual_marks(sides: Sides) -> list[str]:
    shown = [str(face) if sides == 6 else next(iter(marks_for(sides, face))) for face in faces_of(sides)]
    return shown + shown[::-1] if sides == "F" else shown


def _any_layout(rng: Generator, sides: Sides) -> Layout:
    plain, chance = _PLAIN[sides], rng.random()
    height, lift = plain.height * rng.uniform(0.65, 1.28), rng.uniform(-0.1, 0.15)
    match sides:
        case 4 if chance < 0.35:  # numbered at the base
            return Layout(rng.uniform(0.5, 0.72), 0.6, rng.uniform(-0.6, -0.5))
        case 4:
            return Layout(rng.uniform(0.55, 0.95), 0.7, rng.uniform(0.7, 1.05))
        case 100 if chance < 0.55:  # along the face, which is longer than it is wide
            return Layout(rng.uniform(0.85, 1.35), 2.1, rng.uniform(0, 0.3), rng.choice([1, -1]) * np.pi / 2)
        case 10 | 100:
            lift = rng.uniform(-0.15, 0.35)
        case 6 | "F":
            lift *= 0.3
    upside_down = rng.random() < {10: 0.06, 100: 0.06, 12: 0.3}.get(len(faces_of(sides)), 0.025)
    return Layout(height, plain.widest * rng.uniform(0.85, 1.08), lift, np.pi * upside_down)


def _ornamented(
    rng: Generator, sides: Sides, shape: Shape, layout: Layout, fonts: Fonts
) -> tuple[Layout, Ornament]:
    axis = ((np.arange(2 * _tile(shape)) + 0.5) / _tile(shape) - 1) * shape.reach
    places = axis[None, :] + 1j * axis[:, None]
    if sides not in (4, "F") and rng.random() < (0.05 if sides == 20 else 0.2):
        lift = rng.uniform(0.55, 1.4 if sides in (8, 10, 100) else 0.7)
        middle = np.abs(places + 1j * (shape.rise - rng.uniform(0, 0.35) * shape.room)) / shape.room
        return Layout(rng.uniform(0.5, 0.8), 0.95, lift), crest(rng, fonts, middle / rng.uniform(0.5, 0.9))
    if sides != 4:
        smaller = rng.uniform(0.75, 1)
        layout = replace(layout, height=layout.height * smaller, widest=layout.widest * smaller)
    corners = shape.outline @ [1, 1j]
    along = (np.roll(corners, 1) - corners) / np.abs(np.roll(corners, 1) - corners)
    inside = ((places[..., None] - corners) / along).imag.min(2)
    apart = np.abs(places + 1j * (shape.rise + layout.lift * shape.room * (sides != 4)))
    high = layout.height * shape.room
    return layout, any_ornament(rng, fonts, inside / high, apart / high, 1 / layout.height)


def _tile(shape: Shape) -> int:
    return {4: 96, 12: 56, 20: 52}.get(len(shape.frames), 72)


def _printed(
    sides: Sides,
    shape: Shape,
    shown: list[str],
    layout: Layout,
    lettering: Lettering,
    ornament: Ornament | None = None,
    logo: Field | None = None,
) -> Printing:
    tiles = []
    for (across, down, _), mark in zip(shape.frames, shown, strict=True):
        if sides == 4:  # each corner goes by the face opposite it
            thirds = np.arange(3) * 2 * np.pi / 3
            opposite = [(shape.normals @ (np.sin(t) * across - np.cos(t) * down)).argmin() for t in thirds]
            sheets = [lettering.ink(str(face + 1), dotted=False) for face in opposite]
            tile = np.max([_placed(*each, shape, layout) for each in zip(sheets, thirds, strict=True)], 0)
        else:
            sheet = _sheet(logo) if logo is not None and mark == LOGO else lettering.ink(mark, dotted=True)
            tile = _placed(sheet, 0, shape, layout)
        tiles.append(ornament.round(tile) if ornament else tile)
    ink = cv2.resize(np.vstack(tiles), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) / np.float32(255)
    return Printing(sides, shape, markings.engraved(ink, 0.7), tuple(shown), layout, ornament is not None)


def _sheet(logo: Field) -> Field:
    return np.pad(cv2.resize(logo, (80, 80)) * 255, 32).astype(np.uint8)


def _placed(sheet: Field, spin: float, shape: Shape, layout: Layout) -> Field:
    """A sheet of lettering on a tile of twice the final size."""
    pixels = _tile(shape) / shape.reach * shape.room
    tall = layout.height * pixels / (len(sheet) / 3)
    wide = min(tall, layout.widest * pixels / max(1, cv2.boundingRect(sheet)[2]))
    cos, sin = np.cos(spin + layout.turn), np.sin(spin + layout.turn)
    move = np.array([[cos, -sin], [sin, cos]]) * [wide, tall]
    up = np.array([np.sin(spin), -np.cos(spin)]) * (layout.lift + shape.rise / shape.room) * pixels
    shift = _tile(shape) - 0.5 + up - move.sum(1) * (len(sheet) - 1) / 2
    return cv2.warpAffine(sheet, np.column_stack([move, shift]), (2 * _tile(shape),) * 2)
