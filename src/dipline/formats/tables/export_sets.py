"""The table of fracture sets across holes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dipline.formats.tables.cells import guarded
from dipline.formats.tables.writing import OutputColumn, check_table_name, write_grid
from dipline.picks.groupings import FractureSet
from dipline.progress import Progress, no_progress
from dipline.structure.pooled.selection import PooledSelection
from dipline.structure.pooled.sets import sets_across_holes, sets_by_hole

# Each column of numbers, and the field of `PooledSet` that fills it.
_NUMBERS = {
    "counted_m": "length_m",
    "dip_deg": "dip_deg",
    "azimuth_deg": "azimuth_deg",
    "kappa": "kappa",
    "alpha95_deg": "cone_deg",
    "spacing_m": "spacing_m",
    "spacing_low_m": "spacing_low_m",
    "spacing_high_m": "spacing_high_m",
    "uncorrected_dip_deg": "uncorrected_dip_deg",
    "uncorrected_azimuth_deg": "uncorrected_azimuth_deg",
    "along_hole_spacing_m": "along_hole_spacing_m",
}


def write_pooled_sets(
    path: Path, selection: PooledSelection, sets: Sequence[FractureSet], progress: Progress = no_progress
) -> None:
    """Write a row for each set in all the holes, with no `well` and with the cautions, and then one for each hole."""
    check_table_name(path, (".csv", ".xlsx"))
    rows = [*sets_across_holes(selection, sets), *sets_by_hole(selection, sets, progress)]
    cautions = " ".join(selection.cautions)

    def text(name: str, cells: Sequence[str]) -> OutputColumn:
        return OutputColumn(name, "", [guarded(cell) for cell in cells])

    columns = [
        text("set", [row.fracture_set.name for row in rows]),
        text("well", [row.well for row in rows]),
        text("fractures", [str(row.count) for row in rows]),
        *(OutputColumn(name, "", np.array([getattr(row, field) for row in rows])) for name, field in _NUMBERS.items()),
        text("in_blind_zone", ["yes" if row.in_blind_zone else "no" for row in rows]),
        text("true_azimuth_north", [selection.pool.north.north] * len(rows)),
        text("classes", ["; ".join(sorted(selection.shown_class_names))] * len(rows)),
        text("cautions", ["" if row.well else cautions for row in rows]),
    ]
    write_grid(path, columns)
