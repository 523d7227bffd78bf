"""Makes training scenes of every kind of die."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vision.reading.mark_reader import D4_VIEW_RISE, D4_VIEW_ROOMS, VIEW_ROOMS
from vision.reading.marks import LOGO, MARKS
from vision.reading.reading import CUBES, EVERY_KIND, WIDTH, Picture, Sides
from vision.render import lens
from vision.render.backdrop import any_surface
from vision.render.noise import Field, log_uniform, mix, rough
from vision.render.printing import Printing, any_printing
from vision.render.scene import Placed, View, centre_of
from vision.render.shapes import UP, resting
from vision.render.style import Style, any_finish, any_style
from vision.training import clutter
from vision.training.arrangement import Lying
from vision.training.medals import lay_medal
from vision.training.rows import COLUMNS, KIND, LEAN_X, LEAN_Y, MARK, POSE, SIDE, SIDES, SIZE, UNJUDGED, X, Y
from vision.training.scenes import Materials, SceneMaker

_SHARES = np.array([13, 9, 9, 15, 9, 12, 22, 11]) / 100  # of EVERY_KIND
_LEGIBLE, _BARE, _TUCKED = 2.6, 0.2, 0.25
_NARROWER: dict[Sides | None, float] = {4: 0.7, 6: 0.92, 8: 0.9, 10: 0.9, 100: 0.9, "F": 0.92}
_AROUND = np.array([np.cos(np.arange(8) * np.pi / 8), np.sin(np.arange(8) * np.pi / 8)])


class KindsSceneMaker(SceneMaker):
    real_sizes = 24, 85
    on_coasters = 0.02
    walled = 0

    def __init__(self, rng: Generator, materials: Materials) -> None:
        super().__init__(rng, materials)
        self._printings: dict[Sides, Printing] = {}

    def _rendered(self) -> tuple[Picture, Field, Field]:
        rng = self._rng
        size = rng.uniform(48, 78) if rng.random() < 0.86 else log_uniform(rng, 26, 46)
        if rng.random() < _BARE:
            return self._bare(), np.zeros((0, COLUMNS), np.float32), np.zeros((SIDE, SIDE), np.float32)
        light, view = lens.any_light(rng), _any_view(rng)
        if (ground := rng.random()) < 0.08:  # a light box, or paper that the camera has over-exposed
            picture = np.full((SIDE, SIDE, 3), 255, np.uint8)
            light = replace(light, shadow=light.shadow * rng.random() * 0.4)
        elif ground < 0.5:
            picture = any_surface(rng, SIDE) if ground > 0.15 else self._camouflage(size, light)
        else:
            picture = self._backdrop(size)
        pool = _any_kind(rng) if rng.random() < 0.3 else None  # of one kind, whose dice may lie closer
        places = _places(rng, size, _NARROWER.get(pool, 1))
        dice = [self._die(pool or _any_kind(rng), x, y, size) for x, y in places]
        if rng.random() < _TUCKED:
            for lying, _ in dice[:3]:
                dice += self._d4_against(lying.die, [each.die for each, _ in dice])
        self._styles = self._styles[1:] + self._styles[:1]
        if rng.random() < 0.2:
            self._styles[-1] = any_style(rng, self._materials.fonts)
        showing = self._draw(picture, [lying for lying, _ in dice], view, light, size)
        picture = lens.photographed(rng, picture, size * (0.5 if rng.random() < 0.5 else 0.33))
        rows = []
        for lying, printing in dice:
            if (seen := showing.row(lying, view)) is not None:
                row = _row(rng, lying, printing, view)
                faint = MARKS[int(row[MARK])] != " " and showing.legibility(picture, seen) < _LEGIBLE
                row[KIND] = 1 if seen[KIND] == lying.kind and not (faint and rng.random() < 0.9) else UNJUDGED
                rows.append(row)
        return picture, np.reshape(rows, (-1, COLUMNS)), np.zeros((SIDE, SIDE), np.float32)

    def _real(self) -> tuple[Picture, Field, Field]:
        """No photos of Fate dice may be learnt from, so some real d6 are painted as such."""
        picture, rows, parts = super()._real()
        if self._rng.random() < 0.4 and (rows[:, SIDES] == EVERY_KIND.index(6) + 1).all():
            for row in rows:
                _paint_as_fate(self._rng, picture, row)
        return picture, rows, parts

    def _bare(self) -> Picture:
        """No dice, but things of their size. Ornate dice and blank ones leave little that isn't like one."""
        rng, size = self._rng, self._rng.uniform(25, 80)
        picture = self._backdrop(size)
        for _ in range(rng.integers(1, 3)):
            lay = lay_medal if rng.random() < 0.35 else clutter.scatter
            lay(rng, picture, size, self._materials.fonts)
        return lens.photographed(rng, picture, size * 0.5)

    def _die(self, sides: Sides, x: float, y: float, size: float) -> tuple[Lying, Printing]:
        rng = self._rng
        if sides not in self._printings or rng.random() < 0.2:  # printing costs more than drawing
            self._printings[sides] = any_printing(rng, sides, self._materials.fonts)
        printing = self._printings[sides]
        style = any_finish(rng, self._styles[-1 if rng.random() < 0.4 else rng.integers(6)], printing)
        face = int(rng.integers(len(printing.shown))) + 1
        for hard, share in (LOGO, 0.25), (" ", 0.4):
            if hard in printing.shown and rng.random() < share:
                face = printing.shown.index(hard) + 1
        rotation = resting(face, rng.uniform(0, 2 * np.pi), style.shape)
        die = Placed(style, x, y, size * rng.uniform(0.92, 1.06), rotation, cut=int(rng.integers(10_000)))
        return Lying(die, face + len(MARKS)), printing

    def _d4_against(self, die: Placed, dice: Sequence[Placed]) -> list[tuple[Lying, Printing]]:
        """If there is room. Its sloping side slides under another die, so they lie closer than any others."""
        rng = self._rng
        for bearing in rng.uniform(0, 2 * np.pi, 6):
            way = np.array([np.cos(bearing), np.sin(bearing), 0])
            x, y = (die.x, die.y) + way[:2] * die.size * rng.uniform(0.72, 1.1)
            is_free = all(math.dist((x, y), (it.x, it.y)) > 0.9 * die.size for it in dice if it is not die)
            if is_free and max(abs(x - SIDE / 2), abs(y - SIDE / 2)) < SIDE / 2 - die.size / 2:
                lying, printing = self._die(4, x, y, die.size)
                d4, shape = lying.die, printing.shape
                turns = [
                    resting(lying.kind - len(MARKS), turn, shape) for turn in rng.uniform(0, 2 * np.pi, 3)
                ]
                side_on = max(turns, key=lambda rotation: (shape.corners @ rotation.T @ way).min())
                style = _of_one_set(d4.style, die.style) if rng.random() < 0.75 else d4.style
                return [(replace(lying, die=replace(d4, rotation=side_on, style=style)), printing)]
        return []


def _of_one_set(style: Style, other: Style) -> Style:
    inks = np.resize(other.inks[0], style.inks.shape)
    return replace(style, body=other.body, inks=inks, gloss=other.gloss, clear=other.clear, metal=other.metal)


def _paint_as_fate(rng: Generator, picture: Picture, row: Field) -> None:
    down, across = (np.indices((SIDE, SIDE)) - row[[Y, X], None, None]) / row[SIZE]
    face = np.clip((0.52 - np.hypot(across, down)) * 14, 0, 1)
    if not (face == 1).any():
        return
    body = np.median(picture[face == 1], 0)
    painted = mix(picture, body * (1 + 0.04 * rough(rng, (SIDE, SIDE), row[SIZE] / 2))[..., None], face)
    along = (across + 1j * down) * np.exp(1j * rng.uniform(0, np.pi))
    length, width, ink = rng.uniform(0.2, 0.32), rng.uniform(0.04, 0.08), rng.uniform(0, 70, 3)
    for bar in (along, along * 1j)[: rng.choice([0, 0, 1, 2])]:
        inside = np.minimum(length - abs(bar.real), width - abs(bar.imag)) * row[SIZE]
        painted = mix(painted, ink if body.mean() > 140 else 255 - ink, inside * 0.6 + 0.5)
    picture[:] = painted.clip(0, 255)
    row[SIDES] = EVERY_KIND.index("F") + 1


def _any_kind(rng: Generator) -> Sides:
    return EVERY_KIND[rng.choice(len(EVERY_KIND), p=_SHARES)]


def _any_view(rng: Generator) -> View:
    """Past 21° a d20's neighbouring face looks more like the top than the top does, so that is rare."""
    chance = rng.random()
    tilt, bearing = min(abs(rng.normal(0, 11)), 24), rng.uniform(0, 360)
    if chance < 0.1:
        tilt, bearing = rng.uniform(18, 48), rng.normal(-90, 15)
    elif chance < 0.2:
        tilt = rng.uniform(12, 34)
    slope, angle = np.tan(np.radians(tilt)), np.radians(bearing)
    return View((SIDE / 2, SIDE / 2), rng.uniform(1500, 5000), (slope * np.cos(angle), slope * np.sin(angle)))


def _places(rng: Generator, size: float, narrower: float) -> list[tuple[float, float]]:
    places: list[tuple[float, float]] = []
    apart, most = size * narrower * rng.uniform(1.15, 1.4), rng.choice([1, 4, 7], p=[0.05, 0.35, 0.6])
    for x, y in (size * 0.62 + rng.beta(0.25, 0.25, (40, 2)) * (SIDE - size * 1.24)).tolist():
        if len(places) < most and all(math.dist((x, y), other) > apart for other in places):
            places.append((x, y))
    return places


def _row(rng: Generator, lying: Lying, printing: Printing, view: View) -> Field:
    die, shape, layout = lying.die, printing.shape, printing.layout
    face, to_camera = lying.kind - len(MARKS) - 1, view.at(die.x, die.y) @ die.rotation
    frames, up, pixels = shape.frames @ to_camera.T, view.at(die.x, die.y) @ UP, die.size * shape.depth / 2
    across, down, outward = frames[face]
    rise, rooms, turn = shape.rise + layout.lift * shape.room, VIEW_ROOMS, layout.turn
    if printing.sides == 4:  # any side will do that shows well enough
        facing = np.maximum(-frames[:, 2, 2].astype(float), 0) ** 5
        outward = frames[rng.choice(4, p=facing / facing.sum()), 2]
        down = (outward / 3 - up) * 3 / 8**0.5
        across, rise, rooms, turn = np.cross(outward, down), D4_VIEW_RISE * shape.room, D4_VIEW_ROOMS, 0
    elif "•" in printing.shown[face]:
        rise = 0
    centre, row = np.rint(centre_of(die, view)), np.zeros(COLUMNS, np.float32)
    if printing.sides in CUBES:
        row[[X, Y, SIZE]] = *(centre + outward[:2] * pixels), die.size
    else:
        width = np.ptp((shape.corners @ to_camera.T)[:, :2] @ _AROUND, axis=0).mean() * pixels
        row[[X, Y, SIZE]] = *centre, width * min(1, die.style.ball / shape.radius) * 0.97 / WIDTH
    row[[LEAN_X, LEAN_Y]] = up[:2]
    row[[SIDES, MARK]] = EVERY_KIND.index(printing.sides) + 1, MARKS.index(printing.shown[face])
    row[POSE] = (
        *(centre + (outward - down * rise)[:2] * pixels),
        rooms * shape.room * pixels,
        turn + math.atan2(across[1] - down[0], across[0] + down[1]),
        *outward[:2] / (np.hypot(*outward[:2]) + 1e-9) * math.acos(min(1, -outward[2])),
    )
    return row
