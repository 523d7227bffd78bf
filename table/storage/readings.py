"""What the camera read in each photo, and which rolls have used its dice."""

import json
import sqlite3
from typing import Any

from vision.learning.lessons import doubted_faces
from vision.learning.mistakes import passing
from vision.reading.reading import Reading
from vision.tracking.landing import Landing


class Readings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def add(self, step: int, photo: str, landing: Landing) -> None:
        height, width = landing.picture.shape[:2]
        outside = Reading(landing.outside).to_json()["dice"]
        reading: dict[str, Any] = {"width": width, "height": height, **landing.to_json(), "outside": outside}
        doubted, passed = doubted_faces(landing.reading, landing.picture), passing(landing.reading)
        for spot, die in enumerate(landing.reading.dice):
            lean = [round(it, 3) for it in die.lean]
            if die.learnt or spot in doubted:
                reading["dice"][spot] |= {"learnt": die.learnt, "logo": die.is_a_logo, "lean": lean}
            elif spot in passed:
                reading["dice"][spot] |= {"either": die.either, "lean": lean}
        self._db.execute(
            "INSERT INTO readings (photo, step, secret, json) VALUES (?, ?, TRUE, ?)",
            (photo, step, json.dumps(reading)),
        )

    def get(self, photo: str) -> dict[str, Any] | None:
        """The JSON of `dicetray replay`, with the picture's `width` and `height`.

        A die of which the GM's word would be a lesson also has its `lean`. One that the reader doubted says
        if it was `learnt` before, and as a `logo`. One that passed for an ordinary face has `either`.
        """
        row = self._db.execute("SELECT json FROM readings WHERE photo = ?", (photo,)).fetchone()
        return json.loads(row["json"]) if row else None

    def rolls(self, photo: str) -> list[int]:
        """The rolls that may hold a photo's dice: an undo or a correction can have taken them out again."""
        query = """
            SELECT roll FROM photo_rolls WHERE photo = :photo
            UNION SELECT roll FROM readings WHERE photo = :photo AND roll NOT NULL
        """
        return [row["roll"] for row in self._db.execute(query, {"photo": photo})]
