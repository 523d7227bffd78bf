import cv2
import numpy as np
import pytest


def counts(roll):
    return [len(throw["dice"]) for throw in roll["throws"]]


def test_with_no_call_it_throws_three_dice_and_the_tray_reads_what_came_up(demo):
    faces = demo.camera.throw()
    demo.watch()
    (roll,) = demo.gm.get("/api/rolls").json["rolls"]
    (throw,) = roll["throws"]
    assert sorted(die["face"] for die in throw["dice"]) == sorted(faces)
    assert throw["dice"][throw["damage_die"]]["face"] == faces[-1]


@pytest.mark.parametrize(
    ("call", "handfuls"),
    [
        ({"kind": "golden_rule"}, [1]),
        ({"kind": "check", "system": "sixes", "pool": 23, "target": 30}, [20, 3]),
    ],
    ids=["one die", "a pool in handfuls"],
)
def test_it_throws_what_the_roll_waits_for(demo, call, handfuls):
    demo.call(**call)
    roll = demo.throw()
    assert (roll["status"], counts(roll)) == ("done", handfuls)


def test_it_throws_the_die_that_jumped_out_and_then_the_red_die_again(demo):
    demo.call("attack", target=8)
    assert counts(demo.throw(kind="one_short", faces=[4, 5, 6])) == [2]
    assert counts(demo.throw(faces=[4])) == [2, 1]
    roll = demo.throw()
    assert counts(roll) == [2, 1, 1]
    assert roll["throws"][-1]["dice"][0]["colour"] == "red"


def test_it_throws_a_cocked_die_again_alone(demo):
    demo.gm.post("/api/demo/throw", json={"kind": "cocked", "faces": [1, 2, 3]})
    demo.watch()
    assert len(demo.game["question"]["doubtful"]) == 1
    assert len(demo.camera.throw()) == 1


def test_it_refuses_while_the_dice_roll(demo):
    assert demo.gm.post("/api/demo/throw").status_code == 202
    again = demo.gm.post("/api/demo/throw")
    assert (again.status_code, again.json) == (409, {"error": "The dice are still rolling."})
    assert demo.gm.get("/api/demo").json == {"busy": True}


def test_a_resent_throw_acts_once(demo):
    demo.throw(id="a")
    demo.throw(id="a")
    assert len(demo.gm.get("/api/rolls").json["rolls"]) == 1


@pytest.mark.parametrize(
    "wish", [{"kind": "triple_7"}, {"faces": []}, {"faces": [7]}, {"faces": [1] * 21}, {"face": 1}]
)
def test_an_impossible_throw_is_refused(demo, wish):
    assert demo.gm.post("/api/demo/throw", json=wish).status_code == 400
    assert not demo.camera.busy


def test_only_the_gm_throws_and_watches(demo):
    assert demo.player.post("/api/demo/throw").status_code == 401
    assert demo.player.get("/api/demo/live.jpg").status_code == 401
    live = demo.gm.get("/api/demo/live.jpg")
    assert cv2.imdecode(np.frombuffer(live.data, np.uint8), cv2.IMREAD_COLOR).shape == (480, 640, 3)
    assert live.headers["X-Demo-Busy"] == "0"
