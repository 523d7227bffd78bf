"""Bringing the world, and the players' world, into line with what a roll does."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from engine.core.game import World
from engine.core.result import Effect
from engine.state.as_players_know import as_told
from engine.state.roll import Roll
from engine.state.state import State


class Done(NamedTuple):
    """What a roll has done so far to the world, and what of it players have `heard`."""

    effects: tuple[Effect, ...] = ()
    heard: tuple[Effect, ...] = ()
    secret: bool = False

    @classmethod
    def of(
        cls, effects: tuple[Effect, ...], heard: tuple[Effect, ...] | None = None, *, secret: bool
    ) -> Self:
        """Players hear nothing of a secret roll, and of any other the same, unless `heard` is given."""
        if secret:
            return cls(effects, secret=True)
        return cls(effects, effects if heard is None else heard)

    @classmethod
    def by(cls, roll: Roll) -> Self:
        return cls.of(roll.effects, roll.known_effects, secret=roll.call.secret)

    @classmethod
    def asked_by(cls, roll: Roll) -> Self:
        return cls.of(roll.effects, as_told(roll).effects, secret=roll.call.secret)

    def noted_in(self, roll: Roll) -> Roll:
        differs = self.heard != self.effects and not self.secret
        return roll.but(effects=self.effects, known_effects=self.heard if differs else None)


def settled(state: State, old: Roll | None, roll: Roll) -> tuple[State, Roll]:
    """The state with a roll's effects in place of its earlier version's, and the roll with what was done."""
    before = Done.by(old) if old else Done()
    state, done = moved(state, roll.call.system, before, Done.asked_by(roll))
    return state, done.noted_in(roll)


def moved(state: State, system: str, old: Done, new: Done) -> tuple[State, Done]:
    if not (old.effects or old.heard or new.effects or new.heard):
        return state, new
    world, known = state.both(system)
    world, effects = _changed(world, old.effects, new.effects)
    if old.secret and not new.secret:  # players may or may not have been told already
        heard, shown = effects, {effect.who for effect in (*old.effects, *effects)}
    else:
        known, heard = _changed(known, old.heard, new.heard)
        # Nobody falls, or stays standing, in one world only.
        shown = set() if new.secret else _felled(effects) ^ _felled(heard)
    for who in sorted(shown):
        known = world.told(known, who)
    return state.with_worlds(world, known), Done(effects, heard, new.secret)


def _felled(effects: Sequence[Effect]) -> set[str]:
    return {effect.who for effect in effects if effect.downed}


def _changed(world: World, old: Sequence[Effect], new: Sequence[Effect]) -> tuple[World, tuple[Effect, ...]]:
    earlier = {effect.key: effect for effect in old}
    done = []
    for effect in new:
        before = earlier.pop(effect.key, effect.as_asked.but(by=0))
        if before.by == effect.by:
            done.append(before)
        else:
            world, effect = world.changed(effect.as_asked, before)
            done.append(effect)
    for effect in reversed(earlier.values()):
        world, _ = world.changed(effect.but(by=0), effect)
    return world, tuple(done)
