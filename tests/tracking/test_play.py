"""A seeded part of the benchmark of random play, and what it has found."""

import math
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from benchmarks import bench_evening
from benchmarks.bench_play import COLOURS, any_tray, played
from tests.tracking.filming import Filming, on_felt, with_a_die_thrown
from vision.reading.reader import Reader
from vision.reading.shared_reader import SharedReader
from vision.render.shapes import turned
from vision.render.style import plain_style
from vision.simulation.acts import ACTS, pick_up, showing
from vision.simulation.hand import DrawnHand
from vision.simulation.rolling import Rolling
from vision.simulation.script import RED, WHITE
from vision.tracking.tracker import Tracker

BLACK = plain_style((30, 30, 34), (240, 240, 240))


THEIR_ACTS = list(ACTS)[:16]  # a seed draws from these, so later ones leave these trays as they are
BRUSHING = ["brush", "brush", "throw_one_again", "sweep_and_throw", "brush_and_throw"]
TRAYS = {
    832: "a die is uncovered while the others are swept up",
    849: "a hand of the floor's colour sets a die down",
    1028: "a die that was hidden slides with a bump",
    5031: "dice are shoved aside",
    5075: "dice are shoved aside just before a throw",
    5160: "the hand that threw stays over an earlier die",
    5181: "a finger pushes a die aside just before a throw",
}


@pytest.mark.thorough
@pytest.mark.parametrize("seed", [2, *(pytest.param(seed, id=what) for seed, what in TRAYS.items())])
def test_random_play_is_never_wrong_unasked(seed):
    outcomes = [outcome for _, outcome in played(seed, Reader().read, THEIR_ACTS)]
    assert set(outcomes) <= {"right", "asked"} and outcomes.count("right") >= 3


@pytest.mark.parametrize("seconds", [0.3, 1.2])
def test_a_die_that_a_finger_pushes_to_the_rim_is_no_throw(seconds):
    filming, die = with_a_die_thrown(6, (200, 150))
    filming.play.slide(die, (420, 400), seconds)
    filming.play.withdraw()
    filming.film(1)
    assert [seen for seen in filming.seen if seen[0] == "thrown"] == [("thrown", [6])]


def test_a_die_that_is_pushed_out_of_the_way_is_no_part_of_the_next_throw():
    filming, die = with_a_die_thrown(6, (200, 150))
    filming.play.slide(die, (560, 400))
    filming.play.throw([filming.play.die(2, (150, 120), RED), filming.play.die(3, (330, 100), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("thrown", [2, 3])]


@pytest.mark.parametrize(
    "seed", [42141, *(pytest.param(s, marks=pytest.mark.thorough) for s in (42544, 42594))]
)
def test_a_die_that_is_dropped_beside_the_hand_on_the_same_face_is_not_taken_for_slid(seed):
    def thrown_again(face):
        play = any_tray(rng := np.random.default_rng(seed), (28, 52), Rolling)
        style = plain_style(*COLOURS[rng.integers(4)])
        rng.bit_generator.state = np.random.default_rng([seed, 5]).bit_generator.state
        play.now = replace(play.now, lying=tuple(play.dice([face], style)))
        play.wait(0.6)
        pick_up(play, play.now.lying)
        [face] = showing(play.throw([play.die(1, (0, 0), style)]))
        play.wait(1)
        return play, face

    (play, face), tracker = thrown_again(thrown_again(1)[1]), Tracker(Reader().read)
    landings = filter(None, (tracker.see(*frame) for frame in play.frames()))
    assert [[die.face for die in each.new_dice.dice] for each in landings] == [[face], [face]]


def test_a_die_that_is_flicked_across_the_tray_is_no_throw():
    filming, die = with_a_die_thrown(6, (380, 330))
    filming.play.flick(die, (100, 80))
    filming.play.withdraw()
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("moved", [6])]


def test_a_die_that_was_set_down_is_doubted_though_a_throw_flies_over_it():
    filming = on_felt((30, 92, 64))
    play, places = filming.play, [(200, 90), (290, 70), (380, 100), (250, 160), (350, 180)]
    play.put_down(play.die(6, (320, 300)))
    play.wait(0.2)
    play.throw([play.die(face, at) for face, at in enumerate(places, 1)])
    filming.film(1)
    [dice] = (throw.new_dice for throw in filming.throws)
    assert [(doubt.reason, dice.dice[doubt.die].face) for doubt in dice.doubts] == [("placed", 6)]


def test_a_die_that_is_picked_up_and_thrown_again_counts_with_the_same_face():
    filming, die = with_a_die_thrown(6, (200, 150))
    filming.take_out([die])
    filming.play.throw([filming.play.die(6, (420, 200), RED)])
    filming.film(1)
    assert [(throw.kind, throw.reading.sure) for throw in filming.throws] == [("thrown", True)] * 2


def test_a_die_that_is_tipped_over_as_the_hand_passes_is_a_question():
    filming, die = with_a_die_thrown(6, (280, 380), style=WHITE)
    tipped = filming.play.die(5, (280, 327))
    filming.play.throw(filming.play.dice([2, 2, 2, 2, 2, 3], beside=[tipped]), knocks=(die, tipped))
    filming.film(1)
    assert filming.seen[1:] == [("thrown", [2, 2, 2, 2, 2, 3])]
    assert {doubt.reason for doubt in filming.throws[1].new_dice.doubts} == {"knocked"}


def test_an_earlier_die_that_fingertips_half_hide_does_not_join_the_throw():
    filming, _ = with_a_die_thrown(6, (400, 400), (35, 35, 38))
    filming.play.throw([filming.play.die(3, (150, 120), RED)], stays=DrawnHand(400, 555))
    filming.play.wait(1)
    filming.play.withdraw()
    filming.film(1)
    assert filming.seen == [("thrown", [6]), ("thrown", [3])]


def test_a_pale_hand_on_a_grey_floor_may_throw_the_same_face_to_nearly_the_same_place():
    filming, die = with_a_die_thrown(6, (200, 250), (215, 212, 205), skin=(235, 195, 175))
    filming.play.pick_up([die])
    filming.play.throw([filming.play.die(6, (240, 230), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [6])] * 2


def test_a_die_that_straggles_along_the_rim_counts_with_the_others():
    assert next(played(5163, Reader().read)) == ("throw", "right")


def test_a_die_thrown_after_a_hand_of_the_floors_colour_has_swept_up_is_no_knock():
    filming = on_felt((190, 160, 130), fps=10, edge=46)
    dice = [
        filming.play.die(face, at, RED) for face, at in ((6, (150, 300)), (4, (300, 320)), (5, (480, 300)))
    ]
    filming.play.throw(dice)
    filming.film(0.6)
    filming.play.pick_up(dice)
    filming.play.throw([filming.play.die(3, (280, 260), RED)])
    filming.film(1)
    assert filming.seen == [("thrown", [4, 5, 6]), ("thrown", [3])]


def test_a_die_that_turns_over_slowly_at_the_rim_counts_once_it_has_stopped():
    filming = on_felt((30, 40, 110), edge=49)
    die = filming.play.die(6, (340, 448), BLACK)
    for degrees in range(150, -1, -15):
        filming.lay([replace(die, rotation=die.rotation @ turned((1, 0, 0), math.radians(degrees)))])
        filming.play.wait(1 / 15)
    filming.film(0.6)
    assert filming.seen == [("thrown", [6])]


def test_dice_that_spin_in_their_places_are_waited_for():
    def spinning(picture, t):
        if 0.45 < t < 1:
            picture = picture.copy()
            picture[100:380, 100:540] = cv2.GaussianBlur(picture, (0, 0), 16)[100:380, 100:540]
        return picture

    filming = Filming(10, lens=spinning)
    filming.play.wait(0.5)
    filming.lay([filming.play.die(face, (x, 240)) for face, x in ((2, 220), (5, 420))])
    filming.film(1.2)
    assert filming.seen == [("thrown", [2, 5])]


@pytest.mark.thorough
def test_a_die_thrown_again_to_near_its_old_place_has_not_merely_tipped_over():
    """At this tray the hand that picks it up goes unnoticed."""
    assert {outcome for _, outcome in played(3003, Reader().read, ["throw_one_again"])} == {"right"}


@pytest.mark.thorough
@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(9126, id="three looks find a straggler in three places"),
        pytest.param(9017, id="a die rolls half under fingers that pass for a shadow"),
        pytest.param(8083, id="a die is set down just before a throw"),
        pytest.param(8054, id="a die is under the hand until the others leave it"),
        pytest.param(9179, id="a hand uncovers a die while the backdrop holds its fingertips"),
        pytest.param(10023, id="the throw flies over a die that was pushed"),
    ],
)
def test_no_die_is_doubled_or_misread_unasked(seed):
    outcomes = {outcome for _, outcome in played(seed, Reader().read, list(ACTS)[:19])}
    assert outcomes == {"right", "asked"}


@pytest.mark.thorough
# With an unseen hand, a stack, a far knock, and a die that is struck under the throwing hand.
@pytest.mark.parametrize("seed", [41071, 45064, 45134, 48064, 62942])
def test_whole_rolls_come_out_right_though_the_gm_answers_late(seed):
    outcomes = dict(bench_evening.played(seed, Reader().read))
    assert outcomes.keys() == bench_evening.CALLS.keys()
    assert set(outcomes.values()) == {"right unasked", "right, answered"}


@pytest.mark.thorough
@pytest.mark.parametrize("seed", [73000, 73001])
def test_so_they_do_from_a_dice_tower(seed):
    outcomes = [outcome for _, outcome in bench_evening.played(seed, Reader().read, tower=True)]
    assert set(outcomes) <= {"right unasked", "right, answered"} and outcomes.count("right unasked") >= 4


@pytest.mark.thorough
@pytest.mark.parametrize("seed", [73801, 73847])
def test_a_d4_that_stops_against_another_die_counts(seed):
    outcomes = dict(bench_evening.played(seed, SharedReader().read, dice="kinds", tower=True))
    assert outcomes["2d4! + 1d12"] in ("right unasked", "right, answered")


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("seed", "roll"),
    [
        pytest.param(62535, "opposed roll", id="a knocked die shows its other plastic"),
        pytest.param(62560, "attack", id="the plain dice show different plastics"),
        pytest.param(62707, "opposed roll", id="the brighter plastic passes for the whole die"),
        pytest.param(62728, "pool in handfuls", id="a die is struck under an unseen hand"),
        pytest.param(62767, "pool in handfuls", id="a handful and the dice it struck make up the count"),
        pytest.param(62759, "opposed roll", id="shadows join two dice that can't be read"),
    ],
)
def test_so_they_do_with_dice_of_any_finish(seed, roll):
    assert dict(bench_evening.played(seed, Reader().read, dice="any_finish"))[roll].startswith("right")


@pytest.mark.thorough
def test_a_die_that_an_unseen_hand_took_explains_none_that_is_thrown_a_second_later():
    outcomes = dict(bench_evening.played(44012, Reader().read, dice="any_finish"))
    assert outcomes["opposed roll"].startswith("right")


@pytest.mark.thorough
def test_a_counted_die_that_tips_over_as_its_like_lands_beside_it_is_a_question():
    assert (
        dict(bench_evening.played(44040, Reader().read, dice="any_finish"))["pool in handfuls"]
        == "right, answered"
    )


@pytest.mark.thorough
def test_a_die_that_an_unseen_hand_sets_down_while_it_hides_others_isnt_counted():
    outcomes = {outcome for _, outcome in played(39004, Reader().read, nuisance="warm_lamp")}
    assert outcomes == {"right", "asked"}


@pytest.mark.thorough
def test_a_1_that_stops_where_it_has_struck_another_1_away_is_not_taken_for_that():
    assert dict(bench_evening.played(58204, Reader().read))["check"] != "wrong"


@pytest.mark.thorough
def test_the_damage_die_of_two_handfuls_is_not_the_one_that_lies_in_the_sun():
    assert dict(bench_evening.played(58204, Reader().read, "window"))["attack"] == "right unasked"


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("seed", "dice", "roll"),
    [
        pytest.param(63107, "plain", "golden rule", id="a die lands where its like was swept up"),
        pytest.param(73445, "plain", "pool in handfuls", id="a die takes the place of one that it struck"),
        pytest.param(66030, "kinds", "d20, then damage", id="a d20 hides the d4 that it struck"),
        pytest.param(66006, "kinds", "4d10ro1", id="a d10 stands on its edge against another"),
    ],
)
def test_a_rare_landing_is_neither_lost_nor_misread(seed, dice, roll):
    assert dict(bench_evening.played(seed, SharedReader().read, dice=dice))[roll].startswith("right")


@pytest.mark.thorough
def test_a_die_that_lay_covered_for_long_may_have_been_taken_and_not_struck():
    assert dict(bench_evening.played(66412, Reader().read, "warm_lamp"))["check"] == "right, answered"


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("seed", "acts", "fps"),
    [
        pytest.param(39002, ACTS, None, id="an unnoticed hand hides a die until the throw jogs it"),
        pytest.param(39054, ACTS, None, id="only one look finds that a die was struck"),
        pytest.param(80507, ACTS, 5, id="a slow camera shows a brushed die late"),
        pytest.param(80775, BRUSHING, 5, id="a slow camera stretches its roll"),
    ],
)
def test_an_earlier_die_is_not_counted_as_thrown(seed, acts, fps):
    outcomes = {outcome for _, outcome in played(seed, Reader().read, list(acts), physics=True, fps=fps)}
    assert outcomes == {"right", "asked"}


def test_a_shove_leaves_no_die_inside_another():
    play = any_tray(np.random.default_rng(0), (40, 40), Rolling)
    play.now = replace(play.now, lying=tuple(play.die(1, at) for at in [(320, 200), (56, 216), (584, 216)]))
    ACTS["shove"](play, WHITE)
    assert all(die.x != 320 for die in play.now.lying)
    assert min(math.dist((a.x, a.y), (b.x, b.y)) for a, b in combinations(play.now.lying, 2)) >= 40
