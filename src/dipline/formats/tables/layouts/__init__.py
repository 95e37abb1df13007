"""The layouts in which picks are written. Each makes its columns from one hole at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from dipline.formats.tables.layouts import ags_groups, drillholes, log_programs, own
from dipline.formats.tables.layouts.layout_input import LayoutInput
from dipline.formats.tables.writing import OutputColumn

ColumnMaker = Callable[[LayoutInput], list[OutputColumn]]


@dataclass(frozen=True)
class ExportLayout:
    """The first of `suffixes` is the usual one. `columns` is None for AGS, which is no single table.

    `side_tables` go with the picks, as sheets of a workbook or as files beside a CSV.
    `remarks` gives sentences on the conventions of what was written, and on what it lacks.
    """

    label: str
    suffixes: tuple[str, ...]
    columns: ColumnMaker | None
    null: str = ""
    has_units_row: bool = False
    has_attributes: bool = False
    needs_true_dips: bool = True
    side_tables: Mapping[str, ColumnMaker] = field(default_factory=dict)
    remarks: Callable[[Sequence[LayoutInput]], list[str]] = lambda _: []


_CSV = (".csv", ".xlsx")
LAYOUTS = {
    "dipline": ExportLayout(
        "Dipline", _CSV, own.dipline_columns, has_attributes=True, needs_true_dips=False, remarks=own.dipline_remarks
    ),
    "techlog": ExportLayout("Techlog", _CSV, log_programs.techlog_columns, "-9999", has_units_row=True),
    "wellcad": ExportLayout("WellCAD", _CSV, log_programs.wellcad_columns, has_units_row=True),
    "geolog": ExportLayout("Geolog", _CSV, log_programs.geolog_columns, "-999.25", has_units_row=True),
    "las": ExportLayout("LAS", (".las", ".xlsx"), log_programs.las_columns, "-999.25", has_units_row=True),
    "ags4": ExportLayout("AGS 4.1.1", (".ags",), None, remarks=ags_groups.ags_remarks),
    "dips": ExportLayout(
        "Rocscience Dips",
        (".xlsx", ".csv"),
        drillholes.dips_columns,
        has_attributes=True,
        side_tables={"Collar": drillholes.dips_collar, "Survey": drillholes.dips_survey},
        remarks=drillholes.dips_remarks,
    ),
    "leapfrog": ExportLayout(
        "Leapfrog",
        _CSV,
        drillholes.leapfrog_columns,
        has_attributes=True,
        side_tables={"Collar": drillholes.leapfrog_collar, "Survey": drillholes.leapfrog_survey},
        remarks=drillholes.leapfrog_remarks,
    ),
}
