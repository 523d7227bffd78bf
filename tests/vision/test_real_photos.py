"""The figures of docs/reading.md and docs/kinds.md must not fall back by more than their margins."""

from collections import Counter, defaultdict
from statistics import median

import cv2
import pytest

from vision.labels import labels_under
from vision.pictures import load
from vision.reading.reader import Reader
from vision.reading.reading import CUBES, EVERY_KIND, ONLY_D6
from vision.reading.shared_reader import SharedReader
from vision.scoring import judge, pair_up

# The margins allow for another processor's rounding, which can tip a die that is near a threshold.
AT_LEAST = {  # (kind of photo, what is counted): (published, margin)
    ("overhead", "right"): (1267, 3),
    ("overhead", "exact"): (168, 3),
    ("overhead", "odd_found"): (15, 1),
    ("overhead", "grouped"): (3368, 31),
    ("overhead", "split"): (149, 5),
    ("tilted", "right"): (181, 2),
    ("numerals", "right"): (12, 1),
    ("size known", "right"): (1460, 6),
    ("size known", "exact"): (187, 4),
    ("hard", "right"): (57, 0),
}
AT_MOST = {
    ("overhead", "ghosts"): (1, 2),
    ("overhead", "silent"): (0, 1),
    ("overhead", "asked"): (9, 2),
    ("size known", "silent"): (0, 1),
    ("size known", "asked"): (8, 3),
    ("size known", "ghosts"): (1, 2),
    ("hard", "silent"): (0, 1),
}


@pytest.fixture(autouse=True)
def one_thread():
    """Other tests run beside this one, and nets this small gain little from a second thread."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    yield
    cv2.setNumThreads(before)


@pytest.mark.parametrize("size_known", [False, pytest.param(True, marks=pytest.mark.thorough)])
def test_the_published_figures_hold(real_data, size_known):
    reader, totals = Reader(), defaultdict(Counter)
    for source, labels in labels_under(real_data / "photos" / "check").items():
        for image in labels.images:
            picture = load(source / image.file)
            counts, _ = judge(image, reader.read(picture), colours=not labels.loose_colours)
            totals["numerals" if "numerals" in image.tags else image.view].update(counts)
            if image.dice and size_known:
                hinted = reader.read(picture, median(die.size for die in image.dice))
                totals["size known"].update(judge(image, hinted, colours=False)[0])
    for source, labels in labels_under(real_data / "hard" / "photos").items():
        for image in (image for image in labels.images if any(die.face for die in image.dice)):
            hinted = reader.read(load(source / image.file), median(die.size for die in image.dice))
            totals["hard"].update(judge(image, hinted, colours=False)[0])
    found = {(kind, name): totals[kind][name] for kind, name in AT_LEAST | AT_MOST}
    worse = [key for key, (published, margin) in AT_LEAST.items() if found[key] < published - margin]
    worse += [key for key, (published, margin) in AT_MOST.items() if found[key] > published + margin]
    worse = [key for key in worse if size_known or key[0] != "size known"]
    assert not worse, found


def passing_for_a_face(folder, wanted, sides=ONLY_D6):
    """For each such labelled die, whether it was counted without a doubt."""
    reader = SharedReader()
    for source, labels in labels_under(folder).items():
        for image in labels.images:
            reading = reader.read(load(source / image.file), sides=sides)
            sure = {*range(len(reading.dice))} - {doubt.die for doubt in reading.doubts}
            read_as = pair_up(image.dice, reading.dice)
            yield from (read_as.get(at) in sure for at, die in enumerate(image.dice) if wanted(die))


@pytest.mark.parametrize("sides", [ONLY_D6, pytest.param(EVERY_KIND, marks=pytest.mark.thorough)])
@pytest.mark.parametrize(
    ("folder", "count"), [("photos/check/fudw-wargame", 63), ("hard/photos/sevcav-emblems", 23)]
)
def test_no_real_logo_passes_for_a_face(real_data, folder, count, sides):
    """The scorer counts them neither way. The winged one is much like a numeral 4."""
    logos = passing_for_a_face(real_data / folder, lambda die: die.face is None or die.mark == "logo", sides)
    assert [*logos] == [False] * count


@pytest.mark.thorough
def test_few_real_dice_of_other_shapes_pass_for_a_d6(real_data):
    passing = [*passing_for_a_face(real_data / "photos/polyhedral/check", lambda die: die.sides not in CUBES)]
    assert (len(passing), sum(passing) <= 3 + 1) == (246, True)


@pytest.mark.thorough
def test_the_figures_of_d6_with_numerals_hold(real_data):
    """Only the nets for other kinds have learnt from these."""
    reader, totals = Reader(), Counter()
    for source, labels in labels_under(real_data / "photos/polyhedral/train").items():
        for image in (it for it in labels.images if it.dice[0].sides == 6 and it.dice[0].face):
            totals.update(judge(image, reader.read(load(source / image.file)), colours=False)[0])
    assert totals["dice"] == 100
    assert totals["right"] >= 98 - 2 and totals["asked"] <= 5 + 3 and not totals["silent"], totals


def of_any_kind(folder, *, told, views=("overhead", "tilted")):
    reader, totals = SharedReader(), Counter()
    for source, labels in labels_under(folder).items():
        for image in (it for it in labels.images if it.view in views and "numerals" not in it.tags):
            sides = {die.sides for die in image.dice if told} or EVERY_KIND
            reading = reader.read(load(source / image.file), sides=sides)
            totals.update(judge(image, reading, colours=False)[0])
            for label, at in pair_up(image.dice, reading.dice).items():
                label, die = image.dice[label], reading.dice[at]
                if label.face is not None and not label.mark:
                    doubted = any(doubt.die == at for doubt in reading.doubts)
                    is_right = (label.sides, label.face) == (die.sides, die.face)
                    totals.update(doubted=doubted, let_through=not (is_right or doubted))
    return totals


@pytest.mark.thorough
@pytest.mark.parametrize(("told", "right"), [(True, 215), (False, 218)])
def test_the_figures_of_other_kinds_hold(real_data, told, right):
    totals = of_any_kind(real_data / "photos" / "polyhedral" / "check", told=told)
    assert totals["dice"] == 228
    assert totals["right"] >= right - 3 and totals["ghosts"] <= 3 + 1, totals
    assert totals["doubted"] <= 38 + 3 and totals["let_through"] <= 1 and not totals["silent"], totals


@pytest.mark.thorough
def test_d6_lose_nothing_when_every_kind_is_expected(real_data):
    totals = of_any_kind(real_data / "photos" / "check", told=False, views=["overhead"])
    assert totals["right"] - totals["ghosts"] >= 1265 - 4 and totals["silent"] <= 1, totals
