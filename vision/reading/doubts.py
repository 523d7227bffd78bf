"""Decides when a reading must be asked about."""

import math
from collections.abc import Sequence

from vision.reading.faces import evenness
from vision.reading.leaning import cocked_among
from vision.reading.reading import Doubt, FoundDie, Reason
from vision.reading.sighting import Sighting

SURE = 0.75  # the least mean chance of a face that is taken without asking
_NOT_PLAIN = 0.15  # the chance of a cocked or covered face, or an emblem, that is worth a question
_NOT_A_PLAIN_1 = 0.1  # since a round emblem is much like one large pip
_FAINT = 0.35  # the standing from which a dropped candidate is worth one
_LIKE_A_DIE = 0.6  # the finder's score, as for an ornate die, that is enough not to say "no dice"
_ON_A_DIE, _HINT_OF_A_DIE_BELOW = 0.4, 0.06
_LONG_SIDES, _HINT_IN_THEM = 0.24, 0.015  # a die flush on another passes for one die that leans twice as far
# How much larger than all the rest of its set a die looks when it lies on one. More, and it is another set's.
_NEARER = 1.07, 1.2
_MEASURABLE = 36  # in pixels; in a smaller die, that is within the error of its size
_SMEARED = 0.3  # the evenness of a 6 whose pips have run together
_PIPS_APART = 24  # the size in pixels from which those of a sharp one don't


def doubts_about(
    dice: Sequence[Sighting], dropped: Sequence[Sighting], width: int, height: int, *, only_d6: bool
) -> tuple[Doubt, ...]:
    reasons = {
        die: _reason(die, [other for other in dice if other is not die], width, height) for die in dice
    }
    diagonal, clear = math.hypot(width, height), [die for die in dice if not reasons[die]]
    for die in cocked_among(clear, diagonal):
        reasons[die] = "cocked"
    # A tracker may know that it is a die, and must then still hear that it leans.
    flat = [die for die in clear if not reasons[die]]
    for die in dice:
        if reasons[die] == "maybe_no_die" and die in cocked_among([*flat, die], diagonal):
            reasons[die] = "cocked"
    doubts = [
        Doubt(reason, die.x, die.y, index) for index, (die, reason) in enumerate(reasons.items()) if reason
    ]
    is_bare = only_d6 and not dice
    faint = [it for it in dropped if it.standing > _FAINT or (is_bare and it.score > _LIKE_A_DIE)]
    return (*doubts, *(Doubt("maybe_a_die", each.x, each.y, None) for each in faint))


def raised_dice(sightings: Sequence[Sighting], dice: Sequence[FoundDie]) -> list[Doubt]:
    """Dice that lie nearly square on another. Neither sign is enough alone: sizes are that noisy."""
    doubts = []
    for index, (sighting, die) in enumerate(zip(sightings, dice, strict=True)):
        hint = _HINT_IN_THEM if math.hypot(*die.lean) > _LONG_SIDES else _HINT_OF_A_DIE_BELOW
        if sighting.stacked > hint and die.size > _MEASURABLE:
            rest = [other.size for other in dice if other.group == die.group and other is not die]
            if rest and _NEARER[0] < die.size / max(rest) < _NEARER[1]:
                doubts.append(Doubt("stacked", die.x, die.y, index))
    return doubts


def _reason(die: Sighting, others: Sequence[Sighting], width: int, height: int) -> Reason | None:
    if min(die.x, die.y, width - die.x, height - die.y) < 0.42 * die.size:
        return "cut_off"
    overlaps = any(math.dist((die.x, die.y), (o.x, o.y)) < 0.7 * min(die.size, o.size) for o in others)
    if overlaps or die.stacked > _ON_A_DIE:
        return "stacked"
    if die.may_be_an_emblem:
        return "no_plain_face"
    if die.confidence < SURE or die.chances[7] > (_NOT_A_PLAIN_1 if die.face == 1 else _NOT_PLAIN):
        rivals: dict[Reason, float] = {
            "maybe_no_die": die.chances[0],
            "no_plain_face": die.chances[7],
            "unclear_face": die.chances[1:7].sum() - die.confidence,
        }
        return max(rivals, key=rivals.__getitem__)
    # A shake draws the pips of a 4 out into the rows of a 6.
    if die.face == 6 and die.size > _PIPS_APART and evenness(die.looks[0].crop) < _SMEARED:
        return "unclear_face"
    if die.standing < 0.7:
        return "maybe_no_die"
    return None
