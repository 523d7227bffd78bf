"""How a rule asks for what it needs: dice, a choice, or whether an offer was taken.

A rule is a generator, and calls these with `yield from`. Each request has a name that is unique in its
roll and never changes, because answers are stored under it.
"""

from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from pydantic import Field, JsonValue

from engine.core import kinds, piles, words
from engine.core.dice import Die, Faces, Hand
from engine.core.errors import Refused
from engine.core.kinds import Sides
from engine.core.model import MAX_MEMBERS, Count, DiceCount, Label, Model, Name, Number
from engine.core.piles import Pile

MISFIT = "misfit"


class Option(Model):
    option: str
    label: str


class Request(Model):
    """What a roll is waiting for."""

    kind: Literal["dice", "choice"] = "dice"
    name: str
    title: str
    prompt: str
    who: str | None = None
    character: str | None = None
    count: int | None = None  # None: as many as are thrown
    have: int = 0
    dice: tuple[Pile, ...] = ()  # those still wanted, kind by kind
    sides: Sides | None = 6  # their kind, if no piles are listed. None: any kind
    kept: tuple[Die, ...] | None = None  # dice are thrown again, while these stay in the tray
    alternative: bool = False  # answers in place of the request before it, and isn't shown
    ahead: bool = False  # an alternative that also takes dice which the rule may want next
    again_on: int | None = None  # the face on which the damage die would be thrown again
    colours: tuple[int, int] | None = None  # how many of each colour to pick up
    damage_die: bool = False  # one of the dice is the damage die
    again: Die | None = None  # this die alone is to be thrown again
    tray: bool = False  # the tray rolls these itself
    private: bool = False  # players aren't shown these dice
    options: tuple[Option, ...] = ()
    marks: str | None = None  # the choice is which die of that request is the damage die
    misfits: tuple[str, ...] = ()  # the stored answers that have stopped the roll

    @property
    def stopped(self) -> bool:
        """Whether this is no request of the rule's, but the roll no longer fitting it."""
        return self.name == MISFIT

    @property
    def wanted(self) -> int | None:
        """How many dice are still missing."""
        return None if self.count is None else self.count - self.have

    @property
    def piles(self) -> tuple[Pile, ...]:
        """The dice still wanted, if their number is known."""
        if self.dice or not self.wanted or self.sides is None:
            return self.dice
        return (Pile(sides=self.sides, count=self.wanted),)

    @property
    def takes(self) -> str:
        """The kinds that it wants, in words."""
        wanted = [Pile(sides=it, count=count) for it, count in Counter(piles.die_by_die(self.piles)).items()]
        return piles.worded(wanted) or f"only {kinds.named(self.sides or 6, 2)}"

    @property
    def rethrow(self) -> bool:
        return self.again is not None or (self.kept is not None and self.count is not None)

    def spare(self, dice: Sequence[Die]) -> list[int]:
        """The indexes of the dice that can't count: those of another kind, or past their kind's number."""
        if self.piles:
            return piles.filled(self.piles, dice)[1]
        return [at for at, die in enumerate(dice) if self.sides not in (None, die.sides)]

    def completed_by(self, dice: Sequence[Die]) -> bool:
        return self.wanted in (None, len(dice)) and not self.spare(dice)

    def takes_a_handful(self, dice: Sequence[Die]) -> bool:
        """Whether they may be a part of it. Only a pool is so large that people throw it in parts."""
        return self.colours is not None and len(dice) < (self.wanted or 0) and not self.spare(dice)

    def showing(self, faces: Sequence[int]) -> list[Die]:
        """The wanted dice, in their order, with these faces."""
        places = [{"sides": it.sides, "pile": it.name} for it in self.piles for _ in range(it.count)]
        places += [{"sides": self.sides or 6}] * (len(faces) - len(places))
        dice = []
        for at, (place, face) in enumerate(zip(places, faces, strict=False)):
            try:
                dice.append(Die.parse({**place, "face": face}))
            except Refused as refusal:
                raise Refused(f"faces.{at}: {refusal}") from None
        return dice


class Offer(Model):
    """Something that may still be chosen. `needs` names the fields of a `Pick` that it reads."""

    name: str
    label: str
    needs: tuple[Literal["option", "who", "number", "dice", "shares", "faces", "note", "pool"], ...] = ()
    options: tuple[Option, ...] = ()
    number: int | None = None
    faces: tuple[int, ...] = ()
    listed: bool = Field(default=True, exclude=True)


class Pick(Model):
    """The answer to a choice or an offer."""

    option: Name | None = None
    who: Name | None = None
    number: Number | None = None
    dice: DiceCount | None = None
    shares: dict[Name, Count] | None = Field(default=None, max_length=MAX_MEMBERS)
    faces: Faces | None = None
    note: Label | None = None
    pool: dict[Name, JsonValue] | None = Field(default=None, max_length=MAX_MEMBERS)  # for its game to read


@dataclass(frozen=True)
class Either:
    requests: tuple[Request, ...]


@dataclass(frozen=True)
class SoFar:
    request: str


T = TypeVar("T")
Asked = tuple[Request, ...] | Request | Offer | Either | SoFar
Rule = Generator[Asked, Any, T]


def dice(
    name: str, title: str, count: int | None, who: str | None = None, what: str | None = None, **more: Any
) -> Request:
    """A request for dice. `what` replaces the plain count in its prompt."""
    what = what or ("your dice" if count is None else words.dice(count))
    return Request(
        name=name, title=title, count=count, who=who, prompt=words.to(who, f"throw {what}"), **more
    )


def dice_of(
    name: str,
    title: str,
    wanted: Sequence[Pile],
    who: str | None = None,
    what: str | None = None,
    **more: Any,
) -> Request:
    """A request for dice of any kinds."""
    count = sum(pile.count for pile in wanted)
    return dice(name, title, count, who, what or piles.worded(wanted), dice=tuple(wanted), **more)


def either(requests: Sequence[Request]) -> Rule[Hand]:
    """Ask in several ways, of which the first is shown. The first to get dice is the one answered."""
    hand: Hand = yield Either(tuple(requests))
    return hand


def so_far(request: Request) -> Rule[Hand]:
    """Go on at once, with whatever dice a request has had."""
    hand: Hand = yield SoFar(request.name)
    return hand


def together(requests: Sequence[Request]) -> Rule[list[Hand]]:
    """Ask several people for dice, in any order."""
    hands: list[Hand] = yield tuple(requests)
    return hands


def throw(request: Request) -> Rule[Hand]:
    return (yield from together([request]))[0]


def one_die(request: Request) -> Rule[int]:
    return (yield from throw(request)).faces[0]


def options(labels: dict[str, str]) -> tuple[Option, ...]:
    return tuple(Option(option=option, label=label) for option, label in labels.items())


def choose(
    name: str, title: str, who: str | None, prompt: str, labels: dict[str, str], **more: Any
) -> Rule[str]:
    """Wait until one of the options is chosen."""
    prompt = words.to(who, prompt)
    option: str = yield Request(
        kind="choice", name=name, title=title, who=who, prompt=prompt, options=options(labels), **more
    )
    return option


def offer(name: str, label: str, **more: Any) -> Rule[Pick | None]:
    """Go on at once: with the pick if this offer has been taken, else with None and the offer listed."""
    pick: Pick | None = yield Offer(name=name, label=label, **more)
    return pick


def damage_die(hand: Hand, who: str | None, character: str | None, *, private: bool = False) -> Rule[Die]:
    """The hand's odd die. It is asked for only when it is unknown and could make a difference."""
    if hand.damage_die is not None:
        return hand.dice[hand.damage_die]
    if len(set(hand.faces)) == 1:
        return Die(face=hand.faces[0])
    labels = {
        str(at): words.to(None, f"{die.colour or 'the'} {die.face}") for at, die in enumerate(hand.dice)
    }
    index = yield Request(
        kind="choice",
        name=f"{hand.request}.damage_die",
        title="Damage die",
        who=who,
        character=character,
        prompt=words.to(who, "which is the damage die?"),
        options=options(labels),
        marks=hand.request,
        private=private,
    )
    return hand.dice[int(index)]
