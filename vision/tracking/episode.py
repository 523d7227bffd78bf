"""All that has happened since the tray was last accounted for: when things moved, and when a hand showed."""

import math
from collections.abc import Sequence

from vision.tracking import motion, pixels
from vision.tracking.backdrop import Backdrop, Sight
from vision.tracking.glimpse import Glimpse
from vision.tracking.pixels import Mask
from vision.tracking.trail import Trail

# Times are in seconds.
HOLD = 0.19  # of stillness: longer than a webcam repeats a frame, shorter than players leave their dice
RESTLESS = 6.0  # what moves for longer is no die
FIXTURE = 5.0  # a "hand" that keeps still for longer may be a book or a phone
LOOK_EVERY = 0.45  # at most, at dice that only come out from under a hand


class Episode:
    def __init__(self, backdrop: Backdrop, began: float, *, eventful: bool) -> None:
        self.backdrop = backdrop
        self.trail = Trail(backdrop.sight)
        self.eventful = eventful  # more has changed than the light
        self.rolling = self.hand = self.at_rest = False
        self.moved_at = began
        self.looked_at = self._hand_at = -math.inf
        self.rolling_since: float | None = None  # None again once the tray has been looked at
        self._looked = backdrop.sight
        self._hand_still_from = backdrop.sight

    @property
    def now(self) -> Sight:
        return self.trail.sights[-1]

    @property
    def clear(self) -> bool:
        """Whether the tray is free of hands, or as free as it is going to be."""
        return self.now.t - self._hand_at >= HOLD or self.now.t - self._hand_still_from.t > FIXTURE

    def observe(self, glimpse: Glimpse, die: float, watched: Mask) -> None:
        t = glimpse.t
        before = next(iter(self.trail.since(t - 0.15)), self.now)
        sight = self.backdrop.see(glimpse, before.thumb, die)
        self.trail.add(sight)
        run: Sequence[Sight] = self.trail.since(max(self.moved_at, t - HOLD - 0.02))
        run = run if len(run) > 1 else self.trail.sights[-2:]

        self.hand = bool((sight.hand & watched).any())
        if self.hand:
            self._hand_at = t
        if not self.hand or pixels.shrunk(sight.hand ^ self._hand_still_from.hand, 1).any():
            self._hand_still_from = sight.without_picture()

        self.rolling = motion.rolling(run, watched)
        if self.rolling:
            self.moved_at = t
            self.rolling_since = t if self.rolling_since is None else self.rolling_since
        self.eventful |= self.hand or bool(((sight.loose | pixels.shrunk(sight.fringe, 2)) & watched).any())

        still = t - self.moved_at
        restless = self.rolling_since is not None and t - self.rolling_since > RESTLESS
        self.at_rest = restless or still >= 2 * HOLD or (still >= HOLD and not motion.entering(run, watched))

    def has_news(self, die: float) -> bool:
        """Whether dice may have come since the last look."""
        if self.rolling_since is not None:
            return True
        paused_at = self._hand_still_from.t
        if self.looked_at < paused_at + HOLD <= self.now.t - HOLD:
            return True  # large dice, or a heap of them, pass for a hand at the picture's rim
        come = self.now.fresh & (1 - pixels.grown(self._looked.loose, 2))
        return self.now.t - self.looked_at > LOOK_EVERY and pixels.area(come) > die**2 / 2

    def clearest(self, after: float) -> Sight | None:
        """Of the still frames after that time, the latest with the least hand in it."""
        kept = [s for s in self.trail.since(self.moved_at) if s.glimpse.picture is not None and s.t > after]
        return min(reversed(kept), key=lambda sight: sight.hand_area, default=None)

    def looked(self, sight: Sight) -> None:
        self._looked, self.rolling_since = sight.without_picture(), None
