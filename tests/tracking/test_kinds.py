"""Dice of other kinds, and calls that change which kinds are expected."""

from dataclasses import replace
from functools import cache
from itertools import cycle

import pytest

from benchmarks.bench_play import played
from tests.tracking.filming import Filming
from vision.kinds import faces_of
from vision.reading.reading import EVERY_KIND, Doubt, Reading
from vision.reading.shared_reader import SharedReader
from vision.render.style import plain_style
from vision.simulation.hand import DrawnHand
from vision.tracking.expected import Expected

READER = SharedReader()


@cache
def style(sides):
    return plain_style((236, 232, 222), (24, 24, 28), sides=sides)


class Bag(Filming):
    def __init__(self, *sides):
        self.sides, self.hints = sides, []
        super().__init__(stage={"edge": 72}, expected=lambda: Expected(sides=self.sides), read=self._read)

    def _read(self, picture, die_size, **kinds):
        self.hints.append(kinds)
        return READER.read(picture, die_size, **kinds)

    def die(self, sides, face, x, y):
        return self.play.die(faces_of(sides).index(face) + 1, (x, y), style(sides))

    def roll(self, *dice, **how):
        self.play.wait(0.3 - self.play.ends)
        self.play.throw(dice, **how)
        self.film(0.7)

    @property
    def shown(self):
        assert not self.faults
        return [{(die.sides, die.face) for die in throw.new_dice.dice} for throw in self.throws]


def test_a_mixed_throw_teaches_the_die_size_and_the_camera():
    bag = Bag(6, 12, 8)
    dice = bag.die(12, 11, 150, 130), bag.die(6, 4, 480, 130), bag.die(8, 5, 320, 250)
    bag.roll(*dice)
    assert bag.hints[0] == {"sides": (6, 12, 8), "lean": None}
    bag.roll(bag.die(12, 5, 140, 330))
    assert bag.shown == [{(12, 11), (6, 4), (8, 5)}, {(12, 5)}]
    assert 60 < bag.watcher.die_size < 80
    assert bag.hints[-1]["lean"](40, 240)[0] < -0.1 < 0.1 < bag.hints[-1]["lean"](600, 240)[0]


@pytest.mark.parametrize(("chances", "sure"), [((0.83, 0.89, 0.85), False), ((0.83, 0.91, 0.85), True)])
def test_a_die_is_asked_about_unless_one_look_at_it_is_firm(chances, sure):
    def read(picture, die_size, **kinds):
        dice = READER.read(picture, die_size).dice
        return Reading(tuple(replace(die, sides=20, confidence=next(looks)) for die in dice))

    looks, filming = cycle(chances), Filming(read=read, expected=lambda: Expected(sides=(20,)))
    filming.throw(4)
    assert [throw.reading.sure for throw in filming.throws] == [sure]


@pytest.mark.parametrize(("face", "count", "sure"), [(0, None, False), (0, 1, True), (1, None, True)])
def test_a_faint_blank_that_arrived_may_be_a_shadow(face, count, sure):
    def read(picture, die_size, **kinds):
        dice = tuple(replace(die, sides="F", face=face) for die in READER.read(picture, die_size).dice)
        return Reading(dice, None, tuple(Doubt("maybe_no_die", die.x, die.y, 0) for die in dice))

    filming = Filming(read=read, expected=lambda: Expected(count=count, sides=("F",)))
    filming.throw(4)
    assert [throw.reading.sure for throw in filming.throws] == [sure]


def test_zero_and_minus_one_are_faces_and_the_same_number_on_another_kind_is_another_die():
    """Pipped dice stand in for these, so that no net's answer is in question."""
    stands_for = {1: ("F", -1), 2: ("F", 0), 3: (100, 0)}

    def read(picture, die_size, **kinds):
        reading = READER.read(picture, die_size)
        dice = [replace(d, sides=stands_for[d.face][0], face=stands_for[d.face][1]) for d in reading.dice]
        return replace(reading, dice=tuple(dice))

    filming = Filming(read=read, expected=lambda: Expected(sides=("F", 100)))
    _, blank = filming.throw(1, 2)
    filming.play.pick_up([blank])
    filming.play.put_down(filming.play.die(3, (blank.x + 20, blank.y)))
    filming.play.withdraw()
    filming.film()
    assert filming.seen == [("thrown", [-1, 0]), ("moved", [0])]
    assert filming.throws[0].reading.sure


def test_a_die_that_was_not_looked_for_is_no_throw_later_and_only_one_just_thrown_is_the_wrong_kind():
    bag = Bag(6)
    bag.lay([bag.die(12, 11, 150, 130)])
    bag.film()
    assert bag.hints and not any(bag.hints)
    bag.sides = (8,)
    bag.play.wait(0.2)
    bag.play.bump(edges=1.2)
    bag.film()
    assert bag.shown == []
    bag.roll(bag.die(8, 5, 480, 130))
    bag.roll(bag.die(12, 3, 320, 320))
    assert bag.shown == [{(8, 5)}, {(12, 3)}]
    reasons = [[doubt.reason for doubt in throw.reading.doubts] for throw in bag.throws]
    assert ["other_kind" in each for each in reasons] == [False, True]
    bag.sides = (6,)
    bag.roll(bag.die(6, 2, 110, 340))
    assert (bag.shown[2:], bag.throws[-1].reading.sure) == ([{(6, 2)}], True)


def test_a_die_that_landed_before_its_kind_was_expected_is_no_throw_when_the_hand_leaves():
    bag = Bag(6)
    bag.roll(bag.die(12, 11, 120, 110), stays=DrawnHand(480, 520))
    bag.sides = (12,)
    bag.play.wait(0.3)
    bag.play.withdraw()
    bag.film()
    assert not any(bag.shown)


@pytest.mark.parametrize("place", [(320, 110), (320, 250)])
def test_a_lone_d20_that_looks_the_same_as_it_rolls_was_still_thrown(place):
    filming = Filming(15, stage={"edge": 40}, expected=lambda: Expected(sides=(20,)), read=READER.read)
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(17, place, style(20))])
    filming.film(0.7)
    assert [(throw.kind, throw.reading.doubts) for throw in filming.throws] == [("thrown", ())]


def test_a_dark_die_that_looks_soft_is_not_kept_waiting_for_the_focus():
    filming = Filming(stage={"edge": 52}, expected=lambda: Expected(sides=(4,)), read=READER.read)
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(3, (480, 140), plain_style((12, 14, 30), (12, 14, 30), sides=4))])
    filming.film(0.8)
    assert [(throw.kind, throw.reading.sure) for throw in filming.throws] == [("thrown", False)]


def test_round_dice_on_a_bare_pale_floor_are_not_kept_waiting_for_the_focus():
    assert next(played(20036, READER.read, kinds=EVERY_KIND)) == ("throw", "right")


@pytest.mark.parametrize(("sides", "counts"), [(6, True), (20, False)])
def test_a_die_that_may_teeter_on_an_edge_must_lie_still_for_longer(sides, counts):
    bag = Bag(6, 20)
    bag.play.wait(0.3)
    bag.play.throw([bag.die(sides, 5, 320, 200)])
    bag.film(0.33)
    assert bool(bag.throws) == counts
    bag.film(0.3)
    assert bag.shown == [{(sides, 5)}]
