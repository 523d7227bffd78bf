"""Cameras, trays and readers that are less than perfect."""

import math
from dataclasses import replace
from itertools import count

import cv2
import numpy as np
import pytest

from tests.tracking.filming import Filming
from vision.reading.reader import Reader
from vision.reading.reading import Doubt, Reading
from vision.render.backdrop import felt
from vision.render.shapes import resting, turned
from vision.render.style import plain_style
from vision.simulation.hand import DrawnHand
from vision.simulation.script import RED
from vision.simulation.stage import Moment
from vision.tracking import strays
from vision.tracking.expected import Expected
from vision.tracking.landing import part_of
from vision.tracking.tracker import Tracker

LEFT_HALF = [(0, 0), (0.6, 0), (0.6, 1), (0, 1)]


class Spy:
    """The real reader. `spoil` may alter its nth reading of any dice."""

    def __init__(self, spoil=lambda reading, nth: reading):
        self.sizes, self._spoil, self._nth, self._reader = [], spoil, count(), Reader()

    def __call__(self, picture, die_size):
        self.sizes.append(die_size)
        reading = self._reader.read(picture, die_size)
        return self._spoil(reading, next(self._nth)) if reading.dice else reading


def doubted(reading):
    return replace(reading, doubts=(Doubt("unclear_face", reading.dice[0].x, reading.dice[0].y, 0),))


def misread(reading, confidence=0.99):
    first, *rest = reading.dice
    return replace(reading, dice=(replace(first, face=first.face % 6 + 1, confidence=confidence), *rest))


def missed(reading):
    return Reading(reading.dice[1:])


def throw_and_explode(filming):
    *_, red = filming.throw(3, 4, red=6)
    filming.play.pick_up([red])
    filming.take_out(filming.throw(red=6))
    filming.film()
    assert filming.seen == [("thrown", [3, 4, 6]), ("thrown", [6])]


def test_dice_are_read_once_and_before_the_frame_that_completes_the_throw():
    filming, spy = Filming(30), Spy()
    tracker, readings = Tracker(spy), []
    filming.play.wait(0.4)
    filming.play.throw(filming.dice(2, 5))
    at_rest = filming.play.ends
    filming.play.wait(0.5)
    for picture, t in filming.play.frames():
        before = len(spy.sizes)
        landing = tracker.see(picture, t)
        if t > at_rest - 0.05 and (landing or len(spy.sizes) > before):
            readings.append((len(spy.sizes) - before, bool(landing)))
    assert readings == [(1, False), (0, True)]


def test_a_quiet_tray_is_never_read_again():
    filming = Filming(read=(spy := Spy()))
    filming.throw(2, 5)
    readings = len(spy.sizes)
    filming.film(6)
    assert len(spy.sizes) == readings


@pytest.mark.parametrize(
    "colour",
    [(170, 125, 85), pytest.param((150, 150, 150), marks=pytest.mark.thorough), (25, 25, 30)],
    ids=["wood", "grey", "black"],
)
def test_any_floor(colour):
    throw_and_explode(Filming(stage={"floor": felt(np.random.default_rng(0), 640, 480, colour)}))


@pytest.mark.parametrize(
    "skin", [(96, 62, 44), pytest.param((236, 200, 184), marks=pytest.mark.thorough)], ids=["dark", "pale"]
)
def test_any_hand(skin):
    throw_and_explode(Filming(stage={"skin": skin}))


@pytest.mark.parametrize("skin", [(208, 158, 128), (110, 75, 52)], ids=["lighter", "darker"])
def test_a_hand_of_the_floors_own_hue_shows_dice_and_sets_one_down(skin):
    filming = Filming(stage={"floor": felt(np.random.default_rng(0), 640, 480, (170, 125, 85)), "skin": skin})
    filming.play.wait(0.3)
    filming.play.hover((320, 260), 0.5, showing=[6, 6, 6])
    filming.play.withdraw()
    filming.play.put_down(filming.play.die(2, (300, 200)))
    filming.play.wait(0.7)
    filming.play.withdraw()
    filming.film(0.7)
    assert filming.seen == [("moved", [2])]


def test_a_wobbling_camera():
    def wobble(picture, t):
        shift = np.array([[1, 0, 4 * math.sin(7 * t) + 2 * t], [0, 1, 3 * math.cos(5 * t)]])
        return cv2.warpAffine(picture, shift, (640, 480), borderMode=cv2.BORDER_REPLICATE)

    throw_and_explode(Filming(lens=wobble))


def test_heavy_compression_on_a_dark_floor_is_not_dice_rolling():
    def compressed(picture, t):
        return cv2.imdecode(
            cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 12])[1], cv2.IMREAD_COLOR
        )

    filming = Filming(
        stage={"floor": felt(np.random.default_rng(0), 640, 480, (70, 50, 30))}, lens=compressed
    )
    filming.throw(2, 5)
    assert filming.seen == [("thrown", [2, 5])]


def test_a_die_that_the_camera_turns_to_as_a_throw_ends_is_part_of_it():
    floor = cv2.resize(np.random.default_rng(0).integers(70, 130, (60, 80, 1), np.uint8), (640, 480))

    def pan(picture, t):
        top = round(np.interp(t, (at_rest - 0.1, at_rest + 0.2), (100, 10)))
        return picture[top : top + 370]

    filming = Filming(30, stage={"floor": cv2.merge([floor] * 3)}, lens=pan)
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(2, (200, 250)), filming.play.die(5, (400, 60))])
    at_rest = filming.play.ends - 0.2
    filming.film(0.8)
    assert filming.seen == [("thrown", [2, 5])]


def test_swinging_exposure_and_white_balance():
    def swing(picture, t):
        return cv2.transform(
            picture, np.diag([1 + 0.15 * math.sin(3 * t), 1, 1]) * (0.8 + 0.3 * math.sin(5 * t))
        )

    throw_and_explode(Filming(lens=swing))


def test_a_very_noisy_camera():
    noise = np.random.default_rng(0).integers(-16, 17, (640, 640, 3), np.int8)
    filming = Filming(
        lens=lambda picture, t: cv2.add(picture, noise[round(t * 70) % 160 :][:480], dtype=cv2.CV_8U)
    )
    filming.throw(red=5)
    assert filming.seen == [("thrown", [5])]


def test_a_webcam_that_repeats_each_frame_four_times():
    shown = {}
    throw_and_explode(Filming(30, lens=lambda picture, t: shown.setdefault(round(t * 30) // 4, picture)))


def test_dice_that_show_as_the_camera_wakes_were_not_thrown():
    def waking(picture, t):
        return cv2.convertScaleAbs(
            cv2.GaussianBlur(picture, (0, 0), max(0.1, 5 - 8 * t)), alpha=min(1, 2 * t)
        )

    filming = Filming(lens=waking)
    filming.lay(filming.dice(6, 6, red=6))
    filming.film(1.5)
    assert "thrown" not in dict(filming.seen)


def test_a_hand_in_view_from_the_first_frame():
    filming = Filming()
    filming.play.now = replace(filming.play.now, hand=DrawnHand(320, 400))
    filming.play.throw(filming.dice(2, 5, red=4))
    filming.film()
    assert filming.seen == [("thrown", [2, 4, 5])]


def test_dice_under_a_hand_that_rests_there_are_remembered():
    filming = Filming()
    dice = filming.throw(2, 5, red=4)
    filming.play.reach(filming.play.over(dice[0]))
    filming.play.wait(6)
    filming.play.withdraw()
    filming.film(1)
    assert filming.seen == [("thrown", [2, 4, 5])]


def test_a_hand_or_a_sheet_that_fills_the_picture_doubles_no_throw_and_makes_none():
    def sheet(picture, t):
        return np.full_like(picture, (190, 215, 230)) if covered < t < covered + 0.7 else picture

    covered, filming = math.inf, Filming(stage={"edge": 72}, lens=sheet)
    play = filming.play
    play.wait(0.3)
    play.throw([play.die(2, (140, 330)), play.die(3, (400, 130))])
    play.wait(0.5)
    covered = play.ends
    play.wait(1.2)
    play.reach(DrawnHand(320, 300, spread=1))
    play.wait(0.8)
    filming.lay([*play.now.lying, play.die(6, (330, 300))])
    play.withdraw()
    filming.film()
    assert filming.seen == [("thrown", [2, 3]), ("moved", [6])]


def test_a_throw_is_kept_when_the_hand_that_never_left_takes_it_away():
    filming = Filming()
    dice = [filming.play.die(face, (x, 90)) for face, x in ((2, 90), (5, 200))]
    filming.play.wait(0.3)
    filming.play.throw(dice, stays=DrawnHand(500, 280))
    filming.play.wait(0.5)
    filming.play.pick_up(dice)
    filming.film(0.6)
    assert filming.seen == [("thrown", [2, 5])]


def test_a_die_knocked_far_among_its_like_is_a_doubt():
    filming = Filming()
    struck = filming.play.die(3, (320, 240))
    filming.lay([struck])
    filming.film()
    filming.play.throw([filming.play.die(5, (170, 120))], knocks=(struck, filming.play.die(1, (480, 110))))
    filming.film(0.8)
    new = filming.throws[-1].new_dice
    assert (len(new.dice), [doubt.reason for doubt in new.doubts]) == (1, ["knocked"])


def test_dice_beside_the_outline_are_ignored_and_one_just_outside_is_a_warning():
    filming = Filming()
    filming.watcher.set_outline(LEFT_HALF)
    filming.play.wait(0.3)
    filming.play.throw(
        [filming.play.die(face, (x, 200)) for face, x in ((1, 100), (2, 250), (3, 415), (4, 560))]
    )
    filming.film()
    assert filming.seen == [("thrown", [1, 2])]
    assert [die.face for die in filming.throws[0].outside] == [3]


def test_the_die_size_is_learnt_and_smaller_dice_are_still_found():
    filming = Filming(read=(spy := Spy()), stage={"edge": 84})
    filming.take_out(filming.throw(2, 5))
    assert filming.watcher.die_size == pytest.approx(84, rel=0.15)
    filming.play.throw([replace(die, size=30) for die in filming.dice(3, 4)])
    filming.film()
    assert pytest.approx(84, rel=0.15) in spy.sizes
    assert filming.seen[1:] == [("thrown", [3, 4])]


@pytest.mark.parametrize(
    ("spoil", "sure"),
    [
        (lambda reading, nth: doubted(reading) if nth == 0 else reading, True),
        (lambda reading, nth: doubted(reading) if nth != 1 else reading, False),
        (lambda reading, nth: doubted(misread(reading)) if nth == 0 else reading, False),
        (lambda reading, nth: doubted(misread(reading, 0.5)) if nth == 0 else reading, True),
        (lambda reading, nth: doubted(misread(reading) if nth == 2 else reading), False),
    ],
    ids=[
        "one doubt in three",
        "two doubts in three",
        "another face",
        "an unlikely face",
        "the guess is a vote",
    ],
)
def test_further_frames_have_a_say_on_a_doubt(spoil, sure):
    filming = Filming(read=Spy(spoil))
    filming.throw(2, 5)
    assert filming.seen == [("thrown", [2, 5])]
    assert filming.throws[0].reading.sure is sure


@pytest.mark.parametrize("spoil", [misread, missed], ids=["misread", "missed"])
def test_a_reader_that_wavers_over_lying_dice_makes_no_throw(spoil):
    filming = Filming(read=Spy(lambda reading, nth: spoil(reading) if nth % 2 else reading))
    filming.lay([filming.play.die(2, (100, 80)), filming.play.die(5, (200, 120), RED)])
    for _ in range(3):
        filming.film()
        filming.play.hover((480, 380), 0.1)
        filming.play.withdraw()
    filming.film()
    assert filming.seen == [("lying", [2, 5])]


@pytest.mark.parametrize("faces", [(2,), (2, 5)])
def test_a_die_that_the_reader_misses_at_first_is_found_in_a_later_frame(faces):
    filming = Filming(read=Spy(lambda reading, nth: missed(reading) if nth == 0 else reading))
    filming.throw(*faces)
    assert filming.seen == [("thrown", list(faces))]


def test_a_throw_that_is_short_of_the_count_gets_a_second_look(monkeypatch):
    monkeypatch.setattr(strays, "strays_in", lambda *_: ())  # as if it had the floor's colour
    spy = Spy(lambda reading, nth: missed(reading) if nth == 0 else reading)
    filming = Filming(15, read=spy, expected=lambda: Expected(count=3))
    filming.throw(2, 5, 6)
    assert (filming.seen, filming.throws[0].reading.sure) == ([("thrown", [2, 5, 6])], True)


def test_a_die_that_the_reader_never_finds_is_a_doubt():
    filming = Filming(read=Spy(lambda reading, nth: missed(reading)))
    filming.throw(2, 5)
    assert [doubt.reason for doubt in filming.throws[0].reading.doubts] == ["maybe_a_die"]


@pytest.mark.parametrize("speckles", [0, 0.45], ids=["plain", "ornate"])
def test_a_dark_die_that_the_reader_never_finds_is_not_taken_for_the_shadow_of_another(speckles):
    black = plain_style((30, 30, 30), (150, 150, 150))
    specks = cv2.resize(np.random.default_rng(0).integers(2, size=(16, 16)).astype(np.float32), (96, 96))
    black = replace(black, body=black.body + speckles * specks[..., None], gloss=0)
    only_the_red = Spy(lambda reading, nth: Reading(tuple(d for d in reading.dice if d.colour == "red")))
    filming = Filming(
        stage={"floor": felt(np.random.default_rng(0), 640, 480, (215, 215, 215))}, read=only_the_red
    )
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(3, (250, 220), RED), filming.play.die(5, (380, 240), black)])
    filming.film(0.7)
    assert filming.seen == [("thrown", [3])]
    assert [doubt.reason for doubt in filming.throws[0].reading.doubts] == ["maybe_a_die"]


def test_a_large_die_at_the_rim_of_the_picture_is_no_hand():
    filming = Filming(stage={"edge": 110})
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(5, (300, 405))])
    filming.film(0.7)
    assert filming.seen == [("thrown", [5])]


def test_a_lone_die_that_the_reader_never_finds_is_a_doubt():
    filming = Filming(read=Spy(lambda reading, nth: missed(reading)))
    filming.throw(5)
    filming.film()
    assert filming.seen == [("thrown", [])]
    assert [(doubt.reason, doubt.die) for doubt in filming.throws[0].new_dice.doubts] == [
        ("maybe_a_die", None)
    ]


def test_an_unread_die_is_a_doubt_though_one_look_of_three_sees_nothing(monkeypatch):
    def blind_the_second_time(past, earlier, find=strays.strays_in):
        strays = list(find(past, earlier))
        return [] if strays and next(looks) == 1 else strays

    monkeypatch.setattr(strays, "strays_in", blind_the_second_time)
    filming, looks = Filming(15, read=lambda picture, size: Reading()), count()
    filming.throw(4)
    assert [[doubt.reason for doubt in throw.reading.doubts] for throw in filming.throws] == [["maybe_a_die"]]


def test_a_large_pool_swept_up_and_thrown_again_under_a_hand_loses_no_die():
    """Six of them land close to where a die with the same face lay."""
    filming = Filming(stage={"edge": 36}, expected=lambda: Expected(count=16))
    first = filming.throw(*[1, 2, 3, 4] * 4)
    near = [
        filming.play.die(face, (die.x + 9, die.y - 7))
        for face, die in zip([1, 2, 3, 4, 1, 2], first, strict=False)
    ]
    filming.play.pick_up(first)
    filming.play.throw(near + filming.play.dice([5, 6] * 5, beside=near), stays=DrawnHand(320, 640))
    filming.film(1)
    assert filming.seen[1:] == [("thrown", [1, 1, 2, 2, 3, 4, *[5] * 5, *[6] * 5])]
    assert filming.throws[1].reading.sure


def test_a_die_that_lands_square_on_another_is_a_doubt():
    filming = Filming()
    below = filming.play.die(3, (320, 200))
    filming.lay([below])
    filming.film()
    filming.play.throw([replace(filming.play.die(5, (322, 201)), lift=1)])
    filming.film(0.8)
    new = filming.throws[-1].new_dice
    assert ([die.face for die in new.dice], [doubt.reason for doubt in new.doubts]) == ([5], ["stacked"])


@pytest.mark.parametrize(("lift", "doubts"), [(1, [("stacked", 5)]), (0, [])])
def test_the_shadow_tells_a_die_that_is_thrown_flush_on_another_from_a_larger_one(lift, doubts):
    filming = Filming()
    top, *rest = (
        filming.play.die(face, at) for face, at in {5: (300, 220), 2: (150, 130), 3: (470, 330)}.items()
    )
    filming.play.wait(0.3)
    filming.play.throw([*[top] * lift, replace(top, size=1.05 * top.size, lift=lift), *rest])
    filming.film(0.8)
    new = filming.throws[0].new_dice
    assert [(doubt.reason, new.dice[doubt.die].face) for doubt in new.doubts] == doubts


def test_one_die_short_and_one_too_near_the_camera_is_a_doubt():
    filming = Filming(expected=lambda: Expected(count=4))
    higher, *rest = filming.dice(5, 2, 3)
    filming.play.wait(0.3)
    filming.play.throw([replace(higher, size=1.15 * higher.size), *rest])
    filming.film(0.8)
    new = filming.throws[0].new_dice
    assert [(doubt.reason, new.dice[doubt.die].face) for doubt in new.doubts] == [("stacked", 5)]


def test_a_lone_cocked_die_is_a_doubt_before_the_first_sure_throw_and_after_it():
    """Alone in a picture, it is a sure 3 to the reader."""
    filming = Filming()
    rotation = turned((0, 0, 1), 2.2) @ turned((1, 0, 0), math.radians(32)) @ resting(3)
    leaning = replace(filming.play.die(3, (320, 240)), rotation=rotation)
    assert Reader().read(filming.play.stage.frame(Moment((leaning,)), 0), 44).sure
    filming.play.wait(0.3)
    for dice in [leaning], filming.dice(2, 5, red=4), [leaning]:
        filming.play.throw(dice)
        filming.film(0.6)
        filming.take_out(dice)
    assert [landing.new_dice.sure for landing in filming.throws] == [False, True, False]


@pytest.mark.parametrize(("fps", "repeats", "slower"), [(8, 1, 1), (20, 1, 4), (15, 4, 4)])
def test_a_throw_with_a_straggler_is_one_throw_at_any_speed(fps, repeats, slower):
    filming, tracker = Filming(fps), Tracker(Reader().read)
    filming.play.wait(0.3)
    filming.play.throw(filming.dice(6, 6, 3), straggles=0.7)
    filming.play.wait(0.6)
    seen = [
        tracker.see(picture, (t + again / fps / repeats) * slower)
        for picture, t in filming.play.frames()
        for again in range(repeats)
    ]
    assert [sorted(die.face for die in each.new_dice.dice) for each in seen if each] == [[3, 6, 6]]


def test_two_frames_a_second_cant_show_that_dice_were_thrown():
    filming = Filming(2)
    filming.film()
    filming.throw(2, 5)
    filming.film(2)
    assert filming.seen == [("thrown", [2, 5])]
    assert {doubt.reason for doubt in filming.throws[0].reading.doubts} == {"stalled"}


def test_a_die_that_a_hand_hides_for_too_long_is_a_doubt_when_it_shows():
    filming = Filming()
    dice = [filming.play.die(2, (90, 90)), filming.play.die(5, (480, 300))]
    filming.play.wait(0.3)
    filming.play.throw(dice, stays=filming.play.over(dice[1]))
    filming.play.wait(1.5)
    filming.play.withdraw()
    filming.film()
    assert filming.seen == [("thrown", [2]), ("thrown", [5])]
    assert [doubt.reason for doubt in filming.throws[1].new_dice.doubts] == ["placed"]


def test_clutter_that_lay_there_before_is_no_doubt():
    filming = Filming(
        read=Spy(lambda reading, nth: replace(reading, doubts=(Doubt("maybe_a_die", 12, 240, None),)))
    )
    filming.throw(2, 5)
    assert filming.throws[0].reading.sure


def test_an_earlier_die_that_shows_an_emblem_still_counts_among_those_that_lie_there():
    def with_emblems(reading, nth):
        sixes = (Doubt("no_plain_face", d.x, d.y, at) for at, d in enumerate(reading.dice) if d.face == 6)
        return replace(reading, doubts=tuple(sixes))

    filming = Filming(read=Spy(with_emblems))
    filming.throw(6, 2)
    filming.film(0.5)
    filming.throw(3)
    assert (len(filming.throws[1].reading.dice), filming.throws[1].lying) == (2, 2)


@pytest.mark.parametrize(("wanted", "sure"), [(None, False), (2, True), (3, False)])
def test_the_expected_count_settles_a_close_case(wanted, sure):
    def half_believed(reading, nth):
        first, *rest = reading.dice
        doubt = Doubt("maybe_no_die", first.x, first.y, 0)
        return replace(reading, dice=(replace(first, confidence=0.7), *rest), doubts=(doubt,))

    filming = Filming(read=Spy(half_believed), expected=lambda: Expected(count=wanted))
    filming.throw(2, 5)
    filming.film(0.3)
    assert (filming.seen, filming.throws[0].reading.sure) == ([("thrown", [2, 5])], sure)


@pytest.mark.parametrize(("wanted", "lean", "sure"), [(2, 0, True), (3, 0, False), (2, 0.7, False)])
def test_with_all_the_dice_in_sight_a_flat_one_lies_on_no_other(wanted, lean, sure):
    def stacked(reading, nth):
        first, *rest = reading.dice
        dice = replace(first, lean=(first.lean[0], first.lean[1] - lean)), *rest
        return replace(reading, dice=dice, doubts=(Doubt("stacked", first.x, first.y, 0),))

    filming = Filming(read=Spy(stacked), expected=lambda: Expected(count=wanted))
    filming.throw(2, 5)
    assert filming.throws[0].reading.sure is sure


@pytest.mark.parametrize("wanted", [1, 3])
def test_the_expected_count_neither_drops_nor_invents_a_plain_die(wanted):
    filming = Filming(expected=lambda: Expected(count=wanted))
    filming.throw(2, 5)
    filming.film(0.3)
    assert (filming.seen, filming.throws[0].reading.sure) == ([("thrown", [2, 5])], True)


def test_dice_shaken_under_a_hand_are_all_asked_about_though_most_keep_their_faces():
    filming = Filming()
    play = filming.play
    dice = [play.die(face, (x, y)) for face, x, y in ((2, 290, 200), (5, 345, 205), (4, 315, 255))]
    filming.lay(dice)
    filming.film()
    for faces, left in ((2, 5, 1), 0), ((2, 5, 1), 190):
        play.reach(DrawnHand(dice[2].x, 220, spread=0.6))
        filming.lay([])
        play.reach(DrawnHand(320 - left, 225, spread=0.6), 0.4)
        filming.lay(dice := [play.die(f, (d.x - left + 8, d.y)) for f, d in zip(faces, dice, strict=True)])
        play.withdraw()
        filming.film()
    assert filming.seen[1:] == [("moved", [1, 2, 5])] * 2


@pytest.mark.parametrize(("empty_for", "throws"), [(0.2, [4]), (1, [4, 4])])
def test_cut_footage_gives_no_part_of_a_throw_and_a_few_stale_frames_no_second_one(empty_for, throws):
    filming, tracker = Filming(15), Tracker(Reader().read)
    filming.play.wait(0.3)
    dice = filming.dice(2, 5, 3, 6)
    for lying, seconds in ((), 0.1), (dice, 0.6), ((), empty_for), (dice[:2], 0.2), (dice, 0.9):
        filming.lay(lying)
        filming.play.wait(seconds)
    landings = filter(None, (tracker.see(*frame) for frame in filming.play.frames()))
    assert [len(each.new) for each in landings] == throws


def test_a_lying_die_that_the_blur_of_a_throw_passes_over_is_no_part_of_it():
    def blurred_over(picture, t):
        if at_rest - 0.35 < t < at_rest - 0.15:
            picture = picture.copy()
            picture[60:140, 480:560] = cv2.medianBlur(picture, 151)[60:140, 480:560]
        return picture

    filming, at_rest = Filming(15, lens=blurred_over), math.inf
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(5, (520, 100))])
    filming.film(1.2)
    filming.play.throw([filming.play.die(face, (x, 300)) for face, x in ((2, 150), (3, 260))])
    at_rest = filming.play.ends
    filming.film(0.8)
    assert filming.seen == [("thrown", [5]), ("thrown", [2, 3])]


def test_a_die_that_jumps_out_of_a_tray_with_no_outline_is_a_doubt():
    floor = felt(np.random.default_rng(0), 640, 480, (170, 125, 85))
    floor[30:450, 30:470] = felt(np.random.default_rng(1), 440, 420, (30, 92, 64))
    filming = Filming(stage={"floor": floor})
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(face, (x, 200)) for face, x in ((1, 60), (2, 445), (3, 560))])
    filming.film(0.7)
    new = filming.throws[0].new_dice
    assert [(doubt.reason, new.dice[doubt.die].face) for doubt in new.doubts] == [("off_the_tray", 3)]


def test_a_shake_that_smears_fours_into_sixes_as_they_land_is_waited_out():
    def shaken(picture, t):
        return cv2.blur(picture, (1, 17)) if at_rest - 0.3 < t < at_rest + 0.15 else picture

    filming = Filming(20, lens=shaken)
    filming.play.wait(0.3)
    filming.play.throw([replace(die, rotation=resting(4)) for die in filming.dice(4, 4)])
    at_rest = filming.play.ends
    filming.film(0.8)
    assert filming.seen == [("thrown", [4, 4])]


def test_a_dark_die_in_strong_coloured_light_is_read_or_asked_about():
    filming = Filming(stage={"floor": felt(np.random.default_rng(0), 640, 480, (25, 25, 30))})
    filming.play.light((1.6, 0.15, 0.15))
    dark = filming.play.dice([3], plain_style((20, 30, 70), (22, 150, 220)))
    filming.play.wait(0.3)
    filming.play.throw(dark + filming.play.dice([5], beside=dark))
    filming.film(0.8)
    assert filming.seen == [("thrown", [3, 5])] or not filming.throws[0].reading.sure


def test_a_die_that_was_read_before_a_straggler_came_is_a_doubt_when_later_looks_lose_it():
    floor, reader, looks = (30, 92, 64), Reader(), []

    def read(picture, size):
        reading = reader.read(picture, size)
        looks.extend(die for die in reading.dice if die.face == 2)
        return part_of(
            reading, [at for at, die in enumerate(reading.dice) if die.face != 2 or die is looks[0]]
        )

    filming = Filming(15, stage={"floor": felt(np.random.default_rng(0), 640, 480, floor)}, read=read)
    play = filming.play
    play.wait(0.3)
    play.throw([play.die(2, (200, 200), plain_style((26, 80, 56), (10, 36, 26)))])
    play.wait(0.14)
    play.now = replace(play.now, lying=(*play.now.lying, play.die(5, (300, 260))))
    filming.film(1)
    [throw] = filming.throws
    assert [doubt.reason for doubt in throw.new_dice.doubts] == ["maybe_a_die"]
