"""How alike two top faces are, whatever their turn and light. Nothing here is trained."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading.colour import TINT
from vision.reading.finder import Pyramid
from vision.reading.reading import FoundDie, Picture, Sides

Field = NDArray[Any]

SIDE, RADIUS = 56, 19  # of a crop, and of the disc in it that is compared, in pixels
_MIDDLE = (SIDE - 1) / 2
# The radius of a top face's marks, as a share of the die's size.
_REACH: dict[Sides, float] = {6: 0.45, "F": 0.45, 4: 0.3, 8: 0.21, 10: 0.2, 100: 0.2, 12: 0.21, 20: 0.16}
_TURNS = 48
_MOST_STRETCH, _MOST_ZOOM = 1.2, 1.25  # by which one face may be bent to fit another
_FAINTEST = 2.0  # the spread of levels under which a face is blank
_OTHER_COLOUR = 0.42  # a difference in tint that no change of lamp explains
_ANOTHER_INK = 0.1  # and within one mark
_HOPELESS = 0.45  # a rough fit that no refining will mend

_PLACES = np.add.outer(1j * (np.arange(SIDE) - _MIDDLE), np.arange(SIDE) - _MIDDLE)
_DISC = abs(_PLACES) <= RADIUS
_INNER = (abs(_PLACES) <= 0.85 * RADIUS).astype(np.uint8)
_RING_OF = (abs(_PLACES[_DISC]) / 1.5).astype(int)


def _trust(places: Field) -> Field:
    """Less towards the rim, where edges glint and the floor may show."""
    return np.asarray(np.clip((1.05 - abs(places) / RADIUS) / 0.4, 0, 1), np.float32)


_TRUST = _trust(_PLACES) * _DISC
_POLAR = np.outer(np.linspace(0.12, 0.85, 8), np.exp(2j * np.pi * np.arange(_TURNS) / _TURNS)) * RADIUS
# Centres and zooms to try, since the reader's own are a little off. The first is straight.
_AIMS = [
    (complex(across, down), zoom)
    for zoom in (1, 0.9, 1.11)
    for across in (0, -2, 2, -4, 4)
    for down in (0, -2, 2, -4, 4)
]
_SAMPLES = np.concatenate([_POLAR * zoom + centre + _MIDDLE * (1 + 1j) for centre, zoom in _AIMS])
_SAMPLES_X, _SAMPLES_Y = _SAMPLES.real.astype(np.float32), _SAMPLES.imag.astype(np.float32)


def top_face(picture: Picture, die: FoundDie) -> Picture:
    """A crop of the die's top face, as if from straight above."""
    step = die.size * _REACH[die.sides] / RADIUS
    level, scale = Pyramid(picture).at_least(2 / step)
    lean = np.array(die.lean)
    squash = np.eye(2) - np.outer(lean, lean) / (1 + math.sqrt(max(0, 1 - lean @ lean)))
    axes, centre = squash * step * scale / 3, (np.array([die.x, die.y]) + 0.5) * scale - 0.5
    large = cv2.warpAffine(  # at three times the size, against aliasing
        level,
        np.column_stack([axes, centre - axes.sum(1) * (3 * SIDE - 1) / 2]),
        (3 * SIDE, 3 * SIDE),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


@dataclass(frozen=True, eq=False)
class Likeness:
    """The embedding of a `top_face`."""

    crop: Picture

    def rough_fit(self, taught: "Likeness") -> float:
        """A guess at the `resemblance`, in a twentieth of the time."""
        return float(self._fits(taught).max())

    def resemblance(self, taught: "Likeness") -> float:
        """1 for the same marks in the same colours, and about 0.4 or less for unrelated ones."""
        return max((score for score, _ in self._warps(taught)), default=0)

    def has_another_ink(self, taught: "Likeness") -> bool:
        """As where a logo shows through a translucent die, tinted, behind a pip that isn't."""
        warp = max(self._warps(taught), key=lambda each: each[0])[1]
        laid = cv2.warpAffine(self._soft, warp, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        return _unevenness(laid[taught._ink]) > _unevenness(taught._soft[taught._ink]) + _ANOTHER_INK

    def _warps(self, taught: "Likeness") -> Iterator[tuple[float, Field]]:
        """That lay it on the other, and how well."""
        fits = self._fits(taught)
        marks, worth_trying = self._sign(taught) * self._marks, max(_HOPELESS, 0.8 * fits.max())
        for _ in range(2):  # marks that are nearly symmetrical fit at more than one turn
            aim, turn = divmod(int(fits.argmax()), _TURNS)
            if fits[aim, turn] < worth_trying:
                break
            fits[:, (turn + np.arange(-3, 4)) % _TURNS] = -1
            warp = _refined(marks, taught._marks, _onto(*_AIMS[aim], turn))
            laid = cv2.warpAffine(marks, warp, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
            yield max(0, float((_aspects(laid) * taught._aspects).sum(1).min())), warp

    @cached_property
    def detail(self) -> float:
        """How much of its resemblance to itself is lost in a blur."""
        return 1 - float((_aspects(cv2.GaussianBlur(self._marks, (0, 0), 2.5)) * self._aspects).sum(1).min())

    def _sign(self, taught: "Likeness") -> int:
        return 1 if self._axis @ taught._axis > 0 else -1

    def _fits(self, taught: "Likeness") -> Field:
        """For each aim and turn."""
        sign = self._sign(taught)
        unlike = abs(self._tints[::sign] - taught._tints).max()
        if unlike > _OTHER_COLOUR or min(self._contrast, taught._contrast) < _FAINTEST:
            return np.zeros((1, _TURNS))
        return np.asarray(sign * np.fft.irfft(np.einsum("arf,rf->af", self._aimed, taught._straight)))

    @cached_property
    def _aimed(self) -> Field:
        return _spectra(self._marks, len(_AIMS))

    @property
    def _soft(self) -> Field:
        return cv2.GaussianBlur(self.crop.astype(np.float32), (0, 0), 0.9)

    @cached_property
    def _tints(self) -> Field:
        """Of ink and body, in the order that `_axis` gives them."""
        pixels = self._soft[_INNER > 0][self._marks[_INNER > 0].argsort()]
        ends = np.array([pixels[: len(pixels) // 7].mean(0), pixels[-len(pixels) // 7 :].mean(0)])
        return np.asarray(ends @ TINT / (ends.max() + 20))

    @cached_property
    def _axis(self) -> Field:
        """The direction in colour in which ink and body differ."""
        detail = (soft := self._soft) - cv2.GaussianBlur(soft, (0, 0), 4)
        axis: Field = np.linalg.eigh(np.cov(detail[abs(_PLACES) < 0.7 * RADIUS].T))[1][:, -1]
        return axis.astype(np.float32)

    @cached_property
    def _marks(self) -> Field:
        marks: Field = self._soft @ self._axis
        return marks

    @property
    def _ink(self) -> Field:
        """Where the marks are most unlike the margin round them."""
        inner = _INNER > 0
        off = abs(self._marks - np.median(self._marks[_DISC & ~inner]))
        return np.asarray(inner & (off >= 0.75 * np.percentile(off[inner], 95)))

    @cached_property
    def _contrast(self) -> float:
        return float(self._marks[_INNER > 0].std())

    @cached_property
    def _aspects(self) -> Field:
        return _aspects(self._marks)

    @cached_property
    def _straight(self) -> Field:
        return np.asarray(_spectra(self._marks, 1)[0].conj())


def _unevenness(pixels: Field) -> float:
    tints = pixels @ TINT / (pixels.max(1) + 20)
    return float(np.percentile(abs(tints - complex(np.median(tints.real), np.median(tints.imag))), 85))


def _spectra(marks: Field, aims: int) -> Field:
    """Of the rings round the first few aims. A turn of the face only shifts their phases."""
    rows = aims * len(_POLAR)
    rings = cv2.remap(marks, _SAMPLES_X[:rows], _SAMPLES_Y[:rows], cv2.INTER_LINEAR).reshape(
        -1, *_POLAR.shape
    )
    rings -= 0.5 * (rings.mean(2, keepdims=True) + rings.mean((1, 2), keepdims=True))
    rings *= np.sqrt(abs(_POLAR) * _trust(_POLAR))
    return np.fft.rfft(rings / (np.linalg.norm(rings, axis=(1, 2), keepdims=True) + 1e-6))


def _onto(centre: complex, zoom: float, turn: int) -> Field:
    """The warp that puts an aim's rings, turned, on those of a straight aim."""
    factor = complex(np.exp(-2j * np.pi * turn / _TURNS)) / zoom
    shift = _MIDDLE * (1 + 1j) * (1 - factor) - centre * factor
    return np.array(
        [[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]], np.float32
    )


def _refined(marks: Field, taught: Field, rough: Field) -> Field:
    """The warp that fits best, unless that bends a face more than a camera would."""
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 1e-3)
    try:
        warp = cv2.findTransformECC(marks, taught, rough.copy(), cv2.MOTION_AFFINE, until, _INNER, 1)[1]
    except cv2.error:  # which is how it says that nothing fits
        return rough
    long, short = np.linalg.svd(warp[:, :2])[1]
    return warp if long < _MOST_STRETCH * short and _MOST_ZOOM**-2 < long * short < _MOST_ZOOM**2 else rough


def _aspects(marks: Field) -> Field:
    """The marks less uneven light; their fine detail; and what is left of them without rings.

    The emblems of one set often share a ring or a disc, which alone would make them agree.
    """

    def without_blur(sigma: float) -> Field:
        blurred, share = (cv2.GaussianBlur(each, (0, 0), sigma)[_DISC] for each in (marks * _TRUST, _TRUST))
        return np.asarray(marks[_DISC] - blurred / share)

    even = without_blur(8)
    rings = np.bincount(_RING_OF, even) / np.bincount(_RING_OF)
    aspects = np.array([even, without_blur(4), even - 0.8 * rings[_RING_OF]]) * _TRUST[_DISC]
    return np.asarray(aspects / (np.linalg.norm(aspects, axis=1, keepdims=True) + 1e-6))
