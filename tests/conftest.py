import os
from pathlib import Path

import cv2
import pytest

cv2.setNumThreads(1)  # OpenCV's pool would spin against the other test workers


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds photos/ and clips/ of real dice, which aren't ours to ship."""
    folder = os.environ.get("DICETRAY_REAL_DATA")
    if not folder:
        pytest.skip("set DICETRAY_REAL_DATA to a folder of real photos and clips")
    return Path(folder)
