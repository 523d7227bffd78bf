"""What real rooms and cameras do to a throw, each by name."""

import cmath
import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from vision.reading.reading import Picture
from vision.simulation.hand import SKIN, DrawnHand, draw_hand
from vision.simulation.nuisances import swayed
from vision.simulation.photo import BEGINS, PhotoThrow, Still

FPS = 15
LENGTH = 1.9  # seconds
_GRID = (48, 64)  # on which smooth light is worked out
_WALLS = (70, 110, 160), (40, 60, 95), (150, 190, 215), (30, 30, 30), (225, 228, 230), (40, 40, 130)

Film = Callable[[float], Picture]
"""The picture at so many seconds."""


class Footage:
    """One photo thrown under one condition. `camera` maps the photo's pixels to a frame's."""

    def __init__(self, photo: Still, condition: str, rng: Generator) -> None:
        self.photo, self.rng = photo, rng
        dice = [die for die in photo.dice if die.face is not None]
        count = int(rng.integers(1, len(dice))) if condition == "earlier_dice" and dice[1:] else len(dice)
        self.throw = PhotoThrow(photo, [dice[index] for index in rng.permutation(len(dice))[:count]], rng)
        self.camera: Callable[[float], NDArray[Any]] = lambda _: np.eye(2, 3)
        self.times = [index / FPS for index in range(round(LENGTH * FPS))]
        noise = rng.normal(128.5, 2.5, (200, 200, 3)).astype(np.uint8)
        self._noise = np.tile(noise, (photo.height // 200 + 2, photo.width // 200 + 1, 1))[:, : photo.width]
        self._film = (CONDITIONS | HIDING)[condition](self)

    def frames(self) -> Iterator[tuple[Picture, float]]:
        return ((self._film(t), t) for t in self.times)

    def noisy(self, picture: Picture) -> Picture:
        start = self.rng.integers(200)
        return cv2.addWeighted(picture, 1, self._noise[start : start + len(picture)], 1, -128)

    def lit(self, gain: Callable[[float], NDArray[Any]]) -> Film:
        """The throw under a light that is given on a coarse grid, in one channel or three."""

        def film(t: float) -> Picture:
            coarse = np.clip(np.atleast_3d(gain(t)) * np.ones(3) * 100, 0, 255).astype(np.uint8)
            light = cv2.resize(coarse, (self.photo.width, self.photo.height))
            return self.noisy(cv2.multiply(self.throw.frame(t), light, scale=0.01))

        return film


def _plain(footage: Footage) -> Film:
    return lambda t: footage.noisy(footage.throw.frame(t))


def _shadows(footage: Footage, lamps: int) -> Film:
    """A low lamp gives each die a shadow four edges long, soft or nearly hard."""
    photo, rng = footage.photo, footage.rng
    scale, first = 12 / photo.edge, rng.uniform(0, math.tau)
    ways = [cmath.rect(4 * photo.edge, first + lamp * rng.uniform(1, 2.5)) for lamp in range(lamps)]
    depth, softness = rng.uniform(0.4, 0.75) / lamps**0.5, rng.uniform(0.7, 2.5)

    def pixel(place: complex) -> tuple[int, int]:
        return round(place.real * scale), round(place.imag * scale)

    @lru_cache(1)
    def light(places: tuple[complex, ...]) -> NDArray[Any]:
        gain = np.ones(pixel(complex(photo.height, photo.width)), np.float32)
        for way in ways:
            shadow: NDArray[Any] = np.zeros_like(gain)
            for place in places:
                cv2.line(shadow, pixel(place), pixel(place + way), (1,), 13)
            shadow = cv2.GaussianBlur(shadow, (0, 0), softness)
            for place in places:
                cv2.circle(shadow, pixel(place), 8, (0,), cv2.FILLED)  # the tops of dice stay in the light
            gain *= 1 - depth * shadow
        return gain

    return footage.lit(lambda t: light(tuple(footage.throw.places(t))))


def _passing_shadow(footage: Footage) -> Film:
    rng = footage.rng
    down, across = np.indices(_GRID) / 64
    along = ((across - 0.5 + 1j * (down - 0.4)) * cmath.rect(1, rng.uniform(0, math.tau))).real
    middle, speed, depth = rng.uniform(0.6, 1.3), rng.uniform(0.6, 1.6), rng.uniform(0.35, 0.6)
    blur = rng.uniform(0.03, 0.1)
    return footage.lit(
        lambda t: 1 - depth / 2 * (1 + np.tanh((0.2 - abs(along - (t - middle) * speed)) / blur))
    )


def _blinds(footage: Footage) -> Film:
    """Sun between slats, three times as bright as their shade, in 4 to 11 hard stripes."""
    down, across = np.indices((150, 200)) / 200
    along = ((across + 1j * down) * cmath.rect(1, footage.rng.uniform(0, math.tau))).real
    light = 0.85 + 0.45 * np.tanh(5 * np.sin(along * footage.rng.uniform(25, 70)))
    return footage.lit(lambda _: light)


def _leaves(footage: Footage) -> Film:
    """Patches of sun, twice as bright as the shade, that sway in the wind."""
    rng = footage.rng
    gaps = cv2.GaussianBlur(rng.standard_normal((80, 104), np.float32), (0, 0), rng.uniform(2.5, 6))
    light = 0.85 + 0.3 * np.tanh(2 * gaps / gaps.std())
    rates, reach = rng.uniform(1, 4, 2), rng.uniform(0.5, 2.5)
    return footage.lit(
        lambda t: cv2.getRectSubPix(light, (96, 72), ((52, 40) + reach * np.sin(rates * t)).tolist())
    )


def _moving_camera(footage: Footage, drift: float, shake: float) -> Film:
    """`drift` and `shake` are shares of the picture's long side: in a second, and either way."""
    photo, rng = footage.photo, footage.rng
    size, way = (photo.width, photo.height), cmath.rect(drift, rng.uniform(0, math.tau))
    rates, phases = rng.uniform((2, 8), (5, 16), (4, 2)), rng.uniform(0, math.tau, (4, 2))

    def camera(t: float) -> NDArray[Any]:
        x, y, turn, zoom = np.sin(rates * t + phases) @ (shake, shake / 5)
        return swayed(size, x + way.real * (t - 1), y + way.imag * (t - 1), turn, zoom)

    footage.camera = camera
    return lambda t: footage.noisy(
        cv2.warpAffine(footage.throw.frame(t), camera(t), size, borderMode=cv2.BORDER_REPLICATE)
    )


def _auto_exposure(footage: Footage) -> Film:
    """Exposure and white balance start to hunt when the dice come in."""
    swing, rate = (
        footage.rng.choice([-0.4, 0.3]) + footage.rng.uniform(-0.15, 0.15, (1, 1, 3)),
        footage.rng.uniform(2, 6),
    )
    return footage.lit(lambda t: np.exp(swing * math.sin(rate * max(0, t - BEGINS))))


def _flicker(footage: Footage) -> Film:
    """Mains light under a rolling shutter: bands that crawl, and a beat in the whole picture."""
    rows = np.linspace(0, math.tau * footage.rng.uniform(1.5, 5), _GRID[0])[:, None]
    crawl, beat = footage.rng.uniform(5, 40, 2)
    return footage.lit(lambda t: 1 + 0.12 * np.sin(rows + crawl * t) + 0.08 * math.sin(beat * t))


def _led_glow(footage: Footage) -> Film:
    """The last roll's LED still flashes in a corner."""
    rng = footage.rng
    down, across = np.indices(_GRID) - (rng.integers(2, size=2) * _GRID)[:, None, None]
    colour = rng.permutation([1.2, rng.choice([0, 0.8]), 0])
    glow, phase = colour / (1 + (down**2 + across**2) / 600)[..., None], rng.uniform(0, 0.4)
    return footage.lit(lambda t: 1 + glow * ((t + phase) % 0.4 < 0.25))


def _uneven_frames(footage: Footage) -> Film:
    """A webcam in dim light: each picture comes twice, and one frame in five is lost."""
    footage.times = [t for t in footage.times if not t or footage.rng.random() > 0.2]
    film = lru_cache(1)(_plain(footage))
    return lambda t: film(round(t * FPS) // 2 * 2 / FPS)


def _compression(footage: Footage) -> Film:
    film, quality = _plain(footage), [cv2.IMWRITE_JPEG_QUALITY, int(footage.rng.integers(12, 26))]
    return lambda t: cv2.imdecode(cv2.imencode(".jpg", film(t), quality)[1], cv2.IMREAD_COLOR)


def _focus_hunting(footage: Footage) -> Film:
    """The throw sends the autofocus searching, until 0.2 to 0.8 s after the dice have stopped."""
    most, until = footage.rng.uniform(0.05, 0.14) * footage.photo.edge, footage.rng.uniform(1, 1.6)
    footage.times = [index / FPS for index in range(round((until + 1.2) * FPS))]

    def film(t: float) -> Picture:
        blur = most * math.sin(math.pi * np.interp(t, (BEGINS, until), (0, 1))) ** 0.5
        return footage.noisy(cv2.GaussianBlur(footage.throw.frame(t), (0, 0), max(0.1, blur)))

    return film


def _hand_stays(footage: Footage) -> Film:
    """It sways as far into the picture as the dice leave room, from the first frame or from the throw."""
    photo, rng = footage.photo, footage.rng
    edge = min(photo.edge, min(photo.width, photo.height) / 9)
    choices = []
    for turns in range(4):
        height, width = np.rot90(photo.picture, turns).shape[:2]
        middle, centre = complex(photo.width, photo.height) / 2, complex(width, height) / 2
        dice = [(complex(die.x, die.y) - middle) * (-1j) ** turns + centre for die in photo.dice]
        for x in rng.uniform(0.15, 0.85, 5) * width:
            lowest = max((at.imag for at in dice if abs(at.real - x) < 4 * edge + photo.edge), default=0)
            y = max(lowest + 5 * edge + photo.edge, height - 2 * edge)
            choices.append((y - height, turns, x, y))
    _, turns, x, y = min(choices)
    comes, rates = rng.choice([-1, BEGINS - 0.2]), rng.uniform(2, 9, 2)
    shade = rng.uniform(0.45, 1.1)
    skin = round(SKIN[0] * shade), round(SKIN[1] * shade**1.2), round(SKIN[2] * shade**1.3)

    def film(t: float) -> Picture:
        across, down = 0.25 * edge * np.sin(rates * t)
        hand = DrawnHand(x + across, y + down + 9 * edge * np.clip(1 - (t - comes) / 0.3, 0, 1), spread=0.6)
        picture = draw_hand(_turned(footage.throw.frame(t), turns), hand, edge, skin)
        return footage.noisy(_turned(picture, -turns))

    return film


def _near_wall(footage: Footage) -> Film:
    """The camera is propped outside the tray, whose wall hides 10% to 60% of the nearest die's top."""
    photo, rng = footage.photo, footage.rng
    way = cmath.rect(1, rng.uniform(0, math.tau))
    down, across = np.indices((photo.height, photo.width), np.float32)
    nearest = max((complex(die.x, die.y) * way).real for die in photo.dice)
    edges = (across * way.real - down * way.imag - nearest) / photo.edge - rng.uniform(-0.1, 0.4)
    shade = np.where(edges < rng.uniform(0.15, 0.6), 1, rng.uniform(0.6, 0.9)) + 0.04 * np.sin(19 * edges)
    wall = np.minimum(shade[..., None] * _WALLS[rng.integers(len(_WALLS))], 255).astype(np.uint8)
    share = np.clip(edges * photo.edge / 2 + 0.5, 0, 1).astype(np.float32)
    return lambda t: footage.noisy(cv2.blendLinear(wall, footage.throw.frame(t), share, 1 - share))


def _turned(picture: Picture, quarters: int) -> Picture:
    ways = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
    return cv2.rotate(picture, ways[quarters % 4]) if quarters else picture


CONDITIONS: dict[str, Callable[[Footage], Film]] = {
    "plain": _plain,
    "long_shadows": partial(_shadows, lamps=1),
    "crossing_shadows": partial(_shadows, lamps=2),
    "passing_shadow": _passing_shadow,
    "blinds": _blinds,
    "leaves": _leaves,
    "drift": partial(_moving_camera, drift=0.025, shake=0),
    "hand_held": partial(_moving_camera, drift=0.01, shake=0.008),
    "auto_exposure": _auto_exposure,
    "flicker": _flicker,
    "led_glow": _led_glow,
    "uneven_frames": _uneven_frames,
    "compression": _compression,
    "focus_hunting": _focus_hunting,
    "earlier_dice": _plain,
    "hand_stays": _hand_stays,
}
HIDING = {"near_wall": _near_wall}  # a part of a die, so that a question is the best that can come of it
