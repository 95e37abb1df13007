"""How much of a fracture a hole shows: the length of its trace on the wall, and its area within the hole."""

import numpy as np

from dipline.geometry.arrays import Floats, Ints
from dipline.picks import Picks
from dipline.structure.statistics import TERZAGHI_CAP_DEG, terzaghi_weights


def trace_lengths(picks: Picks) -> Floats:
    """[picks]: the length of each trace, in circumferences of the hole. Their sum per metre of hole is P21.

    A whole trace is an ellipse, and a partial one is some arcs of it. The apparent dip is capped as Terzaghi's is.
    """
    from scipy.special import ellipe, ellipeinc

    # The trace is sqrt(1 + tan² dip · sin² angle) long per radian, at an angle round the hole from its deepest point.
    parameter = -(np.tan(np.radians(np.minimum(picks.apparent_dip_deg, TERZAGHI_CAP_DEG))) ** 2)
    rows, start_deg, width_deg = _arcs_of(picks)
    start = np.radians(start_deg - picks.apparent_azimuth_deg[rows])
    arc_lengths = ellipeinc(start + np.radians(width_deg), parameter[rows]) - ellipeinc(start, parameter[rows])
    lengths: Floats = 4 * ellipe(parameter)
    lengths[rows] = 0
    np.add.at(lengths, rows, arc_lengths)
    return lengths / (2 * np.pi)


def plane_areas(picks: Picks) -> Floats:
    """[picks]: the area of each plane within the hole, in cross-sections of the hole. Their sum per metre is P32.

    A partial trace stands for the share of the plane that it has of the wall.
    """
    rows, _, width_deg = _arcs_of(picks)
    shares = np.ones(len(picks))
    shares[rows] = 0
    np.add.at(shares, rows, width_deg / 360)
    return shares * terzaghi_weights(picks)


def _arcs_of(picks: Picks) -> tuple[Ints, Floats, Floats]:
    """For each arc of the partial traces: its pick's row, the azimuth where it starts, and its width."""
    partial = np.flatnonzero(picks.arcs.astype(bool))
    arcs_by_pick = picks.arcs[partial].tolist()
    start_deg, end_deg = np.array([end for arcs in arcs_by_pick for arc in arcs for end in arc]).reshape(-1, 2).T
    width_deg = (end_deg - start_deg) % 360
    return partial.repeat([len(arcs) for arcs in arcs_by_pick]), start_deg, np.where(width_deg == 0, 360, width_deg)
