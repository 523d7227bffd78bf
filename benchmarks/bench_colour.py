"""Any three dice of a labelled photo, as an attack's hand: is the right one taken for the damage die?"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks.bench_evening import any_two_sets
from benchmarks.folder import usual_folder
from vision.labels import LabelledDie, labels_under
from vision.pictures import load
from vision.reading.reading import EVERY_KIND, ONLY_D6, FoundDie
from vision.reading.sets import grouped
from vision.reading.shared_reader import SharedReader
from vision.render.backdrop import felt
from vision.render.lens import any_light
from vision.render.scene import Placed, View, draw_dice
from vision.render.shapes import resting
from vision.scoring import pair_up
from vision.simulation.nuisances import window

HANDS = 20  # from one photo, so that a few heaps don't outweigh the rest


def outcomes(labelled: Sequence[LabelledDie], read: Sequence[FoundDie]) -> Iterator[tuple[str, str]]:
    dice = [(labelled[n].colour, read[m]) for n, m in pair_up(labelled, read).items() if labelled[n].colour]
    hands = [hand for hand in combinations(dice, 3) if len({colour for colour, _ in hand}) < 3]
    for index in np.random.default_rng(0).permutation(len(hands))[:HANDS]:
        colours = [colour for colour, _ in hands[index]]
        odd = next((at for at, colour in enumerate(colours) if colours.count(colour) == 1), None)
        yield _judged(grouped([die for _, die in hands[index]])[1], odd)


def rendered(seed: int, reader: SharedReader) -> Iterator[tuple[str, str]]:
    """A hand of any finish, swirled more often than in life. Three in four have an odd die."""
    rng, odd = np.random.default_rng(seed), 2 if seed % 4 else None
    (plain, other), size = any_two_sets(rng), rng.uniform(28, 52)
    dice = []
    for at, style in enumerate([plain, plain, other if odd else plain]):
        rotation = resting(int(rng.integers(1, 7)), rng.uniform(0, 7))
        dice.append(Placed(style, 60 + 90 * at, 70, size, rotation, cut=seed + at))
    view = View(lean=(rng.uniform(-0.2, 0.2), rng.uniform(-0.2, 0.2)))
    picture = draw_dice(felt(rng, 300, 140), dice, view, any_light(rng))
    reading = reader.read(cv2.GaussianBlur(picture, (0, 0), 0.7), size)
    if reading.sure and len(reading.dice) == 3:
        yield _judged(grouped(sorted(reading.dice, key=lambda die: die.x))[1], odd)


def _judged(named: int | None, odd: int | None) -> tuple[str, str]:
    outcome = "none named" if named is None else "right" if named == odd else "wrong"
    return "three alike" if odd is None else "one odd", outcome


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=usual_folder)
@click.option("--any-kind", is_flag=True, help="Expect every kind of die, and not only d6.")
@click.option("--window", "in_sun", is_flag=True, help="Lay the hard shadow of a window's frame across them.")
@click.option("--renders", default=0, help="So many rendered hands too.")
def main(folder: Path, any_kind: bool, in_sun: bool, renders: int) -> None:
    cv2.setNumThreads(1)
    reader = SharedReader()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for source, labels in labels_under(folder).items():
        words = ", where one word covers several sets" if labels.loose_colours else ""
        for image in (image for image in labels.images if len(image.dice) > 2):
            picture = load(source / image.file)
            picture = window(picture, 0, np.random.default_rng()) if in_sun else picture
            reading = reader.read(picture, sides=EVERY_KIND if any_kind else ONLY_D6)
            for hand, outcome in outcomes(image.dice, reading.dice):
                counts[hand + words][outcome] += 1
    for hand, outcome in (each for seed in range(renders) for each in rendered(seed, reader)):
        counts[f"{hand}, rendered"][outcome] += 1
    for hand, each in sorted(counts.items()):
        print(
            f"{hand}: of {each.total()}, " + ", ".join(f"{n} {outcome}" for outcome, n in each.most_common())
        )


if __name__ == "__main__":
    main()
