"""Labelled scenes, and the crops cut from them. Only the last test needs the `train` extra."""

from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.scenes import die
from vision.reading.faces import CROP_EDGES, CROP_SIDE, crop_at
from vision.reading.marks import MARKS
from vision.reading.pose import Pose
from vision.reading.spotter import SPOT_SIDE
from vision.render.badges import badge
from vision.render.markings import glyph
from vision.render.scene import View, draw_die
from vision.render.shapes import resting, turned
from vision.render.solid import Light
from vision.training.arrangement import Lying, top_of
from vision.training.crops import face_crops, mark_crops, spotter_crops
from vision.training.kinds_scenes import KindsSceneMaker
from vision.training.rows import (
    COLUMNS,
    EMBLEM,
    FALSE_FINDS,
    KIND,
    LEAN_Y,
    MARK,
    NO_PLAIN_FACE,
    POSE,
    ROWS,
    SIDE,
    SIDES,
    SIZE,
    STACKED,
    UNJUDGED,
    X,
    Y,
)
from vision.training.scenes import Materials, SceneMaker
from vision.training.showing import Showing
from vision.training.store import SceneStore
from vision.training.walls import behind_a_wall


def scenes(seed, count, kind=SceneMaker):
    prop = np.full((32, 32, 4), 255, np.uint8)
    maker = kind(np.random.default_rng(seed), Materials(props=[prop]))
    return [np.stack(part) for part in zip(*(maker.make() for _ in range(count)), strict=True)]


def spots(*kinds):
    """A scene for each kind, with one white spot labelled as that."""
    pictures = np.zeros((len(kinds), SIDE, SIDE, 4), np.uint8)
    tables = np.zeros((len(kinds), ROWS, COLUMNS), np.float32)
    for picture, table, kind in zip(pictures, tables, kinds, strict=True):
        cv2.circle(picture, (70, 110), 4, (255,) * 4, -1)
        table[0, [X, Y, SIZE, KIND]] = 70, 110, 30, kind
    return pictures, tables


def store_of(*kinds, room=4, tables=None):
    store = SceneStore(np.random.default_rng(0), room, {"faces": lambda rows: rows[..., SIZE] > 0})
    store.add(spots(*kinds)[1] if tables is None else tables)
    return store


def crops_of(store, scene, count, aim=face_crops):
    """Of a store of one scene: each crop's picture, row and geometry."""
    crops = aim(np.random.default_rng(0), drawn := store.draw("faces", count))
    side = SPOT_SIDE if aim is spotter_crops else CROP_SIDE
    pictures = [crop_at(scene, *where, side) for where in zip(crops.centres, crops.sides, strict=True)]
    return np.stack(pictures), drawn.rows, crops.geometry


def showing_of(*dice):
    picture, showing = np.zeros((SIDE, SIDE, 3), np.uint8), Showing()
    for each in dice:
        showing.add(each, *draw_die(picture, each, View(), Light()))
    return showing


def test_a_seed_gives_the_same_scenes():
    first, again, other = (scenes(seed, 3)[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_scenes_hold_every_kind():
    rows = scenes(1, 40)[1].reshape(-1, COLUMNS)
    assert set(rows[rows[:, SIZE] > 0, KIND]) == set(range(UNJUDGED, 8))
    assert set(rows[:, STACKED]) == {0, 1}


def test_emblems_come_about_as_often_as_asked_and_teach_no_face():
    maker = SceneMaker(np.random.default_rng(0), Materials(emblems=0.3))
    rows = np.vstack([maker.make()[1] for _ in range(25)])
    emblems = rows[rows[:, EMBLEM] == 1]
    assert set(emblems[:, KIND]) <= {NO_PLAIN_FACE, UNJUDGED}
    assert 0.15 < len(emblems) / (rows[:, SIZE] > 0).sum() < 0.45


def test_a_die_has_no_face_to_teach_once_a_wall_hides_much_of_it():
    covered = defaultdict(list)
    for seed in range(60):
        row = spots(3)[1][0, :1]
        picture = np.zeros((SIDE, SIDE, 3), np.uint8)
        [row], cover = behind_a_wall(np.random.default_rng(seed), picture, row)
        covered[row[KIND]].append(cover[95:126, 55:86].mean())
    assert max(covered[3]) < 0.26 < min(covered[NO_PLAIN_FACE])


def test_badges_differ_and_each_has_ink_and_gaps():
    rng, cross = np.random.default_rng(0), glyph("+", cv2.FONT_HERSHEY_DUPLEX, 2)
    badges = [badge(rng, lambda: cross) for _ in range(30)]
    assert len({each.tobytes() for each in badges}) == 30
    assert all(0.05 < each.mean() / 255 < 0.95 for each in badges)


@pytest.mark.parametrize(("degrees", "face"), [(40, 1), (55, 4), (-30, 1), (-60, 3)])
def test_a_cocked_dies_top_is_the_face_that_shows_most(degrees, face):
    tipped = replace(die("white", 1, 96, 96), rotation=turned((0, 1, 0), np.radians(degrees)) @ resting(1))
    assert top_of(Lying(tipped, 1), View())[0] == face


@pytest.mark.parametrize(("shift", "kinds"), [(2, [None, UNJUDGED]), (20, [NO_PLAIN_FACE, 4])])
def test_a_stack_is_judged_by_how_much_of_the_lower_die_shows(shift, kinds):
    lower, upper = die("white", 3, 96, 96, 36, 0), replace(die("red", 4, 96 + shift, 96, 36, 0), lift=1)
    showing = showing_of(lower, upper)
    rows = [showing.row(lying, View()) for lying in (Lying(lower, 3), Lying(upper, 4, under=lower))]
    assert [None if row is None else row[KIND] for row in rows] == kinds


def test_the_lower_die_of_a_stack_is_marked():
    lower, upper = die("white", 2, 96, 96, 36, 0), replace(die("red", 4, 116, 96, 36, 0), lift=1)
    showing = showing_of(lower, upper)
    parts = showing.parts([Lying(lower, 2), Lying(upper, 4, under=lower)])
    assert parts[96, [60, 88, 116]] == pytest.approx([0, -1, 1], abs=0.01)


def test_a_false_find_beside_a_steep_die_is_not_turned_upside_down():
    pictures, tables = spots(5)
    tables[0, 0, LEAN_Y] = -0.7
    store, rows = store_of(room=1, tables=tables), np.zeros((1, FALSE_FINDS, COLUMNS))
    rows[0, 0, [X, Y, SIZE]] = 70, 125, 30
    store.add_false_finds(np.array([0]), rows)
    crops, rows, _ = crops_of(store, pictures[0], 60)
    below = crops[rows[:, KIND] == 0]
    assert below[:, : CROP_SIDE // 2].any()
    assert not below[:, CROP_SIDE // 2 :].any()


def test_a_crops_geometry_leads_back_to_its_die():
    for picture, _, geometry in zip(*crops_of(store_of(3), spots(3)[0][0], 20), strict=True):
        across, down, log_size = geometry[:3]
        spot = cv2.moments(picture[..., 0])
        centre = (CROP_SIDE - 1) / 2 + np.array([across, down]) * CROP_SIDE / CROP_EDGES
        assert [spot["m10"] / spot["m00"], spot["m01"] / spot["m00"]] == pytest.approx(centre, abs=0.2)
        scale = CROP_SIDE / CROP_EDGES / 30 * np.exp(log_size)
        assert spot["m00"] == pytest.approx(spots(3)[0][0, ..., 0].sum() * scale**2, rel=0.05)


def test_unjudged_dice_and_replaced_scenes_give_no_crops():
    store = store_of(1, 2, UNJUDGED, room=3)
    store.add(spots(4)[1])
    assert set(store.draw("faces", 50).rows[:, KIND]) == {2, 4}


def test_false_finds_come_back_as_crops_of_no_die():
    store, rows = store_of(5), np.zeros((1, FALSE_FINDS, COLUMNS))
    rows[0, 0, [X, Y, SIZE]] = 20, 20, 25
    store.add_false_finds(np.array([0]), rows)
    assert set(store.draw("faces", 50).rows[:, KIND]) == {0, 5}


def test_a_misread_die_comes_back_more_often_but_not_alone():
    store = store_of(1, 2)
    for _ in range(3):
        drawn = store.draw("faces", 20)
        store.mark(drawn, drawn.rows[:, KIND] - 1)
    assert 0.7 < (store.draw("faces", 400).rows[:, KIND] == 2).mean() < 0.9


def test_scenes_of_every_kind_hold_every_kind_with_its_pose():
    rows = scenes(1, 25, KindsSceneMaker)[1].reshape(-1, COLUMNS)
    rows = rows[rows[:, SIZE] > 0]
    assert set(rows[:, SIDES]) == set(range(1, 9))
    assert (np.hypot(*(rows[:, POSE][:, :2] - rows[:, [X, Y]]).T) < 0.6 * rows[:, SIZE]).all()


def test_scenes_hold_d4_that_are_tucked_against_dice_of_other_kinds():
    def is_tucked(d4, table):
        others = table[table[:, SIDES] > 1]
        return (np.hypot(*(others[:, [X, Y]] - d4[[X, Y]]).T) < d4[SIZE]).any()

    tables = scenes(1, 100, KindsSceneMaker)[1]
    d4s = [(row, table) for table in tables for row in table if row[SIDES] == 1]
    assert sum(is_tucked(*each) for each in d4s) >= 5


@pytest.mark.parametrize("aim", [spotter_crops, mark_crops])
def test_a_crops_pose_leads_back_to_the_head_of_its_numeral(aim):
    pose = Pose(75, 105, 40, 2, (0.3, -0.2))
    pictures, tables = spots(1)
    head = np.array([pose.x, pose.y]) + pose.axes @ [0, -0.2]
    pictures[0] = 255 * np.exp(-((np.indices((SIDE, SIDE)).T - head) ** 2).sum(2) / 6)[..., None]
    tables[0, 0, [SIZE, SIDES, MARK]] = 50, 7, MARKS.index("7")
    tables[0, 0, POSE] = pose.x, pose.y, pose.side, pose.turn, *pose.tilt
    for picture, _, geometry in zip(*crops_of(store_of(tables=tables), pictures[0], 20, aim), strict=True):
        x, y, zoom, turn, *tilt = geometry[5:] if len(picture) == SPOT_SIDE else [*geometry, 0, 0]
        told = np.array([x, y]) + Pose(x, y, np.exp(zoom), turn, tilt).axes @ [0, -0.2]
        spot = cv2.moments(picture[..., 0])
        seen = (np.array([spot["m10"], spot["m01"]]) / spot["m00"] + 0.5) / len(picture) - 0.5
        assert told == pytest.approx(seen, abs=0.025)


@pytest.mark.parametrize("aim", [face_crops, mark_crops])
def test_training_cuts_the_crops_that_the_reader_would(aim):
    torch, varying = pytest.importorskip("torch"), pytest.importorskip("vision.training.varying")
    pictures, tables = scenes(2, 2, KindsSceneMaker)
    crops = aim(np.random.default_rng(0), drawn := store_of(tables=tables).draw("faces", 12))
    centres, sides = (torch.from_numpy(part).float() for part in (crops.centres, crops.sides))
    cut = varying.cut(torch.from_numpy(pictures[drawn.scenes]), centres, sides, CROP_SIDE).numpy()
    for own, scene, *where in zip(cut, drawn.scenes, crops.centres, crops.sides, strict=True):
        assert np.abs(own - crop_at(pictures[scene], *where)).max() < 4
