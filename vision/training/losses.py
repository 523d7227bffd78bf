"""Scores the finders and the face reader."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reading import faces
from vision.reading.faces import (
    BODY,
    BODY_SIDE,
    CLASSES,
    CONTRAST_FLOOR,
    CROP_SIDE,
    GEOMETRY,
    LOWER,
    LOWER_SIDE,
    ON_A_DIE,
)
from vision.reading.finder import CELL, USUAL_SIZE
from vision.training.optimiser import in_16_bits
from vision.training.rows import (
    COLUMNS,
    EMBLEM,
    FALSE_FINDS,
    KIND,
    LARGEST,
    NO_PLAIN_FACE,
    NOT_A_DIE,
    RENDERED,
    SIZE,
    SMALLEST,
    STACKED,
    UNJUDGED,
    X,
    Y,
)

_WORTH_LEARNING = 0.15  # the score from which a false find goes to the face reader
_SOFTER = 2  # the temperature at which a teacher's answers are compared


def _answers(net: nn.Module, batch: Tensor) -> Any:
    with in_16_bits(batch):
        return net(batch.contiguous(memory_format=torch.channels_last)).float()


def standardised_answers(net: nn.Module, crops: Tensor) -> Any:
    pictures = crops[:, :3].contiguous(memory_format=torch.channels_last)
    mean = pictures.mean((1, 2, 3), keepdim=True)
    spread = (pictures.square().mean((1, 2, 3), keepdim=True) - mean**2).relu().sqrt()
    return _answers(net, (pictures - mean) / (spread + CONTRAST_FLOOR))


def finder_loss(net: nn.Module, pictures: Tensor, tables: Tensor) -> tuple[Any, Any]:
    """The loss, and table rows for the finder's most convincing false finds in each scene."""
    found = functional.pixel_shuffle(_answers(net, pictures[:, :3]), 2).flatten(2)
    cells = pictures.shape[2] // CELL
    axis = (torch.arange(cells, device=pictures.device) + 0.5) * CELL - 0.5
    grid = torch.stack([axis.repeat(cells), axis.repeat_interleave(cells)])
    size, kind = tables[..., SIZE], tables[..., KIND]
    is_die = (size > 0) & (kind != NOT_A_DIE)
    offsets = tables[..., X : Y + 1, None] - grid
    pixels = torch.hypot(*offsets.unbind(2)) + ~is_die[..., None] * 1e5
    edges, nearest = (pixels / size[..., None].clamp(min=1)).min(1)
    own_size, own_kind = size.gather(1, nearest).clamp(min=1), kind.gather(1, nearest)
    own_offset = offsets.gather(1, nearest[:, None, None].expand(-1, 1, 2, -1))[:, 0]

    in_range = (own_size >= SMALLEST) & (own_size <= LARGEST)
    spread = (own_size * 0.11).clamp(min=2.6)
    target = torch.exp(-(((edges * own_size - 2) / spread).clamp(0, 6) ** 2) / 2) * in_range
    # Near the limits of size, finding a die is neither right nor wrong.
    judged = in_range | (edges > 0.5) | (own_size > LARGEST * 1.5)
    miss = (found[:, 0].sigmoid() - target).abs()
    heat = (
        functional.binary_cross_entropy_with_logits(found[:, 0], target, reduction="none")
        * miss
        * miss.sqrt().detach()
    )
    weight = torch.where(edges < 0.4, (4 / spread) ** 2, 1) * torch.where(own_kind == UNJUDGED, 0.5, 1)
    near = target * (target > 0.3) * weight
    box = (found[:, 1:3] - own_offset / (2 * CELL)).abs().sum(1) * (USUAL_SIZE / own_size)
    box += 2 * (found[:, 3] - (own_size / USUAL_SIZE).log()).abs()
    loss = (heat * weight * judged).sum() / is_die.sum().clamp(min=1) + (box * near).sum() / (near.sum() + 1)

    with torch.no_grad():
        logits = found[:, 0].unflatten(1, (cells, cells))
        peaks = (logits == functional.max_pool2d(logits, 5, 1, 2)).flatten(1)
        places = grid + found[:, 1:3] * (2 * CELL)
        sizes = (found[:, 3].exp() * USUAL_SIZE).clamp(SMALLEST, LARGEST)
        apart = torch.hypot(*(tables[..., X : Y + 1, None] - places[:, None]).unbind(2)) / size[
            ..., None
        ].clamp(min=1)
        fits = is_die[..., None] & (sizes[:, None] > size[..., None] * 0.4)
        reach = torch.where(kind == NO_PLAIN_FACE, 0.9, 0.5)  # either face of a cocked die will do
        false = peaks & ~(fits & (apart < reach[..., None])).any(1)
        scores, worst = torch.where(false, found[:, 0], -99).topk(FALSE_FINDS)
        rows = tables.new_zeros(len(tables), FALSE_FINDS, COLUMNS)
        rows[..., X], rows[..., Y] = places[:, 0].gather(1, worst), places[:, 1].gather(1, worst)
        rows[..., SIZE] = sizes.gather(1, worst) * (scores.sigmoid() > _WORTH_LEARNING)
    return loss, rows


def face_loss(answers: Tensor, crops: Tensor, rows: Tensor, geometry: Tensor) -> tuple[Any, Any]:
    """The loss, and how far from right, between 0 and 1, the net was about each crop."""
    kind, parts = rows[:, KIND].long(), crops[:, 3:] * 2 - 1
    bodies = functional.avg_pool2d(parts.relu(), CROP_SIDE // BODY_SIDE).flatten(1)
    lowers = functional.avg_pool2d((-parts).relu(), CROP_SIDE // LOWER_SIDE).flatten(1)
    is_die = kind != NOT_A_DIE
    naming = functional.cross_entropy(answers[:, :CLASSES], kind, label_smoothing=0.002, reduction="none")
    placing = functional.smooth_l1_loss(answers[:, GEOMETRY], geometry, reduction="none", beta=0.03)
    body = functional.binary_cross_entropy_with_logits(answers[:, BODY], bodies, reduction="none").mean(1)
    stack = is_die * functional.binary_cross_entropy_with_logits(
        answers[:, ON_A_DIE], rows[:, STACKED], reduction="none"
    )
    # Told only whether there is a die below, and not where, the net takes any busy floor for one.
    lower = functional.binary_cross_entropy_with_logits(answers[:, LOWER], lowers, reduction="none").mean(1)
    has_a_face = is_die & (kind != NO_PLAIN_FACE)
    emblem = (has_a_face + rows[:, EMBLEM]) * functional.binary_cross_entropy_with_logits(
        answers[:, faces.EMBLEM], rows[:, EMBLEM], reduction="none"
    )
    loss = naming + emblem + stack * (1 + rows[:, STACKED]) + lower * 7 + is_die * placing[:, :3].sum(1) * 0.5
    loss += is_die * rows[:, RENDERED] * (placing[:, 3:].sum(1) + body * 3)
    return loss.mean(), 1 - (-naming - stack - emblem).detach().exp()


def taught_loss(answers: Tensor, teachers: Tensor) -> Any:
    """How far the face reader is from a wider one, which knows how doubtful each crop really is."""
    own, wanted = answers / _SOFTER, teachers.detach() / _SOFTER
    flags = slice(ON_A_DIE, faces.EMBLEM + 1)
    chances = wanted[:, :CLASSES].softmax(1)
    naming = functional.kl_div(own[:, :CLASSES].log_softmax(1), chances, reduction="batchmean")
    flagging = functional.binary_cross_entropy_with_logits(
        own[:, flags], wanted[:, flags].sigmoid(), reduction="none"
    )
    is_die = 1 - teachers.detach()[:, :CLASSES].softmax(1)[:, NOT_A_DIE]
    return (naming + (is_die * flagging.sum(1)).mean()) * _SOFTER**2
