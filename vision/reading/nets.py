"""Runs a shipped ONNX model with OpenCV."""

import gzip
import json
import math
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading.reading import Picture

MODELS = Path(__file__).parents[1] / "models"


class ModelError(RuntimeError):
    """A model doesn't give the answers that it gave when it was trained."""


class Net:
    """One model. Some OpenCV releases run some operators silently wrong, so it is checked on loading."""

    def __init__(self, name: str, folder: Path = MODELS, side: int = 48, *, frugal: bool = False) -> None:
        """A `frugal` net does without Winograd's method, which keeps its weights seven times over."""
        model = gzip.decompress((folder / f"{name}.onnx.gz").read_bytes())
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))
        self._net.enableWinograd(not frugal)
        expected = json.loads((folder / "probes.json").read_bytes())[name]
        if not np.allclose(digest(self(probe(side))), expected, atol=0.05):
            raise ModelError(
                f"The {name} model gives wrong answers with OpenCV {cv2.__version__}; reinstall both."
            )

    def __call__(self, batch: NDArray[Any]) -> NDArray[Any]:
        self._net.setInput(batch)
        return self._net.forward()


def planes(picture: Picture) -> NDArray[Any]:
    """A picture as a net takes it. `blobFromImage` gives the same values, and takes nearly twice as long."""
    return np.asarray(np.multiply(cv2.split(picture), np.float32(1 / 255)))[None]


def chance(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def probe(side: int) -> NDArray[Any]:
    """A fixed input."""
    ripples = np.sin(np.arange(3 * side**2) * 0.37) / 2 + 0.5
    return np.asarray(ripples, np.float32).reshape(1, 3, side, side)


def digest(output: NDArray[Any]) -> list[float]:
    """A few values from all over an output."""
    return [round(float(value), 3) for value in output.ravel()[:: output.size // 12]]
