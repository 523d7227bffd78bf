"""Sorts the changes in a frame into hands and other things, by their size, place and outline."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.tracking import pixels
from vision.tracking.pixels import Levels, Mask

HAND_AREA = 3.5  # in dice: anything smaller at the picture's rim may be a die on its way in


@dataclass(frozen=True)
class Edges:
    """Where only the frame has an edge, where only the backdrop has one, and where the change is sharp."""

    new: Mask
    old: Mask
    sharp: Mask

    @classmethod
    def between(cls, contrast_now: Levels, contrast_then: Levels, sharp: Mask) -> "Edges":
        now, then = pixels.grown(contrast_now, 2), pixels.grown(contrast_then, 2)
        return cls(now > 1.3 * then + 0.04, then > 1.3 * now + 0.04, pixels.grown(sharp, 3))


def sorted_out(solid: Mask, changed: Mask, edges: Edges, die: float) -> tuple[Mask, Mask, Mask, Mask]:
    """The hand, fringe, loose and fresh masks of a sight. `changed` is `solid` with the shadows."""
    hand, fringe, loose, fresh = (np.zeros_like(solid) for _ in range(4))
    rim = np.ones_like(solid)
    rim[2:-2, 2:-2] = 0
    # A sleeve of the floor's colour passes for a shadow, so a hand may be joined to the rim by one.
    _, regions = cv2.connectedComponents(changed)
    reaching_in = set(np.unique(regions[rim == 1]))
    for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        area = cv2.contourArea(contour)
        if area < 0.12 * die**2:
            continue
        x, y = contour[:, 0].T
        inner = rim[y, x] == 0
        length = np.count_nonzero(inner)
        new, old, sharp = (
            np.count_nonzero(mask[y, x][inner]) for mask in (edges.new, edges.old, edges.sharp)
        )
        has_gone = old > 0.5 * length and new < min(0.4 * old, 9 * die)
        only_light = sharp < min(0.25 * length, 10 * die) and new <= 0.3 * length
        bulky = area > HAND_AREA * die**2 and _thicker_than(contour, 0.8 * die)
        if bulky and regions[y[0], x[0]] in reaching_in:
            masks = [loose] if has_gone or only_light else [hand]
        elif not inner.all():
            masks = [fringe]
        else:
            masks = [loose] if has_gone or only_light or old > 2 * new else [loose, fresh]
        for mask in masks:
            cv2.drawContours(mask, [contour], 0, (1,), cv2.FILLED)
    return hand, fringe, loose, fresh


def _thicker_than(contour: Mask, thickness: float) -> bool:
    x, y, width, height = cv2.boundingRect(contour)
    shape = np.zeros((height + 2, width + 2), np.uint8)
    cv2.drawContours(shape, [contour], 0, (1,), cv2.FILLED, offset=(1 - x, 1 - y))
    return bool(2 * cv2.distanceTransform(shape, cv2.DIST_L2, 3).max() > thickness)
