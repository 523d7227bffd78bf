"""What a die is made of."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading.reading import CUBES, Rgb, Sides
from vision.render import markings
from vision.render.markings import Fonts
from vision.render.noise import Field, any_colour, clouds, hsv, log_uniform, mix, rough
from vision.render.printing import Printing, plain_printing
from vision.render.shapes import CUBE, Shape

_SWATCH = (96, 96)
_LUMA = np.array([0.11, 0.59, 0.3], np.float32)


@dataclass(frozen=True, eq=False)
class Style:
    """A set of dice. Lengths are in half edges; colours are blue, green, red, from 0 to 1."""

    body: Field  # a swatch that each die is cut from
    inks: Field  # one colour for each face
    marks: Field
    shape: Shape
    rounding: float = 0.18  # the radius of the edges
    ball: float = 1.6  # the corners are ground down to a sphere this large; 1.73 leaves them
    dimple: float = 0.5
    gloss: float = 0.5
    polish: float = 60  # the tightness of a glint
    metallic_ink: float = 0
    rim: float = 0  # how much darker a pip's edge is than its middle
    painted: float = 1  # 0 for bare dimples
    clear: float = 0
    mirror: float = 0  # how much of the room and the floor shows in it
    metal: float = 0


def plain_style(body: Rgb, pips: Rgb, *, numerals: bool = False, sides: Sides = 6) -> Style:
    """Ordinary opaque dice."""
    cube = Style(
        body=np.full((*_SWATCH, 3), body[::-1], np.float32) / 255,
        inks=np.full((6, 3), pips[::-1], np.float32) / 255,
        marks=markings.numerals() if numerals else markings.pips(),
        shape=CUBE,
        gloss=0.3,
    )
    if sides == 6:
        return cube
    style = printed_with(cube, plain_printing(sides))
    return style if sides == "F" else replace(style, rounding=0.08, ball=style.shape.radius * 0.98)


def printed_with(style: Style, printing: Printing) -> Style:
    """Another kind of die, in the same plastic and paint."""
    inks = np.tile(style.inks[1], (len(printing.shown), 1))
    return replace(style, shape=printing.shape, marks=printing.marks, inks=inks)


def any_finish(rng: Generator, style: Style, printing: Printing) -> Style:
    """Any kind of die, of this style's stuff or of metal, with sharp edges or tumbled."""
    if "•" not in printing.shown[0]:
        style = _legible(rng, style, printing.is_ornate)
    style, radius = printed_with(style, printing), printing.shape.radius
    metal = rng.uniform(0.5, 1) * (rng.random() < 0.08)
    if printing.sides not in CUBES:
        blunt = rng.uniform(0, 0.3) ** 2 * (radius - 1) * 3 * (rng.random() < 0.6)
        style = replace(style, rounding=log_uniform(rng, 0.03, 0.3), ball=radius + 0.02 - blunt)
    return replace(
        style,
        painted=rng.uniform(0.5, 1) if rng.random() < 0.12 else 1,
        dimple=rng.uniform(0, 0.9) * (-1 if rng.random() < 0.1 + metal / 2 else 1),
        rim=style.rim * 0.4,
        gloss=style.gloss * rng.uniform(0.3, 1),
        clear=0 if metal else style.clear,
        mirror=log_uniform(rng, 0.12, 1) * (rng.random() < 0.75),
        metal=metal,
    )


def _legible(rng: Generator, style: Style, is_ornate: bool) -> Style:
    """A numeral is finer than a pip, so makers give it a calmer ground and a paint that stands out more."""
    mean = np.array(cv2.mean(style.body)[:3], np.float32)
    if rng.random() < 0.22:  # black, white and grey dice are the commonest
        grey = np.full(
            3, rng.uniform(0.03, 0.25) if rng.random() < 0.55 else rng.uniform(0.55, 1), np.float32
        )
        ink = _any_ink(rng, grey) if rng.random() < 0.7 else hsv(rng.random(), 0.9, rng.uniform(0.45, 0.9))
        return replace(style, body=_plain(grey), inks=np.tile(ink, (6, 1)), clear=0)
    ink, least = mean, 0.3 if rng.random() < 0.85 else 0.1
    while abs((ink - mean) @ _LUMA) < least:
        ink = _any_ink(rng, mean)
    spread = float(cv2.meanStdDev(style.body)[1].mean()) + 1e-6
    allowed = abs((ink - mean) @ _LUMA) * rng.uniform(0.05, 0.4) * (0.3 if is_ornate else 1)
    body = mean + (style.body - mean) * min(1, float(allowed / spread))
    return replace(style, body=body, inks=np.tile(ink, (6, 1)), clear=style.clear * (0.3 if is_ornate else 1))


def any_style(rng: Generator, fonts: Fonts) -> Style:
    """Dice as anyone might own them. The kinds that are hardest to read come more often than in life."""
    style = _mixed_style(rng, fonts)
    kinds = (_swirled, _translucent, _casino, _eastern, _common, None)
    kind = kinds[rng.choice(len(kinds), p=[0.32, 0.1, 0.05, 0.07, 0.06, 0.4])]
    style = kind(rng, style) if kind else style
    return _dimmed(rng, style) if rng.random() < 0.07 else style


def _dimmed(rng: Generator, style: Style) -> Style:
    """Pips that are worn, or so deep that a low lamp doesn't reach them."""
    worn = style.inks + (style.body.mean((0, 1)) - style.inks) * rng.uniform(0.1, 0.5)
    return replace(style, inks=worn * rng.uniform(0.6, 1))


def _gaming(rng: Generator, style: Style) -> Style:
    """Round corners and large, hollow pips."""
    return replace(
        style,
        marks=markings.gaming_pips(rng),
        rounding=rng.uniform(0.12, 0.3),
        ball=rng.uniform(1.33, 1.52),
        dimple=rng.uniform(0.4, 1),
        gloss=rng.uniform(0.2, 1.1),
        painted=1,
    )


def _swirled(rng: Generator, style: Style) -> Style:
    """Two plastics stirred together, with veins and pearl, and mostly gilded pips."""
    base = _any_plastic(rng) if rng.random() < 0.72 else hsv(rng.random(), rng.uniform(0, 0.1), 0.85)
    other = _any_plastic(rng) if rng.random() < 0.6 else base * rng.uniform(0.1, 0.6)
    swirl = _stirred(rng, rough(rng, _SWATCH, rng.uniform(8, 30), rng.uniform(1, 3)))
    body = mix(base, other, (swirl - rng.uniform(-0.2, 1)) * log_uniform(rng, 1, 5))
    if rng.random() < 0.7:  # where the two were folded over, they lie in thin layers
        layers = np.sin(_stirred(rng, clouds(rng, _SWATCH, 24, rng.uniform(1, 3))) * rng.uniform(3, 11))
        vein = other if rng.random() < 0.5 else base * 0.4 + rng.choice([0, 0.6])
        body = mix(body, vein, (layers - rng.uniform(0, 0.7)) * rng.uniform(0.5, 2))
    pearl = _stirred(rng, rough(rng, _SWATCH, log_uniform(rng, 3, 12), rng.uniform(1, 4)))
    body = np.clip(body * np.exp(pearl * rng.uniform(0.03, 0.36))[..., None], 0, 1).astype(np.float32)
    ink = _gold(rng) if rng.random() < 0.8 else _any_ink(rng, body.mean((0, 1)))
    inks = np.tile(ink, (6, 1))
    return replace(
        _gaming(rng, style),
        body=body,
        inks=inks,
        metallic_ink=rng.uniform(0.1, 0.8),
        rim=rng.uniform(0, 1),
        clear=0,
    )


def _translucent(rng: Generator, style: Style) -> Style:
    """Bright ones, whose far pips rival the near."""
    hue = rng.random() if rng.random() < 0.65 else rng.uniform(0.08, 0.3)
    body = _plain(hsv(hue, rng.uniform(0.55, 1), rng.uniform(0.6, 1)))
    white = np.full((6, 3), rng.uniform(0.85, 1), np.float32)
    return replace(_gaming(rng, style), body=body, inks=white, clear=rng.uniform(0.4, 1))


def _casino(rng: Generator, style: Style) -> Style:
    """Sharp edges and large, flush pips."""
    hue = rng.normal(0, 0.02) if rng.random() < 0.5 else rng.random()
    return replace(
        style,
        body=_plain(hsv(hue, rng.uniform(0.7, 1), rng.uniform(0.35, 0.95))),
        inks=np.full((6, 3), rng.uniform(0.85, 1), np.float32),
        marks=markings.casino_pips(rng),
        rounding=0.03,
        ball=1.75,
        dimple=0,
        gloss=rng.uniform(0, 0.4),
        painted=1,
        clear=rng.uniform(0, 0.5),
    )


def _eastern(rng: Generator, style: Style) -> Style:
    """Pale dice in the Chinese and Japanese pattern: deep pips, often red on the one and four, or bare."""
    hue = rng.uniform(0.06, 0.17) if rng.random() < 0.7 else rng.random()
    inks = np.tile(hsv(rng.uniform(0.55, 0.7), rng.uniform(0, 1), rng.uniform(0.03, 0.4)), (6, 1))
    if rng.random() < 0.5:
        inks[[0, 3]] = hsv(0, rng.uniform(0.7, 1), rng.uniform(0.5, 0.9))
    return replace(
        style,
        body=_plain(hsv(hue, rng.uniform(0, 0.35), rng.uniform(0.6, 0.95))),
        inks=inks,
        marks=markings.eastern_pips(rng),
        dimple=rng.uniform(0.6, 1.4),
        gloss=rng.uniform(0, 0.6),
        painted=rng.uniform(0, 0.3) if rng.random() < 0.3 else 1,
        clear=0,
    )


def _common(rng: Generator, style: Style) -> Style:
    """White, ivory or wooden, with dark pips."""
    return replace(
        style,
        body=_plain(hsv(rng.uniform(0.06, 0.17), rng.uniform(0, 0.65) ** 2, rng.uniform(0.55, 1))),
        inks=np.full((6, 3), rng.uniform(0.02, 0.2), np.float32),
        marks=markings.any_pips(rng),
        metallic_ink=0,
        painted=1,
        clear=0,
    )


def _plain(colour: Field) -> Field:
    return np.broadcast_to(colour, (*_SWATCH, 3)).copy()


def _mixed_style(rng: Generator, fonts: Fonts) -> Style:
    body = _any_body(rng)
    ink = _any_ink(rng, body.mean((0, 1)))
    inks = np.tile(ink, (6, 1))
    has_numerals = rng.random() < 0.3
    if not has_numerals and rng.random() < 0.12:  # a red one, and often a red four
        inks[[0, 3] if rng.random() < 0.6 else [0]] = hsv(0, rng.uniform(0.7, 1), rng.uniform(0.5, 0.9))
    elif rng.random() < 0.03:
        inks = np.array([_any_ink(rng, body.mean((0, 1))) for _ in range(6)])
    bare = not has_numerals and body.mean() > 0.5 and body.std((0, 1)).max() < 0.03 and rng.random() < 0.25
    return Style(
        body=body,
        inks=inks,
        marks=markings.any_numerals(rng, fonts) if has_numerals else markings.any_pips(rng),
        shape=CUBE,
        rounding=log_uniform(rng, 0.04, 0.36),
        ball=float(rng.choice([1.75, rng.uniform(1.45, 1.65), rng.uniform(1.33, 1.45)])),
        dimple=rng.uniform(0.7, 1.4) if bare else rng.uniform(0, 1.2),
        gloss=rng.uniform(0, 1.3),
        polish=log_uniform(rng, 10, 200),
        metallic_ink=rng.uniform(0.3, 1) * (rng.random() < 0.3),
        painted=rng.uniform(0, 0.3) if bare else 1,
        clear=rng.uniform(0.2, 0.85) * (not bare and rng.random() < 0.18),
    )


def with_emblem(rng: Generator, style: Style, face: int, fonts: Fonts) -> Style:
    return with_tile(style, face, markings.emblem(rng, fonts))


def with_tile(style: Style, face: int, tile: Field) -> Style:
    marks = style.marks.copy()
    marks[(face - 1) * markings.TILE : face * markings.TILE] = tile
    return replace(style, marks=marks, painted=1)


def _any_plastic(rng: Generator) -> Field:
    kind = rng.random()
    if kind < 0.24:
        return hsv(rng.uniform(0.06, 0.17), rng.uniform(0, 0.3), rng.uniform(0.75, 1))
    if kind < 0.36:
        return hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.04, 0.25))
    return hsv(rng.random(), rng.uniform(0.25, 1) ** 0.6, rng.uniform(0.25, 1))


def _any_body(rng: Generator) -> Field:
    base = _any_plastic(rng)
    body = _plain(base)
    if rng.random() < 0.4:
        return body
    if rng.random() < 0.62:  # two plastics swirled together
        for _ in range(rng.integers(1, 3)):
            swirl = _stirred(rng, rough(rng, _SWATCH, rng.uniform(10, 45), rng.uniform(1, 3)))
            body = mix(body, _any_plastic(rng), swirl * log_uniform(rng, 0.4, 4) + rng.uniform(-0.3, 0.5))
    if rng.random() < 0.65:  # pearl, marble or wood grain
        veins = _stirred(rng, rough(rng, _SWATCH, log_uniform(rng, 2.5, 22), log_uniform(rng, 1, 8)))
        body *= np.exp(veins * rng.uniform(0.05, 0.4))[..., None]
        body = mix(body, base * 0.4 + 0.6, (veins - 0.6) * rng.uniform(0, 0.5))
    if rng.random() < 0.3:  # speckles or glitter
        for _ in range(rng.integers(1, 3)):
            specks = clouds(rng, _SWATCH, rng.uniform(1, 3.2)) - rng.uniform(0.2, 1.6)
            body = mix(body, any_colour(rng), np.minimum(specks * 2, rng.uniform(0.4, 1)))
    return np.asarray(np.clip(body, 0, 1), np.float32)


def _stirred(rng: Generator, field: Field) -> Field:
    rows, columns = np.indices(_SWATCH, np.float32)
    x, y = (axis + clouds(rng, _SWATCH, 25) * rng.uniform(0, 9) for axis in (columns, rows))
    return cv2.remap(field, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _gold(rng: Generator) -> Field:
    return hsv(rng.uniform(0.05, 0.14), rng.uniform(0.35, 0.75), rng.uniform(0.65, 0.95))


def _any_ink(rng: Generator, body: Field) -> Field:
    """A paint that a maker would think legible on this body."""
    while True:
        kind = rng.random()
        if kind < 0.33:
            ink = hsv(rng.random(), rng.uniform(0, 0.1), rng.uniform(0.8, 1))
        elif kind < 0.63:
            ink = hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.02, 0.18))
        elif kind < 0.83:
            ink = _gold(rng)
        else:
            ink = any_colour(rng)
        if abs((ink - body) @ _LUMA) > 0.26 or np.linalg.norm(ink - body) > 0.65:
            return ink
