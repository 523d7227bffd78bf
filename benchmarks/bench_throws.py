"""Labelled photos made into throws, under each condition, through the real tracker and reader."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

from benchmarks.folder import usual_folder
from vision.labels import labels_under
from vision.pictures import load
from vision.reading.reading import EVERY_KIND, ONLY_D6, Sides
from vision.reading.shared_reader import SharedReader
from vision.simulation.conditions import CONDITIONS, HIDING, Footage
from vision.simulation.photo import ENDS, Still
from vision.tracking.expected import Expected
from vision.tracking.glimpse import Glimpse
from vision.tracking.landing import Landing
from vision.tracking.survey import Read
from vision.tracking.tracker import Tracker

MATCH = 0.6  # edges between a label and the die that was read for it


@dataclass(frozen=True)
class Outcome:
    """`right`: exactly one throw, with the faces that were thrown. `asked`: the GM would get a question."""

    right: bool
    asked: bool
    missed: bool
    delay: float | None

    @property
    def wrong_yet_sure(self) -> bool:
        return not (self.right or self.asked or self.missed)


def photos(folder: Path, every: int = 1, start: int = 0) -> Iterator[tuple[str, Still]]:
    """The overhead photos that have dice to throw, but for those of d6 with numerals."""
    labelled = [
        (source / image.file, image)
        for source, labels in labels_under(folder).items()
        for image in labels.images
        if image.view == "overhead" and "numerals" not in image.tags
        if any(die.face is not None for die in image.dice)
    ]
    for path, image in labelled[start::every]:
        yield f"{path.parent.name}/{path.name}", Still(load(path), image.dice)


def staged(name: str, photo: Still, condition: str, seed: int = 0) -> Footage:
    return Footage(
        photo, condition, np.random.default_rng([seed, zlib.crc32(f"{name} {condition}".encode())])
    )


def watched(
    footage: Footage, read: Read, *, told: bool = False, sides: tuple[Sides, ...] = ONLY_D6
) -> list[Landing]:
    """If `told`, the tracker knows the count and the die size, as it does in the middle of an evening."""
    tracker = Tracker(read, die_size=footage.photo.edge if told else None)
    expected = Expected(count=len(footage.throw.thrown) if told else None, sides=sides)
    landings = [tracker.follow(Glimpse.of(picture, t, expected)) for picture, t in footage.frames()]
    return [landing for landing in [*landings, tracker.flush()] if landing]


def judged(footage: Footage, landings: list[Landing]) -> Outcome:
    throws = [landing for landing in landings if landing.kind != "lying"]
    asked = any(landing.kind == "moved" or landing.new_dice.doubts for landing in throws)
    if len(throws) != 1 or throws[0].kind != "thrown":
        return Outcome(right=False, asked=asked, missed=not throws, delay=None)
    camera, labels = footage.camera(throws[0].t - 0.1), []
    for die in throws[0].new_dice.dice:
        apart = {
            label: math.dist(camera @ (label.x, label.y, 1), (die.x, die.y)) for label in footage.photo.dice
        }
        label = min(apart, key=apart.__getitem__)
        if label.face is not None or apart[label] > MATCH * label.size:  # an unreadable one doesn't count
            is_right = (label.sides, label.face) == (die.sides, die.face) and apart[label] < label.size
            labels.append(label if is_right else None)
    return Outcome(Counter(labels) == Counter(footage.throw.thrown), asked, False, throws[0].t - ENDS)


def row(name: str, outcomes: list[Outcome]) -> str:
    def share(count: int) -> str:
        return f"{100 * count / len(outcomes):.1f}%"

    right, asked = sum(each.right for each in outcomes), sum(each.asked for each in outcomes)
    wrong, missed = sum(each.wrong_yet_sure for each in outcomes), sum(each.missed for each in outcomes)
    delay = median([each.delay for each in outcomes if each.delay is not None] or [math.nan])
    return f"{name:18}{len(outcomes):7}{share(right):>12}{share(asked):>8}{wrong:16}{missed:8}{delay:8.2f} s"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=usual_folder)
@click.option("--condition", "conditions", multiple=True, type=click.Choice([*CONDITIONS, *HIDING]))
@click.option("--every", default=1, help="Take every so-manyth photo.")
@click.option("--start", default=0, help="Begin with this photo, counting from 0.")
@click.option("--seed", default=0)
@click.option("--told", is_flag=True, help="Tell the tracker the count and the die size.")
@click.option("--any-kind", is_flag=True, help="Expect every kind of die, and not only d6.")
def main(
    folder: Path, conditions: tuple[str, ...], every: int, start: int, seed: int, told: bool, any_kind: bool
) -> None:
    cv2.setNumThreads(1)
    reader, outcomes = SharedReader(), defaultdict(list)
    for name, photo in photos(folder, every, start):
        for condition in conditions or CONDITIONS:
            footage = staged(name, photo, condition, seed)
            landings = watched(footage, reader.read, told=told, sides=EVERY_KIND if any_kind else ONLY_D6)
            outcomes[condition].append(outcome := judged(footage, landings))
            if outcome.asked or not outcome.right:
                after = [each for each in landings if each.kind != "lying"]
                seen = [
                    (each.kind, len(each.new), *(d.reason for d in each.reading.doubts)) for each in after
                ]
                what = (
                    "WRONG YET SURE" if outcome.wrong_yet_sure else "right" if outcome.right else "not right"
                )
                print(
                    f"{name} {condition}: {what}; {len(footage.throw.thrown)} thrown, seen {seen}", flush=True
                )
    print(f"{'':18} throws  right once   asked  wrong yet sure  missed     delay")
    for condition, each in outcomes.items():
        print(row(condition, each))
    print(row("all", [outcome for each in outcomes.values() for outcome in each]))


if __name__ == "__main__":
    main()
