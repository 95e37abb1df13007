"""Changing a pick by typing its depth, an angle, its aperture or its quality."""

import math

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG
from dipline.picks import Picks
from dipline.session.review import Review
from dipline.units import parse_length_m
from dipline.well.frames import to_pixels

LONGEST_NOTE = 2000
_WIDEST_APERTURE_MM = 10_000


def read_aperture_mm(text: str) -> float:
    """The aperture that was typed, or NaN for an empty field."""
    return _number(text, "An aperture in mm", _WIDEST_APERTURE_MM) if text.strip() else math.nan


def read_quality(text: str) -> float:
    """The quality that was typed, or NaN for an empty field."""
    return _number(text, "Quality", 1) if text.strip() else math.nan


def set_typed(review: Review, pick: Picks, column: str, text: str) -> None:
    """Give one row of the session the value that was typed for a column of `Picks`, as one step of undo."""
    if column == "aperture_mm":
        review.annotate(pick, aperture_mm=read_aperture_mm(text))
    elif column == "quality":
        review.annotate(pick, quality=read_quality(text))
    elif column == "note":
        review.annotate(pick, note=text.strip())
    elif not pick.standing[0]:
        raise DiplineError("A pick that is rejected or thinned out cannot be moved. A takes it back.")
    else:
        image = review.session.image
        # Through pixels, since with a caliper a trace's height and its diameter depend on each other.
        moved = to_pixels(_with_typed_plane(review, pick, column, text), image)
        review.reshape(pick, image.frame.from_source_traces(moved.pixel_traces))


def _with_typed_plane(review: Review, pick: Picks, column: str, text: str) -> Picks:
    """The pick with another depth or apparent plane. At another depth, its trace keeps its apparent angles."""
    geometry = review.session.geometry
    if column == "depth_m":
        depth_m = parse_length_m(text, geometry.depth_unit)
        if not geometry.top_m <= depth_m <= geometry.bottom_m:
            raise DiplineError(f"'{text}' lies outside the log, so it was not kept.")
        return pick.changed(depth_m=depth_m)
    is_dip = column.endswith("dip_deg")
    angle_deg = _number(text.strip().removesuffix("°"), "A dip" if is_dip else "An azimuth", 90 if is_dip else 360)
    moved = pick.changed(**{column: angle_deg})
    if column.startswith("true"):
        if np.isnan(pick.true_dip_deg[0]):
            why = f"It needs {lacks} (File ▸ Geometry)." if (lacks := geometry.orientation.lacks) else pick.flag[0]
            raise DiplineError(f"This pick has no true dip to change. {why[:1].upper()}{why[1:]}")
        dip_deg, azimuth_deg = geometry.orientation.to_apparent(moved.depth_m, *moved.angles("true"))
        moved = moved.changed(apparent_dip_deg=dip_deg, apparent_azimuth_deg=azimuth_deg)
    if not moved.apparent_dip_deg[0] <= STEEPEST_DIP_DEG:
        raise DiplineError(f"That plane runs along the hole and has no trace to draw, so '{text}' was not kept.")
    return moved


def _number(text: str, what: str, most: float) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value <= most:
        raise DiplineError(f"{what} is a number from 0 to {most:g}, so '{text}' was not kept.")
    return value
