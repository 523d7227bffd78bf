"""The step function: a state and a command give the next state."""

from dataclasses import dataclass

from engine.core import words
from engine.core.dice import Throw
from engine.core.errors import Conflict, Refused
from engine.core.game import Call, Command, GameCommand
from engine.core.requests import Pick
from engine.core.signals import Signal
from engine.games import parse_call
from engine.state.pending_step import PendingStep
from engine.state.roll import Finished, Roll
from engine.state.rule_run import Run, checked, rerun, rolled
from engine.state.state import Seen, State
from engine.steps import aside, corrections, seats, typed
from engine.steps import commands as do
from engine.steps.context import Context, History, Record
from engine.throws import arrivals, damage_die, loose_dice, questions, twice
from engine.throws.catching_up import catch_up

MOST_WARNINGS = 3


@dataclass(frozen=True)
class Step:
    """What a command did. `name` is how undo speaks of it; an `ignored` step needn't be kept."""

    state: State
    rolls: tuple[Roll, ...]
    record: Record
    signal: Signal | None
    name: str
    ignored: bool = False


def apply(state: State, command: Command, context: Context) -> Step:
    """Work out one step, or raise `Refused`."""
    if context.seat is None:
        return _applied(state, command, context)
    command = seats.permitted(state, context.seat, command, context.history)
    try:
        return _applied(state, command, context)
    except Refused:
        if isinstance(command, do.OpenCall | GameCommand):  # it is sound in the players' world
            raise Conflict(seats.WAIT) from None
        raise


def _applied(state: State, command: Command, context: Context) -> Step:
    step = PendingStep(
        state,
        context.new_id,
        context.die,
        context.alike,
        context.odd_one,
        context.history.roll,
        context.now,
    )
    kept = command.recorded(state.world(command.system)) if isinstance(command, GameCommand) else command
    if context.seat and isinstance(command, do.OpenCall):
        name = _open_for_a_player(step, command.call)
    else:
        name = _carry_out(step, command, context.history)
    catch_up(step, state.roll)
    first = step.state.roll
    corrections.follow_through(step, context.history)
    if (first and first.id) != step.state.roll_id:  # a replay has reopened or ended one
        catch_up(step, first)
    idle = step.state == state and not step.rolls and not step.warning
    ignored = idle and isinstance(command, Seen | do.EndEvening)
    if not ignored:
        step.update(warning=step.warning)
    record = Record(command=kept, moves=tuple(step.moves))
    return Step(step.state, tuple(step.rolls.values()), record, step.signal, name, ignored)


def resume(state: State) -> State:
    """A stored state, ready to go on: an open roll whose answers no longer fit its rule asks the GM."""
    rolls = tuple(checked(roll) for roll in state.open)
    return state if rolls == state.open else state.but(open=rolls, question=None, held=())


def _carry_out(step: PendingStep, command: Command, history: History) -> str:
    match command:
        case GameCommand():
            return _game_command(step, command)
        case Seen():
            if not step.state.paused or command.kind == "asked":
                arrivals.see(step, command)
            return _throw_name(step, command.throw) if command.dice else "Dice that weren't counted"
        case do.OpenCall():
            return _open(step, command.call, command.replace)
        case do.Again():
            return _open(step, _repeated(step), command.replace)
        case do.Cancel():
            roll = step.waiting() if command.roll is None else step.roll(command.roll)
            step.give_up(roll)
            return f"Cancelling {'the rest of ' if roll.finished else ''}{roll.title}"
        case do.Prepare():
            return aside.prepare(step, command.call)
        case do.PutAside():
            return aside.put_aside(step)
        case do.TakeUp():
            return aside.take_up(step, command.aside)
        case do.DropAside():
            return aside.drop(step, command.aside)
        case do.EndEvening():
            return aside.end_evening(step)
        case do.NotARoll():
            return _not_a_roll(step)
        case do.Pause():
            step.update(paused=command.paused)
            return "Pausing the tray" if command.paused else "Resuming the tray"
        case do.Typed():
            return _typed(step, command)
        case do.TrayRoll():
            request = step.waiting().dice_request(command.request)
            throw = rolled(request, step.die)
            _count_instead_of_question(step, throw, request.name)
            return _throw_name(step, throw)
        case do.NextThrower():
            request = step.waiting().dice_request(command.request)
            step.advance(step.waiting().but(next_thrower=request.name))
            return f"Giving the next throw to {request.who or request.title}"
        case do.Choose():
            return _choose(step, command.option)
        case do.Take():
            return _take(step, command)
        case do.Answer() if (asked := questions.asking(step.state)) and asked.reason == "dependent":
            return corrections.decide(step, asked, command.option, history)
        case do.Answer():
            return questions.answer(step, command.option, command.faces, command.damage_die)
        case do.UseThrown():
            return loose_dice.use_thrown(step)
        case do.Claim():
            return loose_dice.claim(step, command.roll, command.call)
        case do.Attach():
            return loose_dice.attach(step, command.roll, command.free_roll)
        case do.Correct():
            return corrections.correct(step, command, history)
    raise Refused(f"There is no command {command.do}.")


def _game_command(step: PendingStep, command: GameCommand) -> str:
    before = step.state.world(command.system)
    step.state = step.state.after(command)
    known = before.warnings()
    new = [it for it in step.state.world(command.system).warnings() if it not in known]
    step.warning = " ".join(new[:MOST_WARNINGS]) or None
    if call := command.opens(step.state.world(command.system)):
        step.open(call)
    return command.described(before)


def _open(step: PendingStep, call: Call, replace: bool) -> str:
    roll = step.open(call, replace=replace)
    step.update(last_call=call, last_roll=roll.id)
    return f"Calling {roll.title}"


def _open_for_a_player(step: PendingStep, call: Call) -> str:
    """Doubtful dice that were thrown before the call may be anybody's, so they don't decide it."""
    questions.drop_question(step)
    name = _open(step, call, replace=False)
    step.update(called_from_a_seat=step.state.last_roll)
    return name


def _repeated(step: PendingStep) -> Call:
    call, last = step.state.last_call, step.find(step.state.last_roll or 0)
    if call is None:
        raise Conflict("There has been no call to repeat.")
    return call.again(last) if last and last.status == "done" else call


def _throw_name(step: PendingStep, throw: Throw) -> str:
    titles = [roll.title for roll in step.rolls.values()]
    return f"{titles[-1] if titles else 'A throw'}: {words.thrown(throw.faces)}"


def _typed(step: PendingStep, command: do.Typed) -> str:
    if step.state.roll is None and command.request is None:
        throw = typed.uncalled(command)
        step.update(question=None)
        step.free_roll(throw)
        return _throw_name(step, throw)
    throw, request = typed.answering(command, step.waiting())
    question = step.state.question
    twice.note_given(step, throw.dice, question if question and question.request == request.name else None)
    asks = _count_instead_of_question(step, throw, request.name).waiting_for
    if asks and asks.marks == request.name and not request.have:
        raise Refused("That hits, so say which of the faces is the damage die: damage_die, counting from 0.")
    return _throw_name(step, throw)


def _count_instead_of_question(step: PendingStep, throw: Throw, request: str) -> Roll:
    if step.state.question and step.state.question.request == request:
        step.update(question=None)
    roll = step.count(step.waiting(), throw, request)
    damage_die.mark_odd_die(step, roll)
    return step.rolls[roll.id]


def _not_a_roll(step: PendingStep) -> str:
    if questions.about_dice(step.state):
        return questions.answer(step, "dismiss")
    if roll := step.state.roll:
        thrown = [throw for throw in roll.throws if throw.source != "tray"]
        if not thrown:
            raise Conflict("Nothing has been thrown for the open roll.")
        step.advance(roll.without(thrown[-1]))
    elif step.state.loose and step.state.loose[-1].roll is not None:
        step.cancel(step.roll(step.state.loose[-1].roll), "Not a roll")
    else:
        raise Conflict("There is no throw to forget. Undo takes back a finished roll.")
    return "“Not a roll”"


def _choose(step: PendingStep, option: str) -> str:
    roll = step.waiting()
    request = roll.requests[0]
    labels = {it.option: it.label for it in request.options}
    if not labels:
        raise Conflict(f"The roll is waiting for dice, not for a choice. {request.prompt}")
    if option not in labels:
        raise Refused(f"The option must be one of {', '.join(labels)}, not {option}.")
    if request.misfits:
        step.advance(roll.setting_aside(request.misfits))
    elif request.marks:
        damage_die.mark_damage_die(step, roll, request, int(option))
    elif request.stopped:
        raise Conflict("This call no longer fits its rule: correct it or cancel it.")
    else:
        chosen = rerun(roll.with_pick(request.name, Pick(option=option)), step.die)
        step.afford(roll, chosen)
        damage_die.mark_odd_die(step, step.put(chosen))
    return f"Choosing “{labels[option]}”"


def _take(step: PendingStep, command: do.Take) -> str:
    roll = step.roll(command.roll)
    if command.offer in roll.picks:
        raise Conflict(f"The offer {command.offer} has already been taken for this roll.")
    picked = roll.with_pick(command.offer, command.pick)
    finished = Finished(throws=len(roll.throws), picks=tuple(roll.picks)) if roll.status == "done" else None
    sheets = roll.sheets.including(step.state.world(roll.call.system), picked.picked)
    run = Run(
        picked.but(revision=roll.revision + 1, sheets=sheets, finished=finished or roll.finished), step.die
    )
    run.draft.taking = command.offer
    taken = run.through()
    if command.offer not in run.picked:
        offered = ", ".join(offer.name for offer in roll.offers) or "nothing"
        raise Refused(f"This roll doesn't offer {command.offer}: it offers {offered}.")
    step.afford(roll, taken)
    step.put(taken)
    if run.draft.follow_up and run.picked[-1] == command.offer:
        step.open(parse_call(run.draft.follow_up))
    label = next((offer.label for offer in roll.offers if offer.name == command.offer), command.offer)
    return f"{roll.title}: “{label}”"
