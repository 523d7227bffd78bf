"""From rendered frames, through the real tracker and reader, to the API's verdict and the pins."""

import json

from tests.device.fakes import eventually, levels
from tests.serve.process import Process

PINS = {"red": 17, "green": 27, "blue": 22, "buzzer": 23}
OFF = [0]


def pulses(count):
    return [0, *[1, 0] * count]


def beeps(count):
    """A passive buzzer is driven by a square wave."""
    return [0, *[0.5, 0] * count]


def pins(demo):
    return {name: levels(demo.pins, number) for name, number in PINS.items()}


def verdict(roll):
    return roll["status"], roll["total"], roll["outcome"], roll["critical"]


def test_a_triple_6(demo):
    demo.call("check", bonus=0, target=24)
    assert verdict(demo.throw(kind="triple_6")) == ("done", 18, "success", "success")
    assert pins(demo) == {"red": OFF, "green": pulses(5), "blue": OFF, "buzzer": beeps(5)}


def test_a_triple_1(demo):
    demo.call("check", bonus=8, target=9)
    assert verdict(demo.throw(kind="triple_1")) == ("done", 11, "failure", "failure")
    assert pins(demo) == {"red": pulses(2), "green": OFF, "blue": OFF, "buzzer": beeps(2)}


def test_an_attack_whose_damage_die_explodes_twice(demo):
    demo.call("attack", bonus=2, target=11, damage_bonus=2)
    assert demo.throw(faces=[3, 4, 6])["status"] == "waiting"
    assert demo.throw(faces=[6])["status"] == "waiting"
    roll = demo.throw(faces=[2])
    assert verdict(roll) == ("done", 15, "success", None)
    assert roll["damage"] == 6 + 6 + 2 + 2
    assert [throw["source"] for throw in roll["throws"]] == ["seen"] * 3
    # Cyan and two beeps for each "throw again", then a silent green.
    assert pins(demo) == {"red": OFF, "green": pulses(3), "blue": pulses(2), "buzzer": beeps(4)}


def test_serving_a_real_clip_gives_its_one_roll(real_data, tmp_path):
    clip = real_data / "clips" / "tuia-tiradas" / "4.mp4"
    (label,) = next(
        c for c in json.loads((clip.parent / "labels.json").read_text())["clips"] if c["file"] == clip.name
    )["throws"]
    arguments = [
        "serve",
        "--camera",
        clip,
        "--gpio",
        "mock",
        "--host",
        "127.0.0.1",
        "--port",
        0,
        "--data",
        tmp_path,
    ]
    with Process(arguments, tmp_path, {}) as tray:
        eventually(lambda: tray.ask("/api/health")["camera"]["state"] == "ended")
        (roll,) = eventually(lambda: tray.ask("/api/rolls")["rolls"])
    faces = sorted(die["face"] for throw in roll["throws"] for die in throw["dice"])
    assert faces == sorted(die["face"] for die in label["dice"]) == [2, 2, 2, 3, 5]
