"""What a hit does: an attack costs hit points, and a stunt has its way."""

from typing import Literal

from engine.core.errors import Refused
from engine.core.model import Count, Flag, Name, Number
from engine.core.requests import Rule, offer, options, throw
from engine.core.result import Draft
from engine.games.nanochrome.rolling import (
    Actor,
    roller,
    tried,
)
from engine.games.nanochrome.sheet import Character, Characteristic
from engine.games.nanochrome.strike import Strike, hurt
from engine.games.nanochrome.world import NanoChrome

STUNT_SAVE = 7


class Attack(Strike):
    """A hit costs the victim hit points. They may be split among others whose defence is no higher."""

    kind: Literal["attack"] = "attack"

    def rule(self, world: NanoChrome, roll: Draft) -> Rule[None]:
        hit = yield from self.strike(world, roll, "attacks")
        if hit is None:
            return
        by, victim = hit
        damage, defence = roll.damage or 0, roll.target or 0
        roll.verdict = f"{roll.verdict} for {damage}" if "damage" in roll.shown else roll.verdict
        foes = {
            sheet.id: sheet.name
            for sheet in world.characters
            if victim and sheet.extra == victim.extra and sheet not in (victim, by.sheet)
            if not sheet.down and world.defence(sheet) <= defence
        }
        split = yield from offer(
            "split",
            "Split the damage",
            needs=("shares",),
            options=options({victim.id: victim.name, **foes} if victim else {}),
            number=damage,
            listed=bool(foes) and damage > 1,
        )
        shares = _shares(world, split.shares, victim, damage, defence) if split else {}
        if victim:
            shares.setdefault(victim.id, damage - sum(shares.values()))
        for who, share in shares.items():
            hurt(roll, world.sheet(who), share)
        if split:
            told = ", ".join(f"{share} to {world.sheet(who).name}" for who, share in shares.items() if share)
            roll.say(f"Split: {told}", public="damage" in roll.shown)


def _shares(
    world: NanoChrome, asked: dict[str, int] | None, victim: Character | None, damage: int, defence: int
) -> dict[str, int]:
    """Check a split. What it leaves over goes to the main target, unless that has a share of its own."""
    if not asked:
        raise Refused("A split needs shares: the damage for each target.")
    world.each_once(asked)
    shares = {}
    for who, share in asked.items():
        sheet = world.sheet(who)
        if share and sheet != victim and world.defence(sheet) > defence:
            raise Refused(
                f"{sheet.name}'s defence of {world.defence(sheet)} is above the main target's {defence}."
            )
        shares[sheet.id] = share
    shared = sum(shares.values())
    if shared > damage or (shared < damage and victim and victim.id in shares):
        raise Refused(f"The shares add up to {shared}, but the damage is {damage}.")
    return shares


class Stunt(Strike):
    """It costs no hit points, and works if its damage exceeds `threshold` or the victim fails a save."""

    kind: Literal["stunt"] = "stunt"
    threshold: Count | None = None
    save_characteristic: Characteristic = "dexterity"
    save_skill: Name | Flag = False
    save_bonus: Number = 0

    def rule(self, world: NanoChrome, roll: Draft) -> Rule[None]:
        if self.against and isinstance(self.save_skill, str):
            world.sheet(self.against).skill(self.save_skill)
        hit = yield from self.strike(world, roll, "tries a stunt on")
        if hit is None:
            return
        damage = roll.damage or 0
        if self.threshold is not None and damage > self.threshold:
            roll.say(f"{damage} exceeds the threshold of {self.threshold}", public=False)
            roll.verdict = "The stunt works"
            return
        actor = Actor(
            who=self.against,
            characteristic=self.save_characteristic,
            skill=self.save_skill,
            bonus=self.save_bonus,
        )
        victim, target = roller(self, world, roll, actor, name="Victim"), STUNT_SAVE + damage
        request = victim.dice("save", "Save", what=f"3 dice to save against {target}")
        save = yield from tried(victim, request, (yield from throw(request)), target, named=True)
        if save.meets(target):
            roll.decide("failure", None, f"{victim.name} saves")
        else:
            roll.decide("success", roll.critical, "The stunt works")
