"""Dice that come while a question is open: whether they can be its own, thrown again."""

from engine.core import kinds
from engine.core.requests import Option
from engine.state.pending_step import Alike, PendingStep
from engine.state.roll import Roll
from engine.state.state import Question, Seen
from engine.throws.fit import meant_for, same_colour
from engine.throws.stragglers import together

THROWN_AGAIN = Option(option="thrown_again", label="It was thrown again")


def answering(question: Question, seen: Seen, roll: Roll, alike: Alike) -> Seen | None:
    """What counts in place of the throw in question, if the new dice can be it, or some of it, again."""
    improper = question.reason in ("moved", "unread", "too_many", "other_colour", "other_kind")
    improper |= question.reason == "twice" and question.of_all_that_lay
    if improper and seen.kind == "thrown" and meant_for(seen.dice, roll).completed_by(seen.dice):
        return seen
    return _settling(question, seen, roll, alike)


def _settling(question: Question, seen: Seen, roll: Roll | None, alike: Alike) -> Seen | None:
    """The throw in question with its doubtful dice replaced, if the new dice can be those thrown again."""
    if question.reason != "unsure" or seen.kind != "thrown":
        return None
    dice, left = list(question.dice), list(question.doubtful)
    # A cocked die may not have been counted at all. If the roll is short of dice, it is thrown again too.
    uncounted = [doubt for doubt in question.doubts if doubt.die is None]
    wanted = max((request.wanted or 0 for request in roll.requests), default=0) if roll else 0
    doubts = [doubt for doubt in seen.doubts if doubt.die is None]
    for index, die in enumerate(seen.dice):
        die = die.but(spot=None)  # the old photo stays, and this die isn't in it
        at = next(
            (at for at in left if dice[at].sides == die.sides and same_colour(dice[at], die, alike)), None
        )
        if at is not None:
            left.remove(at)
            dice[at] = die
        elif uncounted and len(dice) < wanted:
            at, uncounted = len(dice), uncounted[1:]
            dice.append(die)
        else:
            return None
        doubts += [doubt.but(die=at) for doubt in seen.doubts if doubt.die == index]
    if len(seen.dice) == len(dice):
        return seen
    doubts += uncounted + [doubt for doubt in question.doubts if doubt.die in left]
    damage_die = question.damage_die if len(dice) == len(question.dice) else None
    return question.seen.but(dice=tuple(dice), damage_die=damage_die, doubts=tuple(doubts))


def none_was_picked_up(question: Question, seen: Seen) -> bool:
    """Then the new dice are others, and may be somebody else's."""
    if question.reason not in ("unsure", "too_many") or any(it.die is None for it in question.doubts):
        return False  # what was only moved aside stays there, and what wasn't read was never counted
    return seen.most_lying >= question.lying + len(question.dice)


def first_answering(step: PendingStep, question: Question, roll: Roll) -> tuple[Seen, ...] | None:
    """The throws that wait, if one of them can be the doubtful dice: it then comes first, with the others."""
    held = step.state.held
    for at, seen in enumerate(held):
        if mended := answering(question, seen, roll, step.alike):
            return mended.but(secret=seen.secret), *held[:at], *held[at + 1 :]
    return None


def offering(question: Question) -> Question:
    *guesses, dismiss = (each for each in question.options if each != THROWN_AGAIN)
    return question.but(options=(*guesses, THROWN_AGAIN, dismiss))


def free_throw_with(question: Question, seen: Seen, alike: Alike) -> Seen | None:
    """What a free throw in question becomes, unless the new dice are another one."""
    mended, others = _settling(question, seen, None, alike), len(question.dice) - len(seen.dice)
    flat = [question.dice[at] for at in question.flat]
    all_may_still_lie = seen.most_lying >= question.seen.fewest_new
    if mended and flat and others > 0 and all_may_still_lie:
        return together(question, seen)
    may_explode = any(die.face == max(kinds.faces_of(die.sides)) for die in flat)
    return mended if 0 < others <= seen.lying and not may_explode else None
