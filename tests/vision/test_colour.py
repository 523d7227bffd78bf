from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from tests.vision.scenes import STYLES, die, draw, row
from vision.reading.colour import name
from vision.reading.reader import Reader
from vision.reading.reading import FoundDie
from vision.reading.sets import alike, grouped
from vision.render.markings import TILE, engraved
from vision.render.noise import clouds
from vision.render.scene import Placed
from vision.render.shapes import resting
from vision.render.solid import Light
from vision.render.style import with_tile

COLOURS = ("white", "black", "red", "blue", "yellow")
WARM_LAMP = np.array([0.6, 0.85, 1])
SHADE = np.linspace(0.4, 1.25, 640)[:, None]
SUN = np.where(np.arange(640) < 255, 0.33, 1.15)[:, None]


@pytest.fixture(scope="module")
def reader():
    return Reader()


def lit(picture, light):
    return np.clip(picture * light, 0, 255).astype(np.uint8)


@pytest.mark.parametrize("light", [1, WARM_LAMP, SHADE, SUN], ids=["even", "warm", "shade", "sun"])
@pytest.mark.parametrize(("usual", "odd"), [*combinations(COLOURS, 2), ("black", "white")])
def test_the_odd_die_is_found_by_comparison(reader, usual, odd, light):
    reading = reader.read(lit(draw(row((usual, 6), (odd, 5), (usual, 1))), light))
    assert (reading.damage_die, [die.group for die in reading.dice]) == (1, [0, 1, 0])


@pytest.mark.parametrize("light", [SHADE, SUN], ids=["shade", "sun"])
@pytest.mark.parametrize("colour", COLOURS)
def test_shade_does_not_split_a_set(reader, colour, light):
    reading = reader.read(lit(draw(row((colour, 6), (colour, 1), (colour, 3), (colour, 5))), light))
    assert (reading.damage_die, [die.group for die in reading.dice]) == (None, [0, 0, 0, 0])


def test_white_dice_in_shade_are_white_and_unlike_a_black_one_in_the_sun():
    seen = ((90, 92, 95), 1.4), ((40, 40, 44), -1.6), ((88, 90, 94), 1.3), ((250, 250, 246), 1.7)
    dice, odd = grouped([FoundDie(0, 0, 50, 3, 1, rgb, name(rgb), contrast=pips) for rgb, pips in seen])
    assert ([die.colour for die in dice], odd) == (["white", "black", "white", "white"], 1)


def test_no_die_is_the_odd_one_if_one_of_three_is_halfway_between_the_others():
    seen = (255, 255, 255), (93, 92, 88), (37, 38, 42)
    assert grouped([FoundDie(0, 0, 50, 3, 1, rgb, name(rgb)) for rgb in seen])[1] is None


@pytest.mark.parametrize("floor", [(30, 92, 64), (40, 60, 130), (130, 40, 40)], ids=["green", "blue", "red"])
@pytest.mark.parametrize("colour", ["white", "yellow"])
def test_a_face_that_glare_has_whitened_takes_its_colour_from_the_rim(reader, floor, colour):
    picture = draw(row((colour, 6), (colour, 2)), floor, light=Light(glare=0.7))
    assert [die.colour for die in reader.read(picture).dice] == [colour, colour]


@pytest.mark.parametrize(("confidence", "odd"), [(0.5, 2), (0.99, None)])
def test_a_doubted_die_does_not_hide_the_odd_one(confidence, odd):
    seen = [((240, 240, 230), 1), ((30, 70, 190), confidence), ((200, 30, 30), 1), ((235, 235, 235), 1)]
    assert grouped([FoundDie(0, 0, 50, 3, sure, rgb, name(rgb)) for rgb, sure in seen])[1] == odd


@pytest.mark.parametrize(
    "colours", [("white", "red", "blue"), ("white", "red"), ("red",), ("white", "white", "red", "red")]
)
def test_no_one_die_is_unlike_all_the_others(reader, colours):
    reading = reader.read(draw(row(*((colour, 3) for colour in colours))))
    assert ([die.colour for die in reading.dice], reading.damage_die) == (list(colours), None)


WOOD, PALER_WOOD, STONE = (232, 168, 98), (240, 178, 108), (138, 124, 76)


@pytest.mark.parametrize(
    ("colours", "odd"),
    [
        ([WOOD, STONE, PALER_WOOD], 1),
        ([WOOD, PALER_WOOD, WOOD, STONE], 3),
        ([(241, 182, 110), (208, 140, 80), (214, 175, 104)], 2),
        ([(32, 84, 47), (46, 88, 43), (34, 88, 50)], None),
        ([WOOD, (140, 101, 59), PALER_WOOD], None),
        ([(235, 150, 100), WOOD, (225, 190, 100)], None),
        ([(250, 140, 128), (250, 144, 130), (235, 172, 182)], None),
        ([(228, 250, 230), (230, 228, 195), (228, 226, 194)], None),
        ([WOOD, STONE], None),
    ],
    ids=[
        "stone",
        "stone among three",
        "pale stone, and wood in a highlight",
        "dark dice",
        "wood in shade",
        "a gradient",
        "glare",
        "white dice",
        "a pair",
    ],
)
def test_a_near_colour_is_the_odd_one_only_if_the_rest_match_closely(colours, odd):
    dice, found = grouped([FoundDie(0, 0, 50, 3, 1, rgb, name(rgb)) for rgb in colours])
    assert (found, [die.group for die in dice]) == (odd, [int(n == odd) for n in range(len(colours))])


SHIELD = (9, 9), (24, 14), (32, 7), (40, 14), (55, 9), (52, 40), (32, 57), (12, 40)
GOLD, PEARL = (150, 110, 45), (225, 230, 228)


@pytest.mark.parametrize(("third", "odd"), [(PEARL, None), ((200, 30, 30), 2)])
def test_dice_of_two_plastics_are_one_set_whichever_their_faces_are_mostly_of(third, odd):
    dice = [FoundDie(0, 0, 50, 3, 1, rgb, name(rgb), tones=(GOLD, PEARL)) for rgb in (GOLD, PEARL)]
    assert grouped([*dice, FoundDie(0, 0, 50, 3, 1, third, name(third))])[1] == odd


def test_the_reader_finds_both_plastics(reader):
    swirl = clouds(np.random.default_rng(0), (96, 96), 14)[..., None] > 0
    style = replace(STYLES["red"], body=np.where(swirl, (0.6, 0.2, 0.1), (0.1, 0.1, 0.7)).astype(np.float32))
    [seen] = reader.read(draw([Placed(style, 100, 100, 56, resting(2, 0.3))])).dice
    assert sorted(map(name, seen.tones)) == ["blue", "red"]


@pytest.mark.parametrize(("usual", "odd"), [("white", "black"), ("black", "white")])
def test_a_bold_logo_is_not_taken_for_the_colour_of_its_die(reader, usual, odd):
    blot = cv2.fillPoly(np.zeros((TILE, TILE), np.float32), [np.array(SHIELD)], (1,))
    logo = Placed(with_tile(STYLES[usual], 6, engraved(blot)), 100, 100, 56, resting(6, 0.3))
    dice = sorted(
        reader.read(draw([logo, die(usual, 2, 200, 100), die(odd, 3, 300, 100)])).dice, key=lambda d: d.x
    )
    assert grouped([replace(each, confidence=1) for each in dice])[1] == 2


def test_the_damage_die_is_recognised_when_thrown_alone(reader):
    before = reader.read(draw(row(("white", 2), ("white", 3), ("red", 6)))).dice
    [again] = reader.read(lit(draw(row(("red", 1))), SHADE)).dice
    assert [alike(again.colouring, die.colouring) for die in before] == [False, False, True]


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
