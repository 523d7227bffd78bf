"""The evening's play from some roll on, as the replays since have left it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.core.errors import Refused
from engine.core.game import GameCommand
from engine.state.effects import Done, moved
from engine.state.pending_step import Move, PendingStep
from engine.state.roll import Roll
from engine.state.state import State
from engine.steps.commands import Take
from engine.steps.context import History, Record

Event = GameCommand | Take | Move


@dataclass
class Course:
    """One way in which the evening may have gone, as far as it has been played."""

    state: State
    done: dict[int, Done] = field(default_factory=dict)  # by each roll

    def refusal_of(self, command: GameCommand) -> Refused | None:
        """Carry it out, if it is possible."""
        try:
            self.state = self.state.after(command)
        except Refused as refusal:
            return refusal
        return None

    def introduce(self, roll: Roll, move: Move) -> None:
        self.state = self.state if move.secret else self.state.introducing(roll)

    def make(self, move: Move) -> None:
        imported = Done(move.before, () if move.secret else move.before, move.secret)
        before = self.done.get(move.roll, imported)
        self.state, self.done[move.roll] = moved(
            self.state, move.system, before, move.after, secret=move.secret
        )


@dataclass(frozen=True)
class Past:
    """The events that lead from `state` to the game as it stands."""

    state: State
    events: tuple[Event, ...]

    def before(self, roll_id: int) -> State:
        course = Course(self.state)
        for event in self.events:
            if isinstance(event, GameCommand):
                course.refusal_of(event)
            elif isinstance(event, Move):
                if event.roll == roll_id:
                    break
                course.make(event)
        return course.state


def past_since(roll_id: int, step: PendingStep, history: History) -> Past | None:
    """It begins before any roll that has changed since, as a replay may have changed it from the start."""
    found = history.since(roll_id)
    if found is None:
        return None
    state, records = found
    moves = [*(move for record in records for move in record.moves), *step.moves]
    earlier = sorted({move.roll for move in moves if move.roll < roll_id})
    longer = (past_since(each, step, history) for each in earlier)
    return next(filter(None, longer), None) or Past(state, _events(records, step.moves))


def _events(records: Sequence[Record], latest: Sequence[Move]) -> tuple[Event, ...]:
    events: list[Event] = []
    places: dict[int, list[int]] = defaultdict(list)
    for event in (*(it for record in records for it in (record.command, *record.moves)), *latest):
        if not isinstance(event, Move):
            events += [event] if isinstance(event, GameCommand | Take) else []
        elif event.instead_of is None:
            places[event.roll].append(len(events))
            events.append(event)
        else:
            events[places[event.roll][event.instead_of]] = event
    return tuple(events)
