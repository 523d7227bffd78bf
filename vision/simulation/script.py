"""What players do at a tray, as a script of acts that the stage films."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from vision.reading.reading import Picture
from vision.render.scene import Placed
from vision.render.shapes import resting, turned
from vision.render.style import Style, plain_style
from vision.simulation.hand import FINGERTIP, REACH, DrawnHand
from vision.simulation.stage import Flying, Gain, Moment, Stage
from vision.simulation.tumble import Tumble

WHITE = plain_style((236, 232, 222), (24, 24, 28))
RED = plain_style((196, 30, 36), (244, 240, 232))
BLUE = plain_style((36, 70, 190), (244, 240, 232))

HAND_SPEED = 40  # die edges a second
APART = 1.7  # edges between the centres of dice that fall where they like

Point = tuple[float, float]
Act = Callable[[float], Moment]
"""The moment at so many seconds into an act."""


class Script:
    """Each method adds an act to the end of the script. `now` is the scene there, and `ends` its time."""

    def __init__(self, stage: Stage, fps: float, lying: Sequence[Placed] = ()) -> None:
        self.stage, self.fps = stage, fps
        self.now = Moment(tuple(lying))
        self.ends = 0.0
        self._acts: deque[tuple[float, float, Act]] = deque()
        self._frames = 0

    @property
    def busy(self) -> bool:
        return self._frames / self.fps < self.ends

    def frame(self) -> tuple[Picture, float]:
        """The next frame and its time. Past the script's end, the scene stays as it is."""
        t = self._frames / self.fps
        self._frames += 1
        while self._acts and self._acts[0][1] <= t:
            self._acts.popleft()
        moment = self._acts[0][2](max(0, t - self._acts[0][0])) if self._acts else self.now
        self.ends = max(self.ends, t)
        return self.stage.frame(moment, t), t

    def frames(self) -> Iterator[tuple[Picture, float]]:
        while self.busy:
            yield self.frame()

    def dice(self, faces: Sequence[int], style: Style = WHITE, beside: Sequence[Placed] = ()) -> list[Placed]:
        """Dice at free places in the tray, to be thrown there."""
        stage, taken = self.stage, [*self.now.lying, *beside]
        margin, apart = 1.3 * stage.edge, APART * stage.edge
        for face in faces:
            while True:
                x, y = stage.rng.uniform(margin, (stage.width - margin, stage.height - margin))
                if all(math.hypot(x - die.x, y - die.y) > apart for die in taken):
                    break
                apart *= 0.999  # a crowded tray
            taken.append(self.die(face, (x, y), style))
        return taken[len(taken) - len(faces) :]

    def die(self, face: int, at: Point, style: Style = WHITE) -> Placed:
        """Of the style's kind, whose faces count from 1 whatever they show."""
        turn = self.stage.rng.uniform(0, math.tau)
        return Placed(style, *at, self.stage.edge, resting(face, turn, style.shape))

    def cocked(self, die: Placed) -> Placed:
        """The die on an edge, with one face to the left and one to the right, equally towards the camera."""
        on_edge = turned((0, 1, 0), math.pi / 4) @ resting(int(self.stage.rng.integers(1, 7)))
        return replace(die, rotation=self.stage.view.at(die.x, die.y).T @ on_edge)

    def over(self, die: Placed) -> DrawnHand:
        return DrawnHand(die.x, die.y, spread=0.6)

    def wait(self, seconds: float) -> None:
        scene = self.now
        self._add(seconds, lambda _: scene)

    def throw(
        self,
        dice: Sequence[Placed],
        knocks: tuple[Placed, Placed] | None = None,
        stays: DrawnHand | None = None,
        straggles: float = 0,
        hit: float = 0.35,
    ) -> list[Placed]:
        """The hand opens at the tray's edge and draws back, unless it goes on to where it `stays`.

        `knocks` is a lying die, before and after it is `hit`. The last die `straggles` that much longer.
        Returns the dice as they come to lie.
        """
        stage, rng = self.stage, self.stage.rng
        hand = DrawnHand(stage.width * rng.uniform(0.3, 0.7), stage.height + stage.edge)
        self.reach(hand)
        tumbles = [
            Tumble(
                start=(hand.x + rng.uniform(-1, 1) * stage.edge, hand.y - stage.edge),
                rest=die,
                begins=rng.uniform(0, 0.08),
                ends=rng.uniform(0.5, 0.8) + (straggles if die is dice[-1] else 0),
                turns=rng.uniform(2, 4),
                swerve=rng.uniform(-1.2, 1.2),
            )
            for die in dice
        ]
        before, gone = self.now, stays or self._out_of_sight(hand.x)
        struck = knocks[0] if knocks else None
        if knocks:
            tumbles.append(Tumble((knocks[0].x, knocks[0].y), knocks[1], hit, 0.6, turns=0.5, bounce=0.1))
        others = tuple(die for die in before.lying if die is not struck)

        def act(t: float) -> Moment:
            lying = (before.lying if t < hit else others) + tuple(e.rest for e in tumbles if t >= e.ends)
            flying = tuple(each.at(t) for each in tumbles if each.begins <= t < each.ends)
            leaving = hand.towards(gone, eased(t / 0.45)) if t < 0.45 else stays
            return replace(before, lying=lying, flying=flying, hand=leaving)

        self._add(max(each.ends for each in tumbles), act)
        stayed_in = tuple(each.rest for each in tumbles if each.rest.y > 0)
        self.now = replace(before, lying=others + stayed_in, hand=stays)
        return list(dice)

    def reach(self, to: DrawnHand, seconds: float | None = None, pushing: Sequence[Placed] = ()) -> None:
        """Move the hand, with what lies on it. The dice that it is pushing turn a little as they go."""
        before = self.now
        start = before.hand or self._out_of_sight(to.x)
        way = math.hypot(to.x - start.x, to.y - start.y) / self.stage.edge
        duration = seconds or 0.06 + way / HAND_SPEED
        others = tuple(die for die in before.lying if die not in pushing)
        turns = self.stage.rng.uniform(-0.15, 0.15, len(pushing)) * way

        def act(t: float) -> Moment:
            hand = start.towards(to, share := eased(t / duration))
            across, down = hand.x - start.x, hand.y - start.y
            shown = tuple(_shifted(die, across, down) for die in before.shown)
            pushed = (
                _shifted(d, across, down, turn=by * share) for d, by in zip(pushing, turns, strict=True)
            )
            return replace(before, lying=others, flying=tuple(map(Flying, pushed)), hand=hand, shown=shown)

        self._add(duration, act)
        end = act(duration)
        self.now = replace(end, lying=others + tuple(each.die for each in end.flying), flying=())

    def withdraw(self) -> None:
        if self.now.hand:
            self.reach(self._out_of_sight(self.now.hand.x))
        self.now = replace(self.now, hand=None, shown=())

    def hover(self, at: Point, seconds: float, showing: Sequence[int] = ()) -> None:
        """Hold a hand over the tray, not quite still, perhaps open and with dice on it."""
        start, edge = self.now.hand or self._out_of_sight(at[0]), self.stage.edge
        places = [(start.x + x * edge, start.y + y * edge) for x, y in ((-0.8, -0.7), (0.8, -0.6), (0, 0.9))]
        shown = tuple(self.die(face, place) for face, place in zip(showing, places, strict=False))
        self.now = replace(self.now, shown=shown)
        self.reach(DrawnHand(*at, spread=1))
        for _ in range(math.ceil(seconds / 0.5)):
            x, y = at + self.stage.rng.uniform(-0.15, 0.15, 2) * edge
            self.reach(DrawnHand(x, y, spread=1), 0.5)

    def pick_up(self, dice: Sequence[Placed]) -> None:
        """The hand stays in the tray afterwards."""
        left = list(dice)
        while left:
            hand = self.now.hand or self._out_of_sight(self.stage.width / 2)
            die = min(left, key=lambda die: math.hypot(die.x - hand.x, die.y - hand.y))
            self.reach(self.over(die))
            taken = [each for each in left if math.hypot(each.x - die.x, each.y - die.y) < 1.3 * die.size]
            left = [each for each in left if each not in taken]
            self.now = replace(self.now, lying=tuple(each for each in self.now.lying if each not in taken))

    def put_down(self, die: Placed) -> None:
        """Leave a die from under the hand, with no tumble to be seen."""
        self.reach(self.over(die))
        self.now = replace(self.now, lying=(*self.now.lying, die))

    def slide(self, die: Placed, to: Point, seconds: float = 0.3) -> None:
        """Push a die with a fingertip."""
        across, down = -FINGERTIP[0] * die.size, (0.7 - FINGERTIP[1]) * die.size
        self.reach(DrawnHand(die.x + across, die.y + down, spread=0, pointing=True))
        self.reach(DrawnHand(to[0] + across, to[1] + down, spread=0, pointing=True), seconds, pushing=[die])

    def flick(self, die: Placed, to: Point) -> None:
        """A fingertip starts a die off, and it slides the rest of the way by itself."""
        self.slide(die, (die.x + (to[0] - die.x) / 5, die.y + (to[1] - die.y) / 5), 0.1)
        before, (*others, die), turn = self.now, self.now.lying, self.stage.rng.uniform(-1, 1)

        def at(t: float) -> Placed:
            share = 1 - (1 - t / 0.35) ** 2
            return _shifted(die, (to[0] - die.x) * share, (to[1] - die.y) * share, turn=turn * share)

        self._add(0.35, lambda t: replace(before, lying=tuple(others), flying=(Flying(at(t)),)))
        self.now = replace(before, lying=(*others, at(0.35)))

    def brush(self, die: Placed, rest: Placed, seconds: float) -> None:
        """A fingertip knocks a die out of the way, and it rolls on to any face."""
        self.slide(die, (die.x + (rest.x - die.x) / 5, die.y + (rest.y - die.y) / 5), 0.1)
        before, (*others, die) = self.now, self.now.lying
        roll = Tumble((die.x, die.y), rest, 0, seconds, turns=1.5, bounce=0.1)
        self._add(roll.ends, lambda t: replace(before, lying=tuple(others), flying=(roll.at(t),)))
        self.now = replace(before, lying=(*others, rest))

    def bump(self, edges: float) -> None:
        """The table is knocked: the picture shakes, and each die turns and slides up to this far."""
        before, rng = self.now, self.stage.rng
        slides = [
            (die, rng.uniform(0.5, 1, 2) * edges * die.size * 0.7, rng.uniform(-0.3, 0.3))
            for die in before.lying
        ]

        def act(t: float) -> Moment:
            share, shake = eased(t / 0.15), 0.3 * self.stage.edge * (1 - t / 0.4)
            lying = tuple(_shifted(die, *way * share, turn=turn * share) for die, way, turn in slides)
            return replace(before, lying=lying, jolt=(shake * math.sin(t * 45), shake * math.cos(t * 37)))

        self._add(0.4, act)
        self.now = replace(act(0.4), jolt=before.jolt)

    def light(self, gain: Gain) -> None:
        self.now = replace(self.now, light=gain)

    def flash(self, glow: Gain, times: int = 4) -> None:
        before = self.now
        self._add(times * 0.4, lambda t: replace(before, glow=glow if t % 0.4 < 0.25 else None))

    def _add(self, seconds: float, act: Act) -> None:
        if seconds > 0:
            self._acts.append((self.ends, self.ends + seconds, act))
            self.ends += seconds

    def _out_of_sight(self, x: float) -> DrawnHand:
        return DrawnHand(x, self.stage.height + REACH * self.stage.edge)


def _shifted(die: Placed, across: float, down: float, *, turn: float = 0) -> Placed:
    return replace(die, x=die.x + across, y=die.y + down, rotation=turned((0, 0, 1), turn) @ die.rotation)


def eased(share: float) -> float:
    return (1 - math.cos(math.pi * min(share, 1))) / 2
