"""Play among what a room or a webcam app adds to the picture."""

from itertools import islice

import cv2
import numpy as np
import pytest

from benchmarks.bench_play import played
from tests.tracking.filming import Filming, on_felt
from vision.reading.reader import Reader
from vision.simulation import nuisances
from vision.simulation.hand import DrawnHand
from vision.simulation.script import BLUE, RED
from vision.tracking.unrest import Unrest


def through(nuisance):
    rng = np.random.default_rng(0)
    return lambda picture, t: nuisance(picture, t, rng)


def test_a_neighbours_fingers_hold_up_no_throw():
    filming = Filming(15, lens=through(nuisances.neighbour))
    filming.play.wait(1)
    filming.play.throw(filming.dice(2, 5, 6))
    filming.film(0.6)
    assert filming.seen == [("thrown", [2, 5, 6])]
    assert filming.throws[0].reading.sure


def test_nor_do_they_on_a_floor_like_the_table_once_they_have_gone_on_for_a_while():
    filming = on_felt((180, 140, 105), 10, lens=through(nuisances.neighbour), edge=36)
    filming.play.wait(4.5)
    filming.play.throw(filming.dice(2, 5, 6))
    filming.film(0.8)
    assert filming.seen == [("thrown", [2, 5, 6])]
    assert filming.throws[0].reading.sure


@pytest.mark.parametrize(("side", "is_restless"), [(30, True), (150, False)], ids=["fingers", "the camera"])
def test_what_stirs_for_seconds_is_restless_until_it_stops_unless_most_of_the_picture_does(side, is_restless):
    nothing = np.zeros((192, 256), np.uint8)
    unrest, stirring = Unrest(nothing, 0), cv2.rectangle(nothing.copy(), (0, 0), (side, side), 1, cv2.FILLED)
    after = []
    for frame in range(1, 41):
        unrest.add(stirring, frame / 10, 10)
        after.append(bool(unrest.places.any()))
    assert (after[25], after[35]) == (False, is_restless)
    unrest.add(stirring, 6, 10)
    assert not unrest.places.any()


def test_a_neighbours_fingers_raise_no_question_and_few_readings():
    reader, readings = Reader(), []

    def read(*arguments):
        readings.append(arguments)
        return reader.read(*arguments)

    filming = Filming(10, lens=through(nuisances.neighbour), read=read)
    filming.film(4)
    assert filming.seen == []
    assert len(readings) <= 5


def test_a_die_is_offered_when_it_is_set_down_while_a_neighbour_fidgets():
    filming = Filming(10, lens=through(nuisances.neighbour))
    filming.play.wait(0.5)
    filming.play.put_down(filming.play.die(4, (300, 200)))
    filming.play.withdraw()
    filming.film(1.5)
    assert filming.seen == [("moved", [4])]


def test_a_hand_that_comes_from_behind_a_black_bar_is_a_hand():
    filming = on_felt((30, 92, 64), lens=through(nuisances.black_bars))
    filming.play.throw([die := filming.play.die(6, (330, 200))])
    filming.film(0.6)
    filming.play.slide(die, (100, 80), 1)
    filming.play.withdraw()
    filming.film(1)
    assert filming.seen == [("thrown", [6])]


@pytest.mark.parametrize("damaged", [[0], [0, 4]], ids=["once", "twice"])
def test_a_damaged_frame_does_not_throw_a_die_again(damaged):
    def torn(picture, t):
        return np.roll(picture, 140, 1) if round(15 * (t - begins)) in damaged else picture

    filming, begins = on_felt((30, 40, 110), lens=torn), 9
    filming.play.throw([filming.play.die(6, (200, 300), RED)])
    filming.film(0.6)
    begins = filming.play.ends + 0.3
    filming.film(1.2)
    assert filming.seen == [("thrown", [6])]


def test_a_die_that_is_missing_from_the_damaged_frame_that_was_read_counts_all_the_same():
    assert next(played(25020, Reader().read, nuisance="damage")) == ("throw", "right")


@pytest.mark.parametrize(("lost", "reasons"), [(0.25, set()), (0.6, {"stalled"})])
def test_a_throw_is_a_question_if_a_hand_could_come_and_go_between_two_frames(lost, reasons):
    filming = on_felt((30, 40, 110), lens=lambda picture, t: None if 0.7 < t < 0.7 + lost else picture)
    filming.play.throw([filming.play.die(6, (200, 150), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6])]
    assert {doubt.reason for doubt in filming.throws[0].new_dice.doubts} == reasons


def test_a_die_that_was_set_down_in_a_stall_is_a_doubt_until_the_tray_is_accounted_for():
    filming = on_felt((30, 40, 110), lens=lambda picture, t: None if 1 < t < 1.8 else picture)
    play = filming.play
    play.wait(0.8)
    play.put_down(play.die(3, (500, 100), RED))
    for x, y in ((460, 130), (520, 130), (200, 430), (400, 430), (200, 430)):
        play.reach(DrawnHand(x, y), 0.4)
    play.throw([play.die(6, (200, 150), RED)])
    filming.film(1)
    assert "stalled" in {doubt.reason for doubt in filming.throws[-1].new_dice.doubts}


def test_a_short_stall_hides_the_start_of_a_throw_unless_the_camera_is_known_to_doze():
    filming = on_felt((30, 40, 110), lens=lambda picture, t: None if 2 < t < 2.55 else picture)
    filming.play.wait(1.8)
    filming.play.throw([filming.play.die(6, (200, 150), RED)])
    filming.film(1)
    assert [{doubt.reason for doubt in throw.new_dice.doubts} for throw in filming.throws] == [{"stalled"}]


def test_a_stall_over_a_still_tray_is_no_doubt_about_a_later_throw():
    filming = on_felt((30, 40, 110), lens=lambda picture, t: None if 0.5 < t < 1.7 else picture)
    filming.play.wait(3)
    filming.play.throw([filming.play.die(6, (200, 150), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6])] and filming.throws[0].reading.sure


def test_a_browsers_few_frames_of_a_still_tray_are_no_stall():
    filming = on_felt(
        (30, 40, 110), lens=lambda picture, t: None if t < 3.3 and round(15 * t) % 8 else picture
    )
    filming.play.wait(3)
    filming.play.throw([filming.play.die(6, (200, 150), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6])] and filming.throws[0].reading.sure


def test_a_die_that_is_tipped_over_as_the_light_changes_colour_is_a_question():
    def lit(picture, t):
        light = np.linspace((1, 1, 1), (0.35, 0.9, 1), 8, dtype=np.float32)[None]
        return cv2.multiply(picture, cv2.resize(light, (640, 480)), dtype=cv2.CV_8U) if t > cut else picture

    filming, cut = on_felt((120, 30, 35), lens=lit), 9
    play = filming.play
    play.throw([die := play.die(1, (540, 200), BLUE)])
    filming.film(0.6)
    cut = play.ends + 0.5
    dice = [play.die(2, (150, 120), BLUE), play.die(5, (300, 200), BLUE)]
    play.throw(dice, knocks=(die, play.die(4, (490, 185), BLUE)))
    filming.film(1)
    assert len(filming.throws) == 2
    assert "knocked" in {doubt.reason for doubt in filming.throws[1].new_dice.doubts}


@pytest.mark.thorough
def test_so_it_is_if_a_die_far_away_has_the_colour_that_it_had():
    assert [*islice(played(37012, Reader().read, nuisance="television"), 6)][-1] == (
        "throw_and_knock",
        "asked",
    )


def test_a_die_that_an_unseen_finger_pushes_far_is_no_throw():
    filming = on_felt((35, 35, 38), skin=(40, 38, 40), lens=through(nuisances.gloom))
    filming.play.throw([die := filming.play.die(3, (450, 330))])
    filming.film(0.8)
    filming.play.slide(die, (150, 220), 0.5)
    filming.play.withdraw()
    filming.film(1)
    assert [
        throw.new_dice.dice[0].face
        for throw in filming.throws
        if throw.kind == "thrown" and throw.new_dice.sure
    ] == [3]


def with_a_fan(picture, t):
    return cv2.ellipse(picture, (560, 70), (40, 8), 500 * t, 0, 360, (200, 200, 200), cv2.FILLED)


def test_two_throws_stay_two_while_something_in_the_tray_never_stops():
    filming = on_felt((30, 92, 64), lens=with_a_fan)
    for places in ({2: (150, 120), 5: (330, 100)}, {3: (200, 300)}):
        filming.play.throw([filming.play.die(face, at) for face, at in places.items()])
        filming.film(1.3)
    filming.film(2.5)
    assert filming.seen == [("thrown", [2, 5]), ("thrown", [3])]


def test_they_stay_two_though_a_die_of_the_second_stops_next_to_one_of_the_first():
    filming = on_felt((30, 92, 64), lens=with_a_fan)
    for places in ({2: (150, 120), 5: (330, 100)}, {3: (150, 195), 4: (480, 320)}):
        filming.play.throw([filming.play.die(face, at) for face, at in places.items()])
        filming.film(1.3)
    filming.film(2.5)
    assert filming.seen == [("thrown", [2, 5]), ("thrown", [3, 4])]


def test_a_light_that_changes_colour_while_a_hand_is_in_the_tray_is_no_hand_once_that_has_left():
    outcomes = [outcome for _, outcome in played(58107, Reader().read, nuisance="rainbow")]
    assert set(outcomes) == {"right", "asked"}
