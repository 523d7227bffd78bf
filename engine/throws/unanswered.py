"""Dice in question wait with their roll, while it is put aside or another is in front of it."""

from engine.state.pending_step import PendingStep
from engine.state.roll import Roll
from engine.state.state import State, Unanswered
from engine.throws.questions import drop_question, warn_of_uncounted


def of(state: State, roll_id: int) -> Unanswered | None:
    return next((it for it in state.unanswered if it.roll == roll_id), None)


def keep(step: PendingStep, roll: Roll) -> None:
    """If that roll has just stopped taking the dice, and will take them again."""
    question, held, loose = step.state.question, step.state.held, step.state.loose
    came_before_a_choice = roll.requests[0].kind == "choice" and any(it.roll is None for it in loose)
    if roll.id in _to_come(step.state) and (question or held or came_before_a_choice):
        kept = Unanswered(roll=roll.id, question=question, held=held, loose=loose)
        step.update(unanswered=(*step.state.unanswered, kept), question=None, held=(), loose=())


def hand_on(step: PendingStep, old_id: int, new_id: int) -> None:
    """A call that is taken up is a new roll."""
    if kept := of(step.state, old_id):
        asked = kept.question and kept.question.but(roll=new_id if kept.question.roll else None)
        others = (it for it in step.state.unanswered if it is not kept)
        step.update(unanswered=(*others, kept.but(roll=new_id, question=asked)))


def bring_back(step: PendingStep) -> bool:
    """Whether the roll that takes the dice now had any."""
    kept = step.state.roll and of(step.state, step.state.roll.id)
    if not kept:
        return False
    drop_question(step)
    others = tuple(it for it in step.state.unanswered if it is not kept)
    held = (*kept.held, *step.state.held)
    step.update(unanswered=others, question=kept.question, held=held, loose=kept.loose)
    return True


def forget_the_ended(step: PendingStep) -> None:
    """Those of a roll that won't come back."""
    to_come = _to_come(step.state)
    for kept in step.state.unanswered:
        if kept.roll not in to_come and kept.faces:
            warn_of_uncounted(step, kept.faces)
    step.update(unanswered=tuple(kept for kept in step.state.unanswered if kept.roll in to_come))


def _to_come(state: State) -> set[int]:
    return {roll.id for roll in state.open[1:]} | {aside.id for aside in state.aside}
