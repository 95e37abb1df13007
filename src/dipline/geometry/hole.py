"""The diameter at which an image sees the rock."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Bools, Floats

# Outside these shares of the bit size, the arms are closed or the hole is washed out.
_PLAUSIBLE_CALIPER = (0.85, 1.5)


@dataclass(frozen=True, eq=False)
class Caliper:
    """Diameters at rising depths, such as the mean of a caliper's arms; NaN where there is no reading."""

    depth_m: Floats
    diameter_m: Floats

    def median_m(self, depth_m: Floats, reach_m: Floats) -> Floats:
        """The median of the readings within reach of each depth; between two readings, the line that joins them."""
        median_m = np.interp(depth_m, self.depth_m, self.diameter_m, left=np.nan, right=np.nan)
        starts = np.searchsorted(self.depth_m, depth_m - reach_m, "left").tolist()
        ends = np.searchsorted(self.depth_m, depth_m + reach_m, "right").tolist()
        for row, (start, end) in enumerate(zip(starts, ends, strict=True)):
            # Sorting puts NaN last. On slices this short it is several times faster than np.nanmedian.
            readings_m = np.sort(self.diameter_m[start:end])
            if count := readings_m.searchsorted(np.inf):
                median_m[row] = (readings_m[(count - 1) // 2] + readings_m[count // 2]) / 2
        return median_m

    def nearest_m(self, depth_m: Floats) -> Floats:
        """The nearest reading to each depth, however far away. There must be at least one."""
        read = np.isfinite(self.diameter_m)
        read_at_m = self.depth_m[read]
        halfway_m = (read_at_m[:-1] + read_at_m[1:]) / 2
        return self.diameter_m[read][np.searchsorted(halfway_m, depth_m)]


@dataclass(frozen=True)
class Hole:
    """`diameter_m` is the bit size, or the caliper's median in a log that has no bit size.

    Where the bit size changes along the image, `bit_sizes` holds it by depth and `diameter_m` is the smallest.
    """

    diameter_m: float
    investigation_m: float = 0.0
    caliper: Caliper | None = None
    bit_sizes: Caliper | None = None

    @property
    def imaged_diameter_m(self) -> float:
        """The nominal one. A pick takes its own from `imaged_at`."""
        return self.diameter_m + 2 * self.investigation_m

    def bit_size_at(self, depth_m: Floats) -> Floats:
        """The bit size at each depth, in metres."""
        if self.bit_sizes is None:
            return np.full(len(depth_m), self.diameter_m)
        return self.bit_sizes.nearest_m(depth_m)

    def imaged_at(self, depth_m: Floats, amplitude_m: Floats) -> tuple[Floats, Bools]:
        """The imaged diameter over each trace's depths, and whether it fell back from caliper to bit size."""
        bit_size_m = self.bit_size_at(depth_m)
        if self.caliper is None:
            return bit_size_m + 2 * self.investigation_m, np.zeros(len(depth_m), bool)
        median_m = self.caliper.median_m(depth_m, amplitude_m)
        least, most = _PLAUSIBLE_CALIPER
        plausible = (median_m >= least * bit_size_m) & (median_m <= most * bit_size_m)
        return np.where(plausible, median_m, bit_size_m) + 2 * self.investigation_m, ~plausible
