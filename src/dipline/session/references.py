"""Imported picks, as they lie on this log."""

from dataclasses import dataclass

import numpy as np

from dipline.edits import Reference
from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import wrap_deg
from dipline.picks import Picks, Status
from dipline.picks.placing import as_reference, traces_of

# A table covers a little more than its first and last picks, or their partners could fall outside it.
_END_MARGIN_M = 0.05


@dataclass(frozen=True, eq=False)
class PlacedReference:
    """`picks` are by depth. One whose apparent dip cannot be known has NaN in its trace."""

    use: Reference
    picks: Picks
    traces: Floats
    spans_m: Floats


def place_reference(use: Reference, table: Picks, geometry: LogGeometry, hidden_m: Floats) -> PlacedReference:
    """Shifted and turned as the user has asked, and without the picks in unfinished blind intervals."""
    picks = table[~np.isin(table.status, (Status.REJECTED, Status.THINNED))]
    picks = as_reference(picks.changed(depth_m=picks.depth_m + use.shift_m), geometry)
    if use.turn_deg:
        picks = _turned(picks, use.turn_deg, geometry)
    covered_m = use.range_m or covered_range_m(picks)
    picks = picks[~intervals.contains(hidden_m, picks.depth_m)].by_depth()
    return PlacedReference(use, picks, traces_of(picks), intervals.subtract(intervals.union(covered_m), hidden_m))


def covered_range_m(picks: Picks) -> tuple[float, float]:
    if not len(picks):
        return 0.0, 0.0
    return float(picks.depth_m.min()) - _END_MARGIN_M, float(picks.depth_m.max()) + _END_MARGIN_M


def _turned(picks: Picks, turn_deg: float, geometry: LogGeometry) -> Picks:
    """Turned about the hole, so the true dips that came with the table no longer hold."""
    turned = picks.changed(
        apparent_azimuth_deg=wrap_deg(picks.apparent_azimuth_deg + turn_deg),
        true_dip_deg=np.nan,
        true_azimuth_deg=np.nan,
        arcs=[arcs.turned(seen, turn_deg) for seen in picks.arcs],
    )
    return as_reference(turned, geometry)
