"""How each die came or went, told with hindsight."""

import math
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from vision.reading.doubts import SURE
from vision.reading.reading import ONLY_D6, FoundDie
from vision.tracking.hindsight import Hindsight
from vision.tracking.mark import FAR, OTHER, SAME, Mark
from vision.tracking.masks import Mask, area
from vision.tracking.sight import Sight

TOUCH = 1.1  # in edges from a die's centre: a hand this near may be touching it
_OVER = 0.3  # and this near, it hides most of it
_CUT_SHORT = 0.88  # of the others' size: a die that has a pip hidden seldom measures more
A_MOMENT = 0.12  # seconds
AWAY = A_MOMENT - 0.03  # between the first frame and the last of a real absence
_COVERING = 0.36  # seconds: a hand that sets a die down is over its place for longer
FLIGHT = 0.8  # seconds for which a thrown die is on its way
FLOWN_OVER, PASSING = 0.3, 0.45  # seconds in which a throw sweeps over one place: as a rule, and at most


class Passage(NamedTuple):
    """A die's coming to its place, or leaving it: the nearest time with it there, and how near a hand was."""

    t: float
    clearance: float


class Story:
    """Of one die, or of a thing that may be one. Each part is worked out only if it is asked for."""

    def __init__(self, die: FoundDie, mark: Mark, past: Hindsight) -> None:
        self.die, self.mark, self.shown_in, self.past = die, mark, past.sight, past
        self._raw_likeness = cache(mark.likeness)

    def _likeness(self, sight: Sight) -> float:
        """In thumbnails, a shadow's edge or another die in its place may be nearly as like it as itself."""
        like = self._raw_likeness(sight)
        if without := self._likeness_without_it:
            return float(np.interp(like, (without, (1 + without) / 2, 1), (OTHER - 0.1, SAME, 1)))
        return like

    @cached_property
    def _likeness_without_it(self) -> float:
        """0, unless its place looks much like it before it came or after it left."""
        mark, ends = self.mark, (self.past.sights[0], self.past.sight)
        likes = {end: self._raw_likeness(end) for end in ends if mark.room_in(end) > 0.5}
        misleading = (
            like for end, like in likes.items() if like > 2 * SAME - 1 and mark.resemblance(end) < OTHER
        )
        return max(misleading, default=0)

    @cached_property
    def _sights(self) -> list[Sight]:
        """Frames in which the camera had turned away from its place say nothing."""
        past, mark = self.past, self.mark
        room = min(0.7, max(mark.room_in(past.sight), mark.room_in(past.sights[0])) - 0.2)
        return [each for each in past.sights if mark.room_in(each) >= room]

    @property
    def unclear(self) -> bool:
        """It may be no die at all, so it explains no other."""
        return self.die.sides == 6 and self.die.confidence < SURE

    @property
    def in_backdrop(self) -> bool:
        return self._sights[0] is self.past.sights[0]

    @cached_property
    def as_before(self) -> bool:
        """Whether the backdrop shows it. If that is out of focus or elsewhere, every frame since must."""
        like = self.mark.resemblance(self._sights[0]) if self.in_backdrop else OTHER
        return like >= SAME or (like >= OTHER and all(self._likeness(each) >= SAME for each in self._sights))

    @property
    def came(self) -> bool:
        """Whether it is more than clutter that lay there before."""
        return bool(self.mark.cut(self.past.change.sharp, self.shown_in, 0.5).any()) and not self.as_before

    @property
    def may_be_clutter(self) -> bool:
        """Where the camera has only just turned, nothing is seen to come, and a clear face must do."""
        return not (self.came or self.was_away) and (self.in_backdrop or self.unclear)

    @cached_property
    def arrival(self) -> Passage:
        return self._passage(self._sights[::-1], arriving=True)

    @cached_property
    def departure(self) -> Passage:
        return self._passage(self._sights, arriving=False)

    @property
    def by_itself(self) -> bool:
        return self.arrival.clearance > TOUCH

    @property
    def half_hidden(self) -> bool:
        """Whether it rolled in under fingers that are still there. Its own shadow would have come with it."""
        hand, past = self.shown_in.hand, self.past
        is_cut_short = self.mark.size < _CUT_SHORT * past.edge
        if is_cut_short and self.mark.clearance(past.fingertips, past.sight) <= TOUCH:
            return True
        if not hand.any() or self.mark.clearance(hand, self.shown_in) > TOUCH:
            return False
        before = [each for each in self._sights if each.t <= self.arrival.t - 2 * A_MOMENT][-1:]
        over = (each for each in before if self.mark.cut(each.hand, each, 0.5).mean() > 0.1)
        return any(area(each.hand & hand) > 0.75 * area(each.hand | hand) for each in over)

    @property
    def was_looked_for(self) -> bool:
        """If not, it came while only d6 were read, and has been lying there since."""
        if self.die.sides == 6:
            return True
        return any(each.expected.sides != ONLY_D6 for each in self._sights if each.t == self.arrival.t)

    def just_before(self, seconds: float = FLIGHT) -> list[Sight]:
        """Back from its arrival, and one frame at least."""
        earlier = [each for each in self.past.sights[::-1] if each.t < self.arrival.t]
        return earlier[: 1 + sum(self.arrival.t - each.t < seconds for each in earlier)]

    @property
    def keeps_still(self) -> bool:
        """Of a thing at the rim, of which a drifting camera shows now more and now less."""
        before = [each for each in self.past.sights if each.t <= self.shown_in.t - A_MOMENT / 2]
        return any(self._likeness(each) >= SAME for each in before[-1:])

    def showed_by(self, t: float) -> Sight | None:
        """The first frame shortly before then that has it as it lies now.

        Its place must have changed a frame earlier too, or this may be another die that flies past.
        """
        recent = (pair for pair in pairwise(self._sights) if t - FLIGHT < pair[1].t <= t)
        come = (pair[1] for pair in recent if all(self.mark.cut(s.changed, s, 0.3).any() for s in pair))
        return next((each for each in come if self._likeness(each) >= SAME), None)

    @cached_property
    def showed_at(self) -> float:
        return (self.showed_by(self.arrival.t) or self.arrival).t

    @property
    def was_flown_over(self) -> bool:
        return any(self._likeness(s) < OTHER for s in self._sights if self.showed_at < s.t < self.arrival.t)

    def was_under_a_hand(self, until: float) -> bool:
        sights = self._leading_up_to(until)
        return any(each.solid for each in sights) and all(self._is_under(s.hand, s) for s in sights)

    @property
    def may_have_been_covered(self) -> bool:
        """Until it showed. On wood, anything that comes from the rim may be a hand."""
        sights, from_the_rim = self._leading_up_to(self.showed_at), self.past.from_the_rim
        unsure = [each for each in sights if not self._is_under(each.hand, each)]
        covered = (self._is_under(s.flesh, s) and self._is_under(from_the_rim(s), s) for s in unsure)
        return bool(sights) and all(covered)

    def came_from_under_a_hand(self, by: float) -> bool:
        recent = (each for each in self.past.sights if each.solid and by - FLIGHT < each.t <= by)
        was_near = any(self._is_under(each.hand, each) for each in recent)
        return was_near and not self.by_itself and self.showed_at <= by and self.may_have_been_covered

    def _is_under(self, cover: Mask, sight: Sight) -> bool:
        return bool(self.mark.cut(cover, sight, 0.5).mean() > 0.2)

    def _leading_up_to(self, t: float) -> list[Sight]:
        """One frame at least."""
        before = [each for each in self._sights if each.t < t - A_MOMENT / 2]
        return before[-max(1, sum(t - each.t < _COVERING for each in before)) :]

    @cached_property
    def was_away(self) -> bool:
        """Whether, for a moment, the bare floor showed in its place."""
        return self.was_away_before(math.inf)

    def was_away_before(self, t: float) -> bool:
        times = [each for each in self.bare_at if each < t]
        return bool(times) and times[-1] - times[0] >= AWAY

    @property
    def went_away(self) -> bool:
        return self.was_away and not self.was_only_passed

    @property
    def was_only_passed(self) -> bool:
        """No die is back so soon, just as it lay. Dice flew over it in a blur, or an old frame came again."""
        unseen = [each.t for each in self._sights if self._likeness(each) < SAME]
        return self.as_before and max(unseen, default=0) - min(unseen, default=0) < PASSING

    @cached_property
    def bare_at(self) -> list[float]:
        """A damaged frame of a stream shows nothing, so it must have been out of sight for longer."""
        runs = [[*run] for gone, run in groupby(self._sights, lambda s: self._likeness(s) < SAME) if gone]
        away = (each for run in runs if run[-1].t - run[0].t >= AWAY for each in run)
        return [each.t for each in away if self._likeness(each) < OTHER and self._bare_in(each)]

    @cached_property
    def unseen(self) -> bool:
        """Whether an earlier die that wasn't read must still be there: it shows, or its place is covered."""
        past, sight = self.past, self.past.sight
        covered = self.mark.clearance(sight.hand, sight) <= TOUCH or self.mark.room_in(sight) < 0.5
        covered = covered or self.mark.cut(past.change.solid | past.change.foreign, sight, 2.5).mean() > 0.7
        return covered or self.shows

    @cached_property
    def shows(self) -> bool:
        untouched = not self.mark.cut(self.past.change.changed, self.shown_in, 0.5).any()
        return untouched or self.mark.resemblance(self.shown_in) >= SAME

    @cached_property
    def struck(self) -> bool:
        """Whether an earlier die left its place with no hand near, and the tray was never empty after."""
        if self._likeness(self._sights[0]) < SAME or self.departure.clearance <= 2:
            return False
        little = 0.2 * area(self.past.sight.fresh)
        gone = [each for each in self._sights if each.t > self.departure.t and self._likeness(each) < OTHER]
        return sum(area(each.fresh) < little for each in gone) < 2

    @cached_property
    def uncovered_at(self) -> float:
        """Until then an earlier die may have lain on, under the hand that hid it or half of it."""
        later = [each for each in self._sights if each.t > self.departure.t]
        return max((each.t for each in takewhile(self._may_lie_in, later)), default=self.departure.t)

    def _may_lie_in(self, sight: Sight) -> bool:
        if self._clearance(sight) <= _OVER or self._likeness(sight) >= OTHER:
            return True
        return self.departure.clearance > TOUCH and self._is_under(self.past.from_the_rim(sight), sight)

    @cached_property
    def seen_in(self) -> list[Sight]:
        return [each for each in self._sights if self._likeness(each) >= SAME]

    @property
    def lay_on_the_floor(self) -> bool:
        """And not on an open hand, nor in the air."""
        is_clear = any(self.mark.cut(self.past.hand_in(s)[0], s, 1.5).mean() < 0.4 for s in self.seen_in)
        return is_clear and self.seen_in[-1].t - self.seen_in[0].t > A_MOMENT

    def _clearance(self, sight: Sight) -> float:
        return self.mark.clearance(self.past.hand_in(sight)[0], sight)

    def _passage(self, sights: Sequence[Sight], *, arriving: bool) -> Passage:
        """The first of these sights has the die in place. A hand that only passes over it is no passage."""
        last, uncovered, brief = 0, None, FLOWN_OVER if arriving else PASSING
        for shown, again in pairwise([0, *(at for at, s in enumerate(sights) if self._likeness(s) >= SAME)]):
            lasted = abs(sights[again].t - sights[shown].t)
            gap = sights[shown + 1 : again] if lasted >= brief else []
            if any(self._clearance(each) > TOUCH for each in gap[:: 1 + len(gap) // 6]):
                break
            last, uncovered = again, shown if again > shown + 1 and lasted >= A_MOMENT else uncovered
        if arriving and uncovered is not None and all(self._likeness(s) >= OTHER for s in sights[last:]):
            last = uncovered  # what lay there from the start only looked like it: it came under the hand
        there, beyond = sights[last], sights[last + 1 :]
        near = [there, *beyond[:1], *[each for each in beyond if abs(each.t - there.t) >= A_MOMENT][:1]]
        if not arriving:
            return Passage(there.t, min(map(self._clearance, near)))
        # Shadows come with the dice. What may be one must have hidden the place, and not vanished at once.
        past = self.past
        hands = [(each, *past.hand_in(each)) for each in near] + [(there, *past.finger_in(there))]
        lingers = there is not past.sight and any(hand.any() for each, hand, _ in hands if each is there)
        gaps = [(self.mark.clearance(hand, each), solid or each.dark) for each, hand, solid in hands]
        gaps += [] if past.sight.solid or self._clearance(past.sight) else [(0, True)]  # it lies on it
        return Passage(there.t, min([FAR, *(gap for gap, solid in gaps if solid or (lingers and not gap))]))

    def _bare_in(self, sight: Sight) -> bool:
        mark, past = self.mark, self.past
        face, faces = (mark.cut(each.contrast, each, 0.6).mean() for each in (sight, past.sight))
        if face > 0.7 * faces or mark.likeness(sight, 0.6) >= SAME or self._clearance(sight) <= TOUCH:
            return False
        if mark.shows_as_a_blob(sight, past.sight, 0.3) or sight.is_relit(past.sight):
            return False  # it may be there, out of focus or lost in glare
        change = past.against(sight)
        return bool(mark.cut((change.changed | change.foreign) & (1 - past.dice), sight, 2).mean() < 0.45)
