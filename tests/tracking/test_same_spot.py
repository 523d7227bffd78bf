"""A die may fall where an earlier one was picked up, and on its face."""

from dataclasses import replace

import pytest

from tests.tracking.filming import on_felt, with_a_die_thrown
from vision.simulation.hand import DrawnHand
from vision.simulation.script import RED


def doubted(throw):
    dice = throw.new_dice
    return [(doubt.reason, dice.dice[doubt.die].face) for doubt in dice.doubts]


@pytest.mark.parametrize("pixels", [0, 4])
def test_with_others_it_is_not_left_out(pixels):
    filming, die = with_a_die_thrown(6, (200, 150))
    filming.take_out([die])
    filming.play.throw([replace(die, x=die.x + pixels), filming.play.die(2, (450, 200), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("thrown", [2, 6])]


def test_alone_it_is_not_overlooked():
    filming = on_felt((30, 40, 110))
    die, _ = filming.throw(6, 3)
    filming.take_out([die])
    filming.play.throw([replace(die, x=die.x + 5)])
    filming.film(1)
    assert filming.seen == [("thrown", [3, 6]), ("moved", [6])]


def test_if_it_drops_from_under_the_hand_well_before_the_others_it_is_a_question():
    filming, die = with_a_die_thrown(6, (300, 330))
    filming.take_out([die])
    filming.play.put_down(filming.play.die(6, (255, 310), RED))
    filming.play.wait(0.2)
    filming.play.throw([filming.play.die(2, (450, 120), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("thrown", [2, 6])]
    assert doubted(filming.throws[1]) == [("placed", 6)]


def test_one_that_only_lay_under_the_throwing_hand_is_left_out_unasked():
    filming, _ = with_a_die_thrown(6, (320, 420))
    filming.play.reach(DrawnHand(320, 440))
    filming.play.wait(1)
    filming.play.throw([filming.play.die(2, (450, 120), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("thrown", [2])]
    assert doubted(filming.throws[1]) == []
