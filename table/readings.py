"""What the camera read in each photo, and turning its throws into the engine's."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

from engine import Die, Doubt, Roll, Seen
from vision.tracking.throw import Throw


def as_seen(throw: Throw, photo: str | None) -> Seen:
    reading = throw.new_dice
    return Seen(
        dice=tuple(
            Die(face=die.face, rgb=die.rgb, colour=die.colour, spot=spot)
            for spot, die in zip(throw.new, reading.dice, strict=True)
        ),
        damage_die=reading.damage_die,
        doubts=tuple(Doubt(die=doubt.die, why=doubt.why) for doubt in reading.doubts),
        kind=throw.kind,
        outside=len(throw.outside),
        photo=photo,
    )


@dataclass(frozen=True)
class Sighting:
    """A photo's reading, in the JSON of `dicetray replay`, with the picture's width and height."""

    secret: bool
    roll: int | None
    reading: dict[str, Any]


class Readings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, step: int, photo: str, throw: Throw, waiting: Roll | None) -> None:
        secret = bool(waiting and (waiting.call.secret or any(asked.private for asked in waiting.requests)))
        if len(throw.new) < len(throw.reading.dice):
            # A secret roll's dice may still lie in the picture.
            last = self._db.execute("SELECT secret FROM readings ORDER BY rowid DESC LIMIT 1").fetchone()
            secret = secret or bool(last and last["secret"])
        height, width = throw.picture.shape[:2]
        reading = {"width": width, "height": height, **throw.to_json()}
        self._db.execute(
            "INSERT INTO readings (photo, step, secret, json) VALUES (?, ?, ?, ?)",
            (photo, step, secret, json.dumps(reading)),
        )

    def get(self, photo: str) -> Sighting | None:
        row = self._db.execute("SELECT * FROM readings WHERE photo = ?", (photo,)).fetchone()
        return row and Sighting(bool(row["secret"]), row["roll"], json.loads(row["json"]))
