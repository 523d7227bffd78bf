"""Things like dice that have come, and that the reader didn't find."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vision.reading.reading import FoundDie, Reading
from vision.tracking.hindsight import Hindsight
from vision.tracking.mark import OTHER, SAME, Mark, discs
from vision.tracking.masks import Mask, area, grown, pieces, shrunk
from vision.tracking.patches import corners_in, has_more
from vision.tracking.sight import Sight
from vision.tracking.story import FLOWN_OVER, Story

Thing = tuple[float, float, float]
"""Its place and size in the picture."""

_LONGEST_SHADOW = 6  # edges from a die
_ITS_SIDE = 0.9  # and so near, a face may be another of the same die


@dataclass(frozen=True)
class Unread:
    suspects: list[Story]
    strays: list[Story]  # those that arrived like a die, and that the reader didn't even half see
    may_be_more: Callable[[], bool]  # whether something else is too faint or too restless to be a suspect


def unread_things(
    reading: Reading, past: Hindsight, earlier: list[Mark], glimpsed: Sequence[Mark], new: Sequence[Story]
) -> Unread:
    """`earlier` are the dice that still show where they lay."""
    sight, thrown, free = past.sight, [each.die for each in new], _unexplained(past, earlier)

    def thing(x: float, y: float, size: float) -> Story:
        return Story(FoundDie(x, y, size, 0, 0, (0, 0, 0), ""), Mark.of(x, y, size, sight), past)

    edge = past.edge / sight.scale
    faint = [thing(d.x, d.y, edge) for d in reading.doubts if d.reason == "maybe_a_die"]
    strays = [thing(*each) for each in (*strays_in(past, free), *overlooked(past, glimpsed))]
    corners = corners_in(past, free, thrown)
    matching, vivid = ([thing(*sight.centre_of(piece), edge) for piece in group] for group in corners)
    come = [each for each in (*faint, *(c for c in matching if c.keeps_still), *strays) if each.came]
    come += [each for each in vivid if each.keeps_still and (each.came or not each.in_backdrop)]
    suspects = [each for each in come if each.mark.clearance(sight.hand * sight.solid, sight) > 0.5]
    return Unread(suspects, strays, lambda: bool(matching or vivid or has_more(past, free, thrown)))


def _unexplained(past: Hindsight, earlier: list[Mark]) -> Mask:
    """Where there is no die that was read, none of those earlier ones, and no hand."""
    sight = past.sight
    dice = discs(past.marks, sight, 1.1) | discs(earlier, sight, 0.9)
    return 1 - (dice | grown(sight.hand * sight.solid, past.edge / 2))


def strays_in(past: Hindsight, free: Mask) -> Iterator[Thing]:
    change, sight, edge, dice = past.change, past.sight, past.edge, past.marks
    if not (change.fresh & free).any():
        return
    # Near a die, what is only darker may be its shadow, unless it has a pattern of its own.
    near, patterned = discs(dice, sight, _LONGEST_SHADOW), change.patterned(max(4, edge / 2.5))
    things = change.solid | np.where(near, patterned, change.sharp) & (1 - grown(sight.hand, 3))
    gap = max(1, edge / 10) if dice else 1  # such as a stripe of shade leaves
    things = shrunk(grown(things, gap), gap)
    # Pips leave holes in a die. The rim of a tray that has shifted is no die with one large hole.
    filled = (piece if area(piece) < free.size / 4 else piece & things for piece, _ in pieces(things, 12))
    bodies = sum(filled, things * 0)
    thinnest, least, most = (max(1, edge / 4), edge**2 / 2, 4 * edge**2) if dice else (2, 25, free.size / 12)

    def like_dice(mask: Mask) -> list[Mask]:
        return [it for it, box in pieces(mask, least) if 0.4 * max(it[box].shape) ** 2 < area(it) < most]

    for piece, _ in pieces(grown(shrunk(bodies & free, thinnest), thinnest), least):
        size, own = area(piece), area(piece & change.fresh)
        has_come = own > max(0.6 * area(piece & change.sharp), 0.1 * size) and not (piece & change.rim).any()
        if has_come:  # their shadows may join two
            for each in like_dice(piece) or like_dice(piece & change.solid * bool(dice)):
                yield *sight.centre_of(each), 0.8 * area(each) ** 0.5 / sight.scale


def overlooked(past: Hindsight, glimpsed: Sequence[Mark]) -> Iterator[Thing]:
    """Dice that an earlier look read, and that still lie so."""
    sight, read = past.sight, [*past.marks]
    for mark in reversed(glimpsed):
        if all(mark.edges_to(other) > _ITS_SIDE for other in read) and mark.likeness(sight, 0.3) >= SAME:
            read.append(mark)
            yield *mark.place_in_picture(sight), mark.size / sight.scale


def snatched(past: Hindsight, thrown: Sequence[Story]) -> Iterator[Thing]:
    """What lay among the thrown dice until a hand came back, and has gone from under it."""
    edge = past.edge
    for at, (before, after) in enumerate(pairwise(past.sights), 1):
        if after.solid and not before.solid and any(_was_stopping(each, before) for each in thrown):
            left = past.dice | (past.change.changed & (1 - past.sight.hand))
            later = map(past.hand_in, past.sights[at:])
            hands = np.bitwise_or.reduce([hand * solid for hand, solid in later])
            for piece, _ in pieces(shrunk(grown(before.fresh, 1), 1), edge**2 / 2):
                size = area(piece)
                is_die = size < 5 * edge**2 and not (piece & past.change.rim).any()  # and no fingertip
                if is_die and area(piece & hands) > size / 2 and area(piece & left) < size / 4:
                    yield *before.centre_of(piece), edge / before.scale


def _was_stopping(die: Story, sight: Sight) -> bool:
    is_near = die.mark.cut(sight.fresh, sight, 0.3).any() and die.mark.likeness(sight, 0.5) >= OTHER
    return bool(is_near) and die.showed_at - sight.t < FLOWN_OVER
