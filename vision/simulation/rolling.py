"""A script whose throws are left to physics, so that nobody chose how they go."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate

from vision.render.scene import Placed
from vision.render.shapes import any_rotation
from vision.simulation.hand import DrawnHand
from vision.simulation.physics import Lining, Release, ways_of
from vision.simulation.script import Script, eased
from vision.simulation.stage import Moment, Stage

_PACKED = 1.5  # edges between dice in the hand


class Rolling(Script):
    def __init__(self, stage: Stage, fps: float) -> None:
        super().__init__(stage, fps)
        self._lining = Lining(*stage.rng.uniform((0.3, 0.1), (0.8, 0.35)))  # from bare wood to felt

    def throw(
        self,
        dice: Sequence[Placed],
        knocks: tuple[Placed, Placed] | None = None,
        stays: DrawnHand | None = None,
        straggles: float = 0,
        hit: float = 0.35,
    ) -> list[Placed]:
        """Of the dice, only their looks count. They are aimed at the one that it `knocks`."""
        stage, rng = self.stage, self.stage.rng
        hand = DrawnHand(stage.width * rng.uniform(0.3, 0.7), stage.height - rng.uniform(0, 3) * stage.edge)
        self.reach(hand)
        self.wait(rng.uniform(0, 0.4))
        gone, leaves = stays or self._out_of_sight(hand.x), rng.uniform(0.25, 0.6)
        aim = complex(knocks[0].x, knocks[0].y) if knocks else complex(stage.width * rng.uniform(0.2, 0.8), 0)

        def leaving(t: float) -> DrawnHand | None:
            return hand.towards(gone, eased(t / leaves)) if t < leaves else stays

        return self._roll(self._released(dice, hand, aim), leaving, leaves)

    def _roll(
        self, dice: list[Release], hand: Callable[[float], DrawnHand | None], seconds: float
    ) -> list[Placed]:
        """For at least so long. Returns those of them that stay in the tray."""
        stage, before = self.stage, self.now
        released = [*map(Release, before.lying), *dice]
        ways = ways_of(released, stage, self._lining)

        def act(t: float) -> Moment:
            out = [way for way, each in zip(ways, released, strict=True) if each.delay <= t]
            flying = tuple(way.at(t) for way in out if way.begins <= t < way.ends)
            lying = tuple(w.rest if t >= w.ends else w.start for w in out if not w.begins <= t < w.ends)
            return replace(before, lying=lying, flying=flying, hand=hand(t))

        self._add(max(seconds, *(way.ends for way in ways)), act)
        rests = [way.rest for way in ways]
        inside = tuple(die for die in rests if 0 < die.x < stage.width and 0 < die.y < stage.height)
        self.now = replace(before, lying=inside, hand=hand(seconds))
        return [die for die in rests[len(before.lying) :] if die in inside]

    def _released(self, dice: Sequence[Placed], hand: DrawnHand, aim: complex) -> list[Release]:
        """In layers of four, from under the fingers."""
        rng, edge = self.stage.rng, self.stage.edge
        start = complex(hand.x, hand.y - edge)
        pace, height, released = rng.uniform(8, 45), rng.uniform(2.2, 5), []
        for at, die in enumerate(dice):
            place = start + _PACKED * edge * complex(at % 2 - 0.5, -(at // 2 % 2))
            rotation = any_rotation(rng) @ die.rotation
            held = replace(
                die, x=place.real, y=place.imag, rotation=rotation, lift=height + at // 4 * _PACKED
            )
            way = cmath.rect(pace * rng.uniform(0.8, 1.2), cmath.phase(aim - start) + rng.normal(0, 0.2))
            released.append(Release(held, (way.real, way.imag, 0), tuple(rng.normal(0, 15, 3))))
        return released


class Tower(Rolling):
    """Dice clatter one by one out of a tower that stands just out of sight, so no hand shows."""

    def __init__(self, stage: Stage, fps: float) -> None:
        super().__init__(stage, fps)
        self._mouth = stage.width * stage.rng.uniform(0.25, 0.75)

    def throw(
        self,
        dice: Sequence[Placed],
        knocks: tuple[Placed, Placed] | None = None,
        stays: DrawnHand | None = None,
        straggles: float = 0,
        hit: float = 0.35,
    ) -> list[Placed]:
        rng = self.stage.rng
        self.withdraw()
        self.wait(rng.uniform(0.4, 1))
        gaps = rng.uniform(0.08, rng.uniform(0.1, 0.35), len(dice))
        delays = [0, *accumulate(gaps[1:].tolist())]
        return self._roll([*map(self._spilt, dice, delays)], lambda _: None, 0)

    def _spilt(self, die: Placed, delay: float) -> Release:
        stage, rng = self.stage, self.stage.rng
        x, y = self._mouth + rng.uniform(-1, 1) * stage.edge, stage.height + 0.7 * stage.edge
        rotation = any_rotation(rng) @ die.rotation
        way = cmath.rect(rng.uniform(25, 40), rng.normal(-math.pi / 2, 0.2))
        at_the_mouth = replace(die, x=x, y=y, rotation=rotation, lift=4)  # so it clears the wall
        return Release(at_the_mouth, (way.real, way.imag, 0), tuple(rng.normal(0, 15, 3)), delay)
