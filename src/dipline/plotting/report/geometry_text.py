"""The geometry behind a well's dips, in words."""

import numpy as np

from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import north_name
from dipline.units import format_length

SURVEY_SAMPLES = 2001


def image_zero_text(geometry: LogGeometry) -> str:
    """What the image's azimuths count from."""
    orientation = geometry.orientation
    zeros = {"north": north_name(orientation.north), "high-side": "high side", None: "a direction that was not given"}
    return zeros[orientation.oriented_to]


def short_diameter_text(geometry: LogGeometry) -> str:
    """Such as "215.9 mm (8.50 in), imaged 241.3 mm (9.50 in)"."""
    hole = geometry.hole
    parts = [_mm_and_inches(hole.diameter_m)]
    if hole.investigation_m:
        parts.append(f"imaged {_mm_and_inches(hole.imaged_diameter_m)}")
    if hole.bit_sizes is not None:
        parts.append(f"bits up to {_mm_and_inches(float(np.nanmax(hole.bit_sizes.diameter_m)))}")
    if hole.caliper is not None:
        parts.append("dips by caliper")
    return ", ".join(parts)


def diameter_text(geometry: LogGeometry) -> str:
    hole = geometry.hole
    text = f"Hole {_mm_and_inches(hole.diameter_m)}, "
    if hole.investigation_m:
        investigation, imaged = _mm_and_inches(hole.investigation_m), _mm_and_inches(hole.imaged_diameter_m)
        text += f"depth of investigation {investigation}, imaged {imaged}."
    else:
        text += "imaged at the wall."
    if hole.bit_sizes is not None:
        largest_m = float(np.nanmax(hole.bit_sizes.diameter_m))
        text += f" The bit size changes with depth, up to {format_length(largest_m, 'in', 2)}."
    if hole.caliper is not None:
        text += " Each pick takes its own from the caliper."
    return text


def _mm_and_inches(length_m: float) -> str:
    return f"{format_length(length_m, 'mm', 1)} ({format_length(length_m, 'in', 2)})"


def azimuth_text(geometry: LogGeometry) -> str:
    orientation = geometry.orientation
    parts = [f"From {image_zero_text(geometry)}"]
    if orientation.oriented_to == "north" and orientation.north_rule is not None:
        parts.append(f"north {orientation.north_rule} across the hole")
    if orientation.oriented_to == "north" and orientation.declination_deg is not None:
        parts.append(f"declination {orientation.declination_deg:+g}°")
    if geometry.azimuth_offset_deg:
        parts.append(f"offset {geometry.azimuth_offset_deg:g}°")
    parts.append("columns stored anticlockwise" if geometry.anticlockwise else "columns stored clockwise")
    return ", ".join(parts)


def direction_text(geometry: LogGeometry, top_m: float, bottom_m: float) -> str:
    """Which way the hole goes between two depths."""
    orientation = geometry.orientation
    if orientation.vertical:
        return "Stated to be vertical"
    if orientation.survey is None:
        return "Not given"
    depth_m = np.linspace(top_m, bottom_m, SURVEY_SAMPLES)
    inclination_deg, azimuth_deg = orientation.hole_direction(depth_m)
    known = np.isfinite(inclination_deg)
    if not known.any():
        return "The survey does not reach the image"
    least_deg, most_deg = np.nanmin(inclination_deg), np.nanmax(inclination_deg)
    kind = "Taken as straight" if orientation.survey.is_straight else "Surveyed"
    text = f"{kind}: {_range_text(f'{least_deg:.1f}°', 'to', f'{most_deg:.1f}°')} from vertical"
    # A survey's azimuth wanders near the vertical, but that of a straight hole was given, and enters its dips.
    if most_deg >= 1 or (orientation.survey.is_straight and most_deg > 0):
        at_top, at_bottom = (f"{round(end_deg) % 360:03d}°" for end_deg in azimuth_deg[known][[0, -1]])
        text += f", toward {_range_text(at_top, 'turning to', at_bottom)}"
    return text if known.all() else f"{text}. The survey covers only part of the image."


def _range_text(first: str, joint: str, last: str) -> str:
    """Both ends of a range, or just one if they read the same."""
    return first if first == last else f"{first} {joint} {last}"
