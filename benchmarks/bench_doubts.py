"""How often a rendered die that is cocked, or lies on another, makes the reading not sure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from tests.vision.scenes import STYLES, die, draw
from vision.reader import Reader
from vision.render.scene import Placed
from vision.render.shapes import resting, turned

THROWS = 50


def any_die(rng: Generator, colour: str, x: float, y: float) -> Placed:
    return die(colour, int(rng.integers(1, 7)), x, y, turn=rng.uniform(0, 2 * np.pi))


def cocked(degrees: float, rng: Generator, flat: Placed) -> list[Placed]:
    tipping = turned((0, 0, 1), rng.uniform(0, 2 * np.pi)) @ turned((1, 0, 0), np.radians(degrees))
    return [replace(flat, rotation=tipping @ resting(int(rng.integers(1, 7))))]


def stacked(edges: float, rng: Generator, lower: Placed) -> list[Placed]:
    shift = lower.size * edges * np.exp(1j * rng.uniform(0, 2 * np.pi))
    upper = any_die(rng, "white", lower.x + shift.real, lower.y + shift.imag)
    return [lower, replace(upper, style=lower.style, lift=1)]


def asked(reader: Reader, upset: Callable[[Generator, Placed], list[Placed]]) -> int:
    rng, count = np.random.default_rng(1), 0
    for _ in range(THROWS):
        colour = str(rng.choice(list(STYLES)))
        one = any_die(rng, colour, rng.uniform(330, 550), rng.uniform(90, 390))
        others = [any_die(rng, colour, 100, 130), any_die(rng, "red", 170, 350)]
        count += not reader.read(draw([*upset(rng, one), *others])).sure
    return count


if __name__ == "__main__":
    cv2.setNumThreads(1)
    reader = Reader()
    for degrees in (0, 25, 35, 45):
        print(f"Cocked by {degrees}°: {asked(reader, partial(cocked, degrees))} of {THROWS} asked about")
    for edges in (0.2, 0.35, 0.5, 0.7):
        print(f"Stacked {edges} edges off: {asked(reader, partial(stacked, edges))} of {THROWS} asked about")
