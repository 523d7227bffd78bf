"""Scores the spotter and the mark reader. Each gives its loss, and its error on each crop, from 0 to 1."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from vision.reading import mark_reader, spotter
from vision.reading.pose import TURNS
from vision.training.rows import MARK, POSE, SIDES


def spotter_loss(answers: Tensor, crops: Tensor, rows: Tensor, geometry: Tensor) -> tuple[Any, Any]:
    kind = rows[:, SIDES].long()
    naming = functional.cross_entropy(
        answers[:, spotter.KINDS], kind, label_smoothing=0.004, reduction="none"
    )
    posed = rows[:, POSE][:, 2] > 0
    placing = (kind > 0) * _apart(answers[:, spotter.PLACE], geometry[:, :3]) * 2
    placing += posed * _apart(answers[:, spotter.LEAN], geometry[:, 3:5])

    # The cells near the top face should claim it, and each give its pose.
    cells = answers[:, spotter.LEAN.stop :].unflatten(1, (-1, spotter.CELLS**2))
    axis = torch.arange(spotter.CELLS, device=crops.device) + 0.5 - spotter.CELLS / 2
    centres = torch.stack(torch.meshgrid(axis, axis, indexing="xy")).flatten(1)
    offsets = geometry[:, 5:7, None] * spotter.CELLS - centres
    near = (-offsets.square().sum(1) / 0.35).softmax(1)
    claims = cells[:, spotter.HERE].log_softmax(1)
    each = (
        -claims
        + _apart(cells[:, spotter.OFFSET], offsets)
        + 3 * (cells[:, spotter.ZOOM] - geometry[:, 7:8]).abs()
        + 3 * _apart(cells[:, spotter.TILT], geometry[:, 9:11, None].expand_as(offsets))
        - 0.5 * (_turns(geometry[:, 8])[..., None] * cells[:, spotter.TURN].log_softmax(1)).sum(1)
    )
    # Under a steep camera the top is a guess. Replaying those more would teach that most cameras are steep.
    is_overhead = geometry[:, 3:5].norm(dim=1) < 0.25
    found = torch.where(posed & is_overhead, (claims.exp() * (near > 0.03)).sum(1), 1)
    return (naming + placing + posed * (each * near).sum(1)).mean(), 1 - ((-naming).exp() * found).detach()


def mark_loss(answers: Tensor, crops: Tensor, rows: Tensor, geometry: Tensor) -> tuple[Any, Any]:
    mark = rows[:, MARK].long()
    naming = functional.cross_entropy(
        answers[:, mark_reader.MARK], mark, label_smoothing=0.004, reduction="none"
    )
    turning = functional.cross_entropy(answers[:, mark_reader.TURN], _turns(geometry[:, 3]), reduction="none")
    placing = _apart(answers[:, mark_reader.PLACE], geometry[:, :3])
    # A view that is far out need only say how to put it right.
    is_upright = (geometry[:, 3].cos() > 0.8) & (geometry[:, :2].norm(dim=1) < 0.2)
    loss = naming * torch.where(is_upright, 1, 0.5) + 0.4 * turning + 2 * placing
    return loss.mean(), 1 - (-naming * torch.where(is_upright, 1, 0.3)).detach().exp()


def _apart(answers: Tensor, wanted: Tensor) -> Any:
    return functional.smooth_l1_loss(answers, wanted, reduction="none", beta=0.03).sum(1)


def _turns(angles: Tensor) -> Any:
    """Angles as chances of each bin."""
    bins = torch.arange(TURNS, device=angles.device) * math.tau / TURNS
    return (40 * (bins - angles[:, None]).cos()).softmax(1)
