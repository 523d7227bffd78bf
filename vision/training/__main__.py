"""`python -m vision.training`: render scenes, train both nets on them, and export them for OpenCV."""

import json
import math
import time
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader

from vision import nets
from vision.render.markings import Fonts
from vision.training.losses import face_loss, finder_loss, recoloured
from vision.training.nets import FaceNet, FinderNet
from vision.training.optimiser import Optimiser
from vision.training.photos import HELD_OUT, Photo, labelled_photos
from vision.training.rows import COLUMNS, ROWS, SIDE
from vision.training.scenes import Materials, SceneMaker

BACKDROPS = (  # from scikit-image's sample pictures
    *("astronaut.png", "brick.png", "camera.png", "chelsea.png", "coffee.png", "coins.png"),
    *(
        "grass.png",
        "gravel.png",
        "hubble_deep_field.jpg",
        "motorcycle_left.png",
        "page.png",
        "rocket.jpg",
        "text.png",
    ),
)
_CHUNK = 64
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Chunks:
    """Scenes by the chunk. Each has its own seed, so the number of workers changes nothing."""

    def __init__(self, materials: Materials, seed: int, count: int) -> None:
        self._materials, self._seed, self._count = materials, seed, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        cv2.setNumThreads(0)
        maker = SceneMaker(np.random.default_rng([self._seed, index]), self._materials)
        scenes, tables = zip(*(maker.make() for _ in range(_CHUNK)), strict=True)
        return np.stack(scenes), np.stack(tables)


def batches(chunks: Any, workers: int, steps: int, batch: int, device: str) -> Iterator[tuple[Any, Any]]:
    """Batches from a store that grows at an even pace, so that rendering runs beside training."""
    total = len(chunks) * _CHUNK
    scenes = torch.empty(total, SIDE, SIDE, 4, dtype=torch.uint8, device=device)
    tables = torch.empty(total, ROWS, COLUMNS, device=device)
    rendered, stored = iter(DataLoader(chunks, batch_size=None, num_workers=workers)), 0
    for step in range(steps):
        while stored < min(total, batch * 8 + total * step / (steps * 0.9)):
            scenes[stored : stored + _CHUNK], tables[stored : stored + _CHUNK] = next(rendered)
            stored += _CHUNK
        # Newer scenes are drawn more often, or the first would be seen far more than the last.
        chosen = (torch.rand(batch, device=device) ** 0.5 * stored).long().clamp(max=stored - 1)
        yield recoloured(scenes[chosen]), tables[chosen]


def export(both: Any, out: Path) -> None:
    """Write each net, and its answer to the probe that `vision.nets` checks on loading."""
    both.cpu().eval().to(memory_format=torch.contiguous_format)
    probes = {}
    probe = torch.from_numpy(nets.probe())
    for name in both:
        # A fixed shape: OpenCV takes pictures of any size even so, and won't load the finder with a free one.
        torch.onnx.export(both[name], (probe,), out / f"{name}.onnx", opset_version=13, dynamo=False)
        probes[name] = nets.digest(both[name](probe).detach().numpy())
    (out / "probes.json").write_text(json.dumps(probes) + "\n")


@click.command()
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="Folder for the models."
)
@click.option("--photos", type=_FOLDER, help="Labelled real photos to learn from.")
@click.option("--fonts", type=_FOLDER, help="Typefaces for numerals.")
@click.option("--symbols", type=click.Path(exists=True, path_type=Path), help="A typeface of pictographs.")
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="A weights.pt to go on from.")
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--scenes", default=100_000, show_default=True, help="Each takes 147 kB of the device's memory."
)
@click.option("--steps", default=10_000, show_default=True)
@click.option("--batch", default=160, show_default=True)
@click.option("--rate", default=3e-3, show_default=True, help="The peak learning rate.")
@click.option("--workers", default=1, show_default=True, help="Processes that render.")
def train(
    out: Path,
    photos: Path | None,
    fonts: Path | None,
    symbols: Path | None,
    start: Path | None,
    seed: int,
    scenes: int,
    steps: int,
    batch: int,
    rate: float,
    workers: int,
) -> None:
    """Train the finder and the face reader, on a GPU if there is one."""
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    device = "cuda" if torch.cuda.is_available() else "cpu"
    no_dice = np.zeros((0, COLUMNS), np.float32)
    materials = Materials(
        photos=labelled_photos(photos, lambda source: source not in HELD_OUT) if photos else (),
        backdrops=[Photo(cv2.imread(str(files("skimage") / "data" / name)), no_dice) for name in BACKDROPS],
        fonts=Fonts(sorted(fonts.rglob("*.[ot]tf")) if fonts else (), symbols),
    )
    both = torch.nn.ModuleDict({"finder": FinderNet(), "faces": FaceNet()})
    if start:
        both.load_state_dict(torch.load(start, map_location="cpu"))
    both.to(device, memory_format=torch.channels_last)
    optimiser = Optimiser(both)
    # The running mean of the weights is what is saved, so every checkpoint is fit to use.
    mean = AveragedModel(both, multi_avg_fn=get_ema_multi_avg_fn(0.99), use_buffers=True)
    out.mkdir(parents=True, exist_ok=True)
    began = time.monotonic()
    chunks = Chunks(materials, seed, math.ceil(scenes / _CHUNK))
    for step, (pictures, tables) in enumerate(batches(chunks, workers, steps, batch, device), 1):
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            finding, false_finds = finder_loss(both["finder"], pictures, tables)
            reading, right = face_loss(both["faces"], pictures, tables, false_finds)
        both.zero_grad()
        (finding + reading).backward()
        optimiser.step(rate * min(step / 50, 1, (1.01 - step / steps) / 0.7))
        mean.update_parameters(both)
        if step % 250 == 0 or step == steps:
            figures = f"finder {finding.item():.3f}, faces {reading.item():.3f}, right {right.item():.1%}"
            click.echo(f"step {step}, {time.monotonic() - began:.0f} s: {figures}")
            torch.save(mean.module.state_dict(), out / "weights.pt")
    export(mean.module, out)


if __name__ == "__main__":
    train()
