"""Where a well's depths lie on the map."""

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.hole_path import (
    STRAIGHT_REACH_NOTE,
    hole_path_m,
    is_beyond_straight_reach,
    map_survey,
    path_north,
)
from dipline.geometry.orientation import AS_LOGGED, Orientation
from dipline.picks.interpreted_well import InterpretedWell
from dipline.well_header import WellHeader


def positions(well: InterpretedWell, depth_m: Floats) -> Floats:
    """[depths, (easting_m, northing_m, elevation_m)] of the hole's axis, NaN where that is not known.

    Each needs that coordinate of the collar, and the hole's path from there. `position_notes` says what is lacking.
    """
    depth_m = np.asarray(depth_m, float)
    orientation, header = hole_orientation(well), well.header
    path_m = hole_path_m(orientation, depth_m)
    if path_north(orientation) == "true":
        turn = np.radians(true_to_grid_deg(header))
        path_m[..., :2] = path_m[..., :2] @ np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    path_m[depth_m == 0] = 0.0  # the collar is where it is, with or without a survey
    return np.array([header.easting_m, header.northing_m, header.elevation_m], float) + path_m


def true_to_grid_deg(header: WellHeader) -> float:
    """What to add to an azimuth from true north to have it on the collar's map.

    It is NaN if the header names a grid but not its convergence. With neither, the map is drawn to true north.
    """
    if header.convergence_deg is not None:
        return -header.convergence_deg
    return np.nan if header.grid else 0.0


def position_notes(well: InterpretedWell) -> list[str]:
    """Why the well's positions are missing or rest on an assumption, as phrases such as "the collar is not given"."""
    header, orientation = well.header, hole_orientation(well)
    collar = {"easting": header.easting_m, "northing": header.northing_m, "elevation": header.elevation_m}
    missing = [name for name, value_m in collar.items() if value_m is None]
    if len(missing) == len(collar):
        return ["the collar is not given"]
    notes = [f"the collar has no {' or '.join(missing)}"] if missing else []
    survey, north = map_survey(orientation), path_north(orientation)
    if survey is None:
        notes.append("there is no survey")
    elif np.isnan(survey.from_collar_m(survey.depth_m[:1])).any():
        notes.append("the survey does not reach up to the collar")
    elif is_beyond_straight_reach(orientation, logged_span_m(well)[0]):
        notes.append(STRAIGHT_REACH_NOTE)
    elif north == "magnetic":
        notes.append("the survey counts from magnetic north, and the declination is not given")
    elif north == "true" and np.isnan(true_to_grid_deg(header)):
        notes.append("the survey counts from true north, and the header does not give the grid convergence")
    elif north == "true" and header.convergence_deg is None:
        notes.append("the header names no grid, so eastings and northings run true east and north from the collar")
    elif north == AS_LOGGED:
        notes.append("the survey's north is not stated, and is taken for that of the collar's grid")
    if STRAIGHT_REACH_NOTE not in notes and is_beyond_straight_reach(orientation, logged_span_m(well)[1]):
        notes.append(STRAIGHT_REACH_NOTE)
    return notes


def logged_span_m(well: InterpretedWell) -> tuple[float, float]:
    """The top of the well's shallowest image, and the bottom of its deepest."""
    frames = (well.geometry, *well.geometry_by_image.values())
    return min(frame.top_m for frame in frames), max(frame.bottom_m for frame in frames)


def hole_orientation(well: InterpretedWell) -> Orientation:
    """The orientation that says where the hole goes: that of the well's own image, or else of the first that knows."""
    orientations = [geometry.orientation for geometry in (well.geometry, *well.geometry_by_image.values())]
    return next((each for each in orientations if each.vertical or each.survey is not None), orientations[0])
