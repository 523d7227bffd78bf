"""Random fields and colours that textures are mixed from. Colours are blue, green, red, from 0 to 1."""

import colorsys
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Field = NDArray[Any]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(hue: float, saturation: float, value: float) -> Field:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(rng: Generator) -> Field:
    saturation = rng.uniform(0, 0.2) if rng.random() < 0.3 else rng.uniform(0.2, 1)
    return hsv(rng.random(), saturation, rng.uniform(0.05, 1))


def clouds(rng: Generator, shape: tuple[int, int], grain: float, stretch: float = 1) -> Field:
    """Smooth noise of about unit spread, with features `grain` pixels high and `stretch` times as wide."""
    height, width = shape
    cells = rng.standard_normal((int(height / grain) + 2, int(width / grain / stretch) + 2), np.float32)
    return cv2.resize(cells, (width, height), interpolation=cv2.INTER_CUBIC)


def rough(rng: Generator, shape: tuple[int, int], grain: float, stretch: float = 1) -> Field:
    """Clouds with finer ones laid over them."""
    return sum(
        (clouds(rng, shape, max(1, grain / 2.5**k), stretch) * 0.5**k for k in (1, 2)),
        clouds(rng, shape, grain, stretch),
    )


def mix(under: Field, over: Field, share: Field) -> Field:
    """Blend two colours or pictures, pixel by pixel."""
    mixed: Field = under + (over - under) * np.clip(share, 0, 1)[..., None]
    return mixed
