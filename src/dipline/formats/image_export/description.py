"""An image's geometry as the parameters and curves of a log. `logs.exported` reads those that are ours alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dipline.formats.header_items import header_items
from dipline.formats.las_items import Item
from dipline.formats.las_writer import las_text
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.progress import Progress
from dipline.units import in_unit

EXPORTED_BY = "Dipline image export"
BRIGHTNESS_ONLY = "holds the image's brightness, but not its colours. A PNG holds both."

_BLOCK_CELLS = 1 << 18
_LONGEST_NAME = 40


class HeaderParameter(NamedTuple):
    name: str
    unit: str
    value: str | float
    description: str

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else f"{self.value:.12g}"


def parameters_of(log: ImageLog) -> list[HeaderParameter]:
    """All of the geometry that does not change with depth. What is not known is left out."""
    geometry = log.geometry
    hole, orientation, survey = geometry.hole, geometry.orientation, geometry.orientation.survey
    turned_to = None if orientation.declination_deg is None else orientation.declination_from or "survey"
    items = [
        ("EXPORTED", "", EXPORTED_BY, "What wrote this file"),
        ("IMAGEKIND", "", log.kind, "What the image measures"),
        ("HIGHIS", "", log.high_is if log.high_is_known else None, "How high values are drawn"),
        ("BS", "mm", hole.diameter_m * 1000, "Hole diameter"),
        ("DOI", "mm", hole.investigation_m * 1000, "Depth of investigation"),
        ("VRES", "mm", geometry.resolution_m and geometry.resolution_m * 1000, "Vertical resolution"),
        ("ORIENT", "", orientation.oriented_to, "What azimuth 0 points to"),
        ("LEFTEDGE", "deg", geometry.azimuth_offset_deg, "Azimuth at which the first column starts"),
        ("COLUMNSRUN", "", "anticlockwise" if geometry.anticlockwise else "clockwise", "Looking down the hole"),
        ("NORTH", "", orientation.north, "The north that the image counts from"),
        ("NORTHRULE", "", orientation.north_rule, "What north means across a deviated hole"),
        ("MDEC", "deg", orientation.declination_deg, "Declination, east"),
        ("MDECFROM", "", turned_to, "The north that the declination counts from"),
        ("VERTICAL", "", "yes" if orientation.vertical else None, "The hole is vertical"),
        ("HAZINORTH", "", None if survey is None else survey.north, "The north that the hole azimuth counts from"),
        ("SYNTHETIC", "", "YES" if log.synthetic else None, "Made by a simulation"),
    ]
    return [HeaderParameter(name, unit, value, text) for name, unit, value, text in items if value is not None]


def well_parameters(log: ImageLog) -> list[HeaderParameter]:
    """The well's header, for a format that has no section of its own for it."""
    return [
        HeaderParameter(item.name, item.unit, float(item.value) if item.unit else item.value, item.description)
        for item in header_items(log.header)
    ]


def hole_curves(geometry: LogGeometry, depth_m: Floats) -> dict[Item, Floats]:
    """The hole's size and direction at these depths, with NaN where they are not known. The keys never vary."""
    hole, orientation, curves = geometry.hole, geometry.orientation, {}
    if hole.bit_sizes is not None:
        curves[Item("BS", "mm", description="Bit size")] = hole.bit_size_at(depth_m) * 1000
    if hole.caliper is not None:
        diameter_m = np.interp(depth_m, hole.caliper.depth_m, hole.caliper.diameter_m, left=np.nan, right=np.nan)
        curves[Item("CALI", "mm", description="Caliper, mean diameter")] = diameter_m * 1000
    if (survey := orientation.survey) is not None and not orientation.vertical:
        inclination_deg, azimuth_deg = survey.at(depth_m)
        # A reader carries the end stations on by itself, and flags the picks there. That needs one within the image.
        if survey.depth_m[0] < geometry.bottom_m and geometry.top_m < survey.depth_m[-1]:
            inclination_deg[survey.is_projected(depth_m)] = np.nan
        curves[Item("DEVI", "deg", description="Hole deviation")] = inclination_deg
        curves[Item("HAZI", "deg", description="Hole azimuth")] = azimuth_deg
        tvd = in_unit(1.0, geometry.depth_unit) * survey.tvd_m(depth_m)
        curves[Item("TVD", geometry.depth_unit, description="True vertical depth")] = tvd
    return curves


def channel_name(log: ImageLog) -> str:
    """The image's name in the letters that LAS and DLIS allow, and unlike that of any curve beside it."""
    name = re.sub(r"[^A-Z0-9]+", "_", las_text(log.name).upper())[:_LONGEST_NAME].strip("_")
    if not name[:1].isalpha() or name in ("DEPT", "TDEP", "BS", "CALI", "DEVI", "HAZI", "TVD"):
        return f"IMAGE_{name}".rstrip("_")
    return name


def row_blocks(log: ImageLog, progress: Progress) -> Iterator[slice]:
    """Blocks of rows that cover the image."""
    rows, size = len(log.values), max(1, _BLOCK_CELLS // log.columns)
    for top in range(0, rows, size):
        progress(top / rows)
        yield slice(top, min(top + size, rows))


def depths_of(geometry: LogGeometry, rows: slice) -> tuple[Floats, Floats]:
    """The depths of some rows: in metres, and in the log's own unit."""
    depth_m = geometry.depth_at(np.arange(rows.start, rows.stop, rows.step, dtype=float))
    return depth_m, (depth_m * in_unit(1.0, geometry.depth_unit)).round(10)
