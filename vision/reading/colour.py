"""Body colours: measuring one, naming it, and telling which dice look alike."""

import colorsys
import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading.doubts import SURE
from vision.reading.faces import BODY_SIDE, CROP_EDGES, CROP_SIDE, Look, reach
from vision.reading.reading import FoundDie, Picture, Rgb

# Lines of pixels from within the top face, across its rim, to the floor.
_RAYS = np.outer(np.exp(2j * np.pi * np.arange(16) / 16), np.linspace(0.4, 0.85, 13)) * CROP_SIDE / CROP_EDGES
_SPOKES = tuple((part + CROP_SIDE / 2).astype(int) for part in (_RAYS.imag, _RAYS.real))
_TINT = np.array([-0.5 - 0.866j, -0.5 + 0.866j, 1])  # of blue, green and red
_WASHED_OUT = 220  # the level from which a face may have been whitened
_STRONGER = 25  # by how many levels a rim must be more colourful than its face
_COLOURFUL = 0.25  # the saturation from which a hue can be trusted to a few degrees
_DIM = 90  # the level below which it can't
_PLAIN_PIPS = 0.6  # the contrast from which they are plainly darker, or paler, than the body
_ANOTHER_HUE = math.radians(8)
_SHOULDER = 275  # the level that a camera's tone curve bends towards, to hold highlights back
_HUES = (
    (14, "red"),
    (40, "orange"),
    (72, "yellow"),
    (170, "green"),
    (255, "blue"),
    (305, "purple"),
    (340, "pink"),
)


def body_and_contrast(looks: Sequence[Look]) -> tuple[Rgb, float]:
    """The colour of the top face between its pips. A median, so that glints don't count.

    The contrast is the logarithm of how much brighter that is than the pips, in sun and shade alike.
    """
    shrunk = [cv2.resize(look.crop, (BODY_SIDE, BODY_SIDE), interpolation=cv2.INTER_AREA) for look in looks]
    pixels, bodies = np.array(shrunk).reshape(len(looks), -1, 3), np.array([it.body.ravel() for it in looks])
    likeliest = np.argsort(bodies - 20 * (reach(BODY_SIDE) > 0.52))[:, -50:]
    colour = np.median(np.take_along_axis(pixels, likeliest[..., None], 1), (0, 1))
    if colour.max() >= _WASHED_OUT:
        colour = np.median([_from_the_rim(look.crop, colour) for look in looks], 0)
    near = reach(BODY_SIDE) <= 0.42
    pips = statistics.median(
        pixels[:, near].max(2).flat[bodies[:, near].argsort(None)[: 5 * len(looks)]].tolist()
    )
    blue, green, red = colour
    return (round(red), round(green), round(blue)), round(math.log((colour.max() + 8) / (pips + 8)), 2)


def whole_die_colour(crop: Picture) -> Rgb:
    """Of a crop round a die with numerals. Its top face is too small to measure, and may be all glare."""
    middle = cv2.resize(crop, (BODY_SIDE, BODY_SIDE), interpolation=cv2.INTER_NEAREST).reshape(-1, 3)
    blue, green, red = np.median(middle[reach(BODY_SIDE) < 0.42], 0)
    return round(red), round(green), round(blue)


def _from_the_rim(crop: Picture, face: NDArray[Any]) -> NDArray[Any]:
    """Glare and over-exposure whiten a face, but less so its rim. That counts if it is stronger all round."""
    spokes = crop[_SPOKES]
    tints = spokes @ _TINT
    floor = tints[:, -1:]
    # The floor shows through a blurred edge, so its share of each tint is taken off.
    own = tints - floor * np.clip((tints * floor.conj()).real / (abs(floor) ** 2 + 1), 0, 1.2)
    strongest = np.arange(len(spokes)), abs(own).argmax(1)
    rim = complex(np.median(own[strongest].real), np.median(own[strongest].imag))
    return np.median(spokes[strongest], 0) if abs(rim) > abs(face @ _TINT) + _STRONGER else face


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


def alike(first: Rgb, second: Rgb, contrasts: Sequence[float | None] = (None, None)) -> bool:
    return bool(_differences([first, second], contrasts)[0, 1] <= 1)


def odd_one(colours: Sequence[Rgb], contrasts: Sequence[float | None]) -> int | None:
    """The one die unlike all the others."""
    return _odd(_sets(colours, contrasts))


def _odd(sets: Sequence[Sequence[int]]) -> int | None:
    alone = [members[0] for members in sets if len(members) == 1]
    return alone[0] if len(alone) == 1 and len(sets) == 2 else None


def _odd_by_hue(colours: Sequence[Rgb]) -> int | None:
    """Among three or more dice that are all `alike`, one whose hue is off while the rest's match closely.

    That tells green stone from wood. Glare turns a hue too, but it takes the saturation with it.
    """
    levels, tints = np.reshape(colours, (-1, 3)), _tints_and_brightnesses(colours)[0]
    if len(colours) < 3 or abs(tints).min() < _COLOURFUL or levels.max(1).min() < _DIM:
        return None
    # Left bent, the curve turns the brighter of two orange dice yellow.
    unbent = -np.log1p(-levels[:, ::-1] / _SHOULDER) @ _TINT
    hues = np.angle(unbent / (unbent / abs(unbent)).mean())
    odd = int(abs(hues).argmax())
    rest = np.delete(hues, odd)
    stands_out = abs(rest - hues[odd]).min() > max(_ANOTHER_HUE, 3 * np.ptp(rest))
    return odd if stands_out and 0.7 < abs(tints[odd] / np.delete(tints, odd).mean()) < 1.4 else None


def grouped(dice: Sequence[FoundDie]) -> tuple[tuple[FoundDie, ...], int | None]:
    """The dice, numbered by set from the largest, and the index of the one unlike all the others."""
    colours, contrasts = [die.rgb for die in dice], [die.contrast for die in dice]
    sets = sorted(_sets(colours, contrasts), key=len, reverse=True)
    result = list(dice)
    for group, members in enumerate(sets):
        words = Counter(name(dice[index].rgb) for index in members)
        word = words.most_common(1)[0][0]
        word = "white" if word == "grey" and "white" in words else word  # the rest lie in shade
        for index in members:
            result[index] = replace(dice[index], group=group, colour=word)
    odd = _odd(sets)
    clear = [index for index, die in enumerate(dice) if die.confidence >= SURE]
    if odd is None and len(clear) < len(dice):
        # A ghost has a colour of its own, and mustn't hide the odd die. The reading has its doubt about it.
        among_clear = odd_one([colours[index] for index in clear], [contrasts[index] for index in clear])
        odd = None if among_clear is None else clear[among_clear]
    return tuple(result), odd


def _tints_and_brightnesses(colours: Sequence[Rgb]) -> tuple[NDArray[Any], NDArray[Any]]:
    levels = np.reshape(colours, (-1, 3))
    brightnesses = levels.max(1) + 22.0  # so that sensor noise gives a black die no tint
    return levels[:, ::-1] @ _TINT / brightnesses, brightnesses


def _differences(colours: Sequence[Rgb], contrasts: Sequence[float | None]) -> NDArray[Any]:
    """How unlike each two dice look. Above 1, they are taken to be of different sets.

    Shade changes a die's brightness, and glare its saturation, far more than either changes its hue.
    Between dice whose pips stand out equally, brightness counts half as much: one of them lies in the sun.
    And no light makes dark pips pale.
    """
    tints, brightnesses = _tints_and_brightnesses(colours)
    saturation = (abs(tints[:, None]) - abs(tints)) ** 2
    hue = np.maximum(0, abs(tints[:, None] - tints) ** 2 - saturation)
    brighter, pips = abs(np.log(brightnesses[:, None] / brightnesses)), np.array(contrasts, float)
    brightness = np.fmin(brighter, np.maximum(brighter / 2, 0.6 * abs(pips[:, None] - pips))) ** 2
    opposite = (pips[:, None] > _PLAIN_PIPS) & (pips < -_PLAIN_PIPS)
    brightness += opposite | opposite.T
    return np.asarray(np.sqrt(hue / 0.155**2 + saturation / 0.28**2 + brightness / 0.95**2))


def _sets(colours: Sequence[Rgb], contrasts: Sequence[float | None]) -> list[list[int]]:
    """Join the two most alike sets, by their mean difference, until all that are left differ."""
    sets, apart = [[index] for index in range(len(colours))], _differences(colours, contrasts)
    if len(colours) == 3 and _either_end_may_be_odd(*sorted(apart[np.triu_indices(3, 1)])):
        return sets
    np.fill_diagonal(apart, np.inf)
    while len(sets) > 1 and apart.min() <= 1:
        keep, drop = sorted(divmod(int(apart.argmin()), len(sets)))
        kept, dropped = len(sets[keep]), len(sets[drop])
        apart[keep] = apart[:, keep] = (apart[keep] * kept + apart[drop] * dropped) / (kept + dropped)
        apart[drop] = apart[:, drop] = np.inf
        sets[keep], sets[drop] = sets[keep] + sets[drop], []
    sets = [members for members in sets if members]
    if len(sets) == 1 and (odd := _odd_by_hue(colours)) is not None:
        return [[index for index in sets[0] if index != odd], [odd]]
    return sets


def _either_end_may_be_odd(least: float, middle: float, most: float) -> bool:
    """Of the three differences between three dice, one of which is about halfway between the others."""
    return middle + most > 2 and middle < 1.5 * least
