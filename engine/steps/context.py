"""What a step needs from outside, and the record that it leaves there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from engine.core.model import Model
from engine.core.viewer import Seat
from engine.state.pending_step import Alike, Move, OddOne
from engine.state.roll import Roll
from engine.state.state import Instant, State
from engine.state.tray_die import TrayDie
from engine.steps.commands import AnyCommand


class Record(Model):
    """What the journal keeps of a step, so that a correction can play it again."""

    command: AnyCommand
    moves: tuple[Move, ...] = ()


class History(Protocol):
    """This evening's play, without the steps that were undone."""

    def roll(self, roll_id: int) -> Roll | None:
        """The latest version of a roll."""

    def since(self, roll_id: int) -> tuple[State, Sequence[Record]] | None:
        """The state before the step that made a roll, and the records from that step on."""


@dataclass(frozen=True)
class Context:
    """All that a step needs from outside.

    `new_id` gives a roll id that has never been used. `now` decides only whether dice count as just thrown.
    `seat` is whose command it is, if it is a player's.
    """

    new_id: Callable[[], int]
    die: TrayDie
    alike: Alike
    odd_one: OddOne
    history: History
    now: Instant
    seat: Seat | None = None
