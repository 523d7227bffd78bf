"""One training step's work, on the training device: vary the scenes, then score both nets on them."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.faces import BODY_SIDE, CLASSES, CONTRAST_FLOOR, CROP_EDGES, CROP_SIDE
from vision.finder import CELL, USUAL_SIZE
from vision.training.rows import (
    KIND,
    LARGEST,
    LEAN_X,
    LEAN_Y,
    NO_PLAIN_FACE,
    NOT_A_DIE,
    RENDERED,
    ROWS,
    SIDE,
    SIZE,
    SMALLEST,
    UNJUDGED,
    X,
    Y,
)

_DICE_PER_SCENE, _FALSE_FINDS_PER_SCENE = 6, 2


def recoloured(scenes: Tensor) -> Any:
    """Stored scenes as floats, in other colours and exposures, so that none is seen the same way twice."""
    count = len(scenes)

    def normal(spread: float, *shape: int) -> Any:
        return torch.randn(count, *shape, device=scenes.device) * spread

    def chance(share: float) -> Any:
        return torch.rand(count, 1, 1, device=scenes.device) < share

    same = torch.eye(3, device=scenes.device)
    shuffled = torch.where(chance(0.3), same[normal(1, 3).argsort(1)], same)
    saturation = torch.where(chance(0.06), 0, normal(0.25, 1, 1).exp())
    matrix = (shuffled * saturation + (1 - saturation) / 3) * (normal(0.07, 1, 3) + normal(0.2, 1, 1)).exp()
    pictures = scenes[..., :3].float().div(255).flatten(1, 2) @ matrix
    pictures = pictures.clamp_(1e-4, 1).log_().mul_(normal(0.2, 1, 1).exp()).exp_()
    pictures += torch.randn_like(pictures[:1]) * normal(0.008, 1, 1)
    return torch.cat([pictures.unflatten(1, (SIDE, SIDE)), scenes[..., 3:] / 255], 3).permute(0, 3, 1, 2)


def finder_loss(net: nn.Module, pictures: Tensor, tables: Tensor) -> tuple[Any, Any]:
    """The loss, and table rows for the finder's most convincing false finds."""
    found = functional.pixel_shuffle(net(pictures[:, :3]).float(), 2).flatten(2)
    cells = SIDE // CELL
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
        false = peaks & ~(fits & (apart < 0.5)).any(1)
        scores = torch.where(false, found[:, 0] + torch.randn_like(sizes) * 0.7, -99).flatten()
        worst = scores.topk(len(pictures) * _FALSE_FINDS_PER_SCENE).indices
        scene, cell = worst // cells**2, worst % cells**2
        rows = tables.new_zeros(len(worst), tables.shape[2])
        rows[:, X : Y + 1], rows[:, SIZE] = places[scene, :, cell], sizes[scene, cell]
    return loss, (scene, rows)


def face_loss(net: nn.Module, pictures: Tensor, tables: Tensor, false_finds: Any) -> tuple[Any, Any]:
    """The loss, and the share of plain faces that were read right."""
    everything = tables.flatten(0, 1)
    usable = (everything[:, SIZE] > 15) & (everything[:, SIZE] < LARGEST * 1.2)
    usable &= everything[:, KIND] != UNJUDGED
    chosen = torch.multinomial(usable + 1e-9, len(pictures) * _DICE_PER_SCENE, replacement=True)
    scene, rows = torch.cat([chosen // ROWS, false_finds[0]]), torch.cat([everything[chosen], false_finds[1]])
    kind = rows[:, KIND].long().clamp(min=0)
    crops, bodies, geometry = _crops(pictures, scene, rows)
    answers = net(crops).float()

    plain = (kind != NOT_A_DIE) & (kind != NO_PLAIN_FACE)
    rendered = (kind != NOT_A_DIE) * rows[:, RENDERED]
    errors = functional.smooth_l1_loss(
        answers[:, CLASSES : CLASSES + 5], geometry, reduction="none", beta=0.03
    )
    body = functional.binary_cross_entropy_with_logits(answers[:, CLASSES + 5 :], bodies, reduction="none")
    loss = (
        functional.cross_entropy(answers[:, :CLASSES], kind, label_smoothing=0.002)
        + (errors[:, :3].sum(1) * 0.5 * (kind != NOT_A_DIE)).mean()
        + ((errors[:, 3:].sum(1) + body.mean(1) * 2) * rendered).mean()
    )
    return loss, ((answers[:, :CLASSES].argmax(1) == kind) & plain).sum() / plain.sum()


def _crops(pictures: Tensor, scene: Tensor, rows: Tensor) -> tuple[Any, Any, Any]:
    """Crops as a slightly wrong finder would cut them, their bodies, and what would put them right."""

    def normal(spread: float, *shape: int) -> Any:
        return torch.randn(len(rows), *shape, device=rows.device).clamp(-2.5, 2.5) * spread

    lean = rows[:, LEAN_X : LEAN_Y + 1]
    turn = (torch.rand_like(rows[:, X]) * 2 - 1) * torch.where(lean.norm(dim=1) > 0.55, 0.5, math.pi)
    turning = torch.stack([turn.cos(), -turn.sin(), turn.sin(), turn.cos()], 1).view(-1, 2, 2)
    zoom, shift = normal(0.13), normal(0.065, 2) * (rows[:, KIND, None] != NOT_A_DIE)
    squeeze = (normal(0.1, 1) * (normal(1, 1) > 0.5)).exp()  # pixels that aren't square
    axes = (
        turning
        * torch.cat([squeeze, 1 / squeeze], 1)[..., None]
        * (rows[:, SIZE] * zoom.exp())[:, None, None]
    )
    centre = rows[:, X : Y + 1] - (axes * shift[:, None]).sum(2)
    large = _sample(pictures, scene, centre, axes * CROP_EDGES)
    crops = functional.avg_pool2d(large[:, :3], 2)
    spread, mean = torch.std_mean(crops, (1, 2, 3), keepdim=True)
    crops = ((crops - mean) / (spread + CONTRAST_FLOOR)).contiguous(memory_format=torch.channels_last)
    bodies = functional.adaptive_avg_pool2d(large[:, 3:], BODY_SIDE).flatten(1).clamp(0, 1)
    return crops, bodies, torch.cat([shift, -zoom[:, None], (turning * lean[..., None]).sum(1)], 1)


def _sample(pictures: Tensor, scene: Tensor, centre: Tensor, axes: Tensor) -> Any:
    """Squares of twice a crop's side. The scenes are sampled as one tall picture, so none is copied."""
    side = 2 * CROP_SIDE
    steps = (torch.arange(side, device=scene.device) + 0.5) / side - 0.5
    x, y = (
        (
            centre[:, k, None, None]
            + axes[:, k, 0, None, None] * steps
            + axes[:, k, 1, None, None] * steps[:, None]
        )
        .clamp_(0, SIDE - 1)
        .add_(0.5)
        .div_(SIDE / 2)
        for k in (0, 1)
    )
    grid = torch.stack([x - 1, (y + 2 * scene[:, None, None]) / len(pictures) - 1], 3).view(1, -1, side, 2)
    tall = pictures.transpose(0, 1).reshape(1, 4, -1, SIDE)
    return functional.grid_sample(tall, grid, align_corners=False).view(4, -1, side, side).transpose(0, 1)
