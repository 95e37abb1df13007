"""What the header of one of Dipline's own exported images says, beyond what the headers of other logs can."""

from dataclasses import replace
from typing import Any

from dipline.formats.logs import header_values, hole_curves
from dipline.formats.logs.channels import ImageChannel
from dipline.formats.logs.hole_curves import CurveDepthScale
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS

AS_EXPORTED = "as Dipline exported it"
_HOLE_DIRECTION = ("survey", "vertical", "inclination_deg", "hole_azimuth_deg")


def exported_options(image: ImageChannel, given: LogOptions, depth_scale: CurveDepthScale) -> dict[str, Any]:
    """Values for those fields of LogOptions that are not `given`. There are none if Dipline did not write the file."""
    said = {item.name.upper(): item.value.lower() for item in image.parameters}
    if not said.get("EXPORTED", "").startswith("dipline"):
        return {}
    values = {
        "resolution_m": header_values.stated_length(image, ["VRES"], LOG_OPTIONS["resolution_m"]).value,
        "azimuth_offset_deg": header_values.stated_angle(image, ["LEFTEDGE"]).value,
        "anticlockwise": said.get("COLUMNSRUN") == "anticlockwise" or None,
    }
    if said.get("MDECFROM") == "survey":
        values["declination_deg"] = header_values.stated_declination(image).value
    if all(getattr(given, name) is None for name in _HOLE_DIRECTION):
        if said.get("VERTICAL") == "yes":
            values["vertical"] = True
        elif curves := hole_curves.find_survey(image, depth_scale):
            # Unlike a log's own curves, these need not count from the image's north.
            north = header_values.stated_choice(image, ["HAZINORTH"], LOG_OPTIONS["north"]).value
            values["survey"] = replace(curves[0], north=north)
    return {name: value for name, value in values.items() if value is not None and getattr(given, name) is None}
