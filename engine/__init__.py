"""The rules and the state of the game. Pure: no clock, randomness or I/O.

`apply` is the one step function. `core` is what rules are written with, and `games` has a folder a game.
"""

from engine.commands import parse_command
from engine.core.dice import Die, Throw
from engine.core.errors import Conflict, Dependent, Refused, Unknown
from engine.core.game import Command
from engine.core.requests import Request
from engine.games import GAMES
from engine.play import Context, History, Record, Signal
from engine.resolving import resolve
from engine.roll import Roll
from engine.seeing import asking
from engine.state import Doubt, Question, Seen, State
from engine.step import Step, apply, resume
from engine.views import preview, roll_view, rulebook, state_view

__all__ = [
    "GAMES",
    "Command",
    "Conflict",
    "Context",
    "Dependent",
    "Die",
    "Doubt",
    "History",
    "Question",
    "Record",
    "Refused",
    "Request",
    "Roll",
    "Seen",
    "Signal",
    "State",
    "Step",
    "Throw",
    "Unknown",
    "apply",
    "asking",
    "parse_command",
    "preview",
    "resolve",
    "resume",
    "roll_view",
    "rulebook",
    "state_view",
]
