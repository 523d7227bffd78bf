"""Dice that come while a question is open: they may be its dice thrown again, or the next ones."""

from collections.abc import Iterator

from engine.core import kinds, piles
from engine.core.dice import Die, Throw
from engine.core.requests import Option, Request
from engine.state.pending_step import Alike, PendingStep
from engine.state.roll import Roll
from engine.state.rule_run import rerun
from engine.state.state import Question, Seen
from engine.throws.fit import meant_for, same_colour
from engine.throws.stragglers import together

THROWN_AGAIN = Option(option="thrown_again", label="It was thrown again")


def settling(question: Question, seen: Seen, roll: Roll | None, alike: Alike) -> Seen | None:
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
    return Seen(dice=tuple(dice), damage_die=damage_die, doubts=tuple(doubts), photo=question.photo)


def first_settling(step: PendingStep, question: Question) -> tuple[Seen, ...] | None:
    """The throws that wait, if one of them can be the doubtful dice: it then comes first, with the others."""
    held = step.state.held
    for at, seen in enumerate(held):
        if mended := settling(question, seen, step.state.roll, step.alike):
            return mended.but(secret=seen.secret), *held[:at], *held[at + 1 :]
    return None


def offering(question: Question) -> Question:
    *guesses, dismiss = (each for each in question.options if each != THROWN_AGAIN)
    return question.but(options=(*guesses, THROWN_AGAIN, dismiss))


def replaces(question: Question, seen: Seen, roll: Roll) -> bool:
    """Whether this can be the proper throw, after one that didn't look like it."""
    improper = question.reason in ("moved", "unread", "too_many", "other_colour", "other_kind")
    return improper and seen.kind == "thrown" and meant_for(seen.dice, roll).completed_by(seen.dice)


def free_throw_with(question: Question, seen: Seen, alike: Alike) -> Seen | None:
    """What a free throw in question becomes, unless the new dice are another one."""
    mended, others = settling(question, seen, None, alike), len(question.dice) - len(seen.dice)
    flat = [question.dice[at] for at in _flat(question)]
    if mended and flat and others > 0 and seen.lying >= len(question.dice):  # none was picked up
        return together(question, seen)
    may_explode = any(die.face == max(kinds.faces_of(die.sides)) for die in flat)
    return mended if 0 < others <= seen.lying and not may_explode else None


def may_come_next(step: PendingStep, question: Question, seen: Seen) -> bool:
    """Whether the roll could want these dice, had the ones in question counted.

    People don't wait for the GM's answer before they throw an explosion, a handful, or their own dice.
    """
    if question.reason == "damage_die":
        return _may_be_one(seen)
    roll = step.waiting()
    asked = roll.dice_request(question.request)
    is_fiddling = question.reason == "moved" and asked.wanted != len(question.dice) == 1 < len(seen.dice)
    if is_fiddling:
        return False
    if first_settling(step, question) or not (question.dice or asked.completed_by(seen.dice)):
        return True
    if asked.count is None and _flat(question):  # any dice may be more of it
        return True

    def leads_to_them(throw: Throw) -> bool:
        after = rerun(roll.with_throw(throw, asked.name), _middling)
        for held in step.state.held:
            if not after.requests or held.doubts or after.requests[0].kind == "choice":
                return bool(after.requests)
            after = rerun(after.with_throw(held.throw, meant_for(held.dice, after).name), _middling)
        if after.requests and (marks := after.requests[0].marks):  # any of them may be the damage die
            return _may_be_one(seen) and asked.again_on in after.hand(marks).faces
        return bool(after.requests) and _may_want(meant_for(seen.dice, after), seen, question, step.alike)

    return any(map(leads_to_them, _readings(question, asked)))


def _may_want(request: Request, seen: Seen, question: Question, alike: Alike) -> bool:
    if request.again and question.reason != "other_colour":
        return _may_be_one(seen) and any(same_colour(request.again, die, alike) for die in seen.dice)
    is_plain = question.reason == "unsure" and seen.kind == "thrown" and not seen.doubts
    may_be_a_handful = _flat(question) and (request.have or len(seen.dice) > 1)
    if is_plain and not may_be_a_handful:
        return request.completed_by(seen.dice)
    return len(request.spare(seen.dice)) < len(seen.dice)


def _may_be_one(seen: Seen) -> bool:
    return len(seen.dice) - len(seen.doubts) <= 1


def _flat(question: Question) -> list[int]:
    """The doubtful dice that a player may have no reason to throw again."""
    return [doubt.die for doubt in question.doubts if doubt.die is not None and not doubt.cocked]


def _readings(question: Question, asked: Request) -> Iterator[Throw]:
    """The guess, with each face in turn on the dice that it may have misread, or didn't read at all."""
    read = {at: die for at, die in enumerate(question.dice) if question.faces[at] is not None}
    unclear = {it.die for it in question.doubts if it.about == "face" and not it.cocked}
    dice = [(die, kinds.faces_of(die.sides) if at in unclear else [die.face]) for at, die in read.items()]
    missing = [
        pile.sides for pile in piles.filled(asked.piles, [*read.values()])[0] for _ in range(pile.count)
    ]
    unread = sum(doubt.die is None for doubt in question.doubts)
    for sides in missing[:unread] if read else missing or [asked.sides or 6]:
        dice.append((Die(face=kinds.faces_of(sides)[0], sides=sides), kinds.faces_of(sides)))
    odd = question.damage_die if len(dice) == len(read) == len(question.dice) else None
    yield Throw(dice=tuple(die for die, _ in dice), source="seen", damage_die=odd)
    for turn in range(max(len(faces) for _, faces in dice)):
        shown = (die.but(face=faces[turn % len(faces)]) for die, faces in dice)
        yield Throw(dice=tuple(shown), source="seen", damage_die=odd)


def _middling(sides: int) -> int:
    """Stands in for the tray's own die."""
    return (sides + 1) // 2
