"""The simulated tray and its camera: draws one moment as a frame."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading.reading import Picture, Rgb
from vision.render.backdrop import felt
from vision.render.noise import clouds
from vision.render.scene import Placed, View, draw_dice, draw_die, draw_shadow
from vision.render.solid import Light
from vision.simulation.hand import SKIN, DrawnHand, draw_hand

Gain = tuple[float, float, float]
"""Red, green and blue."""

EXPOSURE = 1 / 120  # seconds, for the blur of a moving die
NOISE = 3  # levels of 255
DRIFT = 0.05  # of the exposure, up and down every few seconds


@dataclass(frozen=True)
class Flying:
    """A die in motion, with its speed across and down in pixels a second."""

    die: Placed
    speed: tuple[float, float] = (0, 0)


@dataclass(frozen=True)
class Moment:
    """`shown` dice lie on the open hand. `glow` is an LED in a corner; `jolt` shifts the whole picture."""

    lying: tuple[Placed, ...] = ()
    flying: tuple[Flying, ...] = ()
    hand: DrawnHand | None = None
    shown: tuple[Placed, ...] = ()
    light: Gain = (1, 1, 1)
    glow: Gain | None = None
    jolt: tuple[float, float] = (0, 0)


class Stage:
    def __init__(
        self,
        rng: Generator,
        size: tuple[int, int] = (640, 480),
        edge: float = 44,
        floor: Picture | None = None,
        skin: Rgb = SKIN,
    ) -> None:
        self.rng, self.edge = rng, edge
        self.width, self.height = size
        self._skin = skin
        self.rim = _rim(self.width)
        self._floor = walled(rng, felt(rng, *size)) if floor is None else floor
        self.view = View((self.width / 2, self.height / 2), focal=1.6 * self.width)
        self.light = Light()
        self._lying: tuple[Placed, ...] = ()
        self._at_rest = self._floor
        noise = rng.standard_normal((self.height + 64, self.width, 3), np.float32) * NOISE
        self._noise = np.rint(noise + 128).astype(np.uint8)

    def frame(self, moment: Moment, t: float) -> Picture:
        if moment.lying != self._lying:
            self._lying = moment.lying
            self._at_rest = draw_dice(self._floor, moment.lying, self.view, self.light)
        picture = self._at_rest.copy() if moment.flying else self._at_rest
        for flying in moment.flying:
            draw_shadow(picture, flying.die, self.view, self.light)
        for flying in moment.flying:
            draw_die(picture, flying.die, self.view, self.light)
            _blur(picture, flying)
        if moment.hand:
            picture = draw_hand(picture, moment.hand, self.edge, self._skin)
        if moment.shown:
            picture = draw_dice(picture, moment.shown, self.view, self.light)
        return self._filmed(picture, moment, t)

    def _filmed(self, picture: Picture, moment: Moment, t: float) -> Picture:
        if moment.jolt != (0, 0):
            shift = np.array([[1, 0, moment.jolt[0]], [0, 1, moment.jolt[1]]], np.float32)
            picture = cv2.warpAffine(picture, shift, (self.width, self.height), borderMode=cv2.BORDER_REFLECT)
        if moment.glow:
            lit = 1 + self._falloff * np.array(moment.glow[::-1], np.float32)
            picture = cv2.multiply(picture, cv2.resize(lit, (self.width, self.height)), dtype=cv2.CV_8U)
        if moment.light != (1, 1, 1):
            picture = cv2.transform(picture, np.diag(moment.light[::-1]))
        exposure, start = 1 + DRIFT * math.sin(t * 1.3), self.rng.integers(64)
        return cv2.addWeighted(picture, exposure, self._noise[start : start + self.height], 1, -128)

    @cached_property
    def _falloff(self) -> Picture:
        down, across = np.indices((24, 32), np.float32)
        falloff: Picture = 1 / (1 + (down**2 + across**2)[..., None] / 150)
        return falloff


def _rim(width: int) -> int:
    return round(width / 45)


def walled(rng: Generator, floor: Picture) -> Picture:
    """The floor in a wooden rim."""
    height, width = floor.shape[:2]
    rim, inside = _rim(width), np.zeros((height, width), np.float32)
    inside[rim:-rim, rim:-rim] = 1
    shaded = floor * (0.2 + 0.8 * cv2.GaussianBlur(inside, (0, 0), rim / 2))[..., None]
    wood = (1 + 0.1 * clouds(rng, (height, width), 3, stretch=12))[..., None] * (38, 62, 96)
    return np.where(inside[..., None], shaded, wood).astype(np.uint8)


def _blur(picture: Picture, flying: Flying) -> None:
    """Smear a die along its way, in place."""
    die, (across, down) = flying.die, np.array(flying.speed) * EXPOSURE / 2
    half = round(max(abs(across), abs(down)))
    reach = round(die.size) + half
    left, top = (max(0, round(centre) - reach) for centre in (die.x, die.y))
    patch = picture[top : max(0, round(die.y) + reach), left : max(0, round(die.x) + reach)]
    if half and patch.size:
        streak = np.zeros((2 * half + 1,) * 2, np.float32)
        ends = [(half + round(across * sign), half + round(down * sign)) for sign in (-1, 1)]
        cv2.line(streak, ends[0], ends[1], (1,))
        patch[:] = cv2.filter2D(patch, -1, streak / streak.sum())
