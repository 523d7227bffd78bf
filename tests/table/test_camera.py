from dataclasses import replace

import pytest

from table.play import steps
from tests.table.client import ATTACK, CHECK, Client, thrown

UNCLEAR = [(1, "unclear_face")]


def photos(tray):
    return sorted(path.name for path in (tray.data / "photos").glob("*"))


def photo_of(roll):
    return f"photos/{roll['throws'][0]['photo']}"


def test_a_seen_throw_keeps_its_photo_and_what_was_read_in_it(tray):
    tray.call(ATTACK)
    tray.see(5, 3, 4, 2, red=3, lying=1)
    (roll,) = tray.rolls()
    assert (roll["total"], roll["damage"], roll["throws"][0]["source"]) == (11, 4, "seen")
    assert [die["spot"] for die in roll["throws"][0]["dice"]] == [1, 2, 3]
    assert tray.fetch(photo_of(roll), gm=False).data.startswith(b"\xff\xd8")
    reading = tray.get(f"{photo_of(roll)}/dice")
    assert (reading["width"], [die["face"] for die in reading["dice"]]) == (160, [5, 3, 4, 2])


@pytest.mark.parametrize(
    ("faces", "signal"),
    [
        ((6, 6, 6), "critical_success"),
        ((1, 1, 1), "critical_failure"),
        ((3, 4, 6), "success"),
        ((1, 2, 3), "failure"),
    ],
)
def test_a_verdict_is_signalled_once(tray, faces, signal):
    tray.call(CHECK)
    tray.see(*faces)
    tray.send("undo")
    tray.send("redo")
    tray.restart()
    assert tray.signals == [signal]


def test_a_secret_roll_gives_no_signal(tray):
    tray.call(CHECK, secret=True)
    tray.see(6, 6, 6, doubts=UNCLEAR)
    assert tray.table.accept()
    assert tray.rolls()[0]["critical"] == "success"
    assert (tray.signals, tray.state()["signal"]) == ([], None)


def test_a_question_outlasts_a_restart_and_the_button_answers_it(tray):
    assert not tray.table.accept()
    tray.call(CHECK)
    tray.see(3, 4, 6, doubts=UNCLEAR)
    tray.restart()
    assert tray.state()["game"]["question"]["doubtful"] == [1]
    assert tray.table.accept()
    assert tray.rolls()[0]["total"] == 15
    assert tray.signals == ["please_check", "success"]


def test_the_button_never_answers_a_question_that_came_after_it_was_pressed(tray, monkeypatch):
    tray.call(CHECK)
    tray.see(3, 4, 6, doubts=UNCLEAR)

    def overtaken(game):
        tray.do("answer")
        tray.call(CHECK)
        tray.see(1, 2, 4, doubts=UNCLEAR)
        return game.question

    monkeypatch.setattr("table.play.table.asking", overtaken)
    tray.table.accept()
    assert tray.state()["game"]["question"]["faces"] == [1, 2, 4]


@pytest.mark.parametrize(("seconds", "offered"), [(10, True), (600, False)])
def test_only_dice_thrown_just_now_are_offered_to_a_call(tray, seconds, offered):
    tray.see(4, 5, 6)
    tray.clock.seconds += seconds
    tray.call(CHECK)
    assert bool(tray.state()["game"]["just_thrown"]) == offered


def test_dice_that_were_typed_in_before_they_were_read_do_not_count_for_the_opponent_too(tray):
    tray.call(system="nanochrome", kind="opposed", opponent={})
    landed = replace(thrown(2, 3, 4), expected=tray.table.expected())
    tray.throw(2, 3, 4)
    tray.table.see(landed)
    assert tray.state()["game"]["warning"] == "Not counted: 2 3 4, as play had moved on by then."
    tray.table.see(replace(thrown(5, 5, 6), expected=tray.table.expected()))
    assert tray.rolls()[0]["totals"] == [9, 16]


def test_the_tracker_is_told_no_count_while_a_question_is_open(tray):
    tray.call(ATTACK)
    counts = [tray.table.expected().count]
    tray.see(3, 4, 6, red=2, doubts=UNCLEAR)
    counts.append(tray.table.expected().count)
    tray.do("answer")
    assert [*counts, tray.table.expected().count] == [3, None, 1]


def test_a_paused_tray_counts_and_photographs_nothing(tray):
    tray.do("pause")
    tray.restart()
    tray.see(6, 6, 6)
    assert (tray.rolls(), photos(tray), tray.state()["step"]) == ([], [], 1)
    tray.do("pause", paused=False)
    tray.see(6, 6, 6)
    assert len(tray.rolls()) == 1


def test_a_throw_that_comes_to_nothing_leaves_no_trace(tray):
    tray.see(4, kind="moved")
    assert (photos(tray), tray.state()["step"]) == ([], 0)


def test_failing_lights_are_shown_and_the_roll_stands(tmp_path, caplog):
    def lights(signal):
        raise RuntimeError("a loose wire")

    tray = Client(tmp_path, lights=lights)
    assert tray.throw(6, 6, 6)["critical"] == "success"
    assert "a loose wire" in tray.state()["health"]["lights"]["message"]
    assert "a loose wire" in caplog.text
    tray.close()


def test_a_fault_in_a_step_is_shown_and_the_tray_goes_on(tray, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(steps, "apply", lambda *_: 1 / 0)
        tray.see(1, 2)
    assert "wasn't counted" in tray.state()["health"]["throws"]["message"]
    assert (tray.signals, photos(tray)) == (["fault"], [])
    tray.see(1, 2)
    assert (len(tray.rolls()), tray.get("health")["ok"]) == (1, True)


def test_a_stuck_step_shows_in_stalled_for(tmp_path):
    stalls = []

    def slow_lights(signal):
        tray.clock.seconds += 40
        stalls.append(tray.table.stalled_for)

    tray = Client(tmp_path, lights=slow_lights)
    tray.throw(6, 6, 6)
    assert (stalls, tray.table.stalled_for) == ([40], 0)
    tray.close()


def test_a_fault_may_name_a_file_whose_name_isnt_text(tray):
    tray.table.report("camera", "broken", "No /dev/caf\udce9.", ok=False)
    assert tray.state()["health"]["camera"]["message"] == "No /dev/caf\\udce9."
