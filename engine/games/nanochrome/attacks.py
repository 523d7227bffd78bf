"""Attacks and stunts: the roll to hit, the exploding damage die, and who suffers what."""

from itertools import count
from typing import Literal, Self

from pydantic import model_validator

from engine.core import words
from engine.core.dice import Die
from engine.core.errors import Refused
from engine.core.model import Count, Flag, Name, Number
from engine.core.requests import Rule, choose, damage_die, offer, one_die, options, throw
from engine.core.result import Draft
from engine.core.words import Term
from engine.games.nanochrome import odds
from engine.games.nanochrome.feats import FeatName, Stance, stances, take_feat
from engine.games.nanochrome.rolling import (
    Actor,
    Attempt,
    NanoCall,
    Roller,
    after_failure,
    against_target,
    aim,
    counted,
    luck_reroll,
    roller,
)
from engine.games.nanochrome.sheet import SKILL, Character, Characteristic, Weapon
from engine.games.nanochrome.world import NanoChrome

STUNT_SAVE = 7


class Strike(NanoCall, Actor):
    """What attacks and stunts share. The `target` is the defence of whoever it is `against`, unless given."""

    against: Name | None = None
    target: Number | None = None
    weapon: Name | None = None
    damage_bonus: Number = 0
    spell: Flag = False
    feat: FeatName | None = None
    ally: Name | None = None

    @model_validator(mode="after")
    def _has_a_defence(self) -> Self:
        if self.target is None and self.against is None:
            raise ValueError("an attack needs a target (the defence), or the character that it is against")
        return self

    def armed(self, world: NanoChrome, roll: Draft) -> tuple[Roller, list[Term]]:
        """The attacker, and what is added to the damage die."""
        sheet = world.sheet(self.who) if self.who else None
        weapon = self._weapon(sheet)
        natural = "dexterity" if weapon and weapon.ranged else "strength"
        by = roller(self, world, roll, self, natural).plus((self.modifier, "modifier"))
        if weapon and weapon.skilled and not self.skill:
            by = by.plus((SKILL, "skill"))
        force = natural if weapon and self.kind == "attack" else self.characteristic or natural
        damage = [sheet.rank(force)] if sheet else []
        damage += [(weapon.damage, weapon.name)] if weapon else []
        return by, [*damage, (self.damage_bonus, "bonus")]

    def _weapon(self, sheet: Character | None) -> Weapon | None:
        if self.weapon and sheet is None:
            raise Refused("A weapon comes from a sheet: name the attacker, or give a damage_bonus.")
        if self.weapon and sheet:
            return sheet.weapon(self.weapon)
        usual = sheet and self.kind == "attack" and not self.spell
        return next(iter(sheet.weapons), None) if sheet and usual else None

    def strike(
        self, world: NanoChrome, roll: Draft, verb: str
    ) -> Rule[tuple[Roller, Character | None] | None]:
        """Roll to hit, and write down the damage. Returns attacker and victim, or None if it missed."""
        world.each_once([self.who, self.against])
        by, damage = self.armed(world, roll)
        victim = world.sheet(self.against) if self.against else None
        defence = world.defence(victim) if victim and self.target is None else self.target or 0
        secret = bool(victim and victim.extra)
        roll.title = words.whose(by.name, self.kind)
        if victim:
            roll.title = f"{by.name} {verb} {victim.name}" if by.name else f"{roll.title} on {victim.name}"
        aim(by, defence, secret=secret)
        roll.show(*(["damage"] if by.public or not secret else []))
        by.act()

        stance = Stance(by.marked("feat"), by.marked("risk"))
        if self.feat:
            self._set_odds(by, [_to_hit(it) for it in stances(self.feat)], defence, damage, self.feat)
            stance = yield from take_feat(by, self.feat, self.ally)
        paid = stance.risk == "disadvantage" and (yield from _pays_connection(by))
        self._set_odds(by, [_to_hit(stance, paid)], defence, damage, stance.feat)
        by = by.plus(*_to_hit(stance, paid))

        request = by.dice("attack", self.kind.capitalize()).but(damage_die=True)
        attempt = yield from against_target(by, request, (yield from throw(request)), defence, secret=secret)
        hit = roll.outcome == "success"
        roll.verdict = f"{'critical ' if roll.critical else ''}{'hit' if hit else 'miss'}".capitalize()
        yield from after_failure(by, "Hit at a cost")
        if roll.outcome == "failure":
            roll.damage = 0
            if stance.risk == "blunder":
                roll.note("Blunder: the GM says what goes wrong")
            return None
        if victim and (yield from _cancels(victim, roll)):
            return None
        roll.damage = yield from self._damage(attempt, stance, damage)
        return by, victim

    def _set_odds(
        self, by: Roller, to_hit: list[list[Term]], defence: int, damage: list[Term], feat: str | None
    ) -> None:
        bonuses = tuple(by.plus(*terms).bonus for terms in to_hit)
        violent = feat == "violent_hit" and not self.spell
        by.roll.odds = odds.of_attack(bonuses, defence, words.add_up((), damage)[0], violent=violent)

    def _damage(self, attempt: Attempt, stance: Stance, terms: list[Term]) -> Rule[int]:
        by = attempt.by
        faces: list[int] = []
        if stance.risk != "deflected_hit" or (yield from _suffers_deflection(attempt)):
            die = yield from damage_die(attempt.hand, by.name, by.character)
            faces = yield from _explode(by, die)
        if stance.feat == "violent_hit" and not self.spell:
            request = by.dice("violent_hit", "Violent hit", 1, "1 die for the Violent hit", chore=True)
            terms = [*terms, ((yield from one_die(request)), "Violent hit")]
        total, working = words.add_up(faces, terms)
        by.roll.say(f"Damage: {working}{', so 0' if total < 0 else ''}", public=by.public)
        return max(total, 0)


def _to_hit(stance: Stance, paid: bool = False) -> list[Term]:
    precise, hindered = stance.feat == "precise_strike", stance.risk == "disadvantage" and not paid
    return [(2 * precise, "Precise strike"), (-2 * hindered, "Disadvantage")]


def _pays_connection(by: Roller) -> Rule[bool]:
    """Disadvantage: the player picks −2 or a connection point, if there is one to lose."""
    if by.sheet is None:
        # With no sheet to go by, play goes on with the −2, and the point stays on offer.
        pays = bool((yield from offer("lose_connection", "Lose a connection point instead of the −2")))
    else:
        labels = {"penalty": "−2 to attack", "connection": "Lose a connection point"}
        choice = choose("disadvantage", "Disadvantage", by.name, "choose your Disadvantage", labels)
        pays = by.sheet.connection > 0 and (yield from choice) == "connection"
    if pays:
        by.change("connection", -1)
        by.roll.note(words.to(by.name, "one connection point lost"))
    return pays


def _suffers_deflection(attempt: Attempt) -> Rule[bool]:
    """Deflected hit: the player picks damage without the coloured die, or suffering the lowest die."""
    by, lowest = attempt.by, min(attempt.hand.faces)
    labels = {"weaker": "Damage without the coloured die", "suffer": f"Full damage, and suffer {lowest}"}
    if (
        yield from choose("deflected_hit", "Deflected hit", by.name, "the hit is deflected", labels)
    ) == "weaker":
        return False
    by.roll.say(words.to(by.name, f"suffers {lowest} from the deflected hit"), public=by.public)
    if by.sheet:
        _hurt(by.roll, by.sheet, lowest)
    return True


def _explode(by: Roller, die: Die) -> Rule[list[int]]:
    """The damage die is thrown again, and added, for as long as it shows 6."""
    faces = [die.face]
    for number in count(1):
        if faces[-1] != 6:
            break
        name = "explosion" if number == 1 else f"explosion.{number}"
        request = by.dice(name, "Explosion", 1, f"the {die.colour or 'damage'} die again")
        faces.append((yield from one_die(request.but(again=die))))
    return faces


def _cancels(victim: Character, roll: Draft) -> Rule[bool]:
    label = f"{victim.name}: spend luck to cancel the attack"
    if victim.extra or not (yield from offer("cancel_attack", label, listed=victim.luck > 0)):
        return False
    roll.change(victim.id, "luck", -1)
    roll.decide("failure", None, f"Cancelled by {victim.name}'s luck")
    roll.damage = 0
    roll.offers.clear()
    return True


def _hurt(roll: Draft, victim: Character, damage: int) -> None:
    roll.change(victim.id, "hit_points", -damage)
    if 0 < victim.hit_points <= damage:
        roll.note(f"{victim.name} is {victim.fallen}{'' if victim.extra else ', and wounded'}")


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
            _hurt(roll, world.sheet(who), share)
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
        request, against = (
            victim.dice("save", "Save", what=f"3 dice to save against {target}"),
            f" against {target}",
        )
        save = counted(victim, (yield from throw(request)), against, named=True)
        if not save.meets(target) and (again := (yield from luck_reroll(save, request, "luck_reroll.save"))):
            save = counted(victim, again, against, named=True)
        if save.meets(target):
            roll.decide("failure", None, f"{victim.name} saves")
        else:
            roll.decide("success", roll.critical, "The stunt works")
