import gc
import threading
import tracemalloc
from dataclasses import replace

import numpy as np

from device.cameras.camera import Frame
from tests.tracking.filming import Filming
from vision.reading.reader import Reader
from vision.simulation.hand import DrawnHand
from vision.tracking.expected import Expected
from vision.tracking.sight import Sight


def feed(filming):
    """Frames with no time for the tracker to catch up."""
    for picture, t in filming.play.frames():
        filming.watcher.see(Frame(picture, t))


def test_throws_made_and_swept_up_during_a_slow_reading_are_all_counted():
    reader, reading, go_on = Reader(), threading.Event(), threading.Event()
    reported = threading.Semaphore(0)

    def slow(picture, die_size):
        reading.set()
        assert go_on.wait(60)
        return reader.read(picture, die_size)

    filming = Filming(15, on_throw=lambda throw: reported.release(), read=slow)
    filming.watcher.start()
    filming.play.wait(0.4)
    feed(filming)
    assert reading.wait(60)
    for faces in (2, 5), (3, 4):
        dice = filming.dice(*faces)
        filming.play.throw(dice)
        filming.play.wait(0.5)
        filming.take_out(dice)
    feed(filming)
    assert filming.watcher.stalled_for > 0
    go_on.set()
    assert reported.acquire(timeout=60)
    assert reported.acquire(timeout=60)
    filming.watcher.stop()
    assert filming.seen == [("thrown", [2, 5]), ("thrown", [3, 4])]


def test_frames_that_can_wait_are_not_lost_however_long_a_reading_takes():
    reader, go_on, reported = Reader(), threading.Event(), threading.Event()
    filming = Filming(
        15, on_throw=lambda throw: reported.set(), read=lambda *args: go_on.wait(60) and reader.read(*args)
    )
    filming.play.wait(0.4)
    filming.play.throw(filming.dice(2, 5))
    filming.play.wait(0.5)
    frames = [Frame(picture, t, can_wait=True) for picture, t in filming.play.frames()]
    frames += [replace(frames[-1 - n % 2], t=frames[-1].t + n / 15) for n in range(1, 1000)]
    camera = threading.Thread(target=lambda: [*map(filming.watcher.see, frames)])
    filming.watcher.start()
    camera.start()
    camera.join(2)
    go_on.set()
    assert reported.wait(60)
    filming.watcher.stop()
    camera.join()
    assert (filming.seen, filming.throws[0].reading.doubts) == ([("thrown", [2, 5])], ())


def test_a_backlog_takes_bounded_memory():
    watcher = Filming().watcher
    tracemalloc.start()
    for frame in range(300):
        watcher.see(Frame(np.zeros((960, 1280, 3), np.uint8), frame / 30))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 70e6


def test_a_failing_reader_is_reported_once_and_the_next_throw_counts(caplog):
    reader, faults = Reader(), []

    def read(picture, die_size):
        if faults:
            raise faults[0]
        return reader.read(picture, die_size)

    filming = Filming(read=read)
    filming.film()
    faults.append(RuntimeError("no such layer"))
    dice = filming.throw(2, 5)
    filming.film()
    faults.clear()
    filming.film()
    filming.play.pick_up(dice)
    filming.throw(3, 4)
    assert ["no such layer" in fault for fault in filming.faults[:-1]] == [True]
    assert filming.faults[-1] is None
    assert "RuntimeError: no such layer" in caplog.text
    filming.faults.clear()
    assert filming.seen == [("lying", [2, 5]), ("thrown", [3, 4])]


def test_dice_that_came_while_the_camera_was_away_were_not_thrown():
    filming = Filming()
    filming.film()
    filming.watcher.interrupt()
    filming.lay(filming.dice(2, 5))
    filming.film()
    assert filming.seen == [("lying", [2, 5])]


def test_a_throw_still_under_a_hand_is_reported_when_the_frames_end():
    filming = Filming()
    filming.play.wait(0.3)
    filming.play.throw([filming.play.die(2, (90, 90))], stays=DrawnHand(500, 280))
    filming.film()
    assert filming.seen == []
    filming.watcher.interrupt()
    filming.watcher.catch_up()
    assert filming.seen == [("thrown", [2])]


def test_reading_now_counts_all_the_dice_once():
    filming = Filming()
    filming.watcher.read_now()  # before any frame
    filming.throw(2, 5)
    filming.throw(3)
    filming.watcher.read_now()
    filming.film()
    assert filming.seen[2:] == [("asked", [2, 3, 5])]


def test_a_landing_carries_what_was_expected_when_its_dice_came_to_rest():
    now = [Expected(mark=1)]
    filming = Filming(expected=lambda: now[0])
    filming.play.wait(0.3)
    filming.play.throw(filming.dice(2, 5))
    filming.play.wait(0.5)
    feed(filming)
    now[0] = Expected(count=2, mark=2)
    filming.film()
    filming.watcher.read_now()
    filming.watcher.catch_up()
    assert [(landing.kind, landing.expected.mark) for landing in filming.throws] == [
        ("thrown", 1),
        ("asked", 2),
    ]


def test_a_throw_leaves_no_pictures_for_the_garbage_collector():
    """It runs seldom, and meanwhile they would add 40 MB."""
    filming = Filming()
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        filming.throw(2, 5)
        gc.collect()
        left = [each for each in gc.garbage if isinstance(each, Sight)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert (filming.seen, len(left)) == ([("thrown", [2, 5])], 0)
