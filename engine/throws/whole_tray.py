"""A reading of all that lies in the tray, or in a picture. Some of it may have been counted already."""

from collections.abc import Sequence

from engine.core.dice import Die, tally
from engine.state.pending_step import Alike, PendingStep
from engine.state.roll import Roll
from engine.state.state import Seen, SeenDoubt
from engine.throws.fit import meant_for, same_colour
from engine.throws.loose_dice import just_thrown


def repeats_the_last_throw(step: PendingStep, seen: Seen) -> bool:
    return seen.kind == "asked" and tally(last_dice(step, sent=seen.sent)) == tally(seen.dice)


def is_on_offer(step: PendingStep, seen: Seen) -> bool:
    """Whether these are the dice of a free roll that was thrown just before the call."""
    loose = just_thrown(step.state) if seen.kind == "asked" and not (seen.sent or seen.doubts) else None
    return bool(loose and loose.roll and tally(loose.throw.dice) == tally(seen.dice))


def without_counted(step: PendingStep, seen: Seen, roll: Roll | None) -> Seen:
    """A reading of the whole tray, less the dice that the roll has counted, if they all still lie there."""
    request = roll.requests[0] if roll else None
    if roll and request:
        if meant_for(seen.dice, roll).ahead and not seen.sent:
            return _doubting(seen, request.spare(seen.dice), "it may be left from an earlier roll")
        kept = request.kept or ()
        so_far = () if len(seen.dice) == request.count else roll.hand(request.name).dice
        if old := _found(seen, (*kept, *so_far), step.alike) or _found(seen, kept, step.alike):
            return _doubting(seen, old) if len(seen.dice) == request.wanted else _without(seen, old)
        if request.again or ((request.have or seen.sent) and len(seen.dice) == request.count):
            return seen
    return _doubting(seen, _found(seen, last_dice(step, sent=seen.sent), step.alike))


def _without(seen: Seen, old: Sequence[int]) -> Seen:
    left = [at for at in range(len(seen.dice)) if at not in old]
    doubts = [it.but(die=left.index(it.die) if it.die in left else None) for it in seen.doubts]
    return seen.but(dice=tuple(seen.dice[at] for at in left), damage_die=None, doubts=tuple(doubts))


def _doubting(
    seen: Seen, old: Sequence[int], why: str = "a die that has been counted showed the same"
) -> Seen:
    """The counted dice may have been taken out, and new ones show the same."""
    return seen.but(doubts=(*(SeenDoubt(die=at, why=why, about="new") for at in old), *seen.doubts))


def _found(seen: Seen, dice: Sequence[Die], alike: Alike) -> list[int]:
    """Where those dice are in the reading, if it has every one of them and more."""
    found: list[int] = []
    for die in dice:
        same = (at for at, it in enumerate(seen.dice) if (it.sides, it.face) == (die.sides, die.face))
        found += [at for at in same if at not in found and same_colour(die, seen.dice[at], alike)][:1]
    return sorted(found) if len(found) == len(dice) < len(seen.dice) else []


def last_dice(step: PendingStep, *, sent: bool = False) -> tuple[Die, ...]:
    """Those that may still lie there. Whoever plays by pictures takes a new one for each roll."""
    roll = step.state.roll if sent else step.find(step.state.last_thrown or 0)
    throws = roll.throws if roll and roll.status != "cancelled" else ()
    return next((throw.dice for throw in reversed(throws) if throw.source != "tray"), ())
