"""`--dice`, `learn` and `--data`."""

import json

import cv2
import numpy as np
import pytest

from dicetray import read_picture
from tests.table.client import Client
from tests.vision.scenes import STYLES, draw
from tests.vision.test_commands import run
from tests.vision.test_learning import seen
from vision.kinds import kinds_named, written
from vision.render.scene import Placed
from vision.render.shapes import resting
from vision.render.style import plain_style


def read(*arguments):
    return json.loads(run("read", "--json", *arguments).stdout)


def test_a_d20_is_read_unless_only_d6_are_expected(tmp_path):
    d20, file = plain_style((238, 236, 228), (22, 22, 24), sides=20), tmp_path / "a.png"
    dice = [
        Placed(STYLES["white"], 110, 100, 76, resting(4)),
        Placed(d20, 280, 150, 76, resting(17, 1, d20.shape)),
    ]
    cv2.imwrite(str(file), draw(dice, width=400, height=256))
    assert run("read", file).stdout.split()[-5:] == ["2", "21", "yes", "4", "d20:17"]
    assert [(die.sides, die.face) for die in read_picture(file, dice=[20, "d6"]).dice] == [(6, 4), (20, 17)]
    assert {die["sides"] for die in read("--dice", "d6", file)["dice"]} == {6}
    assert [(it["die"], it["reason"]) for it in read("--dice", "d6,d4", file)["doubts"]] == [
        (1, "other_kind")
    ]


def test_kinds_as_people_write_them():
    assert kinds_named(" D20, df d%,,20") == kinds_named([100, "F", "d20"]) == (100, 20, "F")
    assert [written(*die) for die in ((0, 100), (-1, "F"), (0, "F"), (1, "F"))] == [
        "d100:00",
        "dF:-1",
        "dF:0",
        "dF:+1",
    ]
    with pytest.raises(ValueError, match="'2d6' is no kind of die"):
        read_picture("a.jpg", dice="2d6")


@pytest.mark.parametrize("command", ["read", "replay", "score"])
@pytest.mark.parametrize(("dice", "cause"), [("d7", "those are d4, d6"), (",", "at least one kind")])
def test_a_mistaken_kind_is_named(command, dice, cause):
    result = run(command, "--dice", dice, ".")
    assert (result.exit_code, cause in result.stderr) == (2, True)


@pytest.fixture
def folder(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), seen(0)[0])
    cv2.imwrite(str(tmp_path / "b.png"), seen(30)[0])
    cv2.imwrite(str(tmp_path / "empty.png"), np.zeros((160, 256, 3), np.uint8))
    return tmp_path


def label(folder, file="a.png", **die):
    die = {"x": 75, "y": 75, "size": 56, "face": 5, "mark": "logo", **die}
    (folder / "labels.json").write_text(json.dumps({"images": [{"file": file, "dice": [die]}]}))


def test_what_is_learnt_from_labels_serves_read_and_the_tray(folder):
    data, other = folder / "data", ("--dice", "d6", folder / "b.png")
    assert "Nothing has been learnt" in run("read", "--data", data, *other).stderr
    for face in (2, 5):  # the second puts the first right
        label(folder, face=face)
        assert run("learn", folder, "--data", data).stdout == f"Learnt the {face} of a d6 from 1 logo.\n"
    assert not read(*other)["sure"]
    tray = Client(data)
    line = read("--data", data, *other)
    assert (line["sure"], line["dice"][0]["face"]) == (True, 5)
    assert [(it["face"], it["learnt"]) for it in tray.get("lessons")["faces"]] == [(5, True)]
    assert "already using" in run("learn", folder, "--data", data).stderr
    tray.close()


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"mark": None}, 'has a die with "mark": "logo"'),
        ({"face": None}, "needs the face"),
        ({"file": "gone.png"}, "gone.png: No such file"),
        ({"file": "empty.png"}, "no die was found at 75, 75"),
    ],
)
def test_learn_says_why_it_learnt_nothing(folder, how, cause):
    label(folder, **how)
    result = run("learn", folder, "--data", folder / "data")
    assert (result.exit_code, cause in result.stderr, (folder / "data").exists()) == (1, True, False)


def test_score_counts_a_logo_only_if_it_passes_for_another_face(folder):
    def misses(file):
        label(folder, file)
        return run("score", "--dice", "d6", "--sheet", folder / "misses.png", folder).stdout

    cv2.imwrite(str(folder / "passes.png"), seen(0, face=4)[0])
    assert "No misses." in misses("a.png")
    assert "silently wrong       1 of 1" in misses("passes.png")
