"""The demo with requests that list their dice, through the real tracker and reader."""

from functools import cache

from engine import State
from table.rig.demo_dice import BAG, style_of, uncalled
from tests.vision.logos import with_logos
from vision.reading.colour import name
from vision.render.markings import engraved, text_ink
from vision.render.style import with_tile


def test_the_reader_calls_each_colour_in_the_bag_by_its_name():
    assert [name(body) for body, _ in BAG.values()] == list(BAG)


def test_three_pools_in_one_throw_and_a_push_that_leaves_dice_lying(demo):
    demo.call("year_zero", "dice", base=3, skill=2, gear=1)
    roll = demo.throw(faces=[1, 6, 3, 1, 4, 1])
    assert (roll["status"], roll["total"]) == ("done", 1)
    demo.gm.post("/api/commands", json={"do": "take", "roll": roll["id"], "offer": "push"})
    demo.camera.throw(faces=[1, 6, 2])
    (landing,) = demo.watch()
    assert (len(landing.reading.dice), len(landing.new)) == (6, 3)
    (roll,) = demo.gm.get("/api/rolls").json["rolls"]
    assert (roll["total"], roll["costs"]) == (2, {"base": 2, "gear": 1})


def test_it_throws_the_kinds_that_a_call_wants(demo):
    demo.call("roll", "dice", notation="1d20 + 1d8 + 1d6")
    refused = demo.gm.post("/api/demo/throw", json={"faces": [17, 9, 5]})
    assert (refused.status_code, refused.json["error"]) == (400, "a d8's face is 1 to 8, not 9")
    demo.camera.throw(faces=[17, 3, 5])
    (landing,) = demo.watch()
    assert sorted((die.sides, die.face) for die in landing.reading.dice) == [(6, 5), (8, 3), (20, 17)]
    demo.tray.table.accept()  # if it has asked
    assert demo.gm.get("/api/rolls").json["rolls"][0]["total"] == 25


def test_with_no_call_open_it_throws_a_set_of_seven():
    assert [piece.sides for piece in uncalled(State(game="dice"))] == [4, 6, 8, 10, 12, 20, 100]


def test_the_tracker_counts_a_logo_unasked_after_two_answers(demo, monkeypatch):
    monkeypatch.setattr("table.rig.demo.style_of", cache(lambda piece: with_logos(4, style_of(piece), 6)))
    asked = []
    for _ in range(3):
        demo.call("check", "sixes", pool=1, target=3)
        demo.camera.throw(faces=[6])
        demo.watch()
        asked.append(bool(demo.game["question"]))
        demo.gm.post("/api/commands", json={"do": "answer", "faces": [5]})
    assert (asked, demo.gm.get("/api/rolls").json["rolls"][0]["total"]) == ([True, True, False], 5)


def test_a_logo_that_passes_for_a_face_is_asked_about_after_two_corrections(demo, monkeypatch):
    like_a_4 = engraved(text_ink("4", 0, 3, 0.6))
    monkeypatch.setattr(
        "table.rig.demo.style_of", cache(lambda piece: with_tile(style_of(piece), 6, like_a_4))
    )

    def throw(face):
        demo.call("check", "sixes", pool=1, target=3)
        return demo.throw(faces=[face])

    for _ in range(2):
        roll = throw(6)
        assert (roll["status"], roll["throws"][0]["dice"][0]["face"]) == ("done", 4)
        demo.gm.post("/api/commands", json={"do": "correct", "roll": roll["id"], "die": 0, "face": 6})
    assert throw(4)["status"] == "done"
    assert (throw(6)["status"], demo.game["question"]["prompt"]) == (
        "waiting",
        "Does the d6 show a 4 or a 6?",
    )
