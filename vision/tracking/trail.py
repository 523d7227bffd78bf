"""The frames since the tray was last accounted for. They say when something moved, and so when to look."""

import math
from collections import deque
from dataclasses import replace
from statistics import median

import numpy as np

from vision.tracking.difference import STEP, Difference
from vision.tracking.floor import TrayMap
from vision.tracking.glimpse import Glimpse
from vision.tracking.grain import Grain
from vision.tracking.mark import Mark, discs
from vision.tracking.masks import Mask, area, grown, pieces, shrunk, where
from vision.tracking.outline import Outline
from vision.tracking.sight import Sight
from vision.tracking.unrest import Unrest

# Times are in seconds.
SOON = 0.06  # of stillness before the dice are read
HOLD = 0.19  # before they count: shorter than players leave them
LONGEST_HOLD = 0.7
GRACE = 0.45  # for a hand to move or leave, or a covered die to show again
JERKY, DOZING = 0.35, 0.85  # between frames, and those of a camera that dozes: a hand can come and go unseen
CATCHING_UP = 1.5  # after such a gap, in which dice may land that it hid the start of
VISIT = 3.0  # for which a change that brings no dice may be a hand
ARM = 2.0  # edges of a die: no die is so thick, and any hand is thicker
HUGE = 0.4  # of the picture: a hand that has grown so large is told by its colour alone
_NEARLY_ALL = 0.9
SPECK = 8  # pixels
MOST_SIGHTS = 48


class Trail:
    """Starts with the backdrop: the tray as it last lay at rest. Few of its sights keep their pictures."""

    def __init__(self, glimpse: Glimpse, edge: float, outline: Outline) -> None:
        self.now = self.pictured = self._stirred = Sight.of(glimpse)
        self.sights = [self.now]
        self.thumb = glimpse.thumb  # the last that differed from the one before
        self.altered = True  # more differs from the backdrop than the light, or it has yet to be read
        self._altered_at = self.rolled_at = self.stirred_at = self.rolling_since = glimpse.t
        self._entered_at = self.differed_at = self.fidgeted_at = -math.inf
        self._entering = self.now.changed  # what last stirred at the rim
        self.map, self.grain = TrayMap(self.now, outline, edge), Grain(glimpse.thumb)
        self._unrest = Unrest(self.now.changed, glimpse.t)
        self._gaps: deque[float] = deque([0.0] * 3, maxlen=3)  # between pictures of rolling dice
        self._stalls: deque[tuple[float, float]] = deque(maxlen=8)  # the frames on either side of each
        self._dozes = False  # whether few frames come while the tray is still, as from a browser

    @property
    def tray(self) -> Mask:
        return where(self.map.tray > self._unrest.places)

    @property
    def soon(self) -> float:
        """A webcam or a slowed clip repeats each picture, and that is no stillness."""
        return max(SOON, median(self._gaps) - 0.01)

    @property
    def hold(self) -> float:
        return min(max(HOLD, 2 * self.soon), LONGEST_HOLD)

    @property
    def at_rest(self) -> bool:
        """A slow throw has slow stragglers. What stirs at the rim may be a die coming in, or only fingers."""
        hold = min(max(self.hold, (self.rolled_at - self.rolling_since - 0.7) / 4), LONGEST_HOLD)
        still = self.now.t - self.rolled_at
        return still >= hold and (self.now.t - self._entered_at >= hold or still >= hold + self.hold)

    @property
    def saw_rolling(self) -> bool:
        """Thumbnails hardly show pale dice on a pale floor."""
        return self.rolled_at > self.sights[0].t

    def stalled_before(self, t: float) -> bool:
        """Whether frames were lost or held up while dice that lay still by then were on their way."""
        since = min(t - CATCHING_UP, self._altered_at)
        return any(start < t and end >= since for start, end in self._stalls)

    def may_have_straggled(self, since: float) -> bool:
        """Whether the rim has stirred since then, in the time that is left for a die to come in."""
        return self.at_rest and since < min(self._entered_at, self.rolled_at + 2 * self.hold)

    def has_left_or_stopped(self, then: Sight, edge: float) -> bool:
        """Of a hand in that sight, noticed or not."""
        if self.now.hand.any():
            return bool(then.hand.any()) and then.t < self.stirred_at < self.now.t - GRACE
        change = Difference(self.now, then)
        return area(change.changed & then.hand) > edge or any(pieces(change.sharp & self.tray, edge**2 / 2))

    def stirs(self, dice: list[Mark]) -> bool:
        """Whether it is one of these that stirs at the rim, and no finger."""
        is_recent = self.now.t - self._entered_at < self.hold
        return is_recent and bool((self._entering & discs(dice, self.now, 0.2)).any())

    def add(self, glimpse: Glimpse, edge: float, outline: Outline) -> None:
        """Take a frame. `edge` is a die's likely edge, in pixels of the thumbnail."""
        if self.map.made_from != (self.sights[0], outline):
            self.map = TrayMap(self.sights[0], outline, edge)
        self._note_the_gap(self.now.t, glimpse.t)
        if glimpse.differs_from(self.thumb):
            sight = self._sight(glimpse, edge)
            self.thumb, self.differed_at = glimpse.thumb, glimpse.t
            if self.sights[-1].t < self.now.t:  # until a moment ago, all lay as it did
                self.sights.append(replace(self.sights[-1], t=self.now.t, picture=None))
            self.sights.append(replace(sight, picture=None))
        else:
            sight = replace(self.now, t=glimpse.t, picture=glimpse.picture, expected=glimpse.expected)
            self.sights += [replace(sight, picture=None)] if self.altered else []
        self.now, self.pictured = sight, self.pictured if sight.picture is None else sight
        while len(sights := self.sights) > MOST_SIGHTS:  # drop the one that is least missed for its age
            worth = [(b.t - a.t) / (sight.t - b.t + 0.5) for a, b in zip(sights, sights[2:], strict=False)]
            del sights[1 + int(np.argmin(worth))]

    def begin_at(self, sight: Sight, *, keeping_out: bool) -> None:
        """Make that sight the backdrop. If its hand is kept out, the tray under it is as it was."""
        if keeping_out:
            change, hand = Difference(sight, self.sights[0]), grown(sight.hand, 2)
            levels = np.where(hand[..., None], change.relit, sight.levels)
            contrast = np.where(hand, change.contrast_then, sight.contrast)
            sight = replace(sight, levels=levels, contrast=contrast)
        sight = replace(sight, changed=sight.hand * 0, hand=sight.hand * 0, solid=False)
        self.sights = [sight, *(each for each in self.sights if each.t > sight.t)]
        self.altered, self._altered_at = keeping_out or self._has_left(sight), self.now.t

    def begin_with_a_stall(self) -> None:
        self._stalls.appendleft((-math.inf, self.sights[0].t))

    def may_be_passing(self, sight: Sight) -> bool:
        """Fingertips, or a hand that goes unnoticed, must not become the backdrop."""
        at_the_rim = area(shrunk(sight.changed, SPECK) & Difference(sight, self.sights[0]).rim) > 0
        return self.now.t - self._altered_at < VISIT and (at_the_rim or self._has_left(sight))

    def _note_the_gap(self, start: float, end: float) -> None:
        if end - start <= JERKY:
            return
        is_still = start - max(self.rolled_at, self.stirred_at) > 1
        self._dozes |= is_still and any(before == start for _, before in self._stalls)
        if end - start > DOZING or not (is_still and self._dozes):
            self._stalls.append((start, end))

    def _has_left(self, sight: Sight) -> bool:
        return any(pieces(Difference(self.now, sight).sharp, SPECK))

    def _sight(self, glimpse: Glimpse, edge: float) -> Sight:
        t, sight = glimpse.t, Sight.of(glimpse)
        tray, watched, table = self.tray, self.map.watched, self.map.table | self._unrest.places
        sight = replace(sight, pose=self.sights[0].pose_of(sight, self.now.pose))
        change = Difference(sight, self.sights[0])
        hand, solid = change.reaching_in(ARM * edge)
        if self.now.solid and area(self.now.hand) > HUGE / 2 * hand.size and _is_covered(sight, change):
            hand, solid = change.foreign, True
        fresh = change.fresh & watched & (1 - table) & (1 - grown(hand * solid, 3))
        sight = replace(sight, changed=change.changed, hand=hand, solid=solid, fresh=fresh)
        if hand.any() and area(Difference(sight, self._stirred).sharp & grown(hand & tray, 2)) > edge:
            self.stirred_at, self._stirred = t, replace(sight, picture=None)

        # Against the start of the stillness, so that slow motion adds up.
        anchor = next((s for s in self.sights if s.t >= max(self.rolled_at, t - 2 * self.hold)), self.now)
        hands = grown(np.bitwise_or.reduce([each.hand * each.solid for each in (sight, self.now, anchor)]), 4)
        motion = Difference(sight, anchor)
        for piece in motion.turning(watched & (1 - hands), edge):
            if area(piece & table) > area(piece) / 2:  # people sit there
                self.fidgeted_at = t
            elif not (piece & motion.rim).any() or area(piece) > 6 * edge**2:
                gap, self.rolled_at = t - self.rolled_at, t
                self.rolling_since = t if gap > 2 * self.hold else self.rolling_since
                self._gaps += [gap] if gap == t - self.differed_at < LONGEST_HOLD else []
                break
            self._entering, self._entered_at = piece | self._entering * (self._entered_at == t), t
        has_turned = t - max(self.rolled_at, self._entered_at) < self.hold
        self._unrest.add((motion.sharp & (1 - hands)) * has_turned, t, edge)
        self._altered_at = self._altered_at if self.altered else t
        self.altered |= self.rolled_at == t or any(pieces((change.sharp | hand) & watched, SPECK))
        return sight


def _is_covered(sight: Sight, change: Difference) -> bool:
    """A hand that fills the whole picture is too near to be sharp. If it is, the light has changed colour."""
    share = change.foreign.mean()
    return bool(share > HUGE and (share < _NEARLY_ALL or sight.contrast.max() < 3 * STEP))
