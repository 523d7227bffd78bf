"""The reader on rendered scenes. These test the code; they are no evidence of accuracy."""

import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from engine.core import model
from tests.vision.scenes import FIXTURES, STYLES, die, draw, row
from vision.labels import labels_under
from vision.learning.lesson import ORDINARY
from vision.pictures import load
from vision.reading.doubts import raised_dice
from vision.reading.faces import BODY_SIDE, CROP_SIDE, Look
from vision.reading.finder import Candidate, find
from vision.reading.nets import MODELS, ModelError
from vision.reading.reader import Reader
from vision.reading.reading import MAX_DICE, Doubt, FoundDie
from vision.reading.sighting import Sighting, examine
from vision.render.markings import Fonts
from vision.render.shapes import resting, turned
from vision.render.solid import Light
from vision.render.style import with_emblem
from vision.scoring import judge

THREE = row(("white", 4), ("white", 5), ("red", 6))


@pytest.fixture(scope="module")
def reader():
    return Reader()


def faces(reading):
    return [die.face for die in reading.dice]


def doubted(reading):
    """Where each doubt is, to the nearest 100 pixels."""
    return {(round(doubt.x, -2), round(doubt.y, -2)) for doubt in reading.doubts}


@pytest.mark.parametrize("labelled", labels_under(FIXTURES)[FIXTURES].images, ids=lambda image: image.file)
def test_fixtures(reader, labelled):
    reading = reader.read(load(FIXTURES / labelled.file))
    counts, misses = judge(labelled, reading, colours=True)
    assert (misses, reading.doubts) == ([], ())
    assert (counts["grouped"], counts["split"]) == (counts["alike"], counts["unlike"])


@pytest.mark.parametrize("turn", range(0, 360, 50))
def test_numerals_at_any_rotation(reader, turn):
    dice = [die("purple", n + 1, 90 + 90 * n, 100 + 55 * n, turn=np.radians(turn + 7 * n)) for n in range(6)]
    assert faces(reader.read(draw(dice))) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("size", [20, 45, 110, 300])
def test_any_size_needs_no_hint_and_a_hint_changes_nothing(reader, size):
    picture = draw([die("white", 3, 350, 400, size), die("red", 5, 900, 560, size)], width=1280, height=960)
    for reading in (reader.read(picture), reader.read(picture, size)):
        assert (faces(reading), reading.sure) == ([3, 5], True)
        assert [die.size for die in reading.dice] == pytest.approx([size, size], rel=0.15)


@pytest.mark.parametrize(
    ("boxes", "found"),
    [
        ([], []),
        ([(255, 195, 265, 205)], [5]),
        ([(100, 100, 140, 140), (380, 270, 900, 900)], [4, 6]),
        ([(-50, -50, 300, 300), (0, 0, 280, 280)], [4, 5]),
        ([(275, 150, 340, 220), (700, 500, 800, 600)], []),
    ],
    ids=["none", "tight", "two", "overlapping", "beside a die"],
)
def test_only_dice_within_the_boxes_are_read_and_they_keep_their_places(reader, boxes, found):
    reading = reader.read(draw(THREE), 52, within=boxes)
    assert (faces(reading), reading.sure) == (found, True)
    for seen in reading.dice:
        assert (seen.x, seen.y) == pytest.approx((THREE[seen.face - 4].x, THREE[seen.face - 4].y), abs=3)


@pytest.mark.parametrize(("count", "reasons"), [(MAX_DICE, []), (MAX_DICE + 1, ["too_many"])])
def test_more_dice_than_a_throw_may_have_are_never_sure(reader, count, reasons):
    dice = [die("white", n % 6 + 1, 50 + 60 * (n % 10), 60 + 60 * (n // 10), 32) for n in range(count)]
    reading = reader.read(draw(dice), 32)
    assert (len(reading.dice), [doubt.reason for doubt in reading.doubts]) == (count, reasons)
    assert MAX_DICE == model.MAX_DICE


def test_a_coin_a_pencil_and_print_are_not_counted(reader):
    picture = draw(THREE)
    cv2.circle(picture, (520, 110), 34, (90, 170, 200), -1, cv2.LINE_AA)
    cv2.putText(picture, "2", (505, 125), cv2.FONT_HERSHEY_DUPLEX, 1.4, (60, 120, 150), 2, cv2.LINE_AA)
    cv2.line(picture, (40, 300), (260, 450), (30, 190, 230), 20, cv2.LINE_AA)
    cv2.putText(picture, "d6 : 3", (330, 430), cv2.FONT_HERSHEY_TRIPLEX, 1.6, (230, 230, 230), 2, cv2.LINE_AA)
    reading = reader.read(picture)
    assert (faces(reading), reading.sure) == ([4, 5, 6], True)


FOURTH = die("white", 3, 500, 100)


@pytest.mark.parametrize(
    ("odd", "place", "reasons"),
    [
        (
            [replace(FOURTH, rotation=turned((1, 0, 0), 0.7) @ resting(3))],
            (500, 100),
            {"cocked", "no_plain_face", "unclear_face", "stacked"},
        ),
        ([replace(FOURTH, x=632)], (600, 100), {"cut_off"}),
        (
            [replace(FOURTH, style=with_emblem(np.random.default_rng(0), STYLES["white"], 3, Fonts()))],
            (500, 100),
            {"no_plain_face"},
        ),
    ],
    ids=["cocked", "cut off", "emblem"],
)
def test_a_die_that_cannot_be_trusted_is_pointed_out(reader, odd, place, reasons):
    reading = reader.read(draw([*THREE, *odd]))
    assert doubted(reading) == {place}
    assert {doubt.reason for doubt in reading.doubts} <= reasons
    assert any(doubt.die is not None for doubt in reading.doubts)


def test_a_die_cocked_by_35_degrees_is_one_doubted_die_whichever_way_it_leans(reader):
    for bearing in np.linspace(0, 2 * np.pi, 12, endpoint=False):
        rotation = turned((0, 0, 1), bearing) @ turned((1, 0, 0), np.radians(35)) @ resting(3)
        reading = reader.read(draw([*THREE, replace(FOURTH, rotation=rotation)]))
        assert (len(reading.dice), len(reading.doubts), doubted(reading)) == (4, 1, {(500, 100)})


@pytest.mark.parametrize("offset", [0.7, 0.4])
def test_stacked_dice_are_mostly_doubted(reader, offset):
    shifts = 52 * offset * np.exp(1j * np.linspace(0, 2 * np.pi, 12, endpoint=False))
    above = [replace(die("white", 2, 500 + shift.real, 100 + shift.imag), lift=1) for shift in shifts]
    assert sum(not reader.read(draw([*THREE, FOURTH, top])).sure for top in above) > 6


@pytest.mark.parametrize(
    ("size", "below", "group", "doubts"),
    [(56, 0.1, 0, 1), (52, 0.1, 0, 0), (62, 0.1, 0, 0), (56, 0.01, 0, 0), (56, 0.1, 1, 0)],
)
def test_a_die_larger_than_its_set_with_a_hint_of_another_below_is_doubted(size, below, group, doubts):
    dice = [FoundDie(0, 0, 50, 3, 1, (0, 0, 0), ""), FoundDie(90, 0, size, 3, 1, (0, 0, 0), "", group)]
    seen = [SimpleNamespace(stacked=0), SimpleNamespace(stacked=below)]
    assert raised_dice(seen, dice) == [Doubt("stacked", 90, 0, 1)] * doubts


def test_a_die_that_lies_square_on_another_with_its_corners_showing_is_mostly_doubted(reader):
    tops = [replace(die("white", n + 1, 500, 100, 55, turn=0.3 + 0.19 * n), lift=1) for n in range(6)]
    readings = [reader.read(draw([*THREE, die("white", 3, 500, 100, turn=0), top]), 52) for top in tops]
    assert sum(doubted(reading) == {(500, 100)} for reading in readings) >= 5


@pytest.mark.parametrize("way", [(1, 14), (14, 1)])
def test_a_six_that_a_shake_has_smeared_may_be_a_four(reader, way):
    along = np.pi / 2 * (way[0] > 1)
    sharp = draw([die("red", 6, 100, 100, turn=along)], (200, 190, 170), 200, 200)
    assert reader.read(sharp, 52).sure
    assert [doubt.die for doubt in reader.read(cv2.blur(sharp, way), 52).doubts] == [0]


def test_a_smeared_six_is_doubted_whatever_lies_round_it(reader):
    smeared = cv2.blur(draw([die("red", 6, 100, 100, turn=0)], (200, 190, 170), 200, 200), (1, 11))
    smeared[np.r_[:65, 136:200]] //= 4
    assert [doubt.reason for doubt in reader.read(smeared, 52).doubts] == ["unclear_face"]


def test_a_heap_is_searched_again_for_a_die_wedged_in_it(reader, monkeypatch):
    heap = [die("white", n + 1, 270 + 53 * (n % 3), 210 + 53 * (n // 3), 52, 0) for n in range(6)]

    def short_sighted(net, pyramid, scale, within):
        found = find(net, pyramid, scale, within)
        return [each for each in found if scale > 0.5 or abs(each.x - 376) + abs(each.y - 210) > 25]

    monkeypatch.setattr("vision.reading.reader.find", short_sighted)
    assert sorted(faces(reader.read(draw(heap), 52))) == [1, 2, 3, 4, 5, 6]


def sighting(x, size, chances, emblem=0):
    """A grey die on the middle line of a picture, as the face reader might report it."""
    crop, body = np.full((CROP_SIDE, CROP_SIDE, 3), 128, np.uint8), np.zeros((BODY_SIDE, BODY_SIDE))
    look = Look(x, 240, size, np.array(chances), np.zeros(2), 0, emblem, crop, body)
    return Sighting(x, 240, size, 0.9, (look,) * 6, hard_looks=6)


@pytest.mark.parametrize(
    ("not_plain", "emblem", "asked"), [(0.04, 0.7, True), (0.04, 0.05, False), (0.001, 0.7, False)]
)
def test_a_likely_4_with_both_signs_of_an_emblem_is_asked_about_and_can_be_taught(
    reader, monkeypatch, not_plain, emblem, asked
):
    seen = sighting(100, 40, [0, 0, 0, 0, 1 - not_plain, 0, 0, not_plain], emblem)
    monkeypatch.setattr(reader, "_search", lambda pyramid: [seen])
    reading = reader.read(draw([]))
    assert [doubt.reason for doubt in reading.doubts] == ["no_plain_face"] * asked
    assert (reading.dice[0].confidence < ORDINARY) == asked


@pytest.mark.parametrize(
    ("chances", "reasons"),
    [([0.02, 0.8, 0.18, 0, 0, 0, 0, 0], ["maybe_a_die"]), ([0.4, 0.5, 0.1, 0, 0, 0, 0, 0], [])],
)
def test_a_likely_die_of_quite_another_size_is_asked_about(reader, monkeypatch, chances, reasons):
    seen = [sighting(100, 40, [0, 0, 0, 1, 0, 0, 0, 0]), sighting(400, 90, chances)]
    monkeypatch.setattr(reader, "_search", lambda pyramid: seen)
    reading = reader.read(draw([]))
    assert (faces(reading), [doubt.reason for doubt in reading.doubts]) == ([3], reasons)


@pytest.mark.parametrize(("x", "score", "found"), [(500, 0.21, [3]), (300, 0.9, [])])
def test_a_find_is_scored_again_on_its_own(reader, monkeypatch, x, score, found):
    """The finder may be faint about a plain die, or the face reader half believe in bare felt."""
    chances = np.array([0.25, 0, 0, 0.75, 0, 0, 0, 0])
    seen = replace(sighting(x, 52, chances), score=score)
    monkeypatch.setattr("vision.reading.reader.find", lambda *_: [Candidate(x, 240, 52, score)])
    monkeypatch.setattr("vision.reading.reader.examine", lambda *_: seen)
    assert seen.counts != bool(found)
    assert faces(reader.read(draw([replace(FOURTH, y=240)]), 52)) == found


@pytest.mark.parametrize(("score", "counts"), [(0.6, True), (0.4, False)])
def test_a_large_pip_that_the_finder_takes_for_a_die_leads_to_its_die(score, counts):
    def look(pyramid, aim, blur=0):
        return sighting(100, aim.size, np.eye(8)[int(aim.size > 45)]).looks[0]

    nets = SimpleNamespace(look=look, look_hard=look)
    assert examine(nets, None, Candidate(100, 240, 40, score)).counts == counts


@pytest.mark.parametrize(
    ("no_die", "score", "alone", "only_d6", "asked"),
    [
        (0.93, 0.85, False, True, True),
        (0.99, 0.85, False, True, False),
        (0.93, 0.7, False, True, False),
        (0.99, 0.7, True, True, True),
        (0.99, 0.7, True, False, False),
    ],
)
def test_what_only_the_finder_takes_for_a_die(reader, monkeypatch, no_die, score, alone, only_d6, asked):
    faint = replace(sighting(400, 40, [no_die, 1 - no_die, 0, 0, 0, 0, 0, 0]), score=score)
    seen = [faint] if alone else [faint, sighting(100, 40, [0, 0, 0, 1, 0, 0, 0, 0])]
    monkeypatch.setattr(reader, "_search", lambda pyramid: seen)
    reading = reader.read(draw([]), only_d6=only_d6)
    assert [doubt.reason for doubt in reading.doubts] == ["maybe_a_die"] * asked


class ScriptedFaces:
    """Each net gives a 3 this chance, and a 5 the rest."""

    def __init__(self, quick, hard):
        self._quick, self._hard, self.hard_looks = quick, hard, 0

    def _look(self, three):
        return sighting(100, 40, [0, 0, 0, three, 0, 1 - three, 0, 0]).looks[0]

    def look(self, pyramid, aim):
        return self._look(self._quick)

    def look_hard(self, pyramid, aim, blur=0):
        self.hard_looks += 1
        return self._look(self._hard)


@pytest.mark.parametrize(
    ("quick", "hard", "looks", "face"),
    [
        (0.995, 0, 0, 3),
        (0.98, 0, 0, 3),
        (0.9, 0.99, 1, 3),
        (0.6, 0.99, 3, 3),
        (0.9, 0.01, 3, 5),
        (0.9, 0.6, 6, 3),
    ],
)
def test_the_wide_net_has_the_last_word_on_a_die_that_is_not_plain(quick, hard, looks, face):
    nets = ScriptedFaces(quick, hard)
    seen = examine(nets, None, Candidate(100, 240, 40, 0.9))
    assert (nets.hard_looks, seen.face) == (looks, face)


def test_a_busy_floor_is_not_too_many_dice_and_hides_none(reader, monkeypatch):
    faint = [Candidate(20 + 20 * (n % 30), 250 + 20 * (n // 30), 12, 0.25) for n in range(300)]
    searches = iter([faint, [Candidate(500, 100, 52, 0.9)]])
    monkeypatch.setattr("vision.reading.reader.find", lambda *_: next(searches))
    reading = reader.read(draw([FOURTH]), 52)
    assert (faces(reading), reading.sure) == ([3], True)


@pytest.mark.parametrize("face", [1, 2, 5])
def test_a_pale_die_on_a_pale_floor(reader, face):
    picture = draw(row(("white", face)), floor=(228, 226, 220), light=Light(shadow=0.1))
    reading = reader.read(picture)
    assert (faces(reading), reading.sure) == ([face], True)


def test_haze_hides_no_pale_die(reader):
    picture = draw(
        row(("white", 1), ("white", 2), ("white", 5)), floor=(228, 226, 220), light=Light(shadow=0.1)
    )
    assert faces(reader.read(cv2.convertScaleAbs(picture, alpha=0.1, beta=120))) == [1, 2, 5]


def test_a_bare_mottled_floor_is_not_stretched_into_dice(reader):
    floor = cv2.resize(np.random.default_rng(0).integers(70, 130, (60, 80, 1), np.uint8), (640, 480))
    reading = reader.read(cv2.merge([floor] * 3))
    assert (reading.dice, reading.sure) == ((), True)


def test_a_model_that_answers_wrongly_is_refused(tmp_path):
    shutil.copytree(MODELS, tmp_path, dirs_exist_ok=True)
    probes = json.loads((tmp_path / "probes.json").read_text())
    probes["faces"][0] += 1
    (tmp_path / "probes.json").write_text(json.dumps(probes))
    with pytest.raises(ModelError, match="faces model gives wrong answers"):
        Reader(tmp_path)


def test_the_d6_models_stay_under_five_megabytes_and_all_under_ten():
    sizes = {path.name.removesuffix(".onnx.gz"): path.stat().st_size for path in MODELS.glob("*.onnx.gz")}
    assert sizes["finder"] + sizes["faces"] + sizes["wide_faces"] < 5_000_000
    assert sum(sizes.values()) < 10_000_000
