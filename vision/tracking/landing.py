"""What the tracker reports: the dice at rest, and which of them are new."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from vision.reading.reading import FoundDie, Picture, Reading
from vision.reading.sets import grouped
from vision.tracking.expected import ANYTHING, Expected

Kind = Literal["thrown", "moved", "lying", "asked"]
"""How the new dice came to lie there.

thrown: at least one came to rest with no hand near it.
moved:  a hand set them down, or they changed under it.
lying:  they were there when the camera started.
asked:  somebody asked for whatever lies there now.
"""


@dataclass(frozen=True)
class Landing:
    """Dice at rest. `reading` holds all those in the tray, and `new` indexes the ones of this throw.

    `t` is the time of the last frame that was needed. `outside` are dice just beyond the tray's outline.
    `new` is empty if all that were thrown landed there, or if none could be read: then there is a doubt.
    """

    t: float
    kind: Kind
    reading: Reading
    new: tuple[int, ...]
    picture: Picture = field(repr=False, compare=False)
    outside: tuple[FoundDie, ...] = ()
    expected: Expected = field(default=ANYTHING, compare=False)  # as of when they came to rest
    unread: int = 0  # earlier dice that are left out of the reading, for being covered or no plain dice

    @property
    def lying(self) -> int:
        """How many dice lay there before, and still do."""
        return len(self.reading.dice) - len(self.new) + self.unread

    @property
    def new_dice(self) -> Reading:
        return part_of(self.reading, self.new)

    def to_json(self) -> dict[str, Any]:
        """The fields that `dicetray replay --json` prints."""
        fields = self.reading.to_json()
        for index, die in enumerate(fields["dice"]):
            die["new"] = index in self.new
        return {"t": round(self.t, 3), **fields}


def part_of(reading: Reading, kept: Sequence[int]) -> Reading:
    """The dice at these indices, with their own odd die, and no doubt about the others."""
    dice, damage_die = grouped([reading.dice[index] for index in kept])
    doubts = [
        doubt if doubt.die is None else replace(doubt, die=kept.index(doubt.die))
        for doubt in reading.doubts
        if doubt.die is None or doubt.die in kept
    ]
    return Reading(tuple(dice), damage_die, tuple(doubts))
