"""What a plugin's planes must pass before they reach a project. Each fault is a ValueError or a TypeError."""

import numpy as np

from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks
from dipline.picks.placing import as_reference, from_traces, traces_of


def placed(picks: Picks, geometry: LogGeometry, top_m: float, bottom_m: float) -> Picks:
    """New picks with the planes, classes, confidence, arcs and notes of these. All else is worked out from the log."""
    if not isinstance(picks, Picks):
        raise TypeError(f"it gave a {type(picks).__name__} in place of Picks")
    require(all(np.shape(column) == (len(picks),) for column in vars(picks).values()), "a column has the wrong shape")
    dip_deg, azimuth_deg = picks.angles("apparent")
    within = (picks.depth_m >= top_m) & (picks.depth_m <= bottom_m)
    require(within.all(), f"a pick's depth is unknown or not from {top_m:g} to {bottom_m:g} m")
    require(((dip_deg >= 0) & (dip_deg < 90)).all(), "an apparent dip is unknown or not from 0 to under 90°")
    require(((azimuth_deg >= 0) & (azimuth_deg <= 360)).all(), "an apparent azimuth is unknown or not from 0 to 360°")
    require(all(isinstance(name, str) and name.strip() for name in picks.class_name), "a pick has no class name")
    require(all(isinstance(note, str) for note in picks.note), "a note is not text")
    arcs = [tuple((float(start), float(end)) for start, end in seen) for seen in picks.arcs]
    require(all(0 <= end <= 360 for seen in arcs for arc in seen for end in arc), "an arc is not within 0 to 360°")
    # A dip goes with the diameter that it was measured on: the one given, or else the log's at that depth.
    planes = Picks.of(picks.depth_m, apparent_dip_deg=dip_deg, apparent_azimuth_deg=azimuth_deg)
    diameter_m = np.where(np.isnan(picks.diameter_m), as_reference(planes, geometry).diameter_m, picks.diameter_m)
    require(((diameter_m > 0) & (diameter_m < 10)).all(), "a diameter is not believable in metres")
    return from_traces(
        traces_of(planes.changed(diameter_m=diameter_m)),
        geometry,
        class_name=[str(name) for name in picks.class_name],
        confidence=picks.confidence.copy(),
        arcs=arcs,
        note=[str(note) for note in picks.note],
    )


def require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
