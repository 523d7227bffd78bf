"""A Sixes System character. Stats, purposes, skills and equipment are named by the user."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator

from engine.core.errors import Refused
from engine.core.model import MAX_DICE, MAX_MEMBERS, Count, Name, Serial, folded
from engine.core.party import Sheet
from engine.core.result import Effect

STATS = ("Strength", "Nimbleness", "Dexterity", "Glibness", "Aim")
LISTS = ("stats", "purposes", "skills", "equipment")
SURPRISE = {
    30: "Slightly surprised",
    60: "Moderately surprised",
    90: "Deeply surprised",
    120: "Totally surprised",
}

Stat = Annotated[int, Field(strict=True, ge=2, le=12)]
Ranks = Annotated[int, Field(strict=True, ge=0, le=MAX_DICE)]
MoreDice = Annotated[int, Field(strict=True, ge=-MAX_DICE, le=MAX_DICE)]
Depth = Literal[0, 30, 60, 90, 120]


class Character(Sheet):
    """`surprise` is the total needed to recover, `recovered` that so far, `rolls_left` this turn's tries."""

    stats: dict[Name, Stat] = Field(default=dict.fromkeys(STATS, 6), max_length=MAX_MEMBERS)
    purposes: dict[Name, Ranks] = Field(default={}, max_length=MAX_MEMBERS)
    skills: dict[Name, Ranks] = Field(default={}, max_length=2 * MAX_MEMBERS)
    equipment: dict[Name, MoreDice] = Field(default={}, max_length=MAX_MEMBERS)
    surprise: Depth = 0
    recovered: Serial = 0
    rolls_left: Count = 1
    times_surprised: Serial = 0

    @field_validator(*LISTS, mode="before")
    @classmethod
    def _lose_none(cls, entries: object) -> object:
        """Names that differ only in the spaces around them would become one."""
        if isinstance(entries, dict) and (name := _repeated(str(name).strip() for name in entries)):
            raise ValueError(f"{name} is there twice")
        return entries

    def refuse_repeats(self, lists: Iterable[str] = LISTS) -> None:
        """Names are found in any case, so the second of two alike would never count."""
        for field in lists:
            if name := _repeated(getattr(self, field), folded):
                raise Refused(f"{name} is among {self.name}'s {field} twice.")

    @property
    def surprised(self) -> bool:
        return self.recovered < self.surprise

    def as_known(self, known: Self) -> Self:
        return self.but(recovered=known.recovered, rolls_left=known.rolls_left)

    def changed(self, effect: Effect, instead_of: Effect) -> tuple[Self, Effect]:
        """A depth that was seen to be "reached" is, though players missed a secret roll's share of it."""
        if effect.what == "reached":
            start = max(self.recovered - instead_of.done, 0)
            return self.but(recovered=max(start, effect.by)), effect.but(done=max(effect.by - start, 0))
        now = getattr(self, effect.what) + effect.by - instead_of.by
        return self.but(**{effect.what: max(now, 0)}), effect

    def entries(self, kind: str) -> Mapping[str, int]:
        entries: Mapping[str, int] = getattr(self, kind if kind == "equipment" else f"{kind}s")
        return entries

    def name_now(self, old: Self, kind: str, name: str) -> str | None:
        """What an entry of an older sheet is called. A new name in its place, at its value, renames it."""
        if entry := self.entry(kind, name):
            return entry[1]
        before, now = _changes(old, self, kind), _changes(self, old, kind)
        place = next((place for place, key in before.items() if folded(key) == folded(name)), None)
        return now.get(place) if place else None

    def entry(self, kind: str, name: str) -> tuple[int, str] | None:
        """A stat, purpose, skill or piece of equipment: its value, and its name as the sheet spells it."""
        entries = self.entries(kind).items()
        return next(((value, key) for key, value in entries if folded(key) == folded(name)), None)

    def value(self, kind: str, name: str) -> tuple[int, str]:
        if entry := self.entry(kind, name):
            return entry
        raise Refused(f"{self.name} has no {kind} called {name}.")


def _changes(sheet: Character, other: Character, kind: str) -> dict[tuple[int, int, int], str]:
    """The names that the other sheet lacks, by the shared names before them, their value and their turn."""
    found: dict[tuple[int, int, int], str] = {}
    shared = 0
    for name, value in sheet.entries(kind).items():
        if other.entry(kind, name):
            shared += 1
        else:
            found[shared, value, sum(place[:2] == (shared, value) for place in found)] = name
    return found


def _repeated(names: Iterable[str], key: Callable[[str], str] = str) -> str | None:
    seen = set()
    for name in names:
        if key(name) in seen:
            return name
        seen.add(key(name))
    return None
