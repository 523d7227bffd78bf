"""Rolls and the state as JSON. The players' views are built from lists of what may be shown."""

from engine.core import model, words
from engine.core.dice import Throw
from engine.core.errors import Refused
from engine.core.game import Json
from engine.core.requests import Request
from engine.games import GAMES, parse_call
from engine.loose import just_thrown
from engine.roll import Roll
from engine.running import begun, rerun
from engine.seeing import asking
from engine.state import State

_ALWAYS = {"id", "revision", "status", "title", "who", "verdict", "outcome", "critical", "luck", "notes"}
_NUMBERS = {"total", "target", "margin", "damage", "totals"}
_GM_ONLY = {"sixes", "working", "parts", "throws", "offers", "odds", "effects", "call"}
_THROW = {"request", "title", "who", "source", "dice", "damage_die", "photo", "used"}
_PART = {"who", "outcome", "critical"}
_PART_NUMBERS = {"total", "faces", "carried"}
_REQUEST = {"kind", "name", "title", "who", "prompt", "count", "have", "colours", "damage_die", "options"}

_GM_AT_WORK = "Waiting for the GM"
_GM_CHECKING = "The GM is checking the dice"


def roll_view(roll: Roll, *, gm: bool) -> Json | None:
    """A roll for the API, or None if players may not know of it."""
    if roll.call.secret and not gm:
        return None
    view = {
        "system": roll.call.system,
        "kind": roll.call.kind,
        "label": roll.label,
        "secret": roll.call.secret,
    }
    view |= roll.model_dump(mode="json", include=_ALWAYS | _NUMBERS | _GM_ONLY) if gm else _for_players(roll)
    requests = [_request_view(roll, request, gm=gm) for request in roll.requests]
    return view | {"waiting_for": requests[0] if requests else None, "also_waiting": requests[1:]}


def _for_players(roll: Roll) -> Json:
    shown = _NUMBERS & set(roll.shown)
    numbers = _PART_NUMBERS | (shown & {"target"})
    # Only the chance of success: that of a critical would give the sixes requirement away.
    odds = {"success": roll.odds.success} if roll.odds and "margin" in shown else None
    return {
        **dict.fromkeys(_NUMBERS),
        **roll.model_dump(mode="json", include=_ALWAYS | shown),
        "working": list(roll.public_working),
        "parts": [
            it.model_dump(mode="json", include=_PART if it.private else _PART | numbers) for it in roll.parts
        ],
        "throws": [it.model_dump(mode="json", include=_THROW) for it in roll.throws if not it.private],
        "odds": odds,
    }


def _request_view(roll: Roll, request: Request, *, gm: bool) -> Json:
    if not gm and (request.private or request.stopped):
        request = Request(kind=request.kind, name=request.name, title=request.title, prompt=_GM_AT_WORK)
    view = request.model_dump(mode="json", include=_REQUEST)
    view["again"] = request.again is not None
    view["got"] = list(roll.hand(request.name).faces) if request.have else []
    return view


def state_view(state: State, *, gm: bool) -> Json:
    """The state for the API, with each game's world under its name."""
    question, loose = asking(state), just_thrown(state)
    roll = roll_view(state.roll, gm=gm) if state.roll else None
    view: Json = {
        "game": state.game,
        "paused": state.paused,
        "open": roll,
        "prompt": roll["waiting_for"]["prompt"] if roll else None,
        **{system: state.world(system).view(gm=gm) for system in GAMES},
    }
    if not gm:
        about_a_secret = state.roll and not roll
        return view | {"prompt": _GM_CHECKING} if question and not about_a_secret else view
    return view | {
        "prompt": question.prompt if question else view["prompt"],
        "question": question.model_dump(mode="json") if question else None,
        "held": len(state.held),
        "warning": state.warning,
        "just_thrown": _offered(loose.throw) if loose else None,
        "again": _again(state),
    }


def _offered(throw: Throw) -> Json:
    label = f"Use the {words.thrown(throw.faces)} just thrown"
    return {"label": label, **throw.model_dump(mode="json", include=_THROW)}


def _again(state: State) -> str | None:
    """The title of the last call, if it could be made again."""
    if state.last_call is None:
        return None
    try:
        return _unthrown(state, state.last_call).title
    except Refused:
        return None


def _unthrown(state: State, call: object) -> Roll:
    parsed = parse_call(call)
    return rerun(begun(0, parsed, state.world(parsed.system)))


def preview(state: State, call: object) -> Json:
    """For the GM: a call as it would stand before any dice, with its odds. Nothing is opened."""
    return roll_view(_unthrown(state, call), gm=True) or {}


def rulebook() -> Json:
    """The constants that forms are built from."""
    limits = {
        "name": model.MAX_NAME,
        "label": model.MAX_LABEL,
        "dice": model.MAX_DICE,
        "number": model.MAX_NUMBER,
        "members": model.MAX_MEMBERS,
        "characters": model.MAX_CHARACTERS,
    }
    return {"limits": limits, **{system: dict(game.rulebook) for system, game in GAMES.items()}}
