"""The step function: a state and a command give the next state."""

from dataclasses import dataclass

from engine import commands as do
from engine import loose, seeing
from engine.core import words
from engine.core.dice import Throw
from engine.core.errors import Conflict, Refused
from engine.core.game import Call, Command, GameCommand
from engine.core.requests import Pick
from engine.corrections import correct
from engine.fitting import meant_for
from engine.play import Context, Play, Record, Signal, exactly
from engine.roll import Roll
from engine.running import Run, checked, rerun, rolled
from engine.state import Seen, State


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
    play = Play(state, context)
    name = _carry_out(play, command)
    seeing.catch_up(play, state.roll)
    outside = command.outside if isinstance(command, Seen) and not state.paused else 0
    ignored = isinstance(command, Seen) and play.state == state and not play.rolls and not outside
    if not ignored:
        play.update(warning=f"Not counted: {words.dice(outside)} just outside the tray." if outside else None)
    record = Record(command=command, moves=tuple(play.moves))
    return Step(play.state, tuple(play.rolls.values()), record, play.signal, name, ignored)


def resume(state: State) -> State:
    """A stored state, ready to go on: an open roll whose answers no longer fit its rule asks the GM."""
    rolls = tuple(checked(roll) for roll in state.open)
    return state if rolls == state.open else state.but(open=rolls, question=None, held=())


def _carry_out(play: Play, command: Command) -> str:
    match command:
        case GameCommand():
            return _game_command(play, command)
        case Seen():
            if not play.state.paused or command.kind == "asked":
                seeing.see(play, command)
            return _throw_name(play, command.throw) if command.dice else "Dice outside the tray"
        case do.OpenCall():
            return _open(play, command.call, command.replace)
        case do.Again():
            if play.state.last_call is None:
                raise Conflict("There has been no call to repeat.")
            return _open(play, play.state.last_call, command.replace)
        case do.Cancel():
            roll = play.waiting() if command.roll is None else play.roll(command.roll)
            play.cancel(roll)
            return f"Cancelling {roll.title}"
        case do.NotARoll():
            return _not_a_roll(play)
        case do.Pause():
            play.update(paused=command.paused)
            return "Pausing the tray" if command.paused else "Resuming the tray"
        case do.Typed():
            return _typed(play, command)
        case do.TrayRoll():
            request = play.waiting().dice_request(command.request)
            throw = rolled(request, play.context.d6)
            _count_instead_of_question(play, throw, request.name)
            return _throw_name(play, throw)
        case do.NextThrower():
            request = play.waiting().dice_request(command.request)
            play.advance(play.waiting().but(next_thrower=request.name))
            return f"Giving the next throw to {request.who or request.title}"
        case do.Choose():
            return _choose(play, command.option)
        case do.Take():
            return _take(play, command)
        case do.Answer():
            return seeing.answer(play, command)
        case do.UseThrown():
            return loose.use_thrown(play)
        case do.Claim():
            return loose.claim(play, command)
        case do.Attach():
            return loose.attach(play, command)
        case do.Correct():
            return correct(play, command)
    raise Refused(f"There is no command {command.do}.")


def _game_command(play: Play, command: GameCommand) -> str:
    before = play.state.world(command.system)
    after = command.run(before)
    play.state = play.state.with_world(after)
    if call := command.opens(after):
        play.open(call)
    return command.described(before)


def _open(play: Play, call: Call, replace: bool) -> str:
    roll = play.open(call, replace=replace)
    play.update(last_call=call)
    return f"Calling {roll.title}"


def _throw_name(play: Play, throw: Throw) -> str:
    titles = [roll.title for roll in play.rolls.values()]
    return f"{titles[-1] if titles else 'A throw'}: {words.thrown(throw.faces)}"


def _typed(play: Play, command: do.Typed) -> str:
    throw = Throw.of(command.faces, "typed", command.damage_die)
    if play.state.roll is None and command.request is None:
        play.update(question=None)
        play.free_roll(throw)
        return _throw_name(play, throw)
    roll = play.waiting()
    request = roll.dice_request(command.request)
    request = request if command.request else meant_for(len(throw.dice), roll)
    exactly(request.wanted, throw)
    asks = _count_instead_of_question(play, throw, request.name).waiting_for
    if asks and asks.marks == request.name and not request.have:
        raise Refused("That hits, so say which of the faces is the damage die: damage_die, counting from 0.")
    return _throw_name(play, throw)


def _count_instead_of_question(play: Play, throw: Throw, request: str) -> Roll:
    if play.state.question and play.state.question.request == request:
        play.update(question=None)
    roll = play.count(play.waiting(), throw, request)
    seeing.mark_odd_die(play, roll)
    return play.rolls[roll.id]


def _not_a_roll(play: Play) -> str:
    if seeing.asking(play.state):
        return seeing.answer(play, do.Answer(option="dismiss"))
    if roll := play.state.roll:
        thrown = [throw for throw in roll.throws if throw.source != "tray"]
        if not thrown:
            raise Conflict("Nothing has been thrown for the open roll.")
        play.advance(roll.without(thrown[-1]))
    elif play.state.loose and play.state.loose[-1].roll is not None:
        play.cancel(play.roll(play.state.loose[-1].roll), "Not a roll")
    else:
        raise Conflict("There is no throw to forget. Undo takes back a finished roll.")
    return "“Not a roll”"


def _choose(play: Play, option: str) -> str:
    roll = play.waiting()
    request = roll.requests[0]
    labels = {it.option: it.label for it in request.options}
    if not labels:
        raise Conflict(f"The roll is waiting for dice, not for a choice. {request.prompt}")
    if option not in labels:
        raise Refused(f"The option must be one of {', '.join(labels)}, not {option}.")
    if request.misfits:
        play.advance(roll.setting_aside(request.misfits))
    elif request.marks:
        seeing.mark_damage_die(play, roll, request, int(option))
    elif request.stopped:
        raise Conflict("This call no longer fits its rule: correct it or cancel it.")
    else:
        chosen = rerun(roll.with_pick(request.name, Pick(option=option)), play.context.d6)
        play.afford(roll, chosen)
        seeing.mark_odd_die(play, play.put(chosen))
    return f"Choosing “{labels[option]}”"


def _take(play: Play, command: do.Take) -> str:
    roll = play.roll(command.roll)
    if command.offer in roll.picks:
        raise Conflict(f"The offer {command.offer} has already been taken for this roll.")
    run = Run(roll.with_pick(command.offer, command.pick).but(revision=roll.revision + 1), play.context.d6)
    taken = run.through()
    if command.offer not in run.picked:
        offered = ", ".join(offer.name for offer in roll.offers) or "nothing"
        raise Refused(f"This roll doesn't offer {command.offer}: it offers {offered}.")
    play.afford(roll, taken)
    play.put(taken)
    if run.draft.follow_up and run.picked[-1] == command.offer:
        play.open(run.draft.follow_up)
    label = next((offer.label for offer in roll.offers if offer.name == command.offer), command.offer)
    return f"{roll.title}: “{label}”"
