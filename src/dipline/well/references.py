"""Imported picks, as they lie in this well."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.pixel_moves import ZeroTurn
from dipline.geometry.sinusoid import wrap_deg
from dipline.picks import Picks, Status
from dipline.picks.placing import as_reference
from dipline.processing.orienting import counting_from
from dipline.well.frames import Frames
from dipline.well.interpretation import FeatureReference, Reference

# A table covers a little more than its first and last picks, or their partners could fall outside it.
_END_MARGIN_M = 0.05


@dataclass(frozen=True, eq=False)
class PlacedReference:
    """`picks` are by depth, and complete within `spans_m`. `thinned` are the beds that its author thinned out."""

    picks: Picks
    thinned: Picks
    spans_m: Floats

    @classmethod
    def of_table(cls, table: Picks, spans_m: Floats | None = None) -> "PlacedReference":
        """A pick table as it stands. Unless `spans_m` are given, it covers its first to its last pick."""
        picks = table.where(table.standing).by_depth()
        thinned = table.where(table.status == Status.THINNED).by_depth()
        return cls(picks, thinned, intervals.union(covered_range_m(picks)) if spans_m is None else spans_m)


def place_reference(reference: Reference, table: Picks, frames: Frames, hidden_m: Floats) -> PlacedReference:
    """The table on the project's first image, shifted and turned as asked, and without what is in `hidden_m`."""
    image = frames[reference.image_id]
    picks = table.changed(depth_m=table.depth_m + reference.shift_m)
    picks = as_reference(_from_zero_of(image.frame, picks, reference), image.frame)
    if reference.turn_deg:
        picks = _turned(picks, reference.turn_deg, image.frame)
    picks = frames.carry(picks, image, frames.first)
    covered_m = intervals.union(reference.range_m) if reference.range_m else PlacedReference.of_table(picks).spans_m
    shown = picks.where(~intervals.contains(hidden_m, picks.depth_m))
    return PlacedReference.of_table(shown, intervals.subtract(covered_m, hidden_m))


def covered_range_m(picks: Picks) -> tuple[float, float]:
    """The top and bottom of the depths that a table speaks for, unless the user says otherwise."""
    if not len(picks):
        return 0.0, 0.0
    return float(picks.depth_m.min()) - _END_MARGIN_M, float(picks.depth_m.max()) + _END_MARGIN_M


def turn_since_import_deg(reference: Reference | FeatureReference, geometry: LogGeometry, depth_m: Floats) -> Floats:
    """What to add to a table's apparent azimuths, at each depth, because its image has been turned since it came."""
    now, zero = geometry.orientation, reference.oriented_to
    if zero is None or now.survey is None:
        return np.zeros(len(depth_m))
    earlier = (move.before for move in geometry.moves if isinstance(move, ZeroTurn) and move.before.oriented_to == zero)
    then = next(earlier, None) or counting_from(zero, now, reference.north_rule or "projected")
    return then.zero_from_high_side_deg(depth_m) - now.zero_from_high_side_deg(depth_m)


def _from_zero_of(geometry: LogGeometry, picks: Picks, reference: Reference) -> Picks:
    """A reference's picks with the apparent azimuths of its image, if that has been turned since they came."""
    if reference.oriented_to is None:
        return picks
    turn_deg = turn_since_import_deg(reference, geometry, picks.depth_m)
    return picks.changed(
        apparent_azimuth_deg=wrap_deg(picks.apparent_azimuth_deg + turn_deg),
        arcs=[seen and arcs.turned(seen, by_deg) for seen, by_deg in zip(picks.arcs, turn_deg.tolist(), strict=True)],
    )


def _turned(picks: Picks, turn_deg: float, geometry: LogGeometry) -> Picks:
    """The picks turned about the hole. The true dips that came with the table no longer hold."""
    turned = picks.changed(
        apparent_azimuth_deg=wrap_deg(picks.apparent_azimuth_deg + turn_deg),
        true_dip_deg=np.nan,
        true_azimuth_deg=np.nan,
        arcs=[arcs.turned(seen, turn_deg) for seen in picks.arcs],
    )
    return as_reference(turned, geometry)
