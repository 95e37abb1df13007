"""Where a wall feature goes when it, or one of its edges, is dragged."""

from dataclasses import replace
from typing import NamedTuple

from dipline.picks import WallFeature
from dipline.picks.wall_features import tilt_of_twist_deg

_NARROWEST_DEG = 1.0
_WIDEST_DEG = 180.0


class Edges(NamedTuple):
    """`side` is -1 for the left edge and 1 for the right, and `end` the same for top and bottom. 0 is neither."""

    side: int = 0
    end: int = 0


def dragged(
    feature: WallFeature, edges: Edges, turn_deg: float, down_m: float, diameter_m: float, shortest_m: float
) -> WallFeature:
    """The feature with these edges moved, and the others where they were. With no edge, all of it moves.

    The end of an induced fracture is its tip, which also moves round the hole. No edge passes the one opposite.
    """
    if edges == Edges():
        azimuth_deg = (feature.azimuth_deg + turn_deg) % 360
        return replace(
            feature, top_m=feature.top_m + down_m, bottom_m=feature.bottom_m + down_m, azimuth_deg=azimuth_deg
        )
    top_m = min(feature.top_m + down_m, feature.bottom_m - shortest_m) if edges.end < 0 else feature.top_m
    bottom_m = max(feature.bottom_m + down_m, feature.top_m + shortest_m) if edges.end > 0 else feature.bottom_m
    moved = replace(feature, top_m=top_m, bottom_m=bottom_m)
    if feature.kind == "induced fracture" and edges.end:
        twist_deg = feature.twist_deg(diameter_m) - edges.end * turn_deg
        tilt_deg = tilt_of_twist_deg(twist_deg, moved.length_m, diameter_m)
        azimuth_deg = (feature.azimuth_deg + turn_deg / 2) % 360
        return replace(moved, azimuth_deg=azimuth_deg, width_deg=min(abs(twist_deg), 360), tilt_deg=tilt_deg)
    # The centre line stays, so the middle of a tilted feature slides along it.
    slide_deg = edges.end * (feature.twist_deg(diameter_m) - moved.twist_deg(diameter_m)) / 2
    width_deg = feature.width_deg
    if edges.side:
        width_deg = min(max(width_deg + edges.side * turn_deg, _NARROWEST_DEG), _WIDEST_DEG)
    azimuth_deg = feature.azimuth_deg + slide_deg + edges.side * (width_deg - feature.width_deg) / 2
    return replace(moved, azimuth_deg=azimuth_deg % 360, width_deg=width_deg)
