"""The hardware joined to the table: frames and the button go in, and each part's health is reported."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from device.cameras.camera import Camera, Frame
from device.cameras.capture import CameraStatus, Capture
from device.preferences import Outline
from device.signals.panel import GpioStatus, Panel
from engine import GM
from engine.core.signals import Signal
from table.errors import NotNow, TableError
from table.play.table import Table
from table.rig.button import Presses
from table.rig.reel import Reel
from table.rig.watcher import Watcher
from vision.reading.reading import FoundDie
from vision.tracking.landing import Landing

log = logging.getLogger(__name__)

NO_CAMERA = CameraStatus("none", "No camera is in use.")

MakeWatcher = Callable[..., Watcher]


@dataclass(frozen=True)
class LastSeen:
    dice: tuple[FoundDie, ...]
    thrown: bool
    secret: bool


class Rig:
    def __init__(
        self,
        table: Table,
        panel: Panel,
        make_watcher: MakeWatcher,
        *,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.panel = panel
        self.watcher: Watcher | None = None
        self.capture: Capture | None = None
        self.reel = Reel()
        self.last_seen: LastSeen | None = None
        self._without = NO_CAMERA
        self._table = table
        self._make_watcher = make_watcher
        self._presses = Presses(clock)
        self._outline: Outline | None = None
        self._camera_faulty = self._reader_faulty = self._running = False
        self._switching = threading.Lock()
        panel.on_status = self._gpio_changed
        self._gpio_changed(panel.status)

    @property
    def camera_status(self) -> CameraStatus:
        capture = self.capture
        return capture.status if capture else self._without

    def start(self) -> None:
        self.panel.on_button(press=self._pressed, hold=self._held)
        with self._switching:
            self._running = True
            self._start_watching()

    def stop(self) -> None:
        self.panel.close()  # First, so that the lights go off even if a camera won't let go.
        with self._switching:
            self._running = False
            self._stop_watching()

    def use(self, camera: Camera | None, without: CameraStatus = NO_CAMERA) -> None:
        """Change cameras. The new one gets a new watcher, which has learnt nothing of the old one's view."""
        with self._switching:
            self._stop_watching()
            self.watcher = self.capture = self.last_seen = None
            self._without = without
            self.reel.cut()
            if camera is not None:
                self.watcher = watcher = self._make_watcher(
                    on_throw=self._landed, on_fault=self._reader_changed, expected=self._table.expected
                )
                watcher.set_outline(self._outline)
                on_status = partial(self._camera_changed, watcher)
                self.capture = Capture(camera, on_frame=partial(self._see, watcher), on_status=on_status)
            if self._reader_faulty:
                self._reader_changed(None)
            self._report_camera(self.camera_status)
            if self._running:
                self._start_watching()

    def set_outline(self, outline: Outline | None) -> None:
        with self._switching:
            self._outline = outline
            if self.watcher:
                self.watcher.set_outline(outline)

    def read_now(self) -> None:
        """Count what lies in the tray, unless this is the second half of a double press."""
        if (watcher := self.watcher) is None or self.camera_status.state != "ok":
            raise NotNow(self.camera_status.message)
        if not self._presses.too_soon:
            self._presses.acted(reading=True)
            watcher.read_now()

    def stalls(self) -> dict[str, float]:
        """For how many seconds each loop has been at one turn."""
        loops = {"table": self._table, "camera": self.capture, "reader": self.watcher}
        return {name: loop.stalled_for for name, loop in loops.items() if loop is not None}

    def _start_watching(self) -> None:
        if self.capture and self.watcher:
            self.watcher.start()
            self.capture.start()
        else:
            self.panel.show(Signal.READY)

    def _stop_watching(self) -> None:
        if self.capture and self.watcher:
            self.capture.stop()
            self.watcher.stop()

    def _see(self, watcher: Watcher, frame: Frame) -> None:
        watcher.see(frame)
        if watcher is self.watcher:
            self.reel.add(frame)

    def _landed(self, landing: Landing) -> None:
        if self._presses.lets_count(landing):
            secret = any(roll.hides_dice for roll in self._table.game.open)
            self._table.see(landing)
            secret |= any(roll["secret"] for roll in self._rolls()[:1])
            self.last_seen = LastSeen(landing.new_dice.dice, landing.kind == "thrown", secret)
            self.reel.note(landing)

    def _rolls(self) -> list[dict[str, Any]]:
        rolls: list[dict[str, Any]] = self._table.view(GM)["rolls"]
        return rolls

    def _report_camera(self, status: CameraStatus) -> None:
        self._table.report("camera", status.state, status.message, ok=not status.faulty)

    def _camera_changed(self, watcher: Watcher, status: CameraStatus) -> None:
        if watcher is not self.watcher:  # A camera that was slow to stop has the last word on nothing.
            return
        self._report_camera(status)
        if status.state == "ok":
            self.panel.show(Signal.READY)
        else:
            watcher.interrupt()
            self.reel.cut()
        if status.faulty and not self._camera_faulty:
            self.panel.show(Signal.FAULT)
        self._camera_faulty = status.faulty

    def _reader_changed(self, fault: str | None) -> None:
        self._table.report("reader", "broken" if fault else "ok", fault or "", ok=not fault)
        if fault and not self._reader_faulty:
            self.panel.show(Signal.FAULT)
        self._reader_faulty = bool(fault)

    def _gpio_changed(self, status: GpioStatus) -> None:
        self._table.report("gpio", status.state, status.message, ok=status.state != "broken")

    def _pressed(self) -> None:
        self._obey(self._accept_or_read)

    def _held(self) -> None:
        self._obey(self._table.undo)

    def _accept_or_read(self) -> None:
        if self._presses.too_soon or self._presses.overtaken:
            return
        if self._table.accept():
            self._presses.acted(reading=False)
        else:
            self.read_now()

    def _obey(self, action: Callable[[], object]) -> None:
        """An error let through would end gpiozero's thread, and the button with it."""
        try:
            action()
        except Exception as error:
            log.warning("The button did nothing: %s", error, exc_info=not isinstance(error, TableError))
            self.panel.show(Signal.FAULT)
