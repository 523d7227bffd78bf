"""Rendered play in front of the real tracker and reader, with or without a table behind them."""

import math
from dataclasses import replace

import numpy as np

import engine
from device.cameras.camera import Frame
from engine import parse_command
from table.rig.watcher import Watcher
from vision.render.backdrop import felt
from vision.simulation.script import RED, WHITE, Script
from vision.simulation.stage import Stage

REST = 0.5  # seconds: real players sweep their dice up after this long


class Filming:
    """Script `play`, then `film()`. The tray has been seen as it is at first before any of it happens."""

    def __init__(self, fps=10, *, on_throw=None, seed=1, stage=None, lens=None, **watcher):
        self.play = Script(Stage(np.random.default_rng(seed), **stage or {}), fps)
        self.throws, self.faults = [], []
        self.watcher = Watcher(self._thrown, self.faults.append, **watcher)
        self._on_throw = on_throw
        self._lens = lens or (lambda picture, t: picture)

    def _thrown(self, throw):
        self.throws.append(throw)
        if self._on_throw:
            self._on_throw(throw)

    def film(self, then_wait=REST):
        self.play.wait(then_wait)
        for picture, t in self.play.frames():
            if (picture := self._lens(picture, t)) is not None:
                self.watcher.see(Frame(picture, t))
                self.watcher.catch_up()

    def dice(self, *faces, red=None):
        white = self.play.dice(faces, WHITE)
        return white + self.play.dice([red] if red else [], RED, beside=white)

    def lay(self, dice):
        self.play.now = replace(self.play.now, lying=tuple(dice))

    def throw(self, *faces, red=None):
        dice = self.dice(*faces, red=red)
        self.play.wait(0.3 - self.play.ends)
        self.play.throw(dice)
        self.film()
        return dice

    def take_out(self, dice):
        self.play.pick_up(dice)
        self.play.withdraw()

    def tipped(self, die, face):
        """The die after it has tipped over onto the free side."""
        others = [each for each in self.play.now.lying if each is not die]
        middle = self.play.stage.width / 2, self.play.stage.height / 2
        places = [
            (die.x + 1.2 * die.size * math.cos(a), die.y + 1.2 * die.size * math.sin(a)) for a in range(6)
        ]
        free = [at for at in places if all(math.dist(at, (o.x, o.y)) > 1.5 * die.size for o in others)]
        return self.play.die(face, min(free, key=lambda at: math.dist(at, middle)), die.style)

    @property
    def seen(self):
        """The kind and the new faces of every throw so far."""
        assert not self.faults
        return [(throw.kind, sorted(die.face for die in throw.new_dice.dice)) for throw in self.throws]


def on_felt(colour, fps=15, lens=None, **stage):
    filming = Filming(
        fps, stage={"floor": felt(np.random.default_rng(0), 640, 480, colour), **stage}, lens=lens
    )
    filming.play.wait(0.3)
    return filming


def with_a_die_thrown(face, at, floor=(30, 40, 110), style=RED, **stage):
    filming = on_felt(floor, **stage)
    filming.play.throw([die := filming.play.die(face, at, style)])
    filming.film(0.8)
    return filming, die


class Evening(Filming):
    def __init__(self, table, signals, fps):
        super().__init__(fps, on_throw=table.see)
        self.table, self.signals = table, signals

    def do(self, do, **fields):
        self.table.do(parse_command({"do": do, **fields}))

    def call(self, kind, system="nanochrome", **fields):
        self.do("call", call={"system": system, "kind": kind, **fields})

    @property
    def game(self):
        return self.table.view(engine.GM)["game"]

    @property
    def rolls(self):
        """Newest first."""
        return self.table.view(engine.GM)["rolls"]

    @property
    def counted(self):
        """The faces of each throw that the newest roll has counted."""
        return [sorted(die["face"] for die in throw["dice"]) for throw in self.rolls[0]["throws"]]
