"""Characters, saved rolls, the campaign's default, and what players are shown."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from tests.dice.playing import dice, view
from tests.engine.evening import Evening, offers

SWORD = {"kind": "d20", "bonus": 7, "target": 13, "damage": "1d8+37"}


@pytest.fixture
def evening():
    evening = Evening("dice")
    evening.add("Mara", hit_points=50, rolls=[{"name": "Sword", "call": SWORD}])
    evening.add("Ogre", extra=True, hit_points=59, rolls=[{"name": "Club", "call": SWORD}])
    return evening


def saved(evening, who=None):
    return {it["name"]: it["call"] for it in (evening.sheet(who) if who else evening.view()["dice"])["rolls"]}


def test_a_saved_roll_is_a_call_ready_to_be_made(evening):
    roll = evening.do("call", call=saved(evening, "Mara")["Sword"])
    assert (roll.who, roll.label, roll.target) == ("Mara", "Sword", 13)
    evening.game("save_roll", who="Mara", name="sword", call={**SWORD, "bonus": 8, "who": "Ogre"})
    assert [(it["bonus"], it["who"]) for it in saved(evening, "Mara").values()] == [(8, "c1")]
    evening.game("forget_roll", who="Mara", name="SWORD")
    assert saved(evening, "Mara") == {}


def test_a_roll_that_could_never_be_made_is_not_saved(evening):
    broken = {"name": "Oops", "call": {"kind": "roll", "notation": "1d6rr<7"}}
    for attempt in (
        lambda: evening.game("save_roll", **broken),
        lambda: evening.add("Ivo", rolls=[broken]),
        lambda: evening.game("edit_character", who="Mara", set={"rolls": [broken]}),
    ):
        with pytest.raises(engine.Refused, match="Oops: At character 1"):
            attempt()
    with pytest.raises(engine.Refused, match="no saved roll called Sword"):
        evening.game("settings", set={"default": "Sword"})


def test_the_default_judges_throws_that_nobody_called_for(evening):
    def thrown(*faces):
        evening.now += 60
        return evening.see(*faces)

    evening.game("save_roll", name="Action", call={"kind": "action"}, default=True)
    assert (thrown(6, 6, 2).band, evening.signals) == ("critical", ["critical_success"])
    assert thrown(4).band == "partial"
    evening.now += 60
    assert evening.do("throw", **dice(6, sides=20)).call.kind == "free"
    evening.game("save_roll", name="Move", call={"kind": "move", "bonus": 1})
    evening.game("settings", set={"default": "move"})
    assert (thrown(3, 3).band, thrown(6, 6, 2).total) == ("partial", 14)
    evening.game("forget_roll", name="Move")
    assert (evening.view()["dice"]["settings"]["default"], thrown(3, 3).total) == (None, 6)


def test_a_default_may_go_on_asking(evening):
    evening.game("save_roll", name="Wild", call={"kind": "roll", "notation": "1d6!"}, default=True)
    assert evening.see(6).status == "waiting"
    assert evening.see(2).total == 8


def test_damage_comes_off_hit_points_and_a_correction_puts_it_right(evening):
    roll = evening.call("d20", [10], [8], bonus=7, target=13, damage="1d8+47", who="Mara")
    assert offers(roll) == ["damage"]
    evening.take(roll, "damage", who="Mara")
    assert evening.sheet("Mara")["hit_points"] == 0
    evening.do("correct", roll=roll.id, throw=1, die=0, face=1)
    assert evening.sheet("Mara")["hit_points"] == 2
    evening.do("cancel", roll=roll.id)
    assert evening.sheet("Mara")["hit_points"] == 50


def test_secret_damage_is_held_back_until_it_is_revealed(evening):
    def as_players_know():
        return evening.view(gm=False)["dice"]["characters"]

    evening.take(evening.call("roll", [4], notation="1d6", secret=True), "damage", who="Mara")
    assert (evening.sheet("Mara")["hit_points"], as_players_know()[0]["hit_points"]) == (46, 50)
    evening.game("reveal")
    assert as_players_know() == [{"id": "c1", "name": "Mara", "extra": False, "hit_points": 46}]


@pytest.mark.parametrize(
    ("call", "throws"),
    [
        (SWORD, [[14], [4]]),
        ({"kind": "roll", "notation": "1d20! + 37"}, [[20], [14]]),
        ({"kind": "percentile", "skill": 37}, [[40, 1]]),
        ({"kind": "duality", "bonus": 37}, [dice((3, "red"), (1, "blue"), sides=12)]),
        ({"kind": "volley", "pool": 41, "hit": 2}, [[2] * 41]),
    ],
)
def test_players_see_none_of_an_extras_numbers(evening, call, throws):
    evening.game("reveal", about="Ogre")
    roll = evening.do("call", call={"system": "dice", "who": "Ogre", **call})
    for throw in [None, *throws]:
        if throw:
            roll = evening.do("throw", **(throw if isinstance(throw, dict) else {"faces": throw}))
        assert view(roll, engine.PLAYERS)["who"] == "Ogre"
        shown = json.dumps([view(roll, engine.PLAYERS), evening.view(gm=False)], ensure_ascii=False)
        assert not [it for it in ("37", "41", "59", "14", "Club", "Sword", "blue", '"face"') if it in shown]


def test_a_hit_names_its_damage_to_those_who_are_shown_it(evening):
    evening.game("reveal", about="Ogre")
    for who, to_players in ("Mara", "Hit for 7"), ("Ogre", "Hit"):
        roll = evening.call("d20", [14], [4], who=who, target=10, damage="1d8 + 3")
        assert (roll.verdict, view(roll, engine.PLAYERS)["verdict"]) == ("Hit for 7", to_players)


def test_a_tray_for_another_game_loads_no_style_nor_lark_nor_icepool():
    script = """
import sys, engine
engine.state_view(engine.State(), engine.GM), engine.rulebook()
engine.resolve({"system": "sixes", "kind": "check", "pool": 2, "target": 7}, [3, 4])
print("engine.games.dice.styles" in sys.modules)
engine.resolve({"system": "dice", "kind": "move"}, [3, 4])
print({"lark", "icepool"} & set(sys.modules))
engine.resolve({"system": "dice", "kind": "roll", "notation": "d6"})
print(len({"lark", "icepool"} & set(sys.modules)))
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout.split() == ["False", "set()", "2"], ran.stderr


def test_only_the_list_of_games_names_this_one():
    root = Path(engine.__file__).parent.parent
    name = re.compile(
        r"""games[./]dice|any dice game|(system|game|GAME_NAMES)\W* [=:]=* .*["']dice["'][],):]""", re.I
    )
    naming = {
        path.relative_to(root).as_posix()
        for folder in ("dicetray", "web", "table", "device", "vision", "engine")
        for path in (root / folder).rglob("*")
        if path.suffix in (".py", ".js", ".css", ".html") and name.search(path.read_text())
    }
    assert {path for path in naming if "games/dice/" not in path} == {"web/static/js/games/list.js"}
