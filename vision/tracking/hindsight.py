"""The frames before a reading, seen from it: once the dice are read, their size and places are known."""

from dataclasses import replace
from functools import cache, cached_property, partial

import cv2

from vision.reading.reading import Reading
from vision.tracking.difference import Difference
from vision.tracking.mark import Mark, discs
from vision.tracking.masks import Mask, area, grown, pieces, shrunk, where
from vision.tracking.sight import Sight
from vision.tracking.trail import ARM, HUGE, Trail

_FINGER = 0.7  # edges thick
_BRISK = 0.1  # seconds between frames, which the limits on times allow for


class Hindsight:
    """The trail, seen from a frame that has been read. What has stopped moving by then was no hand."""

    def __init__(self, trail: Trail, sight: Sight, reading: Reading, edge: float) -> None:
        self.marks = [Mark.of(die.x, die.y, die.edge, sight) for die in reading.dice]
        self.edge, self.dice = edge, discs(self.marks, sight, 0.8)
        self.change = Difference(sight, trail.sights[0])
        hand, solid = self.change.reaching_in(ARM * edge, but=self.dice)
        self._crowd = self.dice * sight.hand  # a trayful of ivory dice passes for a hand
        if self._hand_is_huge(sight):
            hand, solid = sight.hand, True
        self.sight = replace(sight, hand=hand, solid=solid, fresh=self.change.fresh & (1 - hand * solid))
        self.sights = [each for each in trail.sights if each.t < sight.t] + [self.sight]
        self.against = cache(partial(Difference, then=self.sight))
        self.beside = where(trail.map.beside > edge)
        self.is_relit = sight.is_relit(trail.sights[0])
        self.leeway = 2 * max(0, trail.soon - _BRISK)  # by which a slower camera may stretch a die's passage
        self._hands: dict[tuple[Sight, float], tuple[Mask, bool]] = {}
        # Not caches of its methods: such a cycle would keep its pictures until the garbage is collected.
        self._reaching: dict[Sight, Mask] = {}
        self._specks: dict[Sight, float] = {}

    def hand_in(self, sight: Sight, thickness: float = ARM) -> tuple[Mask, bool]:
        """Where the hand was, and whether it is solid: if not, it may be the dice's own shadows."""
        if sight is self.sight or self._hand_is_huge(sight):
            return sight.hand, sight.solid
        if (sight, thickness) not in self._hands:
            change = self.against(sight)
            hand, solid = change.reaching_in(thickness * self.edge, but=1 - sight.changed)
            if not solid and shrunk(sight.hand & change.changed, 0.5 * self.edge).any():
                hand, solid = sight.hand & change.changed, sight.solid  # its fingers still show, unnoticed
            if sight.solid and self.sight.solid:  # it is still there
                hand, solid = hand * solid | sight.hand & grown(self.sight.hand, self.edge), True
            self._hands[sight, thickness] = hand, solid
        return self._hands[sight, thickness]

    def finger_in(self, sight: Sight) -> tuple[Mask, bool]:
        """Dice and their long shadows reach in as far as one. But they are still there."""
        finger, solid = self.hand_in(sight, _FINGER)
        if not finger.any():
            return finger, solid
        return self.hand_in(sight) if area(finger & self._stayed) > 0.85 * area(finger) else (finger, solid)

    @cached_property
    def fingertips(self) -> Mask:
        """What is as thick as one, and reaches in beside the dice at rest. It may be only a shadow."""
        return self.change.reaching_in(_FINGER * self.edge, but=self.dice)[0]

    @cached_property
    def _stayed(self) -> Mask:
        return grown(self.dice | (self.change.changed & (1 - self.change.solid)), self.edge / 4)

    def from_the_rim(self, sight: Sight) -> Mask:
        """All that reaches in, grown by an edge, since of some fingers only the shading shows."""
        if sight not in self._reaching:
            change = self.against(sight)
            passing = grown(sight.changed & (change.changed | self.sight.hand), self.edge)
            reaching = (piece for piece, _ in pieces(passing, 5 * self.edge**2) if (piece & change.rim).any())
            self._reaching[sight] = sum(reaching, passing * 0)
        return self._reaching[sight]

    def passing_specks(self, sight: Sight) -> float:
        """The most on any patch of a die's size, of those that are there neither before nor after."""
        if sight not in self._specks:
            passing = cv2.min(Difference(sight, self.sights[0]).new_specks, self.against(sight).new_specks)
            palm = grown(shrunk(grown(sight.hand, 2), 2 + 0.9 * self.edge), 0.8 * self.edge)  # with creases
            most = cv2.boxFilter(passing * (1 - palm), cv2.CV_32F, (round(self.edge),) * 2).max()
            self._specks[sight] = float(most)
        return self._specks[sight]

    def _hand_is_huge(self, sight: Sight) -> bool:
        return sight.solid and area(sight.hand > self._crowd) > HUGE * sight.hand.size
