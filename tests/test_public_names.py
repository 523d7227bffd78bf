import doctest
from pathlib import Path

import pytest

import dicetray

ROOT = Path(__file__).parents[1]


def test_the_readme_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(ROOT / "README.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried) == (0, 5)


def test_a_roll_has_its_public_fields():
    attack = {"system": "nanochrome", "kind": "attack", "bonus": 2, "target": 11, "damage_bonus": 2}
    first = {"faces": [3, 4, 6], "damage_die": 2}
    assert dicetray.resolve(attack, first).status == "waiting"
    roll = dicetray.resolve(attack, first, [6], [1])
    assert (roll.status, roll.outcome, roll.critical, roll.total) == ("done", "success", None, 15)
    assert (roll.margin, roll.damage, roll.luck, roll.totals) == (4, 15, 0, None)


def test_bad_input_is_a_value_error(tmp_path):
    with pytest.raises(ValueError, match="No such file"):
        dicetray.read_picture(tmp_path / "gone.jpg")
    with pytest.raises(ValueError, match="7"):
        dicetray.resolve({"system": "nanochrome", "kind": "golden_rule"}, [7])
