"""What the title block of one hole says."""

from collections.abc import Sequence

from dipline.plotting.report.geology import north_of
from dipline.plotting.report.geometry_text import direction_text, image_zero_text, short_diameter_text
from dipline.plotting.report.provenance import provenance_line
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.title_block import Field, TitleBlock
from dipline.plotting.snapshot import WellSnapshot
from dipline.units import format_length

UNNAMED = "Unnamed hole"


def hole_title_block(
    scope: ReportScope, title: str, scale: str, include_proposed: bool, cautions: Sequence[str]
) -> TitleBlock:
    well, header = scope.well, scope.well.interpretation.header
    top_m, bottom_m = scope.logged_span_m
    fields = [
        ("Client", header.client),
        ("Site", header.site),
        ("Contractor", header.contractor),
        *_collar_fields(well),
        ("Total depth", "" if header.total_depth_m is None else well.length_text(header.total_depth_m)),
        ("Depths", well.span_text(top_m, bottom_m)),
        ("Diameter", short_diameter_text(well.geometry)),
        ("Hole", direction_text(well.geometry, top_m, bottom_m)),
        ("Tool", header.tool),
        ("Image zero", _image_text(well)),
        ("Azimuths", f"from {north_of(well)}") if well.shows_true_dips else ("Dips", "apparent, against the hole"),
        ("Drilled", header.drilled),
        ("Logged", header.logged),
        ("Interpreted", ", ".join(filter(None, (header.interpreted, header.interpreter)))),
    ]
    lines = [("Picks", provenance_line(scope, include_proposed)), ("Note", " ".join(cautions))]
    owner = " · ".join(filter(None, (header.client, header.site)))
    subject = "Borehole image log of synthetic data" if well.image.synthetic else "Borehole image log"
    return TitleBlock(title, subject, owner, scale, fields, lines, header.logo_png)


def _collar_fields(well: WellSnapshot) -> list[Field]:
    header = well.interpretation.header
    places = {"E": header.easting_m, "N": header.northing_m}
    collar = ", ".join(f"{axis} {format_length(at_m, 'm', 2)}" for axis, at_m in places.items() if at_m is not None)
    if header.elevation_m is None:
        height = ("Datum", header.datum)
    else:
        height = ("Elevation", ", ".join(filter(None, (well.length_text(header.elevation_m), header.datum))))
    return [("Collar", collar), ("Grid", header.grid), height]


def _image_text(well: WellSnapshot) -> str:
    orientation, text = well.geometry.orientation, image_zero_text(well.geometry)
    if orientation.oriented_to == "north" and orientation.declination_deg is not None:
        text += f", declination {orientation.declination_deg:+g}°"
    if orientation.oriented_to == "high-side":
        text += " (T top, R right, B bottom, L left)"
    return text
