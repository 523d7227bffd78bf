"""The dice that a request wants, kind by kind, and what is left of them once some have come."""

from collections.abc import Callable, Sequence

from engine.core import kinds, words
from engine.core.dice import Die
from engine.core.kinds import Sides
from engine.core.model import Model


class Pile(Model):
    """Dice of one kind, for which those of the kind `also` may stand in.

    `name` and `colour` tell people what to pick up. Dice are fitted by kind alone: their colours are the
    rule's business.
    """

    sides: Sides
    count: int
    name: str | None = None
    colour: str | None = None
    also: Sides | None = None


_CLAIMS: tuple[Callable[[Pile, Die], bool], ...] = (
    lambda pile, die: pile.sides == die.sides and pile.name == die.pile is not None,
    lambda pile, die: pile.sides == die.sides,
    lambda pile, die: pile.also == die.sides,
)


def filled(piles: Sequence[Pile], dice: Sequence[Die]) -> tuple[tuple[Pile, ...], list[int]]:
    """The piles that still want dice, and the indexes of the dice for which there is no room."""
    room, spare = [pile.count for pile in piles], list(range(len(dice)))
    for claims in _CLAIMS:
        for at in list(spare):
            place = next((n for n, pile in enumerate(piles) if room[n] and claims(pile, dice[at])), None)
            if place is not None:
                room[place] -= 1
                spare.remove(at)
    return tuple(pile.but(count=left) for pile, left in zip(piles, room, strict=True) if left), spare


def worded(piles: Sequence[Pile]) -> str:
    """As in "2 d20 and 1 red d6"."""
    return words.listed(
        [" ".join(filter(None, [str(it.count), it.colour, kinds.named(it.sides, it.count)])) for it in piles]
    )


def of(dice: Sequence[Die]) -> list[Pile]:
    sides = [die.sides for die in dice]
    return [Pile(sides=kind, count=sides.count(kind)) for kind in dict.fromkeys(sides)]


def die_by_die(piles: Sequence[Pile]) -> list[Sides]:
    return [pile.sides for pile in piles for _ in range(pile.count)]
