"""A step being worked out: the one place where rolls change the state and earn a signal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from engine.core import piles
from engine.core.dice import Colouring, Die, Throw
from engine.core.errors import Conflict, Refused, Unknown
from engine.core.free import FREE_DICE
from engine.core.game import Call
from engine.core.model import Model
from engine.core.requests import Request
from engine.core.result import Effect
from engine.core.signals import Signal
from engine.games import GAMES
from engine.state.as_players_know import with_known_sheets, with_mask_and_offers
from engine.state.effects import Done, settled
from engine.state.roll import Roll
from engine.state.roll_signal import signal_for
from engine.state.rule_run import begun, inheriting, refrozen, rerun
from engine.state.state import Aside, Instant, Loose, State
from engine.state.tray_die import TrayDie

Alike = Callable[[Colouring, Colouring], bool]
OddOne = Callable[[Sequence[Colouring]], int | None]
"""The one die unlike all the others, as a reading would name it."""

MAX_LOOSE = 6
JUST_THROWN_SECONDS = 120


class Move(Model):
    """What one step did to one roll. `froze` says that the roll took its numbers from the sheets then.

    A replay rewrites the past with moves that stand `instead_of` the roll's earlier ones, counted from 0.
    """

    roll: int
    system: str
    froze: bool = False
    done: bool = False
    secret: bool = False
    before: tuple[Effect, ...] = ()
    after: tuple[Effect, ...] = ()
    heard: tuple[Effect, ...] | None = None  # in the players' world, if not the same
    instead_of: int | None = None

    @property
    def does(self) -> Done:
        return Done.of(self.after, self.heard, secret=self.secret)


@dataclass
class PendingStep:
    """The state so far, and what this step has done to reach it."""

    state: State
    new_id: Callable[[], int]
    die: TrayDie
    alike: Alike
    odd_one: OddOne
    stored_roll: Callable[[int], Roll | None]
    now: Instant
    rolls: dict[int, Roll] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    signal: Signal | None = None
    warning: str | None = None
    earlier_id: int | None = None  # for a doubtful free throw that a call may overtake, as it came first

    def update(self, **changes: object) -> None:
        self.state = self.state.but(**changes)

    def warn(self, warning: str) -> None:
        """Beside any other that this step gives."""
        if warning not in (self.warning or ""):
            self.warning = f"{self.warning or ''} {warning}".lstrip()

    def alert(self) -> None:
        """Call the table's attention to the page, unless the dice are the GM's secret."""
        secret = self.state.roll and self.state.roll.call.secret
        self.signal = self.signal if secret else Signal.PLEASE_CHECK

    def find(self, roll_id: int) -> Roll | None:
        waiting = next((roll for roll in self.state.open if roll.id == roll_id), None)
        return self.rolls.get(roll_id) or waiting or self.stored_roll(roll_id)

    def roll(self, roll_id: int) -> Roll:
        """A roll that may still be changed."""
        roll = self.find(roll_id)
        if roll is None:
            raise Unknown(f"There is no roll {roll_id} this evening. For an older one, edit the sheet.")
        if roll.status == "cancelled":
            raise Conflict(f"Roll {roll_id} was cancelled.")
        return roll

    def waiting(self) -> Roll:
        if self.state.roll is None:
            raise Conflict("No roll is waiting.")
        return self.state.roll

    def open(self, call: Call, *, replace: bool = False, aside: Aside | None = None) -> Roll:
        if self.state.roll:
            if not replace:
                raise Conflict(f"A roll is already open ({self.state.roll.title}): finish or cancel it.")
            self.give_up(self.state.roll)
        if self.state.question and self.state.question.request is None:
            self.earlier_id = self.new_id()
        recent = [it for it in self.state.loose if self.now.since(it.at) <= JUST_THROWN_SECONDS]
        self.update(loose=tuple(recent))
        world = self.state.world(call.system)
        roll = begun(self.new_id(), inheriting(call, world), world)
        if aside:
            roll = refrozen(roll.but(throws=aside.throws, picks=aside.picks), roll.call, world)
        return self.advance(roll, froze=True)

    def free_roll(
        self, throw: Throw, roll_id: int | None = None, *, secret: bool = False, lying: int = 0
    ) -> Roll:
        """Dice that nobody called for: judged by the campaign's default call if they fit it."""
        world, roll_id = self.state.world(self.state.game), roll_id or self.new_id()
        roll = self.default_roll(roll_id, throw.dice)
        request = roll.requests[0].name if roll else FREE_DICE
        roll = (roll or begun(roll_id, GAMES[world.system].free, world)).with_throw(throw, request)
        call = roll.call.but(secret=True) if secret else roll.call
        roll = self.advance(roll.but(call=call, uncalled=True), froze=not roll.free)
        self.keep_loose(throw, roll.id)
        self.update(open_ended=None if secret else self.state.loose[-1].but(lying=lying))
        return roll

    def default_roll(self, roll_id: int, dice: Sequence[Die]) -> Roll | None:
        """The campaign's default call, not yet opened, if these dice can be its first throw."""
        world = self.state.world(self.state.game)
        call = None if self.state.roll else world.default_call()
        if call is None:
            return None
        roll = rerun(begun(roll_id, call, world))
        fitting = [it for it in roll.requests if it.kind == "dice" and it.completed_by(dice)]
        return roll.but(requests=tuple(fitting)) if fitting else None

    def keep_loose(self, throw: Throw, roll_id: int | None = None, *, confirmed: bool = True) -> None:
        loose = Loose(throw=throw, roll=roll_id, at=self.now, confirmed=confirmed)
        self.update(loose=(*self.state.loose, loose)[-MAX_LOOSE:])

    def count(self, roll: Roll, throw: Throw, request: str, lying: int = 0) -> Roll:
        """Count a fresh throw. Whatever lay loose is older, and so no longer on offer."""
        self.update(loose=())
        self.note_last(Loose(throw=throw, at=self.now, lying=lying), roll, request)
        return self.advance(roll.with_throw(throw, request))

    def note_last(self, last: Loose, roll: Roll, request: str) -> None:
        """The last throw counts for that request. If it states no number of dice, more may yet come."""
        is_open_ended = any(it.name == request and it.count is None for it in roll.requests)
        self.update(open_ended=last.but(roll=roll.id) if is_open_ended else None)

    def give_up(self, roll: Roll, verdict: str = "Cancelled") -> None:
        """Cancel a roll. If an offer had reopened it, only that is given up, and its first result stands."""
        if roll.finished is None:
            self.cancel(roll, verdict)
            return
        signal = self.signal
        self.advance(roll.as_finished(roll.finished).but(revision=roll.revision + 1))
        self.signal = signal

    def cancel(self, roll: Roll, verdict: str = "Cancelled") -> None:
        self.put(roll.cancelled(verdict))

    def advance(self, roll: Roll, *, froze: bool = False) -> Roll:
        return self.put(rerun(roll, self.die), froze=froze)

    def afford(self, old: Roll, new: Roll) -> None:
        """Refuse a choice that spends more than there now is, whatever the frozen sheet said."""
        spent = {effect.key: effect.by for effect in old.effects}
        for effect in new.effects:
            self.state.world(new.call.system).afford(effect.but(by=effect.by - spent.get(effect.key, 0)))

    def put(self, roll: Roll, *, froze: bool = False) -> Roll:
        """Make this the roll's latest version, and bring the world into line with it."""
        old = self.find(roll.id)
        roll = with_known_sheets(roll, self.state.known.get(roll.call.system)) if froze else roll
        self.state, roll = settled(self.state.introducing(roll) if froze else self.state, old, roll)
        if any(throw.source != "tray" for throw in roll.throws[len(old.throws) if old else 0 :]):
            self.update(last_thrown=roll.id)
        self.file(old, roll, froze=froze)
        self.announce(old, roll)
        return roll

    def announce(self, old: Roll | None, roll: Roll) -> None:
        """Signal a roll's news, and bring it to the stage. A quiet correction of an old roll is no news."""
        signal = signal_for(old, roll)
        if roll.status != "cancelled" and (signal or old is None or "waiting" in (old.status, roll.status)):
            self.update(staged=roll.id)
            if not roll.call.secret:
                self.update(staged_for_players=roll.id)
                self.signal = signal or self.signal

    def file(self, old: Roll | None, roll: Roll, *, froze: bool = False) -> None:
        """Note a roll's new version, whose effects the world already has."""
        self.moves.append(
            Move(
                roll=roll.id,
                system=roll.call.system,
                froze=froze,
                done=roll.status == "done",
                secret=roll.call.secret,
                before=old.effects if old else (),
                after=roll.effects,
                heard=roll.known_effects,
            )
        )
        self.rolls[roll.id] = roll = with_mask_and_offers(roll)
        rolls = {other.id: other for other in self.state.open}
        rolls = {**rolls, roll.id: roll} if roll.id in rolls else {roll.id: roll, **rolls}
        self.update(open=tuple(other for other in rolls.values() if other.status == "waiting"))
        if old and old.uncalled:
            kept = tuple(it.but(loose=_in_line_with(roll, it.loose)) for it in self.state.unanswered)
            self.update(loose=_in_line_with(roll, self.state.loose), unanswered=kept)


def _in_line_with(free: Roll, loose: tuple[Loose, ...]) -> tuple[Loose, ...]:
    """A free roll's throw is on offer as it now stands, until that roll is cancelled or put to use."""
    if free.uncalled and free.status != "cancelled" and free.throws:
        return tuple(it.but(throw=free.throws[0]) if it.roll == free.id else it for it in loose)
    return tuple(it for it in loose if it.roll != free.id)


def exactly(request: Request, dice: Sequence[Die]) -> None:
    """Refuse dice that don't complete their request."""
    if request.wanted not in (None, len(dice)):
        wanted = "1 die is" if request.wanted == 1 else f"{request.wanted} dice are"
        raise Refused(f"{wanted} wanted, not {len(dice)}.")
    refuse_other_kinds(request, dice)


def refuse_other_kinds(request: Request, dice: Sequence[Die]) -> None:
    if request.spare(dice):
        raise Refused(f"This takes {request.takes}, not {piles.worded(piles.of(dice))}.")
