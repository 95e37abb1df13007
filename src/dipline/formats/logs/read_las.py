"""Images in LAS files, stored as numbered curves."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.delimited import is_depth_name
from dipline.formats.las import DataSection, LasHeader, LineBlock, Lines, read_sections
from dipline.formats.las_rows import with_stars_as_gaps
from dipline.formats.logs.arrays import find_arrays, listing, wrong_index
from dipline.formats.logs.cells import RowParser
from dipline.formats.logs.depth_column import depth_curve
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.wide import read_wide, watched, whole_rows
from dipline.geometry.arrays import Floats
from dipline.progress import Progress
from dipline.text_files import open_text
from dipline.units import metres_per


def read_las(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    header = LasHeader()

    def has_enough() -> bool:
        return parsed.options.first_bytes is not None and stream.buffer.tell() > parsed.options.first_bytes

    with open_text(path) as stream:
        lines = Lines(stream)
        for section in read_sections(lines, header):
            names = [curve.name for curve in section.curves]
            parsed.holdings.append(f"a table of {listing(names)}")
            found = find_arrays(section.curves, path.stem)
            usual = next((i for i, name in enumerate(names) if is_depth_name(name)), 0)
            depth = depth_curve(parsed, section.curves, found, usual)
            is_chosen = depth != usual or names[depth].casefold() == (parsed.options.depth_column or "").casefold()
            wrong_kind = wrong_index(section.curves[depth if is_chosen else 0])
            problem = f"indexed by {wrong_kind}, not by depth along the hole" if wrong_kind else None
            arrays = parsed.usable(found, problem)
            # A table of tops or cores is no use beside an image, and a fault in it must not stop the import.
            if problem or not (arrays or is_depth_name(names[depth])):
                continue
            # STRT describes the first curve, not one that is chosen in its place.
            unit = section.curves[depth].unit if is_chosen and depth else _depth_unit(section, depth, header)
            blocks: Iterable[LineBlock] = watched(section.blocks, stream, progress)
            blocks = takewhile(lambda _: not has_enough(), blocks)
            blocks = whole_rows(blocks, lines, section.delimiter, len(names), parsed)
            rows = _parsed_rows(blocks, section, RowParser(names, section.delimiter, depth, arrays), parsed.notes)
            name = section.name if "_" in section.name else "Log"
            read_wide(parsed, name, section.curves, depth, unit, found, arrays, rows, header.null)
            if has_enough():
                break
    parsed.well = header.find("WELL").value
    parsed.parameters[0] = header.items


def _parsed_rows(
    blocks: Iterable[LineBlock], section: DataSection, parser: RowParser, notes: list[str]
) -> Iterator[Floats]:
    """Each block as numbers [rows, curves]. Lines are mended only once one has failed, so clean files pay nothing."""
    needs_mending = False
    star_count = 0
    for block in blocks:
        if not needs_mending:
            try:
                rows = parser.parse(block)
            except DiplineError:
                needs_mending = True
        if needs_mending:
            lines, stars = with_stars_as_gaps(section.mended(block).lines, section.delimiter)
            star_count += stars
            rows = parser.parse(LineBlock(lines, block.numbers))
        yield rows
    if star_count:
        notes.append(f"Values printed as stars are gaps: {star_count:,}.")


def _depth_unit(section: DataSection, depth: int, header: LasHeader) -> str:
    """The depth curve's own unit or that of STRT, but neither where they disagree about the same depths."""
    own, start = section.curves[depth].unit, header.find("STRT").unit
    main = "_" not in section.name or section.name.upper().startswith("LOG")
    if main and metres_per(own) and metres_per(start) and metres_per(own) != metres_per(start):
        return f"{own} for the curve but {start} for STRT"
    return own or (start if main else "")
