"""What the tray has been taught of this table's dice. It belongs to no campaign."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from table.errors import CannotOpen
from table.storage.database import JOURNAL, beside_the_tray
from vision.learning.lesson import Lesson, Value
from vision.learning.lessons import Lessons

MOST_LESSONS = 100  # of each sort: logos, other doubted dice, and those that passed

_FIELDS = "png, confidence, passed, read_sides, read_face, sides, face"
_STANDING = """
    SELECT id FROM lessons
    WHERE id IN (SELECT max(id) FROM lessons WHERE NOT undone GROUP BY photo, spot) AND png NOT NULL
    ORDER BY id DESC
"""


class Taught:
    """The latest word on each die of each photo stands, unless its step was undone."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._lessons = Lessons()

    def lessons(self) -> Lessons:
        """The same object for as long as nothing changes, since it keeps what it has worked out."""
        ids = [row["id"] for row in self._db.execute(_STANDING)]
        known = {lesson.id: lesson for lesson in self._lessons.all}
        if ids != list(known):
            self._lessons = Lessons(known.get(each) or self._lesson(each) for each in ids)
        return self._lessons

    def said_of(self, photo: str) -> dict[int, Value | None]:
        """By spot, what was last said of a photo's dice, forgotten or not."""
        query = "SELECT spot, sides, face FROM lessons WHERE photo = ? AND NOT undone ORDER BY id"
        rows = self._db.execute(query, (photo,))
        return {spot: None if face is None else (sides, face) for spot, sides, face in rows}

    def add(self, step: int | None, photo: str, spot: int, lesson: Lesson) -> None:
        """A lesson with no step is from a labelled picture. The oldest of its sort make way."""
        added = self._db.execute(
            f"INSERT INTO lessons (step, photo, spot, {_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (step, photo, spot, lesson.png, lesson.confidence, lesson.passed, *lesson.read_as, *lesson.value),
        )
        # A step that wasn't saved may have left a lesson in memory under this id.
        self._lessons = Lessons(it for it in self._lessons.all if it.id != added.lastrowid)
        of_its_sort = [
            it.id
            for it in self.lessons().all
            if (it.passed, it.is_a_logo) == (lesson.passed, lesson.is_a_logo)
        ]
        self.forget(of_its_sort[MOST_LESSONS:])

    def retract(self, step: int, photo: str, spot: int) -> None:
        self._db.execute("INSERT INTO lessons (step, photo, spot) VALUES (?, ?, ?)", (step, photo, spot))

    def overturn(self, step: int, lesson: Lesson) -> None:
        """Retract it, in a step about another die."""
        self.retract(
            step, *self._db.execute("SELECT photo, spot FROM lessons WHERE id = ?", (lesson.id,)).fetchone()
        )

    def forget(self, ids: Iterable[int]) -> None:
        """With all else that was said of the same dice, so that no undo brings any of it back."""
        of_its_die = "(photo, spot) = (SELECT photo, spot FROM lessons WHERE id = ?)"
        self._db.executemany(f"UPDATE lessons SET png = NULL WHERE {of_its_die}", [(each,) for each in ids])

    def _lesson(self, number: int) -> Lesson:
        query = f"SELECT step, {_FIELDS} FROM lessons WHERE id = ?"
        step, png, confidence, passed, *values = self._db.execute(query, (number,)).fetchone()
        return Lesson(
            png,
            (values[0], values[1]),
            confidence,
            (values[2], values[3]),
            bool(passed),
            step is None,
            number,
        )


def lessons_in(data: Path) -> Lessons:
    """Of a data folder, which a tray may be using."""
    try:
        if not (data / JOURNAL).exists():
            return Lessons()
        with closing(beside_the_tray(data / JOURNAL)) as db:
            has_any = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'lessons'").fetchone()
            return Taught(db).lessons() if has_any else Lessons()
    except (OSError, sqlite3.Error) as error:
        raise CannotOpen(f"What was learnt in {data} can't be read: {error}.") from error
