"""Dice that a hand moves without throwing them, alone or just before a throw."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.bench_play import played
from tests.tracking.filming import Filming, on_felt, with_a_die_thrown
from vision.reading.reader import Reader
from vision.render.backdrop import felt
from vision.simulation.acts import ACTS
from vision.simulation.script import BLUE, RED

GREEN, WOOD, BLACK = (30, 92, 64), (180, 140, 105), (35, 35, 38)


def counted(filming):
    """The faces of each throw that would count unasked."""
    sure = (throw.new_dice for throw in filming.throws if throw.kind == "thrown" and throw.new_dice.sure)
    return [sorted(die.face for die in each.dice) for each in sure]


@pytest.mark.parametrize(("floor", "seconds"), [(GREEN, 0.4), (GREEN, 1.1), (WOOD, 0.9)])
def test_a_die_that_is_brushed_aside_and_rolls_to_another_face_is_only_offered(floor, seconds):
    filming, die = with_a_die_thrown(6, (380, 330), floor)
    filming.play.brush(die, filming.play.die(3, (100, 80), RED), seconds)
    filming.play.withdraw()
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("moved", [3])]


def test_a_die_that_is_brushed_aside_is_no_part_of_the_throw_that_follows():
    filming, die = with_a_die_thrown(6, (380, 330), GREEN)
    play = filming.play
    play.brush(die, play.die(3, (100, 80), RED), 0.5)
    play.throw([play.die(2, (330, 100), RED), play.die(5, (500, 180), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("thrown", [2, 5])]


def test_the_gaps_between_fingers_are_not_taken_for_the_pips_of_a_die_that_rolls_off():
    filming, die = with_a_die_thrown(2, (430, 225), BLACK)
    filming.play.pick_up([die])
    filming.play.throw([filming.play.die(2, (200, 250), RED)])
    filming.film(1)
    assert counted(filming) == [[2], [2]]


@pytest.mark.thorough
def test_a_die_that_is_pushed_as_a_television_changes_its_colour_is_no_throw():
    outcomes = list(played(10002, Reader().read, list(ACTS)[:19], "television"))
    assert [outcome for act, outcome in outcomes if act == "push"] == ["asked"] * 2


def test_a_hand_that_knocks_a_die_far_as_it_throws_raises_a_question():
    filming, die = with_a_die_thrown(6, (300, 440), GREEN)
    play = filming.play
    play.throw([play.die(2, (480, 100), RED)], knocks=(die, play.die(3, (120, 300), RED)), hit=0.05)
    filming.film(1)
    assert len(filming.throws) == 2
    assert counted(filming) == [[6]]


def test_a_die_that_was_hardly_read_is_not_thrown_by_being_pushed():
    def read(picture, die_size):
        reading = reader.read(picture, die_size)
        return (
            replace(reading, dice=tuple(replace(d, face=1, confidence=0.2) for d in reading.dice))
            if poorly
            else reading
        )

    reader, poorly = Reader(), True
    filming = Filming(15, stage={"floor": felt(np.random.default_rng(0), 640, 480, WOOD)}, read=read)
    filming.lay([die := filming.play.die(6, (480, 170), RED)])
    filming.film(0.8)
    poorly = False
    filming.play.slide(die, (330, 180), 1)
    filming.play.withdraw()
    filming.film(1)
    assert counted(filming) == []


@pytest.mark.parametrize(
    "at", [(70, 70), (300, 330), (330, 410)], ids=["far", "near", "where it throws from"]
)
def test_a_die_that_a_hand_of_the_floors_colour_sets_down_just_before_a_throw_is_doubted(at):
    filming = on_felt(WOOD, edge=34)
    play = filming.play
    play.put_down(play.die(6, at, BLUE))
    play.wait(0.3)
    play.throw([play.die(3, (330, 120), BLUE)])
    filming.film(1)
    [dice] = (throw.new_dice for throw in filming.throws)
    assert [(doubt.reason, dice.dice[doubt.die].face) for doubt in dice.doubts] == [("placed", 6)]
