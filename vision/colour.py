"""Body colours: measuring one, naming it, and telling which dice look alike."""

import colorsys
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.faces import BODY_SIDE, CROP_EDGES, Look
from vision.reading import Die, Rgb

_AXIS = (np.arange(BODY_SIDE) + 0.5 - BODY_SIDE / 2) * CROP_EDGES / BODY_SIDE
_REACH = np.hypot(_AXIS[:, None], _AXIS).ravel()  # from the crop's centre, in edges
_BURNT_OUT = 250
_HUES = (
    (14, "red"),
    (40, "orange"),
    (72, "yellow"),
    (170, "green"),
    (255, "blue"),
    (305, "purple"),
    (340, "pink"),
)


def body_colour(looks: Sequence[Look]) -> Rgb:
    """The colour of the top face between its pips. A median, so that glints don't count."""
    shrunk = [cv2.resize(look.crop, (BODY_SIDE, BODY_SIDE), interpolation=cv2.INTER_AREA) for look in looks]
    pixels = np.array(shrunk).reshape(len(looks), -1, 3)
    likeliest = np.argsort([look.body.ravel() - 20 * (_REACH > 0.52) for look in looks])[:, -50:]
    colour = np.median(np.take_along_axis(pixels, likeliest[..., None], 1), (0, 1))
    if (colour >= _BURNT_OUT).sum() >= 2:  # what colour an over-exposed die has left is at its rim
        bright = pixels[(pixels.max(2) > 200) & (_REACH < 0.62)]
        colour = np.median(bright[np.argsort(np.ptp(bright, axis=1))[-len(bright) // 5 :]], 0)
    blue, green, red = colour
    return round(red), round(green), round(blue)


def name(rgb: Rgb) -> str:
    """The word that a player would use."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(level / 255 for level in rgb))
    degrees = hue * 360
    if value < 0.13 or (value < 0.3 and saturation < 0.45):
        return "black"
    if saturation < (0.42 if 15 < degrees < 70 else 0.24):  # ivory, and white under a warm lamp
        return "white" if value > 0.48 else "grey"
    word = next((word for limit, word in _HUES if degrees < limit), "red")
    if word == "orange" and value < 0.55:
        return "brown"
    return "pink" if word == "red" and saturation < 0.5 and value > 0.65 else word


def difference(first: Rgb, second: Rgb) -> float:
    """How unlike two dice look. Above 1, they are taken to be of different sets.

    Shade changes a die's brightness, and glare its saturation, far more than either changes its hue.
    """
    (tint, brightness), (other, other_brightness) = _tint_and_brightness(first), _tint_and_brightness(second)
    saturation = abs(tint) - abs(other)
    hue = math.sqrt(max(0, abs(tint - other) ** 2 - saturation**2))
    return math.hypot(hue / 0.155, saturation / 0.28, math.log(brightness / other_brightness) / 0.95)


def alike(first: Rgb, second: Rgb) -> bool:
    return difference(first, second) <= 1


def grouped(dice: Sequence[Die]) -> tuple[tuple[Die, ...], int | None]:
    """The dice, numbered by set from the largest, and the index of the one unlike all the others."""
    sets = sorted(_sets([die.rgb for die in dice]), key=len, reverse=True)
    result = list(dice)
    for group, members in enumerate(sets):
        word = Counter(name(dice[index].rgb) for index in members).most_common(1)[0][0]
        for index in members:
            result[index] = replace(dice[index], group=group, colour=word)
    alone = [members[0] for members in sets if len(members) == 1]
    return tuple(result), alone[0] if len(alone) == 1 and len(sets) == 2 else None


def _tint_and_brightness(rgb: Rgb) -> tuple[complex, float]:
    red, green, blue = rgb
    brightness = max(rgb) + 22  # so that sensor noise gives a black die no tint
    return complex(red - (green + blue) / 2, (green - blue) * 0.866) / brightness, brightness


def _sets(colours: Sequence[Rgb]) -> list[list[int]]:
    """Join the two most alike sets, by their mean difference, until all that are left differ."""
    sets = [[index] for index in range(len(colours))]
    apart = np.array([[difference(a, b) for b in colours] for a in colours]).reshape(len(sets), len(sets))
    np.fill_diagonal(apart, np.inf)
    while len(sets) > 1 and apart.min() <= 1:
        keep, drop = sorted(divmod(int(apart.argmin()), len(sets)))
        merged = np.average(apart[[keep, drop]], axis=0, weights=[len(sets[keep]), len(sets[drop])])
        apart[keep] = apart[:, keep] = merged
        apart = np.delete(np.delete(apart, drop, 0), drop, 1)
        sets[keep] += sets.pop(drop)
    return sets
