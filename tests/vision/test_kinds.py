"""Every kind of die, on renders."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from benchmarks import bench_heaps
from tests.vision.scenes import BLACK, WHITE, die, draw
from vision.kinds import faces_of
from vision.reading import shared_reader
from vision.reading.finder import Pyramid
from vision.reading.mark_reader import VIEW_ROOMS, MarkReader
from vision.reading.marks import MARKS
from vision.reading.neighbours import by_its_neighbours
from vision.reading.nets import MODELS
from vision.reading.pose import Pose
from vision.reading.reading import EVERY_KIND, LEAST_WIDTH
from vision.reading.shared_reader import SharedReader
from vision.reading.verdict import Verdict, verdict
from vision.render.backdrop import felt
from vision.render.scene import Placed, View, draw_dice
from vision.render.shapes import UP, resting, shape_of
from vision.render.solid import Light
from vision.render.style import plain_style

SIZE = 72


@pytest.fixture(scope="module")
def reader():
    return SharedReader()


@pytest.fixture(scope="module")
def marks():
    return MarkReader(MODELS)


@cache
def style_of(sides, body):
    return plain_style(body, BLACK if body == WHITE else WHITE, sides=sides)


def of_kind(sides, face, x, y, size=SIZE, body=WHITE, turn=None):
    style = style_of(sides, body)
    rotation = resting(faces_of(sides).index(face) + 1, x * 0.37 + y if turn is None else turn, style.shape)
    return Placed(style, x, y, size, rotation)


def shown(reading):
    return [(each.sides, each.face) for each in reading.dice]


def reasons(reading):
    return [(doubt.die, doubt.reason) for doubt in reading.doubts]


def chances(names, *, over=MARKS):
    return np.array([names.get(name, 0) for name in over], float)


@pytest.mark.parametrize("sides", EVERY_KIND)
def test_a_solid_has_its_faces_and_rests_on_one(sides):
    shape = shape_of(sides)
    assert len(shape.frames) == {100: 10, "F": 6}.get(sides, sides)
    for face in range(1, len(shape.frames) + 1):
        rotation = resting(face, 1, shape)
        assert np.linalg.det(rotation) == pytest.approx(1, abs=1e-4)
        assert (shape.normals @ rotation.T @ UP).min() == pytest.approx(-1, abs=1e-4)


@pytest.mark.parametrize("sides", EVERY_KIND)
def test_every_face_of_every_kind_is_read(reader, sides):
    dice = [
        of_kind(sides, face, 80 + n % 5 * 120, 65 + n // 5 * 115) for n, face in enumerate(faces_of(sides))
    ]
    reading = reader.read(draw(dice), SIZE, sides=[sides])
    in_order = sorted(reading.dice, key=lambda each: (each.y // 120, each.x))
    assert [(each.sides, each.face) for each in in_order] == [(sides, face) for face in faces_of(sides)]
    assert len(reading.doubts) <= len(dice) // 10


def test_kinds_that_touch_are_read_with_their_colours_and_no_hint(reader):
    red, blue = (200, 28, 34), (30, 70, 190)
    dice = [
        of_kind(20, 17, 200, 120, body=red),
        of_kind(8, 3, 285, 165, body=blue),
        of_kind(100, 0, 215, 225, body=red),
        die("white", 5, 310, 262, SIZE),
        of_kind("F", 1, 480, 350, body=blue),
    ]
    reading = reader.read(draw(dice), sides=EVERY_KIND)
    assert shown(reading) == [(20, 17), (8, 3), (100, 0), (6, 5), ("F", 1)]
    assert [each.colour for each in reading.dice] == ["red", "blue", "red", "white", "blue"]
    assert reading.sure
    for found, placed in zip(reading.dice, dice, strict=True):
        assert (found.x, found.y, found.edge) == pytest.approx((placed.x, placed.y, SIZE), abs=15)


@pytest.mark.parametrize(
    ("seed", "kinds"),
    [(seed, (4, 6, 8, 10, 12, 20)) for seed in (76007, 76036, 76044, 76063, 76101)]
    + [(seed, (4,)) for seed in (76013, 76019, 76026, 76041, 76078)],
)
def test_a_d4_that_is_tucked_against_a_die_of_its_set_is_not_overlooked(reader, seed, kinds):
    assert bench_heaps.outcome(reader, seed, kinds) in ("right", "asked")


def test_a_fate_minus_is_never_a_sure_1(reader):
    reading = reader.read(draw([of_kind("F", -1, 320, 240)]), sides=EVERY_KIND)
    assert shown(reading) == [("F", -1)] or not reading.sure


def test_a_die_that_is_plainly_of_another_kind_is_a_doubt(reader):
    reading = reader.read(draw([of_kind(20, 4, 200, 150), of_kind(12, 4, 400, 300)]), sides=[20])
    assert (shown(reading), reasons(reading)) == ([(20, 4), (12, 4)], [(1, "other_kind")])


def test_dice_too_small_to_trust_say_so(reader):
    size = LEAST_WIDTH * 0.6
    reading = reader.read(draw([of_kind(12, 4, 320, 240, size)]), size, sides=[12])
    assert reasons(reading) == [(0, "too_small")]


def test_the_cameras_place_tells_a_d20s_top_from_its_neighbour(reader):
    view = View((320, 240), lean=(0.5, 0.1))
    dice = [of_kind(20, face, 80 + n % 5 * 120, 150 + n // 5 * 150) for n, face in enumerate(range(11, 21))]
    picture = draw_dice(felt(np.random.default_rng(0), 640, 480), dice, view, Light())
    reading = reader.read(picture, SIZE, sides=[20], lean=lambda x, y: (view.at(x, y) @ UP)[:2])
    assert [each.face for each in sorted(reading.dice, key=lambda d: (d.y // 225, d.x))] == list(
        range(11, 21)
    )


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize(
    ("beside", "face"), [((14, 16, 9), 6), ((11, 19, 6), 9), ((8, 2, 10), 9), ((3, 12, 1), None)]
)
def test_a_d20s_neighbours_tell_a_6_from_a_9_if_they_are_the_usual_ones(marks, beside, face, upside_down):
    style = style_of(20, WHITE)
    tiles = np.stack(np.split(style.marks, 20))
    tiles[(style.shape.normals @ style.shape.normals[0]).argsort()[-4:-1]] = tiles[np.array(beside) - 1]
    d20 = Placed(replace(style, marks=np.vstack(tiles)), 200, 180, 90, resting(1, 0.7, style.shape))
    side = VIEW_ROOMS * style.shape.room * style.shape.depth * 45
    top = Pose(d20.x, d20.y, side, 0.7 + np.pi * upside_down, (-0.12, -0.06))
    said = by_its_neighbours(Verdict(20, 6, 0.5, 0, "6", "six_or_nine"), marks, Pyramid(draw([d20])), top)
    assert (said.face, said.doubt) == ((face, None) if face else (6, "six_or_nine"))


@pytest.mark.parametrize("sides", [8, 10, 12, 20])
def test_told_only_d6_other_dice_are_left_out_or_asked_about_and_their_nets_stay_unloaded(
    sides, monkeypatch, reader
):
    monkeypatch.setattr(shared_reader, "KindsReader", None)
    monkeypatch.setattr(reader, "_kinds", None)
    other = replace(of_kind(sides, 5, 450, 330), size=52)
    reading = reader.read(draw([die("white", 4, 170, 150), other]), 52)
    assert shown(reading) == [(6, 4)] or reasons(reading)[0][0] == 1


@pytest.mark.parametrize(
    ("kinds", "marks", "expected", "said"),
    [
        ({20: 1}, {"6": 0.65, "9": 0.35}, [20], (20, 6, "six_or_nine")),
        ({8: 1}, {"6": 0.45, "9": 0.55}, [8], (8, 6, None)),
        ({20: 1}, {"3": 0.55, "8": 0.45}, [20], (20, 3, "unclear_face")),
        ({20: 1}, {"logo": 0.9, "20": 0.1}, [20], (20, 20, "no_plain_face")),
        ({20: 1}, {"logo": 0.02, "14": 0.98}, [20], (20, 14, "no_plain_face")),
        ({20: 1}, {"logo": 0.002, "14": 0.998}, [20], (20, 14, None)),
        ({8: 0.6, 10: 0.4}, {"4": 1}, [10], (10, 4, None)),
        ({8: 0.6, 10: 0.4}, {"4": 1}, [8, 10], (8, 4, "unclear_face")),
        ({8: 1}, {"4": 1}, [10], (8, 4, "other_kind")),
        ({10: 0.5, 100: 0.5}, {"0": 1}, EVERY_KIND, (10, 10, None)),
        ({10: 0.5, 100: 0.5}, {"00": 1}, EVERY_KIND, (100, 0, None)),
    ],
)
def test_shape_mark_and_expectation_are_weighed_together(kinds, marks, expected, said):
    result = verdict(chances(kinds, over=EVERY_KIND), chances(marks), expected)
    assert (result.sides, result.face, result.doubt) == said


@pytest.mark.parametrize(
    ("sides", "six", "doubt"), [(20, 0.98, "six_or_nine"), (20, 0.998, None), (10, 0.92, None)]
)
def test_a_d20s_6_needs_more_than_its_triangle(sides, six, doubt):
    said = verdict(chances({sides: 1}, over=EVERY_KIND), chances({"6": six, "9": 1 - six}), [sides])
    assert (said.face, said.doubt) == (6, doubt)


def test_nets_that_contradict_each_other_are_not_sure():
    assert verdict(chances({8: 1}, over=EVERY_KIND), chances({"17": 1}), EVERY_KIND).doubt == "unclear_face"


@pytest.mark.parametrize(("sides", "face", "slope"), [(4, 3, 1.6), (20, 17, 0.8)])
def test_a_steep_camera_that_nobody_told_of_makes_a_plain_face_a_question(reader, sides, face, slope):
    floor, view = felt(np.random.default_rng(0), 256, 256), View(lean=(0, -slope))
    dice = [of_kind(sides, face, 128, 128, turn=turn / 2) for turn in range(6)]
    readings = [reader.read(draw_dice(floor.copy(), [it], view, Light()), SIZE, sides=[sides]) for it in dice]
    plain = [reading for reading in readings if reading.dice and reading.dice[0].confidence > 0.92]
    assert any(reasons(reading) == [(0, "unclear_face")] for reading in plain)
