"""The tray's own dice, which a refusal doesn't roll again."""

import random
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import partial

from engine import Refused
from engine.state.tray_die import Repeating, Rolled, TrayDie


class TrayDice:
    def __init__(self, dice: random.Random) -> None:
        self._dice = dice
        self._refused: dict[Hashable, list[Rolled]] = {}

    @contextmanager
    def rolling(self, purpose: Hashable) -> Iterator[TrayDie]:
        """If the last step had this purpose and was refused, what they showed then stands."""
        die = Repeating(partial(self._dice.randint, 1), self._refused.get(purpose, ()))
        self._refused = {}
        try:
            yield die
        except Refused:
            self._refused = {purpose: die.rolled}
            raise
