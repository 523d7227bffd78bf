"""Decides when a reading must be asked about."""

import math
from collections.abc import Sequence

import numpy as np

from vision.faces import Sighting
from vision.reading import Doubt, Reason

SURE = 0.8  # the least mean chance of a face that is taken without asking
_VETO = 0.3  # any one look that gives the face less than this overrules the rest
_FAINT = 0.3  # the standing from which a dropped candidate is worth a question
_ON_A_DIE = 0.5
# Leans are sines of angles.
_COCKED = 0.3
_STEEP = 0.66
_WIDEST_LENS = 0.8  # the change in lean from one corner of the picture to the other


def doubts_about(
    dice: Sequence[Sighting], dropped: Sequence[Sighting], width: int, height: int
) -> tuple[Doubt, ...]:
    doubts = [
        Doubt(reason, die.x, die.y, index)
        for index, die in enumerate(dice)
        if (reason := _reason(die, [other for other in dice if other is not die], width, height))
    ]
    doubts += [Doubt("maybe_a_die", faint.x, faint.y, None) for faint in dropped if faint.standing > _FAINT]
    return tuple(doubts)


def _reason(die: Sighting, others: Sequence[Sighting], width: int, height: int) -> Reason | None:
    if min(die.x, die.y, width - die.x, height - die.y) < 0.42 * die.size:
        return "cut_off"
    overlaps = any(math.dist((die.x, die.y), (o.x, o.y)) < 0.7 * min(die.size, o.size) for o in others)
    if overlaps or die.stacked > _ON_A_DIE:
        return "stacked"
    if die.confidence < SURE or min(look.chances[die.face] for look in die.looks) < _VETO:
        rivals: dict[Reason, float] = {
            "maybe_no_die": die.chances[0],
            "no_plain_face": die.chances[7],
            "unclear_face": die.chances[1:7].sum() - die.confidence,
        }
        return max(rivals, key=rivals.__getitem__)
    if die.standing < 0.7:
        return "maybe_no_die"
    if _is_cocked(die, others, math.hypot(width, height)):
        return "cocked"
    return None


def _is_cocked(die: Sighting, others: Sequence[Sighting], diagonal: float) -> bool:
    """Whether it leans more than the dice near it do, or more than any upright camera would make it."""
    across, down = die.lean
    if math.hypot(across, max(down, 0)) > _STEEP:
        return True
    nearest = sorted(others, key=lambda other: math.dist((die.x, die.y), (other.x, other.y)))[:3]
    return bool(nearest) and all(_leans_beyond(die, other, diagonal) for other in nearest)


def _leans_beyond(die: Sighting, other: Sighting, diagonal: float) -> bool:
    """A wide lens makes dice lean away from each other, so that much is allowed for."""
    apart, more = np.array([die.x - other.x, die.y - other.y]) / diagonal, die.lean - other.lean
    lens = np.clip(more @ apart / (apart @ apart), 0, _WIDEST_LENS)
    return math.hypot(*more - lens * apart) > _COCKED and math.hypot(*die.lean) > math.hypot(*other.lean)
