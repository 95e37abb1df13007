"""`dipline simulate`: a synthetic well as LAS, with its true picks beside it."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dipline.cli.options import add_overwrite_option, length_m, progress_line, tell
from dipline.errors import DiplineError
from dipline.files import OutputKind, check_outputs, read_head
from dipline.formats.las_writer import COMPACT_NULL, NULL, LasItem, LasOutputHeader, image_lines, items_in, write_las
from dipline.formats.tables import write_picks
from dipline.formats.tables.recognising import pick_table_kind
from dipline.formats.tables.writing import check_table_name
from dipline.geometry.arrays import Floats
from dipline.image_log.log import Values
from dipline.progress import Progress
from dipline.simulation import ROCKS, TOOLS, Well
from dipline.units import in_unit
from dipline.well_header import WellHeader

_SYNTHETIC = LasItem("SYNTHETIC", "", "YES", "Made by dipline simulate")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT.las", help="the log; its picks go in OUT.picks.csv")
    add("--length", dest="length_m", type=length_m, default=100.0, metavar="LENGTH", help="of the log (default: 100m)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same well (default: 0)")
    add("--tool", choices=TOOLS, default="fmi", help="the kind of image (default: fmi)")
    add("--horizontal", action="store_true", help="a horizontal hole, with the image oriented to high side")
    add(
        "--rock", choices=ROCKS, default="clear", help="hard is faint and noisy; massive has no planes (default: clear)"
    )
    add("--compact", action="store_true", help="write the image in whole numbers, which halves the file")
    add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> int:
    log_path: Path = arguments.output
    if log_path.suffix.lower() != ".las":
        raise DiplineError(f"The synthetic well is written as LAS, so the name {log_path} must end in .las.")
    picks_path = log_path.with_suffix(".picks.csv")
    outputs = {
        log_path: OutputKind("a synthetic well", _is_synthetic_well),
        picks_path: pick_table_kind("dipline", "simulation"),
    }
    check_outputs(outputs, overwrite=arguments.overwrite)
    check_table_name(picks_path, [".csv"])
    well = Well(arguments.length_m, arguments.seed, arguments.tool, arguments.horizontal, arguments.rock)
    with progress_line("Simulating") as progress:
        lines = image_lines(_rows(well, progress), arguments.compact)
        write_las(log_path, _header(well, arguments.compact), lines)
    # Checked above, while the earlier log was there to vouch for its picks.
    write_picks(well.picks, picks_path, well.geometry, overwrite=True, source="simulation")
    size = f"{well.geometry.rows} rows × {well.tool.columns} columns"
    tell([f"Wrote {log_path} ({size}) and {picks_path} ({len(well.picks)} picks)."])
    return 0


def _is_synthetic_well(path: Path) -> bool:
    """Whether we wrote this log, and no curve has been added to it."""
    head = read_head(path)
    curves = [item.mnemonic for item in items_in(head, "Curve") if not item.mnemonic.startswith(f"{Well.IMAGE}[")]
    return _SYNTHETIC in items_in(head, "Parameter") and curves == ["DEPT", *Well.CURVES]


def _header(well: Well, compact: bool) -> LasOutputHeader:
    tool, orientation = well.tool, well.geometry.orientation
    parameters = [
        LasItem("BS", "in", f"{in_unit(tool.bit_size_m, 'in'):.6g}", "Bit size"),
        LasItem("DOI", "in", f"{in_unit(tool.investigation_m, 'in'):.6g}", "Depth of investigation"),
        LasItem("ORIENT", "", str(orientation.oriented_to).upper(), "Azimuth 0 of the image"),
        LasItem("NORTH", "", orientation.true_azimuth_north.upper(), "North reference"),
        LasItem("HIGHIS", "", "BRIGHT", "How high values are drawn"),
        _SYNTHETIC,
    ]
    if orientation.north_rule:
        parameters.insert(4, LasItem("NORTHRULE", "", orientation.north_rule.upper(), "North across a deviated hole"))
    image = [
        LasItem(f"{well.IMAGE}[{column}]", tool.unit, "", tool.quantity.capitalize()) for column in range(tool.columns)
    ]
    others = [LasItem(name, unit, "", description) for name, (unit, description) in well.CURVES.items()]
    curves = [LasItem("DEPT", "m", "", "Measured depth"), *image, *others]
    geometry = well.geometry
    start, stop, step = (f"{depth_m:.5f}" for depth_m in (geometry.top_m, geometry.bottom_m, geometry.step_m))
    return LasOutputHeader(
        WellHeader(well.name), start, stop, step, curves, parameters, COMPACT_NULL if compact else NULL
    )


def _rows(well: Well, progress: Progress) -> Iterator[tuple[Floats, Values, Floats]]:
    for chunk in well.chunks():
        progress(well.geometry.row_at(chunk.depth_m[0]) / well.geometry.rows)
        yield chunk.depth_m, chunk.values, np.column_stack([chunk.curves[name] for name in well.CURVES])
