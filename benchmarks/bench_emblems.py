"""What becomes of a rendered die that shows an icon of TYPEFACE, which no net may have learnt from."""

from collections import Counter
from pathlib import Path

import click
import cv2
import numpy as np
from numpy.random import Generator

from tests.vision.logos import leftmost, thrown
from tests.vision.scenes import BLACK, WHITE
from vision.kinds import kinds_named
from vision.reading.nets import MODELS
from vision.reading.reading import Picture, Reading, Sides
from vision.reading.shared_reader import SharedReader
from vision.render.markings import Fonts, engraved, glyph, text_ink
from vision.render.noise import Field
from vision.render.printing import plain_printing
from vision.render.style import any_style, plain_style, printed_with, with_tile

PRIVATE_USE = range(0xE000, 0xF900)
OUTCOMES = "asked about", "left out", "read as a face, sure"


def icons_of(typeface: Path) -> list[str]:
    missing = glyph(chr(0x10FFFD), typeface, 0)
    drawn = {chr(code): glyph(chr(code), typeface, 0) for code in PRIVATE_USE}
    return [icon for icon, ink in drawn.items() if ink.any() and not np.array_equal(ink, missing)]


def thrown_with(rng: Generator, logo: Field, sides: Sides) -> Picture:
    """A d6 of any finish or a plain die of another kind, beside one that shows a number."""
    if sides == 6:
        style, size = with_tile(any_style(rng, Fonts()), 6, engraved(logo)), rng.uniform(32, 64)
    else:
        body, ink = (BLACK, WHITE) if rng.random() < 0.5 else (WHITE, BLACK)
        style = printed_with(plain_style(body, ink, sides=sides), plain_printing(sides, logo))
        size = rng.uniform(56, 68)
    return thrown(rng, style, len(style.inks), int(rng.integers(1, 6)), size)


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
    kinds = kinds_named(dice)
    for number in range(throws):
        rng = np.random.default_rng(number)
        logo = text_ink(icons[rng.integers(len(icons))], typeface, 0, rng.uniform(0.55, 0.8))
        picture = thrown_with(rng, logo, kinds[number % len(kinds)])
        counts[outcome(reader.read(picture, sides=kinds))] += 1
    for name in OUTCOMES:
        print(f"{name}: {counts[name]} of {throws}")


if __name__ == "__main__":
    main()
