"""Rolling notation with real dice: wave after wave, until no term wants more."""

from collections.abc import Generator, Hashable, Sequence
from dataclasses import dataclass, field, replace

from engine.core import kinds, words
from engine.core.dice import Die
from engine.core.model import MAX_DICE
from engine.core.requests import Rule
from engine.games.dice.notation.real_dice import face_of, made_of, tens_of
from engine.games.dice.notation.terms import Term, terms
from engine.games.dice.notation.totalling import Fallen, Totalled, totalled
from engine.games.dice.notation.tree import Node
from engine.games.dice.thrower import Asking, Thrower
from engine.games.dice.wants import Landed, Want

FIRST, EXPLODED, AGAIN = "first", "exploded", "again"


@dataclass(frozen=True)
class Need:
    """One written die to be thrown, and why. It `follows` the die that exploded, or that it replaces."""

    term: Term
    why: str = FIRST
    follows: Fallen | None = None
    history: Hashable = None  # what else sets it apart from the others of its family


Waves = Generator[list[Need], list[Fallen], list[Fallen]]


def first_wants(tree: Node) -> list[Want]:
    return _wants([need for term in terms(tree) for need in next(_term(term))])[0]


def rolled(by: Thrower, tree: Node, name: str, title: str, ahead: Sequence[Landed]) -> Rule[Totalled]:
    rolling = _Rolling(by, name, title, [*ahead])
    running = {term.dice.at: _term(term) for term in terms(tree)}
    needs = {at: next(waves) for at, waves in running.items()}
    fallen: dict[int, list[Fallen]] = {}
    while needs:
        new = iter((yield from rolling.wave([need for wave in needs.values() for need in wave])))
        for at, wave in list(needs.items()):
            try:
                needs[at] = running[at].send([next(new) for _ in wave])
            except StopIteration as finished:
                fallen[at] = finished.value
                del needs[at]
    return totalled(tree, fallen, by.mark, told_apart=rolling.told_apart)


def _term(term: Term) -> Waves:
    """One lot of dice through its explosions and then its rethrows. Returns the replaced dice too."""
    modifiers = term.dice.modifiers
    fallen = latest = yield [Need(term)] * term.dice.count
    while loud := [die for die in latest if modifiers.explodes(die.parts[-1])]:
        # Which die a throw is added to matters only if the sums are looked at one by one.
        singly = modifiers.compound and bool(modifiers.again or modifiers.keeps or modifiers.success)
        so_far = sorted(die.value for die in fallen) if term.twins else []
        new = yield [Need(term, EXPLODED, die, (die.value * singly, *so_far)) for die in loud]
        if modifiers.compound:
            for die, more in zip(loud, new, strict=True):
                die.add(more)
        fallen, latest = (fallen, loud) if modifiers.compound else (fallen + new, new)
    latest = fallen
    while unwanted := [die for die in latest if modifiers.goes_again(die.value)]:
        for die in unwanted:
            die.replaced = True
        new = yield [Need(term, AGAIN, die) for die in unwanted]
        fallen, latest = fallen + new, new if modifiers.until else []
    return fallen


@dataclass
class _Rolling:
    by: Thrower
    name: str
    title: str
    ahead: list[Landed]  # thrown before they were wanted, and not yet used
    requests: int = 0
    told_apart: bool = True
    lying: list[Landed] = field(default_factory=list)

    def wave(self, needs: list[Need]) -> Rule[list[Fallen]]:
        early = [self._thrown_ahead(need) for need in needs]
        self.by.mark(self.ahead, "dropped")
        self.ahead.clear()
        rest = [need for need, die in zip(needs, early, strict=True) if die is None]
        self.requests += not rest  # so that later waves have the same names either way
        fresh = iter((yield from self._thrown_now(rest)))
        return [die or next(fresh) for die in early]

    def _thrown_ahead(self, need: Need) -> Fallen | None:
        die = next((it for it in self.ahead if (it.die.sides,) == made_of(need.term.dice.sides)), None)
        if die is None:
            return None
        self.ahead.remove(die)
        self.lying.append(die)
        return self._fallen(need, [die])

    def _thrown_now(self, needs: list[Need]) -> Rule[list[Fallen]]:
        for need in needs:
            if need.follows:
                self.by.mark(need.follows.real if need.why == AGAIN else need.follows.latest, need.why)
        fallen: list[Fallen] = []
        while left := needs[len(fallen) :]:
            most = (
                MAX_DICE // max(len(made_of(need.term.dice.sides)) for need in left)
                if self.requests
                else len(left)
            )
            fallen += yield from self._request(left[:most])
        return fallen

    def _request(self, needs: list[Need]) -> Rule[list[Fallen]]:
        wants, places = _wants(needs)
        lots = yield from self.by.throw(self._asking(needs), wants)
        self.told_apart &= lots.told_apart
        self.lying += [die for lot in lots.dice for die in lot]
        dice = [iter(lot) for lot in lots.dice]
        return [
            self._fallen(need, [next(dice[at]) for at in its])
            for need, its in zip(needs, places, strict=True)
        ]

    def _asking(self, needs: list[Need]) -> Asking:
        self.requests += 1
        if self.requests == 1:
            pairs = sum(len(made_of(need.term.dice.sides)) - 1 for need in needs)
            return Asking(self.name, self.title, at_once=pairs == 1 == len(needs))
        picked_up = {id(die) for need in needs if need.follows for die in need.follows.latest}
        self.lying = [die for die in self.lying if id(die) not in picked_up]
        whys = {need.why for need in needs}
        title = "Explosion" if whys == {EXPLODED} else "Thrown again"
        kept: tuple[Die, ...] = tuple(die.die for die in self.lying[-MAX_DICE:])
        return Asking(f"{self.name}.wave.{self.requests}", title, _reasons(needs), kept)

    def _fallen(self, need: Need, real: list[Landed]) -> Fallen:
        dice = need.term.dice
        faces = [die.face for die in real]
        if dice.sides == 100:
            faces[0] = tens_of(real[0].die)
        if len({die.die.sides for die in real}) < len(real):
            self.by.mark(real[:1], note="tens")
        face = face_of(dice.sides, faces)
        value = dice.modifiers.clamped(face)
        if value != (face if len(real) > 1 else faces[0]):
            self.by.mark(real[-1:], note=f"counts {words.spaced([value])}")
        return Fallen([value], real, real)


def _wants(needs: Sequence[Need]) -> tuple[list[Want], list[list[int]]]:
    """The real dice for a wave, and for each need the wants that its dice come from."""
    wants: dict[Hashable, Want] = {}
    keys = []
    for number, need in enumerate(needs):
        term, real = need.term, made_of(need.term.dice.sides)
        # A tens die belongs with one units die, so each pair is told from the others.
        apart = (need.why, need.history, number if len(real) > 1 else None)
        keys.append([(term.family, apart, part) for part in range(len(real))])
        for part, (key, sides) in enumerate(zip(keys[-1], real, strict=True)):
            also = 10 if sides == kinds.TENS else None
            new = Want(sides, 0, _role(term, part, needs), term.colour, also, (term.worth, apart, part))
            want = wants.get(key) or _unique(new, list(wants.values()))
            wants[key] = replace(want, count=want.count + 1)
    order = list(wants)
    return list(wants.values()), [[order.index(key) for key in its] for its in keys]


def _role(term: Term, part: int, needs: Sequence[Need]) -> str:
    if len(made_of(term.dice.sides)) == 1:
        return term.role
    alone = all(need.term.role == term.role for need in needs if need.term.dice.sides == term.dice.sides)
    whose = ("d66 " if term.dice.sides == 66 else "") if alone else f"{term.role} "
    return whose + ("tens", "units")[part]


def _unique(want: Want, others: Sequence[Want]) -> Want:
    taken = {other.role for other in others if other.takes(want.sides) or want.takes(other.sides)}
    roles = (f"{want.role} ({number})" if number > 1 else want.role for number in range(1, len(others) + 2))
    return replace(want, role=next(role for role in roles if role not in taken))


def _reasons(needs: Sequence[Need]) -> str:
    """As in ", for the 6 6 that exploded"."""
    exploded = [need.follows.parts[-1] for need in needs if need.follows and need.why == EXPLODED]
    again = [need.follows.value for need in needs if need.follows and need.why == AGAIN]
    reasons = [f"for the {words.thrown(exploded)} that exploded"] * bool(exploded)
    return ", " + words.listed(reasons + [f"in place of the {words.thrown(again)}"] * bool(again))
