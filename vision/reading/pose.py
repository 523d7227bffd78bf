"""How a face lies in a picture, and the view that shows it upright and square on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

TURNS = 24  # the bins in which a net says which way up a face is
STEEPEST = math.radians(74)


@dataclass(frozen=True)
class Pose:
    """The middle of a numeral, and the side of the square round it that the mark reader sees."""

    x: float
    y: float
    side: float
    turn: float  # clockwise, in radians
    tilt: tuple[float, float]  # towards where the face points, and as long as its angle from the camera

    @property
    def axes(self) -> NDArray[Any]:
        """The view's sides, as columns."""
        angle = math.hypot(*self.tilt) + 1e-9
        towards = np.array(self.tilt) / angle
        squashing = np.eye(2) - (1 - math.cos(min(angle, STEEPEST))) * np.outer(towards, towards)
        return np.asarray(squashing @ turning(self.turn) * self.side)

    def moved(self, shift: NDArray[Any], zoom: float, turn: float) -> "Pose":
        """Shifted by a share of its own sides, enlarged by the exponential of `zoom`, and turned."""
        x, y = (self.axes @ shift).tolist()
        return replace(
            self, x=self.x + x, y=self.y + y, side=self.side * math.exp(zoom), turn=self.turn + turn
        )


def tilt_of(lean: Sequence[float] | NDArray[Any]) -> NDArray[Any]:
    """A lean is the sine of an angle, and a tilt is the angle."""
    sine = math.hypot(*lean) + 1e-9
    return np.asarray(np.array(lean) / sine * math.asin(min(sine, 1)))


def turning(angle: float) -> NDArray[Any]:
    cosine, sine = math.cos(angle), math.sin(angle)
    return np.array([[cosine, -sine], [sine, cosine]])


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    powers = np.exp(scores - scores.max())
    return np.asarray(powers / powers.sum())


def likeliest_turn(chances: NDArray[Any]) -> float:
    near = chances.argmax() + np.arange(-1, 2)
    return float(np.average(near, weights=chances[near % TURNS])) * math.tau / TURNS
