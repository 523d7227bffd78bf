"""nanoChrome's exact odds, counted over the 216 throws of three dice."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

from engine.core.result import Odds, Verdict

DIFFICULTIES = {
    9: "Simple",
    12: "Tricky",
    15: "Difficult",
    18: "Very hard",
    21: "Extremely difficult",
    24: "Almost impossible",
}

_FACES = range(1, 7)
_THROWS = tuple(product(_FACES, repeat=3))
_SUMS = Counter(sum(throw) for throw in _THROWS)
_TRIPLE = 1 / 216
_EXPLODING_DIE = Fraction(21, 5)  # its mean m is (1 + 2 + 3 + 4 + 5 + 6 + m) / 6

# A rule runs again from the top at every step, and asks for the same odds each time.
_remembered = lru_cache(maxsize=256)


def triple(dice_sum: int) -> Verdict | None:
    """Three dice add up to 18 or 3 only as a triple."""
    return "success" if dice_sum == 18 else "failure" if dice_sum == 3 else None


def succeeds(dice_sum: int, bonus: int, target: int) -> bool:
    """A triple decides whatever the total."""
    return triple(dice_sum) == "success" if triple(dice_sum) else dice_sum + bonus >= target


def prevails(dice_sum: int, bonus: int, other_sum: int, other_bonus: int) -> bool:
    """The actor's triple decides first, then the opponent's, then the totals, with a tie to the actor."""
    if triple(other_sum) and not triple(dice_sum):
        return triple(other_sum) == "failure"
    return succeeds(dice_sum, bonus, other_sum + other_bonus)


def chance(bonus: int, target: int) -> Fraction:
    return Fraction(sum(ways for total, ways in _SUMS.items() if succeeds(total, bonus, target)), 216)


def _with_triples(success: Fraction, **more: object) -> Odds:
    return Odds(success=float(success), critical_success=_TRIPLE, critical_failure=_TRIPLE).but(**more)


@_remembered
def of_check(bonus: int, target: int) -> Odds:
    ladder = {difficulty: float(chance(bonus, difficulty)) for difficulty in DIFFICULTIES}
    return _with_triples(chance(bonus, target), ladder=ladder)


@_remembered
def of_rolled_difficulty(bonus: int, difficulty: int) -> Odds:
    chances = (ways * chance(bonus, total + difficulty) for total, ways in _SUMS.items())
    return _with_triples(sum(chances, Fraction()) / 216)


@_remembered
def of_opposed(bonus: int, other_bonus: int) -> Odds:
    wins = sum(
        _SUMS[mine] * _SUMS[theirs]
        for mine, theirs in product(_SUMS, repeat=2)
        if prevails(mine, bonus, theirs, other_bonus)
    )
    return _with_triples(Fraction(wins, 216**2))


@_remembered
def of_group(bonuses: tuple[int, ...], target: int) -> Odds:
    by_successes = [Fraction(1)]
    for bonus in bonuses:
        one = chance(bonus, target)
        pairs = zip([*by_successes, Fraction()], [Fraction(), *by_successes], strict=True)
        by_successes = [same * (1 - one) + fewer * one for same, fewer in pairs]
    return Odds(success=float(sum(by_successes[(len(bonuses) + 1) // 2 :])))


@_remembered
def of_attack(bonuses: tuple[int, ...], target: int, damage_bonus: int, *, violent: bool) -> Odds:
    """`bonuses` are equally likely: one for each face of the risk die, while that is still to come."""
    hits = Counter(throw[0] for bonus in bonuses for throw in _THROWS if succeeds(sum(throw), bonus, target))
    extra = _FACES if violent else (0,)
    damage = sum(
        ways * _mean_damage(face, damage_bonus + more) for face, ways in hits.items() for more in extra
    )
    throws = 216 * len(bonuses)
    return _with_triples(Fraction(hits.total(), throws), mean_damage=float(damage / (throws * len(extra))))


@_remembered
def _mean_damage(face: int, bonus: int) -> Fraction:
    """With the damage die showing this face. Damage is never below 0, which matters to a negative bonus."""
    if face < 6:
        return Fraction(max(face + bonus, 0))
    sixes = max(-bonus // 6, 0)  # so many in a row before any damage can be done at all
    if sixes > 1:
        return _mean_damage(6, bonus + 6 * (sixes - 1)) * Fraction(1, 6) ** (sixes - 1)
    if bonus + 6 >= 0:
        return bonus + 6 + _EXPLODING_DIE
    return sum((_mean_damage(then, bonus + 6) for then in _FACES), Fraction()) / 6
