"""The nine styles, at the edges of their rules."""

import pytest

from engine import Refused
from tests.dice.playing import dice, enumerated, marks, style, view, wanted
from tests.engine.evening import Evening, offers

S, F = "success", "failure"


@pytest.mark.parametrize(
    ("kind", "fields", "faces", "expected"),
    [
        ("d20", {"bonus": 5, "target": 15}, [10], (15, S, None, None)),
        ("d20", {"bonus": 5, "target": 15}, [9], (14, F, None, None)),
        ("d20", {"target": 25}, [20], (20, F, S, None)),
        ("d20", {"bonus": 9, "target": 10}, [1], (10, S, F, None)),
        ("d20", {"bonus": 9, "target": 10, "damage": "1d8"}, [1], (10, F, F, None)),
        ("d20", {"advantage": 1}, [1, 12], (12, None, None, None)),
        ("d20", {"advantage": -1}, [20, 12], (12, None, None, None)),
        ("move", {"bonus": 1}, [4, 5], (10, S, None, "strong")),
        ("move", {}, [4, 5], (9, S, None, "partial")),
        ("move", {}, [4, 3], (7, S, None, "partial")),
        ("move", {"bonus": -1}, [4, 3], (6, F, None, "miss")),
        ("action", {"pool": 3}, [6, 2, 6], (6, S, S, "critical")),
        ("action", {"pool": 2}, [6, 5], (6, S, None, "strong")),
        ("action", {}, [1, 4, 2, 3], (4, S, None, "partial")),
        ("action", {"pool": 1}, [3], (3, F, None, "miss")),
        ("action", {"pool": 0}, [6, 3], (3, F, None, "miss")),
        ("action", {"pool": 0}, [6, 6], (6, S, None, "strong")),
        ("hits", {"pool": 4}, [1, 1, 5, 4], (1, S, None, None)),
        ("hits", {"pool": 4, "target": 3}, [6, 5, 4, 1], (2, F, None, None)),
        ("hits", {"pool": 3}, [1, 1, 6], (1, S, None, "glitch")),
        ("hits", {"pool": 3, "target": 2}, [1, 1, 6], (1, F, None, "glitch")),
        ("hits", {}, [1, 1, 4], (0, F, F, "critical_glitch")),
        ("year_zero", {"base": 2, "gear": 1}, [6, 1, 6], (2, S, None, None)),
        ("year_zero", {"base": 1, "skill": 1}, [5, 1], (0, F, None, None)),
        ("fate", {"bonus": 2, "target": 2}, [-1, 0, 0, 0], (1, F, None, "fail")),
        ("fate", {"bonus": 2, "target": 2}, [-1, 1, 0, 0], (2, None, None, "tie")),
        ("fate", {"bonus": 2, "target": 2}, [1, 1, 0, 0], (4, S, None, "success")),
        ("fate", {"bonus": 2, "target": 2}, [1, 1, 1, 0], (5, S, None, "style")),
        ("fate", {"target": 0}, dice(1, 2, 3, 5), (-1, F, None, "fail")),
        ("fate", {}, dice(6, 4, (1, None, "F"), (0, None, "F")), (2, None, None, None)),
        ("percentile", {"skill": 49}, [0, 1], (1, S, S, "critical")),
        ("percentile", {"skill": 49}, [0, 9], (9, S, None, "extreme")),
        ("percentile", {"skill": 49}, [10, 10], (10, S, None, "hard")),
        ("percentile", {"skill": 49}, [20, 4], (24, S, None, "hard")),
        ("percentile", {"skill": 49}, [20, 5], (25, S, None, "regular")),
        ("percentile", {"skill": 49}, [50, 10], (50, F, None, "failure")),
        ("percentile", {"skill": 49}, [90, 6], (96, F, F, "fumble")),
        ("percentile", {"skill": 50}, [90, 9], (99, F, None, "failure")),
        ("percentile", {"skill": 120}, [0, 10], (100, F, F, "fumble")),
        ("percentile", {"skill": 50, "advantage": 1}, [0, 40, 10], (40, S, None, "regular")),
        ("percentile", {"skill": 50, "advantage": -2}, [20, 0, 40, 10], (100, F, F, "fumble")),
        ("duality", {"bonus": 1, "target": 12}, [7, 4], (12, S, None, "hope")),
        ("duality", {"target": 12}, [4, 7], (11, F, None, "fear")),
        ("duality", {"target": 12}, dice(1, 1, sides=12), (2, S, S, "critical")),
        ("volley", {"pool": 2, "hit": 1, "wound": 4, "save": 4}, [1, 1], (0, None, None, None)),
    ],
)
def test_verdicts(kind, fields, faces, expected):
    roll = style(kind, faces, **fields)
    assert (roll.status, roll.total, roll.outcome, roll.critical, roll.band) == ("done", *expected)
    assert view(roll)["band"] == expected[-1]


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("d20", {"bonus": 3, "target": 22, "modifier": -2}),
        ("move", {"bonus": 1}),
        ("action", {"pool": 0}),
        ("action", {"pool": 3}),
        ("hits", {"pool": 3, "target": 2}),
        ("year_zero", {"base": 1, "skill": 1}),
        ("fate", {"bonus": 1, "target": 1}),
        ("percentile", {"skill": 45}),
        ("duality", {"bonus": 2, "target": 15}),
        ("volley", {"pool": 1, "hit": 3, "wound": 5, "save": 1}),
    ],
)
def test_odds_agree_with_enumeration(kind, fields):
    roll = style(kind, **fields)
    chances, odds = enumerated(roll), roll.odds

    def chance(place, value):
        return pytest.approx(float(sum(it for result, it in chances.items() if result[place] == value)))

    assert chances.total() == 1
    assert odds.mean == pytest.approx(float(sum(result[0] * it for result, it in chances.items())))
    assert (odds.success or 0, odds.critical_success, odds.critical_failure) == (
        chance(1, S),
        chance(2, S),
        chance(2, F),
    )
    assert (odds.bands or {}).keys() >= {result[3] for result in chances} - {None}
    assert all(it == chance(3, band) for band, it in (odds.bands or {}).items())


def test_the_odds_of_advantage():
    assert style("d20", target=11, advantage=1).odds.success == 0.75
    assert style("d20", target=11, advantage=-1).odds.critical_failure == 39 / 400
    assert style("percentile", skill=50, advantage=1).odds.success == 0.75
    assert style("percentile", skill=50, advantage=-2).odds.success == 0.125
    assert style("d20", target=11, damage="1d6+1").odds.mean_damage == pytest.approx(0.45 * 4.5 + 0.05 * 8)


def test_a_hit_goes_on_to_its_damage_with_twice_the_dice_on_a_20():
    attack = {"bonus": 4, "target": 30, "damage": "1d8 + 2d6[fire] − 3"}
    assert style("d20", [19], **attack).status == "done"
    roll = style("d20", [20], **attack)
    assert (roll.outcome, roll.critical, wanted(roll)) == (S, S, [(2, 8), (4, 6)])
    roll = style("d20", [20], [8, 1, 1, 2, 3, 4], **attack)
    assert (roll.total, roll.damage, roll.verdict) == (24, 16, "Critical hit for 16")
    assert style("d20", [10], [1], target=10, damage="1d4-2").damage == 0


def test_with_no_target_the_gm_says_whether_it_hit():
    assert offers(style("d20", [12], damage="1d6")) == ["hit"]
    assert style("d20", [12], "hit", [5], damage="1d6").damage == 5


def test_damage_is_checked_before_any_die_is_thrown():
    with pytest.raises(Refused, match="damage: At character 3"):
        style("d20", damage="1d")
    with pytest.raises(Refused, match=r"doubled on a 20: .*at most 60"):
        style("d20", damage="31d6")


def test_a_volley_throws_its_hits_again_and_then_its_wounds():
    volley = {"pool": 5, "hit": 3, "wound": 4, "save": 1}
    roll = style("volley", [1, 2, 3, 6, 5], **volley)
    assert (wanted(roll), [die.face for die in roll.waiting_for.kept]) == ([(3, 6)], [1, 2])
    roll = style("volley", [1, 2, 3, 6, 5], [4, 3, 6], [1, 2], **volley)
    assert (roll.total, marks(roll)[2]) == (1, ["1 success", "2 dropped"])
    assert style("volley", [3, 3], [4, 4], pool=2, hit=3, wound=4, save=7).total == 2


def test_a_push_keeps_the_sixes_and_the_base_and_gear_ones():
    pools, first = {"base": 3, "skill": 2, "gear": 2}, [1, 6, 3, 1, 4, 1, 2]
    assert offers(style("year_zero", first, **pools)) == ["push"]
    roll = style("year_zero", first, "push", **pools)
    assert marks(roll) == [["1", "6 success", "3 again", "1 again", "4 again", "1", "2 again"]]
    assert [(pile.name, pile.count) for pile in roll.waiting_for.dice] == [
        ("base", 1),
        ("skill", 2),
        ("gear", 1),
    ]
    roll = style("year_zero", first, "push", [1, 1, 6, 5], **pools)
    assert (roll.total, roll.costs, offers(roll)) == (2, {"base": 2, "gear": 1}, [])
    assert style("year_zero", [1, 2], "push", base=2).odds.success == 1 / 6
    assert offers(style("year_zero", [6, 6], base=2)) == []
    assert style("year_zero", [1, 6], "push", base=2).costs == {"base": 1, "gear": 0}
    with pytest.raises(Refused, match="between 1 and 60"):
        style("year_zero", base=0)


@pytest.mark.parametrize(
    ("kind", "fields", "faces", "signal"),
    [
        ("d20", {}, [20], "critical_success"),
        ("d20", {"target": 2, "bonus": 5}, [1], "critical_failure"),
        ("action", {"pool": 2}, [6, 6], "critical_success"),
        ("hits", {"pool": 1}, [1], "critical_failure"),
        ("percentile", {"skill": 50}, [0, 1], "critical_success"),
        ("percentile", {"skill": 50}, [0, 10], "critical_failure"),
        ("duality", {}, [3, 3], "critical_success"),
        ("move", {}, [6, 6], "success"),
    ],
)
def test_criticals_fire_the_lights(kind, fields, faces, signal):
    evening = Evening("dice")
    evening.call(kind, faces, **fields)
    assert evening.signals == [signal]
