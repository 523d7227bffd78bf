"""Corrections in a fight, offers given up, and calls put aside."""

import pytest

import engine
from engine import Dependent, Refused
from tests.engine.evening import Evening, offers, party


def tavern():
    """The order is Brick, Thug 1, Mara, Thug 2. Thugs have 15 hit points, and Mara 20."""
    evening = Evening()
    evening.add("Brick", strength=5, weapons=[{"name": "axe", "damage": 5}])
    evening.add("Mara", constitution=3)
    evening.tray = [4, 4, 5, 1, 2, 2]
    evening.game("start_fight", extras=[{"name": "Thug", "power": 2, "count": 2, "weapon": 3}])
    evening.throw([6, 6, 5])
    evening.throw([3, 3, 4])
    assert evening.order == ["Brick", "Thug 1", "Mara", "Thug 2"]
    return evening


def three_turns(evening, damage_die):
    blow = evening.call("attack", [5, 4, damage_die], who="Brick", against="Thug 1")
    evening.game("next_turn")
    if not evening.sheet("Thug 1")["down"]:
        evening.call("attack", [5, 5, 4], who="Thug 1", against="Mara")
        evening.game("next_turn")
    evening.call("attack", [1, 1, 2], who="Mara", against="Thug 2")
    evening.game("next_turn")
    return blow


def turn(evening):
    return evening.fight["round"], evening.fight["turn"]["name"]


def test_a_blow_corrected_to_a_kill_drops_the_dead_mans_attack_and_keeps_the_turn():
    evening = tavern()
    blow = three_turns(evening, 2)
    assert (turn(evening), evening.sheet("Mara")["hit_points"]) == ((1, "Thug 2"), 11)
    with pytest.raises(Dependent) as asked:
        evening.do("correct", roll=blow.id, die=2, face=5)
    assert "Thug 1 attacks Mara would be dropped: Thug 1 is out of the fight." in asked.value.differences
    evening.do("correct", roll=blow.id, die=2, face=5, mode="replay")
    assert (turn(evening), evening.sheet("Mara")["hit_points"]) == ((1, "Thug 2"), 20)
    assert evening.rolls[blow.id + 1].status == "cancelled"


def test_a_kill_corrected_to_a_blow_repeats_no_turn():
    evening = tavern()
    blow = three_turns(evening, 5)
    evening.do("correct", roll=blow.id, die=2, face=2, mode="replay")
    assert (turn(evening), evening.sheet("Thug 1")["hit_points"]) == ((1, "Thug 2"), 3)


@pytest.mark.parametrize(("option", "mara"), [("replay", 20), ("difference", 11)])
def test_a_correction_that_explodes_asks_about_later_play_once_it_is_done(option, mara):
    evening = tavern()
    blow = three_turns(evening, 2)
    evening.do("correct", roll=blow.id, die=2, face=6)
    assert evening.view()["question"] is None
    evening.see(3)
    question = evening.view()["question"]
    assert (question["reason"], question["roll"]) == ("dependent", blow.id)
    assert "Mara's hit points: 20 instead of 11" in question["differences"]
    assert evening.view(gm=False)["prompt"] is None
    evening.do("answer", option=option)
    assert (turn(evening), evening.sheet("Mara")["hit_points"]) == ((1, "Thug 2"), mara)
    assert (evening.view()["question"], evening.sheet("Thug 1")["down"]) == (None, True)


def test_a_replay_chosen_beforehand_is_made_when_the_explosion_lands():
    evening = tavern()
    blow = three_turns(evening, 2)
    evening.do("correct", roll=blow.id, die=2, face=6, mode="replay")
    evening.throw([3])
    assert (evening.view()["question"], evening.sheet("Mara")["hit_points"]) == (None, 20)


@pytest.mark.parametrize("how", ["cancel", "replace", "put_aside"])
def test_giving_up_a_luck_reroll_leaves_the_first_throw_and_the_luck(how):
    evening = party()
    roll = evening.call("check", [1, 2, 3], who="Mara", characteristic="dexterity", target=15)
    evening.take(roll, "luck_reroll")
    golden_rule = {"system": "nanochrome", "kind": "golden_rule"}
    evening.do("call", call=golden_rule, replace=True) if how == "replace" else evening.do(how)
    roll = evening.rolls[roll.id]
    assert (roll.status, roll.total, evening.sheet("Mara")["luck"]) == ("done", 8, 2)
    assert ("luck_reroll" in offers(roll), evening.signals) == (True, ["failure"])


def test_the_stage_follows_the_roll_that_finished():
    evening = party()
    check = evening.call("check", [1, 2, 3], who="Mara", characteristic="dexterity", target=15)
    answer = evening.call("golden_rule", [2])
    evening.do("correct", roll=check.id, die=0, face=2)
    assert evening.state.staged == answer.id
    evening.take(check, "luck_reroll")
    evening.throw([6, 6, 6])
    evening.call("golden_rule", [5], secret=True)
    assert engine.staged_roll(evening.state, engine.PLAYERS) == check.id


def test_a_call_put_aside_keeps_its_dice_and_takes_none_meanwhile():
    evening = tavern()
    evening.call("attack", [5, 4, 6], who="Brick", against="Thug 1")
    evening.apply(engine.EndEvening())
    assert evening.see(3, 4, 5).free
    assert evening.sheet("Thug 1")["hit_points"] == 15
    (aside,) = evening.view()["aside"]
    assert (aside["title"], aside["thrown"]) == ("Brick attacks Thug 1", [5, 4, 6])
    evening.do("take_up", aside=aside["id"])
    assert (evening.throw([1]).damage, evening.view()["aside"]) == (17, [])


def test_a_prepared_call_changes_places_with_the_open_one():
    evening = party()
    before = evening.view(gm=False)
    evening.do("prepare", call={"system": "nanochrome", "kind": "save", "target": 15, "label": "The pit"})
    assert evening.view(gm=False) == before
    evening.call("golden_rule")
    evening.do("take_up", aside=evening.view()["aside"][0]["id"])
    assert evening.state.roll.label == "The pit"
    assert [aside["title"] for aside in evening.view()["aside"]] == ["The golden rule"]
    with pytest.raises(Refused, match="no character called Zed"):
        evening.do("prepare", call={"system": "nanochrome", "kind": "save", "who": "Zed", "target": 15})


def test_taking_a_call_up_puts_every_open_roll_aside():
    evening = party()
    evening.do("prepare", call={"system": "nanochrome", "kind": "golden_rule"})
    check = evening.call("check", [3, 4, 5], target=9)
    evening.call("attack", target=9)
    evening.do("correct", roll=check.id, faces=[3, 4])
    evening.do("take_up", aside=evening.state.aside[0].id)
    assert [it.call.kind for it in evening.state.open] == ["golden_rule"]
    assert [it.call.kind for it in evening.state.aside] == ["check", "attack"]
