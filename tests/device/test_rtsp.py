"""An RTSP camera on the loopback, which sends JPEGs as in RFC 2435, read by the real FFmpeg."""

import struct
import threading
import time
from contextlib import closing, suppress
from http.client import parse_headers
from itertools import count
from socketserver import StreamRequestHandler, ThreadingTCPServer

import cv2
import numpy as np
import pytest

from device.cameras import settling
from device.cameras.stream import StreamCamera
from device.settings import CameraSettings
from tests.device.stalling import stall_and_recover

WIDTH, HEIGHT, QUALITY, ORANGE = 320, 240, 90, (30, 90, 200)
PICTURE = np.full((HEIGHT, WIDTH, 3), ORANGE, np.uint8)
JPEG = cv2.imencode(".jpg", PICTURE, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
SCAN = JPEG[JPEG.index(b"\xff\xda") + 14 :]
SDP = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=dice\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=control:video\r\n"


class Camera(StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            while line := self.rfile.readline():
                asked, body = parse_headers(self.rfile), SDP * line.startswith(b"DESCRIBE")
                head = f"RTSP/1.0 200 OK\r\nCSeq: {asked['CSeq']}\r\nSession: 1\r\n"
                head += "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
                self.wfile.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
                if line.startswith(b"PLAY"):
                    self.play()

    def play(self):
        for n in count():
            self.server.awake.wait(30)
            packet = struct.pack("!BBHII", 0x80, 0x80 | 26, n, n * 3000, 1)
            packet += struct.pack("!IBBBB", 0, 1, QUALITY, WIDTH // 8, HEIGHT // 8) + SCAN
            self.wfile.write(b"$\0" + len(packet).to_bytes(2) + packet)
            time.sleep(0.03)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(settling, "STEADY_SECONDS", 0.1)
    with ThreadingTCPServer(("127.0.0.1", 0), Camera) as server:
        server.daemon_threads, server.awake = True, threading.Event()
        server.awake.set()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.awake.set()
        server.shutdown()


def test_a_stream_that_stalls_is_a_fault_and_a_later_try_works(server, capfd):
    address = f"rtsp://me:hush@127.0.0.1:{server.server_address[1]}/live"
    with closing(StreamCamera(address, CameraSettings())) as camera:
        camera.open()
        assert camera.read().picture[0, 0].tolist() == pytest.approx(ORANGE, abs=6)
        stall_and_recover(camera, server.awake, capfd)
