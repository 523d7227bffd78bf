"""The latest scenes' tables, from which dice are drawn by how much they still have to teach each net."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.render.noise import Field
from vision.training.rows import COLUMNS, FALSE_FINDS, KIND, LEAN_X, LEAN_Y, ROWS, UNJUDGED

# A row's weight follows its last error. The cap keeps illegible dice from crowding out the rest.
_LEAST_WEIGHT, _MOST_WEIGHT = 0.14, 0.55

Usable = Callable[[Field], Field]
"""Which of some rows a net can learn from."""


@dataclass(frozen=True, eq=False)
class Drawn:
    net: str
    places: Field  # in the store
    rows: Field
    scenes: Field  # their places
    is_steep: Field


class SceneStore:
    """Holds `room` scenes; each new one replaces the oldest."""

    def __init__(self, rng: Generator, room: int, nets: Mapping[str, Usable]) -> None:
        self._rng, self._room, self._usable, self.added = rng, room, nets, 0
        self._is_steep = np.zeros(room, bool)
        self._tables = np.zeros((room, ROWS + FALSE_FINDS, COLUMNS), np.float32)
        self._weights = {net: np.zeros((room, ROWS + FALSE_FINDS)) for net in nets}

    def add(self, tables: Field) -> Field:
        """Returns the scenes' places."""
        places = (self.added + np.arange(len(tables))) % self._room
        self._is_steep[places] = np.hypot(tables[..., LEAN_X], tables[..., LEAN_Y]).max(1) > 0.55
        self._write(places, slice(None), np.pad(tables, ((0, 0), (0, FALSE_FINDS), (0, 0))))
        self.added += len(tables)
        return places

    def add_false_finds(self, places: Field, rows: Field) -> None:
        self._write(places, slice(ROWS, None), rows)

    def scenes(self, count: int) -> tuple[Field, Field]:
        """Any scenes: their places and tables."""
        places = self._rng.integers(min(self.added, self._room), size=count)
        return places, self._tables[places, :ROWS]

    def draw(self, net: str, count: int) -> Drawn:
        totals = self._weights[net].cumsum()
        places = totals.searchsorted(self._rng.uniform(0, totals[-1], count), side="right")
        scenes = places // (ROWS + FALSE_FINDS)
        rows = self._tables.reshape(-1, COLUMNS)[places]
        return Drawn(net, places, rows, scenes, self._is_steep[scenes])

    def mark(self, drawn: Drawn, errors: Field) -> None:
        """Note how far from right, between 0 and 1, the net was about each."""
        weights, latest = self._weights[drawn.net].flat, np.minimum(_LEAST_WEIGHT + errors, _MOST_WEIGHT)
        weights[drawn.places] = (weights[drawn.places] + 2 * latest) / 3

    def _write(self, places: Field, columns: slice, rows: Field) -> None:
        self._tables[places, columns] = rows
        for net, usable in self._usable.items():
            wanted = usable(rows) & (rows[..., KIND] != UNJUDGED)
            self._weights[net][places, columns] = wanted * (_LEAST_WEIGHT + _MOST_WEIGHT) / 2
