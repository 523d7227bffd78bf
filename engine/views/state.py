"""The state as JSON, and a call as it would stand."""

from engine.core import words
from engine.core.dice import Throw
from engine.core.errors import Refused
from engine.core.game import Json
from engine.core.viewer import GM, PLAYERS, Viewer
from engine.games import GAMES, parse_call
from engine.state.roll import Roll
from engine.state.rule_run import begun, inheriting, rerun
from engine.state.state import Aside, State
from engine.throws import unanswered
from engine.throws.loose_dice import just_thrown
from engine.throws.questions import about_dice, asking
from engine.views.rolls import roll_view, throw_view
from engine.views.seats import for_seat
from engine.views.secrets import untold

_GM_CHECKING = "The GM is checking the dice"


def state_view(state: State, viewer: Viewer) -> Json:
    """The state for the API, with each game's world under its name."""
    if viewer.seat:
        return for_seat(state_view(state, PLAYERS), state, viewer.seat)
    question, loose = asking(state), just_thrown(state)
    roll = roll_view(state.roll, viewer) if state.roll else None
    world = state.world if viewer.sees_secrets else state.known_world
    view: Json = {
        "game": state.game,
        "paused": state.paused,
        "open": roll,
        "prompt": roll["waiting_for"]["prompt"] if roll else None,
        **{system: world(system).view(viewer) for system in GAMES},
    }
    if not viewer.sees_secrets:
        about_a_secret = state.roll and not roll
        return view | {"prompt": _GM_CHECKING} if about_dice(state) and not about_a_secret else view
    return view | {
        "prompt": question.prompt if question else view["prompt"],
        "question": question.model_dump(mode="json", exclude={"tray_dice"}) if question else None,
        "held": len(state.held),
        "first_held": words.thrown(state.held[0].throw.faces) if state.held and state.held[0].dice else None,
        "warning": state.warning,
        "just_thrown": _offered(loose.throw) if loose else None,
        "called_from_a_seat": state.called_from_a_seat,
        "again": _again(state),
        "aside": [_aside_view(aside, state) for aside in state.aside],
        "secrets": untold(state),
    }


def staged_roll(state: State, viewer: Viewer) -> int | None:
    return state.staged if viewer.sees_secrets else state.staged_for_players


def _aside_view(aside: Aside, state: State) -> Json:
    view = aside.model_dump(mode="json", include={"id", "title", "call"})
    thrown = [die.face for throw in aside.throws if throw.used for die in throw.dice]
    return view | {"thrown": thrown, "in_question": unanswered.of(state, aside.id) is not None}


def _offered(throw: Throw) -> Json:
    label = f"Use the {words.thrown(throw.faces)} just thrown"
    return {"label": label, **throw_view(throw, GM)}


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
    world = state.world(parsed.system)
    return rerun(begun(0, inheriting(parsed, world), world))


def preview(state: State, call: object) -> Json:
    """For the GM: a call as it would stand before any dice, with its odds. Nothing is opened."""
    return roll_view(_unthrown(state, call), GM) or {}
