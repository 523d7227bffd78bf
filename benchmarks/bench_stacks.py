"""Rendered throws in which one die lands flush on another, and throws in which none does."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import click
import cv2
import numpy as np

from benchmarks.bench_play import COLOURS, OUTCOMES, any_tray, judged
from benchmarks.outcomes import print_trays
from vision.reading.reading import ONLY_D6
from vision.reading.shared_reader import SharedReader
from vision.render.lens import any_light
from vision.render.solid import Light
from vision.render.style import plain_style
from vision.simulation.acts import showing
from vision.simulation.script import Script
from vision.tracking.survey import Read
from vision.tracking.tracker import Tracker

THROWS = {  # whether it has a stack, and whether its light is any
    "a stack, one lamp": (True, False),
    "a stack, any light": (True, True),
    "no stack, one lamp": (False, False),
    "no stack, any light": (False, True),
}


def played(seed: int, read: Read) -> Iterator[tuple[str, str]]:
    """Two to six dice show, and the tracker is told no count."""
    for name, (has_a_stack, is_lit_anyhow) in THROWS.items():
        rng = np.random.default_rng(seed)
        play, tracker = any_tray(rng, (28, 52), Script), Tracker(read)
        faces, style = rng.integers(1, 7, rng.integers(2, 7)), plain_style(*COLOURS[seed % len(COLOURS)])
        dice = play.dice(faces.tolist(), style)
        play.stage.light = any_light(rng) if is_lit_anyhow else Light()
        nearer = 1 / (1 - play.stage.edge / play.stage.view.focal)
        play.wait(0.4)
        dice += [replace(dice[0], size=dice[0].size * nearer, lift=1)] * has_a_stack
        play.throw(dice)
        play.wait(0.8)
        seen = (tracker.see(picture, t) for picture, t in play.frames())
        thrown = [(ONLY_D6[0], face) for face in showing(dice)]
        yield name, judged(thrown, [each for each in seen if each])


@click.command(help=__doc__)
@click.option("--trays", default=50, show_default=True)
@click.option("--seed", default=0, help="Of the first tray.")
def main(trays: int, seed: int) -> None:
    cv2.setNumThreads(1)
    print_trays(range(seed, seed + trays), partial(played, read=SharedReader().read), THROWS, OUTCOMES)


if __name__ == "__main__":
    main()
