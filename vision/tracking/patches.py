"""Patches that show too little of a die to be read: a corner at the rim or behind a wall, or a blur."""

from collections.abc import Iterator, Sequence

import numpy as np

from vision.reading.reading import FoundDie
from vision.reading.sets import alike
from vision.tracking.difference import STEP
from vision.tracking.hindsight import Hindsight
from vision.tracking.masks import Mask, area, grown, pieces, shrunk
from vision.tracking.sight import Sight

_WALL = 30  # the step in level at its top


def corners_in(past: Hindsight, free: Mask, thrown: Sequence[FoundDie]) -> tuple[list[Mask], list[Mask]]:
    """Those that match a thrown die, and those that are quite unlike the floor, unless they are skin."""
    change, sight = past.change, past.sight
    if not (thrown and (change.fresh & free).any()):
        return [], []

    def cut_off(things: Mask) -> Iterator[Mask]:
        found = (p for p in _patches(things, free, past.edge, 1 / 8) if area(p & change.fresh) > area(p) / 4)
        return (p for p in found if (p & change.rim).any() or _peeps_over_a_wall(p, past))

    def matches(piece: Mask) -> bool:
        return _has_a_colour_of(thrown, piece, sight, (0.3, 0.6, 0.9))  # its sides and pips too

    # Among all the solid changes, a corner merges with where a shadow has gone.
    vivid = cut_off(change.foreign & change.solid)
    matching = [*filter(matches, cut_off(change.solid))]
    return matching, [p for p in vivid if area(p & sight.flesh) < area(p) / 2 or matches(p)]


def _peeps_over_a_wall(piece: Mask, past: Hindsight) -> bool:
    """A camera that stands outside the tray sees only a part of a die that lies against the near side."""
    if (piece & past.dice).any() or not shrunk(piece, past.edge / 10).any():
        return False
    wall, pips = past.change.contrast_then[grown(piece, 1) == 1], past.change.new_specks[piece == 1]
    return bool(wall.max() > _WALL and pips.max() > STEP)


def has_more(past: Hindsight, free: Mask, thrown: Sequence[FoundDie]) -> bool:
    """Whether a patch may be a die that is too faint, or too blurred, to be a doubt."""
    change = past.change
    return bool(thrown) and any(
        (area(piece & change.fresh) > area(piece) / 8 and not (piece & change.rim).any())
        or _has_a_colour_of(thrown, piece, past.sight, (0.5,))
        for piece in _patches(change.solid, free, past.edge, 1 / 4)
    )


def _patches(things: Mask, free: Mask, edge: float, share: float) -> Iterator[Mask]:
    """From that share of a face to a die with its sides."""
    found = pieces(shrunk(grown(things, 1), 1) & free, share * edge**2)
    return (piece for piece, box in found if max(piece[box].shape) < 2.5 * edge)


def _has_a_colour_of(dice: Sequence[FoundDie], piece: Mask, sight: Sight, ranks: Sequence[float]) -> bool:
    """At one of these ranks of its shades, from dark to bright."""
    assert sight.picture is not None
    down, across = ((np.argwhere(piece) + 0.5) / sight.scale).astype(int).T
    shades = sorted(sight.picture[down, across].tolist(), key=sum)
    some = (shades[int(len(shades) * rank)] for rank in ranks)
    return any(alike(((r, g, b), None, ()), die.colouring) for b, g, r in some for die in dice)
