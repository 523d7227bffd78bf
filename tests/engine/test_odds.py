"""The odds, against the published figures and against resolving every possible throw."""

from itertools import product

import pytest

import engine
from engine import State, resolve

FACES = range(1, 7)
DIFFICULTIES = ["9", "12", "15", "18", "21", "24"]


def odds(system, kind, **fields):
    return engine.preview(State(), {"system": system, "kind": kind, **fields})["odds"]


def tally(call, count, split=lambda faces: [faces]):
    rolls = [resolve(call, *split(list(faces))) for faces in product(FACES, repeat=count)]
    return {
        "success": sum(roll.outcome == "success" for roll in rolls) / len(rolls),
        "critical_success": sum(roll.critical == "success" for roll in rolls) / len(rolls),
        "critical_failure": sum(roll.critical == "failure" for roll in rolls) / len(rolls),
    }


@pytest.mark.parametrize(("bonus", "ways"), [(0, [160, 81, 20, 1, 1, 1]), (3, [206, 160, 81, 20, 1, 1])])
def test_the_ladder_of_difficulties(bonus, ways):
    ladder = odds("nanochrome", "check", bonus=bonus, target=9)["ladder"]
    assert [ladder[difficulty] * 216 for difficulty in DIFFICULTIES] == pytest.approx(ways)


@pytest.mark.parametrize(
    ("pool", "target", "percent"), [(10, 33, 67.60), (12, 45, 33.81), (9, 38, 12.28), (14, 48, 59.19)]
)
def test_the_published_pools(pool, target, percent):
    assert round(100 * odds("sixes", "check", pool=pool, target=target)["success"], 2) == percent


@pytest.mark.parametrize(
    ("call", "count"),
    [
        ({"system": "nanochrome", "kind": "check", "bonus": 2, "target": 13}, 3),
        ({"system": "nanochrome", "kind": "save", "bonus": 9, "target": 9}, 3),
        ({"system": "nanochrome", "kind": "golden_rule", "modifier": 1}, 1),
        ({"system": "sixes", "kind": "check", "pool": 4, "target": 15, "modifier": 1}, 4),
        ({"system": "sixes", "kind": "check", "pool": 3, "target": 8, "sixes": 0}, 3),
        ({"system": "sixes", "kind": "recovery", "pool": 2, "depth": 30, "so_far": 22}, 2),
    ],
)
def test_single_rolls_match_every_throw_resolved(call, count):
    counted = tally(call, count)
    assert {name: odds(**call)[name] for name in counted} == pytest.approx(counted, abs=1e-12)


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "collaborative", "form": "rolls", "members": [2, 1], "target": 9},
        {"kind": "constructive", "parts": [{"pool": 2, "target": 7}, {"pool": 1, "target": 3}]},
    ],
)
def test_shared_actions_match_every_throw_resolved(fields):
    counted = tally({"system": "sixes", **fields}, 3, lambda faces: [faces[:2], faces[2:]])
    assert odds("sixes", **fields)["success"] == pytest.approx(counted["success"], abs=1e-12)


def test_rolls_of_six_dice_match_plain_enumeration():
    sums = [sum(faces) for faces in product(FACES, repeat=3)]

    def passes(dice, bonus, target):
        return dice == 18 or (dice != 3 and dice + bonus >= target)

    def chance(wins):
        return pytest.approx(sum(wins(a, b) for a, b in product(sums, repeat=2)) / 216**2, abs=1e-12)

    opposed = odds("nanochrome", "opposed", bonus=1, opponent={"bonus": 4})
    assert opposed["success"] == chance(
        lambda a, b: a == 18 if a in (3, 18) else b == 3 if b in (3, 18) else a >= b + 3
    )
    rolled = odds("nanochrome", "check", bonus=1, rolled_difficulty=4)
    assert rolled["success"] == chance(lambda a, b: passes(a, 1, b + 4))
    group = odds("nanochrome", "group", members=[{"bonus": 1}, {"bonus": 4}], target=14)
    assert group["success"] == chance(lambda a, b: passes(a, 1, 14) or passes(b, 4, 14))


def test_the_exploding_die_averages_4_2():
    # Everything but the triple 1 hits, and that would have done 1 damage.
    assert odds("nanochrome", "attack", target=0)["mean_damage"] == pytest.approx(4.2 - 1 / 216)


@pytest.mark.parametrize("damage_bonus", [3, -4, -9, -20])
@pytest.mark.parametrize("feat", [None, "violent_hit", "precise_strike"])
def test_mean_damage_matches_plain_enumeration(damage_bonus, feat):
    def mean(face, so_far, depth=0):
        if face == 6 and depth < 25:
            return sum(mean(then, so_far + 6, depth + 1) for then in FACES) / 6
        return max(so_far + face, 0)

    extra = FACES if feat == "violent_hit" else [0]
    by_face = {face: sum(mean(face, damage_bonus + more) for more in extra) / len(extra) for face in FACES}
    to_hit = {None: [0], "violent_hit": [0, -2, 0, 0, 0, 0], "precise_strike": [2]}[feat]
    hits = [c for change in to_hit for a, b, c in product(FACES, repeat=3) if a + b + c + 1 + change >= 12]
    throws = 216 * len(to_hit)
    found = odds("nanochrome", "attack", bonus=1, target=12, damage_bonus=damage_bonus, feat=feat)
    assert (found["success"], found["mean_damage"]) == pytest.approx(
        (len(hits) / throws, sum(map(by_face.get, hits)) / throws)
    )
