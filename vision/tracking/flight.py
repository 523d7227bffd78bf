"""What shows that dice were thrown. That no hand was seen isn't enough: one can pass for the floor."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.tracking.difference import Difference
from vision.tracking.glide import glided
from vision.tracking.hindsight import Hindsight
from vision.tracking.mark import Mark, floor_round
from vision.tracking.masks import Mask, area, grown, pieces
from vision.tracking.pairs import IN_HAND, faces_match
from vision.tracking.sight import Sight
from vision.tracking.story import A_MOMENT, TOUCH, Story

WELL_CLEAR = 2  # edges: a die that stops this far from any hand wasn't pushed there
_SET_DOWN = 0.5  # seconds: a hand that sets a die down is near its place for longer
_PICKING_UP, _LONGEST_ROLL = 0.5, 1.5  # seconds: the least in a hand, and the most for a die that is brushed
_TELLING = 4  # pictures, however slow the camera: the first may show the die still under the finger
_REACH = 4  # edges from where it stops
_FAINT = 40  # levels: the gap between two fingers stands out as much as such a die


def seen_thrown(dice: Sequence[Story], free: Sequence[Story], flown: Story | None) -> bool:
    """Whether the floor round one of the free ones lay open just before it came, and they didn't glide."""
    first = flown or next((b for b in free if b.in_backdrop and b.by_itself and _lay_open(b, dice)), None)
    return first is not None and not glided([first, *(die for die in dice if die is not first)])


def flew_in(die: Story, dice: Sequence[Story]) -> bool:
    """Whether no hand can have left it there. One that the others flew over only seems to come with them."""
    if not die.in_backdrop or die.arrival.clearance < WELL_CLEAR:
        return False
    return not (die.was_flown_over or die.may_have_been_covered) and _lay_open(die, dice)


def moved_there(old: Story, die: Story) -> float | None:
    """When it came, if it may be the earlier die, never picked up. A lamp may have changed its colour."""
    took = die.showed_at - old.departure.t
    least = took - die.past.leeway
    if took >= 0 and (least < IN_HAND or (least < _LONGEST_ROLL and rolled_off(old, die))):  # on any face
        return die.showed_at
    if old.unclear or faces_match(old, die):
        return die.showed_at if old.struck else _led_there(old, die)
    return None


def rolled_off(old: Story, die: Story) -> bool:
    """Whether marks like its own stayed in sight as the other left. A hand hides what it picks up."""
    past = die.past
    least = 0.25 * die.mark.cut(past.sight.specks, past.sight, 0.5).mean()
    after = [each for each in past.sights if A_MOMENT / 2 < each.t - old.departure.t < 2 * _PICKING_UP]
    soon = [each for each in after if each.t - old.departure.t < _PICKING_UP]
    spells = soon, after[: max(len(soon), _TELLING)]
    return any(2 * sum(past.passing_specks(s) > least for s in spell) >= len(spell) > 0 for spell in spells)


def _led_there(old: Story, die: Story) -> float | None:
    """When it came, if something reached in ever since the other left, and was then near it."""
    past, t = die.past, die.arrival.t
    before = [each for each in past.sights[::-1] if old.departure.t < each.t <= t]
    last = before[: max(2, sum(t - each.t < A_MOMENT for each in before))]
    was_near = any(die.mark.clearance(_fingers(past, each), each) < 1.5 for each in last)
    earlier = (each for each in before if t - each.t >= A_MOMENT)
    return t if was_near and all(past.from_the_rim(each).any() for each in earlier) else None


def _fingers(past: Hindsight, sight: Sight) -> Mask:
    """Dice that fly along the rim seem to reach in too. If a hand has just been seen, fingers join it."""
    reaching = past.from_the_rim(sight)
    hands = [each.hand for each in past.sights if each.solid and 0 <= sight.t - each.t < _SET_DOWN]
    joined = (piece for piece, _ in pieces(reaching, 1) if not hands or (piece & hands[-1]).any())
    return sum(joined, reaching * 0)


def seen_rolling(die: Story) -> bool:
    """Whether a spot of its size and colour was near, where none lay before or lies now."""
    now, spots = _spots(die.mark, die.shown_in)
    before, middle = _spots(die.mark, die.past.sights[0])[0], len(now) // 2
    spot = spots[:, middle, middle].mean(0)
    strength = max(float(np.linalg.norm(spot)), _FAINT)
    for sight in die.just_before():
        colours, spots = _spots(die.mark, sight)
        own, *ends = (np.linalg.norm(colours - each, axis=2) for each in (now[middle, middle], now, before))
        has_come = (own < strength / 2) & (np.minimum(*ends) > 0.4 * strength)
        if (has_come & ((spots @ spot).min(0) > 0.4 * strength**2)).any():
            return True
    return False


def _spots(mark: Mark, sight: Sight) -> tuple[NDArray[Any], NDArray[Any]]:
    """At every third of an edge: the colour, and how it stands out along each of four lines."""
    side = 2 * (3 * _REACH + 4) + 1
    around = cv2.resize(mark.cut(sight.levels, sight, side / 6), (side, side), interpolation=cv2.INTER_AREA)
    around = cv2.blur(around.astype(np.float32), (3, 3))

    def beside(x: int, y: int) -> NDArray[Any]:
        return around[4 + y : side - 4 + y, 4 + x : side - 4 + x]

    lines = (4, 0), (3, 3), (0, 4), (-3, 3)
    return beside(0, 0), np.stack([beside(0, 0) - (beside(x, y) + beside(-x, -y)) / 2 for x, y in lines])


def _lay_open(die: Story, dice: Sequence[Story]) -> bool:
    """Only the dice's shadows may differ. If it was seen rolling, so may the hand, and a little more."""
    past, sights, rolling = die.past, die.just_before(_SET_DOWN), seen_rolling(die)
    # At the picture's rim, the last that shows of a hand is a fingertip on the die.
    in_time = [each for each in sights if die.arrival.t - each.t > A_MOMENT] or sights[-1:]
    for sight in in_time if rolling else sights:
        hand, solid = past.hand_in(sight) if rolling else (sight.hand, False)
        near = floor_round([die.mark], sight, but=[each.mark for each in dice])
        near &= 1 - grown(hand * solid, past.edge / 2)
        change, whole = past.against(sight), max(1, area(near))
        come = change.fresh | (change.solid & sight.changed) | Difference(past.sight, sight).solid
        things, gap = area(come & near) / whole, die.mark.clearance(past.hand_in(sight)[0], sight)
        may_be_shadows = not solid and (gap > 0 or (rolling and len(dice) > 1))
        if things > 0.5 or (gap <= TOUCH and not may_be_shadows):
            return False
        is_light = area((change.changed | change.foreign) & near) < whole / 2
        if sight in in_time and is_light and things < (0.3 if rolling else 0.02) and near.any():
            return True
    return False
