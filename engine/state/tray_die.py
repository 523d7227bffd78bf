"""The tray's own die."""

from collections.abc import Callable, Iterable

TrayDie = Callable[[int], int]
"""Given a number, one from 1 to that."""

Rolled = tuple[int, int]
"""The number that it was given, and the one that it showed."""


class Repeating:
    """It first shows what it did in a trial, so that a correction comes out as the GM was told."""

    def __init__(self, fresh: TrayDie, trial: Iterable[Rolled] = ()) -> None:
        self._fresh, self._standing = fresh, list(trial)
        self.rolled: list[Rolled] = []

    def __call__(self, sides: int) -> int:
        stands = self._standing and self._standing[0][0] == sides
        self.rolled.append(self._standing.pop(0) if stands else (sides, self._fresh(sides)))
        return self.rolled[-1][1]
