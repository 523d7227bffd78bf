"""Dice that follow a throw of no stated size so closely that they may be the rest of it."""

from engine.core import words
from engine.core.dice import Throw
from engine.core.model import MAX_DICE
from engine.core.requests import options
from engine.games import GAMES
from engine.state.pending_step import PendingStep
from engine.state.roll import Roll
from engine.state.rule_run import rerun
from engine.state.state import Loose, Question, Seen
from engine.throws.fit import NOT_A_ROLL, ask, unread

STRAGGLER_SECONDS = 3
HANDFUL_SECONDS = 10  # in a game whose throws have no usual size
MISSING_DIE_SECONDS = 30  # after a throw that was short of the usual size
_TO_ADD_IT = "To add it, throw it again or say what it shows."


def question(step: PendingStep, seen: Seen) -> Question | None:
    """Ask, if the last throw's dice all still lie there and it may not have been complete."""
    last = step.state.open_ended
    roll = step.find(last.roll) if last and last.roll else None
    if not (last and roll and _may_go_on(roll, step.state.roll)):
        return None
    if not (_falls_among(last, seen, _as_seen(last)) and _is_in_time(step, last, roll.call.system, seen)):
        return None
    return _asked(seen, _last_throw(roll), roll.id).but(request=roll.waiting_for and roll.waiting_for.name)


def with_its_rest(step: PendingStep, asked: Question, seen: Seen) -> Seen | None:
    """A free throw that is still in question, and these dice, if they may be more of it."""
    last = step.state.open_ended
    if not (asked.doubts and last and not last.roll):
        return None
    is_more = _falls_among(last, seen, asked.seen) and _is_in_time(step, last, step.state.game, seen)
    return together(asked, seen).but(kind="thrown") if is_more else None


def _as_seen(last: Loose) -> Seen:
    return Seen(dice=last.throw.dice)


def _falls_among(last: Loose, seen: Seen, *handfuls: Seen) -> bool:
    """Whether all the dice of those handfuls, which began with the last throw, may still lie there."""
    lay = sum(it.fewest_new for it in handfuls)
    if seen.kind == "moved" or not last.roll:  # those may be its own dice, sorted or thrown again
        lay += last.lying
    has_room = sum(len(it.dice) for it in (*handfuls, seen)) <= MAX_DICE
    return has_room and seen.kind != "asked" and last.throw.source != "typed" and seen.most_lying >= lay


def _is_in_time(step: PendingStep, last: Loose, system: str, seen: Seen) -> bool:
    size, usual = len(last.throw.dice) + max(1, len(seen.dice)), GAMES[system].usual_dice
    if usual is None:
        patience = HANDFUL_SECONDS
    else:
        patience = MISSING_DIE_SECONDS if size <= usual and seen.kind == "thrown" else STRAGGLER_SECONDS
    return step.now.since(last.at) <= patience


def _may_go_on(roll: Roll, waiting: Roll | None) -> bool:
    if waiting:  # one that asks for another handful takes these as that
        return waiting.id == roll.id and waiting.requests[0].count is not None and can_be_joined(roll)
    return can_be_joined(roll)


def can_be_joined(roll: Roll) -> bool:
    return roll.status != "cancelled" and any(it.used and it.source != "tray" for it in roll.throws)


def _last_throw(roll: Roll) -> Throw:
    return next(throw for throw in reversed(roll.throws) if throw.used and throw.source != "tray")


def extended(step: PendingStep, asked: Question, seen: Seen) -> Question | None:
    """The question with yet another handful in it."""
    last = step.state.open_ended
    if asked.roll and last and _falls_among(last, seen, _as_seen(last), asked.seen):
        return _asked(together(asked, seen), _last_throw(step.roll(asked.roll)), asked.roll)
    return None


def together(asked: Question, seen: Seen) -> Seen:
    """The dice in question and the new ones, under the later photo."""
    dice = (*(die.but(spot=None) for die in asked.dice), *seen.dice)
    later = [it.but(die=None if it.die is None else it.die + len(asked.dice)) for it in seen.doubts]
    return seen.but(dice=dice, damage_die=None, doubts=(*asked.doubts, *later), lying=asked.lying)


def apart(asked: Question) -> Question:
    """The question about the later dice alone."""
    if not asked.roll:
        return asked
    if not asked.dice:
        return unread(asked.seen, None)
    label = f"Count {words.thrown([die.face for die in asked.dice])}"
    answers = options({"accept": label} | NOT_A_ROLL)
    return asked.but(reason="unsure", prompt="Is this right?", options=answers, roll=None)


def join(step: PendingStep, roll_id: int, throw: Throw) -> None:
    """Make the two throws one, under the later photo."""
    first = step.roll(roll_id)
    begun = _last_throw(first)
    dice = (*(die.but(spot=None) for die in begun.dice), *throw.dice)
    whole = Throw.of(dice, throw.source).but(photo=throw.photo)
    throws = tuple(whole.but(request=it.request) if it is begun else it for it in first.throws)
    joined = rerun(first.but(revision=first.revision + 1, throws=throws), step.die)
    if first.uncalled and joined.waiting_for and joined.waiting_for.misfits:  # too many for the default call
        step.cancel(first, "Part of the next throw")
        step.free_roll(whole, secret=first.call.secret)
        return
    step.put(joined)
    last = Loose(throw=whole, roll=first.id, at=step.now)
    step.update(open_ended=last, loose=tuple(last if it.roll == first.id else it for it in step.state.loose))


def _asked(seen: Seen, first: Throw, roll_id: int) -> Question:
    if not seen.dice:
        prompt = f"{words.thrown(first.faces)}, and then something that can't be read. {_TO_ADD_IT}"
        return ask("unread", prompt, seen, None).but(roll=roll_id)
    faces = seen.throw.faces
    labels = {"join": f"One throw: {words.thrown(first.faces + faces)}", "apart": "Two throws"}
    prompt = f"{words.thrown(first.faces)}, and then {words.thrown(faces)}. Was that one throw?"
    return ask("joined", prompt, seen, None).but(roll=roll_id, options=options(labels | NOT_A_ROLL))
