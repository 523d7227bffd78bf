"""Rendered dice with logos, for lessons."""

import cv2
import numpy as np

from vision.learning.lesson import Lesson, portrait
from vision.render.backdrop import felt
from vision.render.lens import any_light
from vision.render.markings import Fonts
from vision.render.scene import Placed, View, draw_dice
from vision.render.shapes import resting, turned
from vision.render.style import with_emblem

FLOOR = felt(np.random.default_rng(0), 256, 160)


def with_logos(seed, style, *faces):
    rng = np.random.default_rng(seed)
    for face in faces:
        style = with_emblem(rng, style, face, Fonts())
    return style


def thrown(rng, style, face, beside=None, size=56, tipped=0):
    """At any turn, under any lamps, and up to 23° from overhead. A die `beside` it lies to its right."""
    rotation = turned((1, 0, 0), np.radians(tipped)) @ resting(face, rng.uniform(0, 7), style.shape)
    dice = [Placed(style, *(rng.uniform(-5, 5, 2) + 75), size, rotation)]
    dice += [Placed(style, 185, 85, size, resting(beside, rng.uniform(0, 7), style.shape))] if beside else []
    picture = draw_dice(FLOOR, dice, View(lean=tuple(rng.uniform(-0.3, 0.3, 2))), any_light(rng))
    exposure = rng.uniform(0.6, 1.2) * np.exp(rng.normal(0, 0.08) * np.array([-1, 0, 1]))
    noisy = cv2.GaussianBlur(picture, (0, 0), 0.7) * exposure + rng.normal(0, 3, picture.shape)
    return noisy.clip(0, 255).astype(np.uint8)


def leftmost(reading):
    return min(range(len(reading.dice)), key=lambda index: reading.dice[index].x)


def lesson(number, picture, die, face, **more):
    return Lesson(
        portrait(picture, die), (die.sides, die.face), die.confidence, (die.sides, face), id=number, **more
    )
