import threading

import pytest

from tests.table.client import AS_GM, ATTACK, CHECK, POOL


def numbers(roll, *names):
    return tuple(roll[name] for name in names)


def test_health_names_the_camera_the_gpio_and_the_disk(tray):
    tray.table.report("camera", "absent", "No camera was found.", ok=False)
    health = tray.get("health", gm=False)
    assert health["camera"] == {"ok": False, "state": "absent", "message": "No camera was found."}
    assert (health["ok"], health["gpio"]["state"], health["disk"]["state"]) == (False, "off", "ok")


def test_a_check_waits_and_is_then_decided(tray):
    assert numbers(tray.call(CHECK, label="Lock"), "status", "outcome", "label") == ("waiting", None, "Lock")
    tray.throw(3, 4, 6)
    (roll,) = tray.rolls()
    assert numbers(roll, "status", "outcome", "critical", "total", "margin") == (
        "done",
        "success",
        None,
        15,
        3,
    )


def test_an_attack_explodes_twice(tray):
    tray.call(ATTACK)
    assert tray.throw(3, 4, 6, damage_die=2)["status"] == "waiting"
    assert tray.throw(6)["status"] == "waiting"
    assert numbers(tray.throw(2), "status", "total", "damage") == ("done", 15, 16)
    assert tray.signals == ["throw_again", "throw_again", "success"]


def test_a_fresh_folder_takes_either_system(tray):
    tray.call(system="nanochrome", kind="golden_rule")
    assert tray.throw(4)["outcome"] == "success"
    tray.call(POOL)
    assert numbers(tray.throw(6, 6, 1, 2), "total", "critical", "sixes") == (15, "success", 1)


def test_a_throw_with_no_call_is_a_free_roll(tray):
    assert numbers(tray.throw(2, 2, 2, 3, 5), "status", "total", "outcome") == ("done", 14, None)


def test_a_second_call_must_say_replace(tray):
    tray.call(CHECK)
    assert "already open" in tray.refused("calls", POOL, 409)
    tray.call(POOL, replace=True)
    assert [numbers(roll, "system", "status") for roll in tray.rolls()] == [
        ("sixes", "waiting"),
        ("nanochrome", "cancelled"),
    ]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("throws", {"faces": [3, 4, 7]}, "7"),
        ("throws", {"faces": [3, 4]}, "3 dice are wanted"),
        ("throws", {"faces": [3, 4, 5], "damage_die": 3}, "damage_die"),
        ("throws", {"faces": [3, 4, 5], "do": "cancel"}, "do"),
        ("calls", {**POOL, "pool": 0, "replace": True}, "pool"),
        ("calls", {**POOL, "pool": 10_000, "replace": True}, "pool"),
        ("calls", {**ATTACK, "feat": "backflip", "replace": True}, "feat"),
        ("calls", {**CHECK, "traget": 9, "replace": True}, "traget"),
        ("commands", {"do": "seen", "dice": [{"face": 6}]}, "seen"),
        ("undo", {"after": "1"}, "after"),
        ("undo", {"id": ["a"]}, "id"),
        ("undo", {"steps": 2}, "steps"),
    ],
)
def test_an_impossible_request_names_its_cause(tray, path, body, cause):
    tray.call(CHECK)
    assert cause in tray.refused(path, body)


def test_rolls_are_paged_newest_first(tray):
    for face in range(1, 6):
        tray.throw(face, face)
    first = tray.get("rolls?limit=2")["rolls"]
    rest = tray.get(f"rolls?before={first[-1]['id']}")["rolls"]
    assert [[roll["total"] for roll in page] for page in (first, rest)] == [[10, 8], [6, 4, 2]]


@pytest.mark.parametrize("query", ["limit=-1", "limit=many", "before=1e99", f"evening={10**30}"])
def test_a_bad_query_is_refused(tray, query):
    reply = tray.fetch(f"rolls?{query}")
    assert reply.status_code == 400
    assert query.partition("=")[0] in reply.json["error"]


@pytest.mark.parametrize("request_id", ["tap-1", 7])
def test_a_repeat_returns_the_first_reply_even_after_a_restart(tray, request_id):
    tray.call(CHECK)
    body = {"faces": [6, 6, 6], "id": request_id, "after": tray.state()["step"]}
    first = tray.send("throws", body)
    assert tray.send("throws", body) == first
    tray.restart()
    assert tray.send("throws", body) == first
    assert len(tray.rolls()) == 1
    assert tray.signals == ["critical_success"]


def test_a_repeated_undo_takes_back_one_step(tray):
    tray.throw(1, 2)
    tray.throw(3, 4)
    tray.send("undo", {"id": "u"})
    tray.send("undo", {"id": "u"})
    assert [roll["total"] for roll in tray.rolls()] == [3]


def test_a_write_that_missed_a_step_is_refused(tray):
    seen = tray.send("calls", {**CHECK, "after": 0})["step"]
    tray.see(3, 4, 6)
    assert "moved on" in tray.refused("throws", {"faces": [3, 4, 6], "after": seen}, 409)
    reply = tray.post("undo", {"after": seen}).json
    assert (reply["code"], reply["step"]) == ("stale", seen + 1)


def at_once(tray, requests):
    """Each request from a tablet of its own. Returns the statuses, sorted."""
    start, statuses = threading.Barrier(len(requests)), []

    def tablet(path, body):
        http = tray.app.test_client()
        start.wait()
        statuses.append(http.post(f"/api/{path}", json=body, headers=AS_GM).status_code)

    tablets = [threading.Thread(target=tablet, args=request) for request in requests]
    for thread in tablets:
        thread.start()
    for thread in tablets:
        thread.join()
    return sorted(statuses)


def test_tablets_acting_at_once_leave_one_game(tray):
    assert at_once(tray, [("calls", CHECK)] * 8) == [200] + [409] * 7
    step = tray.state()["step"]
    assert (
        at_once(tray, [("throws", {"faces": [n, 2, 3], "after": step}) for n in range(1, 7)])
        == [200] + [409] * 5
    )
    assert at_once(tray, [("throws", {"faces": [1, 2], "id": "same"})] * 8) == [200] * 8
    assert at_once(tray, [("throws", {"faces": [n, n]}) for n in range(1, 7)]) == [200] * 6
    game = tray.game()
    assert [roll["id"] for roll in tray.rolls()] == list(range(8, 0, -1))
    tray.restart()
    assert tray.game() == game


def test_previews_give_the_odds_and_change_nothing(tray):
    before = tray.state()
    calls = [{**CHECK, "bonus": 0}, {**POOL, "pool": 10, "target": 33}, {**POOL, "pool": 0}]
    check, pool, impossible = tray.send("previews", {"calls": calls})["previews"]
    assert check["odds"]["success"] == pytest.approx(81 / 216)
    assert pool["odds"]["success"] == pytest.approx(0.6760, abs=5e-5)
    assert "pool" in impossible["error"]
    assert tray.state() == before
