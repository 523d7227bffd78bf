"""The near wall of a tray, or its rim, which hides a part of a die from a camera that stands outside."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading.reading import Picture
from vision.render.backdrop import any_surface
from vision.render.noise import Field, log_uniform, mix
from vision.training.rows import KIND, NO_PLAIN_FACE, NOT_A_DIE, SIDE, SIZE, UNJUDGED, X, Y

_PLACES = np.arange(SIDE) + 1j * np.arange(SIDE)[:, None]
# How far a top face's centre is clear of the wall, in edges.
_GONE, _A_SLIVER, _TOO_LITTLE, _LEGIBLE = -0.4, -0.2, 0.19, 0.26


def behind_a_wall(rng: Generator, picture: Picture, rows: Field) -> tuple[Field, Field]:
    """Draws the wall by one of the outermost dice. Returns the rows as they then are, and what it covers."""
    way, places = np.exp(1j * rng.uniform(0, 2 * np.pi)), rows[:, X] + 1j * rows[:, Y]
    at = int((places / way).real.argmax())
    size, bend = rows[at, SIZE], rng.choice([0, 0, rng.uniform(0.02, 0.1)])  # of a round tray
    foot = places[at] + way * size * rng.uniform(-0.2, 0.6)

    def beyond(where: Field) -> Field:
        edges = (where - foot) / way / size
        return np.asarray(edges.real + bend * edges.imag**2)

    cover = _draw(rng, picture, beyond(_PLACES), size)
    rows, clear = rows.copy(), -beyond(places) * size / rows[:, SIZE]
    is_die = rows[:, KIND] != NOT_A_DIE
    is_judged = is_die & (rows[:, KIND] != UNJUDGED)
    rows[is_die & (clear < _LEGIBLE), KIND] = UNJUDGED
    rows[is_judged & (clear > _A_SLIVER) & (clear < _TOO_LITTLE), KIND] = NO_PLAIN_FACE
    # A finder marks the part that shows.
    hidden = is_die * np.clip(0.35 - clear, 0, 1)
    rows[:, [X, Y]] -= (0.35 * hidden * rows[:, SIZE])[:, None] * (way.real, way.imag)
    rows[:, SIZE] *= 1 - 0.3 * hidden
    return rows[clear > _GONE], cover


def _draw(rng: Generator, picture: Picture, edges: Field, size: float) -> Field:
    """`edges` says how far each pixel is beyond the wall's inner side."""
    cover = np.clip(edges * size / rng.uniform(1, 1 + size / 12) + 0.5, 0, 1).astype(np.float32)
    wall = cv2.GaussianBlur(any_surface(rng, SIDE), (0, 0), rng.uniform(0.3, 2)).astype(np.float32)
    if rng.random() < 0.3:  # of a piece with the floor
        wall = wall * 0.1 + np.median(picture, (0, 1)) * rng.uniform(0.5, 1.3, 1)
    outer = np.clip((edges - log_uniform(rng, 0.12, 1)) * size / 2 + 0.5, 0, 1)
    wall *= (1 + outer * rng.uniform(-0.6, 0.2))[..., None]
    shade = 1 - rng.choice([0, rng.uniform(0, 0.5)]) * np.exp(
        np.minimum(edges, 0) / log_uniform(rng, 0.1, 1.5)
    )
    picture[:] = np.clip(mix(picture * shade[..., None], wall, cover), 0, 255)
    return cover
