"""Dice thrown before they were asked for: offering them to a roll, and claiming a free roll."""

from collections import Counter

from engine.core import words
from engine.core.dice import Throw
from engine.core.errors import Conflict, Refused
from engine.core.game import Call
from engine.core.requests import Pick
from engine.core.signals import Signal
from engine.state.pending_step import PendingStep, exactly
from engine.state.roll import Roll
from engine.state.rule_run import inheriting, refrozen, rerun
from engine.state.state import Loose, State
from engine.throws.damage_die import mark_odd_die
from engine.throws.fit import meant_for

TOGETHER_SECONDS = 15  # between two throws for one roll


def just_thrown(state: State) -> Loose | None:
    """The loose throw that fits the open request: the latest for a new roll, then those that followed it."""
    roll = state.roll
    if roll is None or roll.requests[0].kind != "dice" or state.question:
        return None
    begun = any(throw.source != "tray" for throw in roll.throws)
    for loose in state.loose if begun else reversed(_up_to_the_first_part(state.loose, roll)):
        if loose.roll != roll.id and _fits(loose, roll):  # the default call has had its own
            return loose if loose.confirmed else None
        if len(loose.throw.dice) > 1:
            break  # only single dice, such as explosions, can have come between
    return None


def _fits(loose: Loose, roll: Roll) -> bool:
    dice = loose.throw.dice
    request = meant_for(dice, roll)
    if request.completed_by(dice):
        return bool(request.count or len(dice) > 1)
    return request.takes_a_handful(dice) and len(dice) > 1


def _up_to_the_first_part(loose: tuple[Loose, ...], roll: Roll) -> tuple[Loose, ...]:
    """Several people may have thrown already, or one may have thrown several handfuls."""
    first = len(loose) - 1
    while first > 0 and _go_together(loose[first - 1 :], roll):
        first -= 1
    return loose[: first + 1]


def _go_together(loose: tuple[Loose, ...], roll: Roll) -> bool:
    thrown = sum(len(it.throw.dice) for it in loose)
    throwers = sum(not it.alternative for it in roll.requests)
    has_room = len(loose) <= throwers or thrown <= (roll.requests[0].wanted or 0)
    all_fit = all(it.roll and it.throw.source == "seen" and _fits(it, roll) for it in loose)
    return has_room and all_fit and loose[1].at.since(loose[0].at) <= TOGETHER_SECONDS


def use_thrown(step: PendingStep, mended: Throw | None = None) -> str:
    loose = just_thrown(step.state)
    if loose is None:
        raise Conflict("No throw just made fits the open roll.")
    later = step.state.loose[next(at for at, it in enumerate(step.state.loose) if it is loose) + 1 :]
    free = None if loose.roll is None else step.find(loose.roll)
    _give(step, step.waiting(), mended or (free.throws[0] if free else loose.throw), free)
    step.update(loose=later)
    return f"Using {words.thrown(loose.throw.faces)}"


def attach(step: PendingStep, roll_id: int, free_id: int) -> str:
    roll, free = step.roll(roll_id), _free(step, free_id)
    if free.id == roll.id:
        raise Refused(f"Roll {roll.id} has had those dice already.")
    _give(step, roll.but(revision=roll.revision + 1), free.throws[0], free)
    return f"Adding {words.thrown(free.throws[0].faces)} to {roll.title}"


def claim(step: PendingStep, free_id: int, call: Call) -> str:
    free = _free(step, free_id)
    throw = free.throws[0]
    world = step.state.world(call.system)
    call = call.but(secret=True) if free.call.secret else inheriting(call, world)
    roll = refrozen(free.but(throws=(), picks={}, uncalled=False), call, world)
    roll = _with_room_for(throw, rerun(roll.but(revision=free.revision + 1), step.die))
    ahead = _past_its_choices(roll)
    request = _wanting(ahead, throw)
    ids = [loose.roll for loose in step.state.loose]
    if free.id in ids:
        step.update(loose=step.state.loose[ids.index(free.id) + 1 :])
    _pass_on(step, free, ahead, request)
    roll = step.advance(roll.with_throw(throw, request), froze=True)
    mark_odd_die(step, roll)
    return f"Counting {words.thrown(throw.faces)} as {roll.title}"


def _with_room_for(throw: Throw, roll: Roll) -> Roll:
    """Real dice take the place of the first such that the tray would roll, if no others are wanted."""
    if any(it.kind == "dice" for it in roll.requests):
        return roll
    for at, rolled in enumerate(roll.throws):
        if Counter(die.sides for die in rolled.dice) == Counter(die.sides for die in throw.dice):
            return rerun(roll.but(throws=roll.throws[:at]))
    return roll if roll.requests else rerun(roll.but(throws=()))


def _past_its_choices(roll: Roll) -> Roll:
    """The roll as it may stand when it wants dice. The throw waits for the real choices to be made."""
    while (
        (request := roll.waiting_for) and request.kind == "choice" and not (request.stopped or request.marks)
    ):
        roll = rerun(roll.with_pick(request.name, Pick(option=request.options[0].option)))
    return roll


def _free(step: PendingStep, roll_id: int) -> Roll:
    roll = step.roll(roll_id)
    if not (roll.free or roll.uncalled) or not roll.throws:
        raise Refused(f"Roll {roll_id} isn't a free roll.")
    return roll


def _wanting(roll: Roll, throw: Throw) -> str:
    """The request that a free throw completes, or begins if it is a handful of a larger pool."""
    roll.dice_request()
    request = meant_for(throw.dice, roll)
    if not request.takes_a_handful(throw.dice):
        exactly(request, throw.dice)
    return request.name


def _pass_on(step: PendingStep, free: Roll, roll: Roll, request: str) -> None:
    """Stragglers follow a free throw to the roll that takes it. A default call's further dice are offered."""
    for further in (throw for throw in free.throws[1:] if throw.source != "tray"):
        step.keep_loose(further)
    if (last := step.state.open_ended) and last.roll == free.id:
        step.note_last(last, roll, request)


def _give(step: PendingStep, roll: Roll, throw: Throw, free: Roll | None) -> None:
    request = _wanting(roll, throw)
    if free:
        _pass_on(step, free, roll, request)
        step.cancel(free, "Cancelled" if roll.call.secret else f"Used for roll {roll.id}")
    mark_odd_die(step, step.advance(roll.with_throw(throw, request)))
    if free and free.critical and step.signal in (Signal.CRITICAL_SUCCESS, Signal.CRITICAL_FAILURE):
        step.signal = None  # the lights fired for these dice when they were thrown
