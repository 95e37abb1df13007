"""An image as LAS 2.0: one curve for each column, from NAME[0] on."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from dipline.formats.image_export.description import (
    BRIGHTNESS_ONLY,
    channel_name,
    depths_of,
    hole_curves,
    parameters_of,
    row_blocks,
)
from dipline.formats.las_writer import NULL, LasItem, LasOutputHeader, write_las
from dipline.formats.logs.arrays import BOREHOLE_IMAGE
from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.progress import Progress
from dipline.units import in_unit

_CURVE_DECIMALS = 6


def write_las_image(log: ImageLog, path: Path, progress: Progress) -> list[str]:
    """Every value reads back exactly. Returns notes on what is lost."""
    geometry, name, unit = log.geometry, channel_name(log), log.geometry.depth_unit
    curves = [LasItem("DEPT", unit.upper(), description="Measured depth")]
    curves += [LasItem(*item) for item in hole_curves(geometry, np.empty(0))]
    curves += [LasItem(f"{name}[{column}]", log.unit, description=BOREHOLE_IMAGE) for column in range(log.columns)]
    parameters = [LasItem(each.name, each.unit, each.text, each.description) for each in parameters_of(log)]
    start, stop, step = (f"{in_unit(m, unit):.12g}" for m in (geometry.top_m, geometry.bottom_m, geometry.step_m))
    write_las(path, LasOutputHeader(log.header, start, stop, step, curves, parameters), _lines(log, progress))
    return [] if log.colours is None else [f"A LAS file {BRIGHTNESS_ONLY}"]


def _lines(log: ImageLog, progress: Progress) -> Iterator[bytes]:
    for rows in row_blocks(log, progress):
        depth_m, depth = depths_of(log.geometry, rows)
        curves = [values.round(_CURVE_DECIMALS) for values in hole_curves(log.geometry, depth_m).values()]
        table = np.column_stack([depth, *curves, _shortest(log.values[rows])])
        # JSON spells each number in its fewest digits, and far faster than a format does.
        text = msgspec.json.encode(table.tolist())[2:-2]
        yield text.replace(b"],[", b"\n").replace(b",", b" ").replace(b"null", NULL.encode()) + b"\n"


def _shortest(values: Values) -> Floats:
    """Doubles of at most nine digits that read back as these singles, so that 2.37 is not written 2.369999885559082."""
    shortest = values.astype(float)
    with np.errstate(all="ignore"):
        magnitude = np.floor(np.log10(np.abs(shortest)))
        for digits in (9, 7, 6):
            scale = 10.0 ** (digits - 1 - magnitude)
            rounded = np.rint(values * scale) / scale
            np.copyto(shortest, rounded, where=rounded.astype(np.float32) == values)
    return shortest
