"""Sorts the changes in a frame into hands and other things, by their size, place and outline."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.tracking import pixels
from vision.tracking.pixels import Levels, Mask

# Areas are in top faces of a die. With its sides and shadow, one die covers about three.
HAND = 5  # anything smaller at the picture's rim may be a die on its way in
HAND_IN_A_SLEEVE = 14  # a sleeve of the floor's colour passes for a shadow


@dataclass(frozen=True)
class Edges:
    new: Mask  # only the frame has an edge here
    old: Mask  # only the backdrop has one
    sharp: Mask  # the change from the backdrop is sharp
    stirring: Mask  # the frame differs from one a moment ago

    @classmethod
    def between(cls, contrast_now: Levels, contrast_then: Levels, sharp: Mask, stirring: Mask) -> "Edges":
        now, then = pixels.grown(contrast_now, 2), pixels.grown(contrast_then, 2)
        return cls(now > 1.3 * then + 0.04, then > 1.3 * now + 0.04, pixels.grown(sharp, 3), stirring)


def sorted_out(solid: Mask, changed: Mask, edges: Edges, die: float) -> tuple[Mask, Mask, Mask, Mask]:
    """The hand, fringe, loose and fresh masks of a sight. `changed` is `solid` with the shadows."""
    hand, fringe, loose, fresh = (np.zeros_like(solid) for _ in range(4))
    rim = np.ones_like(solid)
    rim[2:-2, 2:-2] = 0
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
        bulky = area > (HAND_IN_A_SLEEVE if inner.all() else HAND) * die**2
        shape = _filled(contour, solid) if bulky and regions[y[0], x[0]] in reaching_in else None
        if shape is not None and _thickness(shape) > 1.2 * die:
            # A hand that was in the backdrop leaves a hole when it goes, but a hole keeps still.
            hole = has_gone and pixels.area(shape & edges.stirring) < 4 * die**2
            masks = [loose] if hole or only_light else [hand]
        elif not inner.all():
            masks = [fringe]
        else:
            masks = [loose] if has_gone or only_light or old > 2 * new else [loose, fresh]
        for mask in masks:
            cv2.drawContours(mask, [contour], 0, (1,), cv2.FILLED)
    return hand, fringe, loose, fresh


def _filled(contour: Mask, like: Mask) -> Mask:
    return cv2.drawContours(np.zeros_like(like), [contour], 0, (1,), cv2.FILLED)


def _thickness(shape: Mask) -> float:
    return 2 * float(cv2.distanceTransform(np.pad(shape, 1), cv2.DIST_L2, 3).max())
