"""Turns frames into throws: decides when to read, and when a reading stands. Its clock is the frames'."""

import math
from collections import deque
from functools import partial
from statistics import median

from vision.reading.doubts import SURE
from vision.reading.reading import CUBES, ONLY_D6, Picture, Reading, Reason, Sides
from vision.tracking.clearing import SOFT
from vision.tracking.expected import ANYTHING, Expected
from vision.tracking.floor import without_the_tray
from vision.tracking.glimpse import Glimpse
from vision.tracking.hindsight import Hindsight
from vision.tracking.landing import Kind, Landing
from vision.tracking.masks import area, grown, pieces
from vision.tracking.memory import Memory
from vision.tracking.outline import Outline
from vision.tracking.rest import LOOKS, STEADY, Rest
from vision.tracking.shadows import unshadowed
from vision.tracking.sight import Sight
from vision.tracking.story import TOUCH
from vision.tracking.survey import Read, Survey
from vision.tracking.surveying import take_survey
from vision.tracking.trail import GRACE, Trail
from vision.tracking.unrest import RESTLESS
from vision.tracking.viewpoint import Viewpoint

# Times are in seconds.
PATIENCE = 2.0  # with a moving hand that may hide dice
FOCUSING = 1.5  # for a lens to find its focus again
TEETERING = 0.39  # for which a die that is no cube may hang on an edge
IDLE = 1.0  # between looks, while something stirs beside the tray and nothing in it
FIXTURE = 5.0  # a hand that keeps still for longer is part of the tray
BIG_HAND = 0.06  # of the tray


class Tracker:
    def __init__(self, read: Read, *, die_size: float | None = None) -> None:
        self.outline, self._read = Outline(), read
        self._sizes: deque[float] = deque([die_size] if die_size else [], maxlen=5)
        self._edge = 12.0  # of the dice last read, in pixels of the thumbnail
        self.restart()

    def restart(self) -> None:
        """Forget the tray, as at start-up: whatever lies there next was not seen being thrown."""
        self._trail: Trail | None = None
        self._rest: Rest | None = None
        self._reported: Rest | None = None  # None until the tray has once been accounted for
        self._memory = Memory()
        self._known_all = False  # whether dice of other kinds are among those known
        self._camera = Viewpoint()
        self._looked_at, self.frozen_for = -math.inf, 0.0

    @property
    def die_size(self) -> float | None:
        """A die's edge in pixels, learnt from the last few throws."""
        return median(self._sizes) if self._sizes else None

    def see(self, picture: Picture, t: float, expected: Expected = ANYTHING) -> Landing | None:
        return self.follow(Glimpse.of(picture, t, expected))

    def follow(self, glimpse: Glimpse) -> Landing | None:
        """Take the next frame, and return the throw that it completes, if any."""
        trail = self._trail
        if trail is None or trail.thumb.shape != glimpse.thumb.shape:
            self.restart()
            if not glimpse.dark and glimpse.picture is not None:
                self._trail = Trail(glimpse, self._edge, self.outline)
            return None
        self.frozen_for = glimpse.t - trail.now.t if trail.grain.is_frozen(glimpse.thumb) else 0
        if self.frozen_for:  # such frames are as good as lost
            return None
        trail.add(glimpse, self._edge, self.outline)
        if glimpse.expected.sides != ONLY_D6 and self._reported and not self._known_all:
            self._know_all(trail.sights[0], glimpse.expected.sides)
        if not trail.altered or trail.now.dark:
            return self.flush()
        return self._watch_over(trail) or self._look(trail) or self._judge(trail)

    def flush(self) -> Landing | None:
        """No more frames are coming for now: report the throw that was waiting for some."""
        trail, rest, self._rest = self._trail, self._rest, None
        if trail and rest and (rest.stands(0) or self._memory.swept_leaving(rest)):
            return self._close(trail, rest, "thrown")
        return None

    def read_now(self, glimpse: Glimpse) -> Landing | None:
        """Count all that lies in the tray as new, however it came there."""
        trail, self._memory = Trail(glimpse, self._edge, self.outline), Memory()
        self._trail, survey = trail, self._survey(trail, trail.now, None, glimpse.expected)
        return self._close(trail, Rest([survey], glimpse.expected, 0, 0, 0, survey.sight.hand), "asked")

    def _watch_over(self, trail: Trail) -> Landing | None:
        """See that the dice that were read still lie so. A throw stands even if it is taken away."""
        rest, now = self._rest, trail.now
        if rest is None:
            return None
        if not (lost := rest.surveys[-1].lost_in(now)):
            rest.held_at, rest.taken, rest.hidden = now.t, False, rest.hidden & now.hand
        elif rest.stands(trail.hold):
            rest.taken |= any(mark.clearance(now.hand, now) <= TOUCH for mark in lost)
        return self._close(trail, rest, "thrown") if rest.taken and now.t - rest.held_at > GRACE else None

    def _look(self, trail: Trail) -> Landing | None:
        """Read the tray as soon as it is still: by the time that the dice count, that work is done."""
        rest, sight = self._rest, trail.pictured
        if sight.dark or sight.t - self._looked_at < STEADY or not self._wants_a_look(trail, rest, sight):
            return None
        same = rest if rest and not self._outdated(trail, rest) else None
        again = None if same and self._focusing(trail, same) else same
        stood = rest if rest and rest.stands(trail.hold) else None
        since = max(min(trail.rolled_at, sight.t), sight.t - trail.soon - 0.05)
        expected = (same or stood or next((s for s in trail.sights if s.t >= since), sight)).expected
        survey = self._survey(trail, sight, again, expected)
        goes_on = again or (same and same.best.kind == "thrown")
        if stood and not goes_on and stood.is_ended_by(survey, trail):
            return self._close(trail, stood, "thrown")
        if rest and (goes_on or (survey.is_within(rest.best) and rest.best.is_within(survey))):
            earlier = [s for s in rest.surveys if s.sight.t >= trail.rolled_at and (again or stood)]
            earlier = [s for s in earlier if again or s.softness <= SOFT]
            if not earlier and survey.faces != rest.best.faces:  # one frame may catch a die as it turns
                rest.read_at = sight.t
            rest.lens_rests = math.isclose(survey.softness, rest.surveys[-1].softness, rel_tol=0.03)
            rest.surveys, rest.held_at = [*earlier, survey][-LOOKS:], trail.now.t
        else:
            if rest:
                self._memory.give_up(rest, survey, trail)
            hidden = survey.sight.hand & (stood.hidden if stood else 1)
            self._rest = Rest([survey], expected, since, sight.t, sight.t, hidden, trail.soon)
        swept = self._rest and self._memory.swept_before(self._rest)
        return self._told(swept, trail, "thrown", "swept") if swept else None

    def _wants_a_look(self, trail: Trail, rest: Rest | None, sight: Sight) -> bool:
        if rest and rest.taken:
            return False
        if trail.now.t - trail.rolled_at < trail.soon or sight.t < trail.rolled_at:
            return sight.t - max(trail.rolling_since + 1, self._looked_at) > GRACE  # it may never stop
        if rest and not self._outdated(trail, rest):
            return sight.t - self._looked_at > 3 * STEADY if self._focusing(trail, rest) else rest.unsettled
        idle = sight.t - trail.fidgeted_at < GRACE and not (rest and rest.best.kind)
        pause = IDLE if idle else 2 * STEADY if sight.solid else 0
        return trail.rolled_at > self._looked_at or sight.t - self._looked_at > pause

    def _focusing(self, trail: Trail, rest: Rest) -> bool:
        return rest.wants_focus and trail.now.t - trail.rolled_at < FOCUSING

    def _outdated(self, trail: Trail, rest: Rest) -> bool:
        """Whether more may have happened than the last survey shows."""
        now, then = trail.now, rest.surveys[-1].sight
        if trail.rolled_at > then.t or rest.held_at < now.t:
            return True
        is_open = rest.best.kind == "thrown" and not rest.complete
        if is_open and not trail.saw_rolling and then.t - rest.since < 2 * trail.hold:
            return True
        if trail.differed_at <= then.t:
            return False
        if is_open and trail.may_have_straggled(then.t):
            return True
        if rest.best.kind != "thrown" and trail.has_left_or_stopped(then, self._edge):
            return True
        shown = now.fresh & (1 - grown(then.fresh, 3))
        uncovered = shown & grown(then.hand | now.hand, 6)
        was_torn = any(pieces(shown, 0.4 * self._edge**2))  # by a stream
        return was_torn or area(uncovered) > max(6, 0.2 * self._edge**2)

    def _judge(self, trail: Trail) -> Landing | None:
        rest, t = self._rest, trail.now.t
        if rest is None or rest.held_at < t:
            return None
        hold = max(trail.hold, TEETERING * any(each.die.sides not in CUBES for each in rest.best.new))
        settled = trail.at_rest and rest.lasted(hold) and not rest.unsettled
        settled = settled and not (
            self._focusing(trail, rest) or trail.stirs([e.mark for e in rest.best.new])
        )
        if t - rest.since < RESTLESS and not (settled and not self._outdated(trail, rest)):
            return None
        best, wanted, tray = rest.best, rest.expected.count, trail.tray
        if best.kind != "thrown":  # while a hand is about, only a throw counts
            if (best.sight.hand & tray).any() and t - trail.stirred_at < FIXTURE:
                return None
            is_old = self._reported and not best.kind and self._memory.has_seen_all_of(best)
            if is_old and trail.may_be_passing(best.sight):
                self._rest = None
                return None
            return self._close(trail, rest, best.kind or (None if self._reported else "lying"))
        # More dice may be under a hand, or still to come.
        hidden = area(rest.hidden & tray)
        wait = GRACE if not best.new or hidden > 2 * self._edge**2 else 1.5 * trail.hold if wanted else 0
        wait = PATIENCE if hidden > BIG_HAND * area(tray) and t - trail.stirred_at < GRACE else wait
        return self._close(trail, rest, "thrown") if rest.complete or t - rest.since >= wait else None

    def _survey(self, trail: Trail, sight: Sight, again: Rest | None, expected: Expected) -> Survey:
        assert sight.picture is not None
        size, picture = self.die_size, sight.picture
        if again:  # at another scale, so that it is worth having even of the same picture
            found = median([each.die.edge for each in again.best.new or again.best.unread] or [0]) or None
            size = (None if size else found) if len(again.surveys) == 1 else found and 0.8 * found
            first = again.surveys[0]
            raised = [each.die for each in first.new if each.doubt == "stacked"]
            picture = unshadowed(sight, trail.sights[0], raised, [each.die for each in first.dice])
        reading = without_the_tray(self._reading(picture, size, expected.sides), sight)
        is_first, self._looked_at = self._looked_at == -math.inf, sight.t
        if plain := [die.edge for die in reading.dice if die.confidence >= SURE or die.sides != 6]:
            self._edge = median(plain) * sight.scale
        past = Hindsight(trail, sight, reading, self._edge)
        survey = take_survey(reading, past, self._memory, self.outline)
        if not self._reported:
            self._memory.begin_with(survey)
        if is_first and survey.new and self._memory.known:  # those may have only just stopped
            trail.begin_with_a_stall()
        self._memory.note(survey)
        return survey

    def _reading(self, picture: Picture, size: float | None, sides: tuple[Sides, ...]) -> Reading:
        if sides == ONLY_D6:
            return self._read(picture, size)
        return self._read(picture, size, sides=sides, lean=self._camera.lean(picture, self.outline))

    def _know_all(self, backdrop: Sight, sides: tuple[Sides, ...]) -> None:
        """Dice of other kinds that lie there must be known before anything moves them."""
        assert backdrop.picture is not None
        self._memory.know(self._reading(backdrop.picture, self.die_size, sides), backdrop)
        self._known_all = True

    def _close(self, trail: Trail, rest: Rest, kind: Kind | None) -> Landing | None:
        """Take the tray as accounted for, and say what landed."""
        best, landing = rest.best, self._landing(trail, rest, kind)
        is_sure = bool(landing and landing.kind == "thrown" and best.new and landing.reading.sure)
        if is_sure:
            self._sizes.append(median(each.die.edge for each in best.new))
            self._camera.learn([each.die for each in best.new])
        self._memory.settle(best, trail.sights[0], sure_throw=is_sure)
        self._rest = None
        self._reported, self._known_all = rest, rest.expected.sides != ONLY_D6
        trail.begin_at(best.sight, keeping_out=kind == "thrown" and best.sight.solid)
        return landing

    def _landing(self, trail: Trail, rest: Rest, kind: Kind | None) -> Landing | None:
        if swept := self._memory.swept_leaving(rest):
            return self._told(swept, trail, "thrown", "swept")
        if kind is None:
            return None
        # Dice that show where a hand hid part of the last throw may be the rest of it.
        last = self._reported
        if last and (kind == "moved" or trail.rolled_at <= last.best.sight.t) and last.hid(rest.best.new):
            return self._told(rest, trail, "thrown", "placed")
        landing = self._told(rest, trail, kind, "stalled" if trail.stalled_before(rest.since) else None)
        news = landing.new or landing.outside or (kind == "thrown" and landing.reading.doubts)
        return landing if news else None

    def _told(self, rest: Rest, trail: Trail, kind: Kind, doubt: Reason | None) -> Landing:
        return rest.landing(trail.now.t, kind, partial(self._camera.cocked, outline=self.outline), doubt)
