"""Puts the dice of a real photo on another floor and under a low lamp. Few of the photos have either."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading.reading import Picture
from vision.render.noise import Field, hsv, log_uniform
from vision.training.rows import SIDE, SIZE, X, Y

_DOWN, _ACROSS = np.indices((SIDE, SIDE), np.float32)


def restaged(rng: Generator, picture: Picture, dice: Field) -> Picture:
    if not len(dice):
        return picture
    gain = np.ones((SIDE, SIDE, 3), np.float32)
    if rng.random() < 0.3:  # felt
        gain *= hsv(rng.random(), rng.uniform(0.4, 0.9), rng.uniform(0.5, 1.3))
    for _ in range(rng.choice([0, 0, 1, 2])):
        gain *= 1 - rng.uniform(0.25, 0.75) * _shadows(rng, dice)[..., None]
    # Labels give no outlines, so the floor begins about where a die's corners end.
    edges = np.min([np.hypot(_ACROSS - die[X], _DOWN - die[Y]) / die[SIZE] for die in dice], 0)
    floor = np.clip((edges - rng.uniform(0.52, 0.7)) / rng.uniform(0.05, 0.25), 0, 1)[..., None]
    return np.asarray(np.clip(picture * (1 + (gain - 1) * floor), 0, 255), np.uint8)


def _shadows(rng: Generator, dice: Field) -> Field:
    bearing, length = rng.uniform(0, 2 * np.pi), rng.uniform(0.5, 4.5)
    way, blocked = np.array([np.cos(bearing), np.sin(bearing)]) * length, np.zeros((SIDE, SIDE), np.float32)
    for die in dice:
        ends = np.rint([die[[X, Y]], die[[X, Y]] + way * die[SIZE]]).astype(int).tolist()
        cv2.line(blocked, ends[0], ends[1], (1,), round(die[SIZE] * rng.uniform(1, 1.25)))
    return cv2.GaussianBlur(blocked, (0, 0), float(dice[0, SIZE]) * log_uniform(rng, 0.03, 0.22))
