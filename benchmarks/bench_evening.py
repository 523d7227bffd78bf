"""Whole rolls, from rigid dice through the tracker to the verdict. The GM answers once all have thrown."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import cv2
import numpy as np

import dicetray
from benchmarks.bench_play import COLOURS, any_tray, shown
from benchmarks.outcomes import print_trays
from engine import GM, Die, Refused, Request, parse_command, roll_view
from engine.core.piles import die_by_die
from engine.throws.questions import about_dice
from table.play.table import Table
from tests.vision.logos import with_logos
from vision.learning.lessons import with_lessons
from vision.reading.reading import FoundDie, Sides
from vision.reading.shared_reader import SharedReader
from vision.render.markings import Fonts
from vision.render.scene import Placed
from vision.render.style import Style, any_style, plain_style
from vision.simulation.acts import pick_up, showing
from vision.simulation.nuisances import NUISANCES
from vision.simulation.rolling import Rolling, Tower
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
_ROLL = {"system": "dice", "tray": "none", "kind": "roll"}
_ATTACK, _AT_ONCE = {**_ROLL, "kind": "d20", "target": 6, "damage": "1d8 + 1d6"}, "d20 with damage"
CALLS_FOR_KINDS: dict[str, dict[str, Any]] = {
    "d20, then damage": _ATTACK,
    _AT_ONCE: {**_ATTACK, "label": _AT_ONCE},
    **{it: {**_ROLL, "notation": it} for it in ("2d20kh1", "4dF", "2d4! + 1d12", "4d10ro1", "3d6!")},
}
KINDS: tuple[Sides, ...] = 4, 6, 8, 10, 12, 20, "F"
OUTCOMES = "right unasked", "right, answered", "left waiting", "wrong"
HANDFUL, CROWDED = 5, 8  # dice


def _apart(found: FoundDie, die: Placed) -> float:
    return math.dist((found.x, found.y), (die.x, die.y))


def _colour(style: Style) -> list[float]:
    return [float(level) * 255 for level in style.body.mean((0, 1))[::-1]]


def any_two_sets(rng: np.random.Generator) -> list[Style]:
    """That a player can tell apart."""
    while True:
        sets = [any_style(rng, Fonts()) for _ in range(2)]
        if math.dist(*map(_colour, sets)) > 130:
            return sets


def _one_logo_each(rng: np.random.Generator, plain: list[Style]) -> list[Style]:
    return [with_logos(int(rng.integers(1e9)), each, int(rng.choice([6, 6, 1]))) for each in plain]


SETS: dict[str, Callable[[np.random.Generator, list[Style]], list[Style]]] = {
    "plain": lambda rng, plain: plain,
    "any_finish": lambda rng, plain: any_two_sets(rng),
    "logos": _one_logo_each,
    "kinds": lambda rng, plain: plain,
}


def calls_for(dice: str) -> dict[str, dict[str, Any]]:
    return CALLS_FOR_KINDS if dice == "kinds" else CALLS


class Evening:
    def __init__(
        self, seed: int, read: Read, data: Path, nuisance: str | None, dice: str, *, tower: bool
    ) -> None:
        self._rng, self._chance = np.random.default_rng(seed), np.random.default_rng([seed, 2])
        self._nuisance = nuisance
        self._play = any_tray(self._rng, (40 if dice == "kinds" else 28, 52), Tower if tower else Rolling)
        colours = [COLOURS[at] for at in self._rng.permutation(4)[:2]]
        self._plain, self._odd = SETS[dice](self._rng, [plain_style(*each) for each in colours])
        self._kinds = {sides: plain_style(*colours[0], sides=sides) for sides in KINDS if dice == "kinds"}
        self.table = Table.open(data, clock=lambda: self._play.ends)
        self._tracker = Tracker(with_lessons(read, self.table.teaching.lessons))
        # By photo: the dice that the GM has yet to count, and those that were read.
        self._thrown: dict[str | None, tuple[list[Placed], Sequence[FoundDie]]] = {}
        self._film([])

    def roll(self, call: dict[str, Any]) -> str:
        self._do("call", call=call, replace=True)
        number, throws = self.table.game.last_roll, list[dict[str, Any]]()
        while request := (true := dicetray.resolve(call, *throws)).waiting_for:
            dice = self._throw(true.requests[-1] if true.label == _AT_ONCE else request)
            throws.append({"dice": [*map(self._value, dice)], "damage_die": self._odd_among(dice)})
        was_asked = about_dice(self.table.game) is not None
        while question := about_dice(self.table.game):
            if question.reason == "twice" and self._thrown.get(question.photo, [[]])[0]:
                self._do("answer", option="apart")
                continue
            try:
                self._answer(question.dice, question.photo)
            except Refused:  # the true dice don't fit beside what has been counted
                return "wrong"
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
        if self._kinds:
            styles = [self._kinds[sides] for sides in die_by_die(request.piles)]
        if request.again and not self._kinds:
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
            sent = NUISANCES[self._nuisance](picture, t, self._chance) if self._nuisance else picture
            if sent is not None and (landing := self._tracker.see(sent, t, self.table.expected())):
                self.table.see(landing)
                unanswered = filter(None, (about_dice(self.table.game), *self.table.game.held))
                if photos := {each.photo for each in unanswered} - self._thrown.keys():
                    self._thrown |= dict.fromkeys(photos, (dice, landing.reading.dice))
                elif not about_dice(self.table.game) and len(landing.new) < len(dice):
                    # These are counted, and the rest are still to come.
                    for found in landing.new_dice.dice:
                        dice.pop(int(np.argmin([_apart(found, die) for die in dice])))

    def _answer(self, seen: Sequence[Die], photo: str | None) -> None:
        """With what was really thrown, die by die. A second question about the same dice is no roll."""
        dice, found = self._thrown.get(photo, ([], ()))
        places = {at: found[die.spot] for at, die in enumerate(seen) if die.spot is not None and found}
        left, aligned = [*dice], list[Placed | None]([None] * len(seen))
        for at, die in sorted(product(places, dice), key=lambda pair: _apart(places[pair[0]], pair[1])):
            if aligned[at] is None and any(die is each for each in left):
                aligned[at], left = die, [each for each in left if each is not die]
        aligned = [die or (left.pop() if left else None) for die in aligned] + left
        faces = [die and self._value(die) for die in aligned]
        if dice:
            self._do("answer", faces=faces, damage_die=self._odd_among(aligned))
        else:
            self._do("answer", option="dismiss")
        dice.clear()

    def _value(self, die: Placed) -> dict[str, object]:
        kind = next((sides for sides, style in self._kinds.items() if style is die.style), 6)
        return dict(zip(("sides", "face"), shown(kind, showing([die])[0]), strict=True))

    def _odd_among(self, dice: Sequence[Placed | None]) -> int | None:
        odd = (at for at, die in enumerate(dice) if die and die.style is self._odd)
        return next(odd, None) if sum(map(bool, dice)) == 3 else None

    def _do(self, do: str, **fields: object) -> None:
        self.table.do(parse_command({"do": do, **fields}))


def played(
    seed: int, read: Read, nuisance: str | None = None, dice: str = "plain", *, tower: bool = False
) -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as data:
        evening, calls = Evening(seed, read, Path(data), nuisance, dice, tower=tower), calls_for(dice)
        with evening.table:
            for name in np.random.default_rng([seed, 1]).permutation([*calls]).tolist():
                yield name, evening.roll(calls[name])


@click.command(help=__doc__)
@click.option("--trays", default=100, show_default=True, help="Each sees every sort of roll once.")
@click.option("--seed", default=0, help="Of the first tray.")
@click.option("--dice", default="plain", show_default=True, type=click.Choice(list(SETS)))
@click.option("--nuisance", type=click.Choice(list(NUISANCES)))
@click.option("--tower", is_flag=True, help="The dice come out of a tower, one by one.")
def main(trays: int, seed: int, nuisance: str | None, dice: str, *, tower: bool) -> None:
    cv2.setNumThreads(1)
    play = partial(played, read=SharedReader().read, nuisance=nuisance, dice=dice, tower=tower)
    print_trays(range(seed, seed + trays), play, calls_for(dice), OUTCOMES)


if __name__ == "__main__":
    main()
