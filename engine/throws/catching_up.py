"""After any step: the question follows its request, and the held throws take their turns."""

from engine.core import words
from engine.state.pending_step import PendingStep
from engine.state.roll import Roll
from engine.throws import rethrows, stragglers, unanswered
from engine.throws.arrivals import see
from engine.throws.questions import about_dice, drop_question, leave_unconfirmed


def catch_up(step: PendingStep, before: Roll | None) -> None:
    """`before` is the roll that took the dice until this step."""
    if before:
        unanswered.keep(step, before)
    _follow_request(step, before)
    while True:
        if before and before.id != step.state.roll_id and step.state.held:
            _release_held(step, before)
        roll = step.state.roll
        if unanswered.bring_back(step):
            _follow_request(step, before := roll)
        if not step.state.held or (roll and (about_dice(step.state) or roll.requests[0].kind == "choice")):
            break
        seen, *later = step.state.held
        step.update(held=())  # if it has to wait again, it keeps its place
        see(step, seen)
        step.update(held=(*step.state.held, *later))
    unanswered.forget_the_ended(step)
    roll, question = step.state.roll, step.state.question
    if roll and question and question.reason != "twice" and rethrows.first_answering(step, question, roll):
        step.update(question=rethrows.offering(question))


def _follow_request(step: PendingStep, before: Roll | None) -> None:
    question, roll = step.state.question, step.state.roll
    earlier = step.find(question.roll) if question and question.roll else None
    if question and earlier and not stragglers.can_be_joined(earlier):
        step.update(question=(question := stragglers.apart(question)))
    names = [request.name for request in roll.requests if request.kind == "dice"] if roll else [None]
    same_roll = before is None or before.id == step.state.roll_id  # or the default call has just been opened
    if question is None or (same_roll and question.request in names):
        return
    may_have_them = roll and not (earlier and earlier.call.secret) and not unanswered.of(step.state, roll.id)
    first = roll.requests[0] if roll and may_have_them else None
    if question.request is None and first and first.count and first.completed_by(question.dice):
        # The player threw before being asked, so the question now decides the call.
        step.update(question=stragglers.apart(question).but(request=first.name))
    else:
        drop_question(step)


def _release_held(step: PendingStep, roll: Roll) -> None:
    """Let go of the held throws that mustn't outlive their roll."""
    held = step.state.held
    if (step.find(roll.id) or roll).status != "done":
        step.warn(f"Not counted: {words.counted(len(held), 'throw')} made for {roll.title}.")
        step.update(held=())
        return
    # After a pool of no stated size it may be a straggler, and is asked about.
    given = [seen for seen in held if seen.twice and (seen.secret or not step.state.open_ended)]
    if given:
        faces = words.thrown([die.face for seen in given for die in seen.dice])
        step.warn(f"Not counted a second time: {faces}.")
    step.update(held=tuple(seen for seen in held if not (seen.secret or seen in given)))
    for seen in (it for it in held if it.secret and it.dice and it.kind != "moved" and it not in given):
        if seen.doubts:
            leave_unconfirmed(step, seen.throw)
        else:
            step.free_roll(seen.throw, secret=True)
