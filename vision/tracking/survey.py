"""A survey: one frame, read, with every die in it accounted for and every arrival explained."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vision.reading.leaning import cocked_among
from vision.reading.reading import Doubt, FoundDie, Reading, Reason, Sides
from vision.tracking.account import account_for, doubts_about
from vision.tracking.clearing import SOFT, is_in_focus, only_cleared, softness
from vision.tracking.flight import seen_rolling
from vision.tracking.hindsight import Hindsight
from vision.tracking.landing import Kind
from vision.tracking.mark import SAME, Mark
from vision.tracking.outline import Outline
from vision.tracking.pairs import IDENTICAL, UNMOVED, same_face
from vision.tracking.sight import Sight
from vision.tracking.story import Story
from vision.tracking.strays import corners_in, strays_in, unexplained

Read = Callable[..., Reading]
"""Like `SharedReader.read`. If only d6 are expected, it is given just the picture and the die size."""

JUST_OUTSIDE = 1.5  # edges beyond the outline
PLAIN = 0.93  # the chance of a face from which one frame is enough


@dataclass(frozen=True, eq=False)
class Noted:
    die: FoundDie
    mark: Mark
    doubt: Reason | None
    new: bool

    def lies_as(self, other: "Noted") -> bool:
        return self.mark.edges_to(other.mark) <= UNMOVED and same_face(self.die, other.die)


@dataclass(frozen=True, eq=False)
class Survey:
    sight: Sight
    kind: Kind | None
    dice: list[Noted]  # inside the outline
    unseen: list[Noted]  # lay there before, and must still be there
    outside: list[Noted]
    unread: list[Noted]  # may be dice. The new ones arrived like one; the reader half saw the others
    doubts: list[Doubt]  # about no one place
    softness: float
    in_focus: bool  # however soft it looks

    @property
    def new(self) -> list[Noted]:
        return [each for each in self.dice if each.new]

    @property
    def faces(self) -> Counter[tuple[Sides, int]]:
        return Counter((each.die.sides, each.die.face) for each in self.new)

    @property
    def plain(self) -> int:
        return sum(not each.doubt for each in self.new)

    @property
    def sure(self) -> bool:
        return not self.unread and all(not each.doubt and each.die.confidence >= PLAIN for each in self.new)

    def is_within(self, other: "Survey") -> bool:
        """Whether the other has these new dice too, in the same places. Doubtful ones come and go."""
        dice = [each for each in self.new if not (each.doubt and self.plain)]
        near = [(a, b) for a in dice for b in other.new if a.mark.edges_to(b.mark) < UNMOVED]
        same = {a for a, b in near if a.doubt or b.doubt or same_face(a.die, b.die)}
        return self.kind == other.kind and len(same) == len(dice) > 0

    def adds_nothing_to(self, known: Sequence[Noted]) -> bool:
        plain = [each.mark for each in self.dice if not each.doubt]
        return not self.kind and all(any(old.mark.edges_to(e) <= UNMOVED for old in known) for e in plain)

    def set_down_beside(self, known: Sequence[Noted]) -> list[Noted]:
        """The plain dice that lie as none of those did, unless this is a throw."""
        if self.kind == "thrown" and self.plain:
            return []
        return [e for e in self.dice if e.doubt in (None, "placed") and not any(map(e.lies_as, known))]

    def has_as_it_was(self, old: Noted) -> bool:
        return any(map(old.lies_as, self.dice)) and old.mark.resemblance(self.sight) >= IDENTICAL

    def lost_in(self, later: Sight) -> list[Mark]:
        """The new dice that have moved or been covered since. A doubtful one may be only bare floor."""
        watched = self.new + self.outside or self.unread
        marks = [each.mark for each in watched if not each.doubt or each.mark.portrait.std() > 4]
        return [mark for mark in marks if mark.resemblance(later) < SAME]


def take_survey(
    reading: Reading,
    past: Hindsight,
    known: Sequence[Noted],
    vanished: Sequence[Noted],
    set_down: Sequence[Noted],
    outline: Outline,
) -> Survey:
    sight, hand = past.sight, past.sight.hand * past.sight.solid
    stories = [Story(die, mark, past) for die, mark in zip(reading.dice, past.marks, strict=True)]

    def thing(x: float, y: float, size: float) -> Story:
        return Story(FoundDie(x, y, size, 0, 0, (0, 0, 0), ""), Mark.of(x, y, size, sight), past)

    def told(group: Sequence[Noted]) -> list[Story]:
        return [Story(each.die, each.mark, past) for each in group]

    def beyond(story: Story) -> float:
        return outline.beyond(*story.mark.place_in(sight), sight.levels) / story.mark.size

    present = [each for each in stories if not beyond(each)]
    earlier = told(known)
    account = account_for(earlier, told(vanished), present, past)
    doubts = {stories[doubt.die]: doubt.reason for doubt in reading.doubts if doubt.die is not None}
    new = [each for each in account.new if each not in doubts or each.came or each.was_away]
    new = [each for each in new if each.was_looked_for]
    if len(new) == sight.expected.count:  # then none of them is under another
        flat = [each.die for each in present if each not in doubts]
        clear = [s for s in new if doubts.get(s) == "stacked" and _lies_clear(s, present, known, flat)]
        doubts = {each: reason for each, reason in doubts.items() if each not in clear}
    elif account.kind == "thrown":
        doubts = doubts_about(told(set_down), new) | doubts
    outside = [each for each in stories if 0 < beyond(each) <= JUST_OUTSIDE and each.came and each.by_itself]

    faint = [thing(d.x, d.y, past.edge / sight.scale) for d in reading.doubts if d.reason == "maybe_a_die"]
    free = unexplained(past, [each.mark for each in earlier if each.shows])
    strays = [thing(*each) for each in strays_in(past, free)]
    faint += [thing(*each) for each in corners_in(past, free, [each.die for each in new])]
    unread = [s for s in faint + strays if not beyond(s) and s.came and s.mark.clearance(hand, sight) > 0.5]
    beside = [s for s in new + unread if s.mark.cut(past.beside, past.sights[0], 0.4).mean() > 0.5]
    unread = [each for each in unread if each not in beside or seen_rolling(each)]  # or else fingers
    doubts |= {each: "no_plain_face" for each in new if account.kind == "thrown" and each.half_hidden}
    doubts |= dict.fromkeys(beside, "off_the_tray")
    doubts = account.doubts | doubts | dict.fromkeys(unread, "maybe_a_die")
    kind = account.kind if new else None
    if not new and (outside or (not sight.hand.any() and any(each.by_itself for each in unread))):
        kind = None if only_cleared(past) else "thrown"

    def seen(group: list[Story]) -> list[Noted]:
        return [Noted(each.die, each.mark, doubts.get(each), each in new + strays) for each in group]

    unseen = [each for each in account.gone if each.unseen]
    others = [doubt for doubt in reading.doubts if doubt.die is None and doubt.reason != "maybe_a_die"]
    focus = (soft := softness(past)), soft > SOFT and is_in_focus(past, reading.dice)
    return Survey(sight, kind, seen(present), seen(unseen), seen(outside), seen(unread), others, *focus)


def _lies_clear(
    story: Story, present: Sequence[Story], earlier: Sequence[Noted], flat: list[FoundDie]
) -> bool:
    """Whether it has a plain face, lies flat, and is on no die that was seen."""
    overlaps = any(story.mark.edges_to(other.mark) < 0.9 for other in present if other is not story)
    covers = any(story.mark.edges_to(other.mark) < 1.5 for other in earlier)
    diagonal = math.hypot(*story.shown_in.levels.shape[:2]) / story.shown_in.scale
    leans = story.die in cocked_among([*flat, story.die], diagonal)
    return story.die.confidence >= PLAIN and not (overlaps or covers or leans)
