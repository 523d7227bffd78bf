"""Rolls of one pool: the check, and recovering from surprise."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, Self

from engine.core import words
from engine.core.errors import Refused
from engine.core.free import added_up
from engine.core.model import Count, Flag
from engine.core.requests import Request, Rule
from engine.core.result import Draft, Odds, Result, verdict
from engine.games.sixes.counting import Faces, one_pool, open_pool
from engine.games.sixes.failures import failed_check, retaken
from engine.games.sixes.pools import BuiltPool, Pool
from engine.games.sixes.rolling import Roller, Score, SixesCall, conclude, roller, show
from engine.games.sixes.sheet import Depth
from engine.games.sixes.targets import Target, Task
from engine.games.sixes.world import Sixes


class Free(SixesCall):
    """A throw with no call open. Without a target there is no verdict, and so no critical."""

    kind: Literal["free"] = "free"

    def rule(self, world: Sixes, roll: Draft) -> Rule[None]:
        yield from added_up(self, roll)


class Check(SixesCall, Task):
    """A pool against a target. With no pool given, it is what is thrown: at once, or in `handfuls`."""

    kind: Literal["check"] = "check"
    handfuls: Flag = False

    def rule(self, world: Sixes, roll: Draft) -> Rule[None]:
        by = roller(self, world, roll, self)
        about = [name for name in (self.skill, self.stat) if isinstance(name, str)]
        roll.title = words.whose(by.name, " ".join([*about[:1], "check"]))
        show(roll, [by], target=self.is_announced(world, by_extra=not by.public))
        if by.pool:
            score, pool = (yield from check(by, self)), by.pool
        else:
            score, pool = yield from self._quick(by)
        if not score.success:
            same = self if by.pool else self.but(pool=pool.size)
            yield from failed_check(by, self, score, pool, partial(retaken, same, by))

    def _quick(self, by: Roller) -> Rule[tuple[Score, BuiltPool]]:
        roll, target = by.roll, by.target(self)
        roll.who, roll.target, roll.figures["sixes"] = by.name, target, self.sixes
        faces = yield from open_pool(by, target, until_done=self.handfuls)
        score = by.score(self, target, faces)
        conclude(roll, score)
        return score, BuiltPool(len(faces), own=len(faces))


def check(by: Roller, asked: Target, requests: Sequence[Request] = ()) -> Rule[Score]:
    """Throw one pool at a target, and give the verdict. Several `requests` may share its dice out."""
    roll, target = by.roll, by.target(asked)
    roll.who, roll.target, roll.figures["sixes"] = by.name, target, asked.requirement(by.size)
    roll.odds = by.odds(asked, target)
    faces = yield from one_pool(by, requests or [by.dice("pool", "Pool")], partial(by.odds, asked, target))
    score = by.score(asked, target, faces)
    conclude(roll, score)
    return score


def added_to(by: Roller, target: int, request: Request | None = None) -> Rule[Faces]:
    """Throw a pool, with the odds of its total alone."""

    def odds(had: Faces = ()) -> Odds:
        return Odds(success=by.chance(target, had))

    by.roll.odds = odds()
    return (yield from one_pool(by, [request or by.dice("pool", "Pool")], odds))


class Recovery(SixesCall, Pool):
    """Totals add up until they reach the depth of the surprise. With no sheet, give `depth` and `so_far`."""

    kind: Literal["recovery"] = "recovery"
    depth: Depth = 0
    so_far: Count = 0
    handfuls: Flag = False

    def rule(self, world: Sixes, roll: Draft) -> Rule[None]:
        by = roller(self, world, roll, self)
        sheet, roll.title, roll.who = by.sheet, words.whose(by.name, "recovery from surprise"), by.name
        depth, so_far = (sheet.surprise, sheet.recovered) if sheet else (self.depth, self.so_far)
        if so_far >= depth:
            raise Refused(
                f"{sheet.name} isn't surprised."
                if sheet
                else "A recovery needs a depth above the total so far."
            )
        if sheet and sheet.rolls_left == 0:
            raise Refused(f"{sheet.name} has had this turn's roll: start the next turn, or grant another.")
        show(roll, [by], target=by.public and not self.hide_target)
        roll.target = depth
        if so_far:
            by.say(f"Earlier rolls came to {so_far}")
        if by.pool:
            faces = yield from added_to(by, depth - so_far)
        else:
            faces = yield from open_pool(by, depth, until_done=self.handfuls, earlier=so_far)
        terms = [(self.modifier, "modifier"), (so_far, "before")]
        roll.total, working = words.add_up(sorted(faces, reverse=True), terms)
        by.say_against(working, depth)
        roll.margin = roll.total - depth
        roll.decide(verdict(roll.margin >= 0), None, "Recovered" if roll.margin >= 0 else "Still surprised")
        if sheet:
            reached = depth if roll.margin >= 0 else 0
            changes = {"recovered": max(roll.total - so_far, 0), "rolls_left": -1, "reached": reached}
            for what, change in changes.items():
                roll.change(sheet.id, what, change, during=world.stamp(sheet, what))

    def again(self, last: Result) -> Self:
        """With no sheet to keep the total, the next call does. Once it is enough, that is a new surprise."""
        if self.who or last.total is None:
            return self
        return self.but(so_far=max(last.total, self.so_far) if last.total < self.depth else 0)
