"""Makes labelled training scenes: rendered dice, real dice, and things that are neither."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading.reading import Picture
from vision.render import lens
from vision.render.backdrop import any_surface, felt
from vision.render.markings import Fonts
from vision.render.noise import Field, hsv, log_uniform
from vision.render.scene import View, draw_die, draw_shadow, far_to_near
from vision.render.shapes import UP
from vision.render.solid import Light
from vision.render.style import any_style
from vision.training import clutter
from vision.training.arrangement import Lying, any_dice, any_view
from vision.training.photos import LabelledPhoto, cut, pick
from vision.training.restaging import restaged
from vision.training.rows import (
    COLUMNS,
    EMBLEM,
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
from vision.training.showing import Showing
from vision.training.walls import behind_a_wall

_LEGIBLE = 2.2
_SUNNY = 0.22  # the share of scenes


@dataclass(frozen=True)
class Materials:
    photos: Sequence[LabelledPhoto] = ()
    backdrops: Sequence[LabelledPhoto] = ()
    props: Sequence[Picture] = ()
    fonts: Fonts = field(default_factory=Fonts)
    emblems: float = 0.025  # the share of d6 that show one


class SceneMaker:
    """Of d6, among which other dice are clutter."""

    real_sizes = 13, 64  # at which real dice are shown, in pixels
    on_coasters = 0.1
    walled = 0.3  # the share of scenes

    def __init__(self, rng: Generator, materials: Materials) -> None:
        self._rng, self._materials = rng, materials
        self._styles = [any_style(rng, materials.fonts) for _ in range(6)]

    def make(self) -> tuple[Picture, Field]:
        """A scene and its table, as `rows` describes them."""
        is_real = self._materials.photos and self._rng.random() < 0.2
        picture, rows, parts = self._real() if is_real else self._rendered()
        if len(rows) > ROWS:
            return self.make()
        # After the labels, since a shadow across a face would pass for a body in which the marks are lost.
        if self._rng.random() < _SUNNY:
            picture = lens.in_broken_sun(self._rng, picture, min(LARGEST, max(rows[:, SIZE], default=30)))
        inside = (SIDE / 2 - np.abs(rows[:, [X, Y]] - SIDE / 2).max(1)) / rows[:, SIZE]
        is_die = rows[:, KIND] != NOT_A_DIE
        rows[is_die & (inside < 0.36), KIND] = UNJUDGED
        rows[is_die & (inside < 0.25) & (inside > 0.18), KIND] = NO_PLAIN_FACE
        table = np.zeros((ROWS, COLUMNS), np.float32)
        table[: len(rows)] = rows
        return np.dstack([picture, np.rint((parts + 1) * 127.5).astype(np.uint8)]), table

    def _real(self) -> tuple[Picture, Field, Field]:
        rng = self._rng
        picture, rows = cut(rng, pick(rng, self._materials.photos), self.real_sizes, near_a_die=True)
        picture = restaged(rng, picture, rows)
        if len(rows) and rng.random() < self.walled:
            rows, _ = behind_a_wall(rng, picture, rows)
        if rng.random() < 0.65:
            picture = lens.photographed(rng, picture, min(rows[:, SIZE], default=20) * 0.6)
        return picture, rows, np.zeros((SIDE, SIDE), np.float32)

    def _rendered(self) -> tuple[Picture, Field, Field]:
        rng, fonts = self._rng, self._materials.fonts
        size = log_uniform(rng, SMALLEST + 1, LARGEST) if rng.random() < 0.42 else rng.uniform(19, 36)
        size = log_uniform(rng, LARGEST, 260) if rng.random() < 0.03 else size
        light, view = lens.any_light(rng), any_view(rng)
        if rng.random() < 0.13:
            light = replace(light, shadow=light.shadow * rng.random(), falloff=light.falloff * rng.random())
            picture = self._camouflage(size, light)
        else:
            picture = self._backdrop(size)
        dice = any_dice(rng, self._styles, fonts, size, view, self._materials.emblems)
        self._styles = [*self._styles[-11:], any_style(rng, fonts)]
        showing = self._draw(picture, dice, view, light, size)
        shown = (showing.row(lying, view) for lying in dice)
        rows = np.reshape([row for row in shown if row is not None], (-1, COLUMNS))
        if len(rows) and rng.random() < self.walled:
            rows, cover = behind_a_wall(rng, picture, rows)
            showing.hide(cover)
        picture = lens.photographed(rng, picture, min(size, LARGEST))
        for row in rows:
            # A few illegible dice teach doubt. Many would waste the training, and teach it to see ghosts;
            # an illegible stack or emblem would teach it that any muddle is one.
            least = _LEGIBLE * 1.6 if row[STACKED] or row[EMBLEM] else _LEGIBLE * (rng.random() < 0.8)
            if row[KIND] > NOT_A_DIE and showing.legibility(picture, row) < least:
                row[KIND] = UNJUDGED
        return picture, rows, showing.parts(dice)

    def _backdrop(self, size: float) -> Picture:
        rng, kind = self._rng, self._rng.random()
        picture = any_surface(rng, SIDE) if kind > 0.28 else None
        while picture is None:
            sources = self._materials.photos if kind < 0.08 else self._materials.backdrops
            if not sources:
                picture = any_surface(rng, SIDE)
                break
            square, dice = cut(
                rng, sources[int(rng.integers(len(sources)))], self.real_sizes, near_a_die=False
            )
            picture = None if len(dice) else square
        if rng.random() < 0.1:  # a tray's bright felt, whose colour bleeds into small dice
            blue, green, red = hsv(rng.random(), rng.uniform(0.5, 1), rng.uniform(0.3, 0.9)) * 255
            picture = felt(rng, SIDE, SIDE, (red, green, blue))
        for _ in range(rng.choice([0, 0, 1, 1, 3])):
            clutter.scatter(rng, picture, min(size, LARGEST), self._materials.fonts)
        props = self._materials.props
        for _ in range(rng.choice([0, 0, 0, 1, 3]) if props else 0):
            clutter.lay(rng, picture, min(size, LARGEST), props[int(rng.integers(len(props)))])
        return picture

    def _camouflage(self, size: float, light: Light) -> Picture:
        """A floor that looks, in this light, much as the top faces of the main set do."""
        rng = self._rng
        lit = light.ambient + sum(
            np.array(lamp.colour) / np.linalg.norm(lamp.direction) for lamp in light.lamps
        )
        shade = np.exp(rng.normal(0, 0.12) + rng.normal(0, 0.03, 3))
        blue, green, red = self._styles[-1].body.mean((0, 1)) * lit * shade * 255
        picture = cv2.GaussianBlur(felt(rng, SIDE, SIDE, (red, green, blue)), (0, 0), rng.uniform(0.3, 3))
        if rng.random() < 0.4:
            clutter.lay_cells(rng, picture, min(size, LARGEST))
        return picture

    def _draw(
        self, picture: Picture, dice: Sequence[Lying], view: View, light: Light, size: float
    ) -> Showing:
        rng, showing = self._rng, Showing()
        order = far_to_near([lying.die for lying in dice], view)
        for die in order:
            if rng.random() < self.on_coasters:
                clutter.lay_under(rng, picture, die, self._materials.fonts)
        for die in order:
            draw_shadow(picture, die, view, light)
        if len(light.lamps) > 1 and rng.random() < 0.3:  # shadows that cross
            for die in order:
                draw_shadow(
                    picture, die, view, replace(light, lamps=light.lamps[1:], shadow=light.shadow * 0.6)
                )
        for die in order:
            if die.lift and rng.random() < 0.6:  # its shadow on the die below
                x, y = np.array([die.x, die.y]) + (view.at(die.x, die.y) @ UP)[:2] * die.size
                draw_shadow(picture, replace(die, x=x, y=y, lift=0), view, light)
            showing.add(die, *draw_die(picture, die, view, light))
        if rng.random() < 0.12:
            near = (order[0].x, order[0].y) if order and rng.random() < 0.6 else rng.uniform(0, SIDE, 2)
            showing.hide(clutter.finger(rng, picture, min(size, LARGEST), np.array(near)))
        return showing
