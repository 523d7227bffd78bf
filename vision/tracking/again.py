"""Knows dice again by how they lie, whatever hid them meanwhile. No throw puts them back as they were."""

from collections.abc import Sequence
from itertools import combinations, permutations

from vision.tracking.clearing import anything_rolled
from vision.tracking.hindsight import Hindsight
from vision.tracking.mark import floor_round
from vision.tracking.masks import area
from vision.tracking.pairs import UNMOVED
from vision.tracking.sight import Sight
from vision.tracking.story import Story

_ROUGHLY = 2 * UNMOVED


def all_in_old_places(earlier: Sequence[Story], dice: Sequence[Story]) -> bool:
    return bool(dice) and all(any(a.mark.edges_to(b.mark) <= _ROUGHLY for a in earlier) for b in dice)


def was_emptied(known: Sequence[Story], old: Sequence[Story], dice: Sequence[Story], past: Hindsight) -> bool:
    """Whether all are back in old places that a frame shows plainly bare, as in a film played twice."""
    if len(dice) < sum(not each.unclear for each in known) and all_in_old_places(known, dice):
        return False  # some were only taken away
    if not (all_in_old_places(old, dice) and all(each.bare_at for each in dice)):
        return False
    if all(each.was_only_passed for each in dice):
        return False
    if len(dice) == 1 and not anything_rolled(past):  # a fingertip can hide one
        return False
    times = set.intersection(*(set(each.bare_at) for each in dice))
    bare = [sight for sight in past.sights if sight.t in times]
    # A hand of the floor's colour passes for the floor, but not all round them.
    return any(_changed_round_the_dice(each, past) < 0.1 for each in bare)


def _changed_round_the_dice(sight: Sight, past: Hindsight) -> float:
    near = floor_round(past.marks, sight, but=past.marks)
    return area(past.against(sight).changed & near) / max(1, area(near))


def in_an_old_pattern(earlier: Sequence[Story], dice: Sequence[Story]) -> bool:
    """Whether they lie among each other as earlier ones did: then it was the camera that moved."""
    if len(dice) < 2:
        return False
    one, other = max(combinations(dice, 2), key=lambda pair: pair[0].mark.edges_to(pair[1].mark))
    span, near = _place(other) - _place(one), _ROUGHLY * one.mark.size

    def lay_at(place: complex, die: Story) -> bool:
        return any(each.die.face == die.die.face and abs(_place(each) - place) < near for each in earlier)

    ways = ((_place(a), _place(b) - _place(a)) for a, b in permutations(earlier, 2))
    return any(
        all(lay_at(start + (_place(each) - _place(one)) * way / span, each) for each in dice)
        for start, way in ways
        # Two are too few to be known once they have turned as well.
        if abs(way - span if len(dice) == 2 else abs(way) - abs(span)) < near
    )


def _place(story: Story) -> complex:
    return complex(story.mark.x, story.mark.y)
