"""Things that lie near dice and aren't dice."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading.reading import Picture
from vision.render import markings
from vision.render.backdrop import any_surface, to_picture
from vision.render.markings import Fonts
from vision.render.noise import Field, any_colour, clouds, hsv, log_uniform, mix
from vision.render.scene import Placed


def scatter(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    """Lay one flat thing on the picture, about as large as a die of this size."""
    rare = (_logo, _lines, _spots, _shape, _tray, _grille)
    things = (*rare, *(_coin, _print, _wall, _keys, _doodles, _gadget) * 2)
    things[rng.integers(len(things))](rng, picture, size * log_uniform(rng, 0.6, 2), fonts)


def finger(rng: Generator, picture: Picture, size: float, near: Field) -> Field:
    """Lay fingers or a pencil up to about that place. Returns how much of each pixel they cover."""
    side = len(picture)
    is_pencil, bearing = rng.random() < 0.3, rng.uniform(0, 2 * np.pi)
    along, across = (
        np.array([np.cos(bearing), np.sin(bearing)]),
        np.array([-np.sin(bearing), np.cos(bearing)]),
    )
    width = size * (rng.uniform(0.3, 0.6) if is_pencil else rng.uniform(0.8, 1.3))
    tip = near + along * (width / 2 + size * rng.uniform(0, 0.5))
    outline, nails = np.zeros((side, side), np.uint8), []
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


def lay(rng: Generator, picture: Picture, size: float, prop: Picture) -> None:
    """Lay the cut-out of some object on the picture, with its shadow."""
    scale = size * log_uniform(rng, 1, 5) / len(prop)
    small = cv2.resize(prop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    middle = np.array(small.shape[1::-1]) / 2
    move = cv2.getRotationMatrix2D(_point(middle), rng.uniform(0, 360), 1)
    move[:, 2] += _anywhere(rng, picture) - middle
    placed = cv2.warpAffine(small, move, picture.shape[1::-1])
    cover = placed[..., 3] / np.float32(255)
    move = np.column_stack([np.eye(2), rng.normal(0, size * 0.1, 2)])
    shadow = cv2.blur(cv2.warpAffine(cover, move, picture.shape[1::-1]), (5, 5)) * rng.uniform(0, 0.6)
    paint = placed[..., rng.permutation(3)] * np.float32(rng.uniform(0.4, 1))
    picture[:] = mix(picture * (1 - shadow[..., None]), paint, cover)


def lay_under(rng: Generator, picture: Picture, die: Placed, fonts: Fonts) -> None:
    """Lay a coaster, a card or a grille where this die will be, which mustn't pass for a second die."""
    side = round(min(die.size, len(picture) / 3) * rng.uniform(1.35, 3))
    thing = cv2.resize(any_surface(rng, 96), (side, side), interpolation=cv2.INTER_AREA)
    if rng.random() < 0.45:
        thing = _perforated(rng, side, die.size * rng.uniform(0.15, 0.6))
    for draw in rng.choice(2, rng.integers(2)):
        (_grille, scatter)[draw](rng, thing, side * rng.uniform(0.3, 0.8), fonts)
    cover = np.full((side, side), 0 if rng.random() < 0.5 else 255, np.uint8)  # round or square
    cv2.circle(cover, (side // 2, side // 2), side // 2, (255,), -1, cv2.LINE_AA)
    move = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    move[:, 2] += np.array([die.x, die.y]) + rng.normal(0, 0.2, 2) * die.size - side / 2
    placed = cv2.warpAffine(np.dstack([thing, cover]), move, picture.shape[1::-1])
    picture[:] = mix(picture, placed[..., :3].astype(np.float32), placed[..., 3] / np.float32(255))


def lay_cells(rng: Generator, picture: Picture, size: float) -> None:
    """Lay faint bars across the picture, as of tiles or a clear box, whose edges rival a pale die's."""
    bars, turn = picture.copy(), np.exp(1j * rng.uniform(0, np.pi))
    for _ in range(rng.integers(3, 12)):
        middle, along = complex(*_anywhere(rng, picture)), turn * rng.choice([1, 1j]) * len(picture)
        start, end = ((round(point.real), round(point.imag)) for point in (middle - along, middle + along))
        paint = np.array(cv2.mean(picture)[:3]) * rng.uniform(0.65, 1.35)
        cv2.line(bars, start, end, paint.tolist(), int(size * log_uniform(rng, 0.02, 0.9)) + 1, cv2.LINE_AA)
    cv2.addWeighted(picture, 0.3, bars, 0.7, 0, picture)


def _perforated(rng: Generator, side: int, pitch: float) -> Picture:
    """A mesh or a punched plate, whose holes could pass for pips."""
    x, y = (
        np.cos(axis * 6.28 / pitch / rng.uniform(1, 1.4)) for axis in np.indices((side, side), np.float32)
    )
    holes = np.minimum(x, y) if rng.random() < 0.6 else (x + y) / 2
    plate, below = any_colour(rng) * 0.4 + 0.6, any_colour(rng) * 0.25
    colours = (plate, below) if rng.random() < 0.7 else (below, plate)
    return to_picture(mix(*colours, (holes - rng.uniform(-0.8, 0.2)) * pitch / 4))


def _point(place: Field) -> tuple[int, int]:
    return int(place[0]), int(place[1])


def _anywhere(rng: Generator, picture: Picture) -> Field:
    return rng.uniform(0, len(picture), 2)


def _paint(rng: Generator) -> list[float]:
    return [float(level) for level in any_colour(rng) * 255]


def _stamp(rng: Generator, picture: Picture, ink: Field, paint: Field, place: Field, size: float) -> None:
    _stamp_layers(rng, picture, [(ink, paint)], place, size)


def _stamp_layers(
    rng: Generator, picture: Picture, layers: Sequence[tuple[Field, Field]], place: Field, size: float
) -> None:
    """Print shapes, each in its paint, over each other at any angle, `size` pixels high."""
    middle = np.array(layers[0][0].shape[1::-1]) / 2
    scale = size / 2 / middle[1]
    move = cv2.getRotationMatrix2D(_point(middle), rng.uniform(0, 360), scale)
    move[:, 2] += place - middle
    for ink, paint in layers:
        share = cv2.warpAffine(
            cv2.GaussianBlur(ink, (0, 0), max(0.1, 0.35 / scale)), move, picture.shape[1::-1]
        )
        coat = np.full_like(picture, np.minimum(paint, 1) * 255)
        picture[:] = cv2.blendLinear(picture, coat, 1 - share, share)


def _coin(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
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


def _print(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    font, paint = markings.any_font(rng, fonts), any_colour(rng)
    for _ in range(rng.integers(1, 4)):
        letters = rng.choice(list("112233445566780oOaegBDRSmx:.%"), rng.choice([1, 1, 3, 8]))
        glyphs = [markings.glyph(str(letter), font, 0) for letter in letters]
        tallest = max(64, *(len(glyph) for glyph in glyphs))
        word = np.hstack([np.pad(glyph, ((tallest - len(glyph) + 2, 2), (5, 5))) for glyph in glyphs])
        _stamp(
            rng, picture, word / np.float32(255), paint, _anywhere(rng, picture), size * rng.uniform(0.2, 0.9)
        )


def _logo(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    """An emblem, or the line drawing of a die's face."""
    ink = markings.emblem(rng, fonts)[..., 0]
    if rng.random() < 0.3:
        ink = markings.pip_tile(int(rng.integers(1, 7)), rng.uniform(0.1, 0.2), 0.5)[..., 0].copy()
        cv2.rectangle(ink, (1, 1), (len(ink) - 2,) * 2, (1,), int(rng.integers(1, 4)))
    _stamp(rng, picture, ink, any_colour(rng), _anywhere(rng, picture), size * 1.2)


def _lines(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    paint, line = _paint(rng), int(rng.integers(1, 5))
    for _ in range(rng.integers(1, 9)):
        axes = _point(np.exp(rng.uniform(-2, 1.5, 2)) * size + 1)
        start, end = rng.uniform(0, 360), rng.choice([360, rng.uniform(60, 300)])
        cv2.ellipse(picture, _point(_anywhere(rng, picture)), axes, start, 0, end, paint, line, cv2.LINE_AA)


def _wall(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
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


def _spots(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    place, paint, spread = _anywhere(rng, picture), _paint(rng), size * rng.uniform(0.3, 2)
    for _ in range(rng.integers(1, 14)):
        radius = max(1, int(size * rng.uniform(0.06, 0.16)))
        cv2.circle(picture, _point(place + rng.normal(0, spread, 2)), radius, paint, -1, cv2.LINE_AA)


def _shape(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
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


def _keys(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    """A keyboard or a keypad."""
    font, count, gap = markings.any_font(rng, fonts), int(rng.integers(3, 7)), int(rng.integers(3, 11))
    cap, legend = any_colour(rng) * rng.choice([0.3, 1]), any_colour(rng) * 0.5 + 0.5
    between = cap * rng.uniform(0, 1.5)
    if rng.random() < 0.4:  # lit from behind
        cap, legend = (
            hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.03, 0.3)),
            hsv(rng.random(), rng.random(), 0.9),
        )
        between = legend * rng.uniform(0, 0.6) ** 2
    height, nudge = rng.uniform(0.2, 0.4), rng.integers(-17, 18, 2) * rng.integers(2)
    words = [*"QWERTYUIOPASDFGHJKLZXCVBNM+-.:=7890135", "ctrl", "alt", "option", "shift", "fn"]
    rows = [
        np.hstack(
            [_key(markings.text_ink(word, font, 0, height), nudge, gap) for word in rng.choice(words, count)]
        )
        for _ in range(count)
    ]
    board = np.vstack([np.roll(row, 20 * n, 1) for n, row in enumerate(rows)])
    caps = cv2.GaussianBlur(board[..., 0], (0, 0), rng.uniform(1, 4))
    layers = [(np.ones_like(caps), between), (caps, cap), (board[..., 1], legend)]
    _stamp_layers(rng, picture, layers, _anywhere(rng, picture), size * count)


def _key(legend: Field, nudge: Field, gap: int) -> Field:
    return np.dstack([np.pad(np.ones_like(legend), gap), np.pad(np.roll(legend, nudge, (0, 1)), gap)])


def _doodles(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    """Line drawings, as on a tablecloth or a play mat."""
    paint = any_colour(rng) * rng.choice([0.2, 1])
    for _ in range(rng.integers(2, 9)):
        if fonts.symbols:
            drawing = markings.glyph(markings.any_pictograph(rng), fonts.symbols, int(rng.integers(2)))
            ink = np.pad(drawing, 4) / np.float32(255)
        else:
            ink = markings.emblem(rng, fonts)[..., 0]
        if rng.random() < 0.4:
            ink = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((3, 3)))
        _stamp(rng, picture, ink, paint, _anywhere(rng, picture), size * rng.uniform(0.8, 2.2))


def _gadget(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    """Something long and made, such as a plug, a lighter or a key: joined boxes with holes and ridges."""
    layers, left = [], 6
    for _ in range(rng.integers(2, 4)):
        box, detail = np.zeros((2, 80, 300), np.float32)
        length, half = int(rng.uniform(40, 95)), int(rng.uniform(20, 34))
        box[40 - half : 40 + half, left : left + length] = 1
        if rng.random() < 0.3:
            detail[:, :: rng.integers(5, 14)] = 1
        hole, high = left + int(length * rng.uniform(0.3, 0.7)), int(rng.integers(6, 13))
        for row in rng.choice([20, 34, 48], rng.integers(3), replace=False):
            cv2.rectangle(detail, (hole, int(row), 10, high), (1,), int(rng.choice([-1, 2])))
        paint = any_colour(rng)
        shadow = cv2.blur(np.roll(box, rng.integers(-5, 6), 0), (7, 7)) * 0.6
        layers += [
            (shadow, paint * 0),
            (box, paint),
            (cv2.dilate(detail, np.ones((1, 3))) * box, paint * 0.3),
        ]
        left += length
    _stamp_layers(rng, picture, layers, _anywhere(rng, picture), size * 1.3)


def _tray(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    """A whole tray or sheet from far off, whose dice could pass for pips."""
    place, turn, shape = _anywhere(rng, picture), rng.uniform(0, 90), rng.uniform(1, 1.6, 2) * size
    outline = cv2.boxPoints((_point(place), _point(shape), turn)).astype(np.int32)
    cv2.fillPoly(picture, [outline], _paint(rng), cv2.LINE_AA)
    if rng.random() < 0.6:
        cv2.polylines(picture, [outline], True, _paint(rng), int(size * 0.06) + 1, cv2.LINE_AA)
    paint, edge = _paint(rng), min(9, size * rng.uniform(0.1, 0.2))
    for _ in range(rng.integers(2, 7)):
        spot = place + rng.uniform(-0.4, 0.4, 2) * size
        corners = cv2.boxPoints((spot.tolist(), (edge, edge), rng.uniform(0, 90))) * 16
        own = paint if rng.random() < 0.75 else _paint(rng)
        cv2.fillPoly(picture, [corners.astype(np.int32)], own, cv2.LINE_AA, 4)


def _grille(rng: Generator, picture: Picture, size: float, fonts: Fonts) -> None:
    """The rings and bars of a cup, a cage or a fan, large enough for dice to lie on."""
    bars = np.zeros((200, 200), np.float32)
    pitch, line = int(rng.integers(6, 22)), int(rng.integers(2, 5))
    for start in range(line):
        bars[start::pitch] = 1
        bars[:, start :: pitch * int(rng.integers(1, 4))] = 1
    bars *= cv2.circle(np.zeros_like(bars), (100, 100), int(rng.integers(40, 95)), (1,), -1)
    for radius in rng.integers(5, 96, 4):
        cv2.circle(bars, (100, 100), int(radius), (1,), int(rng.integers(2, 8)))
    disc = cv2.circle(np.zeros_like(bars), (100, 100), 98, (1,), -1)
    dark, light = any_colour(rng) * 0.3, any_colour(rng) * 0.5 + 0.5
    layers = [(disc, dark), (bars, light)] if rng.random() < 0.6 else [(disc, light), (bars, dark)]
    _stamp_layers(rng, picture, layers, _anywhere(rng, picture), size * 4)
