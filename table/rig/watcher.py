"""Joins the camera to the table, so that no frame is missed while a slow reading runs."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from device.cameras.camera import Frame
from table.errors import NotNow
from vision.reading.reading import Picture, Reading
from vision.reading.shared_reader import SharedReader
from vision.tracking.expected import Expected
from vision.tracking.glimpse import Glimpse
from vision.tracking.landing import Landing
from vision.tracking.outline import WHOLE_PICTURE, Outline
from vision.tracking.survey import Read
from vision.tracking.tracker import Tracker

log = logging.getLogger(__name__)

MOST_FRAMES = 100  # thumbnails of 150 kB
MOST_PICTURES = 8  # of 3.7 MB at 1280×960
LONGEST_FREEZE = 1.5  # seconds, before the GM is told

FROZEN = "The camera's picture has frozen. Wake the phone or its webcam app, or type the dice in."

Job = Callable[[], Landing | None]


class Watcher:
    """The camera's thread only makes a thumbnail and queues it; the tracker follows on a thread of its own.

    `on_fault` gets a message when the picture freezes or a reading fails, and None once that is over.
    Without `start`, `catch_up` does the work on the caller's thread.
    """

    def __init__(
        self,
        on_throw: Callable[[Landing], object],
        on_fault: Callable[[str | None], object],
        *,
        expected: Callable[[], Expected] = Expected,
        die_size: float | None = None,
        read: Read | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._on_throw, self._on_fault, self._clock = on_throw, on_fault, clock
        self._expected = expected
        self._read = read or SharedReader().read
        self._tracker = Tracker(self._read_and_recover, die_size=die_size)
        self._queue: deque[Glimpse | Job] = deque()
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._latest: Glimpse | None = None
        self._busy_since: float | None = None
        self._failing = self._frozen = self._stopping = False

    @property
    def die_size(self) -> float | None:
        return self._tracker.die_size

    @property
    def stalled_for(self) -> float:
        """Seconds that the present frame has taken so far."""
        since = self._busy_since
        return 0 if since is None else self._clock() - since

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        if self._thread.is_alive():
            self._thread.join(timeout=1)

    def see(self, frame: Frame) -> None:
        if frame.can_wait and self._thread.is_alive():
            with self._changed:
                self._changed.wait_for(lambda: len(self._queue) < MOST_FRAMES // 2 or self._stopping)
        glimpse, before = Glimpse.of(frame.picture, frame.t, self._expected()), self._latest
        if self._queue and before:
            glimpse = replace(glimpse, calm=not glimpse.differs_from(before.thumb))
        self._latest = glimpse
        self._put(glimpse)

    def interrupt(self) -> None:
        """The frames have stopped. Dice that lie there when they come again were not seen being thrown."""
        latest, self._latest = self._latest, None
        if latest:
            self._put(self._tracker.flush)
            self._put(self._tracker.restart)

    def read_now(self) -> None:
        """Report whatever lies in the tray."""
        if self._frozen:
            raise NotNow(FROZEN)
        if latest := self._latest:
            self._put(partial(self._tracker.read_now, replace(latest, expected=self._expected())))

    def set_outline(self, corners: Sequence[tuple[float, float]] | None) -> None:
        """Ignore dice outside these corners, which are fractions of the picture's width and height."""
        self._tracker.outline = Outline(tuple(corners or WHOLE_PICTURE))

    def catch_up(self) -> None:
        """Work through the queue."""
        while not self._stopping and (job := self._next()):
            self._busy_since = self._clock()
            try:
                if landing := job():
                    self._on_throw(landing)
                self._mind_a_freeze()
            except Exception as error:  # whatever went wrong, the next throw must be watched
                self._fail(error)
            finally:
                self._busy_since = None

    def _run(self) -> None:
        while not self._stopping:
            with self._changed:
                self._changed.wait_for(lambda: self._queue or self._stopping)
            self.catch_up()

    def _next(self) -> Job | None:
        with self._changed:
            item = self._queue.popleft() if self._queue else None
            self._changed.notify_all()
        return partial(self._tracker.follow, item) if isinstance(item, Glimpse) else item

    def _put(self, item: Glimpse | Job) -> None:
        with self._changed:
            self._queue.append(item)
            if len(self._queue) > MOST_PICTURES:
                self._make_room()
            self._changed.notify_all()

    def _make_room(self) -> None:
        """Thin a backlog evenly, so that every moment of it keeps a picture and a thumbnail near by."""
        frames = [(index, item) for index, item in enumerate(self._queue) if isinstance(item, Glimpse)]
        pictures = [(index, glimpse) for index, glimpse in frames if glimpse.picture is not None]
        if len(pictures) > MOST_PICTURES:
            index, glimpse = _most_crowded(pictures)
            self._queue[index] = replace(glimpse, picture=None)
        if len(frames) > MOST_FRAMES:
            del self._queue[_most_crowded([each for each in frames if each[1].picture is None])[0]]

    def _mind_a_freeze(self) -> None:
        was_frozen, self._frozen = self._frozen, self._tracker.frozen_for > LONGEST_FREEZE
        if self._frozen != was_frozen and not self._failing:
            self._on_fault(FROZEN if self._frozen else None)

    def _read_and_recover(self, picture: Picture, die_size: float | None, **kinds: Any) -> Reading:
        reading = self._read(picture, die_size, **kinds)
        if self._failing:
            self._failing = False
            self._on_fault(None)
        return reading

    def _fail(self, error: Exception) -> None:
        self._tracker.restart()
        if not self._failing:
            self._failing = True
            log.error("Reading the dice failed", exc_info=error)
            self._on_fault(f"Reading the dice failed ({error}). Type them in, or throw again.")


def _most_crowded(frames: list[tuple[int, Glimpse]]) -> tuple[int, Glimpse]:
    """The frame whose neighbours are closest in time. Dice are read in calm frames, so those go last."""

    def worth(at: int) -> float:
        before, glimpse, after = (each for _, each in frames[at - 1 : at + 2])
        return (after.t - before.t) * (4 if glimpse.calm else 1)

    return frames[min(range(1, len(frames) - 1), key=worth)]
