"""Cuts, shrinks and recolours stored scenes on the device that trains, so that none is seen twice alike."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from vision.training.rows import SIDE, SIZE, X, Y


def _planes(scenes: Tensor) -> Any:
    return scenes.permute(0, 3, 1, 2).float()


def cut(scenes: Tensor, centres: Tensor, sides: Tensor, side: int) -> Any:
    """One crop from each scene, as `vision.reading.faces.crop_at` would cut it."""
    axis = (torch.arange(2 * side, device=scenes.device) + 0.5) / side - 1
    across, down = sides[:, None, None, :, 0], sides[:, None, None, :, 1]
    grid = (2 * centres[:, None, None] + 1 + across * axis[:, None]) / SIDE - 1
    grid = grid + down * axis[:, None, None] / SIDE
    large = functional.grid_sample(_planes(scenes), grid, padding_mode="border", align_corners=False)
    return functional.avg_pool2d(large, 2).permute(0, 2, 3, 1)


def shrunk(scenes: Tensor, tables: Tensor, side: int) -> tuple[Any, Any]:
    """Scenes made smaller, and so sharper, as the finder's pictures mostly are."""
    if side == SIDE:
        return scenes, tables
    tables = tables.clone()
    tables[..., X : Y + 1] = (tables[..., X : Y + 1] + 0.5) * side / SIDE - 0.5
    tables[..., SIZE] *= side / SIDE
    halved = functional.avg_pool2d(_planes(scenes), 2) if side <= SIDE / 2 else _planes(scenes)
    return functional.interpolate(halved, (side, side), mode="bilinear").permute(0, 2, 3, 1), tables


def recoloured(scenes: Tensor) -> Any:
    """Scenes or crops as floats, in other colours and exposures."""
    count = len(scenes)

    def normal(spread: float, *shape: int) -> Any:
        return torch.randn(count, *shape, device=scenes.device) * spread

    def chance(share: float) -> Any:
        return torch.rand(count, 1, 1, device=scenes.device) < share

    same = torch.eye(3, device=scenes.device)
    shuffled = torch.where(chance(0.12), same[normal(1, 3).argsort(1)], same)
    saturation = torch.where(chance(0.04), 0, normal(0.22, 1, 1).exp())
    matrix = (shuffled * saturation + (1 - saturation) / 3) * (normal(0.07, 1, 3) + normal(0.15, 1, 1)).exp()
    pictures = scenes[..., :3].float().div(255).flatten(1, 2) @ matrix
    pictures = pictures.clamp_(1e-4, 1).log_().mul_(normal(0.2, 1, 1).exp()).exp_()
    pictures += torch.randn_like(pictures[:1]) * normal(0.008, 1, 1)
    return torch.cat([pictures.unflatten(1, scenes.shape[1:3]), scenes[..., 3:] / 255], 3).permute(0, 3, 1, 2)
