"""The evening's play from some roll on, as the replays since have left it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

from engine.core.errors import Refused
from engine.core.game import GameCommand, World
from engine.state.effects import Done, moved
from engine.state.pending_step import Move, PendingStep
from engine.state.roll import Roll
from engine.state.state import State
from engine.steps.commands import Take
from engine.steps.context import History, Record

Event = GameCommand | Take | Move


class Rewritten(Move):
    """A secret roll's move, which stood as `earlier` for the first so many `reveals`."""

    earlier: Move
    reveals: int


def rewritten(earlier: Move, move: Move, reveals: int) -> Move:
    return Rewritten(**dict(move), earlier=earlier, reveals=reveals) if move.secret else move


class Course:
    """One way in which the evening may have gone, as far as it has been played."""

    def __init__(self, start: State) -> None:
        self._start = self.state = start
        self.done: dict[int, Done] = {}  # by each roll
        self._so_far: list[GameCommand | Roll | Move] = []
        self._reveals = 0

    def refusal_of(self, command: GameCommand) -> Refused | None:
        """Carry it out, if it is possible."""
        shown = self._shown_by(command) if command.reveals else None
        self._reveals += command.reveals
        try:
            self.state = self.state.after(command)
        except Refused as refusal:
            return refusal
        if shown:
            self.state = self.state.with_worlds(self.state.world(command.system), shown)
        self._so_far.append(command)
        return None

    def introduce(self, roll: Roll) -> None:
        self.state = self.state.introducing(roll)
        self._so_far.append(roll)

    def make(self, move: Move) -> None:
        imported = Done.of(move.before, secret=move.secret)
        before = self.done.get(move.roll, imported)
        self.state, self.done[move.roll] = moved(self.state, move.system, before, move.does)
        self._so_far.append(move)

    def _shown_by(self, reveal: GameCommand) -> World | None:
        """The GM chose to show what secret rolls had done by then, not what a later replay made of them."""
        events = [self._as_it_stood(it) if isinstance(it, Move) else it for it in self._so_far]
        if all(then is now for then, now in zip(events, self._so_far, strict=True)):
            return None
        then = Course(self._start)
        for event in events:
            if isinstance(event, GameCommand):
                with suppress(Refused):
                    then.state = then.state.after(event)
            elif isinstance(event, Roll):
                then.introduce(event)
            else:
                then.make(event)
        system = reveal.system
        with suppress(Refused):
            state = then.state.with_worlds(then.state.world(system), self.state.known_world(system))
            return state.after(reveal).known_world(system)
        return self.state.known_world(system)

    def _as_it_stood(self, move: Move) -> Move:
        while isinstance(move, Rewritten) and move.reveals > self._reveals:
            move = move.earlier
        return move


@dataclass(frozen=True)
class Past:
    """The events that lead from `state` to the game as it stands."""

    state: State
    events: tuple[Event, ...]

    @property
    def reveals(self) -> int:
        return sum(it.reveals for it in self.events if isinstance(it, GameCommand))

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
    reveals = 0
    for event in (*(it for record in records for it in (record.command, *record.moves)), *latest):
        if not isinstance(event, Move):
            events += [event] if isinstance(event, GameCommand | Take) else []
            reveals += isinstance(event, GameCommand) and event.reveals
        elif event.instead_of is None:
            places[event.roll].append(len(events))
            events.append(event)
        else:
            place = places[event.roll][event.instead_of]
            events[place] = rewritten(cast(Move, events[place]), event, reveals)
    return tuple(events)
