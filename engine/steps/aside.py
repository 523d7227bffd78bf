"""Calls that are prepared beforehand, or put aside while others are rolled."""

from engine.core.errors import Refused, Unknown
from engine.core.game import Call
from engine.state.pending_step import PendingStep
from engine.state.roll import Roll
from engine.state.rule_run import begun, rerun
from engine.state.state import Aside
from engine.throws import unanswered

MAX_ASIDE = 40


def prepare(step: PendingStep, call: Call) -> str:
    _refuse_if_full(step)
    roll = rerun(begun(0, call, step.state.world(call.system)))
    step.update(aside=(*step.state.aside, Aside(id=step.new_id(), title=roll.title, call=call)))
    return f"Preparing {roll.title}"


def put_aside(step: PendingStep) -> str:
    _refuse_if_full(step)
    roll = step.waiting()
    _shelve(step, roll)
    return f"Putting {roll.title} aside"


def take_up(step: PendingStep, aside_id: int) -> str:
    """A new roll, from the sheets as they are now, with the answers that the call had."""
    aside = _taken(step, aside_id)
    _shelve_all(step)
    roll = step.open(aside.call, aside=aside)
    unanswered.hand_on(step, aside.id, roll.id)
    step.update(last_call=aside.call, last_roll=roll.id)
    return f"Taking up {roll.title}"


def drop(step: PendingStep, aside_id: int) -> str:
    return f"Dropping {_taken(step, aside_id).title}"


def end_evening(step: PendingStep) -> str:
    _shelve_all(step)
    step.update(
        question=None,
        dependent=None,
        held=(),
        loose=(),
        open_ended=None,
        staged=None,
        staged_for_players=None,
    )
    return "The end of the evening"


def _shelve_all(step: PendingStep) -> None:
    first = step.state.roll
    for roll in step.state.open:
        _shelve(step, roll)
    if first:  # before the next call, or the next evening, lets its dice lapse
        unanswered.keep(step, first)


def _shelve(step: PendingStep, roll: Roll) -> None:
    """A roll that an offer had reopened only goes back to its first result."""
    if roll.finished is None:
        aside = Aside(id=roll.id, title=roll.title, call=roll.call, throws=roll.throws, picks=roll.picks)
        step.update(aside=(*step.state.aside, aside))
    step.give_up(roll, "Put aside")


def _taken(step: PendingStep, aside_id: int) -> Aside:
    aside = next((it for it in step.state.aside if it.id == aside_id), None)
    if aside is None:
        raise Unknown(f"No call {aside_id} has been put aside.")
    step.update(aside=tuple(it for it in step.state.aside if it is not aside))
    return aside


def _refuse_if_full(step: PendingStep) -> None:
    if len(step.state.aside) >= MAX_ASIDE:
        raise Refused(f"At most {MAX_ASIDE} calls can be put aside: drop some first.")
