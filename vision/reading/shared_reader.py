"""A reader that any thread may use. Each set of nets is loaded when it is first wanted."""

import threading
from collections.abc import Collection, Sequence
from pathlib import Path

from vision.reading.kinds_reader import KindsReader
from vision.reading.nets import MODELS
from vision.reading.reader import Reader
from vision.reading.reading import ONLY_D6, Box, Lean, Picture, Reading, Sides


class SharedReader:
    """Threads take turns, since a second reader's buffers would cost up to 60 MB. Frames queue meanwhile."""

    def __init__(self, models: Path = MODELS) -> None:
        self._turn, self._models = threading.Lock(), models
        self._d6: Reader | None = None
        self._kinds: KindsReader | None = None

    def read(
        self,
        picture: Picture,
        die_size: float | None = None,
        *,
        within: Sequence[Box] | None = None,
        sides: Collection[Sides] = ONLY_D6,
        lean: Lean | None = None,
    ) -> Reading:
        """`sides` are the kinds expected. If that is only d6, other dice are left out."""
        with self._turn:
            reading, only_d6 = Reading(), set(sides) == {6}
            if 6 in sides:
                # Built at first use, so a damaged model is a fault on the page and typed dice still work.
                self._d6 = self._d6 or Reader(self._models)
                reading = self._d6.read(picture, die_size, within=within, only_d6=only_d6)
            if only_d6:
                return reading
            self._kinds = self._kinds or KindsReader(self._models)
            return self._kinds.read(picture, reading, sides, die_size, within, lean)
