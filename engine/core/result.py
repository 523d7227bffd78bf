"""What came of a roll, and the draft of it that a rule fills in."""

from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import Field, JsonValue

from engine.core.dice import Hand
from engine.core.model import Model
from engine.core.requests import Offer

Verdict = Literal["success", "failure"]


def verdict(success: bool) -> Verdict:
    return "success" if success else "failure"


def worded(outcome: Verdict, critical: Verdict | None) -> str:
    return f"Critical {critical}" if critical else outcome.capitalize()


class Effect(Model):
    """One number that a roll changes in its game's world. Being a difference, it can be taken back.

    `by` is what the rule asked for, and `done` what there was room for. `during` names the round or turn
    that the effect belongs to, and `downed` says that it knocked its victim out.
    """

    who: str
    what: str
    by: int
    part: str | None = None
    during: str | None = None
    done: int = 0
    downed: bool = False

    @property
    def key(self) -> tuple[str | None, ...]:
        return self.who, self.what, self.part, self.during

    @property
    def as_asked(self) -> Self:
        return self.but(done=0, downed=False)


class Part(Model):
    """One person's share of a roll made by several. `faces` are those counted, `carried` those passed on."""

    who: str
    request: str | None = None
    total: int
    target: int | None = None
    outcome: Verdict | None = None
    critical: Verdict | None = None
    faces: tuple[int, ...] = ()
    carried: tuple[int, ...] = ()
    private: bool = False


class Odds(Model):
    """Chances from 0 to 1, counted exactly. `ladder` is the chance of success on each usual difficulty."""

    success: float | None = None
    critical_success: float = 0
    critical_failure: float = 0
    mean_damage: float | None = None
    ladder: dict[int, float] | None = None
    mean: float | None = None
    bands: dict[str, float] | None = None


class DieMark(Model):
    """What a rule made of the die at an index of a request's hand."""

    request: str
    die: int
    mark: Literal["dropped", "exploded", "again", "success", "failure"] | None = None
    note: str | None = None


class Result(Model):
    """A roll's numbers and working so far. Players get only the numbers in `shown`, and `public_working`.

    `figures` are those that only its game knows. `lines_of` indexes each part's lines of the working.
    """

    title: str = ""
    who: str | None = None
    verdict: str | None = None
    outcome: Verdict | None = None
    critical: Verdict | None = None
    total: int | None = None
    target: int | None = None
    margin: int | None = None
    damage: int | None = None
    figures: dict[str, JsonValue] = Field(default_factory=dict)
    totals: tuple[int, ...] | None = None
    parts: tuple[Part, ...] = ()
    working: tuple[str, ...] = ()
    lines_of: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    marks: tuple[DieMark, ...] = ()
    notes: tuple[str, ...] = ()
    private_notes: tuple[str, ...] = ()  # those of the notes that players aren't shown
    public_verdict: str | None = None  # for players, if the verdict holds a secret number
    public_working: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    odds: Odds | None = None
    offers: tuple[Offer, ...] = ()


@dataclass
class Draft:
    """A result being written. It lives for one run of one rule."""

    title: str = ""
    who: str | None = None
    verdict: str | None = None
    outcome: Verdict | None = None
    critical: Verdict | None = None
    total: int | None = None
    target: int | None = None
    margin: int | None = None
    damage: int | None = None
    figures: dict[str, JsonValue] = field(default_factory=dict)
    totals: list[int] | None = None
    parts: list[Part] = field(default_factory=list)
    working: list[str] = field(default_factory=list)
    lines_of: dict[str, list[int]] = field(default_factory=dict)
    marks: list[DieMark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    private_notes: list[str] = field(default_factory=list)
    public_verdict: str | None = None
    public_working: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    odds: Odds | None = None
    offers: list[Offer] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    follow_up: Model | None = None  # a call to open once the offer that led here is taken
    taking: str | None = None  # the offer being taken just now, whose pick is as yet only a wish

    def say(self, line: str, *, public: bool, part: str | None = None) -> None:
        """Add a line of working. `part` is whose it is, in a roll made by several."""
        if part:
            self.lines_of.setdefault(part, []).append(len(self.working))
        self.working.append(line)
        if public:
            self.public_working.append(line)

    def mark(self, hand: Hand, die: int, mark: str | None = None, note: str | None = None) -> None:
        """Say what became of one of a hand's dice, or give it a short caption."""
        self.marks.append(DieMark.parse({"request": hand.request, "die": die, "mark": mark, "note": note}))

    def note(self, line: str, *, public: bool = True) -> None:
        """Add a remark. A public one must give no secret number away."""
        self.notes.append(line)
        if not public:
            self.private_notes.append(line)

    def show(self, *numbers: str) -> None:
        """Let players see these fields."""
        self.shown += [name for name in numbers if name not in self.shown]

    def decide(self, outcome: Verdict, critical: Verdict | None = None, words: str | None = None) -> None:
        self.outcome, self.critical, self.verdict = outcome, critical, words or worded(outcome, critical)

    def announce_damage(self) -> None:
        """As in "Hit for 9". Players hear the number only if they are shown it."""
        self.public_verdict = None if "damage" in self.shown else self.verdict
        self.verdict = f"{self.verdict} for {self.damage}"

    def change(
        self, who: str, what: str, by: int, part: str | None = None, during: str | None = None
    ) -> None:
        """Add to what this roll does to one number of the world."""
        effect = Effect(who=who, what=what, by=by, part=part, during=during)
        for index, earlier in enumerate(self.effects):
            if earlier.key == effect.key:
                self.effects[index] = earlier.but(by=earlier.by + by)
                return
        self.effects.append(effect)

    def result(self) -> Result:
        return Result(**{name: getattr(self, name) for name in Result.model_fields})
