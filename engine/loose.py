"""Dice thrown before they were asked for: offering them to a roll, and claiming a free roll."""

from engine.commands import Attach, Claim
from engine.core import words
from engine.core.dice import Throw
from engine.core.errors import Conflict, Refused
from engine.fitting import meant_for
from engine.play import Play, exactly
from engine.roll import Roll
from engine.running import refrozen, rerun
from engine.seeing import mark_odd_die
from engine.state import Loose, State


def just_thrown(state: State) -> Loose | None:
    """The loose throw that fits the open request: the latest for a new roll, then those that followed it."""
    roll = state.roll
    if roll is None or roll.requests[0].kind != "dice" or state.question:
        return None
    begun = any(throw.source != "tray" for throw in roll.throws)
    for loose in state.loose if begun else reversed(state.loose):
        count = len(loose.throw.dice)
        wanted = meant_for(count, roll).wanted
        if wanted == count or (wanted is None and count > 1):
            return loose
        if count > 1:
            break  # only single dice, such as explosions, can have come between
    return None


def use_thrown(play: Play) -> str:
    loose = just_thrown(play.state)
    if loose is None:
        raise Conflict("No throw just made fits the open roll.")
    later = play.state.loose[next(at for at, it in enumerate(play.state.loose) if it is loose) + 1 :]
    free = None if loose.roll is None else play.find(loose.roll)
    _give(play, play.waiting(), free.throws[0] if free else loose.throw, free)
    play.update(loose=later)
    return f"Using {words.thrown(loose.throw.faces)}"


def attach(play: Play, command: Attach) -> str:
    roll, free = play.roll(command.roll), _free(play, command.free_roll)
    _give(play, roll.but(revision=roll.revision + 1), free.throws[0], free)
    return f"Adding {words.thrown(free.throws[0].faces)} to {roll.title}"


def claim(play: Play, command: Claim) -> str:
    free = _free(play, command.roll)
    throw = free.throws[0]
    roll = refrozen(free.but(throws=()), command.call, play.state.world(command.call.system))
    roll = rerun(roll.but(revision=free.revision + 1), play.context.d6)
    request = _wanting(roll, throw)
    ids = [loose.roll for loose in play.state.loose]
    if free.id in ids:
        play.update(loose=play.state.loose[ids.index(free.id) + 1 :])
    roll = play.advance(roll.with_throw(throw, request), froze=True)
    mark_odd_die(play, roll)
    return f"Counting {words.thrown(throw.faces)} as {roll.title}"


def _free(play: Play, roll_id: int) -> Roll:
    roll = play.roll(roll_id)
    if not roll.free or not roll.throws:
        raise Refused(f"Roll {roll_id} isn't a free roll.")
    return roll


def _wanting(roll: Roll, throw: Throw) -> str:
    """The request that a free throw completes, or begins if it is a handful of a larger pool."""
    roll.dice_request()
    request = meant_for(len(throw.dice), roll)
    handful = request.colours is not None and len(throw.dice) < (request.wanted or 0)
    if not handful:
        exactly(request.wanted, throw)
    return request.name


def _give(play: Play, roll: Roll, throw: Throw, free: Roll | None) -> None:
    request = _wanting(roll, throw)
    if free:
        play.cancel(free, f"Used for roll {roll.id}")
    mark_odd_die(play, play.advance(roll.with_throw(throw, request)))
    if free and free.critical and play.signal in ("critical_success", "critical_failure"):
        play.signal = None  # the lights fired for these dice when they were thrown
