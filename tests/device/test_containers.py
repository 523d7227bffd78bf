"""Formats that don't state their number of frames. Each sample has 20, and longer sound or a pause."""

from pathlib import Path

import pytest

from device.cameras.camera import CameraFault
from device.cameras.clip import clip_frames

SAMPLES = Path(__file__).parents[2] / "fixtures/containers"


@pytest.mark.parametrize(
    "name", ["clip.mkv", "clip.ts", "clip.flv", "clip.mpg", "clip.wmv", "fragmented.mp4", "live.webm"]
)
def test_a_whole_clip_plays_and_one_that_is_cut_or_half_downloaded_says_so(tmp_path, name):
    assert len(list(clip_frames(SAMPLES / name))) >= 19  # MPEG leaves the last without a time
    content = (SAMPLES / name).read_bytes()
    beginning = content[: len(content) * 2 // 3 | 1]
    for left in (beginning, beginning.ljust(len(content), b"\0")):
        (tmp_path / name).write_bytes(left)
        with pytest.raises(CameraFault, match="cut short"):
            list(clip_frames(tmp_path / name))


def test_a_wmv_with_a_hole_in_the_middle_says_so(tmp_path):
    content = (SAMPLES / "clip.wmv").read_bytes()
    (tmp_path / "clip.wmv").write_bytes(content[:5000] + bytes(2000) + content[7000:])
    with pytest.raises(CameraFault, match="damaged"):
        list(clip_frames(tmp_path / "clip.wmv"))
