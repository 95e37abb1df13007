"""Images in delimited text and workbooks: a line per depth, as WellCAD writes them, or per cell, as Techlog does."""

from collections.abc import Sequence
from pathlib import Path

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.delimited import looks_numeric, read_worksheets, split_name
from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import Array, find_arrays, listing
from dipline.formats.logs.cells import RowParser
from dipline.formats.logs.depth_column import DepthColumnFinder
from dipline.formats.logs.frames import NO_IMAGE, ParsedLog
from dipline.formats.logs.image_header import Rows, header_columns
from dipline.formats.logs.image_table import ImageTable, sheet_table, text_table
from dipline.formats.logs.long import read_long
from dipline.formats.logs.well_rows import WellRows
from dipline.formats.logs.wide import read_wide
from dipline.progress import Progress, stage

_DECODING_SHARE = 0.5


def read_csv(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    table = text_table(path, parsed)
    if not table.header.names:
        raise DiplineError(
            f"{NO_IMAGE}: it holds no table of numbers. "
            "Dipline opens DLIS, LAS, CSV, workbooks, WellCAD text arrays and pictures."
        )
    _read_table(table, "", path.stem, parsed, progress)


def read_workbook(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    """Each sheet is read as a table of its own. Where there are several, they name the images that have no name."""
    sheets = read_worksheets(path)
    progress = stage(progress, _DECODING_SHARE, 1)
    for index, sheet in enumerate(sheets):
        unnamed = sheet.title if len(sheets) > 1 else path.stem
        sheet_progress = stage(progress, index / len(sheets), (index + 1) / len(sheets))
        table = sheet_table(sheet)
        earlier_frames = len(parsed.frames)
        try:
            _read_table(table, sheet.title, unnamed, parsed, sheet_progress)
        except DiplineError as error:
            if isinstance(error, MissingInformationError) or len(sheets) == 1:
                raise
            if find_arrays(header_columns(table.header), unnamed):
                raise DiplineError(f"Sheet {sheet.title}: {error}") from error
            # A fault in a sheet of remarks or picks must not keep the images from opening.
            for frame in parsed.frames[earlier_frames:]:
                frame.arrays, frame.depths = [], []
            parsed.notes.append(f"Sheet {sheet.title} was left out. {error}")


def _read_table(table: ImageTable, name: str, unnamed: str, parsed: ParsedLog, progress: Progress) -> None:
    """Add the table's images as one frame, if it has any."""
    columns = header_columns(table.header)
    if not columns:
        return
    parsed.holdings.append(f"a table of {listing([column.name for column in columns if column.name])}")
    well_rows = WellRows(table, columns)
    depth, columns, found = _depth_and_arrays(well_rows.first_well_sample(), columns, unnamed, parsed)
    arrays = parsed.usable(found)
    names = [column.name or str(index + 1) for index, column in enumerate(columns)]
    parser = RowParser(names, table.delimiter, depth, arrays, well_rows.label_columns, thousands_marks=True)
    blocks = well_rows.blocks(parsed, progress)
    if arrays:
        depth_unit = None if depth is None else columns[depth].unit
        read_wide(parsed, name, columns, depth, depth_unit, found, arrays, map(parser.parse, blocks), None)
    elif depth is not None and not found:
        read_long(parsed, name, columns, depth, well_rows.label_columns, parser, blocks)
    parsed.well = parsed.well or well_rows.well


def _depth_and_arrays(
    sample: Rows, columns: list[Item], unnamed: str, parsed: ParsedLog
) -> tuple[int | None, list[Item], list[Array]]:
    """The depth column, the columns less the names of those that only count rows, and the arrays among the rest."""
    # Empty columns at the end, as trailing delimiters make, must not be taken for an image's last.
    filled = max((index + 1 for index in range(len(columns)) if _is_in_use(sample, columns, index)), default=0)
    finder = DepthColumnFinder(columns, find_arrays(columns[:filled], unnamed), sample)
    depth = finder.find(parsed)
    counters = [index for index in finder.row_counters() if index != depth]
    columns = [Item("") if index in counters else column for index, column in enumerate(columns)]
    candidates = [Item("depth") if index == depth else column for index, column in enumerate(columns[:filled])]
    found = find_arrays(candidates, unnamed)
    for array in found:
        _check_no_nameless_columns(array, sample, candidates)
        if depth is None:
            array.measured = True
            array.notes.append("The table has no depth column. Its first row is taken as the shallowest.")
    if depth is not None and not columns[depth].unit:
        columns[depth] = columns[depth]._replace(unit=split_name(columns[depth].name).unit)
    return depth, columns, found


def _is_in_use(sample: Rows, columns: Sequence[Item], index: int) -> bool:
    return bool(columns[index].name) or _holds_numbers(sample, index)


def _holds_numbers(sample: Rows, index: int) -> bool:
    return any(index < len(row) and looks_numeric(row[index]) for row in sample)


def _check_no_nameless_columns(array: Array, sample: Rows, columns: Sequence[Item]) -> None:
    """A header that stops short of the values would give a narrower image."""
    last = max(array.sources)
    following = range(last + 1, last + 3)
    if array.left_edge_deg is not None or following[-1] >= len(columns):
        return
    if all(not columns[index].name and _holds_numbers(sample, index) for index in following):
        array.problem = f"its names stop at column {last + 1}, but the columns after that hold numbers too"
