import json
import math
import shutil
from itertools import islice
from statistics import median

import cv2
import pytest
from click.testing import CliRunner

from benchmarks.bench_clips import outcomes_of
from device.cameras.clip import clip_frames
from dicetray.cli import main
from tests.tracking.clip import CLIP, FOLDER
from vision.labels import labels_under
from vision.reading.reader import Reader
from vision.tracking.tracker import Tracker


def replay(*arguments):
    return CliRunner().invoke(main, ["replay", *map(str, arguments)])


def test_the_rendered_clip_gives_its_labels():
    labels = json.loads((FOLDER / "labels.json").read_text())["clips"][0]["throws"]
    lines = [json.loads(line) for line in replay("--json", CLIP).output.splitlines()]
    for line, label in zip(lines, labels, strict=True):
        assert 0 <= line["t"] - label["still_from_s"] <= 0.35
        assert line["sure"]
        assert line["dice"][line["damage_die"]]["colour"] == "red"
        assert len(line["dice"]) == 3
        for die in label["dice"]:
            read = min(line["dice"], key=lambda d, die=die: math.hypot(d["x"] - die["x"], d["y"] - die["y"]))
            assert (read["face"], read["new"]) == (die["face"], die["new"])


def test_refilmed_it_gives_them_too_and_other_labels_are_not_met():
    [clip] = labels_under(FOLDER, clips=True)[FOLDER].clips
    first, second, _ = clip.throws
    mislabelled = clip.model_copy(
        update={"throws": (first, second.model_copy(update={"dice": second.dice[1:]}))}
    )
    assert [*outcomes_of(FOLDER, mislabelled, "nothing", 2, Reader().read)] == [
        "right",
        "wrong yet sure",
        "extra",
    ]


def test_without_json_it_is_in_words(tmp_path):
    lines = replay(shutil.copy(CLIP, tmp_path / "Zoë's throw.MP4")).output.splitlines()
    assert "6 (red)" in lines[0]
    assert " s  2  Already there: " in lines[2]
    assert lines[3:] == ["3 throws"]


@pytest.mark.parametrize(
    ("every", "folders"),
    [
        pytest.param(3, ["hard/clips"], id="hand-held, mirrored, at a third of the rate"),
        pytest.param(3, ["clips", "hard/clips"], id="all, likewise", marks=pytest.mark.thorough),
        pytest.param(1, ["clips", "hard/clips"], id="all, as filmed", marks=pytest.mark.thorough),
    ],
)
def test_real_throws_are_each_counted_once(real_data, every, folders):
    reader, delays = Reader(), []
    found = [labels for folder in folders for labels in real_data.glob(f"{folder}/*/labels.json")]
    for labels in found:
        for clip in json.loads(labels.read_text())["clips"]:
            tracker = Tracker(reader.read)
            seen = [
                tracker.see(frame.picture if every == 1 else cv2.flip(frame.picture, 1), frame.t)
                for index, frame in enumerate(clip_frames(labels.parent / clip["file"]))
                if index % every == 0
            ]
            throws = [throw for throw in seen if throw and throw.kind == "thrown"]
            if not throws and all(label.get("optional") for label in clip["throws"]):
                continue
            assert len(throws) == len(clip["throws"]), clip["file"]
            for throw, label in zip(throws, clip["throws"], strict=True):
                assert sorted(d.face for d in throw.reading.dice) == sorted(d["face"] for d in label["dice"])
                if [die.get("colour") for die in label["dice"]].count("wood") == 2:
                    [stone] = [die["face"] for die in label["dice"] if die["colour"] == "green"]
                    odd = throw.reading.damage_die  # in the first, the stone's top is stained red
                    assert clip["file"] == "1.mp4" if odd is None else throw.reading.dice[odd].face == stone
                assert throw.new_dice.sure or every > 1, clip["file"]
                delays.append(throw.t - label["still_from_s"])
    assert min(delays) >= -0.25
    assert median(delays) <= 0.35


@pytest.mark.parametrize(("start", "every"), [(0, 6), (2, 7)])
def test_a_real_throw_that_is_soon_swept_up_is_not_lost_at_five_frames_a_second(real_data, start, every):
    tracker = Tracker(Reader().read)
    frames = islice(clip_frames(real_data / "clips/tuia-tiradas/2.mp4"), start, None, every)
    seen = [tracker.see(cv2.resize(f.picture, (518, 768), interpolation=cv2.INTER_AREA), f.t) for f in frames]
    [throw] = filter(None, [*seen, tracker.flush()])
    assert sorted(die.face for die in throw.new_dice.dice) == [1, 2, 2, 3, 3]


def test_three_pictures_of_it_at_rest_are_enough_for_a_slow_camera(real_data):
    folder = real_data / "clips/tuia-tiradas"
    [clip] = [each for each in labels_under(folder, clips=True)[folder].clips if each.file == "2.mp4"]
    assert [*outcomes_of(folder, clip, "few_frames", 301, Reader().read)] == ["right"]
