import json
import shutil

import pytest
from click.testing import CliRunner
from PIL import Image

from dicetray.cli import main
from tests.vision.scenes import FIXTURES

PICTURE = FIXTURES / "red-among-white.jpg"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_read_prints_a_table():
    heading, line = run("read", PICTURE).stdout.splitlines()
    assert heading.split() == ["Picture", "Dice", "Total", "Sure", "Faces"]
    assert line.removeprefix(str(PICTURE)).split() == ["3", "15", "yes", "4", "5", "[6", "red]"]


def test_read_prints_the_promised_fields():
    line = json.loads(run("read", "--json", PICTURE).stdout)
    assert set(line) >= {"file", "sure", "damage_die", "ms", "dice"}
    assert set(line["dice"][0]) >= {"x", "y", "size", "face", "confidence", "colour", "group"}


def test_annotating_never_overwrites_a_picture(tmp_path):
    original = shutil.copy(PICTURE, tmp_path / "a.jpg")
    assert run("read", "--annotate", tmp_path, original, original).exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-2.jpg", "a-3.jpg", "a.jpg"]
    assert original.read_bytes() == PICTURE.read_bytes() != (tmp_path / "a-2.jpg").read_bytes()


@pytest.fixture
def folder(tmp_path):
    shutil.copy(PICTURE, tmp_path / "a.jpg")
    return tmp_path


def test_score_counts_and_draws_each_kind_of_miss(folder):
    dice = [
        {"x": 170, "y": 150, "size": 52, "face": 4},
        {"x": 430, "y": 210, "size": 52, "face": 2},  # really a 5
        {"x": 560, "y": 400, "size": 52, "face": 1},  # not there; and the red die has no label
    ]
    labels = json.dumps({"images": [{"file": "a.jpg", "dice": dice}]})
    (folder / "labels.json").write_text(labels, "utf-8-sig")
    lines = [
        " ".join(line.split())
        for line in run("score", folder, "--sheet", folder / "m.png").stdout.splitlines()
    ]
    assert lines[:4] == [
        "Overhead",
        "dice right 1 of 4 25.0%",
        "pictures exact 0 of 1 0.0%",
        "silently wrong 1 of 1 100.0%",
    ]
    with Image.open(folder / "m.png") as sheet:
        assert sheet.width == 3 * 176


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("{", "Invalid JSON"),
        (
            '{"images": [{"file": "a.jpg", "dice": [{"x": 1, "y": 1, "size": 9, "face": 7}]}]}',
            "images.0.dice.0.face",
        ),
        ('{"images": [{"file": "gone.jpg", "dice": []}]}', "gone.jpg: No such file"),
        ("{}", "lists any pictures"),
    ],
)
def test_score_names_what_is_wrong_with_the_labels(folder, labels, cause):
    (folder / "labels.json").write_text(labels)
    result = run("score", folder)
    assert result.exit_code == 1
    assert cause in result.stderr
