"""Where a packer can be seated for a permeability test: reviewed wall that no fracture's trace touches."""

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks import Picks

PACKER_LENGTH_M = 1.0


def packer_seats_m(picks: Picks, reviewed_m: Floats) -> Floats:
    """[seats, (top_m, bottom_m)]: the unbroken lengths of wall that are long enough for the packer."""
    fractures = picks[picks.interpreted & (picks.group == "fracture")]
    # A steep trace reaches far above and below its depth. A level one still has some width.
    reach_m = fractures.diameter_m / 2 * np.tan(np.radians(fractures.apparent_dip_deg)) + 0.001
    broken_m = intervals.union(np.column_stack([fractures.depth_m - reach_m, fractures.depth_m + reach_m]))
    whole_m = intervals.subtract(reviewed_m, broken_m)
    return whole_m[whole_m[:, 1] - whole_m[:, 0] >= PACKER_LENGTH_M]
