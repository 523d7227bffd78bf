import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks.bench_lessons_in_play import dice_set, play
from tests.vision.logos import leftmost, lesson, thrown, with_logos
from tests.vision.scenes import STYLES, draw
from vision.learning.lesson import SAME
from vision.learning.lessons import Lessons, doubted_faces
from vision.learning.likeness import Likeness, top_face
from vision.learning.recall import recall
from vision.pictures import load_reduced
from vision.reading.reading import Doubt, FoundDie, Reading
from vision.reading.shared_reader import SharedReader
from vision.render.markings import pip_tile
from vision.render.noise import clouds
from vision.render.scene import Placed
from vision.render.shapes import resting
from vision.render.style import plain_style

read = SharedReader().read
LOGO, ANOTHER = 6, 1


@cache
def seen(seed, face=LOGO, colour="white", **how):
    picture = thrown(np.random.default_rng(seed), with_logos(4, STYLES[colour], LOGO, ANOTHER), face, **how)
    return picture, read(picture, 56)


def taught(*answers, **more):
    """One answer for each of the first few throws of the logo."""
    throws = [seen(seed) for seed in range(len(answers))]
    return Lessons(
        lesson(number, picture, reading.dice[0], answers[number], **more)
        for number, (picture, reading) in enumerate(throws)
    )


def unasked(lessons, picture, reading):
    reading = lessons.applied(picture, reading)
    return reading.dice[leftmost(reading)].face if reading.sure else None


def test_two_answers_teach_a_logo_at_any_turn_and_change_no_other_die():
    lessons = taught(5, 5)
    for seed in range(10, 18):
        picture, before = seen(seed, beside=seed % 4 + 2)
        after, logo = lessons.applied(picture, before), leftmost(before)
        assert (before.sure, after.sure, after.dice[logo].face) == (False, True, 5)
        assert (after.dice[1 - logo].face, after.dice[1 - logo].learnt) == (seed % 4 + 2, False)


@pytest.mark.parametrize(
    "how",
    [{"face": ANOTHER}, {"colour": "yellow"}, {"colour": "black"}, {"tipped": 45, "beside": 3}],
    ids=str,
)
def test_what_isnt_the_taught_face_lying_flat_is_still_asked_about(how):
    picture, reading = seen(20, **how)
    assert taught(5, 5).applied(picture, reading).doubts == reading.doubts != ()


@pytest.mark.parametrize(
    ("answers", "face"),
    [
        ((5,), None),
        ((5, 2), None),
        ((2, 5, 5), None),
        ((2, 5, 5, 5), 5),
        ((5, 5, 2), None),
        ((5, 5, 2, 2), None),
        ((5, 5, 2, 2, 2, 2, 2), 2),
    ],
    ids=str,
)
def test_answers_must_agree_and_far_outnumber_those_that_dont(answers, face):
    assert unasked(taught(*answers), *seen(30)) == face


def test_one_answer_is_the_next_guess_and_one_label_is_enough():
    assert taught(5).applied(*seen(30)).dice[0].face == 5
    assert unasked(taught(5, labelled=True), *seen(30)) == 5
    assert unasked(taught(5, 2, labelled=True), *seen(30)) is None


def test_only_a_doubt_about_the_face_of_that_kind_of_die_is_settled():
    picture, reading = seen(30)
    (die,), lessons = reading.dice, taught(5, 5)
    for reason in ("cocked", "stacked", "cut_off", "six_or_nine", "other_kind", "too_small"):
        doubted = replace(reading, doubts=(*reading.doubts, Doubt(reason, die.x, die.y, 0)))
        assert (lessons.applied(picture, doubted), doubted_faces(doubted, picture)) == (doubted, [])
    for other in (replace(die, sides=12), replace(die, lean=(0, 0.6)), replace(die, size=20)):
        assert unasked(lessons, picture, replace(reading, dice=(other,))) is None
    as_fate = replace(reading, dice=(replace(die, sides="F", face=0),))
    assert (lessons.applied(picture, as_fate).dice[0].sides, lessons.applied(picture, as_fate, ["F"])) == (
        6,
        as_fate,
    )


def test_a_taught_logo_that_passes_for_a_face_is_asked_about_and_never_overruled():
    picture, reading = seen(30)
    lessons = taught(5, 5)
    taken_for = lessons.all[0].read_as[1]
    plain = Reading((replace(reading.dice[0], face=taken_for, confidence=0.99),))
    after = lessons.applied(picture, plain)
    assert (after.dice[0].face, after.dice[0].either) == (taken_for, (taken_for, 5))
    assert [doubt.reason for doubt in after.doubts] == ["misread_before"]
    picture, pips = seen(31, face=3)
    unlike_it = Reading((replace(pips.dice[0], face=taken_for),))
    assert lessons.applied(picture, unlike_it) == unlike_it


def test_answers_dont_overrule_a_face_that_the_reader_half_believes_in_but_a_label_does():
    picture, reading = seen(30)
    disputed = replace(reading, dice=(replace(reading.dice[0], face=3, confidence=0.56),))
    assert unasked(taught(5, 5), picture, disputed) is None
    assert unasked(taught(5, labelled=True), picture, disputed) == 5


def test_a_1_behind_which_the_logo_shows_through_is_not_the_logo():
    rng = np.random.default_rng([54004, 2])
    counts = play(rng, SharedReader(), *dice_set(rng, "d6 with a logo"))
    assert counts.keys() == {"asked", "settled by lessons"}


def test_a_face_that_was_merely_hard_to_see_only_bears_out_the_readers_own_guess():
    picture, reading = seen(31, face=3)

    def doubted(guess):
        die = replace(reading.dice[0], face=guess, confidence=0.6)
        return Reading((die,), doubts=(Doubt("unclear_face", die.x, die.y, 0),))

    lessons = Lessons(lesson(number, picture, doubted(3).dice[0], 3) for number in range(2))
    assert unasked(lessons, picture, doubted(3)) == 3
    assert lessons.applied(picture, doubted(5)) == doubted(5)
    assert [is_learnt for _, is_learnt in lessons.faces] == [True]
    assert Lessons(lessons.all[:1]).faces == []


def test_faces_that_share_a_swirl_arent_taken_for_each_other():
    """As in a die cut through marbled plastic, whose pips stand out less than its pattern."""
    swirl = clouds(np.random.default_rng(1), (96, 96), 14)[..., None]

    def top(face, confidence):
        pips = pip_tile(face, 0.15, 0.5)[..., :1]
        body = 120 + 50 * cv2.resize(swirl, pips.shape[:2])[..., None]
        picture = np.pad(
            (body + 60 * pips).clip(0, 255).astype(np.uint8).repeat(3, 2), ((20, 20), (20, 20), (0, 0))
        )
        middle = len(picture) / 2
        return picture, FoundDie(middle, middle, len(pips), face, confidence, (0, 0, 0), "grey")

    lessons = [lesson(number, *top(4, 0.3), 4) for number in (2, 1)]
    assert Likeness(top_face(*top(5, 0.3))).resemblance(lessons[0].likeness) > SAME
    recalled = [recall(Likeness(top_face(*top(face, 0.3))), (6, face), 0.3, lessons) for face in (4, 5)]
    assert (recalled[0].sure, recalled[1]) == (True, None)


def test_a_d20s_small_marks_must_match_in_their_detail():
    d20 = plain_style((238, 236, 228), (22, 22, 24), sides=20)

    def lying(face, turn):
        picture = draw([Placed(d20, 60, 60, 50, resting(face, turn, d20.shape))], width=120, height=120)
        return picture, FoundDie(60, 60, 65, 1, 0.2, (238, 236, 228), "white", sides=20)

    def recalled(taught, **more):
        lessons = [lesson(turn, *lying(18, turn), taught, **more) for turn in (5, 3)]
        faces = {face: Likeness(top_face(*lying(face, 4))) for face in (18, 16, 13, 10)}
        return [face for face, top in faces.items() if recall(top, (20, 1), 0.2, lessons)]

    assert (recalled(20), recalled(18, labelled=True), recalled(18)) == ([18], [18], [])


@pytest.mark.skipif("DICETRAY_REAL_DATA" not in os.environ, reason="needs real photos")
def test_real_logos():
    def photo(number):
        folder = Path(os.environ["DICETRAY_REAL_DATA"], "hard/photos/sevcav-emblems")
        picture = load_reduced(folder / f"{number:03}.jpg")[0]
        return picture, read(picture)

    photos = {number: photo(number) for number in range(7, 17)}
    logo = Lessons(lesson(n, photos[n][0], photos[n][1].dice[0], 6) for n in (7, 8))
    assert [unasked(logo, *photos[n]) for n in range(9, 17)] == [6] * 3 + [None] * 5
    # The cream dice's five emblems all lie in the same spiked ring.
    for n in range(12, 17):
        emblem = Lessons([lesson(1, photos[n][0], photos[n][1].dice[0], 1, labelled=True)])
        assert [other for other in range(12, 17) if unasked(emblem, *photos[other])] == [n]
