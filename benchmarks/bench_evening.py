"""Whole rolls, from rigid dice through the tracker to the verdict. The GM answers once all have thrown."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import cv2
import numpy as np

import dicetray
from benchmarks.bench_play import COLOURS, any_tray
from benchmarks.outcomes import print_trays
from engine import GM, Die, Request, parse_command, roll_view
from engine.throws.questions import about_dice
from table.play.table import Table
from vision.reading.shared_reader import SharedReader
from vision.render.scene import Placed
from vision.render.style import plain_style
from vision.simulation.acts import pick_up, showing
from vision.tracking.survey import Read
from vision.tracking.tracker import Tracker

_NANO, _SIXES = {"system": "nanochrome"}, {"system": "sixes"}
CALLS: dict[str, dict[str, Any]] = {
    "check": {**_NANO, "kind": "check", "target": 12},
    "attack": {**_NANO, "kind": "attack", "target": 6},
    "opposed roll": {**_NANO, "kind": "opposed", "opponent": {}},
    "golden rule": {**_NANO, "kind": "golden_rule"},
    "pool of any size": {**_SIXES, "kind": "check", "target": 15},
    "pool in handfuls": {**_SIXES, "kind": "check", "pool": 10, "target": 35},
}
OUTCOMES = "right unasked", "right, answered", "left waiting", "wrong"
HANDFUL, CROWDED = 5, 8  # dice


class Evening:
    def __init__(self, seed: int, read: Read, data: Path) -> None:
        self._rng = np.random.default_rng(seed)
        self._play, self._tracker = any_tray(self._rng, (28, 52), physics=True), Tracker(read)
        self._colours = [COLOURS[at] for at in self._rng.permutation(4)[:2]]
        self._plain, self._odd = (plain_style(*each) for each in self._colours)
        self.table = Table.open(data, clock=lambda: self._play.ends)
        self._thrown: dict[str | None, list[Placed]] = {}  # by photo: the dice that the GM has yet to count
        self._film([])

    def roll(self, call: dict[str, Any]) -> str:
        self._do("call", call=call, replace=True)
        number, throws = self.table.game.last_roll, list[dict[str, Any]]()
        while request := (true := dicetray.resolve(call, *throws)).waiting_for:
            dice = self._throw(request)
            throws.append({"faces": showing(dice), "damage_die": self._odd_among(dice)})
        was_asked = about_dice(self.table.game) is not None
        while question := about_dice(self.table.game):
            self._answer(question.dice, self._thrown.get(question.photo, []))
        roll = next(each for each in self.table.view(GM)["rolls"] if each["id"] == number)
        if roll["status"] == "waiting":
            return "left waiting"
        truth = roll_view(true, GM) or {}
        if any(roll[name] != truth[name] for name in ("total", "totals", "damage", "verdict")):
            return "wrong"
        return "right, answered" if was_asked else "right unasked"

    def _throw(self, request: Request) -> list[Placed]:
        """Players mostly take out what lies there first, and throw a die again that has jumped out."""
        play, count = self._play, request.count or HANDFUL
        styles = [self._plain] * (count - 1) + [self._odd if request.again or count == 3 else self._plain]
        if request.again:
            pick_up(play, [die for die in play.now.lying if die.style is self._odd][-1:])
        elif len(play.now.lying) > CROWDED or self._rng.random() < 0.8:
            pick_up(play, play.now.lying)
        thrown: list[Placed] = []
        while styles:
            handful = play.throw([play.die(1, (0, 0), style) for style in styles[:HANDFUL]])
            for die in handful:
                del styles[next(at for at, style in enumerate(styles) if style is die.style)]
            thrown += handful
            self._film([*handful])
        return thrown

    def _film(self, dice: list[Placed]) -> None:
        self._play.withdraw()
        self._play.wait(self._rng.uniform(0.6, 1.5))
        for picture, t in self._play.frames():
            if landing := self._tracker.see(picture, t, self.table.expected()):
                self.table.see(landing)
                for each in filter(None, (about_dice(self.table.game), *self.table.game.held)):
                    self._thrown.setdefault(each.photo, dice)

    def _answer(self, seen: Sequence[Die], dice: list[Placed]) -> None:
        """With what was really thrown. A second question about the same dice is no roll."""
        odd_seen = [die.rgb is not None and self._is_odd(die.rgb) for die in seen]
        left, aligned = [*dice], list[Placed | None]()
        for is_odd in odd_seen:
            at = next((at for at, die in enumerate(left) if (die.style is self._odd) == is_odd), None)
            aligned.append(None if at is None else left.pop(at))
        aligned += left
        faces = [die and showing([die])[0] for die in aligned]
        if dice:
            self._do("answer", faces=faces, damage_die=self._odd_among(aligned))
        else:
            self._do("answer", option="dismiss")
        dice.clear()

    def _is_odd(self, rgb: Sequence[int]) -> bool:
        return math.dist(rgb, self._colours[1][0]) < math.dist(rgb, self._colours[0][0])

    def _odd_among(self, dice: Sequence[Placed | None]) -> int | None:
        odd = (at for at, die in enumerate(dice) if die and die.style is self._odd)
        return next(odd, None) if sum(map(bool, dice)) == 3 else None

    def _do(self, do: str, **fields: object) -> None:
        self.table.do(parse_command({"do": do, **fields}))


def played(seed: int, read: Read) -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as data:
        evening = Evening(seed, read, Path(data))
        with evening.table:
            for name in np.random.default_rng([seed, 1]).permutation([*CALLS]).tolist():
                yield name, evening.roll(CALLS[name])


@click.command(help=__doc__)
@click.option("--trays", default=100, show_default=True, help="Each sees every sort of roll once.")
@click.option("--seed", default=0, help="Of the first tray.")
def main(trays: int, seed: int) -> None:
    cv2.setNumThreads(1)
    print_trays(range(seed, seed + trays), partial(played, read=SharedReader().read), CALLS, OUTCOMES)


if __name__ == "__main__":
    main()
