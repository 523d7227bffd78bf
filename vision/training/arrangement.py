"""Where the dice of a training scene lie, and how: flat, cocked or stacked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from vision.render.markings import Fonts, any_numerals
from vision.render.noise import Field
from vision.render.printing import any_printing
from vision.render.scene import Placed, View
from vision.render.shapes import CUBE, UP, leaning, resting, turned
from vision.render.style import Style, any_finish, with_emblem
from vision.training.rows import NO_PLAIN_FACE, NOT_A_DIE, SIDE, UNJUDGED

# Under a steep camera a flat die's top faces up the picture, so of two faces the upper is taken for the top.
_EXPECTED_UP = leaning(0, -0.2) @ UP


@dataclass(frozen=True, eq=False)
class Lying:
    die: Placed
    kind: int
    under: Placed | None = None
    shows_an_emblem: bool = False


def any_view(rng: Generator) -> View:
    """Mostly overhead. A steep camera is held upright, so its dice lean towards the picture's top."""
    if rng.random() < 0.17:
        tilt, bearing = rng.uniform(20, 47), rng.normal(-90, 13)
    else:
        tilt, bearing = min(35, abs(rng.normal(0, 20))), rng.uniform(0, 360)
    slope, angle = np.tan(np.radians(tilt)), np.radians(bearing)
    return View((SIDE / 2, SIDE / 2), rng.uniform(700, 3000), (slope * np.cos(angle), slope * np.sin(angle)))


def any_dice(
    rng: Generator, styles: Sequence[Style], fonts: Fonts, size: float, view: View, emblems: float
) -> list[Lying]:
    """The dice of a scene. The last style is the main set's."""
    mixed, slope = rng.choice([0, 0.3, 1, 1]), np.hypot(*view.lean)
    # Stacks of tiny dice, or seen from the side, look too like one die to teach anything.
    stacking = rng.choice([0.1, 0.45, 0.9]) * (size > 29 and slope < 0.45)
    dice = []
    for (x, y), turn in _places(rng, size, view):
        style = styles[int(rng.integers(len(styles))) if rng.random() < mixed else -1]
        face, odd = int(rng.integers(1, 7)), rng.random()
        own_size = size * (1 if style is styles[-1] else rng.uniform(0.8, 1.04))
        die = Placed(style, x, y, own_size, resting(face, turn), cut=int(rng.integers(10_000)))
        if odd < 0.045:
            style = any_finish(rng, style, any_printing(rng, int(rng.choice([8, 10, 12, 20])), fonts))
            rotation = resting(face, turn, style.shape)
            dice.append(Lying(replace(die, style=style, rotation=rotation), NOT_A_DIE))
        elif odd > 1 - emblems:
            style = with_emblem(rng, style, face, fonts)
            dice.append(Lying(replace(die, style=style), NO_PLAIN_FACE, shows_an_emblem=True))
        elif odd > 1 - 2 * emblems:  # as many numerals, which emblems are mistaken for
            style = replace(style, marks=any_numerals(rng, fonts), painted=1)
            dice.append(Lying(replace(die, style=style), face))
        elif odd < 0.125 and slope < 0.55:
            dice.append(_cocked(rng, die, face, view))
        else:
            dice.append(Lying(die, face))
            if rng.random() < stacking:
                upper = style if rng.random() < 0.75 else styles[int(rng.integers(len(styles)))]
                dice.append(_on_top_of(rng, die, upper))
    return dice


def top_of(lying: Lying, view: View) -> tuple[int, Field]:
    """The face that an onlooker takes for the top, and where it points in the camera's frame."""
    die = lying.die
    on_table = die.style.shape.normals @ die.rotation.T
    seen = on_table @ view.at(die.x, die.y).T
    is_flat = (on_table @ UP).max() > 0.999
    index = int((on_table @ UP if is_flat else seen @ _EXPECTED_UP).argmax())
    return index + 1, seen[index]


def _places(rng: Generator, size: float, view: View) -> list[tuple[Field, float]]:
    """Where dice lie and how they are turned: apart, in heaps, or pushed flush into rows."""
    foreshortened = view.at(*view.centre)[:2, :2]
    most = int(np.clip((SIDE / size) ** 2 / 2.2, 1, 14))
    wanted, crowding = rng.integers(most // 2, most + 1) * (rng.random() > 0.14), rng.choice([0, 0.5, 0.9])
    places: list[tuple[Field, float]] = []
    for _ in range(wanted * 4):
        if len(places) == wanted:
            break
        place, turn = rng.uniform(-1, 1, 2) * max(SIDE / 2 - size * 0.45, 50), rng.uniform(0, 2 * np.pi)
        if places and rng.random() < crowding:
            other, other_turn = places[rng.integers(len(places))]
            bearing, gap = rng.uniform(0, 2 * np.pi), rng.uniform(1.15, 1.45)
            if rng.random() < 0.5:
                bearing, turn = other_turn + rng.integers(4, size=2) * np.pi / 2 + rng.normal(0, 0.05, 2)
                gap = rng.uniform(1.01, 1.1)
            place = other + np.array([np.cos(bearing), np.sin(bearing)]) * gap * size
        if np.abs(place).max() < SIDE * 0.55 and not any(
            _collide((place - other) / size, turn, other_turn) for other, other_turn in places
        ):
            places.append((place, turn))
    return [(foreshortened @ place + SIDE / 2, turn) for place, turn in places]


def _collide(apart: Field, turn: float, other_turn: float) -> bool:
    """Whether two unit squares overlap by more than their rounded corners allow."""
    angles = np.array([turn, turn + np.pi / 2, other_turn, other_turn + np.pi / 2])
    needed = 0.5 + (abs(np.cos(turn - other_turn)) + abs(np.sin(turn - other_turn))) / 2
    return bool(np.abs(apart @ np.array([np.cos(angles), np.sin(angles)])).max() < 0.15 + needed * 0.82)


def _on_top_of(rng: Generator, lower: Placed, style: Style) -> Lying:
    face, shift = int(rng.integers(1, 7)), rng.uniform(0, 0.85) ** 2 * np.exp(1j * rng.uniform(0, 2 * np.pi))
    x, y = lower.x + shift.real * lower.size, lower.y + shift.imag * lower.size
    size, rotation = lower.size * rng.uniform(1, 1.12), resting(face, rng.uniform(0, 2 * np.pi))
    return Lying(Placed(style, x, y, size, rotation, lift=1, cut=lower.cut + 1), face, under=lower)


def _cocked(rng: Generator, die: Placed, face: int, view: View) -> Lying:
    """A die that leans on something.

    It keeps a face if a flat die could look the same to some camera: only its neighbours give it away.
    """
    axis = CUBE.frames[face - 1][rng.integers(2)] * rng.choice([-1, 1]) + rng.normal(0, 0.2, 3)
    tipping = turned(die.rotation @ axis, np.radians(rng.triangular(15, 45, 45)))
    cocked = Lying(replace(die, rotation=tipping @ die.rotation), NO_PLAIN_FACE)
    face, (x, y, z) = top_of(cocked, view)
    seems = np.degrees(np.arccos(-z))
    if seems < 34 or y < -1.5 * abs(x):
        return replace(cocked, kind=face)
    return replace(cocked, kind=UNJUDGED) if seems < 37 else cocked
