"""Picks on a particular log: from traces to angles and back."""

from dataclasses import replace
from typing import Any

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Bools, Floats, Objects
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.sinusoid import amplitudes_m, to_angles, to_traces
from dipline.picks.table import Picks

BIT_SIZE_FLAG = "bit size used for caliper"
NO_BEARING_FLAG = "no bearing"
TWISTED_FLAG = "redraw: picked before orienting"
OTHER_NORTH_FLAG = "azimuth from"
"""With a north's name after it, marks a pick whose true azimuth counts from another north than the well's."""
HIGH_SIDE_FLAG = "azimuth from high side"
"""Marks a pick from alpha and beta angles, until it is put on an image."""


def traces_of(picks: Picks) -> Floats:
    """[picks, 3] in metres. The picks must have been placed on a log by one of the functions below."""
    return to_traces(picks.depth_m, picks.apparent_dip_deg, picks.apparent_azimuth_deg, picks.diameter_m)


def from_traces(traces: Floats, geometry: LogGeometry, **columns: Any) -> Picks:
    """New picks along these traces, with any other columns that are given."""
    return on_traces(Picks.of(traces[:, 0], **columns), traces, geometry)


def on_traces(picks: Picks, traces: Floats, geometry: LogGeometry) -> Picks:
    """The same picks lying along other traces, with diameter and all angles worked out afresh."""
    depth_m = traces[:, 0]
    diameter_m, fell_back = geometry.hole.imaged_at(depth_m, amplitudes_m(traces))
    dip_deg, azimuth_deg = to_angles(traces, diameter_m)
    hole = geometry.orientation.hole_direction(depth_m)
    true_dip_deg, true_azimuth_deg = geometry.orientation.to_true(depth_m, dip_deg, azimuth_deg, hole)
    return picks.changed(
        depth_m=depth_m,
        apparent_dip_deg=dip_deg,
        apparent_azimuth_deg=azimuth_deg,
        true_dip_deg=true_dip_deg,
        true_azimuth_deg=true_azimuth_deg,
        diameter_m=diameter_m,
        flag=_flags(geometry.orientation.cautions(depth_m, hole), fell_back),
    )


def as_reference(picks: Picks, geometry: LogGeometry) -> Picks:
    """Picks from elsewhere on this log. They keep the dips they have, and gain the other kind where it can be known."""
    orientation, depth_m = geometry.orientation, picks.depth_m
    apparent, true = picks.angles("apparent"), picks.angles("true")
    dip_deg, azimuth_deg = np.where(np.isnan(apparent[0]), orientation.to_apparent(depth_m, *true), apparent)
    true_dip_deg, true_azimuth_deg = np.where(np.isnan(true[0]), orientation.to_true(depth_m, *apparent), true)
    nominal = to_traces(depth_m, dip_deg, azimuth_deg, geometry.hole.imaged_diameter_m)
    diameter_m, fell_back = geometry.hole.imaged_at(depth_m, np.nan_to_num(amplitudes_m(nominal)))
    # A pick that came with both kinds of dip owes nothing to this log's survey.
    cautions = np.where(np.isnan(apparent[0] + true[0]), orientation.cautions(depth_m), "")
    return picks.changed(
        apparent_dip_deg=dip_deg,
        apparent_azimuth_deg=azimuth_deg,
        true_dip_deg=true_dip_deg,
        true_azimuth_deg=true_azimuth_deg,
        diameter_m=diameter_m,
        flag=np.where(picks.flag == "", _flags(cautions, fell_back), picks.flag),
    )


def without_high_side_azimuths(picks: Picks, orientation: Orientation) -> Picks:
    """The picks for an image. Unless it counts from high side, those from alpha and beta get true dips instead."""
    other_flags = [flag.removesuffix(HIGH_SIDE_FLAG).removesuffix("; ") for flag in picks.flag]
    flagged = np.array([flag.endswith(HIGH_SIDE_FLAG) for flag in picks.flag], bool)
    picks = picks.changed(flag=other_flags)
    if not flagged.any() or orientation.oriented_to == "high-side":
        return picks
    true = replace(orientation, oriented_to="high-side").to_true(picks.depth_m, *picks.angles("apparent"))
    if np.isnan(true[0][flagged]).any() or orientation.vertical:
        raise DiplineError(
            "Beta counts from the top or bottom of an inclined hole, and this image does not count from high side. "
            "To place the planes, the log needs its orientation and a survey that reaches them."
        )
    apparent_dip_deg, apparent_azimuth_deg = np.where(flagged, np.nan, picks.angles("apparent"))
    true_dip_deg, true_azimuth_deg = np.where(flagged, true, picks.angles("true"))
    return picks.changed(
        apparent_dip_deg=apparent_dip_deg,
        apparent_azimuth_deg=apparent_azimuth_deg,
        true_dip_deg=true_dip_deg,
        true_azimuth_deg=true_azimuth_deg,
    )


def _flags(cautions: Objects, fell_back: Bools) -> Objects:
    flag = cautions.copy()
    flag[fell_back] = [f"{BIT_SIZE_FLAG}; {other}" if other else BIT_SIZE_FLAG for other in flag[fell_back]]
    return flag
