"""A webcam app that loses its phone goes on giving the last picture."""

import cv2
import pytest

from table.errors import NotNow
from table.rig.watcher import FROZEN
from tests.tracking.filming import on_felt
from vision.simulation import stage
from vision.simulation.script import RED

NAVY = 30, 40, 110


def repeating(is_repeated):
    shown = []

    def lens(picture, t):
        shown[:] = shown if shown and is_repeated(t) else [picture]
        return shown[0]

    return lens


def reasons(filming):
    return [{doubt.reason for doubt in throw.new_dice.doubts} for throw in filming.throws]


def test_a_die_that_is_set_down_during_a_freeze_is_a_question():
    filming = on_felt(NAVY, lens=repeating(lambda t: 1.2 < t < 2.6))
    filming.play.wait(1)
    filming.play.put_down(filming.play.die(3, (400, 300), RED))
    filming.play.withdraw()
    assert filming.play.ends < 2.6
    filming.film(3.4 - filming.play.ends)
    assert reasons(filming) == [{"stalled"}]


@pytest.mark.parametrize("before_the_end", [0.15, 0.22, 0.3])
def test_a_frozen_picture_of_rolling_dice_is_no_throw(before_the_end):
    filming = on_felt(NAVY, lens=repeating(lambda t: 0 < t - begins < 1.2))
    filming.play.wait(1)
    filming.play.throw(filming.dice(2, 5, 6))
    begins = filming.play.ends - before_the_end
    filming.film(2)
    assert filming.seen == [("thrown", [2, 5, 6])]
    assert filming.throws[0].t > begins + 1.2


def test_a_freeze_is_noticed_though_the_exposure_has_just_changed():
    freezing = repeating(lambda t: t > 1.21)
    filming = on_felt(NAVY, lens=lambda picture, t: freezing(cv2.add(picture, (8 * (t > 1.15),) * 3), t))
    filming.film(3)
    assert filming.faults == [FROZEN]


def test_a_long_freeze_is_a_fault_in_which_the_tray_cannot_be_read():
    filming = on_felt(NAVY, lens=repeating(lambda t: 1.2 < t < 3.5))
    filming.lay(filming.dice(4))
    filming.film(3)
    assert filming.faults == [FROZEN]
    with pytest.raises(NotNow, match="frozen"):
        filming.watcher.read_now()
    filming.film(0.5)
    assert filming.faults == [FROZEN, None]
    filming.watcher.read_now()
    filming.watcher.catch_up()
    assert filming.throws[-1].kind == "asked"


def test_a_webcam_that_repeats_every_picture_has_not_frozen():
    filming = on_felt(NAVY, 30, lens=repeating(lambda t: round(30 * t) % 3))
    filming.play.wait(2)
    filming.play.throw(filming.dice(2, 5, 6))
    filming.film(0.8)
    assert filming.seen == [("thrown", [2, 5, 6])] and reasons(filming) == [set()]


def test_nor_has_a_stream_whose_codec_leaves_a_still_picture_as_it_is():
    shown = []

    def encoded(picture, t):
        """Only what changes by more than noise is sent."""
        if shown:
            sent = cv2.dilate(cv2.inRange(cv2.absdiff(picture, shown[0]).max(2), 8 * stage.NOISE, 255), None)
            picture = cv2.copyTo(picture, sent, shown[0].copy())
        shown[:] = [picture]
        return picture

    filming = on_felt(NAVY, lens=encoded)
    filming.play.wait(2)
    filming.play.throw(filming.dice(1, 2, 3, 4, 5, 6, 6, 6))
    filming.film(2)
    assert filming.seen == [("thrown", [1, 2, 3, 4, 5, 6, 6, 6])] and reasons(filming) == [set()]
