"""The nets. They use only operators that every supported OpenCV runs correctly."""

from typing import Any

import torch
from torch import Tensor, nn

from vision.reading import mark_reader, spotter
from vision.reading.faces import BODY_SIDE, CROP_SIDE, EMBLEM, LOWER_SIDE


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, int(kernel == 3), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.steps = nn.Sequential(
            _conv(width, width), nn.Conv2d(width, width, 3, 1, 1, bias=False), nn.BatchNorm2d(width)
        )

    def forward(self, x: Tensor) -> Any:
        return torch.relu(x + self.steps(x))


def _trunk(wider: int = 1) -> tuple[nn.Sequential, nn.Sequential]:
    first, fine, middle, late, last = (width * wider for width in (24, 48, 80, 112, 128))
    return (
        nn.Sequential(_conv(3, first, 2), _conv(first, first), _conv(first, fine, 2), _Residual(fine)),
        nn.Sequential(
            *(_conv(fine, middle, 2), _Residual(middle), _Residual(middle)),
            *(_conv(middle, late, 2), _conv(late, last)),
        ),
    )


def _head(inputs: int, side: int, width: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, width, side), nn.BatchNorm2d(width), nn.ReLU(), nn.Conv2d(width, outputs, 1)
    )


class FinderNet(nn.Module):
    """For each 4×4 cell of a picture: the logit of a top face's centre, its offset, and its log size."""

    def __init__(self) -> None:
        super().__init__()
        # Whole 4×4 patches first: OpenCV spends most of its time on layers with many pixels.
        self.fine = nn.Sequential(_conv(3, 24, 4, kernel=4), _conv(24, 48, 2), _conv(48, 48))
        self.coarse = nn.Sequential(
            _conv(48, 64, 2),
            _Residual(64),
            _conv(64, 64),
            _conv(64, 48, kernel=1),
            nn.Upsample(scale_factor=2),
        )
        # Each 8×8 cell answers for its four quarters, so that small dice that touch stay apart.
        self.head = nn.Sequential(_conv(96, 48, kernel=1), _conv(48, 48), nn.Conv2d(48, 16, 1))
        nn.init.constant_(self.head[-1].bias[:4], -4)

    def forward(self, x: Tensor) -> Any:
        fine = self.fine(x)
        return self.head(torch.cat([fine, self.coarse(fine)], 1))


class FaceNet(nn.Module):
    """For a crop: class logits, offset, log size, lean, whether it is stacked or an emblem, and its parts."""

    def __init__(self, wider: int = 1) -> None:
        super().__init__()
        self.fine, self.coarse = _trunk(wider)
        self.body = nn.ConvTranspose2d(48 * wider, 1, 2, 2)
        self.lower = nn.ConvTranspose2d(80 * wider, 1, 2, 2)
        self.head = _head(128 * wider, CROP_SIDE // 16, 128 * wider, EMBLEM)
        # Apart, so that it can learn new emblems alone, and leave every face read as before.
        self.emblem = nn.Sequential(
            _conv(80 * wider, 32 * wider), _conv(32 * wider, 28, 2), _head(28, CROP_SIDE // 16, 28, 1)
        )

    def forward(self, x: Tensor) -> Any:
        fine = self.fine(x)
        middle = self.coarse[:3](fine)
        answers = self.head(self.coarse[3:](middle)).reshape(-1, EMBLEM)
        body, lower = self.body(fine).reshape(-1, BODY_SIDE**2), self.lower(middle).reshape(-1, LOWER_SIDE**2)
        return torch.cat([answers, self.emblem(middle).reshape(-1, 1), body, lower], 1)


class SpotterNet(nn.Module):
    """For a crop of a whole die: its kind and place, and for each cell the pose of a top face there."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _conv(3, 16, 2), _conv(16, 32, 2), _conv(32, 32), _conv(32, 64, 2), _Residual(64)
        )
        self.coarse = nn.Sequential(_conv(64, 96, 2), _Residual(96), _conv(96, 96))
        self.back = nn.Sequential(_conv(96, 64, kernel=1), nn.Upsample(scale_factor=2))
        self.cells = nn.Sequential(_Residual(64), nn.Conv2d(64, spotter.TURN.stop, 1))
        self.head = nn.Sequential(
            _conv(96, 48, kernel=1), _head(48, spotter.CELLS // 2, 128, spotter.LEAN.stop)
        )

    def forward(self, x: Tensor) -> Any:
        fine = self.fine(x)
        coarse = self.coarse(fine)
        cells = self.cells(fine + self.back(coarse)).reshape(-1, spotter.TURN.stop * spotter.CELLS**2)
        return torch.cat([self.head(coarse).reshape(-1, spotter.LEAN.stop), cells], 1)


class MarkNet(nn.Module):
    """For a view of one face: what it shows, and how the view is out."""

    def __init__(self) -> None:
        super().__init__()
        self.fine, self.coarse = _trunk()
        self.head = _head(128, CROP_SIDE // 16, 192, mark_reader.PLACE.stop)

    def forward(self, x: Tensor) -> Any:
        return self.head(self.coarse(self.fine(x))).reshape(-1, mark_reader.PLACE.stop)
