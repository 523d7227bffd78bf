"""Where something never keeps still, such as a neighbour's fingers. No die rolls on one spot for so long."""

import math

import cv2
import numpy as np

from vision.tracking.masks import Mask, grown, where

RESTLESS = 3.0  # seconds
_MOSTLY = 1 - 1 / math.e  # of the time, which a place that stirs unbroken reaches in that long
_SHAKEN = 0.25  # of the picture: if more is restless, it is the camera
_LONGEST_FRAME = 0.15  # seconds: a change after a longer stillness counts for no more


class Unrest:
    def __init__(self, nothing: Mask, t: float) -> None:
        self.places, self._share, self._t = nothing, nothing.astype(np.float32), t

    def add(self, stirring: Mask, t: float, edge: float) -> None:
        lasted = min(t - self._t, _LONGEST_FRAME)
        self._share *= math.exp((self._t + lasted - t) / RESTLESS)
        cv2.accumulateWeighted(grown(stirring, edge), self._share, -math.expm1(-lasted / RESTLESS))
        places, self._t = grown(where(self._share > _MOSTLY), edge), t
        self.places = places if places.mean() < _SHAKEN else places * 0
