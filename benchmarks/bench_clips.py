"""Real throws on video, as other cameras would have filmed them: turned, slower, smaller, among nuisances."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path

import click
import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.folder import usual_clips
from benchmarks.outcomes import print_outcomes
from device.cameras.camera import Frame
from device.cameras.clip import clip_frames
from dicetray.clip_scoring import paired
from vision.labels import LabelledClip, LabelledDie, labels_under
from vision.reading.shared_reader import SharedReader
from vision.simulation.nuisances import NUISANCES
from vision.tracking.landing import Landing
from vision.tracking.survey import Read
from vision.tracking.tracker import Tracker

AMONG = "nothing", *NUISANCES, "few_frames", "cropping"
OUTCOMES = "right", "asked", "moved", "missed", "wrong yet sure", "extra"
LATE = 1  # seconds after the dice have last lain still


def refilmed(folder: Path, clip: LabelledClip, among: str, take: int) -> Iterator[Frame]:
    rng, nuisance = np.random.default_rng(take), NUISANCES.get(among)
    every, turns, mirrored, long_side = (rng.integers(*each) for each in ((1, 4), (4,), (2,), (560, 1000)))
    every = 6 if among == "few_frames" else every  # as from a webcam in a dim room
    frames = islice(clip_frames(folder / clip.file), rng.integers(every), None, every)
    view = _through_a_die(clip.throws[-1].dice, rng) if among == "cropping" else np.s_[:, :]
    for frame in frames:
        scale = long_side / max(frame.picture.shape)
        picture = cv2.resize(frame.picture[view], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        picture = np.ascontiguousarray(np.rot90(picture[::-1] if mirrored else picture, turns))
        if (sent := nuisance(picture, frame.t, rng) if nuisance else picture) is not None:
            yield Frame(sent, frame.t)


def _through_a_die(dice: Sequence[LabelledDie], rng: Generator) -> tuple[slice, slice]:
    """One side of the picture comes in, until it leaves 10% to 70% of the outermost die's top."""
    axis, way, cut = rng.integers(2), rng.choice([-1, 1]), rng.uniform(-0.2, 0.4)
    die = min(dice, key=lambda each: way * (each.x, each.y)[axis])
    at = max(0, round((die.x, die.y)[axis] + way * cut * die.size))
    kept = slice(at, None) if way > 0 else slice(at)
    return np.s_[kept, :] if axis else np.s_[:, kept]


def outcomes_of(folder: Path, clip: LabelledClip, among: str, take: int, read: Read) -> Iterator[str]:
    """One for each labelled throw, and then one for each sure throw that is none."""
    tracker = Tracker(read)
    seen = [tracker.see(frame.picture, frame.t) for frame in refilmed(folder, clip, among, take)]
    landings = (each for each in [*seen, tracker.flush()] if each and each.kind != "lying")
    pairs, extra = paired(clip, landings, LATE)
    for throw, landing in pairs:
        outcome = _judged(landing, Counter(die.face for die in throw.dice))
        if not (throw.optional and outcome == "missed"):
            yield outcome
    yield from ("extra" for each in extra if each.kind == "thrown" and each.new_dice.sure)


def _judged(landing: Landing | None, faces: Counter[int | None]) -> str:
    if landing is None or landing.kind != "thrown":
        return "moved" if landing else "missed"
    if not landing.new_dice.sure:
        return "asked"
    return "right" if Counter(die.face for die in landing.reading.dice) == faces else "wrong yet sure"


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--among", "nuisances", multiple=True, type=click.Choice(AMONG), default=AMONG)
@click.option("--takes", default=3, show_default=True, help="Of each clip, among each nuisance.")
@click.option("--seed", default=0, help="Of the first take.")
def main(folders: tuple[Path, ...], nuisances: tuple[str, ...], takes: int, seed: int) -> None:
    cv2.setNumThreads(1)
    reader, outcomes = SharedReader(), defaultdict[str, Counter[str]](Counter)
    sources = [each for top in folders or usual_clips() for each in labels_under(top, clips=True).items()]
    for folder, clip in ((folder, clip) for folder, labels in sources for clip in labels.clips):
        for among, take in product(nuisances, range(seed, seed + takes)):
            for outcome in outcomes_of(folder, clip, among, take, reader.read):
                outcomes[among][outcome] += 1
                if outcome != "right":
                    print(f"{folder.name}/{clip.file} among {among}, take {take}: {outcome}", flush=True)
    print_outcomes(outcomes, OUTCOMES)


if __name__ == "__main__":
    main()
