"""The diameter at which an image sees the rock."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Bools, Floats

# Outside these shares of the bit size, the arms are closed or the hole is washed out.
_PLAUSIBLE_CALIPER = (0.85, 1.5)
_CALIPER_SAMPLES = 33


@dataclass(frozen=True, eq=False)
class Caliper:
    """The mean of the arms' diameters at rising depths; NaN where there is no reading."""

    depth_m: Floats
    diameter_m: Floats


@dataclass(frozen=True)
class Hole:
    """`diameter_m` is the bit size, or the caliper's median in a log that has no bit size."""

    diameter_m: float
    investigation_m: float = 0.0
    caliper: Caliper | None = None

    @property
    def imaged_diameter_m(self) -> float:
        """The nominal one. A pick takes its own from `imaged_at`."""
        return self.diameter_m + 2 * self.investigation_m

    def imaged_at(self, depth_m: Floats, amplitude_m: Floats) -> tuple[Floats, Bools]:
        """The imaged diameter over each trace's depths, and whether it fell back from caliper to bit size."""
        if self.caliper is None:
            return np.full(len(depth_m), self.imaged_diameter_m), np.zeros(len(depth_m), bool)
        spread_m = depth_m[:, None] + amplitude_m[:, None] * np.linspace(-1, 1, _CALIPER_SAMPLES)
        readings_m = np.interp(spread_m, self.caliper.depth_m, self.caliper.diameter_m, left=np.nan, right=np.nan)
        # Sorting puts NaN last, so the median of the readings is in the middle of their count.
        readings_m.sort(axis=1)
        count, row = np.isfinite(readings_m).sum(1), np.arange(len(depth_m))
        median_m = (readings_m[row, (count - 1) // 2] + readings_m[row, count // 2]) / 2
        least, most = _PLAUSIBLE_CALIPER
        plausible = (median_m >= least * self.diameter_m) & (median_m <= most * self.diameter_m)
        return np.where(plausible, median_m, self.diameter_m) + 2 * self.investigation_m, ~plausible
