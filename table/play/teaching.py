"""Lessons from the GM's answers and corrections, kept in the same transaction as the step itself."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import cv2
import numpy as np

from engine import Command, Roll, State
from engine.steps.commands import Answer, Correct
from table.errors import NotSaved
from table.storage.journal import Stamp
from table.storage.photos import Photos
from table.storage.store import Store
from vision.learning.lesson import Lesson, Value, portrait
from vision.learning.lessons import Lessons
from vision.learning.mistakes import PLENTY
from vision.reading.reading import FoundDie, Picture


@dataclass(frozen=True)
class _Word:
    """The `value` that one die of a photo now counts for, if any, and what was `said` of its dice before."""

    step: int
    photo: str
    spot: int
    read: dict[str, Any]
    value: Value | None
    said: dict[int, Value | None]
    picture: Callable[[], Picture | None]

    @property
    def read_as(self) -> Value:
        return self.read["sides"], (self.read.get("either") or [self.read["face"]])[0]

    def lesson(self, *, passed: bool = False) -> Lesson | None:
        """None if the photo is gone."""
        if self.value is None or (picture := self.picture()) is None:
            return None
        place, lean = (self.read["x"], self.read["y"], self.read["size"]), tuple(self.read["lean"])
        die = FoundDie(*place, self.read["face"], 0, (0, 0, 0), "", lean=lean, sides=self.read["sides"])
        return Lesson(portrait(picture, die), self.read_as, self.read["confidence"], self.value, passed)


class Teaching:
    def __init__(self, store: Store, photos: Photos) -> None:
        self._store = store
        self._photos = photos

    def lessons(self) -> Lessons:
        """With a journal that can't be read there are none, and the tray asks."""
        with suppress(NotSaved), self._store.turn():
            return self._store.taught.lessons()
        return Lessons()

    def forget(self, ids: Iterable[int]) -> None:
        with self._store.turn(), self._store.transaction():
            self._store.taught.forget(ids)

    def follow(self, stamp: Stamp, before: State, command: Command, rolls: Sequence[Roll]) -> None:
        """Within a step. A player's word teaches nothing: it would decide everybody's later rolls."""
        if stamp.source == "seat" or not isinstance(command, Answer | Correct):
            return
        throws = [(roll, it) for roll in rolls if roll.status != "cancelled" for it in roll.throws]
        if isinstance(command, Correct):
            photos = {it.photo for roll, it in throws if roll.id == command.roll and it.source == "corrected"}
        else:
            photos = {it.photo for _, it in throws if before.question and it.photo == before.question.photo}
        for photo in filter(None, photos):
            dice = (die for _, throw in throws if throw.photo == photo for die in throw.dice)
            counted = {it.spot: (it.sides, it.face) for it in dice if it.spot is not None}
            secret = any(roll.call.secret or it.private for roll, it in throws if it.photo == photo)
            self._learn(stamp.step, photo, counted, secret=secret)

    def _learn(self, step: int, photo: str, counted: dict[int, Value], *, secret: bool) -> None:
        taught, reading = self._store.taught, self._store.readings.get(photo)
        said, picture = taught.said_of(photo), cache(partial(self._picture, photo))
        for spot, read in enumerate(reading["dice"] if reading else ()):
            word = _Word(step, photo, spot, read, counted.get(spot), said, picture)
            if "learnt" in read:
                self._of_a_doubted_face(word)
            elif "either" in read and not secret:  # or a later question would tell that a face was changed
                self._of_an_ordinary_face(word)

    def _of_a_doubted_face(self, word: _Word) -> None:
        as_recalled = word.read_as if word.read["learnt"] else None
        if word.value == word.said.get(word.spot, as_recalled):
            return
        if word.value is None:
            self._store.taught.retract(word.step, word.photo, word.spot)
        elif new := word.lesson():
            self._store.taught.add(word.step, word.photo, word.spot, new)

    def _of_an_ordinary_face(self, word: _Word) -> None:
        """A face that is changed is a lesson. One that was read right after all overturns the nearest."""
        taught, was_said = self._store.taught, word.said.get(word.spot)
        confirms = word.value == word.read_as and word.read["either"] and word.spot not in word.said
        differs = word.value and word.value[0] == word.read_as[0] and word.value != word.read_as
        if word.value == was_said or not (confirms or differs or was_said):
            return
        taught.retract(word.step, word.photo, word.spot)
        if (confirms or differs) and (new := word.lesson(passed=True)):
            alike = taught.lessons().mistakes.like(new.likeness, new.read_as)
            if confirms and alike:
                taught.overturn(word.step, alike[0])
            elif differs and sum(each.value == new.value for each in alike) < PLENTY:
                taught.add(word.step, word.photo, word.spot, new)

    def _picture(self, photo: str) -> Picture | None:
        with suppress(OSError):
            if jpeg := self._photos.read(photo):
                return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        return None
