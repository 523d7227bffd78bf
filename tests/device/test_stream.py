"""A webcam app's stream, served on the loopback and read by the real FFmpeg."""

import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
import pytest

from device.cameras import settling, stream
from device.cameras.camera import CameraFault
from device.cameras.choice import UnknownCamera, choose_camera
from device.preferences import PreferenceFile
from device.settings import CameraSettings
from dicetray.settings import Settings
from tests.device.stalling import stall_and_recover

JPEG = cv2.imencode(".jpg", np.full((900, 1600, 3), (30, 90, 200), np.uint8))[1].tobytes()
CLIP = Path(__file__).parents[2] / "fixtures/clips/exploding-attack.mp4"


class App(BaseHTTPRequestHandler):
    def do_GET(self):
        with suppress(OSError):
            if self.path == "/video":
                self.answer("multipart/x-mixed-replace; boundary=frame")
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(JPEG)
                while self.server.awake.wait(30):
                    self.wfile.write(head + JPEG + b"\r\n")
                    time.sleep(0.03)
            elif self.path == "/clip.mp4":
                self.answer("video/mp4", CLIP.read_bytes())
            else:
                self.answer("text/html", b"<h1>My webcam</h1>")

    def answer(self, kind, body=None):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        if body:
            self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(settling, "STEADY_SECONDS", 0.1)
    with ThreadingHTTPServer(("127.0.0.1", 0), App) as server:
        server.awake = threading.Event()
        server.awake.set()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.awake.set()
        server.shutdown()


def camera_at(app, path):
    source = f"HTTP://me:hush@127.0.0.1:{app.server_port}{path}"
    return closing(choose_camera(CameraSettings(source=source), PreferenceFile()))


def test_a_stream_that_stalls_is_a_fault_and_a_later_try_works(app, capfd):
    with camera_at(app, "/video") as camera:
        camera.open()
        picture = camera.read().picture
        assert (picture.shape, picture[0, 0].tolist()) == (
            (720, 1280, 3),
            pytest.approx([30, 90, 200], abs=4),
        )
        stall_and_recover(camera, app.awake, capfd)


@pytest.mark.parametrize(
    ("path", "words"), [("/", "its video's own address"), ("/clip.mp4", "a file, not a live")]
)
def test_an_address_that_is_no_live_video_says_so(app, path, words, capfd):
    with camera_at(app, path) as camera, pytest.raises(CameraFault, match=words) as fault:
        camera.open()
    assert "hush" not in f"{fault.value} {capfd.readouterr()}"


def test_a_streams_password_is_shown_nowhere():
    settings = Settings().overridden("camera", source="rtsp://me:hush@127.0.0.1/live?key=hush")
    assert isinstance(choose_camera(settings.camera, PreferenceFile()), stream.StreamCamera)
    assert "the stream from 127.0.0.1," in settings.overruling["camera"]
    with pytest.raises(UnknownCamera, match=r"names no host\.$"):
        choose_camera(CameraSettings(source="http://me:hush@/video"), PreferenceFile())
