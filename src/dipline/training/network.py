"""A two-stage DETR for sinusoids: queries seeded by a Hough transform, then refined along their own curves.

Inside the network an image lies on its side, as [batch, channels, azimuth, depth]. Wrapping round the hole then
copies whole lines, where it would otherwise copy single values.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from dipline.training.curves import COLUMNS, SECTORS, SLOPE_BINS
from dipline.training.decoder import FEATURES, STATE, DecoderLayer, Guess, feature_table
from dipline.training.hough import HoughQueries


class Output(NamedTuple):
    """What training scores: the backbone's evidence, the seed curves, and each decoder layer's guess.

    `evidence` is [batch, beds' slopes then fractures', sectors, feature rows], as logits.
    """

    evidence: Tensor
    seeds: Tensor
    guesses: list[Guess]


class RingConv(nn.Module):
    """Convolution, normalisation and ReLU on a cylinder of `columns`. Stride and weights are (depth, azimuth)."""

    def __init__(self, inputs: int, outputs: int, columns: int, stride: tuple[int, int] = (1, 1)) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, (2 + stride[0], 2 + stride[1]), stride, bias=False)
        self.norm = nn.BatchNorm2d(outputs)
        self.register_buffer("wrapped", torch.arange(-1, columns + 1) % columns, persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        wrapped = x.index_select(2, self.wrapped)
        weight = self.conv.weight.transpose(2, 3)
        convolved = functional.conv2d(wrapped, weight, stride=self.conv.stride[::-1], padding=(0, 1))
        return self.norm(convolved).relu()


class Residual(nn.Sequential):
    def __init__(self, width: int, columns: int) -> None:
        super().__init__(RingConv(width, width, columns), RingConv(width, width, columns))

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class Backbone(nn.Module):
    """A small U-Net, which halves the rows and leaves a column for each sector."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(RingConv(2, 24, COLUMNS, (1, 2)), RingConv(24, 32, 64, (2, 2)), Residual(32, SECTORS))
        self.down1 = nn.Sequential(RingConv(32, 48, SECTORS, (2, 1)), Residual(48, SECTORS))
        self.down2 = nn.Sequential(RingConv(48, 64, SECTORS, (2, 2)), Residual(64, 16))
        self.down3 = nn.Sequential(RingConv(64, 96, 16, (2, 2)), Residual(96, 8), Residual(96, 8))
        self.narrow = nn.ModuleList([nn.Conv2d(96, 64, 1), nn.Conv2d(64, 48, 1), nn.Conv2d(48, FEATURES, 1)])
        self.up = nn.ModuleList([RingConv(64, 64, 16), RingConv(48, 48, SECTORS), RingConv(32, FEATURES, SECTORS)])

    def forward(self, image: Tensor) -> Tensor:
        skips = [self.stem(image)]
        for stage in (self.down1, self.down2, self.down3):
            skips.append(stage(skips[-1]))
        x = skips.pop()
        for narrow, up, factor in zip(self.narrow, self.up, ((2, 2), (2, 2), (1, 2)), strict=True):
            x = up(skips.pop() + functional.interpolate(narrow(x), scale_factor=factor))
        return x


class SinusoidDetr(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone()
        self.evidence = nn.Conv2d(FEATURES, 2 * SLOPE_BINS, 1)
        nn.init.constant_(self.evidence.bias, -3.0)
        self.seed = HoughQueries()
        self.layers = nn.ModuleList(DecoderLayer(spacing_px) for spacing_px in (3.0, 2.0, 2.0))

    def forward(self, image: Tensor) -> Output:
        """`image` is [batch, 2, ROWS, COLUMNS]: the standardised value, and 1 where it was measured."""
        features = self.backbone(image.transpose(2, 3).contiguous())
        evidence = self.evidence(features)
        curves = seeds = self.seed(evidence.detach().sigmoid())
        table = feature_table(features)
        state = (curves[..., :1] * 0).repeat(1, 1, STATE)  # zeros, for a batch of any size
        guesses = []
        for layer in self.layers:
            guess, state = layer(table, curves, state)
            curves = guess.curves.detach()
            guesses.append(guess)
        return Output(evidence, seeds, guesses)
