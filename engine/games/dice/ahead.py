"""Dice that are thrown with a pool, before the rule knows that it wants them: damage with its d20."""

from collections import Counter
from collections.abc import Sequence

from engine.core.model import MAX_DICE
from engine.core.requests import Request, Rule, either, so_far, throw
from engine.games.dice.thrower import Asking, Thrower
from engine.games.dice.wants import Landed, Want, landed, one_of_each_kind


def pool_and_more(
    by: Thrower, asking: Asking, pool: Want, more: Sequence[Want], purpose: str
) -> Rule[tuple[list[Landed], list[Landed]]]:
    """The pool's dice, and any for that purpose that came with them."""

    def with_others(others: Sequence[Want]) -> Request:
        request = by.request(asking, f"{asking.name}.{purpose}", [pool, *others], [])
        return request.but(title=f"{asking.title} and {purpose}", ahead=True)

    alone = by.request(asking, asking.name, [pool], [])
    if thrown := (yield from so_far(with_others([]))).dice:  # they stand, though the call be corrected
        others = Counter(die.sides for die in thrown if not pool.takes(die.sides))
        hand = yield from throw(with_others([Want(*each) for each in others.items()]))
    elif more and not by.by_tray and _go_in_one_throw([pool, *more]):
        hinting = alone.but(prompt=f"{alone.prompt}, with or without the {purpose}")
        hand = yield from either([hinting, with_others(more)])
    else:
        hand = yield from throw(alone)
    own = [die for die in landed(hand) if pool.takes(die.die.sides)]
    return own, [die for die in landed(hand) if die not in own]


def _go_in_one_throw(wants: list[Want]) -> bool:
    """Their kinds alone must tell them apart."""
    are_distinct = one_of_each_kind(wants) == wants and not any(want.also for want in wants)
    return are_distinct and sum(want.count for want in wants) <= MAX_DICE
