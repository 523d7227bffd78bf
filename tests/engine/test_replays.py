"""One replay after another, and what was done to a roll long after it was thrown."""

from contextlib import suppress
from random import Random

import pytest

import engine
from engine import Refused
from tests.engine.evening import brawl, party
from tests.engine.test_later_play import tavern, three_turns, turn
from tests.engine.test_properties import a_command


def sheets(evening):
    return [evening.view(gm)["nanochrome"]["characters"] for gm in (True, False)]


def aside(evening):
    """A roll on which nothing depends."""
    return evening.call("golden_rule", [4])


def replay(evening, roll):
    evening.do("correct", roll=roll.id, die=0, face=5)  # `Dependent`, if it takes anything to differ
    evening.do("correct", roll=roll.id, die=0, face=4, mode="replay")


def test_a_second_replay_keeps_what_the_first_put_right():
    evening = brawl()
    feat = evening.call("feat", [4], who="Mara", feat="cascade")
    between = aside(evening)
    attack = evening.call("attack", [2, 3, 3], who="Guard 1", against="Mara")
    assert evening.do("correct", roll=feat.id, die=0, face=6, mode="replay").id == feat.id
    replay(evening, between)
    assert (evening.rolls[attack.id].outcome, evening.sheet("Mara")["hit_points"]) == ("failure", 20)


def test_luck_that_was_spent_after_a_rest_stays_spent():
    evening = party()
    first = aside(evening)
    check = evening.call("check", [1, 2, 3], who="Mara", characteristic="dexterity", target=15)
    evening.game("edit_character", who="Mara", set={"luck": 2})
    evening.take(check, "luck_reroll")
    evening.throw([2, 2, 3])
    replay(evening, first)
    assert evening.sheet("Mara")["luck"] == 1
    evening.do("correct", roll=check.id, throw=0, die=0, face=2, mode="replay")
    assert evening.sheet("Mara")["luck"] == 1


def test_a_blow_that_was_cancelled_late_is_taken_back_late():
    evening = brawl()
    first = aside(evening)
    blow = evening.call("attack", [4, 4, 3], who="Guard 1", against="Mara")
    evening.game("edit_character", who="Mara", set={"hit_points": 10})
    evening.do("cancel", roll=blow.id)
    replay(evening, first)
    assert evening.sheet("Mara")["hit_points"] == 14


def test_a_replay_starts_a_round_in_which_it_was_nobodys_turn():
    evening = brawl()
    feat = evening.call("feat", [6], [6], who="Mara", feat="vivacity")
    for _ in range(4):
        evening.game("next_turn")
    evening.do("cancel", roll=feat.id)  # during the extra action that it gave
    assert evening.fight["turn"] is None
    first = aside(evening)
    evening.game("next_turn")
    replay(evening, first)
    assert turn(evening) == (2, "Mara")


def test_a_dropped_attack_comes_back_when_the_kill_is_corrected_away_again():
    evening = tavern()
    blow = three_turns(evening, 2)
    before = sheets(evening)
    evening.do("correct", roll=blow.id, die=2, face=5, mode="replay")
    with pytest.raises(engine.Dependent) as asked:
        evening.do("correct", roll=blow.id, die=2, face=2)
    assert asked.value.differences[0].startswith("Thug 1 attacks Mara would count again: Hit for 9")
    evening.do("correct", roll=blow.id, die=2, face=2, mode="replay")
    assert (evening.rolls[blow.id + 1].status, sheets(evening)) == ("done", before)


def test_a_miss_that_a_replay_makes_an_exploding_hit_asks_about_the_play_after_it():
    evening = brawl()
    feat = evening.call("feat", [6], who="Guard 1", feat="cascade")
    evening.call("attack", [1, 1, 6], who="Ivo", against="Guard 1", modifier=-4)
    evening.call("attack", [4, 4, 3], who="Guard 1", against="Mara")
    evening.do("correct", roll=feat.id, die=0, face=4, mode="replay")
    evening.throw([5])
    assert evening.sheet("Guard 1")["down"]
    assert "Mara's hit points: 20 instead of 16" in evening.view()["question"]["differences"]
    evening.do("answer", option="replay")
    assert (evening.sheet("Mara")["hit_points"], evening.sheet("Guard 1")["down"]) == (20, True)


def test_a_replay_that_was_asked_about_keeps_the_trays_dice_of_its_preview():
    evening = brawl()
    feat = evening.call("feat", [6], who="Mara", feat="cascade")
    evening.tray = [1, 1, 6]
    evening.call("attack", who="Guard 1", against="Mara", tray="all")
    evening.do("correct", roll=feat.id, faces=[5])  # Delay, which wants a die
    evening.tray = [1, 5]
    evening.do("correct", roll=feat.id, throw=0, faces=[4])  # Hazard, so that the guard hits
    assert "Mara's hit points: 12 instead of 20" in evening.view()["question"]["differences"]
    evening.do("answer", option="replay")
    assert evening.sheet("Mara")["hit_points"] == 12


def test_a_free_roll_counts_from_when_it_was_claimed():
    evening = brawl()
    first = aside(evening)
    free = evening.throw([4, 4, 3])
    evening.game("edit_character", who="Mara", set={"hit_points": 10})
    attack = {"system": "nanochrome", "kind": "attack", "who": "Guard 1", "against": "Mara"}
    evening.do("claim", roll=free.id, call=attack)
    replay(evening, first)
    assert evening.sheet("Mara")["hit_points"] == 6
    evening.do("correct", roll=free.id, die=2, face=5, mode="replay")
    assert evening.sheet("Mara")["hit_points"] == 4


@pytest.mark.parametrize("seed", range(8))
def test_replaying_from_a_roll_on_which_nothing_depends_changes_nothing(seed):
    random, evening = Random(seed), brawl()
    evening.die = lambda sides: random.randint(1, sides)
    asides = []
    for step in range(160):
        if step % 20 == 0 and not evening.state.roll:
            asides.append(aside(evening))
        command = a_command(random, evening)
        if "call" in command and command["do"] == "call":
            command["call"]["secret"] = random.random() < 0.2
        with suppress(Refused):
            if command.get("roll") not in [roll.id for roll in asides]:
                evening.apply(engine.parse_command(command))
    before = [evening.view(gm) for gm in (True, False)]
    for roll in asides:
        replay(evening, roll)
    assert len(evening.rolls) > 10
    assert [evening.view(gm) for gm in (True, False)] == before


def fought(plan, faces):
    """Blows and feats, each of which has one die that may be misread. Nobody falls."""
    evening, rolls = brawl(), []
    for name in ("Mara", "Ivo"):
        evening.game("edit_character", who=name, set={"constitution": 7})
    for (who, against, feat, rests), face in zip(plan, faces, strict=True):
        if feat:
            rolls.append(evening.call("feat", [face], who=who, feat=feat))
        else:
            rolls.append(evening.call("attack", [face, 3, 2], who=who, against=against))
        if rests or against.startswith("Guard"):
            evening.game("refill", who=against)
        evening.game("next_turn")
    return evening, rolls


@pytest.mark.parametrize("seed", range(8))
def test_replays_in_any_order_give_the_game_in_which_the_right_faces_were_thrown(seed):
    random = Random(seed)
    feats = [None, None, None, "cascade"]
    plan = [
        (*random.sample(["Mara", "Ivo", "Guard 1"], 2), random.choice(feats), random.random() < 0.4)
        for _ in range(8)
    ]
    misread, right = ([random.choice([1, 4, 4, 6]) for _ in plan] for _ in range(2))  # a risk of 4 is Hazard
    evening, rolls = fought(plan, misread)
    for at in random.sample(range(len(plan)), len(plan)):
        evening.do("correct", roll=rolls[at].id, die=0, face=right[at], mode="replay")
    true, true_rolls = fought(plan, right)
    assert sheets(evening) == sheets(true)
    assert [evening.rolls[roll.id].working for roll in rolls] == [roll.working for roll in true_rolls]


def as_players_know(evening, name):
    return next(it for it in evening.view(gm=False)["nanochrome"]["characters"] if it["name"] == name)


@pytest.mark.parametrize("explosion", [[], [2]])
def test_an_earlier_reveal_does_not_show_what_a_secret_roll_is_corrected_to(explosion):
    evening = brawl()
    miss = evening.call("attack", [1, 4, 2], who="Guard 1", against="Mara", secret=True)
    evening.game("reveal")
    evening.do("correct", roll=miss.id, die=2, face=6 if explosion else 5)
    if explosion:
        evening.throw(explosion)
    assert evening.sheet("Mara")["hit_points"] == (11 if explosion else 14)
    assert as_players_know(evening, "Mara")["hit_points"] == 20


def test_a_replay_shows_what_the_gm_revealed_and_no_more():
    evening = brawl()
    first = aside(evening)
    blow = evening.call("attack", [1, 4, 4], who="Guard 1", against="Mara", secret=True)
    evening.game("reveal")
    evening.call("attack", [4, 4, 3], who="Guard 2", against="Mara")
    evening.do("correct", roll=blow.id, die=2, face=5, mode="replay")
    for _ in range(2):
        assert evening.sheet("Mara")["hit_points"] == 10
        assert as_players_know(evening, "Mara")["hit_points"] == 11
        replay(evening, first)
    evening.game("reveal")
    replay(evening, first)
    assert as_players_know(evening, "Mara")["hit_points"] == 10


def test_a_public_correction_does_not_show_the_secret_blow_that_it_lets_through():
    evening = brawl()
    feat = evening.call("feat", [6], who="Mara", feat="cascade")
    evening.call("attack", [2, 3, 3], who="Guard 1", against="Mara", secret=True)
    evening.game("reveal")
    evening.do("correct", roll=feat.id, die=0, face=4, mode="replay")
    assert evening.sheet("Mara")["hit_points"] == 16
    assert as_players_know(evening, "Mara")["hit_points"] == 20
    assert [it["words"] for it in evening.view()["secrets"]] == ["Mara: hit points 16, not 20"]


def test_a_number_that_was_set_after_a_secret_roll_is_revealed_as_it_was_set():
    evening = brawl()
    first = aside(evening)
    miss = evening.call("attack", [1, 4, 2], who="Guard 1", against="Mara", secret=True)
    evening.game("edit_character", who="Mara", set={"hit_points": 10})
    evening.game("reveal")
    evening.do("correct", roll=miss.id, die=2, face=5, mode="replay")
    evening.game("reveal")
    replay(evening, first)
    assert evening.sheet("Mara")["hit_points"] == as_players_know(evening, "Mara")["hit_points"] == 10


def test_a_blow_that_a_rest_has_healed_is_not_shown_by_the_replay_of_another():
    evening = brawl()
    first = evening.call("attack", [1, 4, 2], who="Guard 1", against="Mara", secret=True)
    second = evening.call("attack", [1, 4, 2], who="Guard 2", against="Mara", secret=True)
    evening.game("refill")
    evening.do("correct", roll=first.id, die=2, face=5, mode="replay")
    evening.game("reveal")
    evening.do("correct", roll=second.id, die=2, face=5, mode="replay")
    assert evening.sheet("Mara")["hit_points"] == as_players_know(evening, "Mara")["hit_points"] == 20


def test_a_replay_puts_right_what_players_were_told_of_a_healing():
    evening = brawl()
    blow = evening.call("attack", [4, 4, 4], who="Guard 1", against="Mara")
    evening.call("damage", who="Mara", damage=9, secret=True)
    heal = evening.call("heal", [6, 5, 4], who="Ivo", patient="Mara")
    evening.do("correct", roll=blow.id, die=2, face=1, mode="replay")
    assert engine.roll_view(evening.rolls[heal.id], engine.PLAYERS)["verdict"] == "Success: heals 2"
    assert (evening.sheet("Mara")["hit_points"], as_players_know(evening, "Mara")["hit_points"]) == (13, 20)
