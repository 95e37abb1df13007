"""Patches with their labels, simulated or cut from a log."""

from dataclasses import dataclass
from typing import Self

from torch import Tensor


@dataclass(frozen=True, eq=False)
class Batch:
    """B patches with N places for a curve in each. A curve that is neither labelled nor excused is nothing."""

    image: Tensor
    """[B, 2, ROWS, COLUMNS]: the standardised value, and 1 where it was measured."""
    curves: Tensor
    """[B, N, 3]"""
    kinds: Tensor
    """[B, N, classes]: the classes that each curve may be of."""
    labelled: Tensor
    """[B, N]: the curves to be found."""
    excused: Tensor
    """[B, N]: the curves that count neither way, such as thinned beds."""
    visible: Tensor
    """[B, N, SECTORS]: where each feature exists, pad gaps included."""
    judged_rows: Tensor
    """[B, ROWS]: the depths at which a curve with no label is known to be false."""
    judged_amplitudes_px: Tensor
    """[B, 2]: the least and greatest amplitude of which that is known."""

    def to(self, device: str) -> Self:
        return type(self)(**{name: values.to(device) for name, values in vars(self).items()})
