"""Which dice look like one set, and which is the odd one."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.reading.colour import TINT, name
from vision.reading.doubts import SURE
from vision.reading.reading import Colouring, FoundDie

_COLOURFUL = 0.25  # the saturation from which a hue can be trusted to a few degrees
_DIM = 90  # the level below which it can't
_PLAIN_PIPS = 0.6  # the contrast from which they are plainly darker, or paler, than the body
_ANOTHER_HUE = math.radians(8)
_SHARED = 0.6  # the difference up to which two dice have a tone in common
_SHOULDER = 275  # the level that a camera's tone curve bends towards, to hold highlights back


def alike(first: Colouring, second: Colouring) -> bool:
    return bool(_differences([first, second])[0, 1] <= 1)


def odd_one(dice: Sequence[Colouring]) -> int | None:
    """The one die unlike all the others."""
    return _odd(_sets(dice))


def _odd(sets: Sequence[Sequence[int]]) -> int | None:
    alone = [members[0] for members in sets if len(members) == 1]
    return alone[0] if len(alone) == 1 and len(sets) == 2 else None


def _odd_by_hue(dice: Sequence[Colouring]) -> int | None:
    """Among three or more dice that are all `alike`, one whose hue is off while the rest's match closely.

    That tells green stone from wood. Glare turns a hue too, but it takes the saturation with it.
    """
    levels = _levels(dice)
    tints = _tints_and_brightnesses(levels[:, 0])[0]
    if len(dice) < 3 or abs(tints).min() < _COLOURFUL or levels[:, 0].max(1).min() < _DIM:
        return None
    # Left bent, the curve turns the brighter of two orange dice yellow.
    unbent = -np.log1p(-levels[..., ::-1] / _SHOULDER) @ TINT
    hues = np.angle(unbent / (unbent / abs(unbent + 1e-9))[:, 0].mean())
    odd = int(abs(hues[:, 0]).argmax())
    own, rest = hues[odd], np.delete(hues, odd, 0)
    stands_out = abs(rest[:, 0] - own[0]).min() > max(_ANOTHER_HUE, 3 * np.ptp(rest[:, 0]))
    in_every_tone = own.min() > rest.max() or own.max() < rest.min()
    is_as_colourful = 0.7 < abs(tints[odd] / np.delete(tints, odd).mean()) < 1.4
    return odd if stands_out and in_every_tone and is_as_colourful else None


def grouped(dice: Sequence[FoundDie]) -> tuple[tuple[FoundDie, ...], int | None]:
    """The dice, numbered by set from the largest, and the index of the one unlike all the others."""
    sets = sorted(_sets([die.colouring for die in dice]), key=len, reverse=True)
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
        among_clear = odd_one([dice[index].colouring for index in clear])
        odd = None if among_clear is None else clear[among_clear]
    return tuple(result), odd


def _levels(dice: Sequence[Colouring]) -> NDArray[Any]:
    """Of each die's colour, and then of its two tones."""
    return np.reshape([(rgb, *(tones or (rgb, rgb))) for rgb, _, tones in dice], (-1, 3, 3))


def _tints_and_brightnesses(levels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    brightnesses = levels.max(1) + 22.0  # so that sensor noise gives a black die no tint
    return levels[:, ::-1] @ TINT / brightnesses, brightnesses


def _differences(dice: Sequence[Colouring]) -> NDArray[Any]:
    """How unlike each two dice look. Above 1, they are taken to be of different sets.

    Where two plastics are swirled together, one face may be mostly of either, so a tone in common will do.
    """
    pips = np.array([contrast for _, contrast, _ in dice], float).repeat(3)
    apart = _between(_levels(dice).reshape(-1, 3), pips).reshape(len(dice), 3, len(dice), 3)
    return np.asarray(np.minimum(apart[:, 0, :, 0], apart.min((1, 3), initial=np.inf) / _SHARED))


def _between(colours: NDArray[Any], pips: NDArray[Any]) -> NDArray[Any]:
    """Shade changes a die's brightness, and glare its saturation, far more than either changes its hue.

    Between dice whose pips stand out equally, brightness counts half as much: one of them lies in the sun.
    And no light makes dark pips pale.
    """
    tints, brightnesses = _tints_and_brightnesses(colours)
    saturation = (abs(tints[:, None]) - abs(tints)) ** 2
    hue = np.maximum(0, abs(tints[:, None] - tints) ** 2 - saturation)
    brighter = abs(np.log(brightnesses[:, None] / brightnesses))
    brightness = np.fmin(brighter, np.maximum(brighter / 2, 0.6 * abs(pips[:, None] - pips))) ** 2
    opposite = (pips[:, None] > _PLAIN_PIPS) & (pips < -_PLAIN_PIPS)
    brightness += opposite | opposite.T
    return np.asarray(np.sqrt(hue / 0.155**2 + saturation / 0.28**2 + brightness / 0.95**2))


def _sets(dice: Sequence[Colouring]) -> list[list[int]]:
    """Join the two most alike sets, by their mean difference, until all that are left differ."""
    sets, apart = [[index] for index in range(len(dice))], _differences(dice)
    if len(dice) == 3 and _either_end_may_be_odd(*sorted(apart[np.triu_indices(3, 1)])):
        return sets
    np.fill_diagonal(apart, np.inf)
    while len(sets) > 1 and apart.min() <= 1:
        keep, drop = sorted(divmod(int(apart.argmin()), len(sets)))
        kept, dropped = len(sets[keep]), len(sets[drop])
        apart[keep] = apart[:, keep] = (apart[keep] * kept + apart[drop] * dropped) / (kept + dropped)
        apart[drop] = apart[:, drop] = np.inf
        sets[keep], sets[drop] = sets[keep] + sets[drop], []
    sets = [members for members in sets if members]
    if len(sets) == 1 and (odd := _odd_by_hue(dice)) is not None:
        return [[index for index in sets[0] if index != odd], [odd]]
    return sets


def _either_end_may_be_odd(least: float, middle: float, most: float) -> bool:
    """Of the three differences between three dice, one of which is about halfway between the others."""
    return middle + most > 2 and middle < 1.5 * least
