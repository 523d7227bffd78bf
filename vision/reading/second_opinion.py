"""Checks what the d6 reader took for a d6. To it, a Fate minus is a 1, and a d12's face may be a 5.

It knows pips best, and small dice, so it is overruled only on good grounds.
"""

from dataclasses import replace

from vision.reading.kinds_search import Thing
from vision.reading.reading import CUBES, FoundDie, Reason
from vision.reading.verdict import SURE, Verdict

Judged = tuple[FoundDie, Reason | None]
_SMALL = 42  # an edge, in pixels
_ABOUT_A_FACE = {"unclear_face", "no_plain_face", "maybe_no_die"}


def needs_none(thing: Thing, first: Judged) -> bool:
    die, reason = first
    is_plain = not reason and die.face > 1 and die.confidence > 0.98
    return thing.chance_of(None) > 0.5 or (is_plain and thing.chance_of(None, 6) > 0.8)


def reconciled(thing: Thing, first: Judged, second: Judged, said: Verdict) -> Judged:
    (die, reason), (rival, doubt) = first, second
    no_cube, is_small = 1 - thing.chance_of(None, *CUBES), die.size < _SMALL
    is_strong = rival.confidence > 0.9 and said.mark != " " and (rival.sides == "F" or no_cube > 0.95)
    if "•" in said.mark or (is_small and said.mark != "-" and not is_strong):
        return first
    if is_strong or (reason and no_cube > 0.9):
        return second
    if no_cube > 0.9:
        return rival, doubt or "unclear_face"
    if (rival.sides, rival.face) == (6, die.face):
        if not doubt and reason in _ABOUT_A_FACE:
            return replace(die, confidence=rival.confidence), None
        return die, reason or (None if said.being_a_d6 > SURE else "unclear_face")
    if rival.confidence < 0.5:
        return die, reason or (None if said.being_a_d6 > 0.3 else "unclear_face")
    if reason in _ABOUT_A_FACE and said.mark != " " and rival.confidence > die.confidence:
        return second
    return (rival if said.mark in ("-", "+") else die), reason or "unclear_face"
