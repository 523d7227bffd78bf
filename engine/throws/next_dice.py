"""People don't wait for the GM's answer before they throw an explosion, a handful, or their own dice."""

from collections.abc import Iterator

from engine.core import kinds, piles
from engine.core.dice import Die, Throw
from engine.core.requests import Request
from engine.state.pending_step import Alike, PendingStep
from engine.state.roll import Roll
from engine.state.rule_run import rerun
from engine.state.state import Question, Seen
from engine.throws.fit import meant_for, same_colour
from engine.throws.rethrows import first_answering


def may_come_next(step: PendingStep, roll: Roll, question: Question, seen: Seen) -> bool:
    """Whether the roll could want these dice, had the ones in question counted."""
    if question.reason == "damage_die":
        return _may_be_one(seen)
    asked = roll.dice_request(question.request)
    still_lie = question.reason != "earlier" and seen.most_lying >= len(question.dice) > 0
    if asked.count is None and still_lie:  # whoever throws them again picks them up
        return True
    was_fiddled_with = question.reason == "moved" and len(question.dice) == 1 and asked.wanted != 1
    if was_fiddled_with and len(seen.dice) > 1:
        return False
    if first_answering(step, question, roll) or not (question.dice or asked.completed_by(seen.dice)):
        return True
    if asked.count is None and question.flat:  # any dice may be more of it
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
    if not seen.dice:  # it can't be read, so it may be any
        return True
    if request.again and question.reason not in ("other_colour", "earlier"):
        return _may_be_one(seen) and any(same_colour(request.again, die, alike) for die in seen.dice)
    is_plain = question.reason == "unsure" and seen.kind == "thrown" and not seen.doubts
    may_be_a_handful = question.flat and (request.have or len(seen.dice) > 1)
    if is_plain and not may_be_a_handful:
        return request.completed_by(seen.dice)
    return len(request.spare(seen.dice)) < len(seen.dice)


def _may_be_one(seen: Seen) -> bool:
    return len(seen.dice) - len(seen.doubts) <= 1


def _readings(question: Question, asked: Request) -> Iterator[Throw]:
    """The guess, with each face in turn on the dice that it may have misread, or didn't read at all.

    A die that may have lain there before is also left out. If only one is wanted, it may be any.
    """
    read = {at: die for at, die in enumerate(question.dice) if question.faces[at] is not None}
    unclear = {it.die for it in question.doubts if it.about == "face" and not it.cocked}
    dice = [(die, kinds.faces_of(die.sides) if at in unclear else [die.face]) for at, die in read.items()]
    missing = piles.die_by_die(piles.filled(asked.piles, [*read.values()])[0])
    unread = sum(doubt.die is None for doubt in question.doubts)
    for sides in missing[:unread] if read else missing or [asked.sides or 6]:
        dice.append((Die(face=kinds.faces_of(sides)[0], sides=sides), kinds.faces_of(sides)))
    odd = question.damage_die if len(dice) == len(read) == len(question.dice) else None
    yield Throw(dice=tuple(die for die, _ in dice), source="seen", damage_die=odd)
    if asked.wanted == 1:
        yield from (Throw(dice=(die,), source="seen") for die in question.dice if not asked.spare([die]))
    if len(read) > 1 and (old := [it.die for it in question.doubts if it.about == "new" and it.die in read]):
        yield Throw(dice=tuple(die for at, die in read.items() if at != old[0]), source="seen")
    for turn in range(max((len(faces) for _, faces in dice if len(faces) > 1), default=0)):
        shown = (die.but(face=faces[turn % len(faces)]) for die, faces in dice)
        yield Throw(dice=tuple(shown), source="seen", damage_die=odd)


def _middling(sides: int) -> int:
    """Stands in for the tray's own die."""
    return (sides + 1) // 2
