"""Shared actions: constructive, in which each has a part, and collaborative, in which one leads."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from engine.core import words
from engine.core.errors import Refused
from engine.core.model import ANY_CASE, MAX_MEMBERS
from engine.core.requests import Rule, offer, throw, together
from engine.core.result import Draft, Odds, Part, verdict
from engine.games.sixes import odds
from engine.games.sixes.checks import after_failure, check, refuse_barred_retry, retaken, stand_ins
from engine.games.sixes.pools import Pool, Target, Task, sized
from engine.games.sixes.rolling import Roller, Score, SixesCall, conclude, roller, team
from engine.games.sixes.world import Sixes


class Constructive(SixesCall):
    """Every part must succeed. The GM may allow one rescue roll for each part that fails."""

    kind: Literal["constructive"] = "constructive"
    parts: tuple[Task, ...] = Field(min_length=1, max_length=MAX_MEMBERS)

    def rule(self, world: Sixes, roll: Draft) -> Rule[None]:
        roll.title = "Constructive action"
        tasks = [task.within(self) for task in self.parts]
        rollers = team(self, world, roll, tasks, "Part")
        targets = [by.target(task) for by, task in zip(rollers, tasks, strict=True)]
        chance = 1.0
        for by, task, target in zip(rollers, tasks, targets, strict=True):
            chance *= by.odds(task, target).success or 0
        roll.odds = Odds(success=chance)
        hands = yield from together(
            [by.dice(f"part.{number}", "Part") for number, by in enumerate(rollers, 1)]
        )

        scores = []
        for number, (by, task, target, hand) in enumerate(
            zip(rollers, tasks, targets, hands, strict=True), 1
        ):
            score = by.score(task, target, hand.faces)
            roll.parts.append(by.part(score, hand.faces))
            scores.append(
                score if score.success else (yield from _rescued(by, task, score, f"rescue.{number}"))
            )
        roll.totals = [part.total for part in roll.parts]
        outcome = verdict(all(score.success for score in scores))
        criticals = [score.critical == outcome for score in scores]
        roll.decide(outcome, outcome if (all if outcome == "success" else any)(criticals) else None)


def _rescued(by: Roller, task: Task, score: Score, name: str) -> Rule[Score]:
    others = stand_ins(by, itself=not score.critical)
    label = f"Rescue roll for {by.name}"
    pick = yield from offer(name, label, needs=("number", "who", "dice"), options=others, number=score.target)
    if pick is None:
        return score
    refuse_barred_retry(by, score, pick)
    rescuer = roller(by.call, by.world, by.roll, retaken(task, by, pick), "Rescuer")
    faces = (yield from throw(rescuer.dice(name, "Rescue"))).faces
    score = rescuer.score(task, score.target if pick.number is None else pick.number, faces)
    by.roll.parts.append(rescuer.part(score, faces))
    return score


class Collaborative(SixesCall, Target):
    """The largest pool leads. The others add their "skills" as dice, or their "rolls" add ones and sixes."""

    kind: Literal["collaborative"] = "collaborative"
    members: tuple[Pool, ...] = Field(min_length=1, max_length=MAX_MEMBERS)
    form: Annotated[Literal["skills", "rolls"], ANY_CASE] = "skills"

    def rule(self, world: Sixes, roll: Draft) -> Rule[None]:
        roll.title = "Collaborative action"
        rollers = team(self, world, roll, self.members, "Member")
        leader = max(rollers, key=lambda by: by.pool.size if by.pool else 0)
        if leader.pool is None:
            raise Refused("Somebody needs a pool, or a stat to build one from, to lead.")
        roll.note(f"{leader.name} leads")
        if self.form == "skills":
            helpers = [
                (member.ranks(world)[0], by)
                for member, by in zip(self.members, rollers, strict=True)
                if by is not leader
            ]
            size, working = words.add_up([leader.size], [(ranks, f"from {by.name}") for ranks, by in helpers])
            leader.say(f"With help: {working}", public=all(by.public for by in rollers))
            leader = replace(leader, pool=sized(replace(leader.pool, skill=size - leader.pool.base)))
            score, _ = yield from check(leader, self)
            roll.totals = [score.total]
        else:
            score = yield from self._each_rolling(rollers, leader)
        if not score.success:
            yield from after_failure(leader, score)

    def _each_rolling(self, rollers: list[Roller], leader: Roller) -> Rule[Score]:
        roll, target = leader.roll, leader.target(self)
        roll.who, roll.target = leader.name, target
        sizes = [by.size for by in rollers]
        roll.odds = Odds(
            success=odds.of_helped_pool(leader.size, sum(sizes) - leader.size, target - self.modifier)
        )
        hands = yield from together(
            [by.dice(f"member.{number}", "Pool") for number, by in enumerate(rollers, 1)]
        )
        terms = []
        for by, hand in zip(rollers, hands, strict=True):
            if by is not leader:
                passed = tuple(sorted(face for face in hand.faces if face in (1, 6)))
                terms.append((sum(passed), f"from {by.name}"))
                roll.parts.append(
                    Part(
                        who=by.name or "",
                        total=sum(passed),
                        faces=hand.faces,
                        carried=passed,
                        private=not by.public,
                    )
                )
        faces = hands[next(at for at, by in enumerate(rollers) if by is leader)].faces
        score = leader.score(self, target, faces, terms=terms)
        roll.parts.append(leader.part(score, faces))
        roll.totals = [part.total for part in roll.parts]
        conclude(roll, score)
        return score
