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
    def by(cls, roll: Roll) -> Self:
        heard = roll.effects if roll.known_effects is None else roll.known_effects
        return cls(roll.effects, () if roll.call.secret else heard, roll.call.secret)

    @classmethod
    def asked_by(cls, roll: Roll) -> Self:
        return cls(roll.effects, () if roll.call.secret else as_told(roll).effects, roll.call.secret)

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
