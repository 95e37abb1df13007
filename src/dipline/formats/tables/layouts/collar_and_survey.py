"""What the collar and survey tables of any program say of a hole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dipline.formats.tables.layouts.layout_input import LayoutInput, usual_geometry
from dipline.geometry.arrays import Floats
from dipline.geometry.hole_path import is_beyond_straight_reach, map_survey
from dipline.geometry.orientation import AS_LOGGED, Orientation, north_name
from dipline.geometry.survey import PROJECTION_M, Survey
from dipline.structure.positions import hole_orientation, logged_span_m, position_notes
from dipline.wording import first_few

# A log's own curves give a station for every row, which is more than a drillhole database has a use for.
_CLOSEST_STATIONS_M = 0.5
_MOST_HOLES_NAMED = 20


def exported_survey(hole: LayoutInput) -> Survey | None:
    """The survey as it gave the true dips, so that it counts from their north. A straight hole has two stations."""
    usual = usual_geometry(hole.picks, hole.geometry)
    orientation = usual.orientation if usual else None
    if orientation is None or map_survey(orientation) is None:
        orientation = hole_orientation(hole.well)
    # A declination never turns the dips of a high-side image.
    is_turned = orientation.oriented_to == "north" or orientation.vertical
    survey = map_survey(orientation) if is_turned else orientation.survey
    if survey is None:
        return None
    if orientation.vertical and hole.north != AS_LOGGED:
        survey = replace(survey, north=hole.north)
    if survey.is_straight:
        depth_m, rows = _straight_span_m(hole, orientation), np.zeros(2, int)
    else:
        rows = np.arange(len(survey.depth_m))
        if len(rows) > 1 and np.median(np.diff(survey.depth_m)) < _CLOSEST_STATIONS_M / 2:
            rows = np.union1d(np.unique(survey.depth_m // _CLOSEST_STATIONS_M, return_index=True)[1], rows[-1:])
        depth_m = survey.depth_m[rows]
    return replace(
        survey, depth_m=depth_m, inclination_deg=survey.inclination_deg[rows], azimuth_deg=survey.azimuth_deg[rows]
    )


def _straight_span_m(hole: LayoutInput, orientation: Orientation) -> Floats:
    """The depths between which one direction is written: the whole hole, or only a deep well's logs."""
    top_m, bottom_m = logged_span_m(hole.well)
    if not is_beyond_straight_reach(orientation, top_m):
        return np.array([0.0, max(total_depth_m(hole, None), _CLOSEST_STATIONS_M)])
    depth_m = np.r_[top_m, bottom_m, hole.picks.depth_m]
    return np.array([np.nanmin(depth_m), np.nanmax(depth_m)])


def total_depth_m(hole: LayoutInput, survey: Survey | None) -> float:
    """The header's, or else the bottom of the logs. It is deepened to any pick or station, which must lie above it."""
    well = hole.well
    stated_m = well.header.total_depth_m
    if stated_m is None:
        stated_m = logged_span_m(well)[1]
    last_station_m = survey.depth_m[-1] if survey else 0.0
    return float(np.nanmax([stated_m, last_station_m, *hole.picks.depth_m[-1:]]))


def position_remarks(holes: Sequence[LayoutInput], named: bool) -> list[str]:
    """A sentence for each reason why positions are missing or assumed, `named` with the holes that it applies to."""
    reasons: dict[str, list[str]] = {}
    for hole in holes:
        for reason in position_notes(hole.well):
            reasons.setdefault(reason, []).append(hole.well.name)
    return [f"Positions{in_holes(names, named)}: {reason}." for reason, names in reasons.items()]


def collar_remarks(holes: Sequence[LayoutInput], with_total_depth: bool = True) -> list[str]:
    """Sentences on what a collar table and a survey table lack, each with the holes that it applies to."""
    names: dict[str, list[str]] = {}
    for hole in holes:
        for sentence in _shortcomings(hole, with_total_depth):
            names.setdefault(sentence, []).append(hole.well.name)
    return [sentence.format(in_holes(own, len(holes) > 1)) for sentence, own in names.items()]


def _shortcomings(hole: LayoutInput, with_total_depth: bool) -> Iterator[str]:
    """Sentences with a place for the names of holes."""
    header, survey = hole.well.header, exported_survey(hole)
    if None in (header.easting_m, header.northing_m, header.elevation_m):
        yield "The collar{} is not fully known, and what is missing is left empty. Give it in the well's header."
    if with_total_depth and total_depth_m(hole, survey) != header.total_depth_m:
        yield "The total depth{} is that of the deepest log, pick or station."
    if survey is None:
        yield "There is no survey{}."
        return
    if survey.depth_m[0] > PROJECTION_M:
        yield "The survey{} does not reach up to the collar, so no program can place the hole from it."
    if survey.north and hole.picks.has("true") and hole.north not in (survey.north, AS_LOGGED):
        yield f"The survey{{}} counts from {north_name(survey.north)}, and the dips from {north_name(hole.north)}."


def in_holes(names: Sequence[str], named: bool) -> str:
    return f" for {first_few(names, _MOST_HOLES_NAMED)}" if named else ""
