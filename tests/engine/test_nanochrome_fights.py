import pytest

from engine import Conflict, Refused, resolve
from tests.engine.evening import Evening, brawl, offers, party

ATTACK = {"system": "nanochrome", "kind": "attack", "bonus": 2, "target": 11, "damage_bonus": 2}


def hit(*faces):
    return {"faces": faces, "damage_die": 2}


def test_the_damage_die_explodes_for_damage_only():
    roll = resolve(ATTACK, hit(3, 4, 6), [6])
    assert (roll.status, roll.waiting_for.prompt) == ("waiting", "Throw the damage die again")
    roll = resolve(ATTACK, hit(3, 4, 6), [6], [2])
    assert (roll.status, roll.total, roll.margin, roll.damage) == ("done", 15, 4, 16)
    assert roll.working[-1] == "Damage: 6 + 6 + 2 + 2 bonus = 16"


def test_a_miss_does_not_explode_and_needs_no_damage_die():
    roll = resolve(ATTACK, [1, 1, 6])
    assert (roll.status, roll.outcome, roll.damage) == ("done", "failure", 0)


def test_a_triple_6_hits_anything_explodes_and_is_signalled_once():
    evening = Evening()
    evening.call("attack", target=30)
    evening.do("throw", faces=[6, 6, 6])
    roll = evening.throw([1])
    assert (roll.critical, roll.damage, roll.luck, evening.signals) == ("success", 7, 1, ["critical_success"])


def test_damage_is_at_least_0():
    assert resolve({**ATTACK, "damage_bonus": -5}, hit(5, 5, 2)).damage == 0


def test_a_typed_hit_must_name_its_damage_die():
    evening = Evening()
    evening.call("attack", target=9)
    with pytest.raises(Refused, match="damage_die"):
        evening.do("throw", faces=[3, 4, 5])


@pytest.mark.parametrize(
    ("feat", "answers", "total", "damage"),
    [
        ("precise_strike", [[6], hit(2, 2, 3)], 11, 5),
        ("precise_strike", [[2], hit(2, 2, 3)], 11, 5),  # its opposite is dropped
        ("violent_hit", [[1], hit(4, 4, 6), [1], [6]], 16, 15),  # likewise, and its own 6 doesn't explode
        ("violent_hit", [[6], hit(1, 2, 3)], 8, 0),
        ("cascade", [[2], hit(3, 3, 4)], 10, 0),
        ("cascade", [[1], hit(4, 4, 6), "weaker"], 16, 2),
        ("cascade", [[1], hit(4, 4, 6), "suffer", [3]], 16, 11),
        ("cascade", [[1], hit(1, 2, 3)], 8, 0),
        ("vivacity", [[5], [4], hit(4, 4, 4)], 14, 6),
        ("tactics", [[5], [4], hit(4, 4, 4)], 14, 6),
    ],
)
def test_feats_and_risks_with_no_character(feat, answers, total, damage):
    roll = resolve({**ATTACK, "feat": feat}, *answers)
    assert (roll.status, roll.total, roll.damage) == ("done", total, damage)


def test_a_spell_gains_nothing_from_violent_hit():
    roll = resolve({**ATTACK, "feat": "violent_hit", "spell": True}, [6], hit(4, 4, 4))
    assert (roll.status, roll.damage) == ("done", 6)


def test_cascade_does_not_cancel_blunder():
    assert (
        "Blunder: the GM says what goes wrong" in resolve({**ATTACK, "feat": "cascade"}, [3], [1, 2, 3]).notes
    )


def test_an_attack_needs_only_two_names():
    evening = brawl()
    roll = evening.call("attack", [3, 3, 2], who="Mara", against="Guard 1", tray="auto")
    assert roll.working == (
        "3 + 3 + 2 + 2 Dexterity = 10 against 9",
        "Damage: 2 + 2 Dexterity + 3 Pistol = 7",
    )
    assert (evening.sheet("Guard 1")["hit_points"], evening.fight["turn"]["acted"]) == (3, True)


def test_the_tray_rolls_the_chores_and_the_player_only_the_attack():
    evening = brawl()
    evening.tray = [5, 2, 3]
    roll = evening.call("attack", [4, 4, 1], who="Mara", against="Guard 1", feat="violent_hit", tray="auto")
    sources = [(throw.request, throw.source) for throw in roll.throws]
    assert sources == [("risk", "tray"), ("delay", "tray"), ("attack", "typed"), ("violent_hit", "tray")]
    evening.tray = [4, 4, 6, 2]
    assert evening.call("attack", who="Guard 2", against="Ivo", tray="auto").damage == 9


def test_0_hit_points_wound_a_character_once_and_put_an_extra_out():
    evening = brawl()
    evening.call("attack", [4, 4, 5], who="Guard 1", against="Ivo", damage_bonus=20)
    evening.call("attack", [4, 4, 5], who="Guard 2", against="Ivo")
    evening.call("attack", [4, 4, 5], who="Mara", against="Guard 1")
    ivo, guard = evening.sheet("Ivo"), evening.sheet("Guard 1")
    assert (ivo["hit_points"], ivo["wounds"], ivo["max_hit_points"], ivo["conditions"]) == (
        0,
        1,
        10,
        ["Unconscious"],
    )
    assert (guard["hit_points"], guard["wounds"]) == (0, 0)
    with pytest.raises(Refused, match="Ivo is unconscious"):
        evening.call("attack", who="Ivo", against="Guard 2")
    evening.game("next_turn")
    assert evening.fight["turn"]["name"] == "Guard 2"


def test_somebody_passed_over_while_down_waits_for_the_next_round():
    evening = brawl()
    evening.game("edit_character", who="Ivo", set={"hit_points": 0})
    evening.game("next_turn")
    evening.game("refill", who="Ivo")
    evening.game("next_turn")
    assert (evening.fight["round"], evening.fight["turn"]["name"]) == (1, "Guard 2")


def test_damage_splits_only_onto_defences_no_higher():
    evening = brawl()
    evening.game("join_fight", extras=[{"name": "Boss", "power": 3}], tray="none")
    evening.throw([1, 2, 2])
    roll = evening.call("attack", [4, 4, 5], who="Mara", against="Guard 1")
    assert (offers(roll), roll.offers[0].number) == (["split"], 10)
    with pytest.raises(Refused, match="Boss's defence of 11 is above"):
        evening.take(roll, "split", shares={"Boss": 1})
    with pytest.raises(Refused, match="add up to 11, but the damage is 10"):
        evening.take(roll, "split", shares={"Guard 1": 5, "Guard 2": 6})
    evening.take(roll, "split", shares={"Guard 2": 4})
    assert [evening.sheet(name)["hit_points"] for name in ("Guard 1", "Guard 2")] == [4, 6]
    assert evening.step.signal is None


def test_luck_cancels_an_attack_and_its_wound():
    evening = brawl()
    roll = evening.call("attack", [4, 4, 5], who="Guard 1", against="Ivo", damage_bonus=20)
    roll = evening.take(roll, "cancel_attack")
    ivo = evening.sheet("Ivo")
    assert (roll.damage, ivo["hit_points"], ivo["wounds"], ivo["luck"]) == (0, 15, 0, 0)


def test_disadvantage_is_a_choice_while_there_is_a_connection_point():
    evening = party()
    evening.game("edit_character", who="Ivo", set={"connection": 1})
    assert evening.call("attack", [2], who="Ivo", target=30, feat="cascade").waiting_for.kind == "choice"
    evening.do("choose", option="connection")
    assert (evening.throw([3, 3, 3]).total, evening.sheet("Ivo")["connection"]) == (13, 0)
    assert evening.call("attack", [2], [3, 3, 3], who="Ivo", target=30, feat="cascade").total == 11


def test_a_deflected_hit_may_hurt_the_attacker():
    evening = brawl()
    evening.call("attack", [1], [2, 5, 4], who="Mara", against="Guard 1", feat="caution")
    evening.do("choose", option="suffer")
    assert [evening.sheet(name)["hit_points"] for name in ("Mara", "Guard 1")] == [18, 1]


@pytest.mark.parametrize(
    ("feat", "risk", "defence"), [("caution", 4, 11), ("caution", 6, 11), ("cascade", 4, 9)]
)
def test_caution_and_hazard_last_until_the_next_turn(feat, risk, defence):
    evening = brawl()
    evening.call("feat", [risk], who="Mara", feat=feat)
    for _ in range(3):
        evening.game("next_turn")
    assert evening.call("attack", [1, 1, 2], who="Guard 2", against="Mara").target == defence
    evening.game("next_turn")
    assert (evening.fight["round"], evening.sheet("Mara")["defence"]) == (2, 10)


def test_one_feat_a_round_and_it_carries_into_that_turns_attack():
    evening = brawl()
    evening.call("feat", [6], who="Mara", feat="precise_strike")
    with pytest.raises(Refused, match="already taken a feat"):
        evening.call("attack", who="Mara", against="Guard 1", feat="caution")
    assert evening.call("attack", [1, 1, 2], who="Mara", against="Guard 1").total == 8
    for _ in range(4):
        evening.game("next_turn")
    assert evening.call("attack", [6], [1, 1, 2], who="Mara", against="Guard 1", feat="caution").total == 6


def test_tactics_is_used_up_by_the_allys_next_roll():
    evening = brawl()
    evening.call("feat", [6], who="Mara", feat="tactics", ally="Ivo")
    evening.game("next_turn")
    evening.call("attack", who="Ivo", target=30)
    evening.do("cancel")
    assert [evening.call("attack", [1, 1, 2], who="Ivo", target=30).total for _ in range(2)] == [10, 8]


def test_vivacity_reorders_from_the_next_round_but_gains_the_extra_action_at_once():
    evening = brawl()
    evening.game("edit_character", who="Ivo", set={"initiative": 16})
    evening.game("next_turn")
    evening.call("feat", [6], [6], who="Ivo", feat="vivacity")
    assert evening.order == ["Mara", "Ivo", "Guard 1", "Guard 2", "Ivo+"]
    for _ in range(3):
        evening.game("next_turn")
    assert [evening.fight["turn"][key] for key in ("name", "extra_action", "initiative")] == ["Ivo", True, 2]
    evening.game("next_turn")
    assert evening.order == ["Ivo", "Mara", "Guard 1", "Guard 2", "Ivo+"]
    evening.call("feat", [5], [6], who="Ivo", feat="caution")
    assert evening.order == ["Ivo", "Mara", "Guard 1", "Guard 2"]


def test_initiative_ties_go_to_rank_then_the_party_then_entry():
    evening = party()
    evening.tray = [3, 3, 4, 3, 3, 4, 2, 3, 3]
    evening.game(
        "start_fight", extras=[{"name": "Thug", "power": 2, "count": 2}, {"name": "Boss", "power": 4}]
    )
    evening.throw([3, 3, 3])
    evening.throw([3, 3, 4])
    assert evening.order == ["Boss", "Mara", "Ivo", "Thug 1", "Thug 2"]


def test_five_ambushing_extras_take_one_command_and_each_rolls_its_own_d6():
    evening = party()
    evening.tray = [2, 2, 2] * 5 + [1, 2, 3, 4, 5]
    evening.game("start_fight", extras=[{"name": "Ganger", "power": 1, "count": 5}], ambush="extras")
    evening.see(6, 6, 6)
    roll = evening.see(1, 1, 2)
    assert roll.totals == (21, 6, 8, 9, 10, 11, 12)
    assert (roll.critical, evening.sheet("Mara")["luck"], evening.order[-1]) == (None, 3, "Mara+")


def test_initiative_drawn_in_advance_waits_for_its_fight():
    evening = party()
    evening.tray = [1, 1, 2, 5, 5, 5]
    evening.game("start_fight", later=True, label="The bridge")
    assert evening.fight is None
    evening.game("begin_fight", fight=evening.view()["nanochrome"]["prepared"][0]["number"])
    assert evening.order == ["Ivo", "Mara"]


def test_the_call_of_an_initiative_can_be_corrected_after_its_fight():
    evening = brawl()
    roll = evening.step.rolls[-1]
    evening.game("end_fight")
    assert evening.do("correct", roll=roll.id, call={"label": "The bridge"}).label == "The bridge"
    assert evening.fight is None


def test_a_newcomer_waits_for_the_turn_under_way_and_a_leaver_passes_it_on():
    evening = brawl()
    evening.tray = [5, 5, 5]
    evening.game("join_fight", extras=[{"name": "Boss", "power": 4}])
    assert evening.fight["turn"]["name"] == "Mara"
    evening.game("leave_fight", who="Mara")
    assert (evening.fight["turn"]["name"], evening.order) == ("Boss", ["Boss", "Ivo", "Guard 1", "Guard 2"])
    evening.game("remove_character", who="Boss")
    assert evening.fight["turn"]["name"] == "Ivo"


def test_manoeuvres_support_the_action_or_replace_it():
    evening = brawl()
    evening.call("feat", [6], who="Mara", feat="cascade")
    evening.game("manoeuvre", support=True)
    evening.game("manoeuvre", support=True)
    assert evening.call("attack", [1, 1, 2], who="Mara", target=30).total == 8
    with pytest.raises(Refused, match="already used this turn's action"):
        evening.game("manoeuvre")
    evening.game("next_turn")
    evening.game("manoeuvre")
    evening.game("manoeuvre")
    assert evening.fight["turn"]["acted"]


@pytest.mark.parametrize(
    ("threshold", "save", "outcome"),
    [(4, [], "success"), (5, [[3, 4, 4]], "failure"), (None, [[3, 3, 4]], "success")],
)
def test_a_stunt_beats_its_threshold_or_a_save_against_7_plus_damage(threshold, save, outcome):
    evening = brawl()
    fields = {"who": "Mara", "against": "Guard 1", "characteristic": "charisma", "threshold": threshold}
    roll = evening.call("stunt", [4, 4, 3], *save, **fields)
    assert (roll.status, roll.damage, roll.outcome) == ("done", 5, outcome)
    assert evening.sheet("Guard 1")["hit_points"] == 10


def test_a_miss_offers_what_any_failure_does():
    roll = brawl().call("attack", [1, 1, 2], who="Mara", against="Guard 1")
    assert offers(roll) == ["luck_reroll", "at_a_cost", "complication"]


def test_ending_a_fight_clears_the_fallen_extras_away():
    evening = brawl()
    evening.call("attack", [5, 5, 5], who="Mara", against="Guard 1")
    evening.game("end_fight")
    assert [sheet["name"] for sheet in evening.view()["nanochrome"]["characters"]] == [
        "Mara",
        "Ivo",
        "Guard 2",
    ]
    with pytest.raises(Conflict, match="no fight"):
        evening.game("next_turn")
