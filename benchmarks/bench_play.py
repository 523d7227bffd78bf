"""Rendered play at random, on many floors and with many hands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import click
import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.outcomes import print_trays
from vision.kinds import faces_of, kinds_named
from vision.reading.reading import EVERY_KIND, ONLY_D6, Sides
from vision.reading.shared_reader import SharedReader
from vision.render.backdrop import felt
from vision.render.style import plain_style
from vision.simulation.acts import ACTS
from vision.simulation.hand import SKIN
from vision.simulation.nuisances import NUISANCES
from vision.simulation.rolling import Rolling
from vision.simulation.script import Script
from vision.simulation.stage import Stage, walled
from vision.tracking.expected import Expected
from vision.tracking.landing import Landing
from vision.tracking.survey import Read
from vision.tracking.tracker import Tracker

# Some hands and some dice have nearly the colour of some floors.
FLOORS = (30, 92, 64), (120, 30, 35), (30, 40, 110), (35, 35, 38), (215, 212, 205), (180, 140, 105)
SKINS = SKIN, (95, 62, 45), (235, 195, 175), (170, 120, 85)
COLOURS = (  # of a set's bodies and marks
    ((236, 232, 222), (24, 24, 28)),
    ((196, 30, 36), (244, 240, 232)),
    ((36, 70, 190), (244, 240, 232)),
    ((30, 30, 34), (240, 240, 240)),
    ((200, 165, 110), (40, 25, 15)),
)
OUTCOMES = "right", "asked", "asked in part", "missed", "wrong yet sure"
CROWDED = 16  # dice, which are then swept up


def shown(sides: Sides, face: int) -> tuple[Sides, int]:
    return sides, [*faces_of(sides), *reversed(faces_of(sides))][face - 1]  # a Fate die has each twice


def judged(faces: list[tuple[Sides, int]], landings: list[Landing]) -> str:
    sure = [each for each in landings if each.kind == "thrown" and each.new_dice.sure]
    counted = Counter((die.sides, die.face) for each in sure for die in each.new_dice.dice)
    if len(sure) < len(landings) and counted <= Counter(faces):
        return "asked in part" if sure and counted != Counter(faces) else "asked"
    if sure and (len(sure) > 1 or counted != Counter(faces)):
        return "wrong yet sure"
    return "missed" if faces and not sure else "right"


def any_tray(rng: Generator, edges: tuple[int, int], script: type[Script], fps: int | None = None) -> Script:
    floor, skin = felt(rng, 640, 480, FLOORS[rng.integers(len(FLOORS))]), SKINS[rng.integers(len(SKINS))]
    has_walls = issubclass(script, Rolling)
    stage = Stage(rng, edge=rng.uniform(*edges), floor=walled(rng, floor) if has_walls else floor, skin=skin)
    usual = rng.choice([10, 15, 15, 24])  # drawn in any case, so that a seed keeps its acts
    return script(stage, fps or usual)


def played(
    seed: int,
    read: Read,
    acts: Sequence[str] = tuple(ACTS),
    nuisance: str | None = None,
    *,
    told: bool = False,
    kinds: tuple[Sides, ...] = ONLY_D6,
    physics: bool = False,
    frozen: bool = False,
    fps: int | None = None,
) -> Iterator[tuple[str, str]]:
    """Each of eight acts at one tray, and its outcome. Each act is with one of the kinds."""
    rng, chance, bag = (np.random.default_rng(each) for each in (seed, [seed, 1], [seed, 2]))
    of_the_game, edges = (ONLY_D6, (28, 52)) if kinds == ONLY_D6 else (EVERY_KIND, (40, 52))
    play = any_tray(rng, edges, Rolling if physics else Script, fps)
    colours = COLOURS[rng.integers(len(COLOURS))]
    tracker, styles = Tracker(read), {sides: plain_style(*colours, sides=sides) for sides in kinds}
    last = None
    play.wait(0.4)
    for _ in range(8):
        lying, sides = len(play.now.lying), kinds[bag.integers(len(kinds))]
        act = "throw" if not lying else "sweep_and_throw" if lying > CROWDED else str(rng.choice(acts))
        faces = [shown(sides, face) for face in ACTS[act](play, styles[sides])]
        play.withdraw()
        play.wait(2.4 if nuisance == "dropouts" else 1)  # a second of frames that arrive
        count = (len(faces) or int(chance.integers(1, 4))) if told else None
        expected = Expected(count, (sides,) if told and sides != 6 else of_the_game)
        landings = []
        for picture, t in play.frames():
            sent = NUISANCES[nuisance](picture, t, chance) if nuisance else picture
            last = last if frozen and sent is None else sent
            if last is not None and (landing := tracker.see(last, t, expected)):
                landings.append(landing)
        yield act, judged(faces, landings)


@click.command(help=__doc__)
@click.option("--trays", default=100, show_default=True, help="Each sees eight acts.")
@click.option("--seed", default=0, help="Of the first tray.")
@click.option("--nuisance", type=click.Choice(list(NUISANCES)))
@click.option(
    "--told", is_flag=True, help="A call is open: for the dice that are thrown, or else for up to 3."
)
@click.option("--dice", default="d6", show_default=True, help="The kinds that are played with.")
@click.option("--physics", is_flag=True, help="Thrown dice bounce, and strike each other, as rigid bodies.")
@click.option("--frozen", is_flag=True, help="In place of a frame that drops out, the last comes again.")
@click.option("--fps", type=click.IntRange(1), help="Frames a second, in place of 10 to 24.")
def main(trays: int, seed: int, dice: str, **options: Any) -> None:
    cv2.setNumThreads(1)
    play = partial(played, read=SharedReader().read, kinds=kinds_named(dice), **options)
    print_trays(range(seed, seed + trays), play, ACTS, OUTCOMES)


if __name__ == "__main__":
    main()
