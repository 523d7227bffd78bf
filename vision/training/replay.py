"""Records a step of training on a GPU, and replays it. The nets are so small that Python can't keep up."""

from collections.abc import Callable

import torch
from torch import Tensor

Tensors = dict[str, Tensor]
_REHEARSALS = 3  # in which cuDNN picks its kernels and the optimiser makes its state


class Replayed:
    """`step` must always take the same shapes, and never wait for the GPU's answer."""

    def __init__(self, step: Callable[[Tensors], Tensors]) -> None:
        self._step, self._calls = step, 0
        self._graph = torch.cuda.CUDAGraph()
        self._given: Tensors = {}
        self._answers: Tensors = {}

    def __call__(self, given: Tensors) -> Tensors:
        self._calls += 1
        if self._calls <= _REHEARSALS:
            return self._step(given)
        if not self._given:
            self._given = {name: tensor.clone() for name, tensor in given.items()}
            with torch.cuda.graph(self._graph):
                self._answers = self._step(self._given)
        for name, tensor in given.items():
            self._given[name].copy_(tensor)
        self._graph.replay()
        return {name: tensor.clone() for name, tensor in self._answers.items()}
