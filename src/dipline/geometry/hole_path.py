"""Where the hole goes from its collar, in the axes of a map."""

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import AS_LOGGED, AzimuthNorth, Orientation
from dipline.geometry.survey import STRAIGHT_REACH_M, Survey

STRAIGHT_REACH_NOTE = f"without a survey, one direction places a hole only for its first {STRAIGHT_REACH_M:g} m"


def is_beyond_straight_reach(orientation: Orientation, depth_m: float) -> bool:
    """Whether a depth has no position because the hole has only one direction, and it is too deep for that."""
    survey = orientation.survey
    return not orientation.vertical and survey is not None and survey.is_straight and depth_m > STRAIGHT_REACH_M


def map_survey(orientation: Orientation) -> Survey | None:
    """The survey with any known declination taken out of its magnetic azimuths, or None if there is no survey.

    A hole that is said to be vertical has a straight one.
    """
    survey = orientation.survey
    if orientation.vertical:
        return Survey.straight(0.0, 0.0)
    if survey is None or survey.north != "magnetic" or orientation.declination_deg is None:
        return survey
    image_north = orientation.north if orientation.north in ("true", "grid") else None
    return survey.turned(orientation.declination_deg, image_north or orientation.declination_from or "true")


def path_north(orientation: Orientation) -> AzimuthNorth | None:
    """The north that the hole's path counts from. None where it needs none: the hole is vertical, or has no survey."""
    survey = map_survey(orientation)
    if survey is None or not (survey.inclination_deg % 180).any():
        return None
    return survey.north or AS_LOGGED


def hole_path_m(orientation: Orientation, depth_m: Floats) -> Floats:
    """How far [east, north, up] each measured depth lies from the collar, by minimum curvature.

    It is NaN where the path from the collar to that depth is not known, though a survey that is tied in still
    gives the height. East and north are also NaN while the azimuths are magnetic, since no map is drawn to that north.
    """
    depth_m = np.asarray(depth_m, float)
    survey = map_survey(orientation)
    path_m = np.full((*depth_m.shape, 3), np.nan)
    if survey is None:
        return path_m
    if orientation.vertical:
        path_m[np.isfinite(depth_m), :2] = 0.0
    elif path_north(orientation) != "magnetic":
        path_m[..., :2] = survey.from_collar_m(depth_m)[..., [1, 0]]
    path_m[..., 2] = -orientation.tvd_m(depth_m)
    return path_m
