"""The reader's processor time on one thread, beside OpenCV's SimpleBlobDetector."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median

import cv2

from benchmarks.folder import usual_folder
from tests.vision.scenes import FIXTURES, die, draw
from vision.pictures import load
from vision.reading.reader import Reader

DIE_SIZE = 64


def milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return (time.process_time() - began) * 1000


def without_hints(reader: Reader) -> None:
    folder = usual_folder()
    blobs, baseline, ours = cv2.SimpleBlobDetector.create(), [], []
    for path in sorted(folder.rglob("*.jpg")):
        picture = load(path)
        height = round(800 * picture.shape[0] / picture.shape[1])
        grey = cv2.resize(
            cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (800, height), interpolation=cv2.INTER_AREA
        )
        baseline.append(milliseconds(partial(blobs.detect, grey)))
        ours.append(milliseconds(partial(reader.read, picture)))
    pictures = "rendered pictures" if folder == FIXTURES else "real photos"
    print(
        f"Reader, no hints, median of {len(ours)} {pictures}: "
        f"{median(ours):.1f} ms; SimpleBlobDetector {median(baseline):.1f} ms; "
        f"ratio {median(ours) / median(baseline):.2f} (goal: 2.0)"
    )


def live() -> None:
    dice = [die("white", n % 6 + 1, 150 + 190 * (n % 6), 130 + 170 * (n // 6), DIE_SIZE) for n in range(30)]
    three, thirty = (draw(dice[:count], width=1280, height=960) for count in (3, 30))
    boxes = [(d.x - DIE_SIZE, d.y - DIE_SIZE, d.x + DIE_SIZE, d.y + DIE_SIZE) for d in dice[:3]]
    # In turns, so that a busy machine slows all alike; a reader each, since a new picture size costs time.
    works = {
        "3 dice, no hints": partial(Reader().read, three),
        "3 dice, size known": partial(Reader().read, three, DIE_SIZE),
        "3 dice, size and places known": partial(Reader().read, three, DIE_SIZE, within=boxes),
        "30 dice, size known": partial(Reader().read, thirty, DIE_SIZE),
    }
    rounds = [[milliseconds(work) for work in works.values()] for _ in range(21)]
    for name, times in zip(works, zip(*rounds, strict=True), strict=True):
        print(f"Reader, 1280×960, {name}: {median(times):.1f} ms")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    without_hints(Reader())
    live()
