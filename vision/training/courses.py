"""The two sets of nets, and what each learns from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn

from vision.reading.faces import CROP_SIDE
from vision.reading.spotter import SPOT_SIDE
from vision.render.noise import Field
from vision.training.crops import Crops, face_crops, mark_crops, spotter_crops
from vision.training.kinds_losses import mark_loss, spotter_loss
from vision.training.kinds_scenes import KindsSceneMaker
from vision.training.losses import face_loss
from vision.training.nets import FaceNet, FinderNet, MarkNet, SpotterNet
from vision.training.rows import LARGEST, POSE, SIZE
from vision.training.scenes import SceneMaker
from vision.training.store import Drawn, Usable


@dataclass(frozen=True)
class CropNet:
    """A net that learns from crops."""

    make: Callable[[], nn.Module]
    side: int
    usable: Usable
    aim: Callable[[Generator, Drawn], Crops]
    loss: Callable[[Tensor, Tensor, Tensor, Tensor], tuple[Any, Any]]
    crops: int  # a step
    wide: Callable[[], nn.Module] | None = None  # learns from the same crops, and teaches it


@dataclass(frozen=True)
class Course:
    scenes: type[SceneMaker]
    finder: str
    whole_scenes: int  # a step, for the finder
    shrunk_scenes: int
    shrunk_sides: range
    readers: Mapping[str, CropNet]

    def nets(self) -> nn.ModuleDict:
        readers = {name: reader.make() for name, reader in self.readers.items()}
        wide = {f"wide_{name}": reader.wide() for name, reader in self.readers.items() if reader.wide}
        return nn.ModuleDict({self.finder: FinderNet(), **readers, **wide})


def _sized(least: float, most: float) -> Usable:
    return lambda rows: (rows[..., SIZE] > least) & (rows[..., SIZE] < most)


def _posed(rows: Field) -> Field:
    return np.asarray(rows[..., POSE][..., 2] > 0)


COURSES = {
    "d6": Course(
        SceneMaker,
        "finder",
        whole_scenes=8,
        shrunk_scenes=12,
        shrunk_sides=range(112, 145, 16),
        readers={
            "faces": CropNet(
                FaceNet, CROP_SIDE, _sized(17, LARGEST * 1.2), face_crops, face_loss, 192, partial(FaceNet, 2)
            )
        },
    ),
    "kinds": Course(
        KindsSceneMaker,
        "kinds_finder",
        whole_scenes=2,
        shrunk_scenes=30,
        shrunk_sides=range(64, 97, 16),
        readers={
            "spotter": CropNet(SpotterNet, SPOT_SIDE, _sized(20, 140), spotter_crops, spotter_loss, 64),
            "marks": CropNet(MarkNet, CROP_SIDE, _posed, mark_crops, mark_loss, 96),
        },
    ),
}
