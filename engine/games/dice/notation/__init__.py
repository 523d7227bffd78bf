"""Dice notation: read into a tree, said in words, counted and rolled.

Each function imports what it needs, so that a tray that never meets notation loads neither lark nor icepool.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, StringConstraints

from engine.core.requests import Rule
from engine.games.dice.rulebook import MAX_NOTATION

if TYPE_CHECKING:
    from engine.games.dice.notation.totalling import Totalled
    from engine.games.dice.notation.tree import Node
    from engine.games.dice.thrower import Thrower
    from engine.games.dice.wants import Landed, Want

Notation = Annotated[str, StringConstraints(strict=True, max_length=MAX_NOTATION)]
Total = Annotated[int, Field(strict=True, gt=-(10**6), lt=10**6)]


@lru_cache(maxsize=64)
def read(text: str, *, by_tray: bool = True, doubled: bool = False) -> "Node":
    """The roll that a text describes, or a `Mistake` with its position and a hint."""
    from engine.games.dice.notation import limits, parser, tree

    node = tree.doubled(parser.parsed(text)) if doubled else parser.parsed(text)
    if not by_tray:
        limits.refuse_odd_dice(node)
    return limits.checked(node)


def tidied(text: str) -> str:
    from engine.games.dice.notation.wording import written

    return written(read(text))


def totals(tree: "Node", *, share: float = 1) -> tuple[tuple[int, int], ...] | None:
    """Each total with its number of ways, or None if that takes more than a `share` of the work allowed."""
    from engine.games.dice.notation import odds

    return odds.totals(tree, int(share * odds.MAX_WORK))


def first_wants(tree: "Node") -> "list[Want]":
    """The real dice that it begins with."""
    from engine.games.dice.notation import rolling

    return rolling.first_wants(tree)


def thrown(
    by: "Thrower", tree: "Node", name: str, title: str, modifier: int = 0, ahead: "Sequence[Landed]" = ()
) -> "Rule[Totalled]":
    """Roll it, with any dice thrown `ahead`. Until all are in, the working says the roll in words."""
    from engine.games.dice.notation.rolling import rolled
    from engine.games.dice.notation.wording import in_words

    more = f", {'plus' if modifier > 0 else 'minus'} {abs(modifier)}" if modifier else ""
    by.say(in_words(tree) + more)
    totalled = yield from rolled(by, tree, name, title, ahead)
    by.unsay()
    return totalled
