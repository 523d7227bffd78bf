"""What a hit does: an attack costs hit points, and a stunt has its way."""

from functools import partial
from typing import Literal

from engine.core.model import Count, Flag, Name, Number
from engine.core.requests import Rule
from engine.core.result import Draft
from engine.games.nanochrome import odds
from engine.games.nanochrome.harm import hurt
from engine.games.nanochrome.rolling import Actor, roller, tried
from engine.games.nanochrome.sheet import Characteristic
from engine.games.nanochrome.split import shared_out
from engine.games.nanochrome.strike import Strike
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
        roll.announce_damage()
        for who, share in (yield from shared_out(world, roll, by.sheet, victim)).items():
            hurt(roll, world.sheet(who), share)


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
        chances = partial(odds.of_failed_save, victim.bonus, target)
        save = yield from tried(victim, request, target, named=True, chances=chances)
        if save.critical and victim.public:
            roll.parts = [save.part(save.meets(target), target)]
        if save.meets(target):
            roll.decide("failure", None, f"{victim.name} saves")
        else:
            roll.decide("success", roll.critical, "The stunt works")
