"""Dice, the throws that bring them, and the hand that a rule is given."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, FiniteFloat, Tag, model_validator

from engine.core import words
from engine.core.errors import Refused
from engine.core.kinds import REAL_KINDS, Sides, check_face
from engine.core.model import ANY_CASE, MAX_DICE, Count, Model, Name

Face = Annotated[int, Field(strict=True)]
Faces = Annotated[tuple[Face, ...], Field(max_length=MAX_DICE)]
Rgb = tuple[int, int, int]
Tones = tuple[()] | tuple[Rgb, Rgb]
Colouring = tuple[Rgb, float | None, Tones]
Source = Literal["seen", "typed", "corrected", "tray"]


class Die(Model):
    """One die. Only a die that the camera saw has an `rgb`, and a `spot`: its number in the photo.

    `contrast`, of its body with its pips, tells a white die in shade from a dark one.
    `tones` are the colours that a swirled body runs between.
    `pile` names the request's pile that it was typed or rolled for.
    """

    face: Face
    sides: Sides = 6
    rgb: Rgb | None = None
    contrast: FiniteFloat | None = None
    tones: Tones = ()
    colour: Annotated[str, ANY_CASE] | None = None
    spot: int | None = None
    pile: str | None = None

    @model_validator(mode="after")
    def _has_that_face(self) -> Self:
        check_face(self.face, self.sides)
        return self

    @property
    def colouring(self) -> Colouring | None:
        return self.rgb and (self.rgb, self.contrast, self.tones)


class TypedDie(Model):
    """A die as somebody types it."""

    face: Face
    sides: Sides = 6
    colour: Annotated[Name, ANY_CASE] | None = None

    @model_validator(mode="after")
    def _is_a_real_die(self) -> Self:
        if self.sides not in REAL_KINDS:
            raise ValueError(f"a die's sides are one of {', '.join(map(repr, REAL_KINDS))}, not {self.sides}")
        check_face(self.face, self.sides)
        return self

    @property
    def die(self) -> Die:
        return Die(**dict(self))


FaceEdit = Annotated[
    Annotated[Face, Tag("[face]")] | Annotated[TypedDie, Tag("[die]")],
    Discriminator(lambda edit: "[die]" if isinstance(edit, dict | TypedDie) else "[face]"),
]
"""A new face for a die, or a die of another kind in its place."""


class Throw(Model):
    """Dice that came to rest together, filed under the request that they answer.

    A throw that a correction has made needless stays with its roll, with `used` false.
    """

    dice: tuple[Die, ...] = Field(min_length=1)
    source: Source
    damage_die: Count | None = None
    photo: str | None = None
    request: str = ""
    title: str = ""
    who: str | None = None
    private: bool = False
    marks_damage_die: bool = False
    full: bool = False  # its request takes no more dice
    used: bool = True

    @model_validator(mode="after")
    def _damage_die_is_one_of_them(self) -> Self:
        if self.damage_die is not None and self.damage_die >= len(self.dice):
            raise ValueError(
                f"damage_die counts from 0, so with {words.dice(len(self.dice))} "
                f"it can't be {self.damage_die}"
            )
        return self

    @classmethod
    def of(cls, dice: Iterable[Die], source: Source, damage_die: int | None = None) -> Self:
        return cls.parse({"dice": tuple(dice), "source": source, "damage_die": damage_die})

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.face for die in self.dice)

    def with_faces(self, faces: Sequence[FaceEdit | None], damage_die: int | None) -> Self:
        return self.but(**edited(self.dice, faces, self.damage_die, damage_die))


def tally(dice: Iterable[Die]) -> Counter[tuple[Sides, int]]:
    """What they show, in no order."""
    return Counter((die.sides, die.face) for die in dice)


def edited(
    dice: Sequence[Die], faces: Sequence[FaceEdit | None], was: int | None, damage_die: int | None
) -> dict[str, object]:
    """A throw's `dice` and `damage_die` after an edit.

    None leaves a die out, and further faces add dice like the last. `damage_die` indexes `faces`.
    """
    if damage_die is not None and (damage_die >= len(faces) or faces[damage_die] is None):
        raise Refused(f"damage_die counts from 0, and there is no die at {damage_die}.")
    kept = {at: face for at, face in enumerate(faces) if face is not None}
    if not 1 <= len(kept) <= MAX_DICE:
        raise Refused(f"A throw has 1 to {MAX_DICE} dice, not {len(kept)}.")
    added = {"sides": dice[-1].sides if dice else 6}
    changes = {
        at: face.model_dump(exclude_none=True) if isinstance(face, TypedDie) else {"face": face}
        for at, face in kept.items()
    }
    marked = was if damage_die is None else damage_die
    return {
        "dice": tuple(
            dice[at].edited(change) if at < len(dice) else Die.parse(added | change)
            for at, change in changes.items()
        ),
        "damage_die": list(kept).index(marked) if marked in kept else None,
    }


@dataclass(frozen=True)
class Hand:
    """All the dice that answer one request, however many throws brought them."""

    request: str
    dice: tuple[Die, ...] = ()
    damage_die: int | None = None

    @classmethod
    def gather(cls, request: str, throws: Iterable[Throw]) -> Self:
        dice: list[Die] = []
        damage_die = None
        for throw in throws:
            if throw.request == request:
                if throw.damage_die is not None:
                    damage_die = len(dice) + throw.damage_die
                dice += throw.dice
        return cls(request, tuple(dice), damage_die)

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.face for die in self.dice)
