"""The demo's camera: a simulated tray, and a hand that throws what the table is waiting for.

The faces go into the pictures and nowhere else, so the tracker and the reader work as on a real tray.
"""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from device.cameras.camera import Frame
from engine import Die, State, asking
from engine.core.kinds import faces_of
from table.errors import NotNow
from table.play.table import Table
from table.rig.demo_dice import ANY_POOL, Piece, all_but, for_piles, pool, style_of, uncalled
from vision.reading.reading import CUBES, Picture
from vision.render.scene import Placed
from vision.simulation.script import Script
from vision.simulation.stage import Stage

Kind = Literal["wanted", "triple_6", "triple_1", "cocked", "one_short"]

HANDFUL = 20  # the most dice that fit the tray with room to spare
PAUSE = 0.5  # seconds for which the dice are left alone


class DemoTray:
    """A camera. Its clock counts frames, so a busy machine slows the scene down and drops none of it."""

    name = "the simulated tray"

    def __init__(
        self,
        table: Table,
        seed: int | None = None,
        *,
        fps: float = 20,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.table, self._sleep = table, sleep
        self._rng = np.random.default_rng(seed)
        self._play = Script(Stage(self._fork()), fps)
        self._lock = threading.Lock()
        self._due = 0.0
        self._leaning: Placed | None = None
        self._thrown: dict[tuple[float, float], tuple[Piece, int]] = {}
        self.picture: Picture = self._play.frame()[0]

    @property
    def busy(self) -> bool:
        return self._play.busy

    def open(self) -> None:
        """There is nothing to start."""

    def read(self) -> Frame:
        self._sleep(max(0, self._due - time.monotonic()))
        self._due = time.monotonic() + 1 / self._play.fps
        with self._lock:
            self.picture, t = self._play.frame()
        return Frame(self.picture, t, can_wait=True)

    def refocus(self) -> None:
        """It is always in focus."""

    def close(self) -> None:
        """There is nothing to let go of."""

    def throw(self, kind: Kind = "wanted", faces: Sequence[int] | None = None) -> list[int]:
        """Begin a throw, and return the faces that will come up. The red die's is the last."""
        with self._lock:
            if self.busy:
                raise NotNow("The dice are still rolling.")
            self._play.stage.rng = self._fork()
            picked_up, pieces = self._choose(self.table.game, len(faces) if faces else None)
            faces = faces or [self._face(piece, kind) for piece in pieces]
            thrown = list(zip(pieces, faces, strict=True))
            for piece, face in thrown:
                Die.parse({"sides": piece.sides, "face": face})  # refuses a face that its die hasn't
            if kind == "cocked" and not any(piece.sides in CUBES for piece in pieces[:HANDFUL]):
                raise NotNow("In the demo, only a d6 or a Fate die stays cocked.")
            self._play.wait(PAUSE - self._play.ends)  # the tracker first has to see the empty tray
            for start in range(0, len(faces), HANDFUL):
                self._play.pick_up(self._play.now.lying if start else picked_up)
                self._play.withdraw()
                self._handful(thrown[start : start + HANDFUL], "wanted" if start else kind)
            return list(faces)

    def _fork(self) -> np.random.Generator:
        """Every frame draws on the stage's chance, so a seed repeats only if each throw starts afresh."""
        return np.random.default_rng(self._rng.integers(2**32))

    def _choose(self, game: State, count: int | None) -> tuple[Sequence[Placed], list[Piece]]:
        """Which dice to pick up, and which to throw."""
        lying, question = self._play.now.lying, asking(game)
        request = game.roll.waiting_for if game.roll else None
        red = [die for die in lying if self._piece(die) == Piece("red")]
        if question and question.doubtful and self._leaning in lying and count in (None, 1):
            assert self._leaning
            return [self._leaning], [self._piece(self._leaning)]
        if request and not count and (question or request.kind == "choice"):
            raise NotNow("The tray is waiting for an answer, not for dice.")
        if request and request.again and count in (None, 1):
            return red, [Piece("red")]
        if request and request.dice:
            picked_up = [] if request.have else all_but(request.kept or (), lying, self._thrown)
            in_hand = [] if request.kept is None else [self._piece(die) for die in picked_up]
            pieces = for_piles(request.piles, in_hand)
            crowded = len(lying) - len(picked_up) + len(pieces) > HANDFUL
            if count in (None, len(pieces)):
                return lying if crowded else picked_up, pieces
        if not (count or request):
            return lying, uncalled(game)
        count = count or (request and request.wanted) or ANY_POOL
        if request and request.have and len(lying) + count <= HANDFUL:
            return [], pool(request, count, has_red=bool(red))
        return lying, pool(request, count, has_red=False)

    def _piece(self, die: Placed) -> Piece:
        return self._thrown[die.x, die.y][0]

    def _face(self, piece: Piece, kind: Kind) -> int:
        faces = faces_of(piece.sides)
        staged = {"triple_6": faces[-1], "triple_1": faces[0]}
        return staged[kind] if kind in staged else faces[int(self._rng.integers(len(faces)))]

    def _handful(self, thrown: Sequence[tuple[Piece, int]], kind: Kind) -> None:
        play, dice = self._play, list[Placed]()
        for piece, face in thrown:
            dice += play.dice([faces_of(piece.sides).index(face) + 1], style_of(piece), beside=dice)
        if kind == "cocked":
            cube = [piece.sides in CUBES for piece, _ in thrown].index(True)
            dice[cube] = self._leaning = play.cocked(dice[cube])
        if kind == "one_short":
            dice[0] = replace(dice[0], y=-4 * dice[0].size)
        self._thrown = {(die.x, die.y): self._thrown[die.x, die.y] for die in play.now.lying}
        self._thrown |= {(die.x, die.y): each for die, each in zip(dice, thrown, strict=True)}
        play.throw(dice)
        play.wait(PAUSE)
