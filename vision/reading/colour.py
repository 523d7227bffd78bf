"""Body colours: measuring one, and naming it."""

import colorsys
import math
import statistics
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading.faces import BODY_SIDE, CROP_EDGES, CROP_SIDE, Look, reach
from vision.reading.reading import Colouring, Picture, Rgb, Tones

# Lines of pixels from within the top face, across its rim, to the floor.
_RAYS = np.outer(np.exp(2j * np.pi * np.arange(16) / 16), np.linspace(0.4, 0.85, 13)) * CROP_SIDE / CROP_EDGES
_SPOKES = tuple((part + CROP_SIDE / 2).astype(int) for part in (_RAYS.imag, _RAYS.real))
TINT = np.array([-0.5 - 0.866j, -0.5 + 0.866j, 1])  # of blue, green and red
_WASHED_OUT = 220  # the level from which a face may have been whitened
_STRONGER = 25  # by how many levels a rim must be more colourful than its face
_ANOTHER_COLOUR = 60  # levels between an emblem and the margin round it
# Tint and brightness, weighed about as they are between sets.
_TONE_AXES = np.array([TINT.real / 0.2, TINT.imag / 0.2, np.ones(3) / 2]).T
_HUES = (
    (14, "red"),
    (40, "orange"),
    (72, "yellow"),
    (170, "green"),
    (255, "blue"),
    (305, "purple"),
    (340, "pink"),
)


def colouring(looks: Sequence[Look]) -> Colouring:
    """The colour of the top face between its pips. A median, so that glints don't count.

    The contrast is the logarithm of how much brighter that is than the pips, in sun and shade alike.
    """
    shrunk = [cv2.resize(look.crop, (BODY_SIDE, BODY_SIDE), interpolation=cv2.INTER_AREA) for look in looks]
    pixels, bodies = np.array(shrunk).reshape(len(looks), -1, 3), np.array([it.body.ravel() for it in looks])
    on_top = bodies - 20 * (reach(BODY_SIDE) > 0.52)
    colour, is_all_emblem = _likeliest(pixels, on_top), False
    if statistics.fmean(look.emblem for look in looks) > 0.5:  # a bold one can pass for the body
        round_it = on_top - 20 * (reach(BODY_SIDE) < 0.4)
        if is_all_emblem := math.dist(colour, margin := _likeliest(pixels, round_it)) > _ANOTHER_COLOUR:
            on_top, colour = round_it, margin
    tones = _tones(pixels[on_top >= min(1.5, np.sort(on_top[0])[-30])])
    if colour.max() >= _WASHED_OUT:
        face, colour = colour, np.median([_from_the_rim(look.crop, colour) for look in looks], 0)
        tones = tones if (colour == face).all() else ()
    near = reach(BODY_SIDE) <= 0.42
    pips = statistics.median(
        pixels[:, near].max(2).flat[bodies[:, near].argsort(None)[: 5 * len(looks)]].tolist()
    )
    contrast = round(math.log((colour.max() + 8) / (pips + 8)), 2)
    return _rgb(colour), None if is_all_emblem else contrast, tones


def _likeliest(pixels: NDArray[Any], logits: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.median(np.take_along_axis(pixels, np.argsort(logits)[:, -50:, None], 1), (0, 1)))


def _tones(body: NDArray[Any]) -> Tones:
    """The first and the last quarter of these pixels, along the way in which they differ most."""
    spread = (body - body.mean(0)) @ _TONE_AXES
    ranked, quarter = body[(spread @ np.linalg.eigh(spread.T @ spread)[1][:, -1]).argsort()], len(body) // 4
    return _rgb(ranked[:quarter].mean(0)), _rgb(ranked[-quarter:].mean(0))


def _rgb(levels: NDArray[Any]) -> Rgb:
    blue, green, red = levels.tolist()
    return round(red), round(green), round(blue)


def whole_die_colour(crop: Picture) -> Rgb:
    """Of a crop round a die with numerals. Its top face is too small to measure, and may be all glare."""
    middle = cv2.resize(crop, (BODY_SIDE, BODY_SIDE), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    return _rgb(np.median(middle[reach(BODY_SIDE) < 0.42], 0))


def _from_the_rim(crop: Picture, face: NDArray[Any]) -> NDArray[Any]:
    """Glare and over-exposure whiten a face, but less so its rim. That counts if it is stronger all round."""
    spokes = crop[_SPOKES]
    tints = spokes @ TINT
    floor = tints[:, -1:]
    # The floor shows through a blurred edge, so its share of each tint is taken off.
    own = tints - floor * np.clip((tints * floor.conj()).real / (abs(floor) ** 2 + 1), 0, 1.2)
    strongest = np.arange(len(spokes)), abs(own).argmax(1)
    rim = complex(np.median(own[strongest].real), np.median(own[strongest].imag))
    return np.median(spokes[strongest], 0) if abs(rim) > abs(face @ TINT) + _STRONGER else face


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
