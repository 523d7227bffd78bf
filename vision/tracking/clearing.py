"""A lens that hunts for its focus, or glare, hides the dice. When they show, nobody has thrown them."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from vision.reading.reading import FoundDie, Picture
from vision.tracking.difference import STEP, Difference
from vision.tracking.hindsight import Hindsight
from vision.tracking.masks import area, grown, pieces
from vision.tracking.sight import WHITE, Sight, contrast_of, strongest

# Softness: more than a thumbnail alone gives; worth waiting out, however plain the dice; too much to trust.
SOFT, BLURRED, ILLEGIBLE = 1.35, 1.6, 2
_BLURS = 0, 0.15, 0.25, 0.4  # in edges of a die
_LARGE = 20  # pixels of a thumbnail: a larger die can be read through softer edges
_CRISP = 1.65  # dice that are at all out of focus stay under 1.5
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


def is_in_focus(past: Hindsight, dice: Sequence[FoundDie]) -> bool:
    """By the backdrop's edges or the dice's own marks. In a thumbnail, a dark or round die is soft anyway."""
    then, picture = past.change.contrast_then, past.sight.picture
    assert picture is not None
    edges = then > 2 * STEP
    if area(edges) > 100 and abs(np.median(past.sight.contrast[edges] / then[edges]) - 1) < 0.07:
        return True
    return bool(dice) and median(_crispness(picture, die) for die in dice[:3]) > _CRISP


def _crispness(picture: Picture, die: FoundDie) -> float:
    """How many times less steep a slight blur makes its steepest steps."""
    crop = cv2.getRectSubPix(picture, (round(1.6 * die.edge),) * 2, (die.x, die.y))
    crop = cv2.resize(crop, (48, 48), interpolation=cv2.INTER_AREA)
    sharp, soft = (
        np.percentile(contrast_of(each), 97) for each in (crop, cv2.GaussianBlur(crop, (0, 0), 1.5))
    )
    return float(sharp / max(1, soft))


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
