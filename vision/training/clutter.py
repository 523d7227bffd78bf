"""Things that lie near dice and aren't dice."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.render import markings
from vision.render.noise import Field, any_colour, clouds, hsv, log_uniform, mix


def scatter(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    """Lay one flat thing on the picture, about as large as a die of this size."""
    things = (_coin, _coin, _print, _print, _logo, _lines, _wall, _wall, _spots, _shape, _keys)
    things[rng.integers(len(things))](rng, picture, size * log_uniform(rng, 0.6, 2), fonts)


def finger(rng: Generator, picture: Picture, size: float) -> Field:
    """Lay fingers or a pencil over the picture. Returns how much of each pixel they cover."""
    side = len(picture)
    is_pencil, bearing = rng.random() < 0.3, rng.uniform(0, 2 * np.pi)
    along, across = (
        np.array([np.cos(bearing), np.sin(bearing)]),
        np.array([-np.sin(bearing), np.cos(bearing)]),
    )
    width = size * (rng.uniform(0.3, 0.6) if is_pencil else rng.uniform(0.8, 1.3))
    tip, outline, nails = rng.uniform(0, side, 2), np.zeros((side, side), np.uint8), []
    for k in range(1 if is_pencil else rng.integers(1, 5)):
        end = tip + across * k * width * rng.uniform(1.03, 1.3) + along * size * rng.normal(0, 0.5)
        cv2.line(
            outline, _point(end), _point(end + along * side * 2), (255,), max(2, int(width)), cv2.LINE_AA
        )
        nails.append(end + along * width * 0.15)
    cover = outline.astype(np.float32) / 255
    skin = (
        any_colour(rng)
        if is_pencil
        else hsv(rng.uniform(0.01, 0.09), rng.uniform(0.2, 0.6), rng.uniform(0.3, 1))
    )
    roundness = cv2.GaussianBlur(cover, (0, 0), max(1, width / 5))
    flesh = (0.1 + 0.9 * roundness + 0.05 * clouds(rng, (side, side), 9))[..., None] * skin * 255
    for nail in nails:
        axes = (int(width * 0.38), int(width * 0.3))
        cv2.ellipse(flesh, _point(nail), axes, np.degrees(bearing), 0, 360, (skin * 200 + 55).tolist(), -1)
    picture[:] = np.clip(mix(picture * (1 - 0.4 * roundness[..., None]), flesh, cover), 0, 255)
    return cover


def _point(place: Field) -> tuple[int, int]:
    return int(place[0]), int(place[1])


def _anywhere(rng: Generator, picture: Picture) -> Field:
    return rng.uniform(0, len(picture), 2)


def _paint(rng: Generator) -> list[float]:
    return [float(level) for level in any_colour(rng) * 255]


def _stamp(rng: Generator, picture: Picture, ink: Field, paint: Field, place: Field, size: float) -> None:
    """Print a shape at any angle, `size` pixels high."""
    scale = size / len(ink)
    ink = cv2.GaussianBlur(ink, (0, 0), max(0.1, 0.35 / scale))
    middle = np.array(ink.shape[1::-1]) / 2
    move = cv2.getRotationMatrix2D(_point(middle), rng.uniform(0, 360), scale)
    move[:, 2] += place - middle
    picture[:] = mix(picture, paint * 255, cv2.warpAffine(ink, move, picture.shape[1::-1]))


def _coin(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    """A coin, a token or a button."""
    place = _anywhere(rng, picture)
    metal = hsv(rng.uniform(0.05, 0.15), rng.uniform(0, 0.6), rng.uniform(0.4, 0.95))
    metal = metal if rng.random() < 0.7 else any_colour(rng)
    cv2.circle(picture, _point(place + 1), int(size * 0.7) + 1, (metal * 70).tolist(), -1, cv2.LINE_AA)
    cv2.circle(picture, _point(place), int(size * 0.7), (metal * 255).tolist(), -1, cv2.LINE_AA)
    if rng.random() < 0.5:
        radius, line = int(size * rng.uniform(0.35, 0.62)), int(rng.choice([-1, 1, 2]))
        cv2.circle(
            picture, _point(place), radius, (metal * rng.uniform(120, 255, 3)).tolist(), line, cv2.LINE_AA
        )
    digit = markings.text_ink(str(rng.choice([1, 2, 5, 10, 50])), markings.any_font(rng, fonts), 1, 0.6)
    relief = digit if rng.random() < 0.5 else markings.emblem(rng, fonts)[..., 0]
    _stamp(rng, picture, relief, metal * rng.uniform(0.3, 0.9), place, size * 1.1)


def _print(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    font, paint = markings.any_font(rng, fonts), any_colour(rng)
    for _ in range(rng.integers(1, 4)):
        letters = rng.choice(list("112233445566780oOaegBDRSmx:.%"), rng.choice([1, 1, 3, 8]))
        glyphs = [markings.glyph(str(letter), font, 0) for letter in letters]
        tallest = max(64, *(len(glyph) for glyph in glyphs))
        word = np.hstack([np.pad(glyph, ((tallest - len(glyph) + 2, 2), (5, 5))) for glyph in glyphs])
        _stamp(
            rng, picture, word / np.float32(255), paint, _anywhere(rng, picture), size * rng.uniform(0.2, 0.9)
        )


def _logo(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    """An emblem, or the line drawing of a die's face."""
    ink = markings.emblem(rng, fonts)[..., 0]
    if rng.random() < 0.3:
        ink = markings.pip_tile(int(rng.integers(1, 7)), rng.uniform(0.1, 0.2), 0.5)[..., 0].copy()
        cv2.rectangle(ink, (1, 1), (len(ink) - 2,) * 2, (1,), int(rng.integers(1, 4)))
    _stamp(rng, picture, ink, any_colour(rng), _anywhere(rng, picture), size * 1.2)


def _lines(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    paint, line = _paint(rng), int(rng.integers(1, 5))
    for _ in range(rng.integers(1, 9)):
        axes = _point(np.exp(rng.uniform(-2, 1.5, 2)) * size + 1)
        start, end = rng.uniform(0, 360), rng.choice([360, rng.uniform(60, 300)])
        cv2.ellipse(picture, _point(_anywhere(rng, picture)), axes, start, 0, end, paint, line, cv2.LINE_AA)


def _wall(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    """A tray's wall or a sheet's corner, with a rivet or stitches."""
    place, bearing = _anywhere(rng, picture), rng.uniform(0, 2 * np.pi)
    angles = bearing + np.array([0, 0.5, 1]) * rng.choice([np.pi, np.pi / 2, 2.1, 0.4])
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    corners = np.vstack([place, place + rays * 600]).astype(np.int32)
    paint = _paint(rng) if rng.random() < 0.5 else (picture.mean((0, 1)) * rng.uniform(0.3, 1.3)).tolist()
    cv2.fillPoly(picture, [corners], paint, cv2.LINE_AA)
    cv2.polylines(picture, [corners], True, _paint(rng), int(rng.integers(1, 5)), cv2.LINE_AA)
    paint, radius = _paint(rng), max(1, int(size * rng.uniform(0.03, 0.2)))
    for k in range(rng.choice([0, 1, 1, 12])):
        spot = place + rays[1] * size * 0.6 + rays[0] * k * radius * 4
        cv2.circle(picture, _point(spot), radius, paint, -1, cv2.LINE_AA)


def _spots(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    place, paint, spread = _anywhere(rng, picture), _paint(rng), size * rng.uniform(0.3, 2)
    for _ in range(rng.integers(1, 14)):
        radius = max(1, int(size * rng.uniform(0.06, 0.16)))
        cv2.circle(picture, _point(place + rng.normal(0, spread, 2)), radius, paint, -1, cv2.LINE_AA)


def _shape(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    """A blank chip, or a triangle with numbers, as a d4 looks from above."""
    place, sides = _anywhere(rng, picture), int(rng.integers(3, 7))
    angles = np.arange(sides) * 2 * np.pi / sides + rng.uniform(0, 2)
    corners = place + np.column_stack([np.cos(angles), np.sin(angles)]) * size * rng.uniform(0.6, 1.1, 2)
    paint, ink, font = any_colour(rng), any_colour(rng), markings.any_font(rng, fonts)
    for a, b in zip(corners, np.roll(corners, 1, 0), strict=True):
        shade = (paint * rng.uniform(150 if sides == 3 else 250, 255)).tolist()
        cv2.fillPoly(picture, [np.array([a, b, place], np.int32)], shade, cv2.LINE_AA)
        if sides == 3:
            digit = markings.text_ink(str(rng.integers(1, 5)), font, 1, 0.5)
            _stamp(rng, picture, digit, ink, (a + b + place) / 3, size * 0.6)


def _keys(rng: Generator, picture: Picture, size: float, fonts: Sequence[Path]) -> None:
    """A keyboard or a keypad."""
    font, count = markings.any_font(rng, fonts), int(rng.integers(3, 6))
    legends = rng.choice(list("QWERTASDFGZXC+-.=7890135"), (count, count))
    caps = [[np.pad(1 - markings.text_ink(str(key), font, 0, 0.3), 5) for key in row] for row in legends]
    _stamp(rng, picture, np.block(caps), any_colour(rng), _anywhere(rng, picture), size * count)
