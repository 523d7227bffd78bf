"""The question that the GM is being asked, and what an answer does."""

from collections import Counter
from collections.abc import Sequence

from engine.core import words
from engine.core.dice import FaceEdit, Throw, edited
from engine.core.errors import Conflict, Refused
from engine.state.pending_step import PendingStep, refuse_other_kinds
from engine.state.roll import Roll
from engine.state.rule_run import rerun
from engine.state.state import Question, State
from engine.throws import overtaking, rethrows, stragglers, twice
from engine.throws.damage_die import mark_damage_die, mark_odd_die, which_damage_die
from engine.throws.fit import NOT_A_ROLL, Counted, meant_for, next_to_throw, without_fiddling
from engine.throws.loose_dice import use_thrown


def asking(state: State) -> Question | None:
    """The question that the GM is being asked now. One about later play waits until no roll is open."""
    return about_dice(state) or (None if state.roll else state.dependent)


def about_dice(state: State) -> Question | None:
    request = state.roll and state.roll.waiting_for
    if state.roll and request and request.marks and not state.question:
        return which_damage_die(state.roll, request, state.damage_colours.get(request.character or ""))
    return state.question or overtaking.question(state)


def answer(
    step: PendingStep,
    option: str | None,
    faces: Sequence[FaceEdit | None] | None = None,
    damage_die: int | None = None,
) -> str:
    question, roll = about_dice(step.state), step.state.roll
    if question is None:
        raise Conflict("The tray isn't asking anything.")
    edits = faces is not None or damage_die is not None
    option = _chosen(question, option, has_faces=faces is not None)
    if option == rethrows.THROWN_AGAIN.option and edits:
        raise Refused("Dice that were thrown again count as they were read. Correct the roll afterwards.")
    step.update(question=None)
    if option == "dismiss":
        if roll and question.reason == "damage_die":
            step.advance(roll.without_throws(question.request or ""))
        elif question.reason == "earlier":
            step.update(loose=())
        return "“Not a roll”"
    if option == rethrows.THROWN_AGAIN.option:
        step.update(held=rethrows.first_answering(step, question, step.waiting()) or step.state.held)
        return f"“{rethrows.THROWN_AGAIN.label}”"
    has_spare_dice = roll and roll.requests[0].spare(question.dice)
    if option == "apart" and (question.reason == "twice" or has_spare_dice) and not edits:  # fit them afresh
        open_ended = None if question.reason == "joined" else step.state.open_ended
        step.update(held=(question.seen, *step.state.held), open_ended=open_ended)
        return f"Counting {words.thrown([die.face for die in question.dice])}"
    if question.reason == "earlier" and not edits:
        return use_thrown(step)
    faces = _guessed(question, option) if faces is None else faces
    source = "seen" if faces == question.faces else "corrected"
    dice = edited(question.dice, faces, question.damage_die, damage_die)
    throw = Throw.parse({**dice, "source": source, "photo": question.photo})
    twice.note_given(step, throw.dice, question)
    _count_as_answered(step, question, option, throw)
    return f"Counting {words.thrown(throw.faces)}"


def _count_as_answered(step: PendingStep, question: Question, option: str, throw: Throw) -> None:
    roll = step.state.roll
    if roll and question.reason == "damage_die":
        _answer_damage_die(step, roll, throw)
    elif question.reason == "earlier":
        use_thrown(step, mended=throw)
    elif question.roll and (option == "join" or question.reason == "unread"):
        stragglers.join(step, question.roll, throw)
    elif roll and option == "theirs" and (other := next_to_throw(question.dice, roll)):
        _answer_dice(step, roll, other.name, throw, question.lying, instead=False)
    elif roll and question.request:
        # Their number and kinds said whose they were, and the answer may have changed those.
        is_as_seen = Counter(it.sides for it in throw.dice) == Counter(it.sides for it in question.dice)
        name = question.request if is_as_seen else meant_for(throw.dice, roll).name
        _answer_dice(step, roll, name, throw, question.lying, instead=option == "instead")
    else:
        step.free_roll(throw, lying=question.lying)


def _chosen(question: Question, option: str | None, *, has_faces: bool) -> str:
    allowed = [each.option for each in question.options]
    if has_faces and set(allowed) <= {rethrows.THROWN_AGAIN.option, *NOT_A_ROLL}:
        allowed.insert(0, "accept")  # the tray had no guess, and the GM has supplied the dice
    elif has_faces and question.reason == "twice":
        allowed.reverse()  # whoever mends the dice means them to count
    elif allowed == list(NOT_A_ROLL) and option != "dismiss":
        raise Refused("The tray has no guess: give the faces, throw again, or dismiss it.")
    if option not in (None, "accept", *allowed):
        raise Refused(f"The answer must be one of {', '.join(allowed)}, not {option}.")
    return option if option in allowed else allowed[0]


def _guessed(question: Question, option: str) -> tuple[int | None, ...]:
    """The tray's guess. Of a die that is a 6 or a 9, the option names the face."""
    named = {it.die: face for it in question.doubts for face in it.either or () if str(face) == option}
    return tuple(named.get(at, face) for at, face in enumerate(question.faces))


def _answer_damage_die(step: PendingStep, roll: Roll, throw: Throw) -> None:
    request = roll.requests[0]
    name = request.marks or ""
    if throw.damage_die is None or len(throw.dice) != len(roll.hand(name).dice):
        raise Refused(f"{words.dice(len(roll.hand(name).dice))} are wanted, one of them the damage die.")
    if throw.source == "corrected":
        roll = roll.without_throws(name).with_throw(throw, name)
    mark_damage_die(step, roll, request, throw.damage_die)


def _answer_dice(
    step: PendingStep, roll: Roll, name: str, throw: Throw, lying: int, *, instead: bool
) -> None:
    request = roll.dice_request(name)
    roll = without_fiddling(roll, request, len(throw.dice)) if instead else roll
    room = None if request.count is None else request.count - len(roll.hand(name).dice)
    if room is not None and len(throw.dice) > room:
        raise Refused(f"That is {words.dice(len(throw.dice))}, and there is room for {room}.")
    refuse_other_kinds(rerun(roll).dice_request(name) if instead else request, throw.dice)
    count(step, roll, Counted(throw, name, lying))


def drop_question(step: PendingStep) -> None:
    """Close a question that events have overtaken. A doubtful free throw stays on record, uncounted."""
    question = step.state.question
    step.update(question=None)
    if question and question.dice and (question.request or question.roll):
        warn_of_uncounted(step, [die.face for die in question.dice])
    if question and question.dice and question.request is None:
        leave_unconfirmed(step, Throw(dice=question.dice, source="seen", photo=question.photo))


def warn_of_uncounted(step: PendingStep, faces: list[int]) -> None:
    step.warn(f"Not counted: {words.thrown(faces)}, which was still in question.")


def leave_unconfirmed(step: PendingStep, throw: Throw) -> None:
    """For the GM alone: it may be no throw at all, but the dice of a secret roll that still lie there."""
    state, signal = step.state, step.signal
    step.cancel(step.free_roll(throw, step.earlier_id, secret=True), "Never confirmed")
    step.keep_loose(throw, confirmed=False)
    step.update(last_thrown=state.last_thrown)
    step.update(staged=state.staged, staged_for_players=state.staged_for_players)
    step.signal, step.earlier_id = signal, None


def count(step: PendingStep, roll: Roll | None, counted: Counted) -> None:
    if roll is None or counted.request is None:
        step.free_roll(counted.throw, lying=counted.lying)
    else:
        mark_odd_die(step, step.count(roll, counted.throw, counted.request, counted.lying))
