"""Which die of a hand is its damage die: by the colours, or else by the GM's word."""

import math
from collections.abc import Sequence

from engine.core import words
from engine.core.dice import Die, Rgb
from engine.core.errors import Refused
from engine.core.requests import Request, options
from engine.core.signals import Signal
from engine.state.pending_step import PendingStep
from engine.state.roll import Roll
from engine.state.state import Question
from engine.throws.fit import NOT_A_ROLL, same_colour

SAME_COLOUR = 40  # a distance in RGB


def _odd_die(step: PendingStep, dice: Sequence[Die], remembered: Rgb | None) -> int | None:
    """The die unlike the others. Only when none is does the thrower's remembered colour decide."""
    colours = [die.colouring for die in dice if die.colouring]
    if len(colours) < len(dice):
        return None
    odd = step.odd_one(colours)
    if odd is not None or not remembered:
        return odd
    known = [at for at, each in enumerate(colours) if step.alike((remembered, None, ()), each)]
    return known[0] if len(known) == 1 and _stands_alone(step, dice, known[0]) else None


def _stands_alone(step: PendingStep, dice: Sequence[Die], index: int) -> bool:
    return sum(same_colour(dice[index], die, step.alike) for die in dice) == 1


def _likeliest(dice: Sequence[Die], remembered: Rgb | None) -> int:
    """The most distinct of those seen, then the nearest to the remembered colour, or the most vivid."""
    seen = {at: die.rgb for at, die in enumerate(dice) if die.rgb}

    def distinct(at: int) -> tuple[float, float]:
        rgb = seen[at]
        otherwise = -math.dist(rgb, remembered) if remembered else max(rgb) - min(rgb)
        return sum(math.dist(rgb, other) for other in seen.values()), otherwise

    unseen = [at for at in range(len(dice)) if at not in seen]
    matching = len(seen) > 1 and max(distinct(at)[0] for at in seen) < SAME_COLOUR * (len(seen) - 1)
    return unseen[-1] if unseen and (matching or not seen) else max(seen, key=distinct)


def which_damage_die(roll: Roll, request: Request, remembered: Rgb | None) -> Question:
    """The question for a roll that has its dice but not their odd one."""
    throws = [throw for throw in roll.throws if throw.request == request.marks]
    photo = next((throw.photo for throw in reversed(throws) if throw.photo), None)
    dice = tuple(die if it.photo == photo else die.but(spot=None) for it in throws for die in it.dice)
    guess = _likeliest(dice, remembered)
    return Question(
        reason="damage_die",
        prompt=request.prompt,
        dice=dice,
        faces=tuple(die.face for die in dice),
        damage_die=guess,
        marks_damage_die=True,
        options=options({"accept": request.options[guess].label} | NOT_A_ROLL),
        photo=photo,
        request=request.marks,
    )


def mark_odd_die(step: PendingStep, roll: Roll) -> None:
    """If the roll now asks for its damage die, and the colours say which it is, answer for the GM."""
    request = roll.waiting_for
    if request and request.marks:
        remembered = step.state.damage_colours.get(request.character or "")
        index = _odd_die(step, roll.hand(request.marks).dice, remembered)
        if index is not None:
            step.signal = None
            marked = step.advance(roll.with_damage_die(request.marks, index))
            if marked.waiting_for and marked.waiting_for.again and not marked.call.secret:
                step.signal = step.signal or Signal.THROW_AGAIN


def mark_damage_die(step: PendingStep, roll: Roll, request: Request, index: int) -> None:
    """The GM's word on which is the damage die. Its colour is remembered, if it tells the die apart."""
    dice = roll.hand(request.marks or "").dice
    if index >= len(dice):
        raise Refused(f"damage_die counts from 0, so with {words.dice(len(dice))} it can't be {index}.")
    rgb = dice[index].rgb
    if request.character and rgb and _stands_alone(step, dice, index):
        step.update(damage_colours={**step.state.damage_colours, request.character: rgb})
    step.advance(roll.with_damage_die(request.marks or "", index))
