"""Images in LAS files, stored as numbered curves."""

from pathlib import Path

from dipline.formats.las import DataSection, Header, Lines, read_sections
from dipline.formats.logs.arrays import find_arrays, is_depth, listing, wrong_index
from dipline.formats.logs.cells import RowParser
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.wide import read_wide, watched, whole_rows
from dipline.formats.text import open_text
from dipline.progress import Progress
from dipline.units import metres_per


def read_las(path: Path, contents: ParsedLog, progress: Progress) -> None:
    header = Header()
    with open_text(path) as stream:
        lines = Lines(stream)
        for section in read_sections(lines, header):
            names = [curve.name for curve in section.curves]
            contents.holdings.append(f"a table of {listing(names)}")
            index = wrong_index(section.curves[0])
            found = find_arrays(section.curves, path.stem)
            arrays = contents.usable(found, index and f"indexed by {index}, not by depth along the hole")
            depth = next((i for i, name in enumerate(names) if is_depth(name)), 0)
            # A table of tops or cores is no use beside an image, and a fault in it must not stop the import.
            if index or not (arrays or is_depth(names[depth])):
                continue
            unit = _depth_unit(section, depth, header, contents)
            blocks = whole_rows(
                watched(section.blocks, stream, progress), lines, section.delimiter, len(names), contents
            )
            parser = RowParser(names, section.delimiter, depth, arrays)
            name = section.name if "_" in section.name else "Log"
            read_wide(
                contents, name, section.curves, depth, unit, found, arrays, map(parser.parse, blocks), header.null
            )
    contents.well = header.find("WELL").value
    contents.parameters[0] = header.items


def _depth_unit(section: DataSection, depth: int, header: Header, contents: ParsedLog) -> str:
    """The depth curve's own unit or that of STRT, but neither where they disagree about the same depths."""
    own, start = section.curves[depth].unit, header.find("STRT").unit
    main = "_" not in section.name or section.name.upper().startswith("LOG")
    if main and metres_per(own) and metres_per(start) and metres_per(own) != metres_per(start):
        return f"{own} for the curve but {start} for STRT"
    return own or (start if main else "")
