"""The labelled pictures and clips that a benchmark reads unless it is given others."""

import os
from pathlib import Path

from tests.vision.scenes import FIXTURES


def usual_folder() -> Path:
    real = os.environ.get("DICETRAY_REAL_DATA")
    return Path(real, "photos", "check") if real else FIXTURES


def usual_clips() -> list[Path]:
    real = os.environ.get("DICETRAY_REAL_DATA")
    return [Path(real, "clips"), Path(real, "hard", "clips")] if real else [FIXTURES.parent / "clips"]
