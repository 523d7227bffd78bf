from itertools import combinations

import numpy as np
import pytest

from tests.vision.scenes import draw, row
from vision.colour import alike, name
from vision.reader import Reader

COLOURS = ("white", "black", "red", "blue", "yellow")
WARM_LAMP = np.array([0.6, 0.85, 1])
SHADE = np.linspace(0.4, 1.25, 640)[:, None]


@pytest.fixture(scope="module")
def reader():
    return Reader()


def lit(picture, light):
    return np.clip(picture * light, 0, 255).astype(np.uint8)


@pytest.mark.parametrize("light", [1, WARM_LAMP, SHADE], ids=["even", "warm", "shade"])
@pytest.mark.parametrize(("usual", "odd"), [*combinations(COLOURS, 2), ("black", "white")])
def test_the_odd_die_is_found_by_comparison(reader, usual, odd, light):
    reading = reader.read(lit(draw(row((usual, 6), (odd, 5), (usual, 1))), light))
    assert (reading.damage_die, [die.group for die in reading.dice]) == (1, [0, 1, 0])


@pytest.mark.parametrize("colour", COLOURS)
def test_shade_does_not_split_a_set(reader, colour):
    reading = reader.read(lit(draw(row((colour, 6), (colour, 1), (colour, 3), (colour, 5))), SHADE))
    assert (reading.damage_die, [die.group for die in reading.dice]) == (None, [0, 0, 0, 0])


@pytest.mark.parametrize(
    "colours", [("white", "red", "blue"), ("white", "red"), ("red",), ("white", "white", "red", "red")]
)
def test_no_one_die_is_unlike_all_the_others(reader, colours):
    reading = reader.read(draw(row(*((colour, 3) for colour in colours))))
    assert ([die.colour for die in reading.dice], reading.damage_die) == (list(colours), None)


def test_the_damage_die_is_recognised_when_thrown_alone(reader):
    before = reader.read(draw(row(("white", 2), ("white", 3), ("red", 6)))).dice
    [again] = reader.read(lit(draw(row(("red", 1))), SHADE)).dice
    assert [alike(again.rgb, die.rgb) for die in before] == [False, False, True]


@pytest.mark.parametrize(
    ("rgb", "word"),
    [
        ((235, 220, 180), "white"),
        ((35, 30, 40), "black"),
        ((110, 15, 25), "red"),
        ((240, 130, 20), "orange"),
        ((20, 120, 60), "green"),
        ((240, 150, 170), "pink"),
    ],
)
def test_names(rgb, word):
    assert name(rgb) == word
