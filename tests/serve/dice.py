from functools import cache

import numpy as np

from vision.render.backdrop import felt
from vision.render.scene import Placed, View, draw_dice
from vision.render.shapes import resting
from vision.render.solid import Light
from vision.render.style import plain_style

FACES = (2, 3, 5)
PLACES = ((120, 140), (230, 320), (470, 220))


@cache
def dice_picture():
    """Three white dice on green felt, the 5 alone in the right half."""
    white = plain_style((235, 235, 230), (20, 20, 20))
    dice = [Placed(white, x, y, 56, resting(face, face)) for face, (x, y) in zip(FACES, PLACES, strict=True)]
    return draw_dice(felt(np.random.default_rng(0), 640, 480), dice, View((320, 240), focal=830), Light())
