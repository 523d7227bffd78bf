"""Long play with rendered sets that are hard to read. The GM answers every question, and corrects nothing."""

from collections import Counter
from dataclasses import replace

import click
import cv2
import numpy as np
from numpy.random import Generator

from tests.vision.logos import lesson, thrown, with_logos
from vision.learning.lesson import Lesson
from vision.learning.lessons import Lessons, doubted_faces
from vision.reading.shared_reader import SharedReader
from vision.render.lens import in_broken_sun
from vision.render.markings import Fonts, any_numerals
from vision.render.printing import any_printing
from vision.render.style import Style, any_finish, any_style

THROWS = 60
SORTS = "d6 of any finish", "d6 with numerals", "d6 with a logo", "d8 to d20, often ornate"
OUTCOMES = "asked", "settled by lessons", "settled wrongly"


def dice_set(rng: Generator, sort: str) -> tuple[Style, int]:
    style, sides = any_style(rng, Fonts()), int(rng.choice([8, 10, 12, 20]))
    if sort == SORTS[3]:
        return any_finish(rng, style, any_printing(rng, sides, Fonts())), sides
    if sort == SORTS[1]:
        return replace(style, marks=any_numerals(rng, Fonts()), painted=1), 6
    return with_logos(int(rng.integers(2**31)), style, 6) if sort == SORTS[2] else style, 6


def play(
    rng: Generator, reader: SharedReader, style: Style, sides: int, *, sun: bool = False
) -> Counter[str]:
    """Counts only the throws that the reader doubts for their face."""
    counts, taught, size = Counter[str](), list[Lesson](), rng.uniform(36, 60) if sides == 6 else 58
    for face in rng.integers(1, sides + 1, THROWS).tolist():
        picture = thrown(rng, style, face, size=size)
        picture = in_broken_sun(rng, picture, size) if sun else picture
        reading = reader.read(picture, size, sides=[sides])
        if len(reading.dice) == 1 and doubted_faces(reading, picture):
            (die,) = Lessons(taught).applied(picture, reading, [sides]).dice
            counts[OUTCOMES[die.learnt + (die.learnt and die.face != face)]] += 1
            taught += [] if die.learnt else [lesson(len(taught), picture, die, face)]
    return counts


@click.command(help=__doc__)
@click.option("--seed", default=54000, show_default=True)
@click.option("--sets", default=100, show_default=True, help="Of each sort.")
@click.option("--sun", is_flag=True, help="The edges of hard shadows cross the dice.")
def main(seed: int, sets: int, sun: bool) -> None:
    cv2.setNumThreads(1)
    reader = SharedReader()
    for number, sort in enumerate(SORTS):
        generators = (np.random.default_rng([seed + each, number]) for each in range(sets))
        counts = sum((play(rng, reader, *dice_set(rng, sort), sun=sun) for rng in generators), Counter[str]())
        click.echo(f"{sort}: " + ", ".join(f"{counts[name]} {name}" for name in OUTCOMES))


if __name__ == "__main__":
    main()
