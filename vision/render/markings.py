"""What is cut into a die's faces: pips, numerals or emblems.

Markings are square tiles, one for each face, stacked in a column. Each pixel holds how much ink covers
it and the surface's slope across and down, which is what makes a pip a dimple that catches the light.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from vision.render.badges import badge
from vision.render.noise import Field, clouds

TILE = 64
_AXIS = (np.arange(TILE, dtype=np.float32) + 0.5) * 2 / TILE - 1
_PLACES = _AXIS[None, :] + 1j * _AXIS[:, None]
_STROKE_FONTS = (
    cv2.FONT_HERSHEY_SIMPLEX,
    cv2.FONT_HERSHEY_DUPLEX,
    cv2.FONT_HERSHEY_COMPLEX,
    cv2.FONT_HERSHEY_TRIPLEX,
    cv2.FONT_HERSHEY_SCRIPT_SIMPLEX,
)

_PICTOGRAPHS = (
    *range(0x1F300, 0x1F3B2),
    *range(0x1F400, 0x1F500),
    *range(0x1F511, 0x1F532),
    *range(0x1F680, 0x1F6B0),
)

_LIKE_DIGITS = (*("II", "III", "IV", "V", "VI") * 4, *"AABCDEFHJKMNPQRTUWXY")

Font = Path | int
"""A font file, or one of OpenCV's stroke fonts."""


@dataclass(frozen=True)
class Fonts:
    """Typefaces for numerals and print, and one of pictographs, such as Symbola, for emblems and doodles."""

    text: Sequence[Path] = ()
    symbols: Path | None = None


def pip_tile(face: int, radius: float, spacing: float, six: complex = 1 + 1j, slant: int = 1) -> Field:
    """One face's pips. Lengths are in half edges; `six` stretches the six's columns and rows."""
    diagonal, other = [slant + 1j, -slant - 1j], [slant - 1j, -slant + 1j]
    columns = [complex(x * six.real, y * six.imag) for x in (-1, 1) for y in (-1, 0, 1)]
    layouts = [[0j], diagonal, [*diagonal, 0j], diagonal + other, [*diagonal, *other, 0j], columns]
    return _dimples(np.array(layouts[face - 1], np.complex64) * spacing, radius)


def _upright_two(radius: float, spacing: float) -> Field:
    return _dimples(np.array([1j, -1j], np.complex64) * spacing, radius)


def _dimples(centres: Field, radius: float) -> Field:
    offsets = _PLACES[None] - centres[:, None, None]
    nearest = np.take_along_axis(offsets, np.abs(offsets).argmin(0)[None], 0)[0]
    ink = np.clip((radius - np.abs(nearest)) * TILE / 2.5 + 0.5, 0, 1)
    slope = -nearest / radius * ink
    return np.dstack([ink, slope.real, slope.imag]).astype(np.float32)


def pips(radius: float = 0.19, spacing: float = 0.5) -> Field:
    return np.vstack([pip_tile(face, radius, spacing) for face in range(1, 7)])


def engraved(ink: Field, bevel: float = 1.2) -> Field:
    soft = cv2.GaussianBlur(ink, (0, 0), bevel)
    return np.dstack([ink, cv2.Sobel(soft, -1, 1, 0) / 3, cv2.Sobel(soft, -1, 0, 1) / 3])


@cache
def glyph(text: str, font: Font, weight: int) -> Field:
    """The text in white, cropped to its ink."""
    if isinstance(font, Path):
        sheet = Image.new("L", (110 * len(text) + 40, 180))
        ImageDraw.Draw(sheet).text((20, 20), text, 255, ImageFont.truetype(font, 90), stroke_width=weight)
        drawn = np.asarray(sheet)
    else:
        drawn = np.zeros((180, 110 * len(text) + 40), np.uint8)
        cv2.putText(drawn, text, (20, 120), font, 3, (255,), 5 + 2 * weight, cv2.LINE_AA)
    x, y, width, height = cv2.boundingRect(drawn)
    return drawn[y : y + max(height, 1), x : x + max(width, 1)].copy()  # a typeface may lack the letter


def text_ink(text: str, font: Font, weight: int, height: float, stretch: float = 1) -> Field:
    """A tile of ink with the text at its centre, `height` of an edge high."""
    return _centred(glyph(text, font, weight), height, stretch)


def _centred(letters: Field, height: float, stretch: float = 1) -> Field:
    rows = round(TILE * height)
    columns = int(np.clip(rows * stretch * letters.shape[1] / letters.shape[0], 2, TILE * 0.8))
    ink = np.zeros((TILE, TILE), np.float32)
    top, left = (TILE - rows) // 2, (TILE - columns) // 2
    small = cv2.resize(letters, (columns, rows), interpolation=cv2.INTER_AREA)
    ink[top : top + rows, left : left + columns] = small / 255
    return ink


def any_font(rng: Generator, fonts: Fonts) -> Font:
    if fonts.text and rng.random() < 0.85:
        return fonts.text[int(rng.integers(len(fonts.text)))]
    return int(rng.choice(_STROKE_FONTS))


def any_pictograph(rng: Generator) -> str:
    return chr(_PICTOGRAPHS[rng.integers(len(_PICTOGRAPHS))])


def numerals(font: Font = cv2.FONT_HERSHEY_DUPLEX) -> Field:
    return np.vstack([engraved(text_ink(str(face), font, 2, 0.55)) for face in range(1, 7)])


def any_numerals(rng: Generator, fonts: Fonts) -> Field:
    font, weight = any_font(rng, fonts), int(rng.choice([0, 0, 1, 2, 3]))
    height, stretch = rng.uniform(0.36, 0.72), rng.uniform(0.8, 1.2)
    inks = [text_ink(str(face), font, weight, height, stretch) for face in range(1, 7)]
    foot, half = round(TILE * (0.5 + height / 2)), round(TILE * height * 0.3)
    if rng.random() < 0.25:  # a one that is a bare stroke
        inks[0][:] = 0
        inks[0][TILE - foot : foot, TILE // 2 - 2 : TILE // 2 + 1 + weight] = 1
    six = rng.random()  # many sets mark the 6 to tell it from a 9
    if six < 0.25:
        cv2.line(inks[5], (TILE // 2 - half, foot + 4), (TILE // 2 + half, foot + 4), (1,), 2)
    elif six < 0.5:
        cv2.circle(inks[5], (TILE // 2 + half + 6, foot - 2), int(rng.integers(2, 4)), (1,), -1)
    if rng.random() < 0.1:
        for ink in inks:
            cv2.rectangle(ink, (5, 5), (TILE - 6, TILE - 6), (1,), 2)
    return np.vstack([engraved(ink) for ink in inks])


def any_pips(rng: Generator) -> Field:
    spacing = rng.uniform(0.42, 0.58) if rng.random() < 0.7 else rng.uniform(0.3, 0.64)
    radius = min(spacing * 0.52, rng.uniform(0.15, 0.23) if rng.random() < 0.7 else rng.uniform(0.09, 0.29))
    six = complex(rng.uniform(0.75, 1.03), rng.uniform(1, min(1.25, 0.64 / spacing)))
    one = rng.uniform(0.25, 0.46) if rng.random() < 0.18 else radius
    slant = int(rng.choice([-1, 1]))
    tiles = [pip_tile(1, one, spacing)]
    for face in range(2, 7):
        tiles.append(pip_tile(face, radius, spacing * rng.uniform(0.92, 1.04), six, slant))
    if rng.random() < 0.1:
        tiles[1] = _upright_two(radius, spacing * rng.uniform(0.6, 1.1))
    marks = np.vstack(tiles)
    wear = rng.random()
    if wear < 0.1:  # chipped paint
        marks[..., 0] *= np.clip(1.1 + 0.5 * clouds(rng, (6 * TILE, TILE), rng.uniform(3, 20)), 0.15, 1)
    elif wear < 0.16:  # rings
        marks[..., 0] *= np.clip(np.hypot(marks[..., 1], marks[..., 2]) * 5 - rng.uniform(1, 2.2), 0, 1)
    return marks


def gaming_pips(rng: Generator) -> Field:
    """Pips so large that a six's all but touch."""
    radius, spacing = rng.uniform(0.2, 0.275), rng.uniform(0.42, 0.52)
    six, slant = complex(rng.uniform(0.85, 1), max(1, 2.03 * radius / spacing)), int(rng.choice([-1, 1]))
    return np.vstack([pip_tile(face, radius, spacing, six, slant) for face in range(1, 7)])


def eastern_pips(rng: Generator) -> Field:
    """A large one, an upright two, and the rest close together."""
    radius, spacing = rng.uniform(0.15, 0.23), rng.uniform(0.36, 0.48)
    six = complex(rng.uniform(0.7, 0.9), rng.uniform(1.1, 1.3))
    return np.vstack(
        [
            pip_tile(1, rng.uniform(0.2, 0.48), spacing),
            _upright_two(radius * rng.uniform(1, 1.25), rng.uniform(0.28, 0.48)),
            pip_tile(3, radius, spacing),
            pip_tile(4, radius * rng.uniform(1, 1.15), spacing * rng.uniform(0.8, 1)),
            pip_tile(5, radius, spacing),
            pip_tile(6, radius, spacing, six),
        ]
    )


def casino_pips(rng: Generator) -> Field:
    """Large pips far apart, a serial number between the six's columns, and a name on the one and two."""
    radius, spacing = rng.uniform(0.2, 0.28), rng.uniform(0.5, 0.6)
    tiles = [pip_tile(face, radius, spacing) for face in range(1, 7)]
    font, foil = int(rng.choice(_STROKE_FONTS)), rng.uniform(0.4, 1)
    serial = text_ink(f"{rng.integers(1000):03}", font, int(rng.integers(2)), rng.uniform(0.14, 0.26))
    name = text_ink("".join(rng.choice(list("ACEILNORST"), 7)), font, 0, rng.uniform(0.08, 0.14))
    ring = np.abs(np.abs(_PLACES) - rng.uniform(0.6, 0.97)) < 0.025
    names = np.roll(name, 18, 0) + np.roll(name, -18, 0)
    for face, ink, chance in ((6, np.rot90(serial), 0.7), (2, name, 0.4), (1, names, 0.4), (1, ring, 0.3)):
        if rng.random() < chance:
            tiles[face - 1][..., 0] = np.maximum(tiles[face - 1][..., 0], ink * foil)
    return np.vstack(tiles)


def _device(rng: Generator, fonts: Fonts, symbols: Path) -> Field:
    """A letter or a Roman numeral, a pictograph, or a badge made of several."""

    def pictograph() -> Field:
        return glyph(any_pictograph(rng), symbols, int(rng.integers(3)))

    if rng.random() < 0.2:
        text, font = str(rng.choice(_LIKE_DIGITS)), any_font(rng, fonts)
        return text_ink(text, font, int(rng.integers(3)), rng.uniform(0.35, 0.7))
    return _centred(badge(rng, pictograph) if rng.random() < 0.7 else pictograph(), rng.uniform(0.45, 0.85))


def emblem(rng: Generator, fonts: Fonts) -> Field:
    """A logo in place of a number: a device, a word, a star, or a mirrored blot such as a skull."""
    if fonts.symbols and rng.random() < 0.75:
        return engraved(_device(rng, fonts, fonts.symbols))
    kind = rng.random()
    if kind < 0.2:
        word = "".join(rng.choice(list("ACDEHKMNPRTVWXY&#"), rng.integers(1, 6)))
        return engraved(text_ink(word, any_font(rng, fonts), 1, rng.uniform(0.5, 0.7) / len(word) ** 0.5))
    reach = np.abs(_PLACES) / rng.uniform(0.55, 0.85)
    if kind < 0.4:
        shape = 0.7 + 0.3 * np.cos(np.angle(_PLACES) * rng.integers(3, 9)) - reach
    else:
        blot = clouds(rng, (TILE, TILE), rng.uniform(4, 11))
        shape = np.minimum(rng.uniform(0.1, 0.9) + (blot + blot[:, ::-1]) / 2 - reach**4, 3 - 3 * reach)
    return engraved(np.clip(shape * 10, 0, 1).astype(np.float32))
