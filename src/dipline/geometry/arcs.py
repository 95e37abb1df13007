"""The parts of the wall on which a trace is seen."""

import numpy as np

from dipline.geometry.arrays import Bools, Floats

Arcs = tuple[tuple[float, float], ...]
"""Each arc runs clockwise from its first azimuth to its second, perhaps through 0. No arcs means the whole wall."""


def covers(arcs: Arcs, azimuth_deg: Floats) -> Bools:
    seen = np.full(np.shape(azimuth_deg), not arcs)
    for start_deg, end_deg in arcs:
        seen |= (azimuth_deg - start_deg) % 360 <= ((end_deg - start_deg) % 360 or 360)
    return seen


def from_sectors(seen: Bools) -> Arcs:
    """Arcs from equal sectors round the hole, the first of which starts at azimuth 0."""
    starts = np.flatnonzero(seen & ~np.roll(seen, 1))
    ends = np.flatnonzero(seen & ~np.roll(seen, -1)) + 1
    if len(starts) and ends[0] <= starts[0]:
        ends = np.roll(ends, -1)
    width_deg = 360 / len(seen)
    return tuple((float(start * width_deg), float(end * width_deg)) for start, end in zip(starts, ends, strict=True))


def turned(arcs: Arcs, by_deg: float, mirrored: bool = False) -> Arcs:
    """The arcs after azimuth θ becomes `by_deg` + θ, or `by_deg` − θ if mirrored."""
    if mirrored:
        return tuple(((by_deg - end) % 360, (by_deg - start) % 360) for start, end in arcs)
    return tuple(((by_deg + start) % 360, (by_deg + end) % 360) for start, end in arcs)
