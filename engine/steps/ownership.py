"""Which requests, questions and offers are a seat's own."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from engine.core.game import World
from engine.core.model import folded
from engine.core.party import Party, Sheet
from engine.core.requests import Offer, Request
from engine.core.seat_rules import SeatRules
from engine.core.viewer import Seat
from engine.state.roll import Roll
from engine.state.state import Question, State
from engine.throws.questions import about_dice


@cache
def rules_of(system: str) -> SeatRules:
    module = f"engine.games.{system}.seat"
    rules: SeatRules = import_module(module).RULES if find_spec(module) else SeatRules()
    return rules


def sheet_in(world: World, seat: Seat) -> Sheet | None:
    """The seat's character, unless they have been removed or have become an extra."""
    sheets = world.characters if isinstance(world, Party) and world.system == seat.system else ()
    return next((sheet for sheet in sheets if sheet.id == seat.character and not sheet.extra), None)


def own_requests(roll: Roll | None, seat: Seat) -> list[Request]:
    requests = roll.requests if roll and not roll.call.secret else ()
    shown = [it for it in requests if not (it.private or it.stopped)]
    return [it for it in shown if roll and _is_theirs(it.character or it.who, roll, seat)]


def own_offers(roll: Roll, seat: Seat) -> list[Offer]:
    offers = roll.offers if roll.known_offers is None else roll.known_offers
    if roll.call.secret or not offers or sheet_in(roll.sheets, seat) is None:
        return []
    taker, throwers = rules_of(seat.system).taker, {throw.request: throw.who for throw in roll.throws}
    return [it for it in offers if _is_theirs(taker(it, roll.call, roll, throwers), roll, seat)]


def own_question(state: State, seat: Seat) -> Question | None:
    """While the GM has dice to throw as well, those in question could be secret.

    So could dice that may not have been thrown at all, but have lain there since a secret roll.
    """
    question, roll = about_dice(state), state.roll
    if question is None or roll is None or roll.hides_dice:
        return None
    may_have_lain = question.of_all_that_lay or any(doubt.about != "face" for doubt in question.doubts)
    may_be_anothers = any(it.option == "theirs" for it in question.options)
    if may_have_lain or may_be_anothers or question.reason in ("moved", "twice", "earlier"):
        return None
    return question if question.request in [it.marks or it.name for it in own_requests(roll, seat)] else None


def may_take_back(state: State, seat: Seat) -> bool:
    """Whether the open roll is a call of the seat's own, for which nothing has been thrown."""
    roll = state.roll
    if roll is None or not seat.may_pass or roll.id != state.called_from_a_seat:
        return False
    return not (roll.throws or state.question) and bool(own_requests(roll, seat))


def _is_theirs(who: str | None, roll: Roll, seat: Seat) -> bool:
    sheet = sheet_in(roll.sheets, seat)
    return bool(who and sheet and (who == sheet.id or folded(who) == folded(sheet.name)))
