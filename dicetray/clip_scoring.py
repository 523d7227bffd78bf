"""Compares what the tracker reports of a clip with the clip's labels."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from vision import scoring
from vision.labels import LabelledClip, LabelledPicture, LabelledThrow
from vision.tracking.landing import Landing

EARLY_SECONDS = 0.3  # a die may be readable while it still rocks
LATE_SECONDS = 3.0  # the tracker waits this long for a hand to leave


@dataclass(frozen=True)
class ClipScore:
    """`counts` are of throws: right, wrong, missed and extra. `notes` say when each went wrong."""

    counts: Counter[str]
    notes: list[str]


def paired(
    clip: LabelledClip, landings: Iterable[Landing], late: float = LATE_SECONDS
) -> tuple[list[tuple[LabelledThrow, Landing | None]], list[Landing]]:
    """Each labelled throw with the first landing in its time, and the landings that are left over."""
    pairs, left = [], list(landings)
    throws = sorted(clip.throws, key=lambda throw: throw.still_from_s)
    for throw, following in zip(
        throws, [*(each.still_from_s for each in throws[1:]), math.inf], strict=False
    ):
        last = min(throw.still_until_s + late, following - EARLY_SECONDS)
        landing = next((each for each in left if throw.still_from_s - EARLY_SECONDS <= each.t <= last), None)
        left = [each for each in left if each is not landing]
        pairs.append((throw, landing))
    return pairs, left


def judge_clip(clip: LabelledClip, landings: Iterable[Landing]) -> ClipScore:
    pairs, extra = paired(clip, (landing for landing in landings if landing.kind == "thrown"))
    counts, notes = Counter[str](), []
    for throw, report in pairs:
        if throw.optional or throw.at_start:
            continue
        if report is None:
            verdict, what = "missed", "missed"
        else:
            labelled = LabelledPicture(file=clip.file, dice=throw.dice, unplaced=throw.unplaced)
            misses = scoring.judge(labelled, report.reading, colours=False)[1]
            verdict, what = "wrong" if misses else "right", ", ".join(miss.what for miss in misses)
        counts[verdict] += 1
        notes += [f"{throw.still_from_s:.1f} s: {what}"] if what else []
    counts["extra"] = len(extra)
    return ClipScore(counts, notes + [f"{each.t:.1f} s: a throw that isn't labelled" for each in extra])
