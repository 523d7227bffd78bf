"""The dice of labelled photos lie still through each upset, or a hand sets one down. That is no throw."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal

import click
import cv2
import numpy as np

from benchmarks.bench_throws import photos, staged
from benchmarks.folder import usual_folder
from vision.reading.shared_reader import SharedReader
from vision.simulation.conditions import FPS
from vision.simulation.photo import Still
from vision.simulation.upsets import SET_DOWN, UPSETS
from vision.tracking.survey import Read
from vision.tracking.tracker import Tracker

BEGINS, ENDS, LENGTH = 0.7, 2.2, 4.2  # seconds


def outcome(name: str, photo: Still, upset: str, read: Read) -> Literal["nothing", "asked", "counted"]:
    footage, tracker, landings = staged(name, photo, "plain"), Tracker(read), []
    for t in np.arange(0, LENGTH, 1 / FPS).tolist():
        share = float(np.interp(t, (BEGINS, ENDS), (0, 1)))
        picture = (
            UPSETS[upset](photo.picture, share, photo.edge)
            if upset in UPSETS
            else SET_DOWN[upset](photo, share)
        )
        if (landing := tracker.see(footage.noisy(picture), t)) and landing.kind != "lying":
            landings.append(landing)
    if any(each.kind == "thrown" and each.new_dice.sure for each in landings):
        return "counted"
    return "asked" if landings else "nothing"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=usual_folder)
@click.option("--every", default=1, help="Take every so-manyth photo.")
def main(folder: Path, every: int) -> None:
    cv2.setNumThreads(1)
    reader, outcomes = SharedReader(), defaultdict[str, Counter[str]](Counter)
    for name, photo in photos(folder, every):
        for upset in (*UPSETS, *SET_DOWN):
            outcomes[upset][result := outcome(name, photo, upset, reader.read)] += 1
            if result == "counted":
                print(f"{name} {upset}: COUNTED, with {len(photo.dice)} lying", flush=True)
    for upset, counts in outcomes.items():
        print(
            f"{upset:16}{counts['nothing']:5} nothing{counts['asked']:5} asked{counts['counted']:5} counted"
        )


if __name__ == "__main__":
    main()
