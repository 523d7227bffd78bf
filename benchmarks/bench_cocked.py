"""Rendered dice of the other kinds that lie flat, lean, or stand on an edge, as the tracker judges them."""

import math
from collections import Counter

import click
import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.outcomes import print_outcomes
from vision.kinds import faces_of
from vision.reading.reading import FoundDie, Picture, Sides
from vision.reading.shared_reader import SharedReader
from vision.render.backdrop import felt
from vision.render.markings import Fonts
from vision.render.noise import Field
from vision.render.printing import any_printing
from vision.render.scene import Light, Placed, View, draw_dice
from vision.render.shapes import UP, Shape, resting, shown_by, turned
from vision.render.style import Style, any_finish, any_style
from vision.tracking.outline import Outline
from vision.tracking.viewpoint import Viewpoint

KINDS: tuple[Sides, ...] = 8, 10, 12, 20
WAYS = {
    "flat": (0, 0),
    "leaning": (0.3, 0.7),
    "on an edge": (0.8, 1),
}  # shares of the way to the nearest edge
OUTCOMES = "right", "asked", "wrong yet sure"
WIDTH, HEIGHT = 480, 360


def tipped(rng: Generator, shape: Shape, share: float) -> Field:
    flat = resting(int(rng.integers(len(shape.frames))) + 1, rng.uniform(0, 7), shape)
    normals = shape.normals @ flat.T
    beside = normals[np.argsort(normals @ UP)[-2]]
    return turned(np.cross(beside, UP), share * math.acos(beside @ UP) / 2) @ flat


class Tray:
    """Under a camera that is up to 20° from overhead."""

    def __init__(self, rng: Generator, reader: SharedReader, sides: Sides) -> None:
        self._rng, self._reader, self._sides, self.camera = rng, reader, sides, Viewpoint()
        self._style: Style = any_finish(
            rng, any_style(rng, Fonts()), any_printing(rng, sides, Fonts(), ornate=0)
        )
        lean = math.tan(math.radians(rng.uniform(0, 20))) * np.exp(1j * rng.uniform(0, math.tau))
        self._view = View((WIDTH / 2, HEIGHT / 2), 1.6 * WIDTH, (lean.real, lean.imag))
        self._floor, self._edge = felt(rng, WIDTH, HEIGHT), rng.uniform(42, 64)

    def throw(self, share: float) -> tuple[str, tuple[FoundDie, ...]]:
        shape, (x, y) = self._style.shape, self._rng.uniform(0.2, 0.8, 2) * (WIDTH, HEIGHT)
        die = Placed(self._style, x, y, self._edge, tipped(self._rng, shape, share))
        picture: Picture = cv2.GaussianBlur(draw_dice(self._floor, [die], self._view, Light()), (0, 0), 0.6)
        lean = self.camera.lean(picture, Outline())
        reading = self._reader.read(picture, self._edge, sides=[self._sides], lean=lean)
        if not (reading.sure and reading.dice) or self.camera.cocked(reading.dice, picture, Outline()):
            return "asked", ()
        face = faces_of(self._sides)[shown_by(die.rotation, shape) - 1]
        return "right" if [each.face for each in reading.dice] == [face] else "wrong yet sure", reading.dice


def outcomes(reader: SharedReader, seed: int, sides: Sides, earlier: int) -> dict[str, str]:
    """Each way of lying, after so many flat dice."""
    found = {}
    for way, shares in WAYS.items():
        tray = Tray(rng := np.random.default_rng([seed, KINDS.index(sides)]), reader, sides)
        for _ in range(earlier):
            if sure := tray.throw(0)[1]:
                tray.camera.learn(sure)
        found[way] = tray.throw(rng.uniform(*shares))[0]
    return found


@click.command(help=__doc__)
@click.option("--trays", default=50, show_default=True, help="For each kind.")
@click.option("--seed", default=0, help="Of the first tray.")
@click.option(
    "--earlier", default=5, show_default=True, help="Throws from which the camera's place is learnt."
)
def main(trays: int, seed: int, earlier: int) -> None:
    cv2.setNumThreads(1)
    reader, rows = SharedReader(), {f"d{sides} {way}": Counter[str]() for way in WAYS for sides in KINDS}
    for sides in KINDS:
        for each in range(seed, seed + trays):
            for way, outcome in outcomes(reader, each, sides, earlier).items():
                rows[f"d{sides} {way}"][outcome] += 1
    print_outcomes(rows, OUTCOMES)


if __name__ == "__main__":
    main()
