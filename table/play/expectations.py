"""What the game wanted when a frame was taken, which may be seconds before its dice are read."""

from collections import deque
from dataclasses import dataclass

from engine import GAMES, Request, State, Timing
from engine.core.kinds import Sides
from vision.tracking.expected import Expected

REMEMBERED = 200


@dataclass(frozen=True)
class _Spell:
    """A stretch of play in which nobody changed what dice would be for."""

    mark: int
    paused: bool
    roll: int | None
    typed: int = 0  # how many of its throws were typed in


class Expectations:
    """Marks each frame with the spell that it fell in. Only people end a spell: the camera's own throws are
    counted in order, so each finds the game as the one before left it."""

    def __init__(self, game: State) -> None:
        self._ended: deque[_Spell] = deque(maxlen=REMEMBERED)
        self._spell = _spell(0, game)
        self.now = _expected(0, game)

    def follow(self, game: State, *, by_camera: bool) -> None:
        spell = _spell(self._spell.mark, game)
        if spell != self._spell and not by_camera:
            self._ended.append(self._spell)
            spell = _spell(spell.mark + 1, game)
        self._spell, self.now = spell, _expected(spell.mark, game)

    def was_paused(self, mark: int | None) -> bool:
        return self._then(mark).paused

    def timing(self, mark: int | None) -> Timing:
        """Dice are early if no roll was open when they landed, and stale if one was that no longer is.

        They are stale too if dice have been typed in since, which may be these very ones.
        """
        then = self._then(mark)
        if (then.roll, then.typed) == (self._spell.roll, self._spell.typed):
            return "in_time"
        return "early" if then.roll is None else "stale"

    def _then(self, mark: int | None) -> _Spell:
        if mark in (None, self._spell.mark):
            return self._spell
        forgotten = _Spell(-1, paused=True, roll=None)
        return next((spell for spell in tuple(self._ended) if spell.mark == mark), forgotten)


def _spell(mark: int, game: State) -> _Spell:
    if game.roll is None:
        return _Spell(mark, game.paused, None)
    return _Spell(mark, game.paused, game.roll.id, sum(each.source == "typed" for each in game.roll.throws))


def _expected(mark: int, game: State) -> Expected:
    requests = game.roll.requests if game.roll else ()
    # After a question, what comes next may be a doubtful die, or whatever follows the answer.
    counts = {None if game.question else request.wanted or None for request in requests if not request.ahead}
    of_the_game = GAMES[game.roll.call.system if game.roll else game.game].kinds
    wanted = {sides for request in requests for sides in _kinds(request)}
    kinds = tuple(sides for sides in of_the_game if sides in wanted)
    # Told of d6 alone, the reader would leave a d20 out, and take a Fate minus for a 1.
    return Expected(
        counts.pop() if len(counts) == 1 else None, of_the_game if kinds in ((), (6,)) else kinds, mark
    )


def _kinds(request: Request) -> list[Sides | None]:
    """Those that may lie in the tray for it."""
    thrown = [sides for pile in request.piles for sides in (pile.sides, pile.also)] or [request.sides]
    return [*thrown, *(die.sides for die in request.kept or ())]
