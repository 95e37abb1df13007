"""The files of an export: their names, what they may replace, and writing them all or none."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from dipline.errors import DiplineError
from dipline.files import Inputs, OutputKind, check_outputs, check_writable, replacing
from dipline.formats.ags import save_ags
from dipline.formats.las_writer import LasItem, take_name
from dipline.formats.tables.attribute_columns import attribute_title
from dipline.formats.tables.cells import formula_guarded
from dipline.formats.tables.layouts import LAYOUTS, ColumnMaker, ExportLayout
from dipline.formats.tables.layouts.ags_groups import ags_groups
from dipline.formats.tables.layouts.layout_input import LayoutInput, PickSource, usual_geometry
from dipline.formats.tables.layouts.log_programs import with_ascii_classes
from dipline.formats.tables.recognising import pick_table_kind, side_table_kind
from dipline.formats.tables.writing import (
    SHEET_NAME,
    OutputColumn,
    OutputSheet,
    check_table_name,
    header_sheets,
    is_workbook,
    save_csv,
    save_las_table,
    save_workbook,
    stacked,
)
from dipline.plugins import ExportJob
from dipline.plugins.registry import Plugin, find, plugins
from dipline.progress import Progress, stage

_MAKING_SHARE = 0.2


def layout_plugin(layout: str) -> Plugin:
    if (plugin := find("exporters", layout)) is None:
        names = ", ".join(each.name for each in plugins("exporters"))
        raise DiplineError(f"There is no layout '{layout}'. Use one of {names}.")
    return plugin


def holds_several_holes(layout: str) -> bool:
    """A LAS file names one well in its header, and a plugin is handed one at a time."""
    return layout in LAYOUTS and layout != "las"


def check_pick_output(path: Path, layout: str, source: PickSource, inputs: Inputs = (), *, overwrite: bool) -> None:
    """Refuse a path that an export would refuse, or that is one of `inputs`."""
    check_outputs(_outputs(path, layout, source, inputs), inputs, overwrite=overwrite)


def check_export(holes: Sequence[LayoutInput], path: Path, inputs: Inputs, *, overwrite: bool) -> None:
    """Refuse an export unless every one of its files may be written."""
    check_outputs(export_outputs(holes, path, inputs), inputs, overwrite=overwrite)


def export_outputs(holes: Sequence[LayoutInput], path: Path, inputs: Inputs) -> dict[Path, OutputKind]:
    """Every file of an export, with the kind of earlier file that it may replace."""
    options = holes[0].options
    outputs: dict[Path, OutputKind] = {}
    for main, own_holes in _main_files(holes, path).items():
        if len(own_holes) > 1 and not holds_several_holes(options.layout):
            raise DiplineError(
                f"A file in the {options.layout} layout holds one hole, and there are {len(holes):,}. "
                "Write to an existing folder, to get a file for each, or use another layout."
            )
        outputs |= _outputs(main, options.layout, options.source, inputs)
    return outputs


def write_export(holes: Sequence[LayoutInput], path: Path, progress: Progress) -> list[Path]:
    """Write files that `check_export` has allowed, and return their paths. None is in place until all are whole."""
    name = holes[0].options.layout
    files = _main_files(holes, path)
    written = []
    with ExitStack() as stack:
        for done, (main, own_holes) in enumerate(files.items()):
            if len(files) > 1 and not len(own_holes[0].picks):
                continue
            own_progress = stage(progress, done / len(files), (done + 1) / len(files))
            _write_main(stack.enter_context(replacing(main)), main, own_holes, own_progress)
            written.append(main)
            for title, side in _side_files(main, name).items():
                sheet = _side_sheet(title, LAYOUTS[name].side_tables[title], own_holes)
                save_csv(stack.enter_context(replacing(side)), sheet, for_vendor=True)
                written.append(side)
    return written


def _main_files(holes: Sequence[LayoutInput], path: Path) -> dict[Path, Sequence[LayoutInput]]:
    """Each file of picks, with the holes that go into it."""
    if not path.is_dir() or (len(holes) == 1 and holds_several_holes(holes[0].options.layout)):
        return {path: holes}
    suffix = _suffixes(holes[0].options.layout)[0]
    files: dict[Path, Sequence[LayoutInput]] = {}
    taken: set[str] = set()
    for hole in holes:
        stem = take_name(re.sub(r"[^\w-]+", "_", hole.well.name).strip("_")[:100] or "hole", taken)
        files[path / f"{stem}-picks{suffix}"] = [hole]
    return files


def _side_files(path: Path, layout: str) -> dict[str, Path]:
    """The files beside a CSV, by the title of their table. A workbook holds those as sheets."""
    titles = () if is_workbook(path) or layout not in LAYOUTS else LAYOUTS[layout].side_tables
    return {title: path.with_stem(f"{path.stem}-{title.lower()}") for title in titles}


def _suffixes(layout: str) -> tuple[str, ...]:
    return LAYOUTS[layout].suffixes if layout in LAYOUTS else tuple(layout_plugin(layout).load().suffixes)


def _outputs(path: Path, layout: str, source: PickSource, inputs: Inputs) -> dict[Path, OutputKind]:
    check_writable(path, inputs)
    check_table_name(path, _suffixes(layout))
    if layout not in LAYOUTS:
        return {path: OutputKind(f"a table in the {layout} layout", recognises=lambda _: False)}
    if is_workbook(path) and LAYOUTS[layout].columns is None:
        raise DiplineError(f"Cannot write {path}: AGS is text, not a workbook. Give it a name that ends in .ags.")
    sides = {side: side_table_kind(title) for title, side in _side_files(path, layout).items()}
    return {path: pick_table_kind(layout, source), **sides}


def _write_main(scratch: Path, path: Path, holes: Sequence[LayoutInput], progress: Progress) -> None:
    first = holes[0]
    name = first.options.layout
    if name not in LAYOUTS:
        plugin = layout_plugin(name)
        geometry = usual_geometry(first.picks, first.geometry)
        with plugin.guarded():
            plugin.load().write(scratch, ExportJob(first.picks, geometry, first.options.depth_unit, first.well.name))
        return
    layout = LAYOUTS[name]
    if layout.columns is None:
        save_ags(scratch, ags_groups(holes, path.stem, progress))
        return
    if name == "las" and not is_workbook(path):
        north = LasItem("NORTH", "", first.north.upper(), "North that true azimuths count from")
        save_las_table(scratch, stacked([layout.columns(with_ascii_classes(first))]), first.well.header, [north])
        return
    columns = _pick_columns(layout, layout.columns, holes, stage(progress, 0, _MAKING_SHARE))
    sheet = OutputSheet(SHEET_NAME, columns, layout.null, layout.has_units_row)
    progress = stage(progress, _MAKING_SHARE, 1)
    if is_workbook(path):
        sides = [_side_sheet(title, maker, holes) for title, maker in layout.side_tables.items()]
        save_workbook(scratch, [sheet, *(sides or header_sheets([hole.well.header for hole in holes]))], progress)
    else:
        save_csv(scratch, sheet, progress, for_vendor=name != "dipline")


def _pick_columns(
    layout: ExportLayout, maker: ColumnMaker, holes: Sequence[LayoutInput], progress: Progress
) -> list[OutputColumn]:
    """Each attribute list gets a column, in the order of the lists, and so does any other name that a pick has."""
    listed = [each.name for hole in holes for each in hole.well.attribute_lists]
    logged = [name for hole in holes for name in hole.picks.attribute_names]
    attributes = tuple(dict.fromkeys([*listed, *logged])) if layout.has_attributes else ()
    tables = []
    for done, hole in enumerate(holes):
        progress(done / len(holes))
        columns = maker(replace(hole, attribute_names=attributes))
        fixed_names = [column.name for column in columns]
        for name in attributes:
            codes = hole.picks.attribute(name).tolist()
            cells = {code: formula_guarded(code) for code in set(codes)}
            columns.append(OutputColumn(attribute_title(name, fixed_names), "", [cells[code] for code in codes]))
        tables.append(columns)
    return stacked(tables)


def _side_sheet(title: str, maker: ColumnMaker, holes: Sequence[LayoutInput]) -> OutputSheet:
    return OutputSheet(title, stacked([maker(hole) for hole in holes]))
