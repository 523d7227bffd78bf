"""A throw is on offer, and before the GM has taken it, an explosion, a handful or another's dice follow."""

from engine.core import words
from engine.core.dice import tally
from engine.core.requests import options
from engine.state.pending_step import PendingStep
from engine.state.roll import Roll
from engine.state.state import Loose, Question, Seen, State
from engine.throws.fit import ask, meant_for
from engine.throws.loose_dice import just_thrown
from engine.throws.next_dice import may_come_next
from engine.throws.whole_tray import last_dice


def follows_the_offer(step: PendingStep, seen: Seen) -> bool:
    """Whoever throws again instead picks the dice up first, and throws them all."""
    offer, roll = just_thrown(step.state), step.state.roll
    if not (offer and roll) or seen.kind == "asked":
        return False
    if roll.id == step.state.called_from_a_seat:  # the earlier dice may be anybody's
        return False
    if offer.roll is None and tally(offer.throw.dice) == tally(last_dice(step)):  # found lying, and counted
        return False
    request = meant_for(offer.throw.dice, roll)
    if request.takes_a_handful(offer.throw.dice):
        return len(offer.throw.dice) + len(seen.dice) <= (request.wanted or 0)
    were_picked_up = seen.most_lying < len(offer.throw.dice)
    is_instead = were_picked_up and meant_for(seen.dice, roll).completed_by(seen.dice)
    return not is_instead and may_come_next(step, roll, _about(offer, roll), seen)


def note_followed(step: PendingStep) -> None:
    offer = just_thrown(step.state)
    step.update(loose=tuple(it.but(followed=True) if it is offer else it for it in step.state.loose))


def question(state: State) -> Question | None:
    offer = just_thrown(state) if state.held else None
    return _about(offer, state.roll) if state.roll and offer and offer.followed else None


def _about(offer: Loose, roll: Roll) -> Question:
    throw, faces = offer.throw, words.thrown(offer.throw.faces)
    seen = Seen(dice=throw.dice, damage_die=throw.damage_die, photo=throw.photo)
    asked = ask("earlier", f"{faces} came first. Was it for this roll?", seen, meant_for(throw.dice, roll))
    return asked.but(options=options({"accept": f"Count {faces}", "dismiss": "No, only what followed"}))
