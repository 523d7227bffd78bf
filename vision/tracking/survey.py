"""A survey: one frame, read, with every die in it accounted for and every arrival explained."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from vision.reading.reading import Doubt, FoundDie, Reading, Reason, Sides
from vision.tracking.landing import Kind
from vision.tracking.mark import SAME, Mark
from vision.tracking.pairs import IN_PLACE, UNMOVED, same_face
from vision.tracking.sight import Sight

Read = Callable[..., Reading]
"""Like `SharedReader.read`. If only d6 are expected, it is given just the picture and the die size."""

PLAIN = 0.93  # the chance of a face from which one frame is enough


@dataclass(frozen=True, eq=False)
class Noted:
    die: FoundDie
    mark: Mark
    doubt: Reason | None
    new: bool

    @property
    def legible(self) -> bool:
        """Whether it is plainly a die with that face, however it came."""
        return self.doubt in (None, "placed", "knocked")

    def lies_as(self, other: "Noted") -> bool:
        return self.mark.edges_to(other.mark) <= UNMOVED and same_face(self.die, other.die)

    def may_be(self, other: "Noted") -> bool:
        """In a later look. Over an even floor, a shaking camera can't be followed exactly."""
        if self.doubt or other.doubt:
            return self.mark.edges_to(other.mark) < UNMOVED
        return self.mark.edges_to(other.mark) < IN_PLACE and same_face(self.die, other.die)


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
    has_more: bool = False  # something else has come, too faint or too restless to be a doubt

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
    def legible(self) -> int:
        return sum(each.legible for each in self.new)

    @property
    def sure(self) -> bool:
        return not self.unread and all(not each.doubt and each.die.confidence >= PLAIN for each in self.new)

    def is_within(self, other: "Survey") -> bool:
        """Whether the other has these new dice too, in the same places. Doubtful ones come and go."""
        dice = [each for each in self.new if not (each.doubt and self.plain)]
        return self.kind == other.kind and bool(dice) and all(any(map(e.may_be, other.new)) for e in dice)

    def lost_in(self, later: Sight) -> list[Mark]:
        """The new dice that have moved or been covered since. A doubtful one may be only bare floor."""
        watched = self.new + self.outside or self.unread
        marks = [each.mark for each in watched if not (each.doubt and each.mark.portrait.is_blank)]
        return [mark for mark in marks if mark.resemblance(later) < SAME]
