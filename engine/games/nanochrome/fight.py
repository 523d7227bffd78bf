"""A fight: who is in it, whose turn it is, and what lasts for a round or a turn."""

from collections.abc import Collection, Sequence
from typing import Literal, Self

from engine.core.model import Model
from engine.core.result import Effect
from engine.games.nanochrome.sheet import Character

EXTRA_ACTION = 20

Span = Literal["fight", "round", "turn", "until_next_turn"]


class Fighter(Model):
    who: str
    initiative: int | None = None
    ambush: bool = False
    turns: int = 0


class Turn(Model):
    who: str
    extra_action: bool = False


class Pace(Model):
    """A fighter's initiative as players know it: now, and as this round began."""

    who: str
    round: int
    now: int
    at_start: int


class Fight(Model):
    """The order isn't stored but derived, so that a corrected initiative puts it right.

    `marks` are the effects still in force: a feat taken, an action used, a change of defence.
    Every turn is taken in public. So `paces` stand in for any initiative that has changed in secret, and
    `seem_down` for the fallen, if somebody has fallen or come round in secret.
    """

    number: int
    label: str | None = None
    secret: bool = False
    fighters: tuple[Fighter, ...] = ()
    round: int = 1
    passed: int = 0
    taken: tuple[Turn, ...] = ()
    begun: Turn | None = None
    marks: tuple[Effect, ...] = ()
    paces: tuple[Pace, ...] = ()
    seem_down: tuple[str, ...] | None = None

    def fighter(self, who: str) -> Fighter | None:
        return next((fighter for fighter in self.fighters if fighter.who == who), None)

    @property
    def unrolled(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.initiative is None]

    def only(self, ids: Collection[str]) -> Self:
        """As much of the fight as a roll by these people reads."""
        fighters = tuple(fighter for fighter in self.fighters if fighter.who in ids)
        marks = tuple(it for it in self.marks if it.who in ids or (it.what == "tactics" and it.part in ids))
        return self.but(
            fighters=fighters, marks=marks, label=None, taken=(), begun=None, paces=(), seem_down=None
        )

    def with_fighter(self, fighter: Fighter) -> Self:
        return self.but(fighters=tuple(fighter if old.who == fighter.who else old for old in self.fighters))

    def stamp(self, span: Span, who: str) -> str:
        """A name for the present round or turn. An effect that carries it lapses when the name changes."""
        fighter = self.fighter(who)
        counts = {
            "fight": 0,
            "round": self.round,
            "turn": self.passed,
            "until_next_turn": fighter and fighter.turns,
        }
        return f"{self.number}/{span}/{counts[span]}"

    def owns(self, effect: Effect) -> bool:
        return (effect.during or "").startswith(f"{self.number}/")

    def in_force(self, effect: Effect) -> bool:
        spans: tuple[Span, ...] = ("round", "turn", "until_next_turn")
        stamps = [self.stamp(span, effect.who) for span in spans]
        return bool(self.fighter(effect.who)) and effect.during in stamps

    def marked(self, who: str, what: str) -> list[Effect]:
        return [mark for mark in self.marks if (mark.who, mark.what) == (who, what)]

    def amount(self, who: str, what: str) -> int:
        return sum(mark.by for mark in self.marked(who, what))

    def manoeuvres_left(self, who: str) -> int:
        """One a turn, and one more with Cascade. Beyond those, a manoeuvre takes the action."""
        return 1 + self.amount(who, "cascade") - self.amount(who, "manoeuvre")

    def changed(self, effect: Effect, instead_of: Effect) -> Self:
        fighter, by = self.fighter(effect.who), effect.by - instead_of.by
        if fighter is None:
            return self
        if effect.what == "initiative":
            start = fighter.initiative or 0 if instead_of.by else 0
            return self.with_fighter(fighter.but(initiative=start + by if effect.by else None))
        fight = self
        if effect.what == "initiative_change" and fighter.initiative is not None:
            fight = self.with_fighter(fighter.but(initiative=fighter.initiative + by))
        if not self.in_force(effect):
            return fight
        by += sum(mark.by for mark in self.marks if mark.key == effect.key)
        others = tuple(mark for mark in self.marks if mark.key != effect.key)
        marks = sorted((*others, effect.but(by=by)) if by else others, key=lambda mark: str(mark.key))
        return fight.but(marks=tuple(marks))

    def order(self, sheets: Sequence[Character]) -> list[Turn]:
        """This round's turns, then its extra actions. Vivacity and Delay reorder only the next round."""
        by_id = {sheet.id: sheet for sheet in sheets}
        known = {it.who: it for it in self.paces}
        paces = [known.get(it.who, it) for it in self._own_paces() if it.who in by_id]
        now = {it.who: it.now for it in paces}
        at_start = {it.who: it.at_start if it.round == self.round else it.now for it in paces}
        turns = sorted(now, key=lambda who: precedence(at_start[who], by_id[who]))
        quick = sorted(now, key=lambda who: precedence(now[who], by_id[who]))
        extra_actions = [Turn(who=who, extra_action=True) for who in quick if now[who] >= EXTRA_ACTION]
        return [Turn(who=who) for who in turns] + extra_actions

    def _own_paces(self) -> list[Pace]:
        now = {it.who: it.initiative for it in self.fighters if it.initiative is not None}
        return [
            Pace(who=who, round=self.round, now=it, at_start=it - self.amount(who, "initiative_change"))
            for who, it in now.items()
        ]

    def paced_by(self, known: Self, seem_down: tuple[str, ...] | None) -> Self:
        own = set(self._own_paces())
        return self.but(paces=tuple(it for it in known._own_paces() if it not in own), seem_down=seem_down)

    @property
    def is_paced(self) -> bool:
        return bool(self.paces) or self.seem_down is not None

    def _down(self, sheets: Sequence[Character]) -> Collection[str]:
        return fallen(sheets) if self.seem_down is None else self.seem_down

    def turn(self, sheets: Sequence[Character]) -> Turn | None:
        """The turn under way. Whoever is down is passed over."""
        order = self.order(sheets)
        if self.begun in order:
            return self.begun
        down = self._down(sheets)
        return next((turn for turn in order if turn not in self.taken and turn.who not in down), None)

    def next_turn(self, sheets: Sequence[Character]) -> Self:
        ended = self.turn(sheets)
        fight = self._passing_over(ended, sheets)
        taken = tuple(dict.fromkeys((*fight.taken, ended))) if ended else fight.taken
        fight = fight.but(taken=taken, begun=None, passed=self.passed + 1)
        if fight.turn(sheets) is None:
            fight = fight.but(round=self.round + 1, taken=()).lapsed()
        turn = fight.turn(sheets)
        if turn and not turn.extra_action and (fighter := fight.fighter(turn.who)):
            fight = fight.with_fighter(fighter.but(turns=fighter.turns + 1))
        return fight._passing_over(turn, sheets).but(begun=turn).lapsed()

    def _passing_over(self, turn: Turn | None, sheets: Sequence[Character]) -> Self:
        """The fallen before this turn have missed theirs, even if they come round in this round."""
        order, down = self.order(sheets), self._down(sheets)
        missed = [it for it in order[: order.index(turn) if turn else 0] if it.who in down]
        return self.but(taken=tuple(dict.fromkeys((*self.taken, *missed))))

    def as_known(self, known: Self) -> Self:
        """Whose turn it is is no secret. Initiative and marks are as the players know them."""
        fighters = [it.but(initiative=(known.fighter(it.who) or it).initiative) for it in self.fighters]
        return self.but(fighters=tuple(fighters), marks=known.marks, paces=(), seem_down=None).lapsed()

    def told(self, known: Self, who: str) -> Self:
        fighter = self.fighter(who)
        marks = [it for it in known.marks if it.who != who] + [it for it in self.marks if it.who == who]
        known = known.but(marks=tuple(sorted(marks, key=lambda mark: str(mark.key))))
        return known.with_fighter(fighter) if fighter else known

    def lapsed(self) -> Self:
        return self.but(marks=tuple(mark for mark in self.marks if self.in_force(mark)))


def fallen(sheets: Sequence[Character]) -> tuple[str, ...]:
    return tuple(sheet.id for sheet in sheets if sheet.down)


def precedence(initiative: int, sheet: Character | None) -> tuple[int, int, bool]:
    """Sorts the first to act first. Ties go to the higher rank, then to the party, then by entry."""
    if sheet is None:
        return -initiative, 0, False
    return -initiative, -sheet.rank("intelligence")[0], sheet.extra
