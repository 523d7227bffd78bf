"""Four rigid dice of one set are dropped on one spot, so that they lie as close as dice can."""

from collections import Counter

import click
import cv2
import numpy as np

from benchmarks.bench_play import COLOURS, FLOORS, shown
from benchmarks.outcomes import print_outcomes
from vision.kinds import kinds_named
from vision.reading.reading import Sides
from vision.reading.shared_reader import SharedReader
from vision.render.backdrop import felt
from vision.render.scene import Placed
from vision.render.shapes import any_rotation
from vision.render.style import plain_style
from vision.simulation.acts import showing
from vision.simulation.physics import Lining, Release, ways_of
from vision.simulation.stage import Moment, Stage, walled

OUTCOMES = "right", "asked", "short yet sure", "wrong yet sure"
WIDTH, HEIGHT = 480, 360
POOLS = "d4,d6,d8,d10,d12,d20", "d6,d8,d10,d12,d20", "d4", "d6", "d8", "d10", "dF"


def outcome(reader: SharedReader, seed: int, kinds: tuple[Sides, ...]) -> str:
    """The first kind is always among the dice."""
    rng = np.random.default_rng(seed)
    floor = walled(rng, felt(rng, WIDTH, HEIGHT, FLOORS[rng.integers(len(FLOORS))]))
    stage = Stage(rng, (WIDTH, HEIGHT), rng.uniform(40, 56), floor)
    colours = COLOURS[rng.integers(len(COLOURS))]
    taken, released = [kinds[0], *(kinds[at] for at in rng.integers(len(kinds), size=3))], []
    for at, sides in enumerate(taken):
        x, y = rng.normal((WIDTH / 2, HEIGHT / 2), stage.edge / 2)
        die = Placed(plain_style(*colours, sides=sides), x, y, stage.edge, any_rotation(rng), lift=3)
        released.append(Release(die, (*rng.normal(0, 3, 2), 0), tuple(rng.normal(0, 8, 3)), 0.4 * at))
    dice = [way.rest for way in ways_of(released, stage, Lining(friction=0.6, damping=0.3))]
    reading = reader.read(stage.frame(Moment(tuple(dice)), 0), stage.edge, sides=kinds)
    if not reading.sure:
        return "asked"
    if Counter((die.sides, die.face) for die in reading.dice) == Counter(map(shown, taken, showing(dice))):
        return "right"
    return "short yet sure" if len(reading.dice) < len(dice) else "wrong yet sure"


@click.command(help=__doc__)
@click.option("--heaps", default=200, show_default=True, help="From each pool.")
@click.option("--seed", default=0, help="Of the first heap.")
@click.option("--dice", "pools", default=POOLS, multiple=True, help="A pool: the kinds to take from.")
def main(heaps: int, seed: int, pools: tuple[str, ...]) -> None:
    cv2.setNumThreads(1)
    reader, seeds = SharedReader(), range(seed, seed + heaps)
    rows = {pool: Counter(outcome(reader, each, kinds_named(pool)) for each in seeds) for pool in pools}
    print_outcomes(rows, OUTCOMES)


if __name__ == "__main__":
    main()
