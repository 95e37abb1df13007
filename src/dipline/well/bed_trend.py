"""Which proposed beds need no judgement, because they follow the trend of their neighbours."""

import numpy as np

from dipline.geometry.arrays import Bools, Ints
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.picks import Picks, Status

_EACH_SIDE = 3
_FEWEST_AGREEING = 3
_PARALLEL_DEG = 3.0
_FARTHEST_M = 2.0


def beds_on_trend(rows: Picks, threshold: float) -> Bools:
    """The proposed beds that the model is sure of, and that lie parallel to half of their six nearest neighbours.

    `rows` are picks and proposals by depth, and `threshold` is their run's. A neighbour agrees only if it has the same
    class and was not rejected, so that the interpreter's corrections keep the beds round them in the queue.
    """
    waiting = rows.status == Status.PROPOSED
    is_bed = (rows.group == "bedding") & ~(waiting & (rows.confidence < threshold))
    beds = rows.where(is_bed)
    on_trend = np.zeros(len(rows), bool)
    if (is_bed & waiting).any():
        # Models differ in how confident they get, so "sure" is half way from the threshold to this one's usual bed.
        usual = np.nanmedian(beds.confidence)
        is_sure = beds.confidence >= (threshold + usual) / 2
        on_trend[is_bed] = is_sure & (_agreeing_neighbours(beds) >= _FEWEST_AGREEING)
    return on_trend & waiting


def _agreeing_neighbours(beds: Picks) -> Ints:
    """For each bed, how many of those just above and below it have its class and its dip."""
    poles = pole(beds.apparent_dip_deg, beds.apparent_azimuth_deg)
    counts_for_others = beds.status != Status.REJECTED
    agreeing = np.zeros(len(beds), int)
    for apart in range(1, _EACH_SIDE + 1):
        upper, lower = slice(None, -apart), slice(apart, None)
        alike = pole_angle_deg(poles[upper], poles[lower]) <= _PARALLEL_DEG
        alike &= beds.class_name[upper] == beds.class_name[lower]
        alike &= beds.depth_m[lower] - beds.depth_m[upper] <= _FARTHEST_M
        agreeing[upper] += alike & counts_for_others[lower]
        agreeing[lower] += alike & counts_for_others[upper]
    return agreeing
