import http.client
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.player import Player
from tests.table.live import ask, serving

NANO = {"system": "nanochrome"}
CHECK = {**NANO, "kind": "check", "characteristic": "dexterity", "target": 12}


@pytest.fixture
def mara(tray):
    sheet = {"name": "Mara", "dexterity": 3, "charisma": 2, "skills": ["Locks"], "notes": "She is the mole"}
    tray.do("add_character", **NANO, sheet=sheet)
    tray.do("add_character", **NANO, sheet={"name": "Ivo", "constitution": 3})
    return Player(tray, "Mara")


@pytest.fixture
def ivo(tray, mara):
    return Player(tray, "ivo")


def offers(player):
    return [offer["name"] for offer in player.state()["rolls"][0]["offers"]]


def test_a_player_calls_throws_and_spends_their_own_luck(tray, mara, ivo):
    roll = mara.call("check", characteristic="dexterity", skill="Locks")
    assert (roll["who"], "call" in roll) == ("Mara", False)
    assert tray.state()["by"] == {"source": "seat", "seat": mara.seat["id"]}
    assert [it.state()["seat"]["requests"] for it in (mara, ivo)] == [["check"], []]
    assert ivo.refused("calls", CHECK, 409) == "Mara is rolling"
    tray.do("correct", roll=roll["id"], call={"target": 18})
    tray.see(1, 2, 4)
    assert (offers(mara), offers(ivo)) == (["luck_reroll"], [])
    ivo.refused("commands", {"do": "take", "roll": roll["id"], "offer": "luck_reroll"})
    mara.refused("commands", {"do": "take", "roll": roll["id"], "offer": "at_a_cost"})
    mara.do("take", roll=roll["id"], offer="luck_reroll")

    tray.see_later(2, 2, 3, doubts=[(1, "unclear_face")])
    assert (mara.state()["game"]["question"]["doubtful"], ivo.state()["game"]["question"]) == ([1], None)
    ivo.refused("commands", {"do": "answer"})
    for faces in ([6, 5, 3], [2, 5, 3, 6], [None, 5, 3]):
        mara.refused("commands", {"do": "answer", "faces": faces})
    assert mara.do("answer", faces=[2, 5, 3])["outcome"] == "failure"
    assert tray.do("correct", roll=roll["id"], call={"target": 15})["outcome"] == "success"
    mara.do("spend_luck", **NANO, who="Mara", on="story")
    state = mara.state()
    assert state["game"]["nanochrome"]["characters"][0]["luck"] == 0
    assert "mole" not in json.dumps(state) and not state["gm"] and not {"undo", "health"} & state.keys()


def test_a_players_own_call_does_not_wait_for_the_gm_to_judge_earlier_dice(tray, mara):
    tray.see(3, 4, 6)
    mara.call("attack", target=9)
    tray.see(2)
    assert mara.state()["game"]["prompt"] == "Mara: 1 of 3 dice, throw 2 more"


def test_whose_dice_they_are_is_the_gms_to_judge(tray, mara):
    tray.call(NANO, kind="opposed", who="Mara", characteristic="dexterity", opponent={})
    tray.see(4, 5)
    tray.see(1, 1, 2)
    assert mara.state()["game"]["question"] is None
    mara.refused("commands", {"do": "answer", "option": "theirs"})


@pytest.mark.parametrize(
    "how", [{"kind": "moved"}, {"doubts": [(0, "knocked")]}, {"doubts": [(0, "placed")]}, {"kind": "asked"}]
)
def test_dice_that_may_only_have_lain_there_are_the_gms_to_judge(tray, mara, how):
    tray.call(CHECK, who="Ivo", secret=True)
    tray.see(6, 5, 6)
    mara.call("check", characteristic="dexterity")
    tray.see(6, 5, 6, **how)
    game = mara.state()["game"]
    assert (game["question"], game["prompt"]) == (None, "The GM is checking the dice")
    mara.refused("commands", {"do": "answer"})


def test_so_is_a_reading_of_all_that_lies_there(tray, mara):
    tray.call(CHECK, who="Ivo", secret=True)
    tray.see(6, 5, 6)
    tray.see(1)
    mara.call("check", characteristic="dexterity")
    tray.see(6, 5, 6, 2, 3, 4, kind="asked")
    assert (tray.state()["game"]["question"]["reason"], mara.state()["game"]["question"]) == (
        "too_many",
        None,
    )


def test_everything_else_is_the_gms(tray, mara, ivo):
    changes = {"who": "Ivo", "secret": True, "replace": True, "bonus": 1, "modifier": 1, "tray": "all"}
    for name, value in (changes | {"skill": True, "help": 2, "hide_target": True}).items():
        mara.refused("calls", {**CHECK, name: value})
    mara.refused("calls", {**NANO, "kind": "group", "members": [{"who": "Mara"}], "target": 9})
    mara.refused("calls", {"system": "sixes", "kind": "check", "pool": 3, "target": 9})
    roll = mara.send("calls", {**CHECK, "secret": False})["id"]
    for command in (
        *(
            {"do": do}
            for do in ("tray_roll", "cancel", "again", "pause", "put_aside", "not_a_roll", "use_thrown")
        ),
        {"do": "correct", "roll": roll, "call": {"target": 3}},
        {"do": "edit_character", **NANO, "who": "Mara", "set": {"luck": 9}},
        {"do": "spend_luck", **NANO, "who": "Ivo", "on": "story"},
        {"do": "next_turn", **NANO},
        {"do": "reveal", **NANO},
    ):
        mara.refused("commands", command)
    mara.refused("throws", {"faces": [6, 6, 6]})
    for path in ("undo", "redo", "seats", "seats/2", "previews", "clock", "evenings", "campaigns"):
        mara.refused(path, {})
    for path in ("seats", "seats/1", "campaigns", "campaigns/1/export", "statistics", "pair"):
        assert mara.fetch(path).status_code == 403

    for player in (mara, ivo):
        tray.send(f"seats/{player.seat['id']}", {"may_type": True, "may_roll": True, "may_pass": True})
    for path, body in (
        ("throws", {"faces": [6, 6, 6]}),
        ("commands", {"do": "tray_roll"}),
        ("commands", {"do": "cancel"}),
    ):
        ivo.refused(path, body)
    assert mara.do("cancel")["status"] == "cancelled"
    tray.call(CHECK, who="Mara")
    mara.refused("commands", {"do": "cancel"})
    assert mara.send("throws", {"faces": [3, 3, 4]})["total"] == 13


def test_a_fight_is_played_from_the_seats(tray, mara, ivo):
    tray.send("seats/1", {"may_pass": True, "may_type": True})
    tray.dice.next = [1, 1, 2]
    tray.do("start_fight", **NANO, extras=[{"name": "Guard", "power": 1}])
    tray.do("next_thrower", request="member.2")
    assert mara.send("throws", {"faces": [5, 5, 6]})["waiting_for"]["who"] == "Ivo"
    tray.see(3, 3, 4)
    mara.do("manoeuvre", **NANO, support=True)
    roll = mara.call("attack", against="Guard", feat="violent_hit")
    assert (roll["target"], roll["odds"]) == (None, None)
    tray.see_later(1)  # a deflected hit, which is Violent hit's opposite
    assert mara.refused("commands", {"do": "next_turn", **NANO}, 409) == "Mara is rolling"
    tray.see_later(4, 5, 2)
    assert mara.state()["game"]["question"]["reason"] == "damage_die"
    ivo.refused("commands", {"do": "choose", "option": "0"})
    mara.do("answer", damage_die=2)
    tray.see_later(1)
    mara.do("next_turn", **NANO)
    mara.refused("commands", {"do": "next_turn", **NANO})
    ivo.refused("commands", {"do": "next_turn", **NANO})

    tray.dice.next = [5, 5, 4]
    roll = tray.call(NANO, kind="attack", who="Guard", against="Ivo", tray="auto")
    assert (offers(mara), offers(ivo)) == ([], ["cancel_attack"])
    assert ivo.do("take", roll=roll["id"], offer="cancel_attack")["damage"] == 0


def test_seats_in_the_sixes_system(tray):
    tray.do("add_character", system="sixes", sheet={"name": "Ada", "skills": {"Locks": 2}})
    tray.do("add_character", system="sixes", sheet={"name": "Ben"})
    ada, ben = (Player(tray, name, "sixes") for name in ("Ada", "Ben"))
    check = {"system": "sixes", "kind": "check", "stat": "Aim", "skill": "Locks", "target": 20}
    for more in ({"dice": 1}, {"sixes": 0}, {"stat": 12}, {"equipment": 3}, {"defender": {"who": "Ben"}}):
        ada.refused("calls", check | more)
    roll = ada.send("calls", check)
    assert roll["waiting_for"]["count"] == 5 and "sixes" not in roll
    tray.see(2, 2, 3, 3, 4)
    assert offers(ada) == []
    parts = [{"who": who, "pool": 3, "target": 6} for who in ("Ada", "Ben")]
    roll = tray.call(system="sixes", kind="coordinated", parts=parts)
    tray.throw(6, 3, 3)
    tray.throw(2, 3, 4)
    assert (offers(ada), offers(ben)) == ([], ["swaps.2"])
    assert ben.do("take", roll=roll["id"], offer="swaps.2", option="0")["totals"] == [12, 9]


def test_seats_in_any_dice_game(tray):
    dice = {"system": "dice"}
    sword = {"kind": "d20", "bonus": 5, "tray": "auto"}
    rolls = [
        {"name": "Sword", "call": sword},
        {"name": "Curse", "call": {**sword, "bonus": 7, "secret": True}},
    ]
    tray.do("add_character", **dice, sheet={"name": "Kit", "rolls": rolls})
    tray.do("add_character", **dice, sheet={"name": "Lou"})
    kit, lou = (Player(tray, name, "dice") for name in ("Kit", "Lou"))
    (saved,) = kit.state()["game"]["dice"]["characters"][0]["rolls"]
    assert "Sword" not in lou.fetch("state").text
    kit.refused("calls", {**saved["call"], "bonus": 7})
    lou.refused("calls", {**saved["call"], "who": "Lou"})
    kit.send("calls", {**saved["call"], "target": 15})
    assert tray.throw(11)["outcome"] == "success"
    roll = lou.call("year_zero", base=2)
    tray.throw(2, 3)
    assert (offers(kit), offers(lou)) == ([], ["push"])
    assert lou.do("take", roll=roll["id"], offer="push")["status"] == "waiting"


def test_no_refusal_tells_a_secret(tray, mara):
    tray.do("add_extras", **NANO, name="Assassin", power=2)
    for name in ("Assassin", "c3", "Nobody"):
        error = mara.refused("calls", {**NANO, "kind": "attack", "against": name}, 400)
        assert error == f"There is no character called {name}."
    secret = tray.call(CHECK, who="Mara", secret=True)["id"]
    tray.see(1, 2, 3, doubts=[(0, "unclear_face")])
    assert (mara.state()["seat"]["requests"], mara.state()["game"]["question"]) == ([], None)
    take = {"do": "take", "roll": secret, "offer": "luck_reroll"}
    for path, body in (("calls", CHECK), ("commands", take), ("commands", {"do": "answer"})):
        assert mara.refused(path, body, 409) == "Wait for the GM"
    tray.do("answer")
    assert mara.refused("commands", take) == mara.refused("commands", take | {"roll": 99})


def test_a_tap_is_stale_only_if_its_roll_has_moved_on(tray, mara, ivo):
    seen = mara.state()["step"]
    ivo.do("spend_luck", **NANO, who="Ivo", on="story")
    roll = mara.send("calls", {**CHECK, "after": seen, "id": "tap"})["id"]
    assert mara.send("calls", {**CHECK, "id": "tap"})["id"] == roll
    ivo.refused("calls", {**CHECK, "id": "tap"}, 409)
    tray.see(1, 2, 3)
    take = {"do": "take", "roll": roll, "offer": "luck_reroll", "after": mara.state()["step"]}
    tray.do("correct", roll=roll, die=0, face=2)
    assert mara.post("commands", take).json["code"] == "stale"
    tray.restart()
    take["after"] = mara.state()["step"]
    tray.throw(4, 4)
    tray.do("edit_character", **NANO, who="Ivo", set={"armour": 1})
    assert mara.send("commands", take)["status"] == "waiting"


def test_two_who_tap_at_once_never_get_each_others_dice(tray, mara, ivo):
    tray.see(5, 5, 6, doubts=[(0, "unclear_face")])  # somebody's, before either has asked

    def tap(player):
        return tray.app.test_client().post("/api/calls", json=CHECK, headers=player.headers)

    with ThreadPoolExecutor() as pool:
        first, second = sorted(pool.map(tap, [mara, ivo]), key=lambda reply: reply.status_code)
    assert second.json == {"error": f"{first.json['roll']['who']} is rolling"}
    assert (tray.state()["game"]["question"], tray.state()["game"]["open"]["throws"]) == (None, [])


def test_a_seat_is_one_characters_in_one_campaign(tray, mara):
    tray.do("add_extras", **NANO, name="Guard", power=1)
    for name in ("Guard", "Nobody"):
        tray.refused("seats", {**NANO, "character": name})
    tray.refused("seats/9", {"revoked": True}, 404)
    assert mara.seat["token"] not in tray.fetch("campaigns/1/export").text + tray.fetch("state").text
    tray.send("campaigns", {"name": "Another"})
    tray.do("add_character", **NANO, sheet={"name": "Zed"})
    assert (mara.state()["seat"]["character"], tray.get("seats")) == (None, {"seats": []})
    mara.refused("calls", CHECK)
    zed = Player(tray, "Zed")
    tray.send("undo")
    tray.do("add_character", **NANO, sheet={"name": "Yan"})
    zed.refused("calls", CHECK, 401)
    tray.send("campaigns/1", {})
    assert [seat["name"] for seat in tray.get("seats")["seats"]] == ["Mara"]

    phone = tray.app.test_client()
    assert phone.get(mara.seat["link"]).headers["Location"] == "/seat"
    assert phone.post("/api/calls", json=CHECK).json["roll"]["who"] == "Mara"
    assert phone.post("/api/calls", json=CHECK, headers={"Origin": "http://other.example"}).status_code == 403


def test_revoking_ends_a_seats_streams_at_once(tray, mara):
    with serving(tray) as port:
        connections = [http.client.HTTPConnection("127.0.0.1", port, timeout=20) for _ in range(2)]
        for connection, path in zip(connections, ("events", "feed?after=0&wait=25"), strict=True):
            connection.request("GET", f"/api/{path}", headers=mara.headers)
        stream, feed = (connection.getresponse() for connection in connections)
        assert ask(port, "seats/1", {"revoked": True})[0] == 200
        ask(port, "throws", {"faces": [3]})
        assert (stream.read().count(b"data:"), json.load(feed)["events"]) == (1, [])
        for connection in connections:
            connection.close()
    tray.restart()
    mara.refused("calls", CHECK, 401)
    assert "seat" not in mara.state() and tray.app.test_client().get(mara.seat["link"]).status_code == 403


@pytest.mark.parametrize(("luck", "secret_faces"), [(0, (1, 1, 1)), (1, (1, 2, 3))])
def test_an_offer_of_luck_follows_the_sheet_that_the_player_knows(tray, mara, luck, secret_faces):
    tray.do("edit_character", **NANO, who="Mara", set={"luck": luck})
    secret = tray.call(CHECK, who="Mara", secret=True)
    tray.throw(*secret_faces)
    if luck:
        tray.do("take", roll=secret["id"], offer="luck_reroll")
        tray.throw(3, 4, 5)
    assert tray.state()["game"]["nanochrome"]["characters"][0]["luck"] == 1 - luck
    mara.call("check", characteristic="dexterity", target=18)
    tray.see(1, 2, 4)
    assert offers(mara) == ["luck_reroll"] * luck
