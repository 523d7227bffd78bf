"""Playing the evening again from before a corrected roll."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from engine.core.errors import Refused
from engine.core.game import GameCommand
from engine.core.result import Effect
from engine.games import GAMES
from engine.state.as_players_know import as_told, with_known_sheets
from engine.state.effects import Done
from engine.state.pending_step import Move, PendingStep
from engine.state.roll import Roll
from engine.state.rule_run import refrozen, rerun
from engine.state.tray_die import TrayDie
from engine.steps.commands import Take
from engine.steps.past import Course, Past, rewritten

DROPPED = "Dropped by a correction"


class Replay:
    """The evening as if a roll had been from the start what it is now, with every later throw as it fell.

    It is played beside the evening as it went, so that nothing changes but what the correction reaches.
    """

    def __init__(self, step: PendingStep, corrected: Roll, past: Past, die: TrayDie) -> None:
        self._step, self._corrected, self._die = step, corrected.id, die
        self._reveals = past.reveals
        self._was, self._now = Course(past.state), Course(past.state)
        self._rolls = {corrected.id: corrected}  # those that it reaches
        self._redone = {corrected.id}  # and of those, the ones that do something else now
        self._finished: set[int] = set()
        self._made = Counter[int]()  # moves so far, by roll
        self._rewritten: list[Move] = []
        self._impossible: list[str] = []
        self._play(past)

    def _play(self, past: Past) -> None:
        ahead: dict[int, deque[Move | Take]] = defaultdict(deque)  # what each roll has yet to go through
        for event in past.events:
            if not isinstance(event, GameCommand):
                ahead[event.roll].append(event)
        for event in past.events:
            if isinstance(event, GameCommand):
                self._command(event)
            elif isinstance(it := ahead[event.roll].popleft(), Move):
                self._move(it, ahead[event.roll])

    def _move(self, move: Move, ahead: Sequence[Move | Take]) -> None:
        is_called = not any(isinstance(it, Move) and it.froze for it in ahead)  # or a claim is still to come
        if move.froze and (roll := self._step.find(move.roll)):
            if not move.secret:
                self._was.introduce(roll)
                self._now.introduce(roll)
            if is_called and roll.id != self._corrected:
                self._freeze(roll)
        self._was.make(move)
        if is_called and (move.done or not ahead):
            self._finished.add(move.roll)
        if move.roll in self._finished and move.roll in self._redone:
            move = self._rewrite(move, {it.offer for it in ahead if isinstance(it, Take)})
        self._now.make(move)
        self._made[move.roll] += 1

    def _command(self, command: GameCommand) -> None:
        was_left_out = self._was.refusal_of(command)
        if (refusal := self._now.refusal_of(command)) and not was_left_out:
            self._impossible.append(f"One later step would be left out: {refusal}")

    def _freeze(self, roll: Roll) -> None:
        if roll.status == "cancelled" and roll.verdict != DROPPED:
            return
        was, now = (_frozen_in(course, roll) for course in (self._was, self._now))
        if isinstance(now, Roll) and now != was:
            self._reach(roll, rerun(now, self._die))
        elif isinstance(now, Refused) and isinstance(was, Roll):
            self._impossible.append(f"{roll.title} would be dropped: {now}")
            self._reach(roll, roll.cancelled(DROPPED))

    def _reach(self, old: Roll, roll: Roll) -> None:
        self._rolls[roll.id] = roll
        if _asked(Done.asked_by(roll)) != _asked(Done.by(old)):
            self._redone.add(roll.id)

    def _rewrite(self, move: Move, not_yet: set[str]) -> Move:
        """An offer works from when it was taken: luck that is spent after a rest isn't given back by it."""
        roll = self._rolls[move.roll]
        picks = {name: pick for name, pick in roll.picks.items() if name not in not_yet}
        if picks != roll.picks and roll.status != "cancelled":
            roll = rerun(roll.but(picks=picks))
        heard = as_told(roll).effects
        if _asked(Done.of(roll.effects, heard, secret=move.secret)) == _asked(move.does):
            return move
        stored = Move(**{name: getattr(move, name) for name in Move.model_fields})  # with no `earlier`
        new = stored.but(after=roll.effects, heard=heard, instead_of=self._made[roll.id])
        self._rewritten.append(new)
        return rewritten(move, new, self._reveals)

    def differences(self) -> list[str]:
        """How replaying would differ from the game as it now stands."""
        found = list(self._impossible)
        for roll in self._rolls.values():
            now = self._step.find(roll.id) or roll
            if now.verdict == DROPPED != roll.verdict:
                found.append(f"{roll.title} would count again: {_gist(roll)}")
            elif _gist(now) != _gist(roll) and roll.verdict != DROPPED:
                found.append(f"{roll.title}: {_gist(roll)} instead of {_gist(now)}")
        for system in GAMES:
            replayed, present = (it.world(system).summary() for it in (self._now.state, self._step.state))
            for name in {**present, **replayed}:
                if replayed.get(name) != present.get(name):
                    found.append(
                        f"{name}: {replayed.get(name, 'none')} instead of {present.get(name, 'none')}"
                    )
        return found

    def adopt(self) -> None:
        """Make the replay the game. The earliest roll that it reopened takes the dice first."""
        step = self._step
        step.moves += self._rewritten
        for roll_id, done in reversed(self._now.done.items()):
            is_reached = roll_id in self._rolls or done != self._was.done[roll_id]
            old = step.find(roll_id) if is_reached else None
            if old and (roll := done.noted_in(self._rolls.get(roll_id, old))) != old:
                if (old.status, roll.status) == ("done", "waiting"):
                    roll = roll.but(unsettled="ask")
                step.file(old, roll.but(revision=old.revision + (_gist(roll) != _gist(old))))
        if self._corrected in step.rolls:  # the last is the one that a reply speaks of
            step.rolls[self._corrected] = step.rolls.pop(self._corrected)
        step.update(worlds=self._now.state.worlds, known=self._now.state.known)


def _frozen_in(course: Course, roll: Roll) -> Roll | Refused:
    state, system = course.state, roll.call.system
    try:
        return with_known_sheets(refrozen(roll, roll.call, state.world(system)), state.known.get(system))
    except Refused as refusal:
        return refusal


def _asked(done: Done) -> list[list[Effect]]:
    return [[effect.as_asked for effect in effects] for effects in (done.effects, done.heard)]


def _gist(roll: Roll) -> str:
    against = "" if roll.target is None else f" against {roll.target}"
    numbers = "" if roll.total is None else f" ({roll.total}{against})"
    return f"{roll.verdict or roll.status}{numbers}"
