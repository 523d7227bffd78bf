"""Correcting a roll, and putting right what followed from it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from engine.core.dice import FaceEdit
from engine.core.errors import Dependent, Refused
from engine.core.game import World
from engine.core.requests import options
from engine.games import parse_call
from engine.state.pending_step import PendingStep
from engine.state.roll import Roll
from engine.state.rule_run import inheriting, refrozen, rerun
from engine.state.state import Question, State
from engine.state.tray_die import Repeating, TrayDie
from engine.steps.commands import Correct
from engine.steps.context import History
from engine.steps.past import past_since
from engine.steps.replay import Replay

_MODES = {"replay": "Replay from there", "difference": "Change only this roll"}


def correct(step: PendingStep, command: Correct, history: History) -> str:
    old = step.roll(command.roll)
    past = past_since(old.id, step, history) if command.call else None
    roll = _with_call(old, command, [past.before(old.id), step.state] if past else [step.state])
    roll = _with_names_swapped(_with_dice(roll, command), command)
    if roll is old:
        raise Refused("A correction needs a face, faces, a damage_die, a call or a swap.")
    roll = rerun(roll.but(revision=old.revision + 1), step.die)
    _refuse_misfit(old, roll)

    if roll.status == "waiting" and old.status == "done":
        # What later play makes of it can't be known until it has had its further dice.
        step.put(roll.but(unsettled=None if command.mode == "difference" else command.mode or "ask"))
    else:
        roll = step.put(roll)
        is_followed = command.mode != "difference" and not old.unsettled
        replay = command.mode == "replay"
        if is_followed and (differences := _follow(step, roll, history, step.die, replay=replay)):
            raise Dependent(differences)
    return f"The correction to {old.title}"


def follow_through(step: PendingStep, history: History) -> None:
    """After any step: if a roll that a correction reopened is now done, see to the play that followed it."""
    if step.state.dependent and step.state.dependent.roll in step.rolls:
        roll = step.rolls[step.state.dependent.roll]
        step.update(dependent=None)
        step.file(roll, roll.but(unsettled="ask"))
    for roll in [roll for roll in step.rolls.values() if roll.unsettled and roll.status != "waiting"]:
        step.rolls[roll.id] = settled = roll.but(unsettled=None)
        die = Repeating(step.die)
        differences = _follow(step, settled, history, die, replay=roll.unsettled == "replay")
        if differences and (not step.state.dependent or (step.state.dependent.roll or 0) > roll.id):
            step.update(dependent=_dependence(roll, differences).but(tray_dice=tuple(die.rolled)))


def decide(step: PendingStep, question: Question, option: str | None, history: History) -> str:
    if option not in (None, "accept", *_MODES):
        raise Refused(f"The answer must be one of {', '.join(_MODES)}, not {option}.")
    step.update(dependent=None)
    roll = step.find(question.roll or 0)
    if option == "difference" or roll is None:
        return "Leaving later play as it was"
    _follow(step, roll, history, Repeating(step.die, question.tray_dice), replay=True)
    return f"Replaying from {roll.title}"


def _follow(step: PendingStep, roll: Roll, history: History, die: TrayDie, *, replay: bool) -> list[str]:
    """Bring later play into line with a roll, or give the differences that the GM must decide on."""
    past = past_since(roll.id, step, history)
    if past is None:
        return []
    replayed = Replay(step, roll, past, die)
    differences = [] if replay else replayed.differences()
    if not differences:
        replayed.adopt()
    return differences


def _dependence(roll: Roll, differences: list[str]) -> Question:
    return Question(
        reason="dependent",
        prompt=f"Later play depends on {roll.title}.",
        dice=(),
        faces=(),
        options=options(_MODES),
        roll=roll.id,
        differences=tuple(differences),
    )


def _with_call(roll: Roll, command: Correct, states: Sequence[State]) -> Roll:
    if not command.call:
        return roll
    if roll.free or command.call.get("system", roll.call.system) != roll.call.system:
        raise Refused("A correction can't change the game, or say what a free roll was for: claim that.")
    fields = {
        **roll.call.model_dump(exclude_defaults=True),
        "system": roll.call.system,
        "kind": roll.call.kind,
    }
    call = parse_call({name: value for name, value in (fields | command.call).items() if value is not None})
    call = inheriting(call, states[-1].world(call.system))
    # The sheets as they were are best, but somebody newly named may not be among them, or not have existed.
    worlds = [roll.sheets, *(state.world(call.system) for state in states)]
    for world in worlds[:-1]:
        with suppress(Refused):
            return _knowing(refrozen(roll, call, world), worlds[-1])
    return refrozen(roll, call, worlds[-1])


def _knowing(roll: Roll, world: World) -> Roll:
    """The roll with no mask on those whom players have met since."""
    met = [who for who in roll.named if world.masked([who]) is None]
    return roll.but(sheets=roll.sheets.introducing(met))


def _with_dice(roll: Roll, command: Correct) -> Roll:
    if (command.die is None) != (command.face is None) or (
        command.face is not None and command.faces is not None
    ):
        raise Refused("Give either a die and its face, or all the faces.")
    if command.face is None and command.faces is None and command.damage_die is None:
        return roll
    if command.throw is None and len(roll.throws) != 1:
        raise Refused(f"Say which throw to correct: this roll has {len(roll.throws)}.")
    index = command.throw or 0
    if index >= len(roll.throws):
        raise Refused(
            f"Throws count from 0, and this roll has {len(roll.throws)}: there is no throw {index}."
        )
    throw = roll.throws[index]
    faces: list[FaceEdit | None] = list(throw.faces if command.faces is None else command.faces)
    if command.die is not None:
        if command.die >= len(faces):
            raise Refused(
                f"Dice count from 0, and this throw has {len(faces)}: there is no die {command.die}."
            )
        faces[command.die] = command.face
    throws = list(roll.throws)
    if command.damage_die is not None:
        throws = [it.but(damage_die=None) if it.request == throw.request else it for it in throws]
    throws[index] = throw.with_faces(faces, command.damage_die).but(source="corrected")
    return roll.but(throws=tuple(throws))


def _with_names_swapped(roll: Roll, command: Correct) -> Roll:
    if command.swap is None:
        return roll
    known = {throw.request for throw in roll.throws if throw.used} | {it.name for it in roll.requests}
    one, other = command.swap
    if one == other or not {one, other} <= known:
        raise Refused(f"A swap needs two of this roll's requests: {', '.join(sorted(known))}.")
    swapped = {one: other, other: one}
    return roll.but(throws=tuple(it.but(request=swapped.get(it.request, it.request)) for it in roll.throws))


def _refuse_misfit(old: Roll, new: Roll) -> None:
    """Too many dice in the very throw that was corrected is a slip, not something to ask about."""
    request = new.waiting_for
    for name in request.misfits if request else ():
        if request and Counter(die.sides for die in new.hand(name).dice) - Counter(
            die.sides for die in old.hand(name).dice
        ):
            raise Refused(request.prompt.partition(". ")[0] + ".")
