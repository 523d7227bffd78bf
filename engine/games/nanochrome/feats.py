"""The six feats, and the risks taken in exchange."""

from dataclasses import dataclass
from typing import Annotated, Literal

from engine.core import words
from engine.core.errors import Refused
from engine.core.model import ANY_CASE, Name
from engine.core.requests import Rule, one_die
from engine.core.result import Draft
from engine.games.nanochrome.rolling import Actor, NanoCall, Roller, roller
from engine.games.nanochrome.world import NanoChrome

FeatName = Annotated[
    Literal["violent_hit", "precise_strike", "cascade", "caution", "vivacity", "tactics"], ANY_CASE
]

FEATS = {
    "violent_hit": "+1d6 damage",
    "precise_strike": "+2 to attack",
    "cascade": "one more manoeuvre",
    "caution": "+1 defence until the next turn",
    "vivacity": "+1d6 initiative",
    "tactics": "+2 on an ally's next roll",
}

RISKS = {  # in the order of the risk die's faces
    "deflected_hit": "a hit loses its coloured die, or hurts the attacker",
    "disadvantage": "−2 to attack, or one connection point",
    "blunder": "a miss goes badly wrong",
    "hazard": "−1 defence until the next turn",
    "delay": "−1d6 initiative",
    "none": "no drawback",
}

OPPOSITES = {
    "violent_hit": "deflected_hit",
    "precise_strike": "disadvantage",
    "caution": "hazard",
    "vivacity": "delay",
}


def titled(name: str) -> str:
    return name.replace("_", " ").capitalize()


@dataclass(frozen=True)
class Stance:
    """A feat and the risk that came with it. Both are None when no feat was taken."""

    feat: str | None = None
    risk: str | None = None


def stances(feat: str) -> list[Stance]:
    """What each face of the risk die makes of a feat."""
    return [Stance(feat, "none" if risk == OPPOSITES.get(feat) else risk) for risk in RISKS]


def take_feat(by: Roller, feat: str, ally: str | None) -> Rule[Stance]:
    """Throw the risk, and apply all of the feat and the risk that doesn't wait for an attack."""
    roll, fight = by.roll, by.world.fight_of(by.sheet)
    friend = by.world.sheet(ally) if ally else None
    if by.marked("feat_taken"):
        raise Refused(f"{by.name} has already taken a feat this round.")
    if friend and (feat != "tactics" or friend == by.sheet):
        raise Refused("Only Tactics names an ally, and it must be somebody else.")
    if feat == "tactics" and fight and not friend:
        raise Refused("Say which ally Tactics helps.")

    face = yield from one_die(by.dice("risk", "Risk", 1, "1 die for the risk", chore=True))
    stance, rolled = stances(feat)[face - 1], list(RISKS)[face - 1]
    roll.note(f"{titled(feat)}: {FEATS[feat]}" + (f" ({friend.name})" if friend else ""))
    if rolled == "none":
        roll.note("No risk")
    elif rolled == stance.risk:
        roll.note(f"Risk, {titled(rolled)}: {RISKS[rolled]}")
    else:
        roll.note(f"Risk, {titled(rolled)}: dropped, as the opposite of {titled(feat)}")
    by.mark("feat_taken", 1, "round", feat)

    if feat == "cascade":
        by.mark("cascade", 1, "turn")
    if feat == "caution":
        by.mark("defence", 1, "until_next_turn", "caution")
    if feat == "tactics" and friend:
        by.mark("tactics", 2, "until_next_turn", friend.id)
    if feat == "vivacity":
        yield from _change_initiative(by, "vivacity", 1)
    if stance.risk == "hazard":
        by.mark("defence", -1, "until_next_turn", "hazard")
    if stance.risk == "delay":
        yield from _change_initiative(by, "delay", -1)
    return stance


def _change_initiative(by: Roller, name: str, sign: int) -> Rule[None]:
    face = yield from one_die(by.dice(name, titled(name), 1, f"1 die for {titled(name)}", chore=True))
    by.roll.say(f"{titled(name)}: {words.signed(sign * face)} initiative", public=by.public)
    by.mark("initiative_change", sign * face, "round")


class Feat(NanoCall):
    """A feat taken on its own. If an attack follows in the same turn, the feat and its risk apply to it."""

    kind: Literal["feat"] = "feat"
    who: Name | None = None
    feat: FeatName
    ally: Name | None = None

    def rule(self, world: NanoChrome, roll: Draft) -> Rule[None]:
        by = roller(self, world, roll, Actor(who=self.who, bonus=0))
        roll.title, roll.who = words.whose(by.name, titled(self.feat)), by.name
        if by.sheet and by.sheet.down:
            raise Refused(f"{by.name} is {by.sheet.fallen}.")
        stance = yield from take_feat(by, self.feat, self.ally)
        by.mark("feat", 1, "turn", stance.feat)
        by.mark("risk", 1, "turn", stance.risk)
        risk = "no risk" if stance.risk == "none" else titled(stance.risk or "")
        roll.verdict = f"{titled(self.feat)}, with {risk}"
