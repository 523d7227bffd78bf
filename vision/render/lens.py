"""What lamps, lenses, sensors and compression do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading.reading import Picture
from vision.render.noise import clouds, hsv, log_uniform, mix
from vision.render.solid import Lamp, Light


def any_light(rng: Generator) -> Light:
    ambient, count = rng.uniform(0.15, 0.8), int(rng.integers(1, 4))
    lamps = []
    is_low = rng.random() < 0.15
    for share in rng.dirichlet(np.ones(count)):
        slant = rng.uniform(1.5, 4.5) if is_low else log_uniform(rng, 0.12, 2)
        bearing = rng.uniform(0, 2 * np.pi)
        warmth, power = rng.normal(0, 0.1), share * (1.1 - ambient) * min(np.hypot(1, slant), 1.8)
        direction = (slant * np.cos(bearing), slant * np.sin(bearing), -1.0)
        lamps.append(Lamp(direction, (power * (1 - warmth), power, power * (1 + warmth))))
    shadow, softness = max(0, rng.uniform(-0.1, 0.85)), log_uniform(rng, 0.02, 0.3)
    glare = rng.uniform(0.1, 0.65) * (rng.random() < 0.07)
    return Light(tuple(lamps), ambient, shadow, softness, rng.uniform(-0.1, 0.4), glare)


def photographed(rng: Generator, picture: Picture, die_size: float) -> Picture:
    """The picture as some camera would take it. Blur stays within what leaves dice of this size legible."""
    image = (
        _as_by_a_phone(rng, picture) if rng.random() < 0.42 else _defocused(rng, _lit(rng, picture), die_size)
    )
    shape = image.shape[:2]
    if rng.random() < 0.1:
        image = _in_a_glow(rng, image)
    if rng.random() < 0.06:  # a flickering lamp, through a rolling shutter
        bands = np.sin(np.arange(len(image)) * 6.28 / log_uniform(rng, 15, 200) + rng.uniform(0, 7))
        image *= (1 + bands * rng.uniform(0.05, 0.35))[:, None, None]
    if rng.random() < 0.6:
        soft = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.7, 2.5))
        image += (image - soft) * rng.uniform(0.2, 1.3)
    if rng.random() < 0.6:
        grain = rng.uniform(1, 2)
        image += np.dstack([clouds(rng, shape, grain)] * 3) * (image.mean() * log_uniform(rng, 0.005, 0.07))
    taken = np.clip(image, 0, 255).astype(np.uint8)
    if rng.random() < 0.8:
        quality = rng.uniform(8, 35) if die_size > 24 and rng.random() < 0.14 else rng.uniform(35, 96)
        jpeg = cv2.imencode(".jpg", taken, [cv2.IMWRITE_JPEG_QUALITY, int(quality)])[1]
        return cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    return taken


def in_broken_sun(rng: Generator, picture: Picture, die_size: float) -> Picture:
    """Through blinds, a window frame or leaves, so that the edges of shadows cross the dice's faces."""
    shape = picture.shape[:2]
    if rng.random() < 0.5:
        bearing, period = rng.uniform(0, np.pi), die_size * log_uniform(rng, 0.9, 9)
        along = np.tensordot([np.cos(bearing), np.sin(bearing)], np.indices(shape), 1)
        gaps = np.sin(along * 2 * np.pi / period + rng.uniform(0, 7)) * period / 6
    else:
        grain = die_size * log_uniform(rng, 0.5, 4)
        gaps = clouds(rng, shape, grain, log_uniform(rng, 0.6, 1.6)) * grain * 0.7
    # `gaps` is about how far a pixel lies inside the light.
    penumbra = max(1, die_size * log_uniform(rng, 0.025, 0.3))
    lit = (1 + np.tanh((gaps + rng.normal(0, 0.1) * die_size) / penumbra)) / 2
    sun = rng.uniform(0.95, 1.5) * np.exp(rng.uniform(0, 0.1) * np.array([-1, 0, 1]))
    shade = sun[::-1] * rng.uniform(0.24, 0.65)
    return np.asarray(np.clip(picture * mix(shade, sun, lit), 0, 255), np.uint8)


def _in_a_glow(rng: Generator, image: Picture) -> Picture:
    """Coloured light from LEDs or a screen, stronger on one side."""
    tint = hsv(rng.random(), rng.uniform(0.6, 1), 1)
    strength = np.clip(rng.uniform(0.2, 0.8) + 0.25 * clouds(rng, image.shape[:2], 150), 0, 1)
    return mix(image, image * (0.25 + tint * rng.uniform(0.8, 1.5)) + tint * rng.uniform(0, 50), strength)


def _as_by_a_phone(rng: Generator, picture: Picture) -> Picture:
    """Sharp and evenly exposed, with the shadows lifted and the highlights held back."""
    curve = (np.arange(256, dtype=np.float32) / 255) ** rng.uniform(0.6, 1.05) * rng.uniform(200, 245)
    image = cv2.LUT(picture, curve.astype(np.float32))
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return cv2.GaussianBlur(grey + (image - grey) * rng.uniform(1, 1.4), (0, 0), rng.uniform(0.25, 0.65))


def _lit(rng: Generator, picture: Picture) -> Picture:
    shape = picture.shape[:2]
    light = np.exp(clouds(rng, shape, 130) * rng.uniform(0, 0.25))
    if rng.random() < 0.25:  # the shadow of a hand, a wall or a window frame
        edge = np.clip(clouds(rng, shape, rng.uniform(50, 160)) * log_uniform(rng, 2, 30), 0, 1)
        light *= 1 - edge * rng.uniform(0.2, 0.7)
    exposure = np.exp(rng.normal(0.04, 0.2)) * rng.choice([1, 0.4, 0.22, 1.7], p=[0.8, 0.08, 0.05, 0.07])
    cast = np.exp(rng.normal(0, 0.12) * np.array([-1, 0, 1]) + rng.normal(0, 0.04, 3)) * exposure
    image: Picture = cv2.merge([picture[..., k] * light * np.float32(cast[k]) for k in range(3)])
    if rng.random() < 0.2:  # bloom
        image += cv2.blur(np.maximum(image - 200, 0), (7, 7)) * rng.uniform(0.2, 1)
    if rng.random() < 0.2:  # haze
        image += (image.mean() - image) * rng.uniform(0, 0.45)
    return np.minimum(image, 290)


def _defocused(rng: Generator, image: Picture, die_size: float) -> Picture:
    kind = rng.random()
    if kind < 0.19:  # shake
        path = np.zeros((15, 15), np.float32)
        reach, bearing = min(7, die_size * rng.uniform(0.04, 0.16)), rng.uniform(0, np.pi)
        x, y = round(reach * np.cos(bearing)), round(reach * np.sin(bearing))
        cv2.line(path, (7 - x, 7 - y), (7 + x, 7 + y), (1,))
        image = cv2.filter2D(image, -1, path / path.sum())
    elif kind < 0.34:  # fewer pixels than it seems
        shrink = min(1, rng.uniform(19, 32) / die_size)
        small = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        return cv2.resize(small, image.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    sigma = die_size * rng.uniform(0.02, 0.052) if kind > 0.87 else rng.uniform(0.2, 0.3 + die_size / 90)
    return cv2.GaussianBlur(image, (0, 0), sigma)
