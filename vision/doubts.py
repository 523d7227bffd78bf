"""Decides when a reading must be asked about."""

import math
from collections.abc import Sequence

import numpy as np

from vision.faces import Sighting
from vision.reading import Doubt, Reason

SURE = 0.9  # the least mean chance of a face that is taken without asking
_VETO = 0.5  # any one look that gives the face less than this overrules the rest
_FAINT = 0.3  # the standing from which a dropped candidate is worth a question
_COCKED = 0.42  # the sine of the angle by which a cocked die stands out from the rest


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
    if any(math.dist((die.x, die.y), (o.x, o.y)) < 0.7 * min(die.size, o.size) for o in others):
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
    if len(others) >= 2 and _stands_out(die, others, math.hypot(width, height)):
        return "cocked"
    return None


def _stands_out(die: Sighting, others: Sequence[Sighting], diagonal: float) -> bool:
    """Whether it leans unlike its neighbours, by more than a wide lens can explain."""
    nearest = sorted(others, key=lambda other: math.dist((die.x, die.y), (other.x, other.y)))[:3]
    return all(
        np.linalg.norm(die.lean - other.lean)
        > _COCKED + math.dist((die.x, die.y), (other.x, other.y)) / diagonal
        for other in nearest
    )
