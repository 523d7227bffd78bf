"""Somebody making a roll: asking them for dice, and writing down what came of it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

from engine.core import piles, words
from engine.core.dice import Die, Hand
from engine.core.errors import Refused
from engine.core.game import Call
from engine.core.kinds import Sides
from engine.core.piles import Pile
from engine.core.requests import Request, Rule, dice, dice_of, either, offer, options, throw
from engine.core.result import Draft, worded
from engine.games.dice.colours import KnownColours, stored
from engine.games.dice.judging import Judged
from engine.games.dice.sorting import Gist, Sorting
from engine.games.dice.wants import Landed, Lots, Want, landed, one_of_each_kind, rivals

if TYPE_CHECKING:
    from engine.games.dice.sheet import Character
    from engine.games.dice.world import AnyDice

TABLE = "table"  # who learns a colour when no character is named


@dataclass(frozen=True)
class Asking:
    """One wave of dice. `why` ends its prompt, and `kept` are the dice that stay in the tray meanwhile.

    Look-alike dice are asked for `at_once` if their colours are known, or if the rule says so; either way
    the other way is accepted too. The last three are as for `Sorting`.
    """

    name: str
    title: str
    why: str = ""
    kept: tuple[Die, ...] | None = None
    at_once: bool = False
    gist: Gist = int
    standing: bool = False
    same_dice: bool = False


@dataclass(frozen=True)
class Thrower:
    call: Call
    world: "AnyDice"
    roll: Draft
    sheet: "Character | None"
    colours: KnownColours

    @property
    def name(self) -> str | None:
        return self.sheet.name if self.sheet else None

    @property
    def public(self) -> bool:
        return not (self.sheet and self.sheet.extra)

    @property
    def by_tray(self) -> bool:
        return self.call.by_tray(chore=not self.public)

    def pool(self, asking: Asking, sides: Sides, size: int | None) -> Rule[Sequence[Landed]]:
        """Dice that are all alike. With no size, as many as are thrown."""
        if size is not None:
            return (yield from self.throw(asking, [Want(sides, size)])).dice[0]
        if self.by_tray:
            raise Refused("The tray can't roll this: the call doesn't say how many dice.")
        request = dice(asking.name, asking.title, None, self.name, sides=sides, private=not self.public)
        return landed((yield from throw(request)))

    def throw(self, asking: Asking, wants: Sequence[Want]) -> Rule[Lots]:
        """Dice for each want, in as few throws as colours allow."""
        got: dict[Want, tuple[Landed, ...]] = {}
        told_apart = True
        for turn in count(1):
            left = [want for want in wants if want not in got]
            if not left:
                break
            first = one_of_each_kind(left)
            ways = {asking.name + (f".{turn}.on" if turn > 1 else ""): left}
            if first != left:
                ways[f"{asking.name}.{turn}"] = first
            requests = [self.request(asking, name, these, wants) for name, these in ways.items()]
            if first != left and not (turn == 1 and self._at_once(asking, left)):
                hint = f" (or all {requests[0].count} at once, in different colours)"
                requests = [requests[1].but(prompt=requests[1].prompt + hint), requests[0]]
            hand = yield from either(requests)
            lots = yield from self._sorted(asking, hand, ways[hand.request])
            got |= zip(ways[hand.request], lots.dice, strict=True)
            told_apart &= lots.told_apart
        return Lots(tuple(got[want] for want in wants), told_apart)

    def _at_once(self, asking: Asking, wants: Sequence[Want]) -> bool:
        def distinct(want: Want, other: Want) -> bool:
            same_worth = want.worth is not None and want.worth == other.worth
            return same_worth or self.colours.of(want)[:1] != self.colours.of(other)[:1]

        pairs = ((want, other) for want in wants for other in rivals(want, wants))
        return asking.at_once or self.by_tray or all(distinct(*pair) for pair in pairs)

    def request(self, asking: Asking, name: str, wants: Sequence[Want], wave: Sequence[Want]) -> Request:
        listed, said = [], []
        for want in wants:
            alike = rivals(want, wave)
            colour = next(iter(self.colours.of(want)), None) if alike else want.colour
            role = want.role if rivals(want, wants) else None
            listed.append(Pile(sides=want.sides, count=want.count, name=role, colour=colour, also=want.also))
            purpose = f" for {want.role}" if alike and want.role != colour else ""
            said.append(piles.worded(listed[-1:]) + purpose)
        unknown = any(pile.name and not pile.colour for pile in listed)
        what = words.listed(said) + ", in different colours" * unknown + asking.why
        private = not self.public
        return dice_of(
            name, asking.title, listed, self.name, what, kept=asking.kept, tray=self.by_tray, private=private
        )

    def _sorted(self, asking: Asking, hand: Hand, wants: Sequence[Want]) -> Rule[Lots]:
        sorting = Sorting(hand, wants, self.colours, self.ask, asking.gist, asking.standing, asking.same_dice)
        if lots := (yield from sorting.sorted()):
            self.remember(sorting.lesson)
            return lots
        self.mark(landed(hand), "dropped")
        requests = [
            self.request(asking, f"{hand.request}.apart.{n}", [it], wants) for n, it in enumerate(wants, 1)
        ]
        hands = []
        for request in requests:
            hands.append((yield from throw(request)))
        return Lots(tuple(tuple(landed(hand)) for hand in hands))

    def ask(self, name: str, prompt: str, labels: dict[str, str]) -> Rule[str]:
        option: str = yield Request(
            kind="choice",
            name=name,
            title="Which is which?",
            who=self.name,
            prompt=words.to(self.name, prompt),
            options=options(labels),
            private=not self.public,
        )
        return option

    def remember(self, colours: Mapping[str, str]) -> None:
        if colours:
            lesson = json.dumps({stored(role): colour for role, colour in colours.items()})
            self.roll.change(self.sheet.id if self.sheet else TABLE, "colours", 1, lesson)

    def mark(self, dice: Iterable[Landed], mark: str | None = None, note: str | None = None) -> None:
        for die in dice:
            self.roll.mark(die.hand, die.index, mark, note)

    def say(self, line: str) -> None:
        self.roll.say(line, public=self.public)

    def unsay(self) -> None:
        """Take back the last line of the working."""
        self.roll.working.pop()
        if self.public:
            self.roll.public_working.pop()

    def conclude(
        self, judged: Judged, working: str, verdict: str | None = None, *, under: bool = False
    ) -> None:
        """Write down the result. Without words of its own, the verdict is the outcome."""
        roll = self.roll
        roll.total, roll.outcome, roll.critical = judged.total, judged.outcome, judged.critical
        roll.figures["band"] = judged.band
        roll.verdict = verdict or (worded(judged.outcome, judged.critical) if judged.outcome else None)
        if roll.target is not None:
            roll.margin = (roll.target - judged.total) if under else (judged.total - roll.target)
            working += f" against {words.spaced([roll.target])}" + " or less" * under
        self.say(working)

    def offer_damage(self, damage: int) -> Rule[None]:
        """Let the GM take a number from somebody's hit points, if anybody's are kept."""
        victims = {sheet.id: sheet.name for sheet in self.world.characters if sheet.hit_points is not None}
        if damage <= 0 or not victims:
            return
        if pick := (
            yield from offer("damage", "Take it from hit points", needs=("who",), options=options(victims))
        ):
            victim = self.world.find(pick.who or "")
            if victim is None or victim.id not in victims:
                raise Refused(f"Say who takes the damage, of {words.listed(list(victims.values()))}.")
            self.roll.change(victim.id, "hit_points", -damage)
            self.roll.say(f"{victim.name} takes {damage}", public=self.public and not victim.extra)
