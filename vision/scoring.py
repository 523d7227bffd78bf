"""Compares readings with labels, and draws the misses."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from vision.kinds import written
from vision.labels import LabelledDie, LabelledPicture, Valued
from vision.reading.reading import EVERY_KIND, FoundDie, Picture, Reading

_NEAR = 0.6  # edges between a labelled die and the die read there
_TILE, _CAPTION, _ACROSS = 176, 36, 8


@dataclass(frozen=True)
class Miss:
    die: LabelledDie | FoundDie | None  # None if nobody knows where it lies
    what: str


def judge(labelled: LabelledPicture, reading: Reading, *, colours: bool) -> tuple[Counter[str], list[Miss]]:
    """What to count for one picture, and each die that went wrong. `colours` scores the grouping too."""
    read_as = pair_up(labelled.dice, reading.dice)
    ghosts = [die for n, die in enumerate(reading.dice) if n not in read_as.values()]
    counts, misses = Counter(pictures=1), []
    for unplaced in labelled.unplaced:
        match = next((die for die in ghosts if _value(die) == _value(unplaced)), None)
        counts.update(_tally(unplaced, right=match is not None))
        if match:
            ghosts.remove(match)
        else:
            misses.append(Miss(None, f"{_value(unplaced)} missed"))
    counts.update(ghosts=len(ghosts))
    misses += [Miss(die, f"ghost {_value(die)}") for die in ghosts]
    for n, die in enumerate(labelled.dice):
        if die.face is None or (die.mark == "logo" and not reading.sure):  # a logo is rightly asked about
            continue
        value, read = _value(die), _value(reading.dice[read_as[n]]) if n in read_as else None
        if _readable(die):
            counts.update(_tally(die, right=read == value))
        if read != value:
            misses.append(Miss(die, f"{value} read as {read}" if read else f"{value} missed"))
    all_readable = all(map(_readable, labelled.dice))
    counts.update(
        exact=not misses, silent=bool(misses) and reading.sure, asked=all_readable and not reading.sure
    )
    if (odd := labelled.odd_die) is not None:
        found = odd in read_as and read_as[odd] == reading.damage_die
        counts.update(odd=1, odd_found=found)
        misses += [] if found else [Miss(labelled.dice[odd], "damage die missed")]
    for a, b in combinations([n for n in read_as if labelled.dice[n].colour], 2) if colours else ():
        together = reading.dice[read_as[a]].group == reading.dice[read_as[b]].group
        if labelled.dice[a].colour == labelled.dice[b].colour:
            counts.update(alike=1, grouped=together)
        else:
            counts.update(unlike=1, split=not together)
    return counts, misses


def _readable(die: LabelledDie) -> bool:
    return die.face is not None and die.mark != "logo"


def _value(die: Valued | FoundDie) -> str:
    return "?" if die.face is None else written(die.face, die.sides)


def _tally(die: Valued, *, right: bool) -> dict[str, int]:
    return {"dice": 1, "right": right, f"d{die.sides}": 1, f"d{die.sides} right": right}


def figures(counts: Counter[str]) -> dict[str, tuple[int, int]]:
    """Each figure as so many out of so many."""
    kinds = [f"d{sides}" for sides in EVERY_KIND] if counts["d6"] < counts["dice"] else []
    pairs = {
        "dice right": (counts["right"], counts["dice"] + counts["ghosts"]),
        **{f"  {kind}": (counts[f"{kind} right"], counts[kind]) for kind in kinds},
        "pictures exact": (counts["exact"], counts["pictures"]),
        "silently wrong": (counts["silent"], counts["pictures"]),
        "asked": (counts["asked"], counts["pictures"]),
        "damage die": (counts["odd_found"], counts["odd"]),
        "alike grouped": (counts["grouped"], counts["alike"]),
        "unlike split": (counts["split"], counts["unlike"]),
    }
    return {name: (int(part), whole) for name, (part, whole) in pairs.items() if whole}


def tile(picture: Picture, miss: Miss, name: str, reduction: float = 1) -> Picture:
    """A close-up of a miss, or the whole picture if it has no place, captioned."""
    height, width = picture.shape[:2]
    x, y, side = width / 2, height / 2, float(max(width, height))
    if miss.die:
        x, y, side = miss.die.x / reduction, miss.die.y / reduction, miss.die.size * 2.4 / reduction
    move = np.array([[side / _TILE, 0, x - side / 2], [0, side / _TILE, y - side / 2]])
    drawn = cv2.warpAffine(
        picture, move, (_TILE, _TILE + _CAPTION), flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    )
    drawn[_TILE:] = 0
    for row, text in enumerate((miss.what, name.encode("ascii", "replace").decode()[-25:])):
        corner = (3, _TILE + 14 + 16 * row)
        cv2.putText(drawn, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.4, (255, 255, 255), 1, cv2.LINE_AA)
    return drawn


def sheet(tiles: Sequence[Picture]) -> Picture:
    across = min(_ACROSS, len(tiles))
    padded = [*tiles, *[np.zeros_like(tiles[0])] * (-len(tiles) % across)]
    return np.vstack([np.hstack(padded[start : start + across]) for start in range(0, len(padded), across)])


def pair_up(labelled: Sequence[LabelledDie], read: Sequence[FoundDie]) -> dict[int, int]:
    """For each labelled die that was found, the index of the die read there."""
    gaps = {
        (n, m): math.hypot(label.x - die.x, label.y - die.y) / label.size
        for n, label in enumerate(labelled)
        for m, die in enumerate(read)
    }
    read_as: dict[int, int] = {}
    while gaps and min(gaps.values()) <= _NEAR:
        n, m = min(gaps, key=gaps.__getitem__)
        read_as[n] = m
        gaps = {pair: gap for pair, gap in gaps.items() if pair[0] != n and pair[1] != m}
    return read_as
