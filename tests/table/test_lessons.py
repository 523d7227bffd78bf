"""Answers and corrections teach the tray a logo."""

import io
import json
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from table.storage import lessons
from table.storage.database import open_database
from tests.table.client import CHECK
from tests.vision.test_learning import LOGO, seen
from vision.learning.lesson import Lesson
from vision.reading.reading import Reading
from vision.tracking.landing import Landing


def throw_logo(tray, seed, reason=None):
    """Whether the tray asks about it."""
    picture, reading = seen(seed)
    if reason:
        reading = replace(reading, doubts=(replace(reading.doubts[0], reason=reason),))
    return asks(tray, picture, reading)


def throw_passing(tray, seed, face=LOGO):
    """The same, with a reader that takes whatever it is for a plain 4."""
    picture, reading = seen(seed, face)
    return asks(tray, picture, Reading((replace(reading.dice[0], face=4, confidence=0.99),)))


def asks(tray, picture, reading, sides=(6,)):
    tray.clock.seconds += 60
    tray.table.see(
        Landing(1, "thrown", tray.table.teaching.lessons().applied(picture, reading, sides), (0,), picture)
    )
    return tray.state()["game"]["question"] is not None


def teach(tray, *faces):
    for seed, face in enumerate(faces):
        assert throw_logo(tray, seed)
        tray.do("answer", faces=[face])


def correct_twice(tray, face=LOGO, **call):
    for seed in range(2):
        if call:
            tray.call(system="dice", kind="roll", notation="1d6", **call)
        assert not throw_passing(tray, seed, face)
        tray.do("correct", roll=tray.rolls()[0]["id"], die=0, face=6)


def learnt(tray):
    return [(it["face"], it["learnt"], len(it["lessons"])) for it in tray.get("lessons")["faces"]]


def test_two_answers_teach_it_for_good_and_undo_takes_one_back(tray):
    teach(tray, 5, 5)
    tray.send("undo")
    assert learnt(tray) == [(5, False, 1)]
    tray.send("redo")
    tray.restart()
    tray.send("campaigns", {"name": "Another", "game": "sixes"})
    assert not throw_logo(tray, 30)
    assert (tray.rolls()[0]["throws"][0]["dice"][0]["face"], learnt(tray)) == (5, [(5, True, 2)])
    assert len(lessons.lessons_in(tray.data).all) == 2


def test_an_undone_lesson_stays_undone_when_play_goes_on(tray):
    teach(tray, 5, 5)
    tray.send("undo")
    tray.do("answer", option="dismiss")
    assert throw_logo(tray, 30)


def test_a_correction_replaces_its_answer_or_takes_it_back(tray):
    teach(tray, 5, 2)
    assert learnt(tray) == [(2, False, 1), (5, False, 1)]
    tray.do("correct", roll=2, die=0, face=5)
    assert learnt(tray) == [(5, True, 2)]
    tray.do("correct", roll=2, faces=[None, 4])
    assert learnt(tray) == [(5, False, 1)]
    tray.send("undo")
    tray.send("undo")
    assert learnt(tray) == [(2, False, 1), (5, False, 1)]


def test_correcting_a_learnt_face_makes_it_ask_again(tray):
    teach(tray, 5, 5)
    assert not throw_logo(tray, 30)
    tray.do("correct", roll=3, die=0, face=1)
    assert throw_logo(tray, 2)
    assert not any(known for _, known, _ in learnt(tray))


def test_a_cocked_die_a_plain_one_and_a_players_answer_teach_nothing(tray):
    assert throw_logo(tray, 0, "cocked")
    tray.do("answer", faces=[5])
    tray.see_later(3)
    tray.do("correct", roll=2, die=0, face=5)
    tray.do("add_character", system="nanochrome", sheet={"name": "Mara"})
    token = tray.send("seats", {"system": "nanochrome", "character": "Mara"})["token"]
    tray.call(system="nanochrome", kind="check", who="Mara", characteristic="dexterity", target=12)
    assert throw_logo(tray, 1)
    seat = {"Authorization": f"Bearer {token}"}
    assert (
        tray.http.post("/api/commands", json={"do": "answer", "faces": [6]}, headers=seat).status_code == 200
    )
    assert learnt(tray) == []
    assert tray.http.get("/api/lessons", headers=seat).status_code == 403


@pytest.mark.parametrize(("confidence", "mark"), [(0.01, "logo"), (0.6, None)])
def test_a_learnt_face_is_exported_as_a_logo_only_if_it_is_one(tray, confidence, mark):
    picture, reading = seen(0)
    doubted = replace(reading, dice=(replace(reading.dice[0], face=5, confidence=confidence),))
    for _ in range(2):
        assert asks(tray, picture, doubted)
        tray.do("answer", faces=[5])
    assert not asks(tray, picture, doubted)
    with zipfile.ZipFile(io.BytesIO(tray.fetch("evenings/1/throws.zip").data)) as archive:
        images = json.loads(archive.read(archive.namelist()[-1]))["images"]
    assert [image["dice"][0].get("mark") for image in images] == [None, None, mark]


def test_a_device_that_is_on_every_face_isnt_learnt_as_one_of_them(tray):
    """Some dice have the same crest all round, and a small numeral beside it."""
    tray.send("campaigns", {"name": "Crests", "game": "dice"})
    picture, reading = seen(0)
    d8 = replace(reading, dice=(replace(reading.dice[0], sides=8, size=120),))
    for face in (1, 5, 1, 3):
        assert asks(tray, picture, d8, [8])
        tray.do("answer", faces=[face])


def test_a_logo_that_was_corrected_twice_is_asked_about_from_then_on(tray):
    correct_twice(tray)
    tray.restart()
    assert (throw_passing(tray, 9, face=4), learnt(tray)) == (False, [(6, False, 2)])
    for seed, guess in ((10, "4"), (11, "6"), (12, "6")):
        assert throw_passing(tray, seed)
        question = tray.state()["game"]["question"]
        assert (question["prompt"], question["options"][0]["option"]) == (
            "Does the d6 show a 4 or a 6?",
            guess,
        )
        assert tray.do("answer", option="6")["total"] == 6
    assert learnt(tray) == [(6, False, 3)]
    assert throw_logo(tray, 13)  # such lessons settle no doubt


def test_faces_that_were_changed_though_read_right_cost_one_question(tray):
    correct_twice(tray, face=4)
    assert throw_passing(tray, 10, face=4)
    assert tray.do("answer", option="4")["total"] == 4
    assert learnt(tray) == []
    tray.send("undo")
    assert learnt(tray) == [(6, False, 2)]
    tray.send("redo")
    assert not throw_passing(tray, 11, face=4)


def test_a_correction_that_is_put_back_is_no_lesson(tray):
    correct_twice(tray)
    tray.do("correct", roll=2, die=0, face=4)
    assert not throw_passing(tray, 10)


def test_no_question_tells_that_secret_faces_were_changed(tray):
    correct_twice(tray, face=4, secret=True)
    assert not throw_passing(tray, 10, face=4)


def test_corrections_push_out_no_logo(tray, monkeypatch):
    monkeypatch.setattr(lessons, "MOST_LESSONS", 2)
    teach(tray, 5, 5)
    correct_twice(tray, face=4)
    assert learnt(tray) == [(5, True, 2), (6, False, 2)]


def test_only_the_gm_sees_and_forgets_what_a_secret_roll_taught(tray):
    tray.call(CHECK, secret=True)
    before = tray.state(gm=False)
    teach(tray, 5)
    (face,) = tray.get("lessons")["faces"]
    picture = face["picture"].removeprefix("/api/")
    assert (tray.state(gm=False), tray.fetch(picture).data[1:4]) == (before, b"PNG")
    assert [tray.fetch(path, gm=False).status_code for path in ("lessons", picture)] == [401, 401]
    assert tray.http.post("/api/lessons/forget", json={"lessons": face["lessons"]}).status_code == 401
    tray.send("lessons/forget", {"lessons": face["lessons"]})
    tray.send("undo")
    tray.send("redo")
    assert (learnt(tray), tray.fetch(picture).status_code) == ([], 404)


def test_forgetting_all_leaves_no_lesson_that_was_not_listed(tray):
    assert not throw_passing(tray, 0, 4)
    tray.do("correct", roll=tray.rolls()[0]["id"], die=0, face=6)
    assert (learnt(tray), len(lessons.lessons_in(tray.data).all)) == ([], 1)
    tray.send("lessons/forget", {"lessons": "all"})
    assert lessons.lessons_in(tray.data).all == ()


@pytest.mark.parametrize("trouble", ["too many", "photo gone"])
def test_the_answer_counts_whatever_becomes_of_its_lesson(tray, monkeypatch, trouble):
    monkeypatch.setattr(lessons, "MOST_LESSONS", 1)
    teach(tray, 2)
    throw_logo(tray, 1)
    if trouble == "photo gone":
        max((tray.data / "photos").iterdir()).write_bytes(b"not a picture")
    assert tray.do("answer", faces=[5])["total"] == 5
    assert learnt(tray) == [(5 if trouble == "too many" else 2, False, 1)]


def test_a_lesson_that_wasnt_saved_doesnt_stand_in_for_the_next(tmp_path):
    with closing(open_database(tmp_path)) as db:
        taught = lessons.Taught(db)
        db.execute("BEGIN")
        taught.add(1, "photo", 0, Lesson(b"png", (6, 4), 0, (6, 5)))
        db.rollback()
        taught.add(1, "photo", 0, Lesson(b"png", (6, 4), 0, (6, 2)))
        assert [it.value for it in taught.lessons().all] == [(6, 2)]
