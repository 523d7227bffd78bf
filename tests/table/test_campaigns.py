import errno
import json
import shutil
import unicodedata
from types import SimpleNamespace

import pytest

from table.storage import campaign_file, imports
from tests.table.client import AS_GM, ATTACK, CHECK, Client

NAME = "Zoë's 夜の街 <b>"


@pytest.fixture
def exported(tray):
    """A campaign file with two evenings, a fight, and an attack that waits for its explosion."""
    tray.send("clock", {"now": "2027-01-08T20:00:00+01:00"})
    tray.send("campaigns/1", {"name": NAME})
    tray.do("add_character", system="nanochrome", sheet={"name": "Zoë", "strength": 2})
    tray.see(1, 2, 3, red=0)
    tray.send("clock", {"now": "2027-01-15T20:00:00+01:00"})
    tray.do("start_fight", system="nanochrome", extras=[{"name": "Страж", "power": 2}], tray="all")
    tray.call(system="nanochrome", kind="attack", who="Zoë", against="Страж")
    tray.throw(3, 4, 6, damage_die=2)
    export = tray.fetch("campaigns/1/export")
    export.make_sequence()
    return export


def upload(tray, content):
    return tray.http.post(
        "/api/campaigns/import", data=content, content_type="application/json", headers=AS_GM
    )


def test_each_campaign_keeps_its_own_game_rolls_and_undo(tray):
    tray.call(CHECK)
    first = tray.game()
    tray.send("campaigns", {"name": "Heists", "game": "Sixes"})
    assert (tray.rolls(), tray.state()["undo"]) == ([], None)
    assert tray.call(ATTACK)["id"] == 2
    tray.restart()
    assert tray.get("campaigns")["campaigns"] == [
        {"id": 1, "name": "First campaign", "game": "nanochrome", "current": False},
        {"id": 2, "name": "Heists", "game": "sixes", "current": True},
    ]
    assert tray.fetch("evenings/1/rolls.json").status_code == 404
    tray.send("campaigns/1")
    assert tray.game() == first
    tray.send("undo")
    assert tray.rolls() == []


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("campaigns", {"name": " "}, 400, "name"),
        ("campaigns", {"name": "x" * 61}, 400, "60"),
        ("campaigns", {"name": "two\nlines"}, 400, "one line"),
        ("campaigns", {"name": "New", "game": "chess"}, 400, "chess"),
        ("campaigns", {"name": "\u200b"}, 400, "can be seen"),
        ("campaigns/1", {"name": "\u200b"}, 400, "can be seen"),
        ("campaigns/9", {}, 404, "no campaign 9"),
    ],
)
def test_an_impossible_campaign_is_refused(tray, path, body, status, cause):
    assert cause in tray.refused(path, body, status)


def test_a_campaign_moves_to_another_tray_whole_and_play_goes_on(tray, exported, tmp_path):
    assert "filename*=UTF-8''Zo%C3%AB-s-" in exported.headers["Content-Disposition"]
    other = Client(tmp_path / "other")
    assert upload(other, exported.data).status_code == 200
    assert other.state()["campaign"]["name"] == NAME
    assert other.state()["game"] == tray.state()["game"]
    assert other.fetch("campaigns/2/export").data == exported.data
    assert [evening["date"] for evening in other.get("evenings")["evenings"]] == [
        None,
        "2027-01-15",
        "2027-01-08",
    ]

    roll = other.do("correct", roll=3, die=0, face=5)
    assert (roll["total"], other.throw(1)["damage"]) == (17, 9)
    assert other.do("correct", roll=3, throw=1, faces=[2])["damage"] == 10
    assert other.state()["game"]["nanochrome"]["characters"][1]["hit_points"] == 5
    assert other.throw(1, 2)["id"] == 4
    other.close()


SAVED_AS = {
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "indented, with CRLF": lambda text: json.dumps(json.loads(text), indent=2).replace("\n", "\r\n").encode(),
    "with its keys sorted, so the version last": lambda text: json.dumps(
        dict(sorted(json.loads(text).items()))
    ).encode(),
    "with the game's own capitals": lambda text: text.replace(':"nanochrome"', ':"nanoChrome"').encode(),
    "with a colour in capitals": lambda text: text.replace('"red"', '"Red"').encode(),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_campaign_file_as_people_save_it_imports_like_the_clean_one(tray, exported, how):
    saved = SAVED_AS[how](exported.text)
    assert saved != exported.data
    assert upload(tray, saved).status_code == 200
    assert tray.fetch("campaigns/2/export").data == exported.data


def test_names_still_match_when_accents_are_saved_decomposed(tray, exported):
    assert upload(tray, unicodedata.normalize("NFD", exported.text).encode()).status_code == 200
    assert (
        tray.call(system="nanochrome", kind="attack", who="Zoë", target=9, replace=True)["status"]
        == "waiting"
    )


SPOILT = {
    "UTF-8": lambda text: text.encode("utf-16"),
    "in UTF-8": lambda text: text.encode("cp1252", "replace"),
    "EOF": lambda text: text.encode()[:-40],
    "isn't a campaign file": lambda text: b'{"rolls": []}',
    "newer release": lambda text: text.replace('"version":2', '"version":999,"new":1').encode(),
    "nested": lambda text: text.replace('"rolls":[', '"rolls":[' + "[" * 100_000).encode(),
    "stands twice": lambda text: (text[:-1] + "," + text[text.index('"evenings"') :]).encode(),
    "trailing garbage": lambda text: (text + text).encode(),
    "evenings.1.rolls.0": lambda text: text.replace('"id":2,', '"id":"two",').encode(),
    "strength": lambda text: text.replace('"strength":2', '"strength":200').encode(),
    "used twice": lambda text: text.replace('"id":2,', '"id":1,').encode(),
    "out of range": lambda text: text.replace('"id":2,', f'"id":{10**20},').encode(),
}


@pytest.mark.parametrize("cause", SPOILT)
def test_a_spoilt_campaign_file_is_refused_with_its_cause(tray, exported, cause):
    before = tray.state(), tray.get("campaigns")
    reply = upload(tray, SPOILT[cause](exported.text))
    assert reply.status_code == 400
    assert cause in reply.json["error"]
    assert (tray.state(), tray.get("campaigns")) == before


def test_an_open_roll_whose_answers_no_longer_fit_stops_and_asks(tray, exported):
    assert (
        upload(tray, exported.text.replace('"request":"attack"', '"request":"to_hit"').encode()).status_code
        == 200
    )
    game = tray.state()["game"]
    assert "no longer fit" in game["prompt"]
    assert tray.rolls()[0] == game["open"] | {name: tray.rolls()[0][name] for name in ("evening", "at")}
    tray.refused("throws", {"faces": [1]})
    assert tray.do("choose", option="set_aside")["waiting_for"]["count"] == 3


def names(tray, which="campaigns"):
    return [campaign["name"] for campaign in tray.get("campaigns")[which]]


@pytest.mark.parametrize("used", [False, True])
def test_an_import_replaces_a_first_campaign_only_if_that_is_empty(exported, tmp_path, used):
    other = Client(tmp_path / "other")
    other.see(1, 2, 3, kind="lying")
    if used:
        other.do("add_character", system="nanochrome", sheet={"name": "Ivo"})
    upload(other, exported.data)
    assert names(other) == ["First campaign"] * used + [NAME]
    other.close()


def test_an_import_counts_once_under_its_id_in_the_query_or_the_file(tray, exported):
    file, step = exported.json, tray.state()["step"]
    tray.refused(f"campaigns/import?after={step - 1}", file, 409)
    first = tray.send(f"campaigns/import?id=tap&after={step}", file)
    assert tray.send("campaigns/import", {**file, "id": "tap", "after": step}) == first
    assert names(tray) == [NAME, NAME]


def test_play_goes_on_during_an_import_and_one_that_breaks_off_leaves_nothing(tray, exported, monkeypatch):
    monkeypatch.setattr(imports, "ROLLS_A_TURN", 1)
    rolls, before = campaign_file.CampaignFile.rolls, tray.get("campaigns")

    def interrupted(file, evening):
        yield from rolls(file, evening)
        assert (tray.throw(2)["status"], tray.get("campaigns")) == ("done", before)
        raise OSError(errno.EIO, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(campaign_file.CampaignFile, "rolls", interrupted)
        assert upload(tray, exported.data).status_code == 507
    db = tray.table._store.db
    assert db.execute("SELECT count(*) FROM outcomes WHERE step < 0").fetchone()[0] == 0
    assert upload(tray, exported.data).status_code == 200
    assert tray.fetch("campaigns/2/export").data == exported.data


def test_a_file_that_the_disk_has_no_room_for_is_refused_at_once(tray, exported, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    assert "no room on the disk" in tray.refused("campaigns/import", exported.json, 507)


def test_a_campaign_is_put_away_whole_and_brought_back(tray):
    tray.throw(1, 2)
    game = tray.game()
    assert "Turn to another" in tray.refused("campaigns/1", {"put_away": True}, 409)
    tray.send("campaigns", {"name": "Heists"})
    for away in (True, False, True):
        tray.send("campaigns/1", {"put_away": away})
        assert (names(tray, "put_away"), tray.state()["campaign"]["id"]) == (["First campaign"] * away, 2)
    assert names(tray) == ["Heists"]
    tray.send("campaigns/1")
    assert (names(tray), tray.game()) == (["First campaign", "Heists"], game)


def test_a_campaigns_game_is_picked_without_leaving_it(tray):
    tray.send("campaigns", {"name": "Heists"})
    tray.send("campaigns/2", {"game": "Sixes"})
    tray.restart()
    assert (tray.state()["campaign"]["name"], tray.throw(1, 2)["system"]) == ("Heists", "sixes")
    tray.send("campaigns/2", {"game": "nanochrome"})
    assert tray.do("correct", roll=1, faces=[3, 3])["total"] == 6
    assert "chess" in tray.refused("campaigns/2", {"game": "chess"})
    tray.call(CHECK)
    assert "open roll" in tray.refused("campaigns/2", {"game": "sixes"}, 409)


def test_dice_in_question_stay_with_their_call_through_a_new_evening_a_restart_and_an_import(tray):
    tray.call(system="nanochrome", kind="check", target=9)
    tray.see(2, 3, 4, doubts=[(0, "unclear_face")])
    tray.send("evenings")
    tray.restart()
    tray.send("campaigns/import", tray.get("campaigns/1/export"))
    (aside,) = tray.state()["game"]["aside"]
    tray.do("take_up", aside=aside["id"])
    assert (tray.state()["campaign"]["id"], tray.do("answer")["total"]) == (2, 9)


def test_so_does_a_throw_that_came_before_the_call_with_the_one_that_followed_it(tray):
    tray.see(3, 4, 5)
    tray.call(system="nanochrome", kind="opposed", opponent={})
    tray.see_later(3, 4, 5, 1, 2, 6, lying=3)
    tray.send("evenings")
    tray.restart()
    tray.send("campaigns/import", tray.get("campaigns/1/export"))
    (aside,) = tray.state()["game"]["aside"]
    tray.do("take_up", aside=aside["id"])
    throws = tray.do("answer")["throws"]
    assert [[die["face"] for die in throw["dice"]] for throw in throws] == [[3, 4, 5], [1, 2, 6]]
