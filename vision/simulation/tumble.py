"""A die's way to where it will lie, worked backwards from there. It looks right; it is no physics."""

import math
from dataclasses import dataclass, replace

from vision.render.scene import Placed
from vision.render.shapes import turned
from vision.simulation.stage import Flying


@dataclass(frozen=True)
class Tumble:
    """From `start` at `begins` to `rest` at `ends`, in seconds, rolling through `turns` half turns."""

    start: tuple[float, float]
    rest: Placed
    begins: float
    ends: float
    turns: float = 3
    swerve: float = 0  # sideways, in edges
    bounce: float = 1  # upwards, in edges

    def at(self, t: float) -> Flying:
        left = 1 - (t - self.begins) / (self.ends - self.begins)
        (x, y), (next_x, next_y) = self._place(left), self._place(max(0, left - 0.01))
        across, down = self.rest.x - self.start[0], self.rest.y - self.start[1]
        roll = turned((-down, across, 0.3 * math.hypot(across, down)), self.turns * math.pi * left**1.2)
        lift = self.bounce * left * abs(math.sin(8 * left))
        step = 0.01 * (self.ends - self.begins)
        die = replace(self.rest, x=x, y=y, rotation=roll @ self.rest.rotation, lift=lift)
        return Flying(die, ((next_x - x) / step, (next_y - y) / step))

    def _place(self, left: float) -> tuple[float, float]:
        way = complex(self.start[0] - self.rest.x, self.start[1] - self.rest.y)
        aside = 1j * way / abs(way) * self.swerve * self.rest.size * math.sin(math.pi * left**1.7)
        offset = way * left**1.7 + aside
        return self.rest.x + offset.real, self.rest.y + offset.imag
