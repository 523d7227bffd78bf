"""The same dice lying still, surveyed once or more, and the one landing that comes of those looks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import mean, median

from vision.reading.reading import Doubt, FoundDie, Picture, Reading, Reason
from vision.reading.sets import grouped
from vision.tracking.clearing import BLURRED, ILLEGIBLE, SOFT
from vision.tracking.expected import Expected
from vision.tracking.landing import Kind, Landing
from vision.tracking.mark import SAME, Mark
from vision.tracking.masks import Mask
from vision.tracking.pairs import IN_HAND, IN_PLACE, same_face
from vision.tracking.story import TOUCH
from vision.tracking.survey import PLAIN, Noted, Survey
from vision.tracking.trail import HOLD, Trail

STEADY = 0.09  # seconds between two frames that must agree
_UNREAD = 0.13  # seconds of the hold that may pass before the reading. A slow camera needs more
STRAGGLING = 5  # times the hold: a die that comes so much later belongs to another throw
LOOKS = 3  # at a throw that isn't sure
LIKELY, CLOSE = 0.8, 0.6  # the chance of a face that will do for a die seen to arrive; if the count fits too
FIRM = 0.9  # what one look at a die of another kind must reach: one in nine of those below it is misread
CLUTTER = "maybe_no_die", "no_plain_face"
HIGHER = 1.1  # a die on another is nearer the camera, and looks this much larger than the rest

Dice = Sequence[FoundDie]


@dataclass
class Rest:
    surveys: list[Survey]
    expected: Expected
    since: float
    read_at: float
    held_at: float  # when they last showed as they were read
    hidden: Mask  # under a hand ever since
    soon: float = 0  # of stillness that had to pass before they were read
    taken: bool = False  # a hand is on one of them
    lens_rests: bool = False  # the last two looks were equally soft

    @property
    def best(self) -> Survey:
        """The survey with the most plain dice; then one that most agree with; then the fewest doubts."""
        kinds = [each.kind for each in self.surveys]
        return max(self.surveys[::-1], key=lambda s: (s.plain, kinds.count(s.kind), -len(s.new + s.unread)))

    @property
    def complete(self) -> bool:
        return 0 < (self.expected.count or 0) <= len(self.best.new)

    @property
    def unsettled(self) -> bool:
        """A throw that is short of the count gets a second look, however sure the first was."""
        counts = [len(survey.new) for survey in self.surveys]
        is_short = self.best.kind == "thrown" and 0 < counts[0] < (self.expected.count or 0)
        agreed = all(survey.sure for survey in self.surveys) and not (is_short and counts[1:] != counts[:1])
        may_have_more = self.surveys[-1].has_more and not self.complete
        return len(self.surveys) < LOOKS and (may_have_more or not agreed)

    @property
    def wants_focus(self) -> bool:
        """Whether a sharper picture may show more than this one does."""
        last = self.surveys[-1]
        is_sure = last.new and all(each.sure for each in self.surveys)
        # In a sharp picture, what is that soft may be a die that spins.
        most = ILLEGIBLE if last.in_focus or (is_sure and self.lens_rests) else BLURRED if is_sure else SOFT
        return last.kind != "moved" and last.softness > most

    def lasted(self, hold: float) -> bool:
        as_read = max(STEADY, hold - max(_UNREAD, self.soon))
        return self.held_at - self.since >= hold and self.held_at - self.read_at >= as_read

    def stands(self, hold: float) -> bool:
        """Whether it is a throw, whatever happens next. Doubtful dice may be a frozen picture of a tumble."""
        hold *= 1 if all(s.plain == len(s.new) for s in (self.best, self.surveys[-1])) else 2
        return self.best.kind == "thrown" and bool(self.best.new) and self.lasted(hold)

    def is_ended_by(self, later: Survey, trail: Trail) -> bool:
        """Whether that shows no straggler and no knock: the dice were taken, or the next throw has begun."""
        if later.kind != "thrown" or len(later.new) < self.best.plain:
            return True
        more = [e.mark for e in later.new if all(e.mark.edges_to(o.mark) > IN_PLACE for o in self.best.new)]
        until = self.since + STRAGGLING * trail.hold
        frames = [each for each in trail.sights if self.since <= each.t <= until < later.sight.t]

        def straggled(mark: Mark) -> bool:
            """It lay there by then, or it was near its place all along: spinning, or under a hand."""
            return mark.likeness(frames[-1]) >= SAME or all(mark.cut(s.changed, s, 1.5).any() for s in frames)

        return bool(frames) and not all(map(straggled, more))

    def lay_a_while(self, trail: Trail) -> bool:
        """Whether most of its dice did, though it may never have stood."""
        two_pictures = max(HOLD, trail.soon)
        if self.lasted(two_pictures):
            return True
        marks = [each.mark for each in self.best.new if each.legible]
        shown = ([s.t for s in trail.sights if mark.likeness(s, 0.3) >= SAME] for mark in marks)
        lay = sum(max(times, default=0) - min(times, default=0) >= two_pictures for times in shown)
        return 2 * lay > len(marks)

    def has_lost_dice_by(self, later: Survey) -> bool:
        best, in_all = self.best, sum(each.legible for each in self.best.dice)
        return best.kind == "thrown" and len(later.new) < best.legible and len(later.dice) < in_all

    def is_followed_by(self, later: "Rest") -> bool:
        """Whether that is the next throw, and not what is left of this one."""
        is_next = later.best.kind == "thrown" and later.best.plain > 0 and later.since - self.since > IN_HAND
        return is_next and not any(a.may_be(b) for a in self.best.new for b in later.best.new)

    def hid(self, dice: list[Noted]) -> bool:
        clearances = (each.mark.clearance(self.hidden, self.best.sight) for each in dice)
        return self.stands(0) and max(clearances, default=TOUCH) < TOUCH

    def landing(
        self, t: float, kind: Kind, cocked: Callable[[Dice, Picture], Dice], doubt: Reason | None
    ) -> Landing:
        """`cocked` picks those that lean unlike flat ones. `doubt` is of every new die."""
        best, picture = self.best, self.best.sight.picture
        assert picture is not None
        doubt = doubt or ("unclear_face" if best.softness > ILLEGIBLE else None)
        clutter = [each for each in best.dice if not each.new and each.doubt in CLUTTER]
        if kind in ("lying", "asked"):
            dice, clutter = [replace(each, new=True) for each in best.dice], []
        else:  # what lay there before is no doubt about this throw
            dice = [each for each in best.dice if each not in clutter]
            for look in [look for each in self._missing(dice) for look in self._looks_at(each)[:1]]:
                if all(look.mark.edges_to(each.mark) > IN_PLACE for each in dice):  # or it would count twice
                    dice.append(look)
            dice = [self._pooled(each, doubt) if each.new else replace(each, doubt=None) for each in dice]
        plain = [each.die for each in dice if each.new and not each.doubt]
        odd = self._raised(plain)
        odd.update(dict.fromkeys(cocked(plain, picture), "cocked"))
        reasons = [(each.doubt or odd.get(each.die), each.die, at) for at, each in enumerate(dice)]
        doubts = [Doubt(reason, die.x, die.y, at) for reason, die, at in reasons if reason]
        doubts += [Doubt("maybe_a_die", each.die.x, each.die.y, None) for each in self._missing(dice)]
        reading = Reading(*grouped([each.die for each in dice]), (*best.doubts, *doubts))
        new = tuple(at for at, each in enumerate(dice) if each.new)
        hidden = [a for a in best.unseen if all(a.mark.edges_to(b.mark) > IN_PLACE for b in best.dice)]
        outside = tuple(each.die for each in best.outside)
        return Landing(t, kind, reading, new, picture, outside, self.expected, len(hidden + clutter))

    @property
    def _fits(self) -> bool:
        return len(self.best.new) == self.expected.count

    def _looks_at(self, place: Noted) -> list[Noted]:
        return [die for one in self.surveys for die in one.new if place.mark.edges_to(die.mark) <= IN_PLACE]

    def _pooled(self, seen: Noted, doubt: Reason | None) -> Noted:
        """With the face that the looks together believe in most."""
        dice = [each.die for each in self._looks_at(seen)]
        top = max([seen.die, *dice], key=lambda a: sum(b.confidence for b in dice if same_face(a, b)))
        return replace(seen, die=top, doubt=self._doubt(replace(seen, die=top)) or doubt)

    def _doubt(self, seen: Noted) -> Reason | None:
        """Several frames are several looks. A die is sure if most were, and no likely face differed."""
        looks = [die for one in self.surveys for die in one.dice if seen.mark.edges_to(die.mark) <= IN_PLACE]
        doubts: list[Reason] = [each.doubt or "placed" for each in looks if each.doubt or not each.new]
        others = [each for each in looks if not same_face(each.die, seen.die)]
        plain = sum(not each.doubt and each.die.confidence >= PLAIN for each in looks if each not in others)
        outvoted = plain == LOOKS - 1 and all(each.doubt and each.die.confidence < CLOSE for each in others)
        is_shaky = seen.die.sides != 6 and all(e.die.confidence < FIRM and not e.die.learnt for e in looks)
        muddled = any(each.doubt == "unclear_face" and each.die.confidence < CLOSE for each in looks)
        if (others and not outvoted) or is_shaky or (muddled and plain < LOOKS - 1):
            return seen.doubt or "unclear_face"
        # Looks that miss a knock have only missed it: that is no matter of how a face is read.
        if 2 * (len(looks) - len(doubts)) > len(self.surveys) and "knocked" not in doubts:
            return None
        likely = mean(each.die.confidence for each in looks) >= (CLOSE if self._fits else LIKELY)
        is_blank = (seen.die.sides, seen.die.face) == ("F", 0)  # as is a shadow, which arrives with the dice
        vouched_for = self._fits or (2 * len(looks) > len(self.surveys) and not is_blank)
        if likely and set(doubts) <= {"maybe_no_die"} and vouched_for:
            return None
        return doubts[0] if doubts else "maybe_no_die"

    def _raised(self, plain: Dice) -> dict[FoundDie, Reason]:
        """What one picture can't show: that the missing die lies under another."""
        d6 = [die for die in plain if die.sides == 6]
        if not d6 or len(self.best.new) + 1 != self.expected.count:
            return {}
        usual = median(die.size for die in d6)
        return {die: "stacked" for die in d6 if die.size > HIGHER * usual}

    def _missing(self, dice: list[Noted]) -> list[Noted]:
        """Where one look read another die, or most suspect one. If the count fits, a faint one won't do."""
        suspects = [one.new + [s for s in one.unread if s.new or not self._fits] for one in self.surveys]
        missing: list[Noted] = []
        for each in (each for group in suspects for each in group):
            votes = sum(any(each.mark.edges_to(other.mark) <= 1 for other in group) for group in suspects)
            # If one look takes a plain die for new and another for an earlier one, nobody knows.
            others = [o for o in dice if o.new or each.doubt] + missing
            explained = any(o.mark.edges_to(each.mark) <= (1 if o.doubt else 0.6) for o in others)
            # A corner at the rim may have been too restless for the look before.
            is_unchecked = each in suspects[-1] and (len(self.surveys) < LOOKS or self.surveys[-2].has_more)
            if (not each.doubt or is_unchecked or 2 * votes > len(self.surveys)) and not explained:
                missing.append(each)
        return missing
