"""Makes labelled training scenes: rendered dice, real dice, and things that are neither."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.render import lens
from vision.render.backdrop import any_surface, felt
from vision.render.markings import Fonts
from vision.render.noise import Field, log_uniform
from vision.render.scene import Placed, View, draw_die, draw_shadow, far_to_near
from vision.render.shapes import CUBE, UP, resting, turned
from vision.render.style import Style, any_polyhedron, any_style, with_emblem
from vision.training import clutter
from vision.training.photos import Photo, cut, pick
from vision.training.rows import (
    COLUMNS,
    KIND,
    LARGEST,
    NO_PLAIN_FACE,
    NOT_A_DIE,
    ROWS,
    SIDE,
    SIZE,
    SMALLEST,
    STACKED,
    UNJUDGED,
    X,
    Y,
)

_LEGIBLE = 2.2


@dataclass(frozen=True)
class Materials:
    photos: Sequence[Photo] = ()
    backdrops: Sequence[Photo] = ()
    props: Sequence[Picture] = ()
    fonts: Fonts = field(default_factory=Fonts)


class SceneMaker:
    def __init__(self, rng: Generator, materials: Materials) -> None:
        self._rng, self._materials = rng, materials
        self._styles = [any_style(rng, materials.fonts) for _ in range(6)]

    def make(self) -> tuple[Picture, Field]:
        """A scene and its table, as `rows` describes them."""
        rng = self._rng
        if self._materials.photos and rng.random() < 0.12:
            picture, rows = cut(rng, pick(rng, self._materials.photos), near_a_die=True)
            bodies = np.zeros((SIDE, SIDE), np.float32)
            if rng.random() < 0.4:
                picture = lens.photographed(rng, picture, min(rows[:, SIZE], default=20) * 0.7)
        else:
            size = log_uniform(rng, SMALLEST + 1, LARGEST) if rng.random() < 0.42 else rng.uniform(19, 36)
            size = log_uniform(rng, LARGEST, 260) if rng.random() < 0.03 else size
            picture = self._backdrop(size)
            rows, bodies, inks = self._draw(picture, size)
            picture = lens.photographed(rng, picture, min(size, LARGEST))
            for index in np.flatnonzero(rows[:, KIND] > NOT_A_DIE):
                # A few illegible dice teach doubt. Many would waste the training, and teach it to see ghosts.
                if _legibility(picture, bodies, inks, rows[index]) < _LEGIBLE and rng.random() < 0.8:
                    rows[index, KIND] = UNJUDGED
        if len(rows) > ROWS:
            return self.make()
        inside = (SIDE / 2 - np.abs(rows[:, [X, Y]] - SIDE / 2).max(1)) / rows[:, SIZE]
        is_die = rows[:, KIND] != NOT_A_DIE
        rows[is_die & (inside < 0.36), KIND] = UNJUDGED
        rows[is_die & (inside < 0.25) & (inside > 0.18), KIND] = NO_PLAIN_FACE
        table = np.zeros((ROWS, COLUMNS), np.float32)
        table[: len(rows)] = rows
        return np.dstack([picture, (bodies * 255).astype(np.uint8)]), table

    def _backdrop(self, size: float) -> Picture:
        rng, kind = self._rng, self._rng.random()
        picture = any_surface(rng, SIDE) if kind > 0.28 else None
        while picture is None:
            sources = self._materials.photos if kind < 0.08 else self._materials.backdrops
            if not sources:
                picture = any_surface(rng, SIDE)
                break
            square, dice = cut(rng, sources[int(rng.integers(len(sources)))], near_a_die=False)
            picture = None if len(dice) else square
        if rng.random() < 0.06:  # felt the colour of the dice
            blue, green, red = self._styles[-1].body.mean((0, 1)) * rng.uniform(150, 255)
            picture = felt(rng, SIDE, SIDE, (red, green, blue))
        for _ in range(rng.choice([0, 0, 1, 1, 3])):
            clutter.scatter(rng, picture, min(size, LARGEST), self._materials.fonts)
        props = self._materials.props
        for _ in range(rng.choice([0, 0, 0, 1, 3]) if props else 0):
            clutter.lay(rng, picture, min(size, LARGEST), props[int(rng.integers(len(props)))])
        return picture

    def _view(self) -> View:
        """Mostly overhead. A steep camera is held upright, so its dice lean towards the picture's top."""
        rng = self._rng
        if rng.random() < 0.17:
            tilt, bearing = rng.uniform(20, 47), rng.normal(-90, 13)
        else:
            tilt, bearing = min(35, abs(rng.normal(0, 20))), rng.uniform(0, 360)
        slope, angle = np.tan(np.radians(tilt)), np.radians(bearing)
        return View(
            (SIDE / 2, SIDE / 2), rng.uniform(700, 3000), (slope * np.cos(angle), slope * np.sin(angle))
        )

    def _places(self, size: float, view: View) -> list[tuple[Field, float]]:
        """Where dice lie and how they are turned: apart, in heaps, or pushed flush into rows."""
        rng = self._rng
        foreshortened = view.at(*view.centre)[:2, :2]
        most = int(np.clip((SIDE / size) ** 2 / 2.2, 1, 14))
        wanted, crowding = (
            rng.integers(most // 2, most + 1) * (rng.random() > 0.14),
            rng.choice([0, 0.5, 0.9]),
        )
        places: list[tuple[Field, float]] = []
        for _ in range(wanted * 4):
            if len(places) == wanted:
                break
            place, turn = rng.uniform(-1, 1, 2) * max(SIDE / 2 - size * 0.45, 50), rng.uniform(0, 2 * np.pi)
            if places and rng.random() < crowding:
                other, other_turn = places[rng.integers(len(places))]
                bearing, gap = rng.uniform(0, 2 * np.pi), rng.uniform(1.15, 1.45)
                if rng.random() < 0.5:
                    bearing, turn = other_turn + rng.integers(4, size=2) * np.pi / 2 + rng.normal(0, 0.05, 2)
                    gap = rng.uniform(1.01, 1.1)
                place = other + np.array([np.cos(bearing), np.sin(bearing)]) * gap * size
            if np.abs(place).max() < SIDE * 0.55 and not any(
                _collide((place - other) / size, turn, other_turn) for other, other_turn in places
            ):
                places.append((place, turn))
        return [(foreshortened @ place + SIDE / 2, turn) for place, turn in places]

    def _dice(self, size: float, view: View) -> dict[Placed, int]:
        """The dice of a scene, each with its kind."""
        rng, fonts = self._rng, self._materials.fonts
        mixed = rng.choice([0, 0.3, 1, 1])
        # Stacks of tiny dice, or seen from the side, look too like one die to teach anything.
        stacking = rng.choice([0, 0.2, 0.7]) * (size > 27 and np.hypot(*view.lean) < 0.42)
        dice = {}
        for (x, y), turn in self._places(size, view):
            style: Style = self._styles[rng.integers(len(self._styles)) if rng.random() < mixed else -1]
            face, odd = int(rng.integers(1, 7)), rng.random()
            own_size = size * (1 if style is self._styles[-1] else rng.uniform(0.8, 1.04))
            die = Placed(style, x, y, own_size, resting(face, turn), cut=int(rng.integers(10_000)))
            if odd < 0.045:
                style = any_polyhedron(rng, fonts)
                die = replace(
                    die, style=style, rotation=resting(face, turn, style.shape), size=own_size * 0.95
                )
                face = NOT_A_DIE
            elif odd < 0.07:
                die, face = replace(die, style=with_emblem(rng, style, face, fonts)), NO_PLAIN_FACE
            elif odd < 0.135:
                die, face = self._cocked(die, face, view)
            elif rng.random() < stacking:
                upper = int(rng.integers(1, 7))
                dice[self._on_top_of(die, upper)] = upper
            dice[die] = face
        return dice

    def _on_top_of(self, die: Placed, face: int) -> Placed:
        """A die on another, far enough off its centre for that one to show."""
        rng = self._rng
        shift = die.size * rng.uniform(0.25, 0.72) * np.exp(1j * rng.uniform(0, 2 * np.pi))
        style = die.style if rng.random() < 0.7 else self._styles[rng.integers(len(self._styles))]
        rotation = resting(face, rng.uniform(0, 2 * np.pi))
        size = die.size * rng.uniform(1, 1.12)
        return Placed(style, die.x + shift.real, die.y + shift.imag, size, rotation, lift=1, cut=die.cut + 1)

    def _cocked(self, die: Placed, face: int, view: View) -> tuple[Placed, int]:
        """A die that leans on something. A slight lean shows only beside other dice, so it keeps its face."""
        tip = self._rng.triangular(15, 45, 45)
        axis = CUBE[face - 1][self._rng.integers(2)] * self._rng.choice([-1, 1]) + self._rng.normal(0, 0.2, 3)
        tipping = turned(die.rotation @ axis, np.radians(tip))
        x, y, z = view.at(die.x, die.y) @ tipping @ UP
        seems = np.degrees(np.arccos(-z))
        if seems > 38:  # unless it might be a flat die under a steep camera
            face = UNJUDGED if y < -abs(x) or tip < 28 or seems > 56 else NO_PLAIN_FACE
        return replace(die, rotation=tipping @ die.rotation), face

    def _draw(self, picture: Picture, size: float) -> tuple[Field, Field, Field]:
        """Draw the dice. Returns their rows, and where their top faces' bodies and inks show."""
        rng = self._rng
        view, light = self._view(), lens.any_light(rng)
        kinds = self._dice(size, view)
        self._styles = [*self._styles[-11:], any_style(rng, self._materials.fonts)]
        for die in kinds:
            draw_shadow(picture, die, view, light)
        rows, areas = np.zeros((len(kinds), COLUMNS), np.float32), []
        (bodies, inks), owners = np.zeros((2, SIDE, SIDE), np.float32), np.full((SIDE, SIDE), -1)
        order, solids = far_to_near(list(kinds), view), owners.copy()
        for index, die in enumerate(order):
            if die.lift and rng.random() < 0.7:  # its shadow on the die below
                x, y = np.array([die.x, die.y]) + (view.at(die.x, die.y) @ UP)[:2] * die.size
                draw_shadow(picture, replace(die, x=x, y=y, lift=0), view, light)
            sprite, there, here = draw_die(picture, die, view, light)
            bodies[there] += (sprite.top * (1 - sprite.ink))[here] - bodies[there] * sprite.cover[here]
            inks[there] += (sprite.top * sprite.ink)[here] - inks[there] * sprite.cover[here]
            solids[there][sprite.cover[here] > 0.5] = index
            owners[there][sprite.cover[here] > 0.5] = -1
            owners[there][sprite.top[here] > 0.5] = index
            areas.append((sprite.top[here] > 0.5).sum())
            rows[index, :STACKED] = _row(die, kinds[die], view)
        if rng.random() < 0.07:
            cover = clutter.finger(rng, picture, min(size, LARGEST))
            owners[cover > 0.5] = -1
            bodies *= 1 - cover
        shown = (np.bincount(owners.ravel() + 1, minlength=len(rows) + 1)[1:] + 1) / (np.array(areas) + 1)
        is_die = rows[:, KIND] != NOT_A_DIE
        for row, die in zip(rows, order, strict=True):
            row[STACKED] = die.lift
            if die.lift and _showing_under(die, row, order, solids) < 0.27:
                row[KIND] = UNJUDGED
        rows[is_die & (shown < 0.9), KIND] = UNJUDGED
        rows[is_die & (shown < 0.75), KIND] = NO_PLAIN_FACE
        return rows[shown > 0.45], np.clip(bodies, 0, 1), inks


def _showing_under(upper: Placed, row: Field, dice: Sequence[Placed], solids: Field) -> float:
    """How much of the die under this one shows in its crop, in faces."""
    lower = np.argmin([np.hypot(die.x - upper.x, die.y - upper.y) + die.lift * SIDE for die in dice])
    down, across = np.nonzero(solids == lower)
    return float((np.hypot(across - row[X], down - row[Y]) < upper.size).sum() / upper.size**2)


def _legibility(picture: Picture, bodies: Field, inks: Field, row: Field) -> float:
    """How far the colour of a die's marks is from its body's, in the body's standard deviations."""
    left, top = np.maximum(row[[X, Y]] - row[SIZE] * 0.45, 0).astype(int)
    side = int(row[SIZE] * 0.9) + 1
    face = slice(top, top + side), slice(left, left + side)
    body, ink = picture[face][bodies[face] > 0.9], picture[face][inks[face] > 0.6]
    if len(body) < 4 or not len(ink):
        return 0
    apart = ink.mean(0) - body.mean(0)
    return float(np.sqrt(apart @ np.linalg.solve(np.cov(body.T) + np.eye(3) * 16, apart)))


def _collide(apart: Field, turn: float, other_turn: float) -> bool:
    """Whether two unit squares overlap by more than their rounded corners allow."""
    angles = np.array([turn, turn + np.pi / 2, other_turn, other_turn + np.pi / 2])
    needed = 0.5 + (abs(np.cos(turn - other_turn)) + abs(np.sin(turn - other_turn))) / 2
    return bool(np.abs(apart @ np.array([np.cos(angles), np.sin(angles)])).max() < 0.15 + needed * 0.82)


def _row(die: Placed, kind: int, view: View) -> tuple[float, ...]:
    frame = view.at(die.x, die.y)
    outwards = die.style.shape[:, 2] @ die.rotation.T
    top = frame @ outwards[(outwards @ UP).argmax()]
    x, y = np.array([die.x, die.y]) + die.size * (top[:2] / 2 + (frame @ UP)[:2] * (die.lift - 0.5))
    return x, y, die.size, kind, top[0], top[1], 1
