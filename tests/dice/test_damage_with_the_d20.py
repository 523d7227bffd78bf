"""An attack's d20 and its damage dice, thrown in one handful."""

import pytest

import engine
from table.play.expectations import Expectations
from tests.dice.playing import marks, style, view, wanted
from tests.engine.evening import Evening

SWORD = {"bonus": 5, "target": 13, "damage": "1d8 + 3"}


def see(evening, *dice, **how):
    """Each die is (sides, face)."""
    found = [engine.Die(sides=sides, face=face, spot=at) for at, (sides, face) in enumerate(dice)]
    return evening.apply(engine.Seen(dice=found, photo=f"photo{len(evening.steps)}", **how))


def attacking(**fields):
    evening = Evening("dice")
    evening.call("d20", **SWORD | fields)
    return evening


def test_a_hit_is_done_in_one_throw():
    evening = attacking()
    assert evening.view()["prompt"] == "Throw 1 d20, with or without the damage"
    roll = see(evening, (8, 6), (20, 11))
    assert (roll.status, roll.total, roll.verdict, evening.view()["question"]) == (
        "done",
        16,
        "Hit for 9",
        None,
    )


def test_a_miss_drops_the_damage_dice_and_a_correction_brings_them_back():
    evening = attacking()
    roll = see(evening, (20, 7), (8, 6))
    assert (roll.status, roll.verdict, roll.damage, marks(roll)) == (
        "done",
        "Miss",
        None,
        [["7", "6 dropped"]],
    )
    assert evening.do("correct", roll=roll.id, die=0, face=17).damage == 9


def test_a_critical_hit_asks_for_the_second_half_alone():
    evening = attacking(damage="1d8 + 2d6")
    roll = see(evening, (6, 1), (20, 20), (8, 6), (6, 2))
    assert (wanted(roll), evening.signals) == ([(1, 8), (2, 6)], ["critical_success"])
    assert see(evening, (8, 5), (6, 3), (6, 4)).damage == 21


def test_with_no_target_they_wait_for_the_gm_to_call_it_a_hit():
    evening = attacking(target=None)
    roll = see(evening, (20, 11), (8, 6))
    assert (roll.damage, evening.take(roll, "hit").damage) == (None, 9)


@pytest.mark.parametrize(
    ("fields", "attack", "damage", "more"),
    [
        ({"advantage": 1}, [3, 15], [4], []),
        ({"damage": "2d6ro<3"}, [15], [1, 5], [[4]]),
        ({"damage": "1d6! + 1d4"}, [15], [6, 2], [[6], [1]]),
        ({"damage": "1d3 + 1d8[fire]"}, [15], [5, 2], []),
    ],
)
def test_it_comes_to_the_same_as_throwing_them_afterwards(fields, attack, damage, more):
    apart = style("d20", attack, damage, *more, **SWORD | fields)
    together = style("d20", attack + damage, *more, **SWORD | fields)
    assert (together.status, together.working) == ("done", apart.working)


@pytest.mark.parametrize(
    ("change", "verdict", "more", "shown"),
    [
        ({"damage": "1d8 + 5"}, "Hit for 11", None, "6"),
        ({"damage": None}, "Success", None, "6 dropped"),
        ({"damage": "1d10"}, "Hit", [(1, 10)], "6 dropped"),
        ({"damage": "1d8 + 2d6"}, "Hit", [(2, 6)], "6"),
        ({"advantage": 1}, None, [(1, 20)], "6"),
    ],
)
def test_what_was_thrown_stands_when_the_call_is_corrected(change, verdict, more, shown):
    evening = attacking()
    roll = evening.do("correct", roll=see(evening, (20, 11), (8, 6)).id, call=change)
    assert (roll.verdict, roll.waiting_for and wanted(roll), marks(roll)) == (verdict, more, [["11", shown]])


def test_a_d20_alone_is_still_followed_by_its_damage():
    evening = attacking()
    assert wanted(see(evening, (20, 11))) == [(1, 8)]
    assert see(evening, (8, 2)).damage == 5


@pytest.mark.parametrize(
    ("damage", "others"),
    [("1d8", [(6, 3)]), ("2d6", [(6, 3)]), ("1d20", [(20, 3)]), ("1d6 + 1d6[fire]", [(6, 3), (6, 4)])],
)
def test_other_dice_too_few_or_some_that_look_alike_are_a_question(damage, others):
    evening = attacking(damage=damage)
    see(evening, (20, 11), *others)
    assert (evening.view()["question"]["reason"], evening.state.roll.throws) == ("too_many", ())


def test_a_doubtful_damage_die_can_be_left_out_in_the_answer():
    evening = attacking()
    see(
        evening,
        (20, 11),
        (8, 6),
        doubts=[engine.SeenDoubt(die=1, why="it may have been struck", about="new")],
    )
    roll = evening.do("answer", faces=[11, None])
    assert (roll.total, wanted(roll)) == (16, [(1, 8)])


def test_one_that_was_taken_for_another_kind_counts_once_it_is_named():
    evening = attacking()
    see(evening, (20, 11), (10, 6))
    assert evening.do("answer", faces=[11, {"sides": 8, "face": 6}]).verdict == "Hit for 9"


def test_reading_the_tray_asks_whether_the_damage_die_only_lay_there():
    evening = attacking()
    see(evening, (20, 11), (8, 6), kind="asked")
    assert evening.view()["question"]["prompt"].startswith("Was the 6 just thrown?")


def test_in_a_photo_all_dice_are_the_throw():
    assert see(attacking(), (20, 11), (8, 6), kind="asked", sent=True).damage == 9


def test_the_camera_looks_for_both_kinds_and_still_expects_one_die():
    expected = Expectations(attacking().state).now
    assert (expected.count, expected.sides) == (1, (8, 20))


def test_a_handful_that_came_before_the_call_is_offered_whole():
    evening = Evening("dice")
    see(evening, (20, 11), (8, 6))
    evening.call("d20", **SWORD)
    assert evening.do("use_thrown").damage == 9


def test_of_two_throws_before_the_call_the_later_is_offered():
    evening = Evening("dice")
    see(evening, (20, 3), (8, 1))
    evening.now += 12
    see(evening, (20, 11), (8, 6))
    evening.call("d20", **SWORD)
    assert evening.do("use_thrown").total == 16


def test_players_are_shown_none_of_an_extras_dice():
    evening = Evening("dice")
    evening.add("Ogre", extra=True)
    evening.game("reveal", about="Ogre")
    evening.call("d20", who="Ogre", tray="none", **SWORD)
    shown = view(see(evening, (20, 11), (8, 6)), engine.PLAYERS)
    assert (shown["verdict"], shown["throws"], shown["damage"]) == ("Hit", [], None)
