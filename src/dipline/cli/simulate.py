"""`dipline simulate`: a synthetic well as LAS, with its true picks beside it."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dipline.cli.options import length_m, progress_line, tell
from dipline.errors import DiplineError
from dipline.files import check_output
from dipline.formats.las_writer import Item, LasHeader, write_las
from dipline.formats.tables import write_picks
from dipline.geometry.arrays import Floats
from dipline.image_log.log import Values
from dipline.progress import Progress
from dipline.simulation import ROCKS, TOOLS, Well
from dipline.units import in_unit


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


def run(arguments: argparse.Namespace) -> int:
    log_path: Path = arguments.output
    if log_path.suffix.lower() != ".las":
        raise DiplineError(f"The synthetic well is written as LAS, so the name {log_path} must end in .las.")
    picks_path = log_path.with_suffix(".picks.csv")
    for path in (log_path, picks_path):
        check_output(path, [])
    well = Well(arguments.length_m, arguments.seed, arguments.tool, arguments.horizontal, arguments.rock)
    with progress_line("Simulating") as progress:
        write_las(log_path, _header(well), _rows(well, progress), arguments.compact)
    write_picks(picks_path, well.picks, well.geometry)
    size = f"{well.geometry.rows} rows × {well.tool.columns} columns"
    tell([f"Wrote {log_path} ({size}) and {picks_path} ({len(well.picks)} picks)."])
    return 0


def _header(well: Well) -> LasHeader:
    tool, orientation = well.tool, well.geometry.orientation
    parameters = [
        Item("BS", "in", f"{in_unit(tool.bit_size_m, 'in'):.6g}", "Bit size"),
        Item("DOI", "in", f"{in_unit(tool.investigation_m, 'in'):.6g}", "Depth of investigation"),
        Item("ORIENT", "", str(orientation.oriented_to).upper(), "Azimuth 0 of the image"),
        Item("NORTH", "", orientation.true_azimuth_north.upper(), "North reference"),
        Item("HIGHIS", "", "BRIGHT", "How high values are drawn"),
        Item("SYNTHETIC", "", "YES", "Made by dipline simulate"),
    ]
    if orientation.north_rule:
        parameters.insert(4, Item("NORTHRULE", "", orientation.north_rule.upper(), "North across a deviated hole"))
    image = Item(well.IMAGE, tool.unit, "", tool.quantity.capitalize())
    curves = [Item(name, unit, "", description) for name, (unit, description) in well.CURVES.items()]
    return LasHeader(well.name, well.geometry, image, tool.columns, curves, parameters)


def _rows(well: Well, progress: Progress) -> Iterator[tuple[Floats, Values, Floats]]:
    for chunk in well.chunks():
        progress(well.geometry.row_at(chunk.depth_m[0]) / well.geometry.rows)
        yield chunk.depth_m, chunk.values, np.column_stack([chunk.curves[name] for name in well.CURVES])
