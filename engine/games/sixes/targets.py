"""Targets, the helper that works one out, and the hidden sixes requirement."""

from math import ceil
from typing import Annotated, Self

from pydantic import Field, model_validator

from engine.core import words
from engine.core.errors import Refused
from engine.core.model import DiceCount, Flag, Model, Number
from engine.games.sixes.pools import BuiltPool, Cast, Pool
from engine.games.sixes.sheet import Ranks


class Stakes(Model):
    """`sixes` is the hidden requirement. In `combat`, criticals can't be switched off."""

    sixes: Ranks | None = None
    combat: Flag = False
    hide_target: Flag = False

    def requirement(self, pool: int) -> int:
        return ceil(pool / 6) if self.sixes is None else self.sixes

    def within(self, call: "Stakes") -> Self:
        """A part takes from its call whatever it doesn't say itself."""
        return self.but(
            sixes=call.sixes if self.sixes is None else self.sixes,
            combat=self.combat or call.combat,
            hide_target=self.hide_target or call.hide_target,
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

    def is_announced(self, cast: Cast, *, by_extra: bool) -> bool:
        """Players aren't shown a target that an extra's numbers went into."""
        if self.hide_target or self.average is None:
            return not self.hide_target
        defender = cast.sheet(self.defender.who) if self.defender and self.defender.who else None
        return not (by_extra or (defender and defender.extra))

    def number(self, cast: Cast, pool: BuiltPool | None, grades: int = 0) -> tuple[int, str | None]:
        """The target and its working. Each grade harder adds a half to the average, or half the pool."""
        if self.average is None:
            change = grades * (pool.size // 2) if pool else 0
            target = (self.target or 0) + change
            return target, f"Target: {self.target} {words.signed(change)} = {target}" if change else None
        defence = self.defender.built(cast, unskilled=0) if self.defender else None
        count = pool.own if pool else None
        if self.defender:
            count = defence.own + self.defender.ranks(cast) if defence else None
        count = self.target_dice or count
        if count is None:
            raise Refused("An average needs a pool, a defender's pool, or the number of dice that count.")
        average, sixes = self.average + grades / 2, self.requirement(pool.size if pool else count)
        target = ceil(count * average + sixes * (6 - average))
        return target, f"Target: {words.dice(count)} × {average:g} + {sixes} × (6 − {average:g}) = {target}"


class Task(Pool, Target):
    """One character's pool, against a target."""
