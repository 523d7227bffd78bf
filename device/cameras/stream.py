"""A live stream over the network, as a phone's webcam app serves."""

import os
import time
from collections.abc import Callable
from urllib.parse import urlsplit

import cv2

from device.cameras.camera import CameraFault, Frame
from device.cameras.settling import settled
from device.settings import CameraSettings
from device.streams import stream_name

OPEN_SECONDS = 8.0
STALL_SECONDS = 1.5  # long enough to move dice unseen, which would then pass for a throw


class StreamCamera:
    def __init__(
        self, address: str, settings: CameraSettings, *, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.name = stream_name(address)
        self._address = urlsplit(address).geturl()  # FFmpeg knows a scheme in lower case only
        self._width = settings.width
        self._clock = clock
        self._video: cv2.VideoCapture | None = None

    def open(self) -> None:
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # or FFmpeg may log the address
        # Over UDP, a packet that the Wi-Fi loses leaves a part of the picture as it was, old faces and all.
        os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", "rtsp_flags;prefer_tcp")
        patience = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(OPEN_SECONDS * 1000)]
        patience += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(STALL_SECONDS * 1000)]
        self._video = cv2.VideoCapture(self._address, cv2.CAP_FFMPEG, patience)
        if not self._video.isOpened():
            message = (
                f"No video comes in {self.name}. Is the app running, and is this its video's own address?"
            )
            raise CameraFault("absent", message)
        # Played again at every retry, its throws would count again.
        if self._video.get(cv2.CAP_PROP_FRAME_COUNT) > 0:
            raise CameraFault("broken", f"That is a file, not a live camera: {self.name}. Download it first.")
        settled(self.read)  # This also uses up the frames that FFmpeg has stored while opening.

    def read(self) -> Frame:
        assert self._video is not None
        asked_at = self._clock()
        ok, picture = self._video.read()
        t = self._clock()
        if not ok or t - asked_at >= STALL_SECONDS:
            raise CameraFault("hung", f"The pictures have stopped in {self.name}. Wake the phone.")
        if (scale := self._width / max(picture.shape[:2])) < 1:
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return Frame(picture, t)

    def refocus(self) -> None:
        """The app sees to that itself."""

    def close(self) -> None:
        video, self._video = self._video, None
        if video is not None:
            video.release()
