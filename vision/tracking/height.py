"""A die that lies flush on another looks like one die. Its shadow is twice as long as the others'."""

from collections.abc import Sequence
from statistics import median
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading.reading import CUBES
from vision.tracking.story import Story

# In edges from a die's middle:
_SIDE, _RING, _ELBOW_ROOM = 0.55, 1.05, 1.2  # its own; where a shadow's way is sought; another's shadow
_STEPS = np.arange(0.85, 7, 0.15)
_WAYS = np.exp(2j * np.pi * np.arange(24) / 24)
_FAINTEST = 7  # levels
_TIMES, _LONGER = 1.5, 0.3  # as long as any other, and by so many edges
_NEARER = 1.025  # it looks a little larger too. Either sign alone is too noisy


def too_tall(thrown: Sequence[Story], present: Sequence[Story]) -> list[Story]:
    """Of the thrown dice, since only their shadows are missing from the backdrop."""
    cubes = [each for each in thrown if each.die.sides in CUBES]
    larger = [each for each in cubes if len(cubes) > 1 and _is_nearer(each, cubes)]
    if not larger or len(lengths := _shadow_lengths(cubes, present)) < 2:
        return []
    *_, second, first = sorted(lengths, key=lengths.__getitem__)
    is_longer = lengths[first] > max(_TIMES * lengths[second], lengths[second] + _LONGER)
    return [first] if is_longer and first in larger else []


def _is_nearer(die: Story, dice: Sequence[Story]) -> bool:
    return die.mark.size > _NEARER * median(each.mark.size for each in dice if each is not die)


def _shadow_lengths(dice: Sequence[Story], present: Sequence[Story]) -> dict[Story, float]:
    """In edges, of those that begin at their die and end on open floor."""
    past, edge = dice[0].past, median(each.mark.size for each in dice)
    darker = cv2.subtract(past.change.relit, past.sight.levels).min(2)
    depth = cv2.blur(darker, (3, 3)).astype(np.float32)
    tops = {each: complex(*each.mark.place_in(past.sight)) for each in present}
    middles = np.array([[tops[each] - complex(*each.die.lean) * edge / 2] for each in dice])

    def depths(places: NDArray[Any]) -> NDArray[Any]:
        """Negative beyond the picture."""
        across, down = places.real.astype(np.float32), places.imag.astype(np.float32)
        return cv2.remap(depth, across, down, cv2.INTER_LINEAR, borderValue=(-1e4,))

    around = np.median(depths(middles + _WAYS * _RING * edge), 0)
    if (deepest := around.max()) < _FAINTEST:
        return {}
    rays, lengths = middles + _WAYS[around.argmax()] * _STEPS * edge, {}
    for die, ray, along in zip(dice, rays, depths(rays), strict=True):
        others = np.array([top for each, top in tops.items() if each is not die])
        is_open = (along >= 0) & (np.abs(ray[:, None] - others).min(1) > _ELBOW_ROOM * edge)
        end = np.argmin(is_open & (along > deepest / 2))
        if end and is_open[end] and along[1] > 0.6 * deepest:
            lengths[die] = np.interp(deepest / 2, along[[end, end - 1]], _STEPS[[end, end - 1]]) - _SIDE
    return lengths
