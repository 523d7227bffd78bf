"""A lens that hunts for its focus, or glare, hides the dice. When they show, nobody has thrown them."""

import cv2
import numpy as np

from vision.reading.reading import Picture
from vision.tracking.difference import STEP, Difference
from vision.tracking.masks import area, grown, pieces
from vision.tracking.sight import WHITE, Sight, strongest
from vision.tracking.story import Hindsight

_BLURS = 0, 0.15, 0.25, 0.4  # in edges of a die
_LARGE = 20  # pixels of a thumbnail: a larger die can be read through softer edges
_MISFIT = 0.4  # the share of the dice's pattern that one of those may leave unexplained


def anything_rolled(past: Hindsight) -> bool:
    """Whether some frame has a thing that is there neither before nor after, and is no hand."""
    ends, reach = (past.sights[0], past.sight), 0.6 * past.edge
    for sight in past.sights[1:-1]:
        if not all(map(sight.is_relit, ends)):
            before, after = Difference(sight, ends[0]), past.against(sight)
            passing = before.unlike_all_within(reach) & after.unlike_all_within(reach)
            arms = grown(sight.hand, past.edge) | before.rim
            things = pieces(grown(passing, reach), past.edge**2)
            if any(area(each & passing) > past.edge and not (each & arms).any() for each, _ in things):
                return True
    return False


def only_cleared(past: Hindsight) -> bool:
    """Whether the light or the focus has changed so far that the dice may have lain there all along."""
    if past.is_relit:
        bright = max(past.sights[0], past.sight, key=lambda end: end.levels.mean())
        hid = not past.marks or any(
            m.cut(bright.levels, bright, 0.4).max(2).mean() > WHITE for m in past.marks
        )
    else:
        hid = _were_blurred(past)
    return hid and not anything_rolled(past)


def softness(past: Hindsight) -> float:
    """How far what has come, and the dice, stand out, over their steepest step. 0 if nothing has come."""
    sight = past.sight
    if sight.hand.any():
        return 0
    depths = strongest(cv2.absdiff(sight.levels, cv2.blur(sight.levels, (round(4 * past.edge),) * 2)))
    come = past.change.changed & (depths > 2 * STEP)
    if area(come) < past.edge**2 / 2:
        return 0
    things = (come | past.dice) == 1
    depth, step = (np.percentile(each[things], 98) for each in (depths, sight.contrast))
    return float(depth / max(1, step) / max(1, past.edge / _LARGE) ** 0.5)


def kept_its_focus(past: Hindsight) -> bool:
    """Whether the edges in the backdrop are still as sharp. A dark die looks soft in any case."""
    then = past.change.contrast_then
    edges = then > 2 * STEP
    return area(edges) > 100 and bool(abs(np.median(past.sight.contrast[edges] / then[edges]) - 1) < 0.07)


def _were_blurred(past: Hindsight) -> bool:
    """Whether the backdrop shows these dice out of focus."""
    if not any(mark.shows_as_a_blob(past.sights[0], past.sight, 0.2) for mark in past.marks):
        return False  # the cheap test that most throws end at
    then, others = _pattern(past, past.sights[0], 0), [_pattern(past, past.sight, blur) for blur in _BLURS]
    sharp, *blurred = (np.sum((then - each) ** 2) / np.sum(each**2) for each in others)
    return bool(min(blurred) < min(sharp, _MISFIT))


def _pattern(past: Hindsight, sight: Sight, blur: float) -> Picture:
    """At the places of the dice, blurred by so many edges, and without the floor's own slope."""
    levels = sight.levels.astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(levels, (0, 0), np.hypot(blur, more) * past.edge) for more in (0.1, 0.5))
    return np.concatenate([mark.cut(fine - coarse, sight, 0.6).ravel() for mark in past.marks])
