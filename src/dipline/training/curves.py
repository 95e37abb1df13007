"""The network's picture of the wall.

A curve is (z, a, b) in pixels: row(θ) = z + a·cos θ + b·sin θ, with rows growing downward.
Column j of an image W wide is centred on θ = 2π(j + 0.5)/W.
"""

import math

import torch
from torch import Tensor

from dipline.picks.classes import BEDDING, BRIGHT_FRACTURE, DARK_FRACTURE

ROWS, COLUMNS = 256, 128
FEATURE_ROWS, SECTORS = ROWS // 2, 32
MOST_AMPLITUDE_PX = 64.0
SLOPE_BINS = 9
CLASSES = (BEDDING, DARK_FRACTURE, BRIGHT_FRACTURE)

_STEEPEST_SLOPE_RAD = math.radians(72)


def azimuths_rad(count: int) -> Tensor:
    return (torch.arange(count) + 0.5) * (2 * math.pi / count)


def row_basis(count: int) -> Tensor:
    """[3, count]: `curves @ basis` is the row at each column."""
    theta = azimuths_rad(count)
    return torch.stack([torch.ones(count), theta.cos(), theta.sin()])


def slope_basis(count: int) -> Tensor:
    """[3, count]: `curves @ basis` is the slope, in rows for each column of the input image."""
    theta = azimuths_rad(count)
    return torch.stack([torch.zeros(count), -theta.sin(), theta.cos()]) * (2 * math.pi / COLUMNS)


def slope_bin(slope: Tensor) -> Tensor:
    """The fractional index of a slope among the evidence channels."""
    return (slope.atan() / _STEEPEST_SLOPE_RAD + 1).clamp(0, 2) * ((SLOPE_BINS - 1) / 2)


def separation_px(curves: Tensor, labels: Tensor) -> Tensor:
    """[batch, curves, labels]: root-mean-square rows between two traces, eased for steep labels."""
    delta = curves[:, :, None] - labels[:, None]
    rms = (delta[..., 0].square() + delta[..., 1:].square().sum(-1) / 2 + 1e-6).sqrt()
    return rms / easing(labels)[:, None]


def easing(curves: Tensor) -> Tensor:
    """How much less exactly a curve's depth can be known than a flat one's."""
    return 1 + curves[..., 1:].norm(dim=-1) / MOST_AMPLITUDE_PX
