"""A browser as the camera, from the tray's side: a program sends the frames."""

import http.client
import io
import json
import os
import ssl
import zipfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from device.cameras.clip import clip_frames
from dicetray.cli import main
from table.rig import reel
from table.rig.checks import aiming_advice
from tests.api.crowds import silent_connections
from tests.device.fakes import eventually
from tests.serve.dice import FACES, dice_picture
from tests.serve.process import TOKEN
from vision.reading.reading import FoundDie

BROWSER = {"camera": {"source": "browser"}}
CHECK = {"system": "sixes", "kind": "check", "pool": 3, "target": 5}
CLIP = Path(__file__).parents[2] / "fixtures/clips/exploding-attack.mp4"


def jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


@cache
def first_throw():
    """3, 4 and a red 6 are thrown, and lie still."""
    return [frame for frame in clip_frames(CLIP) if frame.t < 2]


class Phone:
    def __init__(self, tray, page="phone"):
        self.tray, self.page, self.t = tray, page, 0
        self.key = tray.gm.get("/api/setup/card").json["camera"]["url"].partition("#")[2]
        self.http = tray.tray.app.test_client()
        self.http.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {self.key}"

    def begin(self, **more):
        reply = self.http.post("/api/camera/runs", json={"page": self.page, **more})
        self.run = reply.json.get("run")
        return reply

    def send(self, picture, after=1 / 15):
        self.t += after
        data = picture if isinstance(picture, bytes) else jpeg(picture)
        return self.http.post(f"/api/camera/frames?run={self.run}&t={self.t}&fps=14", data=data)

    def throw(self):
        """No faster than a camera would, or the tray thins the frames out."""
        rig, before = self.tray.tray.rig, self.tray.tray.rig.last_seen
        for frame in [first_throw()[0]] * 4 + first_throw():
            assert self.send(frame.picture).status_code == 200
            eventually(
                lambda: rig.capture.latest and rig.capture.latest.t == self.t and not rig.watcher.stalled_for
            )
            rig.reel.copy()
        eventually(lambda: self.send(frame.picture) and rig.last_seen is not before)
        return self.send(frame.picture).json


def test_only_a_paired_camera_may_send_frames_and_it_may_do_nothing_else(running):
    tray = running(BROWSER)
    phone = Phone(tray)
    assert tray.health("camera")["state"] == "absent"
    for path in ("/api/camera/runs", "/api/camera/frames", "/api/pictures"):
        assert tray.player.post(path, json={"page": "a"}).status_code == 401
    assert phone.begin().json == {"run": phone.run, "side": 1280, "fps": 15}
    for path in ("/api/pictures", "/api/throws", "/api/setup"):
        assert phone.http.post(path, json={}).status_code == 401
    assert phone.http.get("/api/setup/live.jpg").status_code == 401
    assert not phone.http.get("/api/state").json["gm"]
    assert phone.key not in tray.player.get("/api/state").text + phone.http.get("/api/health").text

    bad = [
        b"",
        b"no picture",
        jpeg(dice_picture())[:300],
        jpeg(np.zeros((3000, 3000), np.uint8)),
        b" " * 4_000_001,
    ]
    assert [phone.send(frame).status_code for frame in bad] == [400, 400, 400, 400, 413]


def test_a_throw_becomes_a_roll_and_the_phone_shows_it_unless_it_is_secret(running):
    tray = running(BROWSER)
    phone = Phone(tray)
    for secret, shown in ((False, [3, 4, 6]), (True, [])):
        phone.begin()
        tray.gm.post("/api/calls", json={**CHECK, "secret": secret})
        seen = phone.throw()
        assert (sorted(seen["faces"]), seen["advice"], tray.rolls()[0]["total"]) == (shown, None, 13)
    assert len(tray.rolls()) == 2
    camera = tray.gm.post("/api/setup/checks").json["checks"][0]
    assert camera["found"].endswith("14 frames a second.")


def test_nor_does_it_show_the_dice_of_a_hidden_difficulty(running):
    tray = running(BROWSER)
    (phone := Phone(tray)).begin()
    call = {"system": "nanochrome", "kind": "check", "rolled_difficulty": 0, "hide_target": True}
    tray.gm.post("/api/calls", json={**call, "tray": "none"})
    tray.gm.post("/api/throws", json={"faces": [1, 2, 3], "request": "actor"})
    assert phone.throw()["faces"] == []
    assert tray.rolls()[0]["target"] == 13


@pytest.mark.parametrize("gap", ["the page says so", "the times say so", "nothing comes"])
def test_dice_that_arrive_during_a_gap_are_offered_and_not_counted(running, monkeypatch, gap):
    tray = running(BROWSER)
    (phone := Phone(tray)).begin()
    empty, dice = first_throw()[0].picture, first_throw()[-1].picture
    tray.gm.post("/api/calls", json=CHECK)
    for _ in range(8):
        phone.send(empty)
    if gap == "the times say so":
        assert phone.send(dice, after=3).status_code == 409
    elif gap == "nothing comes":
        eventually(lambda: "stopped sending" in tray.health("camera")["message"])
        assert phone.send(dice).status_code == 409
    phone.begin()
    eventually(lambda: phone.send(dice) and tray.gm.get("/api/state").json["game"]["just_thrown"])
    assert ([roll["status"] for roll in tray.rolls()], tray.health("camera")["ok"]) == (["waiting"], True)


def test_a_second_phone_takes_over_only_when_somebody_starts_it(running):
    tray = running({"camera": {}})
    one, other = Phone(tray, "one"), Phone(tray, "other")
    assert "another camera" in one.begin().json["error"]
    tray.gm.post("/api/setup", json={"camera": "browser"})
    assert [one.begin().status_code, other.begin().status_code] == [200, 409]
    other.begin(take_over=True)
    assert [phone.send(dice_picture()).status_code for phone in (one, other)] == [409, 200]
    assert "Another phone" in one.begin().json["error"]


@pytest.mark.parametrize(
    ("light", "size", "advice"),
    [
        (1, 50, None),
        (1, None, None),
        (1, 25, "Closer"),
        (1, 250, "Further away"),
        (0.2, 25, "More light"),
        (9, 50, "Less glare"),
    ],
)
def test_the_phone_is_told_how_to_aim(light, size, advice):
    picture = cv2.convertScaleAbs(dice_picture(), alpha=light, beta=220 * (light > 1))
    dice = [FoundDie(0, 0, size, 1, 1, (0, 0, 0), "black")] if size else []
    assert aiming_advice(picture, dice, (6,), None) == advice


def test_https_opens_for_a_browser_only_with_a_certificate_that_is_kept(running, tmp_path):
    file = tmp_path / "data/tls.pem"

    def serve(settings):
        tray = running(settings)
        server = tray.tray.serve("127.0.0.1", 0)
        try:
            page = tray.player.get("/camera").text
            if 'data-https-port=""' in page:
                return None
            port, trust = tray.tray.https.port(), ssl.create_default_context(cafile=file)
            assert f'data-https-port="{port}"' in page
            crowd = silent_connections(port)[::2]
            secure = http.client.HTTPSConnection("127.0.0.1", port, context=trust, timeout=30)
            secure.request("GET", "/api/setup/card", headers={"Authorization": f"Bearer {TOKEN}"})
            assert json.load(secure.getresponse())["players"]["url"].endswith(f":{server.port}/table")
            for each in (*crowd, secure):
                each.close()
            return file.read_bytes()
        finally:
            server.stop()
            tray.close()

    assert (serve({}), file.exists()) == (None, False)
    first = serve(BROWSER)
    assert (serve(BROWSER), file.stat().st_mode & 0o777) == (first, 0o600)
    os.utime(file, (0, 0))
    assert serve(BROWSER) != first
    file.write_bytes(first[:300])
    assert serve(BROWSER)


def test_a_taken_https_port_is_a_camera_fault_and_play_goes_on(running):
    first = running({"camera": {"source": "browser"}})
    server = first.tray.serve("127.0.0.1", 0)
    first.close()
    tray = running({**BROWSER, "server": {"https_port": server.port}})
    tray.tray.serve("127.0.0.1", 0).stop()
    server.stop()
    assert "server.https_port" in tray.health("camera")["message"]


def test_the_last_throws_are_saved_as_a_clip_that_score_holds_to_the_gms_corrections(
    running, tmp_path, monkeypatch
):
    monkeypatch.setattr("table.rig.setup.is_pi", lambda: False)
    tray = running(BROWSER)
    assert tray.gm.get("/api/setup/last-throws.zip").status_code == 409
    (phone := Phone(tray)).begin()
    for _ in range(60):  # half a minute in which nothing happens
        phone.send(first_throw()[0].picture, after=0.5)
    phone.throw()

    def score():
        saved = zipfile.ZipFile(io.BytesIO(tray.gm.get("/api/setup/last-throws.zip").data))
        saved.extractall(tmp_path / "saved")
        return " ".join(CliRunner().invoke(main, ["score", str(tmp_path / "saved")]).output.split())

    assert "throws right 1 of 1 100.0% wrong 0 of 1 0.0% missed 0 of 1 0.0% extra 0" in score()
    assert len(list(clip_frames(tmp_path / "saved/last-throws/throws.mp4"))) < 6 * 30
    roll = tray.rolls()[0]
    die = [die["face"] for die in roll["throws"][0]["dice"]].index(4)
    tray.gm.post(
        "/api/commands", json={"do": "correct", "roll": roll["id"], "throw": 0, "die": die, "face": 5}
    )
    assert "5 read as 4" in score()
    assert not list((tmp_path / "data").glob("clip-*"))


def test_a_pi_keeps_no_frames_until_it_is_asked_to_and_then_only_so_many(running, monkeypatch):
    monkeypatch.setattr("table.rig.setup.is_pi", lambda: True)
    monkeypatch.setattr(reel, "MOST_BYTES", 200_000)
    tray = running(BROWSER)
    (phone := Phone(tray)).begin()
    phone.send(first_throw()[0].picture)
    eventually(lambda: tray.health("camera")["ok"])
    assert not tray.tray.rig.reel.copy().frames
    tray.gm.post("/api/setup", json={"keep_throws": True})
    phone.throw()
    assert 100_000 < sum(len(frame) for _, frame in tray.tray.rig.reel.copy().frames) <= 200_000
    tray.gm.post("/api/setup", json={"keep_throws": False})
    assert not tray.tray.rig.reel.copy().frames


def test_the_demo_goes_to_a_real_camera_and_back_and_saves_neither(running, tmp_path):
    tray = running({"camera": {"source": "demo"}})
    for source in ("browser", "demo"):
        setup = tray.gm.post("/api/setup", json={"camera": source}).json
        assert (setup["camera"]["source"], setup["overruled"]) == (source, {})
        assert tray.gm.get("/api/state").json["tray"]["demo"] is (source == "demo")
    assert json.loads((tmp_path / "data/setup.json").read_text())["camera"] is None


def test_a_picture_counts_as_one_throw(running, tmp_path):
    tray = running()
    tray.gm.post("/api/calls", json=CHECK)
    photo = jpeg(cv2.resize(dice_picture(), (2400, 1800)))
    replies = [
        tray.gm.post("/api/pictures?id=a&after=1", data=photo, content_type="image/jpeg") for _ in "12"
    ]
    assert replies[0].json == replies[1].json
    [roll] = tray.rolls()
    assert (roll["total"], roll["throws"][0]["source"]) == (sum(FACES), "seen")
    kept = tray.gm.get(f"/api/photos/{roll['throws'][0]['photo']}/dice").json
    assert (kept["width"], round(min(die["x"] for die in kept["dice"]) / 30)) == (1920, 12)

    for query, data, status, words in [
        ("?after=1", photo, 409, "moved on"),
        ("?ids=b", photo, 400, "no such field"),
        ("", b"", 400, "empty"),
        ("", b"%PDF-1.7", 400, "not a picture"),
        ("", photo[:20_000], 400, "cut short"),
        ("", jpeg(np.full((480, 640, 3), 90, np.uint8)), 400, "No dice"),
        ("", {"file": (io.BytesIO(photo), "a.jpg")}, 400, "not a form"),
    ]:
        reply = tray.gm.post(f"/api/pictures{query}", data=data)
        assert (reply.status_code, words in reply.json["error"]) == (status, True), reply.text
    assert (len(tray.rolls()), list((tmp_path / "data").glob("picture-*"))) == (1, [])
