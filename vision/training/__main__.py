"""`python -m vision.training`: render scenes, train a set of nets on them, and export them for OpenCV."""

import math
import time
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader

from vision.render.markings import Fonts
from vision.training.courses import COURSES
from vision.training.learning import ROUND, Learning
from vision.training.photos import LabelledPhoto, labelled_photos
from vision.training.rows import COLUMNS
from vision.training.saving import checkpoint, export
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
_FIRST = 800  # scenes, made before training starts
_CHECKPOINTS = 12
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Chunks:
    """Scenes by the chunk. Each has its own seed, so the number of workers changes nothing."""

    def __init__(self, maker: type[SceneMaker], materials: Materials, seed: int, count: int) -> None:
        self._maker, self._materials, self._seed, self._count = maker, materials, seed, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        cv2.setNumThreads(0)
        maker = self._maker(np.random.default_rng([self._seed, index]), self._materials)
        scenes, tables = zip(*(maker.make() for _ in range(_CHUNK)), strict=True)
        return np.stack(scenes), np.stack(tables)


@click.command()
@click.argument("name", type=click.Choice(list(COURSES)))
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="Folder for the models."
)
@click.option("--photos", type=_FOLDER, multiple=True, help="Labelled real photos to learn from.")
@click.option("--fonts", type=_FOLDER, help="Typefaces for numerals.")
@click.option("--symbols", type=click.Path(exists=True, path_type=Path), help="A typeface of pictographs.")
@click.option("--props", type=_FOLDER, help="Square PNG cut-outs of things that aren't dice.")
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Weights to go on from.")
@click.option("--halfway", is_flag=True, help="Save the mean of the first weights and the last.")
@click.option("--only", default="", metavar="PART", help="Train only this, such as faces.emblem.")
@click.option("--emblems", default=Materials.emblems, show_default=True, help="Their share of the d6.")
@click.option("--seed", default=1, show_default=True)
@click.option("--scenes", default=50_000, show_default=True, help="How many to render in all.")
@click.option("--steps", default=8_000, show_default=True)
@click.option("--times", default=1, show_default=True, help="How many times as much a step takes in.")
@click.option("--rate", default=3e-3, show_default=True, help="The peak learning rate.")
@click.option("--workers", default=1, show_default=True, help="Processes that render.")
def train(
    name: str,
    out: Path,
    photos: tuple[Path, ...],
    fonts: Path | None,
    symbols: Path | None,
    props: Path | None,
    start: Path | None,
    halfway: bool,
    only: str,
    emblems: float,
    seed: int,
    scenes: int,
    steps: int,
    times: int,
    rate: float,
    workers: int,
) -> None:
    """Train the nets for d6, or those for every kind of die, on a GPU if there is one."""
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    device = "cuda" if torch.cuda.is_available() else "cpu"
    no_dice = np.zeros((0, COLUMNS), np.float32)
    materials = Materials(
        photos=[photo for folder in photos for photo in labelled_photos(folder)],
        backdrops=[
            LabelledPhoto(cv2.imread(str(files("skimage") / "data" / file)), no_dice) for file in BACKDROPS
        ],
        props=[cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in sorted(props.glob("*.png"))]
        if props
        else (),
        fonts=Fonts(sorted(fonts.rglob("*.[ot]tf")) if fonts else (), symbols),
        emblems=emblems,
    )
    course = COURSES[name]
    chunks = Chunks(course.scenes, materials, seed, math.ceil(scenes / _CHUNK))
    rendered = iter(DataLoader(chunks, batch_size=None, num_workers=workers))
    learners = course.nets()
    first = torch.load(start, map_location=device, weights_only=True) if start else {}
    if start:
        learners.load_state_dict(first)
    learners.to(device, memory_format=torch.channels_last).requires_grad_(False).eval()
    learners.get_submodule(only).requires_grad_().train()
    taught = {net: reader for net, reader in course.readers.items() if only.split(".")[0] in ("", net)}
    learning = Learning(replace(course, readers=taught), learners, np.random.default_rng(seed), times)
    # The running mean of the weights is what is saved, so every checkpoint is fit to use.
    mean = AveragedModel(learners, multi_avg_fn=get_ema_multi_avg_fn(0.8), use_buffers=True)
    out.mkdir(parents=True, exist_ok=True)
    began, figures, rounds = time.monotonic(), [], math.ceil(steps / ROUND)
    for done in range(1, rounds + 1):
        # Rendering keeps pace with training.
        while learning.scenes < min(scenes, _FIRST * times + scenes * done / rounds):
            learning.add(*next(rendered))
        figures.append(learning.round(rate * min(done / 5, 1, (1.01 - done / rounds) / 0.7)))
        mean.update_parameters(learners)
        if halfway and done == rounds:
            last = mean.module.state_dict()
            mean.module.load_state_dict({key: (first[key] + last[key]) / 2 for key in first})
        if done % math.ceil(rounds / _CHECKPOINTS) == 0 or done == rounds:
            losses = ", ".join(f"{key} {np.mean([each[key] for each in figures]):.3f}" for key in figures[0])
            figures.clear()
            click.echo(f"step {done * ROUND}, {time.monotonic() - began:.0f} s: {losses}")
            checkpoint(mean.module, out / f"{name}.pt")
    export(course, mean.module, out)


if __name__ == "__main__":
    train()
