"""A reading: the dice seen in one picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from numpy.typing import NDArray

MAX_DICE = 60  # the most that a throw may have. The engine has the same limit, but is slow to import

Picture = NDArray[Any]
"""Height × width × 3 bytes, in OpenCV's order: blue, green, red."""

Rgb = tuple[int, int, int]

Tones = tuple[()] | tuple[Rgb, Rgb]

Colouring = tuple[Rgb, float | None, Tones]
"""A body's colour, its contrast with the pips, and the two tones that it runs between, if those are known."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""


def is_inside(x: float, y: float, boxes: Sequence[Box] | None, slack: float = 0) -> bool:
    """No boxes at all stand for the whole picture."""
    return boxes is None or any(
        left - slack <= x <= right + slack and top - slack <= y <= bottom + slack
        for left, top, right, bottom in boxes
    )


Sides = int | Literal["F"]
"""A kind of die. 100 is the tens die, and "F" a Fate die."""

EVERY_KIND: tuple[Sides, ...] = (4, 6, 8, 10, 100, 12, 20, "F")
ONLY_D6: tuple[Sides, ...] = (6,)
CUBES: tuple[Sides, ...] = (6, "F")
SHAPES: tuple[tuple[Sides, ...], ...] = ((4,), CUBES, (8,), (10, 100), (12,), (20,))
WIDTH = 1.3  # of a die that isn't a cube, in edges of its set's d6
LEAST_WIDTH = 44  # in pixels: under this, numerals are too small to trust

Lean = Callable[[float, float], tuple[float, float]]
"""Where a flat face points, at an x and a y of the picture: across and down, as the sine of an angle."""

Reason = Literal[
    "unclear_face",
    "no_plain_face",
    "cocked",
    "stacked",
    "cut_off",
    "maybe_no_die",
    "maybe_a_die",
    "knocked",
    "placed",
    "too_many",
    "six_or_nine",
    "other_kind",
    "too_small",
    "off_the_tray",
    "stalled",
    "swept",
    "late",
    "misread_before",
]

EXPLANATIONS: dict[Reason, str] = {
    "unclear_face": "its face is hard to read",
    "no_plain_face": "it is cocked, covered or shows an emblem",
    "cocked": "it isn't lying flat",
    "stacked": "it lies on or under another die",
    "cut_off": "it is cut off by the edge of the picture",
    "maybe_no_die": "it may not be a die",
    "maybe_a_die": "there may be one more die",
    "knocked": "it may be an earlier die that was knocked over",
    "placed": "it may have been moved by hand, not thrown",
    "too_many": f"there are more than {MAX_DICE} dice, or things like dice, and some may be left out",
    "six_or_nine": "it may be a 6 or a 9",
    "other_kind": "it is another kind of die than was expected",
    "too_small": "it is too small in the picture to read",
    "off_the_tray": "it seems to lie beside the tray",
    "stalled": "the camera's pictures stopped for a moment",
    "swept": "the dice were taken away before all of them lay still",
    "late": "it was seen only after the others had counted",
    "misread_before": "one that looked like it turned out to be another face",
}


def edge_of(size: float, sides: Sides) -> float:
    """A cube's size is its edge, and any other die's is its width."""
    return size if sides in CUBES else size / WIDTH


@dataclass(frozen=True)
class FoundDie:
    """One die. `x`, `y` and `size` are its top face's centre and edge, in pixels.

    Of a die that isn't a cube, `size` is its width, and a d4's centre is its apex.
    `lean` is where that face points, across and down the picture, as the sine of an angle.
    """

    x: float
    y: float
    size: float
    face: int
    confidence: float
    rgb: Rgb
    colour: str
    group: int = 0
    lean: tuple[float, float] = (0, 0)
    sides: Sides = 6
    contrast: float | None = None  # of its body with its pips, if that was measured
    tones: Tones = ()
    learnt: bool = False  # its face is one that the tray was taught
    is_a_logo: bool = False  # and is like no ordinary one
    either: tuple[int, int] | None = None  # the face that it was read as, and what one like it really showed

    @property
    def edge(self) -> float:
        """The edge of a d6 from the same set, which is what a reader's `die_size` means."""
        return edge_of(self.size, self.sides)

    @property
    def colouring(self) -> Colouring:
        return self.rgb, self.contrast, self.tones


@dataclass(frozen=True)
class Doubt:
    """Why a reading isn't sure, and where. `die` is an index, or None for something that wasn't counted."""

    reason: Reason
    x: float
    y: float
    die: int | None

    @property
    def why(self) -> str:
        return EXPLANATIONS[self.reason]


@dataclass(frozen=True)
class Reading:
    """The dice, the index of the one unlike all the others, and every doubt about faces or count."""

    dice: tuple[FoundDie, ...] = ()
    damage_die: int | None = None
    doubts: tuple[Doubt, ...] = ()

    @property
    def sure(self) -> bool:
        return not self.doubts

    def enlarged(self, factor: float) -> "Reading":
        """In the pixels of a picture that is so many times as large."""
        dice = (replace(d, x=d.x * factor, y=d.y * factor, size=d.size * factor) for d in self.dice)
        doubts = (replace(d, x=d.x * factor, y=d.y * factor) for d in self.doubts)
        return replace(self, dice=tuple(dice), doubts=tuple(doubts))

    def to_json(self) -> dict[str, Any]:
        """The fields that `dicetray read --json` prints."""
        return {
            "sure": self.sure,
            "damage_die": self.damage_die,
            "dice": [
                {
                    "x": round(die.x),
                    "y": round(die.y),
                    "size": round(die.size),
                    "sides": die.sides,
                    "face": die.face,
                    "confidence": round(die.confidence, 3),
                    "colour": die.colour,
                    "rgb": "#{:02x}{:02x}{:02x}".format(*die.rgb),
                    "group": die.group,
                }
                for die in self.dice
            ],
            "doubts": [
                {"die": d.die, "x": round(d.x), "y": round(d.y), "reason": d.reason, "why": d.why}
                for d in self.doubts
            ],
        }
