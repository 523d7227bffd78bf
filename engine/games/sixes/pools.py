"""The pool builder, and the helper that works out a target."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from engine.core import words
from engine.core.errors import Refused
from engine.core.model import ANY_CASE, MAX_DICE, MAX_MEMBERS, DiceCount, Flag, Model, Name, Number
from engine.core.party import Party
from engine.core.words import Term
from engine.games.sixes.sheet import Character, MoreDice, Ranks, Stat

NO_SKILL = -2

Names = Annotated[tuple[Name, ...], Field(max_length=MAX_MEMBERS)]


class Settings(Model):
    half_stat: Annotated[Literal["down", "up"], ANY_CASE] = "down"
    criticals: Flag = True  # outside combat; in it they always count
    threes_are_problems: Flag = False
    tray_rolls: Flag = True  # how the pages make their calls: with "tray" set to "auto", or not


class Cast(Party[Character]):
    """As much of the world as a pool is built from."""

    settings: Settings = Settings()


@dataclass(frozen=True)
class BuiltPool:
    """Dice of the two colours. `own` is the stat's and the purpose's share, which sets a target."""

    base: int
    skill: int = 0
    own: int = 0
    working: str | None = None

    @property
    def size(self) -> int:
        return self.base + self.skill


class Pool(Model):
    """A bare `pool`, or what one is built from: names on the sheet of `who`, or plain numbers.

    `trained` says whether a skill applies to the equipment; by default one does if there is a `skill`.
    """

    who: Name | None = None
    pool: DiceCount | None = None
    stat: Name | Stat | None = None
    purpose: Name | Ranks | None = None
    skill: Name | Ranks | None = None
    related: Names | Ranks = 0
    equipment: Names | MoreDice = 0
    trained: Flag | None = None
    dice: MoreDice = 0

    @model_validator(mode="before")
    @classmethod
    def _a_number_is_a_pool(cls, data: Any) -> Any:
        return {"pool": data} if isinstance(data, int) else data

    @model_validator(mode="after")
    def _bare_or_built(self) -> Self:
        if self.pool and self.stat:
            raise ValueError("give a pool, or a stat to build one from, but not both")
        if not self.stat and (self.purpose or self.related or self.equipment):
            raise ValueError("a pool is built from a stat: give one")
        return self

    def ranks(self, cast: Cast) -> Term:
        """The skill's ranks and name."""
        return self._looked_up(cast)("skill", self.skill)

    def _looked_up(self, cast: Cast) -> Callable[[str, str | int | None], Term]:
        sheet = cast.sheet(self.who) if self.who else None

        def value(kind: str, given: str | int | None) -> Term:
            if not isinstance(given, str):
                return given or 0, kind
            if sheet is None:
                raise Refused(f"The {kind} {given} needs a sheet: say who rolls, or give a number.")
            return sheet.value(kind, given)

        return value

    def built(self, cast: Cast, *, unskilled: int = NO_SKILL) -> BuiltPool | None:
        """The dice to pick up, or None if the call leaves the pool open."""
        value = self._looked_up(cast)
        if self.pool:
            more = (
                f"Pool: {words.add_up([self.pool], [(self.dice, 'from the GM')])[1]}" if self.dice else None
            )
            return sized(BuiltPool(max(self.pool + self.dice, 1), 0, self.pool, more))
        if self.stat is None:
            return None
        stat, stat_name = value("stat", self.stat)
        half = (stat + (cast.settings.half_stat == "up")) // 2
        purpose, ranks = value("purpose", self.purpose), value("skill", self.skill)
        related = (
            self.related
            if isinstance(self.related, int)
            else len({value("skill", it) for it in self.related} - {ranks})
        )
        gear = (
            self.equipment
            if isinstance(self.equipment, int)
            else sum(value("equipment", it)[0] for it in self.equipment)
        )

        own, penalty = half + purpose[0], 0 if ranks[0] else unskilled
        base, skill = own + penalty, ranks[0] + related
        equipped = _equipped(
            base, skill, gear, trained=bool(ranks[0]) if self.trained is None else self.trained
        )
        terms = [
            (half, f"(half of {stat_name} {stat})"),
            purpose,
            ranks,
            (penalty, "with no skill"),
            (related, "related"),
        ]
        terms += [(sum(equipped) - base - skill, "equipment"), (self.dice, "from the GM")]
        size, working = words.add_up((), terms)
        skill = min(equipped[1], max(size, 1))
        working = f"Pool: {working}{', so 1' if size < 1 else ''}"
        return sized(BuiltPool(max(size, 1) - skill, skill, own, working))


def _equipped(base: int, skill: int, gear: int, *, trained: bool) -> tuple[int, int]:
    """Poor equipment takes dice away. Good equipment adds them only in trained hands."""
    if gear < 0:
        return (base, max(skill + gear, 1)) if skill else (base + gear, 0)
    swapped = 0 if trained else min(gear, max(base, 0))
    return base - swapped, skill + (gear if trained else swapped)


def sized(pool: BuiltPool) -> BuiltPool:
    if pool.size > MAX_DICE:
        raise Refused(f"A pool is at most {MAX_DICE} dice, and this one comes to {pool.size}.")
    return pool


class Stakes(Model):
    """`sixes` is the hidden requirement. In `combat`, criticals can't be switched off."""

    sixes: Ranks | None = None
    combat: Flag = False

    def requirement(self, pool: int) -> int:
        return ceil(pool / 6) if self.sixes is None else self.sixes

    def within(self, call: "Stakes") -> Self:
        """A part takes from its call whatever it doesn't say itself."""
        return self.but(
            sixes=call.sixes if self.sixes is None else self.sixes, combat=self.combat or call.combat
        )


class Target(Stakes):
    """A bare `target`, or a target `average` to work one out from."""

    target: Number | None = None
    average: Annotated[float, Field(strict=True, ge=1, le=6, multiple_of=0.5)] | None = None
    target_dice: DiceCount | None = None
    defender: Pool | None = None

    @model_validator(mode="after")
    def _bare_or_worked_out(self) -> Self:
        if (self.target is None) == (self.average is None):
            raise ValueError("give either a target, or an average to work one out from")
        return self

    def number(self, cast: Cast, pool: BuiltPool | None, grades: int = 0) -> tuple[int, str | None]:
        """The target and its working. Each grade harder adds a half to the average, or half the pool."""
        if self.average is None:
            change = grades * (pool.size // 2) if pool else 0
            return (
                self.target or 0
            ) + change, f"Target: {self.target} {words.signed(change)}" if change else None
        defence = self.defender.built(cast, unskilled=0) if self.defender else None
        count = pool.own if pool else None
        if self.defender:
            count = defence.own + self.defender.ranks(cast)[0] if defence else None
        count = self.target_dice or count
        if count is None:
            raise Refused("An average needs a count of dice: a pool, a defender's, or target_dice.")
        average, sixes = self.average + grades / 2, self.requirement(pool.size if pool else count)
        target = ceil(count * average + sixes * (6 - average))
        return target, f"Target: {words.dice(count)} × {average:g} + {sixes} × (6 − {average:g}) = {target}"


class Task(Pool, Target):
    """One character's pool, against a target."""
