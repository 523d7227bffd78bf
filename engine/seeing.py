"""What the camera's throws do to the game, and the questions that they raise."""

from collections.abc import Sequence

from engine.commands import Answer
from engine.core import words
from engine.core.dice import Die, Throw
from engine.core.errors import Conflict, Refused
from engine.core.model import MAX_DICE
from engine.core.requests import Request
from engine.fitting import (
    Counted,
    fit,
    meant_for,
    odd_die,
    same_colour,
    settling,
    which_damage_die,
    without_fiddling,
)
from engine.play import Play
from engine.roll import Roll
from engine.state import Question, Seen, State

MAX_HELD = 12
STRAY = 2  # with no call open, so few dice are only somebody fiddling


def asking(state: State) -> Question | None:
    """The question that the GM is being asked now."""
    request = state.roll and state.roll.waiting_for
    if state.roll and request and request.marks and not state.question:
        return which_damage_die(state.roll, request)
    return state.question


def see(play: Play, seen: Seen) -> None:
    """Take new dice from the camera."""
    roll, question = play.state.roll, asking(play.state)
    if not seen.dice:
        play.signal = "check" if seen.outside and roll and not roll.call.secret else None
    elif seen.kind == "lying":
        if not seen.doubts:
            play.keep_loose(seen.throw)
    elif question:
        _see_during(play, question, seen)
    elif roll and roll.requests[0].kind == "choice":
        _see_early(play, roll, seen)
    else:
        _see_fresh(play, roll, seen)


def _see_fresh(play: Play, roll: Roll | None, seen: Seen) -> None:
    if roll and seen.kind == "asked" and len(seen.dice) == roll.requests[0].count:
        # Everything in the tray was read, the dice already counted too.
        roll = play.advance(roll.without_throws(roll.requests[0].name))
    fitted = fit(seen, roll, play.context.alike)
    if isinstance(fitted, Question):
        play.update(question=fitted)
        quiet = roll.call.secret if roll else len(seen.dice) <= STRAY
        play.signal = play.signal if quiet else "check"
    elif fitted:
        _count(play, roll, fitted)


def _see_early(play: Play, roll: Roll, seen: Seen) -> None:
    """Dice thrown before a choice has been made are offered, or asked about, once it has."""
    if seen.kind == "moved":
        return
    if seen.doubts:
        play.update(held=(seen,))
    else:
        play.keep_loose(seen.throw)
    play.signal = None if roll.call.secret else "check"


def _see_during(play: Play, question: Question, seen: Seen) -> None:
    """Dice that come while a question is open may answer it. If not, they wait their turn."""
    roll = play.state.roll
    if seen.kind == "moved":
        return
    if mended := settling(question, seen, roll, play.context.alike):
        play.update(question=None)
        see(play, mended)
    elif roll is None:
        drop_question(play)
        see(play, seen)
    elif _replaces(question, seen, roll):
        play.update(question=None)
        see(play, seen)
    else:
        play.update(held=(*play.state.held, seen)[:MAX_HELD])
        play.signal = None if roll.call.secret else "check"


def _replaces(question: Question, seen: Seen, roll: Roll) -> bool:
    """Whether this is the proper throw, after one that clearly wasn't, or the same dice read again."""
    if question.reason == "damage_die":
        return False
    proper = meant_for(len(seen.dice), roll).wanted in (None, len(seen.dice))
    return seen.kind == "asked" or (proper and question.reason in ("moved", "too_many", "other_colour"))


def _count(play: Play, roll: Roll | None, counted: Counted) -> None:
    if roll is None or counted.request is None:
        play.free_roll(counted.throw)
    else:
        mark_odd_die(play, play.count(roll, counted.throw, counted.request))


def mark_odd_die(play: Play, roll: Roll) -> None:
    """If the roll now asks for its damage die, and the colours say which it is, answer for the GM."""
    request = roll.waiting_for
    if request and request.marks:
        remembered = play.state.damage_colours.get(request.character or "")
        index = odd_die(roll.hand(request.marks).dice, remembered, play.context.alike)
        if index is not None:
            play.signal = None
            marked = play.advance(roll.with_damage_die(request.marks, index))
            if marked.waiting_for and marked.waiting_for.again and not marked.call.secret:
                play.signal = play.signal or "throw_again"


def mark_damage_die(play: Play, roll: Roll, request: Request, index: int) -> None:
    """The GM's word on which is the damage die. Its colour is remembered, if it tells the die apart."""
    dice = roll.hand(request.marks or "").dice
    if index >= len(dice):
        raise Refused(f"damage_die counts from 0, so with {words.dice(len(dice))} it can't be {index}.")
    rgb = dice[index].rgb
    if (
        request.character
        and rgb
        and sum(same_colour(dice[index], die, play.context.alike) for die in dice) == 1
    ):
        play.update(damage_colours={**play.state.damage_colours, request.character: rgb})
    play.advance(roll.with_damage_die(request.marks or "", index))


def edited(throw: Throw, faces: Sequence[int | None], damage_die: int | None) -> Throw:
    """A throw with new faces. None leaves a die out, further faces add dice, `damage_die` indexes `faces`."""
    if damage_die is not None and (damage_die >= len(faces) or faces[damage_die] is None):
        raise Refused(f"damage_die counts from 0, and there is no die at {damage_die}.")
    damage_die = throw.damage_die if damage_die is None else damage_die
    kept = [(at, face) for at, face in enumerate(faces) if face]
    if not 1 <= len(kept) <= MAX_DICE:
        raise Refused(f"A throw has 1 to {MAX_DICE} dice, not {len(kept)}.")
    dice = [throw.dice[at].but(face=face) if at < len(throw.dice) else Die(face=face) for at, face in kept]
    marked = next((index for index, (at, _) in enumerate(kept) if at == damage_die), None)
    return throw.but(dice=tuple(dice), damage_die=marked)


def answer(play: Play, command: Answer) -> str:
    question, roll = asking(play.state), play.state.roll
    if question is None:
        raise Conflict("The tray isn't asking anything.")
    allowed = [option.option for option in question.options]
    option = allowed[0] if command.option in (None, "accept") else command.option
    if option not in allowed:
        raise Refused(f"The answer must be one of {', '.join(allowed)}, not {option}.")
    play.update(question=None)
    if option == "dismiss":
        if roll and question.reason == "damage_die":
            play.advance(roll.without_throws(question.request or ""))
        return "“Not a roll”"
    faces = question.faces if command.faces is None else command.faces
    throw = Throw(dice=question.dice, source="seen", damage_die=question.damage_die, photo=question.photo)
    throw = edited(throw, faces, command.damage_die)
    throw = throw if faces == question.faces else throw.but(source="corrected")
    if roll and question.reason == "damage_die":
        _answer_damage_die(play, roll, throw)
    elif roll and question.request:
        _answer_dice(play, roll, question.request, throw, instead=option == "instead")
    else:
        play.free_roll(throw)
    return f"Counting {words.thrown(throw.faces)}"


def _answer_damage_die(play: Play, roll: Roll, throw: Throw) -> None:
    request = roll.requests[0]
    name = request.marks or ""
    if throw.damage_die is None or len(throw.dice) != len(roll.hand(name).dice):
        raise Refused(f"{words.dice(len(roll.hand(name).dice))} are wanted, one of them the damage die.")
    if throw.source == "corrected":
        roll = roll.without_throws(name).with_throw(throw, name)
    mark_damage_die(play, roll, request, throw.damage_die)


def _answer_dice(play: Play, roll: Roll, name: str, throw: Throw, *, instead: bool) -> None:
    request = roll.dice_request(name)
    roll = without_fiddling(roll, request, len(throw.dice)) if instead else roll
    room = None if request.count is None else request.count - len(roll.hand(name).dice)
    if room is not None and len(throw.dice) > room:
        raise Refused(f"That is {words.dice(len(throw.dice))}, and there is room for {room}.")
    _count(play, roll, Counted(throw, name))


def drop_question(play: Play) -> None:
    """Close a question that events have overtaken. A doubtful free throw stays on record, uncounted."""
    question = play.state.question
    play.update(question=None)
    if question and question.request is None:
        signal = play.signal
        throw = Throw(dice=question.dice, source="seen", photo=question.photo)
        play.cancel(play.free_roll(throw, play.earlier_id), "Never confirmed")
        play.signal = signal


def catch_up(play: Play, before: Roll | None) -> None:
    """After any step: keep the question with the request that it is about, and fit the throws held back."""
    question, roll = play.state.question, play.state.roll
    names = [request.name for request in roll.requests if request.kind == "dice"] if roll else [None]
    same_roll = (before and before.id) == (roll and roll.id)
    if question and not (same_roll and question.request in names):
        first = roll.requests[0] if roll else None
        if question.request is None and first and first.kind == "dice" and first.wanted == len(question.dice):
            # The player threw before being asked, so the question now decides the call.
            play.update(question=question.but(request=first.name))
        else:
            drop_question(play)
    if not same_roll and before and (play.find(before.id) or before).status != "done":
        play.update(held=())  # they weren't thrown for the roll that has now come to the front
    while play.state.held and not play.state.question:
        if play.state.roll and play.state.roll.requests[0].kind == "choice":
            break
        seen, *held = play.state.held
        play.update(held=tuple(held))
        see(play, seen)
