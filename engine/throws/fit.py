"""Fitting a seen throw to the open request: it counts, in whole or in part, or it raises a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.core import kinds, piles, words
from engine.core.dice import Die, Throw
from engine.core.requests import Request, options
from engine.state.pending_step import Alike
from engine.state.roll import Roll
from engine.state.state import Question, Reason, Seen, SeenDoubt

NOT_A_ROLL = {"dismiss": "Not a roll"}


@dataclass(frozen=True)
class Counted:
    """These dice count for this request, or for a free roll if it is None."""

    throw: Throw
    request: str | None
    lying: int = 0  # as in `Seen`


def fit(seen: Seen, roll: Roll | None, alike: Alike) -> Counted | Question | None:
    """What to do with new dice, given the roll that wants some, if any. None means nothing."""
    if roll is None:
        if seen.kind == "moved":
            return None
        return _unsure(seen, None) if seen.doubts else Counted(seen.throw, None, seen.lying)
    request = meant_for(seen.dice, roll)
    if request.again:
        return _thrown_again(seen, request, request.again, alike)
    # The odd die of a part says nothing about the whole.
    throw = seen.throw if request.count in (None, len(seen.dice)) else seen.throw.but(damage_die=None)
    return _in_doubt(seen, request, roll) or Counted(throw, request.name, seen.lying)


def meant_for(dice: Sequence[Die] | int, roll: Roll) -> Request:
    """Whose dice these are. People throw in any order, and pools of different sizes tell them apart."""
    first = roll.requests[0]
    if first.have or first.name == roll.next_thrower:
        return first
    count, known = (dice, ()) if isinstance(dice, int) else (len(dice), dice)
    return next((it for it in roll.requests if it.wanted == count and not it.spare(known)), first)


def _in_doubt(seen: Seen, request: Request, roll: Roll) -> Question | None:
    thrown, wanted = len(seen.dice), request.wanted
    if (spare := request.spare(seen.dice)) and len(spare) > thrown - min(wanted or thrown, thrown):
        return _other_kind(seen, request, spare)
    if request.have and request.count:
        # A die fiddled with before the real throw looks just like the first part of that throw.
        singly = all(len(throw.dice) == 1 for throw in roll.throws if throw.request == request.name)
        kept = len(without_fiddling(roll, request, thrown).hand(request.name).dice)
        if singly or (request.have + thrown > request.count and kept + thrown >= request.count):
            return _fiddled(seen, request, request.count, kept, next_to_throw(seen.dice, roll))
    if wanted is not None and thrown > wanted:
        prompt = f"{thrown} dice were thrown, and there is room for {wanted}. Which count?"
        return ask("too_many", prompt, seen, request, _likeliest(seen, wanted, request))
    if seen.kind == "moved" or (wanted is None and thrown == 1 and seen.kind != "asked"):
        return ask("moved", "Was that a throw?", seen, request)
    return _unsure(seen, request) if seen.doubts else None


def _other_kind(seen: Seen, request: Request, spare: Sequence[int]) -> Question:
    prompt = f"The camera saw {piles.worded(piles.of(seen.dice))}, and this takes {request.takes}."
    return ask("other_kind", prompt, seen, request, [at for at in range(len(seen.dice)) if at not in spare])


def without_fiddling(roll: Roll, request: Request, thrown: int) -> Roll:
    """The roll without its request's earliest parts: as many as leave just room for a new throw, or all."""
    for part in [throw for throw in roll.throws if throw.request == request.name]:
        roll = roll.without(part)
        if len(roll.hand(request.name).dice) + thrown == request.count:
            break
    return roll


def next_to_throw(dice: Sequence[Die], roll: Roll) -> Request | None:
    """Whose these dice may be, if the first thrower is short only because the tray missed a die."""
    return next((it for it in roll.requests[1:] if it.count and it.completed_by(dice)), None)


def _fiddled(seen: Seen, request: Request, count: int, kept: int, other: Request | None) -> Question:
    thrown = len(seen.dice)
    labels = {"instead": f"Forget the {words.dice(request.have - kept)} thrown first"}
    if request.have + thrown <= count:
        labels = {"add": f"Add them up: {request.have + thrown} of {count}", **labels}
    if other and 2 * request.have >= count:
        theirs = {"theirs": f"Count them for {other.who or other.title}"}
        still_lie = seen.most_lying >= request.have > 1  # whoever starts again picks them up
        labels = theirs | labels if still_lie else labels | theirs
    prompt = f"{words.dice(request.have)} had been counted, and then came {thrown} more. Which count?"
    question = ask("fiddled", prompt, seen, request, _likeliest(seen, count))
    return question.but(options=options(labels | NOT_A_ROLL))


def _thrown_again(seen: Seen, request: Request, wanted: Die, alike: Alike) -> Counted | Question:
    """Only the damage die counts. It may well have knocked one other die over."""
    matches = [at for at, die in enumerate(seen.dice) if same_colour(wanted, die, alike)]
    if not matches:
        prompt = f"That doesn't look like the {wanted.colour or 'damage'} die. Count it?"
        return ask("other_colour", prompt, seen, request, _likeliest(seen, 1))
    if len(matches) > 1 or len(seen.dice) > 2:
        prompt = f"{len(seen.dice)} dice were thrown, and only the damage die is wanted. Which counts?"
        likeliest = min(matches, key=lambda at: (at != seen.damage_die, at in seen.may_have_lain))
        return ask("too_many", prompt, seen, request, [likeliest])
    if seen.kind == "moved":
        return ask("moved", "Was that a throw?", seen, request, matches)
    if any(doubt.die in (None, *matches) for doubt in seen.doubts):
        return _unsure(seen, request, matches)
    return Counted(seen.throw.but(dice=(seen.dice[matches[0]],), damage_die=None), request.name)


def _likeliest(seen: Seen, count: int, request: Request | None = None) -> list[int]:
    """The dice to keep when there are too many: those of the wanted kinds, sure ones, and the odd one."""
    doubtful = {doubt.die for doubt in seen.doubts}
    order = sorted(range(len(seen.dice)), key=lambda at: (at in doubtful, at != seen.damage_die))
    spare = request.spare([seen.dice[at] for at in order]) if request else []
    return [at for place, at in enumerate(order) if place not in spare][:count]


def unread(seen: Seen, request: Request | None) -> Question:
    prompt = "Something landed that can't be read. Throw it again, or type it in."
    return ask("unread", prompt, seen, request)


def _unsure(seen: Seen, request: Request | None, keep: Sequence[int] | None = None) -> Question:
    doubt, *others = seen.doubts
    if seen.kind == "asked" and not (request and request.count):  # with no number to make up
        keep = [*set(range(len(seen.dice))) - seen.may_have_lain]
    question = ask("unsure", f"{_wondered(doubt, seen)} {words.to(None, doubt.why)}.", seen, request, keep)
    if doubt.die is None or doubt.either is None or others:
        return question
    die = seen.dice[doubt.die]
    labels = {str(face): f"It is a {face}" for face in sorted(doubt.either, key=lambda it: it != die.face)}
    prompt = f"Does the {kinds.named(die.sides)} show a {doubt.either[0]} or a {doubt.either[1]}?"
    return question.but(prompt=prompt, options=options(labels | NOT_A_ROLL))


def _wondered(doubt: SeenDoubt, seen: Seen) -> str:
    if doubt.die is None:
        return "Is this right?"
    die = seen.dice[doubt.die]
    if doubt.about == "new":
        return f"Was the {kinds.said(die.face, die.sides)} just thrown?"
    return "Was that a throw?" if doubt.about == "throw" else f"Is that {_called(die)}?"


def _called(die: Die) -> str:
    """As in "a 4", or "17 on the d20"."""
    face = kinds.said(die.face, die.sides)
    return f"a {face}" if die.sides == 6 else f"{face} on the {kinds.named(die.sides)}"


def ask(
    reason: Reason, prompt: str, seen: Seen, request: Request | None, keep: Sequence[int | None] | None = None
) -> Question:
    faces = tuple(die.face if keep is None or at in keep else None for at, die in enumerate(seen.dice))
    counted = [face for face in faces if face is not None]
    accept = {"accept": f"Count {words.thrown(counted)}"} if counted else {}
    return Question(
        reason=reason,
        prompt=prompt,
        dice=seen.dice,
        faces=faces,
        damage_die=seen.damage_die,
        marks_damage_die=bool(request and request.damage_die),
        doubtful=tuple(sorted({doubt.die for doubt in seen.doubts if doubt.die is not None})),
        doubts=seen.doubts,
        options=options(accept | NOT_A_ROLL),
        photo=seen.photo,
        lying=seen.lying,
        of_all_that_lay=seen.kind == "asked",
        request=request.name if request else None,
    )


def same_colour(one: Die, other: Die, alike: Alike) -> bool:
    return one.colouring is None or other.colouring is None or alike(one.colouring, other.colouring)
