"""Choosing one bed to stand for each length of dense bedding."""

import numpy as np

from dipline.geometry.arrays import Bools
from dipline.geometry.planes import pole
from dipline.picks import Picks, Status


def surplus_beds(rows: Picks, length_m: float) -> Bools:
    """The beds to thin out, so that one stays in each `length_m` of hole.

    The one that stays is nearest to the mean plane there, among those that the interpreter has put most work into.
    Lengths are counted from depth 0, so thinning twice changes nothing.
    """
    surplus = (rows.group == "bedding") & rows.standing
    beds = np.flatnonzero(surplus)
    if not len(beds):
        return surplus
    bins, member = np.unique(np.floor(rows.depth_m[beds] / length_m), return_inverse=True)
    poles = pole(rows.apparent_dip_deg[beds], rows.apparent_azimuth_deg[beds])
    tensors = np.zeros((len(bins), 3, 3))
    np.add.at(tensors, member, poles[:, :, None] * poles[:, None, :])
    mean_poles = np.linalg.eigh(tensors)[1][..., -1]
    likeness = np.abs((poles * mean_poles[member]).sum(1)).round(12)
    # A proposal ranks below an accepted bed, and that below one that was edited or drawn.
    effort = np.minimum(rows.status[beds], Status.EDITED)
    order = np.lexsort((-np.nan_to_num(rows.confidence[beds]), -likeness, -effort, member))
    first_in_bin = np.searchsorted(member[order], np.arange(len(bins)))
    kept_beds = beds[order[first_in_bin]]
    surplus[kept_beds] = False
    return surplus
