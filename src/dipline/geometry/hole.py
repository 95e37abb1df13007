"""The diameter at which an image sees the rock."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints

# Outside these shares of the bit size, the arms are closed or the hole is washed out.
_CALIPER_RATIO_AT_A_PICK = (0.85, 1.5)
_MOST_READINGS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Caliper:
    """Diameters at rising depths, such as the mean of a caliper's arms; NaN where there is no reading."""

    depth_m: Floats
    diameter_m: Floats

    def median_m(self, depth_m: Floats, reach_m: Floats) -> Floats:
        """The median of the readings within reach of each depth; between two readings, the line that joins them."""
        median_m = np.interp(depth_m, self.depth_m, self.diameter_m, left=np.nan, right=np.nan)
        starts = np.searchsorted(self.depth_m, depth_m - reach_m, "left")
        lengths = np.searchsorted(self.depth_m, depth_m + reach_m, "right") - starts
        # Windows of about one length are sorted together, so that one steep trace does not widen them all.
        _, size_class = np.frexp(lengths)
        for size in np.unique(size_class[lengths > 0]).tolist():
            rows = np.flatnonzero(size_class == size)
            for part in np.array_split(rows, 1 + (len(rows) << size) // _MOST_READINGS_AT_ONCE):
                own_m = self._medians_m(starts[part], lengths[part])
                median_m[part] = np.where(np.isnan(own_m), median_m[part], own_m)
        return median_m

    def _medians_m(self, starts: Ints, lengths: Ints) -> Floats:
        """The median of the readings in each window of rows, or NaN if it has none."""
        offsets = np.arange(lengths.max(initial=1))
        readings_m = self.diameter_m.take(starts[:, None] + offsets, mode="clip")
        readings_m[offsets >= lengths[:, None]] = np.nan
        readings_m.sort(axis=1)  # which puts NaN last
        counts, windows = np.isfinite(readings_m).sum(axis=1), np.arange(len(starts))
        return (readings_m[windows, (counts - 1) // 2] + readings_m[windows, counts // 2]) / 2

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
        least, most = _CALIPER_RATIO_AT_A_PICK
        plausible = (median_m >= least * bit_size_m) & (median_m <= most * bit_size_m)
        return np.where(plausible, median_m, bit_size_m) + 2 * self.investigation_m, ~plausible
