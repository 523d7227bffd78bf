"""An evening's throws as a folder of labelled pictures, for `dicetray score`."""

import io
import json
import math
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from engine import Die, Throw

HEADER = {
    "source": "throws read by a dice tray",
    "licence": "the tray's owner decides",
    "labelled_by": "model-labelled: the tray's own readings, with the corrections made during play",
    "loose_colours": True,
    "notes": "A die that lay there before has the face null, as nobody had reason to check it. "
    "`left_out` counts the throws whose photo is gone.",
}


Json = dict[str, Any]


@dataclass(frozen=True)
class Sample:
    """A photo, what was read in it, and its throw as it stands after corrections."""

    jpeg: bytes
    reading: Json
    throw: Throw


def label(sample: Sample, earlier_ghosts: Sequence[Json]) -> tuple[Json, list[Json]]:
    """A picture's labels, and the ghosts: what was read as a die and isn't one. Labels don't hold those."""
    counted = {die.spot: die for die in sample.throw.dice}
    dice, ghosts, corrected = [], [], False
    for index, read in enumerate(sample.reading["dice"]):
        die = counted.get(index)
        if die is None and _is_ghost(index, sample, earlier_ghosts):
            ghosts.append(read)
            corrected |= read["new"]
        else:
            dice.append(_labelled(read, die))
            corrected |= die is not None and (die.sides, die.face) != (read.get("sides", 6), read["face"])
    dice += [_labelled(read, None) for read in sample.reading.get("outside", ())]

    added = [die for die in sample.throw.dice if die.rgb is None]
    places = [doubt for doubt in sample.reading["doubts"] if doubt["die"] is None]
    labels: Json = {"view": "overhead", "tags": ["corrected"] if corrected or added else [], "dice": dice}
    if len(added) == len(places) == 1 and sample.reading["dice"]:
        place = {"x": places[0]["x"], "y": places[0]["y"], "size": sample.reading["dice"][0]["size"]}
        dice.append(_labelled(place, added[0]))
    elif added:
        labels["unplaced"] = [
            it.face if it.sides == 6 else {"sides": it.sides, "face": it.face} for it in added
        ]
    return labels, ghosts


def _labelled(read: Json, counted: Die | None) -> Json:
    seen = {key: read[key] for key in ("x", "y", "size", "colour", "sides") if key in read}
    value = {"sides": counted.sides, "face": counted.face} if counted else {"face": None}
    return seen | value | ({"mark": "logo"} if read.get("logo") else {})


def _is_ghost(index: int, sample: Sample, earlier_ghosts: Sequence[Json]) -> bool:
    """About something that didn't count. What the GM left out is a ghost, unless play explains it."""
    read, throw = sample.reading["dice"][index], sample.throw
    if not read["new"]:
        return any(
            math.dist((it["x"], it["y"]), (read["x"], read["y"])) < it["size"] / 2 for it in earlier_ghosts
        )
    doubts = {doubt["reason"] for doubt in sample.reading["doubts"] if doubt["die"] == index}
    thrown_again = doubts and any(die.spot is None and die.rgb for die in throw.dice)
    knocked_by_one_die = "knocked" in doubts or (throw.source == "seen" and len(throw.dice) == 1)
    return "maybe_no_die" in doubts or not (thrown_again or knocked_by_one_die or "other_kind" in doubts)


def zipped_folder(name: str, samples: Iterable[Sample | None]) -> Iterator[bytes]:
    """The zip file, a picture at a time: an evening's photos may not fit in a Pi's memory."""
    pipe = _Pipe()
    images: list[Json] = []
    ghosts: list[Json] = []
    left_out = 0
    with zipfile.ZipFile(pipe, "w") as archive:
        for sample in samples:
            if sample is None:
                left_out += 1
                continue
            labels, ghosts = label(sample, ghosts)
            images.append({"file": f"{len(images) + 1:03d}.jpg", **labels})
            archive.writestr(_member(f"{name}/{images[-1]['file']}"), sample.jpeg)
            yield pipe.drain()
        text = json.dumps({**HEADER, "left_out": left_out, "images": images}, indent=1)
        archive.writestr(_member(f"{name}/labels.json"), text)
    yield pipe.drain()


def _member(path: str) -> zipfile.ZipInfo:
    # Undated: zip refuses a date before 1980, which a Pi's clock may give.
    member = zipfile.ZipInfo(path)
    member.compress_type = zipfile.ZIP_DEFLATED
    member.external_attr = 0o644 << 16
    return member


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        written, self._written = bytes(self._written), bytearray()
        return written
