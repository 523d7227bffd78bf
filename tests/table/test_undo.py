import sqlite3
from contextlib import closing

from tests.table.client import ATTACK, CHECK


def test_undo_goes_back_step_by_step_and_redo_returns(tray):
    games = [tray.game()]
    for act in (lambda: tray.call(ATTACK), lambda: tray.see(3, 4, 6, red=2), lambda: tray.throw(2)):
        act()
        games.append(tray.game())
    signals = list(tray.signals)
    for game in games[-2::-1]:
        tray.send("undo")
        assert tray.game() == game
    assert tray.refused("undo", {}, 409) == "There is nothing to undo."
    tray.restart()
    for game in games[1:]:
        tray.send("redo")
        assert tray.game() == game
    assert tray.refused("redo", {}, 409) == "There is nothing to redo."
    assert tray.signals == signals


def test_undo_and_redo_name_their_step(tray):
    assert (tray.state()["undo"], tray.state()["redo"]) == (None, None)
    tray.call(CHECK, label="Lock")
    tray.throw(3, 4, 6)
    name = tray.state()["undo"]
    assert "3 4 6" in name
    assert tray.send("undo")["roll"]["status"] == "waiting"
    assert tray.state()["redo"] == name != tray.state()["undo"]


def test_redo_keeps_the_dice_that_the_tray_rolled(tray):
    rolled = tray.call(CHECK, tray="all")
    tray.send("undo")
    tray.dice.next = [1, 1, 1]
    assert tray.send("redo")["roll"] == rolled


def test_a_new_step_ends_redo_and_no_id_is_used_again(tray):
    first = tray.throw(1, 2)
    tray.send("undo")
    tray.restart()
    assert tray.throw(3, 4)["id"] > first["id"]
    assert "nothing to redo" in tray.refused("redo", {}, 409)


def test_every_step_stays_in_the_journal_with_its_campaign_evening_and_source(tray):
    tray.call(CHECK)
    tray.see(3, 4, 6)
    tray.table.undo()
    tray.send("campaigns", {"name": "Second"})
    tray.close()
    with closing(sqlite3.connect(tray.data / "journal.sqlite3")) as db:
        assert db.execute("SELECT id, campaign, evening, source, kind FROM steps").fetchall() == [
            (0, 1, 1, "tray", "campaign"),
            (1, 1, 1, "gm", "play"),
            (2, 1, 1, "camera", "play"),
            (3, 1, 1, "button", "undo"),
            (4, 2, 2, "gm", "campaign"),
        ]
