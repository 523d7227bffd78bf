"""Throws that the thumbnails can't follow, or that are gone too soon."""

from dataclasses import replace
from itertools import count, islice

import cv2
import numpy as np
import pytest

from benchmarks.bench_clips import outcomes_of
from benchmarks.bench_play import played
from tests.tracking.filming import Filming, on_felt
from vision.labels import labels_under
from vision.reading.reader import Reader
from vision.reading.reading import FoundDie
from vision.render.backdrop import felt
from vision.render.style import plain_style
from vision.simulation.script import RED
from vision.tracking import strays
from vision.tracking.difference import Difference
from vision.tracking.glimpse import Glimpse
from vision.tracking.landing import part_of
from vision.tracking.mark import Mark
from vision.tracking.rest import Rest
from vision.tracking.sight import Sight
from vision.tracking.survey import Noted, Survey
from vision.tracking.tracker import Tracker

PALE = plain_style((205, 205, 215), (120, 120, 160))


def reasons(throw):
    return {doubt.reason for doubt in throw.new_dice.doubts}


def test_pale_dice_in_haze_are_one_throw_though_none_was_seen_to_roll():
    filming = on_felt(
        (215, 212, 205), 10, lens=lambda picture, _: cv2.convertScaleAbs(picture, alpha=0.22, beta=110)
    )
    filming.play.throw(filming.play.dice([4, 6], PALE), straggles=0.3)
    filming.film(1)
    assert filming.seen == [("thrown", [4, 6])]


def test_a_throw_is_the_same_in_a_later_look_though_the_camera_could_not_be_followed():
    def look(face, x):
        die = Noted(FoundDie(x, 50, 10, face, 1, (0, 0, 0), ""), Mark(x, 50, 10, None, None), None, new=True)
        return Survey(None, "thrown", [die], [], [], [], [], 1, in_focus=True)

    assert look(4, 50).is_within(look(4, 53))
    assert not look(4, 50).is_within(look(5, 53))
    assert not look(4, 50).is_within(look(4, 60))


def test_a_lens_that_is_always_a_little_soft_is_not_waited_for():
    filming = on_felt((215, 212, 205), lens=lambda picture, _: cv2.GaussianBlur(picture, (0, 0), 4))
    filming.play.throw(filming.play.dice([3], RED))
    filming.film(0.7)
    assert filming.seen == [("thrown", [3])]


def test_a_camera_that_starts_before_the_last_die_has_stopped_does_not_count_it_alone():
    filming = on_felt((30, 40, 110), lens=lambda picture, t: picture if t > 1.25 else None)
    places = {2: (120, 330), 5: (200, 330), 6: (280, 330), 3: (520, 120)}
    filming.play.throw([filming.play.die(face, at, RED) for face, at in places.items()], straggles=0.35)
    filming.film(1)
    [throw] = filming.throws
    assert "stalled" in reasons(throw)


@pytest.mark.parametrize(
    ("fps", "seed", "taken", "guess"),
    [(15, 3, 3, [2, 5, 6]), (15, 2, 2, [2, 5, 6]), (8, 2, 2, [6])],
    ids=["all", "all but one", "before any look"],
)
def test_dice_that_are_swept_up_as_the_last_one_stops_are_asked_about(fps, seed, taken, guess):
    filming = Filming(
        fps, seed=seed, stage={"floor": felt(np.random.default_rng(0), 640, 480, (30, 40, 110))}
    )
    filming.play.wait(0.5)
    filming.take_out(filming.play.throw(filming.play.dice([2, 5, 6], RED))[:taken])
    filming.film(1)
    assert filming.seen == [("thrown", guess)]
    assert reasons(filming.throws[0]) == {"swept"}


def test_so_are_those_that_may_have_been_knocked_when_a_slow_camera_shows_them_only_twice():
    acts = played(80201, Reader().read, ["throw_and_snatch"], physics=True, fps=5)
    assert [outcome for _, outcome in islice(acts, 2)] == ["right", "asked"]


def test_neither_a_swept_throw_nor_one_that_follows_at_once_is_lost():
    filming = Filming(15, seed=3, stage={"floor": felt(np.random.default_rng(0), 640, 480, (30, 40, 110))})
    play = filming.play
    play.wait(0.5)
    play.pick_up(play.throw(play.dice([2, 5, 6], RED)))
    play.throw(play.dice([4], RED))
    filming.film(1)
    assert filming.seen == [("thrown", [2, 5, 6]), ("thrown", [4])]
    assert [*map(reasons, filming.throws)] == [{"swept"}, set()]


@pytest.mark.parametrize(("looks", "doubts"), [(2, {"unclear_face"}), (3, set())])
def test_what_only_the_last_look_half_saw_is_a_doubt_unless_all_looks_were_taken(monkeypatch, looks, doubts):
    def landing(rest, *arguments, landing=Rest.landing):
        plain, spinning = (last := rest.best).dice
        earlier = [replace(last, dice=[plain])] * (looks - 1)
        surveys = [*earlier, replace(last, dice=[plain, replace(spinning, doubt="unclear_face")])]
        return landing(replace(rest, surveys=surveys), *arguments)

    filming = on_felt((30, 92, 64))
    filming.film()
    monkeypatch.setattr(Rest, "landing", landing)
    filming.throw(2, 5)
    assert [*map(reasons, filming.throws)] == [doubts]


def test_the_corner_of_a_die_of_another_colour_is_asked_about():
    filming = on_felt((30, 92, 64))
    play = filming.play
    play.throw([play.die(4, (300, 200)), play.die(2, (-0.2 * play.stage.edge, 200), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [4])]
    assert reasons(filming.throws[0]) == {"maybe_a_die"}


def without_a_6(reading):
    return part_of(reading, [at for at, die in enumerate(reading.dice) if die.face != 6])


def blind_to_a_6(monkeypatch, *, for_looks):
    """As in gloom, where the thumbnails don't show that die either."""
    filming = on_felt((30, 92, 64))
    filming.film()
    looks, read = count(), Tracker._reading

    def reading(*arguments):
        whole = read(*arguments)
        return without_a_6(whole) if len(whole.dice) > 1 and next(looks) < for_looks else whole

    monkeypatch.setattr(Tracker, "_reading", reading)
    monkeypatch.setattr(strays, "strays_in", lambda *_: ())
    return filming


def test_a_patch_that_no_die_explains_gets_another_look(monkeypatch):
    filming = blind_to_a_6(monkeypatch, for_looks=1)
    filming.throw(2, 6)
    assert filming.seen == [("thrown", [2, 6])]


@pytest.mark.parametrize(("seconds", "asked"), [(0, [("thrown", [6])]), (6, [])])
def test_a_die_that_is_first_read_soon_after_its_throw_is_asked_about(monkeypatch, seconds, asked):
    filming = blind_to_a_6(monkeypatch, for_looks=3)
    filming.throw(2, 6)
    filming.play.wait(seconds)
    filming.play.hover((600, 460), 0.3)
    filming.play.withdraw()
    filming.film(1)
    assert filming.seen == [("thrown", [2]), *asked]
    assert [*map(reasons, filming.throws)] == [set()] + [{"late"}] * len(asked)


def test_one_that_lay_there_unread_before_the_throw_is_not(monkeypatch):
    filming = on_felt((30, 92, 64))
    filming.lay(filming.dice(6))
    with monkeypatch.context() as patch:
        read = Tracker._reading
        patch.setattr(Tracker, "_reading", lambda *given: without_a_6(read(*given)))
        filming.throw(2)
    filming.play.hover((600, 460), 0.3)
    filming.play.withdraw()
    filming.film(1)
    assert filming.seen == [("thrown", [2])]


def test_the_floor_that_a_shadow_has_left_is_no_hand_though_dice_touch_it():
    floor = np.full((480, 640, 3), (150, 190, 40), np.uint8)
    shadow = cv2.GaussianBlur(cv2.circle(np.ones((480, 640)), (640, 0), 260, 0.5, cv2.FILLED), (0, 0), 6)
    with_dice = floor.copy()
    for x, y in (385, 110), (355, 135), (325, 160):
        with_dice[y - 16 : y + 16, x - 16 : x + 16] = 30, 30, 160
    now, then = (Sight.of(Glimpse.of(each, 0)) for each in (with_dice, np.uint8(floor * shadow[..., None])))
    assert not Difference(now, then).reaching_in(2 * 32 * now.scale)[0].any()


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("clip", "among", "take", "outcomes"),
    [
        pytest.param(2, "gloom", 106, {"right", "asked"}, id="a green die in gloom"),
        pytest.param(2, "warm_lamp", 2, {"right", "asked"}, id="and under a warm lamp"),
        pytest.param(2, "haze", 105, {"right"}, id="a die tumbles at the rim in haze"),
        pytest.param(3, "gloom", 113, {"right", "asked"}, id="the first look misses a green die"),
        pytest.param(1, "cropping", 305, {"asked"}, id="a corner under a drifting camera"),
        pytest.param(1, "cropping", 404, {"asked"}, id="a die where the camera has only just turned"),
        pytest.param(5, "cropping", 421, {"asked"}, id="the odd die's corner, where it has partly turned"),
        pytest.param(3, "nothing", 504, {"right"}, id="a carpet's grain is no corner"),
        pytest.param(4, "nothing", 114, {"right"}, id="long shadows are no finger"),
    ],
)
def test_real_throws(real_data, clip, among, take, outcomes):
    [(folder, labels)] = labels_under(real_data / "hard" / "clips", clips=True).items()
    [outcome] = outcomes_of(folder, labels.clips[clip - 1], among, take, Reader().read)
    assert outcome in outcomes


@pytest.mark.parametrize(
    ("clip", "take"),
    [
        pytest.param(1, 404, id="where a shadow has gone"),
        pytest.param(4, 404, id="that stops last", marks=pytest.mark.thorough),
        pytest.param(1, 301, id="whose blur has skin's colour", marks=pytest.mark.thorough),
    ],
)
def test_the_corner_of_a_real_die_is_asked_about(real_data, clip, take):
    [(folder, labels)] = labels_under(real_data / "clips" / "tuia-tiradas", clips=True).items()
    assert [*outcomes_of(folder, labels.clips[clip - 1], "cropping", take, Reader().read)] == ["asked"]
