"""What becomes of a rendered die that shows an icon of TYPEFACE, which no net may have learnt from.

One that passes for a face is thrown again and again, and the GM corrects it or answers.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
from numpy.random import Generator

from tests.vision.logos import leftmost, lesson, thrown
from tests.vision.scenes import BLACK, WHITE
from vision.kinds import kinds_named
from vision.learning.lesson import Lesson
from vision.learning.lessons import Lessons
from vision.learning.mistakes import PLENTY
from vision.reading.nets import MODELS
from vision.reading.reading import Picture, Reading, Sides
from vision.reading.shared_reader import SharedReader
from vision.render.markings import Fonts, engraved, glyph, text_ink
from vision.render.noise import Field
from vision.render.printing import plain_printing
from vision.render.style import Style, any_style, plain_style, printed_with, with_tile

PRIVATE_USE = range(0xE000, 0xF900)
OUTCOMES = "asked about", "left out", "read as a face, sure"
AGAIN = 12


def icons_of(typeface: Path) -> list[str]:
    missing = glyph(chr(0x10FFFD), typeface, 0)
    drawn = {chr(code): glyph(chr(code), typeface, 0) for code in PRIVATE_USE}
    return [icon for icon, ink in drawn.items() if ink.any() and not np.array_equal(ink, missing)]


def die_with(rng: Generator, logo: Field, sides: Sides) -> tuple[Style, float]:
    """A d6 of any finish or a plain die of another kind, with the logo on its highest face; and its size."""
    if sides == 6:
        style, size = with_tile(any_style(rng, Fonts()), 6, engraved(logo)), rng.uniform(32, 64)
    else:
        body, ink = (BLACK, WHITE) if rng.random() < 0.5 else (WHITE, BLACK)
        style = printed_with(plain_style(body, ink, sides=sides), plain_printing(sides, logo))
        size = rng.uniform(56, 68)
    return style, size


def seen(
    rng: Generator, style: Style, size: float, read: Callable[..., Reading], face: int
) -> tuple[Picture, Reading]:
    picture = thrown(rng, style, face, int(rng.integers(1, 6)), size)
    return picture, read(picture)


def play_on(throw: Callable[[int], tuple[Picture, Reading]], logo: int, taken_for: int) -> Counter[str]:
    """Counts only the throws that the reader alone would be sure of."""
    counts, taught = Counter[str](), list[Lesson]()
    for face in [logo] * AGAIN + [taken_for] * (AGAIN // 2):
        picture, reading = throw(face)
        if outcome(reading) != OUTCOMES[2]:
            continue
        after, die = outcome(Lessons(taught).applied(picture, reading)), reading.dice[leftmost(reading)]
        if len(taught) >= 2:
            counts[
                f"After two corrections, {'the logo' if face == logo else 'the true face'} is {after}"
            ] += 1
        if face == logo != die.face and len(taught) < PLENTY:
            taught.append(lesson(len(taught), picture, die, logo, passed=True))
    return counts


def outcome(reading: Reading) -> str:
    """The logo lies in the picture's left half."""
    if any(doubt.x < 128 for doubt in reading.doubts):
        return OUTCOMES[0]
    return OUTCOMES[2 if reading.dice and reading.dice[leftmost(reading)].x < 128 else 1]


@click.command(help=__doc__)
@click.argument("typeface", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--throws", default=1000, show_default=True)
@click.option("--dice", default="d6", show_default=True, help="The kinds to throw in turn, and to expect.")
@click.option("--models", type=click.Path(exists=True, path_type=Path), default=MODELS)
def main(typeface: Path, throws: int, dice: str, models: Path) -> None:
    cv2.setNumThreads(1)
    reader, icons, counts = SharedReader(models), icons_of(typeface), Counter[str]()
    kinds, later = kinds_named(dice), Counter[str]()
    for number in range(throws):
        rng = np.random.default_rng(number)
        logo = text_ink(icons[rng.integers(len(icons))], typeface, 0, rng.uniform(0.55, 0.8))
        style, size = die_with(rng, logo, kinds[number % len(kinds)])
        throw = partial(seen, rng, style, size, partial(reader.read, sides=kinds))
        _, reading = throw(highest := len(style.inks))
        counts[outcome(reading)] += 1
        if outcome(reading) == OUTCOMES[2] and 0 < (face := reading.dice[leftmost(reading)].face) < highest:
            later += play_on(throw, highest, face)
    for name in OUTCOMES:
        print(f"{name}: {counts[name]} of {throws}")
    for name, count in sorted(later.items()):
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
