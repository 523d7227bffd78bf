"""The two sets of nets, and what each does in one step of training."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from vision.reading.faces import CROP_SIDE
from vision.reading.spotter import SPOT_SIDE
from vision.render.noise import Field
from vision.training.crops import Crops, face_crops, mark_crops, spotter_crops
from vision.training.kinds_losses import mark_loss, spotter_loss
from vision.training.kinds_scenes import KindsSceneMaker
from vision.training.losses import face_loss, finder_loss, recoloured, shrunk
from vision.training.nets import FaceNet, FinderNet, MarkNet, SpotterNet
from vision.training.rows import LARGEST, POSE, SIDE, SIZE, X, Y
from vision.training.scenes import SceneMaker
from vision.training.store import Drawn, SceneStore, Usable


@dataclass(frozen=True)
class CropNet:
    """A net that learns from crops. A step's go through in shares, which fit a processor's cache."""

    make: Callable[[], nn.Module]
    side: int
    usable: Usable
    cut: Callable[[Generator, Drawn], Crops]
    loss: Callable[[nn.Module, Tensor, Tensor, Tensor], tuple[Any, Any]]
    shares: int
    crops: int = 64  # in a share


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
        return nn.ModuleDict({self.finder: FinderNet(), **readers})

    def learn(self, nets: nn.ModuleDict, store: SceneStore, rng: Generator, device: str) -> dict[str, float]:
        """Work out one step's gradients. Returns each net's loss, and each reader's mean error."""

        def sent(array: Field) -> Any:
            return torch.from_numpy(array).to(device)

        figures = {}
        batches = (self.whole_scenes, SIDE), (self.shrunk_scenes, int(rng.choice(self.shrunk_sides)))
        for count, side in batches if _learns(nets[self.finder]) else ():
            places, scenes, tables = store.scenes(count)
            small, tables = shrunk(scenes, tables, side)
            loss, false_finds = finder_loss(nets[self.finder], recoloured(sent(small)), sent(tables))
            loss.backward()
            false_finds[..., [X, Y, SIZE]] *= SIDE / side
            store.add_false_finds(places, false_finds.cpu().numpy())
            figures[self.finder] = loss.item()
        for name, reader in self.readers.items():
            sums = np.zeros(2)
            for _ in range(reader.shares):
                crops = reader.cut(rng, drawn := store.draw(name, reader.crops))
                pictures = recoloured(sent(crops.pictures))
                loss, errors = reader.loss(nets[name], pictures, sent(crops.rows), sent(crops.geometry))
                (loss / reader.shares).backward()
                store.mark(drawn, errors.cpu().numpy())
                sums += loss.item(), errors.mean().item()
            figures[name], figures[f"{name} error"] = sums / reader.shares
        return figures


def _learns(net: nn.Module) -> bool:
    return any(weights.requires_grad for weights in net.parameters())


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
        readers={"faces": CropNet(FaceNet, CROP_SIDE, _sized(17, LARGEST * 1.2), face_crops, face_loss, 3)},
    ),
    "kinds": Course(
        KindsSceneMaker,
        "kinds_finder",
        whole_scenes=2,
        shrunk_scenes=30,
        shrunk_sides=range(64, 97, 16),
        readers={
            "spotter": CropNet(SpotterNet, SPOT_SIDE, _sized(20, 140), spotter_crops, spotter_loss, 1),
            "marks": CropNet(MarkNet, CROP_SIDE, _posed, mark_crops, mark_loss, 2, 48),
        },
    ),
}
