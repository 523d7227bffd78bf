"""A d20 and a bonus against a number, as in D&D 5e. With `damage` it is an attack."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Annotated, Literal

from pydantic import Field

from engine.core import words
from engine.core.errors import Refused
from engine.core.model import Number
from engine.core.requests import Rule, offer
from engine.core.result import Odds, Verdict
from engine.games.dice import notation
from engine.games.dice.ahead import pool_and_more
from engine.games.dice.call import DiceCall
from engine.games.dice.judging import Judged, against, odds_of
from engine.games.dice.notation import Notation
from engine.games.dice.rulebook import USUAL_TARGETS
from engine.games.dice.thrower import Asking, Thrower
from engine.games.dice.wants import Want, faces

NATURAL: dict[int, Verdict] = {20: "success", 1: "failure"}


class D20(DiceCall):
    kind: Literal["d20"] = "d20"
    bonus: Number = 0
    target: Number | None = None
    advantage: Annotated[int, Field(strict=True, ge=-1, le=1)] = 0
    damage: Notation | None = None

    def check(self, *, by_tray: bool) -> None:
        for doubled, field in ((False, "damage"), (True, "damage, doubled on a 20")):
            try:
                if self.damage is not None:
                    notation.read(self.damage, by_tray=by_tray, doubled=doubled)
            except Refused as mistake:
                raise Refused(f"{field}: {mistake}") from None

    def title(self, *, public: bool) -> str:
        edge = {0: "", 1: " with advantage", -1: " with disadvantage"}[self.advantage]
        return ("check" if self.damage is None else "attack") + edge

    def play(self, by: Thrower) -> Rule[None]:
        by.roll.target, by.roll.odds = self.target, self.odds()
        d20s = Want(20, 1 + abs(self.advantage))
        for_damage = [] if self.damage is None else notation.first_wants(notation.read(self.damage))
        dice, ahead = yield from pool_and_more(by, Asking("d20", "d20"), d20s, for_damage, "damage")
        natural = self.natural(faces(dice))
        counted = next(die for die in dice if die.face == natural)
        by.mark([die for die in dice if die is not counted], "dropped")
        judged = self.judge(natural)
        working = words.add_up([natural], [(self.bonus, "bonus"), (self.modifier, "modifier")])[1]
        by.conclude(judged, working, self.worded(judged))
        if self.damage is None or judged.outcome == "failure":
            by.mark(ahead, "dropped")
            return
        it_hits = "It hits" if ahead else "It hits: throw the damage"
        if judged.outcome is None and (yield from offer("hit", it_hits)):
            by.roll.decide("success", None, "Hit")
        if by.roll.outcome == "success":
            tree = notation.read(self.damage, doubled=natural == 20)
            damage = yield from notation.thrown(by, tree, "damage", "Damage", ahead=ahead)
            by.roll.damage = max(damage.total, 0)
            by.roll.announce_damage()
            by.say(f"Damage: {damage.equation()}")
            if damage.by_label:
                by.say(damage.by_label)
            yield from by.offer_damage(by.roll.damage)

    def natural(self, thrown: Sequence[int]) -> int:
        return min(thrown) if self.advantage < 0 else max(thrown)

    def judge(self, natural: int) -> Judged:
        """A natural 20 or 1 is a critical, but decides only an attack."""
        total, critical = natural + self.bonus + self.modifier, NATURAL.get(natural)
        outcome = critical if critical and self.damage is not None else against(total, self.target)
        return Judged(total, outcome, critical)

    def worded(self, judged: Judged) -> str | None:
        if self.damage is not None and judged.outcome:
            word = "hit" if judged.outcome == "success" else "miss"
            return f"Critical {word}" if judged.critical else word.capitalize()
        if judged.critical and judged.critical != judged.outcome:
            natural = f"natural {20 if judged.critical == 'success' else 1}"
            return words.to(None, f"{judged.outcome}, with a {natural}" if judged.outcome else natural)
        return None

    def odds(self) -> Odds:
        throws = Counter(map(self.natural, product(range(1, 21), repeat=1 + abs(self.advantage)))).items()

        def with_target(target: int | None) -> Odds:
            call = self.but(target=target)
            return odds_of(((call.judge(it), ways) for it, ways in throws), decided=target is not None)

        odds = with_target(self.target)
        if self.target is None:
            return odds.but(ladder={target: with_target(target).success for target in USUAL_TARGETS})
        if self.damage is None or odds.success is None:
            return odds
        mean = 0.0
        for doubled, chance in ((False, odds.success - odds.critical_success), (True, odds.critical_success)):
            totals = notation.totals(notation.read(self.damage, doubled=doubled), share=0.4)
            if totals is None:
                return odds
            mean += chance * (sum(max(it, 0) * ways for it, ways in totals) / sum(ways for _, ways in totals))
        return odds.but(mean_damage=mean)
