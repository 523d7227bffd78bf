"""A quick seeded part of `benchmarks.bench_throws`: photos made into throws, under every condition."""

from pathlib import Path

import pytest

from benchmarks.bench_throws import judged, photos, staged, watched
from vision.reading.reader import Reader
from vision.simulation.conditions import CONDITIONS

PICTURES = Path(__file__).parents[2] / "fixtures" / "pictures"


@pytest.fixture(scope="module")
def read():
    return Reader().read


def outcome(name, photo, condition, read):
    footage = staged(name, photo, condition)
    return judged(footage, watched(footage, read))


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_rendered_picture_is_one_sure_throw(condition, read):
    name, photo = next(each for each in photos(PICTURES) if len(each[1].dice) >= 5)
    result = outcome(name, photo, condition, read)
    assert (result.right, result.asked) == (True, False)


@pytest.mark.parametrize(("rounds", "right"), [(1, 11), pytest.param(2, 24, marks=pytest.mark.thorough)])
def test_real_photos_are_one_throw_and_never_wrong_yet_sure(real_data, read, rounds, right):
    sample = zip(photos(real_data / "photos" / "check", every=6), [*CONDITIONS] * rounds, strict=False)
    results = [outcome(name, photo, condition, read) for (name, photo), condition in sample]
    assert not any(result.wrong_yet_sure or result.missed for result in results)
    assert sum(result.right for result in results) >= right <= len(results)


@pytest.mark.thorough
def test_an_earlier_die_that_one_look_misses_has_not_rolled_to_where_the_new_one_lies(real_data, read):
    name = "rune55-felt-trays/002.jpg"
    photo = next(photo for each, photo in photos(real_data / "photos" / "check") if each == name)
    assert outcome(name, photo, "earlier_dice", read).right


@pytest.mark.thorough
def test_what_lay_at_the_rim_before_the_throw_is_no_corner_of_a_die(real_data, read):
    name = "matteop/014.jpg"
    photo = next(photo for each, photo in photos(real_data / "photos" / "check") if each == name)
    assert not outcome(name, photo, "drift", read).asked


@pytest.mark.thorough
def test_a_trayful_of_ivory_dice_is_no_hand_however_few_frames_show_them_fly(real_data, read):
    name = "wachuuu/002.jpg"
    photo = next(photo for each, photo in photos(real_data / "photos" / "check") if each == name)
    footage = staged(name, photo, "plain", seed=2)
    footage.times = [index / 5 for index in range(15)]
    assert judged(footage, watched(footage, read)).right


@pytest.mark.parametrize(
    "name",
    ["lk0103/007.jpg", "chenxiao/001.jpg", "rune55-felt-trays/021.jpg"],
    ids=["looks like the striped floor", "is cut up by the stripes", "is a muddle to one look"],
)
def test_a_die_under_blinds_is_asked_about_if_it(real_data, read, name):
    photo = next(photo for each, photo in photos(real_data / "photos" / "check") if each == name)
    result = outcome(name, photo, "blinds", read)
    assert result.right or result.asked


@pytest.mark.parametrize("name", ["abais/001.jpg", "jimthompson/001.jpg", "matteop/001.jpg"])
def test_a_die_that_the_near_wall_half_hides_is_asked_about(real_data, read, name):
    photo = next(photo for each, photo in photos(real_data / "photos" / "check") if each == name)
    assert outcome(name, photo, "near_wall", read).asked
