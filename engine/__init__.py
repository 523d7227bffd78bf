"""The rules and the state of the game. Pure: no clock, randomness or I/O.

`apply` is the one step function. `core` is what rules are written with, and `games` has a folder a game.
"""

from engine.core.dice import Die, Throw
from engine.core.errors import Conflict, Dependent, Forbidden, Refused, Unknown
from engine.core.game import Command
from engine.core.requests import Request
from engine.core.signals import Signal
from engine.core.viewer import GM, PLAYERS, Seat, Viewer
from engine.games import GAMES
from engine.state.roll import Roll
from engine.state.state import DoubtAbout, Instant, Question, Seen, SeenDoubt, State, Timing
from engine.steps.commands import EndEvening, parse_command
from engine.steps.context import Context, History, Record
from engine.steps.single_roll import resolve
from engine.steps.step import Step, apply, resume
from engine.throws.questions import asking
from engine.views.rolls import roll_view
from engine.views.rulebook import rulebook
from engine.views.state import preview, staged_roll, state_view

__all__ = [
    "GAMES",
    "GM",
    "PLAYERS",
    "Command",
    "Conflict",
    "Context",
    "Dependent",
    "Die",
    "DoubtAbout",
    "EndEvening",
    "Forbidden",
    "History",
    "Instant",
    "Question",
    "Record",
    "Refused",
    "Request",
    "Roll",
    "Seat",
    "Seen",
    "SeenDoubt",
    "Signal",
    "State",
    "Step",
    "Throw",
    "Timing",
    "Unknown",
    "Viewer",
    "apply",
    "asking",
    "parse_command",
    "preview",
    "resolve",
    "resume",
    "roll_view",
    "rulebook",
    "staged_roll",
    "state_view",
]
