"""The players' view must be the same whatever the secret is."""

import json

import pytest

import engine
from tests.engine.evening import Evening, brawl, party


def seen_by_players(evening):
    """Everything that players were sent in the whole evening."""
    return [
        (
            engine.state_view(step.state, engine.PLAYERS),
            [engine.roll_view(roll, engine.PLAYERS) for roll in step.rolls],
        )
        for _, step in evening.steps
    ]


def test_the_sixes_requirement_leaves_no_trace():
    def played(sixes):
        evening = Evening("sixes")
        evening.call("check", [3, 4, 5, 6], pool=4, target=14, sixes=sixes)
        evening.call("coordinated", [5, 6], [2, 3], parts=[{"pool": 2, "target": 7, "sixes": sixes}] * 2)
        return evening

    assert seen_by_players(played(1)) == seen_by_players(played(2))
    roll = played(2).rolls[1]
    assert "sixes" not in engine.roll_view(roll, engine.PLAYERS)
    assert engine.roll_view(roll, engine.GM)["sixes"] == 2
    assert engine.roll_view(roll, engine.PLAYERS)["working"] == ["6 + 5 + 4 + 3 = 18 against 14"]


def test_an_extras_numbers_leave_no_trace():
    def played(power, face):
        evening = party()
        evening.tray = [face, 1, 2, 1, 1, 2, face, 1, 2, face, 1, 2]
        evening.game("start_fight", extras=[{"name": "Guard", "power": power}])
        evening.throw([5, 5, 4])
        evening.throw([4, 4, 4])
        evening.call("attack", [5, 5, 1], who="Mara", against="Guard", modifier=5)
        evening.call("attack", who="Guard", against="Mara", tray="auto")
        evening.call(
            "opposed", [6, 6, 5], who="Ivo", characteristic="strength", opponent={"who": "Guard"}, tray="auto"
        )
        evening.call("group", [6, 6, 5], members=[{"who": "Guard"}, {}], target=15, tray="auto")
        evening.call("check", [face, 1, 2], who="Guard", target=18)
        return evening

    assert seen_by_players(played(1, 2)) == seen_by_players(played(3, 3))


def test_a_sixes_extras_pool_leaves_no_trace():
    def played(stat):
        evening = Evening("sixes")
        evening.add("Dalek", extra=True, stats={"Aim": stat})
        evening.call("check", [2] * (stat // 2 - 2), who="Dalek", stat="Aim", target=30)
        return evening

    assert seen_by_players(played(8)) == seen_by_players(played(12))


def test_a_secret_roll_is_neither_shown_nor_signalled():
    evening = Evening()
    evening.call("check", target=9, secret=True)
    evening.see(6, 6, 6, doubt=[0])
    evening.do("answer")
    assert evening.signals == []
    nothing = engine.state_view(engine.State(), engine.PLAYERS)
    assert all(state == nothing and not any(rolls) for state, rolls in seen_by_players(evening))


def test_a_secret_fight_shows_nothing_until_it_is_revealed():
    evening = party()
    before = evening.view(gm=False)
    evening.tray = [2, 3, 4] * 3
    roll = evening.game("start_fight", extras=[{"name": "Sniper", "power": 2}], secret=True)
    assert (evening.view(gm=False), engine.roll_view(roll, engine.PLAYERS)) == (before, None)
    evening.game("reveal_fight")
    order = evening.view(gm=False)["nanochrome"]["fight"]["order"]
    assert [(turn["name"], turn["initiative"]) for turn in order] == [
        ("Mara", 12),
        ("Ivo", 11),
        ("Sniper", None),
    ]


def test_a_projects_obstacles_are_revealed_one_by_one():
    evening = Evening("sixes")
    evening.tray = [1, 2, 6]
    evening.game("start_project", name="Engine", pool=3, target=12)
    evening.game("add_obstacle", project="Engine", obstacle="problem", name="Cavitation")
    evening.call("milestone", [2, 2, 2], project="Engine", obstacle="cavitation", target=15)
    assert "Cavitation" not in json.dumps(seen_by_players(evening))
    evening.game("edit_obstacle", project="Engine", obstacle="added.1", revealed=True)
    assert evening.view(gm=False)["sixes"]["projects"] == [
        {
            "id": "p1",
            "name": "Engine",
            "who": None,
            "status": "open",
            "obstacles": [{"kind": "problem", "name": "Cavitation", "solved": False}],
            "flaws": [],
        }
    ]


def test_players_see_their_own_dice_working_and_damage():
    view = engine.roll_view(brawl().call("attack", [3, 3, 2], who="Mara", against="Guard 1"), engine.PLAYERS)
    assert (view["total"], view["damage"], view["target"], view["margin"]) == (10, 7, None, None)
    assert view["working"][0] == "3 + 3 + 2 + 2 Dexterity = 10"


def mara(evening):
    return evening.view(gm=False)["nanochrome"]["characters"][0]


def test_the_blows_of_a_secret_fight_reach_players_with_the_fight():
    evening = party()
    before = evening.view(gm=False)
    evening.tray = [6, 6, 6, 2, 3, 4, 2, 3, 4, 5, 5, 4]
    evening.game("start_fight", extras=[{"name": "Assassin", "power": 5}], secret=True)
    roll = evening.call("attack", who="Assassin", against="Mara", tray="auto")
    assert (roll.call.secret, roll.damage, evening.signals) == (True, 9, [])
    assert evening.view(gm=False) == before
    assert evening.view()["secrets"] == [
        {"system": "nanochrome", "about": "c1", "words": "Mara: hit points 11, not 20; luck 3, not 2"}
    ]
    evening.game("reveal_fight")
    assert (mara(evening)["hit_points"], mara(evening)["luck"], evening.view()["secrets"]) == (11, 3, [])
    assert not evening.call("attack", who="Assassin", against="Mara").call.secret


def test_luck_won_in_secret_shows_once_and_only_when_revealed():
    evening = party()
    check = {"who": "Mara", "characteristic": "wisdom", "target": 12}
    secret = evening.call("check", [1, 1, 1], **check, secret=True)
    evening.call("check", [6, 6, 6], **check)
    assert (evening.sheet("Mara")["luck"], mara(evening)["luck"]) == (4, 3)
    evening.game("reveal", about="Mara")
    evening.do("correct", roll=secret.id, call={"secret": False})
    assert (mara(evening)["luck"], evening.state.known) == (4, {})


def test_a_public_blow_that_fells_somebody_fells_them_for_the_players_too():
    evening = party()
    evening.call("attack", [5, 5, 5], against="Mara", damage_bonus=10, secret=True)
    evening.call("attack", [5, 5, 5], against="Mara")
    assert (mara(evening)["down"], mara(evening)["wounds"]) == (True, 1)


@pytest.mark.parametrize(("secret", "real"), [({"kind": "damage", "damage": 9}, 14), ({"kind": "heal"}, 20)])
def test_healing_tells_players_only_of_what_they_knew_was_lost(secret, real):
    evening = party()
    evening.call("damage", who="Mara", damage=2)
    evening.tray = [5, 5, 5]
    evening.call(**secret, who="Mara", tray="all", secret=True)
    heal = evening.call("heal", [5, 5, 5], who="Ivo", patient="Mara")
    assert engine.roll_view(heal, engine.PLAYERS)["verdict"].endswith("heals 2")
    assert (mara(evening)["hit_points"], evening.sheet("Mara")["hit_points"]) == (20, real)
    evening.do("cancel", roll=heal.id)
    assert mara(evening)["hit_points"] == 18


@pytest.mark.parametrize(("faces", "target"), [([4, 4, 3], 10), ([2, 3, 3], 9)])
def test_a_defence_that_fell_in_secret_shows_only_if_it_decides_the_attack(faces, target):
    evening = brawl()
    evening.call("feat", [4], who="Mara", feat="cascade", secret=True)  # Hazard
    attack = evening.call("attack", against="Mara", bonus=1)
    assert engine.roll_view(attack, engine.PLAYERS)["target"] == 10
    shown = engine.roll_view(evening.throw(faces), engine.PLAYERS)
    assert (shown["outcome"], shown["target"]) == ("success", target)


def test_a_stranger_is_nameless_in_a_players_roll_and_rolls_alone_in_secret():
    evening = party()
    evening.game("add_extras", name="Spy", power=2)
    assert evening.call("check", [3, 3, 3], who="Spy", target=9).call.secret
    roll = evening.call("attack", [5, 5, 5], who="Mara", against="Spy")
    assert engine.roll_view(roll, engine.PLAYERS)["title"] == "Mara attacks Somebody"
    assert engine.roll_view(roll, engine.GM)["title"] == "Mara attacks Spy"
    assert "Spy" not in json.dumps(seen_by_players(evening))
    evening.game("reveal", about="Spy")
    assert not evening.call("check", who="Spy", target=9).call.secret


def test_dice_held_during_a_secret_roll_stay_secret_after_it():
    evening = Evening()
    evening.call("check", target=9, secret=True)
    evening.see(3, 4, 5, doubt=[0])
    evening.see(6, 6, 6)
    evening.see(6, 6, 6, doubt=[0, 1])
    evening.do("answer")
    assert [roll.status for roll in evening.rolls.values()] == ["done", "done", "cancelled"]
    assert evening.signals == []
    assert all(not any(rolls) and not state["prompt"] for state, rolls in seen_by_players(evening))


def test_an_obstacle_is_shown_only_while_revealed_and_solved_only_once_told():
    evening = Evening("sixes")
    evening.tray = [1, 2, 6]
    evening.game("start_project", name="Engine", pool=3, target=12)

    def shown():
        return [
            (it["name"], it["solved"]) for it in evening.view(gm=False)["sixes"]["projects"][0]["obstacles"]
        ]

    def edit(key, **changes):
        evening.game("edit_obstacle", project="Engine", obstacle=key, **changes)

    edit("problem.1", name="Cavitation")
    edit("breakthrough.1", name="Alloy", revealed=True)
    evening.call("milestone", [5, 5, 5], project="Engine", obstacle="Cavitation", target=9)
    evening.call("milestone", [5, 5, 5], project="Engine", obstacle="Alloy", target=9, secret=True)
    assert shown() == [("Alloy", False)]
    assert "Cavitation" not in json.dumps(seen_by_players(evening))
    edit("problem.1", revealed=True)
    evening.game("reveal")
    assert shown() == [("Alloy", True), ("Cavitation", True)]
    edit("problem.1", revealed=False)
    assert shown() == [("Alloy", True)]


def test_a_secret_project_and_its_milestones_are_unknown_until_it_is_revealed():
    evening = Evening("sixes")
    evening.tray = [1, 2, 6]
    evening.game("start_project", name="Doomsday", pool=3, target=12, secret=True)
    evening.call("milestone", [5, 5, 5], project="Doomsday", obstacle="problem.1", target=9)
    assert ("Doomsday" in json.dumps(seen_by_players(evening)), evening.signals) == (False, [])
    evening.game("reveal", about="Doomsday")
    assert evening.view(gm=False)["sixes"]["projects"][0]["name"] == "Doomsday"


@pytest.mark.parametrize("who", ["Ivo", "Guard 1"])
def test_initiative_won_in_secret_changes_no_turn_until_it_is_revealed(who):
    def played(*secret_dice):
        evening = brawl()
        evening.game("edit_character", who=who, set={"initiative": 16})
        if secret_dice:
            evening.call("feat", *secret_dice, who=who, feat="vivacity", secret=True)
        seen = []
        for _ in range(8):
            evening.game("next_turn")
            seen.append((evening.view(gm=False), evening.order, evening.fight["turn"]["name"]))
        return evening, seen

    evening, seen = played([6], [6])
    assert seen == played()[1]
    (secret,) = evening.view()["secrets"]
    evening.game("reveal", about=secret["about"])
    assert (evening.order[0], evening.order[-1], evening.state.known) == (who, f"{who}+", {})


@pytest.mark.parametrize(
    ("fallen", "command"),
    [
        ("Ivo", {"do": "next_turn"}),
        ("Ivo", {"do": "leave_fight", "who": "Mara"}),
        ("Ivo", {"do": "remove_character", "who": "Mara"}),
        ("Mara", {"do": "join_fight", "extras": [{"name": "Dog", "power": 1}]}),
        ("Mara", {"do": "manoeuvre", "support": True}),
    ],
)
def test_somebody_who_fell_in_secret_keeps_their_turn_until_it_is_revealed(fallen, command):
    def played(damage):
        evening = brawl()
        evening.call("damage", who=fallen, damage=damage, secret=True)
        evening.tray = [2, 2, 2]
        evening.game(**command)
        return evening, (evening.view(gm=False), evening.fight["turn"]["name"], evening.step.name)

    evening, seen = played(30)
    assert seen == played(1)[1]
    assert seen[1] == fallen
    evening.game("reveal")
    turns = []
    for _ in range(4):
        evening.game("next_turn")
        turns.append(evening.fight["turn"]["name"])
    assert (fallen in turns, evening.state.known) == (False, {})


def test_players_cant_tell_whether_an_extra_has_ranks_to_lend():
    def played(ranks):
        evening = Evening("sixes")
        evening.add("Droid", extra=True, skills={"Guns": ranks})
        evening.tray = [1] * ranks
        members = [{"pool": 4}, {"who": "Droid", "skill": "Guns"}]
        evening.call("collaborative", [2, 3, 4, 5], members=members, target=9, tray="none")
        return evening

    assert played(2).rolls[1].total == 16
    assert seen_by_players(played(0)) == seen_by_players(played(2))
