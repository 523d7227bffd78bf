"""Steps of training, in rounds. The processor picks what a round learns from; the device does the rest."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from vision.render.noise import Field
from vision.training.courses import Course, CropNet
from vision.training.losses import finder_loss, standardised_answers, taught_loss
from vision.training.optimiser import Optimiser
from vision.training.replay import Replayed, Tensors
from vision.training.rows import SIDE, SIZE, X, Y
from vision.training.store import SceneStore
from vision.training.varying import cut, recoloured, shrunk

ROUND = 20  # steps
_ROOM = 12_000  # scenes, of 147 kB each
_SHARE = 64  # crops that fit a processor's cache


class Learning:
    def __init__(self, course: Course, nets: nn.ModuleDict, rng: Generator, times: int) -> None:
        self._course, self._nets, self._rng, self._times = course, nets, rng, times
        self._optimiser, self._device = Optimiser(nets), next(nets.parameters()).device
        usable = {name: reader.usable for name, reader in course.readers.items()}
        self._store = SceneStore(rng, _ROOM * times, usable)
        self._pictures = torch.empty(_ROOM * times, SIDE, SIDE, 4, dtype=torch.uint8, device=self._device)
        self._steps: dict[int, Callable[[Tensors], Tensors]] = {
            side: partial(self._step, side) for side in course.shrunk_sides
        }
        if self._pictures.is_cuda:
            self._steps = {side: Replayed(step) for side, step in self._steps.items()}
        self._searches = {"whole": course.whole_scenes, "shrunk": course.shrunk_scenes}

    @property
    def scenes(self) -> int:
        return self._store.added

    def add(self, pictures: Tensor, tables: Tensor) -> None:
        self._pictures[self._sent(self._store.add(tables.numpy()))] = pictures.to(self._device)

    def round(self, rate: float) -> dict[str, float]:
        """Returns each net's mean loss, and each reader's mean error."""
        plan, drawn = {"rate": np.full(ROUND, rate)}, {}
        for name, count in self._searches.items():
            plan[name], plan[f"{name} tables"] = self._store.scenes(ROUND * count * self._times)
        for name, reader in self._course.readers.items():
            dice = drawn[name] = self._store.draw(name, ROUND * reader.crops * self._times)
            crops = reader.aim(self._rng, dice)
            plan |= {name: dice.scenes, f"{name} rows": dice.rows, f"{name} geometry": crops.geometry}
            plan |= {f"{name} centres": crops.centres, f"{name} sides": crops.sides}
        sent = {key: self._sent(array).chunk(ROUND) for key, array in plan.items()}
        steps = [
            self._steps[side]({key: parts[step] for key, parts in sent.items()})
            for step, side in enumerate(self._rng.choice(list(self._steps), ROUND))
        ]
        came = {key: torch.cat([step[key] for step in steps]).cpu().numpy() for key in steps[0]}
        for name, dice in drawn.items():
            self._store.mark(dice, came[f"{name} error"])
        for name in self._searches:
            self._store.add_false_finds(plan[name], came.pop(f"{name} false finds"))
        return {key: float(values.mean()) for key, values in came.items()}

    def _sent(self, array: Field) -> Tensor:
        tensor = torch.from_numpy(array)
        return (tensor.float() if tensor.is_floating_point() else tensor).to(self._device)

    def _step(self, shrunk_side: int, given: Tensors) -> Tensors:
        self._nets.zero_grad()
        came: Tensors = {}
        for name in self._searches:
            came |= self._search(name, SIDE if name == "whole" else shrunk_side, given)
        for name, reader in self._course.readers.items():
            parts = [given[name + part] for part in ("", " centres", " sides", " rows", " geometry")]
            shares = 1 if self._pictures.is_cuda else -(-len(parts[0]) // _SHARE)
            each = [
                self._read(name, reader, shares, *share)
                for share in zip(*(part.chunk(shares) for part in parts), strict=True)
            ]
            came |= {key: torch.cat([share[key] for share in each]) for key in each[0]}
        self._optimiser.step(given["rate"][0])
        return came

    def _search(self, name: str, side: int, given: Tensors) -> Tensors:
        small, tables = shrunk(self._pictures[given[name]], given[f"{name} tables"], side)
        loss, false_finds = finder_loss(self._nets[self._course.finder], recoloured(small), tables)
        if loss.requires_grad:  # a finder that only searches still gives the readers its false finds
            loss.backward()
        for column in (X, Y, SIZE):
            false_finds[..., column] *= SIDE / side
        return {self._course.finder: loss.detach()[None], f"{name} false finds": false_finds}

    def _read(self, name: str, reader: CropNet, shares: int, *parts: Tensor) -> Tensors:
        scenes, centres, sides, rows, geometry = parts
        crops = recoloured(cut(self._pictures[scenes], centres, sides, reader.side))
        answers = standardised_answers(self._nets[name], crops)
        loss, errors = reader.loss(answers, crops, rows, geometry)
        came = {name: loss.detach()[None], f"{name} error": errors}
        if reader.wide:
            teachers = standardised_answers(self._nets[f"wide_{name}"], crops)
            own_loss, came[f"wide_{name} error"] = reader.loss(teachers, crops, rows, geometry)
            loss = loss + own_loss + taught_loss(answers, teachers)
        (loss / shares).backward()
        return came
