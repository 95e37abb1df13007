"""Writing LAS 2.0, which is ASCII: an image with its curves, plain curves, or a table that holds text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from dipline.files import replacing
from dipline.formats.header_items import header_items
from dipline.geometry.arrays import Floats
from dipline.image_log.log import Values
from dipline.well_header import WellHeader

NULL = "-999.25"
COMPACT_NULL = "-9"

_WHOLE_NUMBERS = 10_000  # with two decimals and a space, the text of any value then fits one 8-byte word
_NUMBER_WIDTH = 12


class LasItem(NamedTuple):
    """One line of a header section."""

    mnemonic: str
    unit: str = ""
    value: str = ""
    description: str = ""


@dataclass(frozen=True)
class LasOutputHeader:
    """The first of `curves` is depth. `start`, `stop` and `step` are in its unit, and an uneven step is 0."""

    well: WellHeader
    start: str
    stop: str
    step: str
    curves: Sequence[LasItem]
    parameters: Sequence[LasItem] = ()
    null: str = NULL


def write_las(path: Path, header: LasOutputHeader, data: Iterable[bytes]) -> None:
    """Write the header and then `data`, which holds whole lines from `image_lines` or `table_lines`."""
    with replacing(path) as scratch:
        save_las(scratch, header, data)


def save_las(path: Path, header: LasOutputHeader, data: Iterable[bytes]) -> None:
    """As `write_las`, but straight to `path`."""
    with path.open("wb") as file:
        file.write(_header_text(header).encode("ascii"))
        file.writelines(data)


def write_curves(
    path: Path, well: WellHeader, curves: Mapping[LasItem, Floats], step: float, parameters: Sequence[LasItem]
) -> None:
    """Write curves with four decimals. The first is depth, in even steps. NaN is written as the null value."""
    values = np.column_stack(list(curves.values()))
    cells = np.where(np.isfinite(values), np.char.mod("%.4f", values), NULL).tolist()
    header = LasOutputHeader(well, cells[0][0], cells[-1][0], f"{step:.4f}", list(curves), parameters)
    write_las(path, header, table_lines(cells, numeric=[True] * len(curves)))


def table_lines(rows: Iterable[Sequence[str]], numeric: Sequence[bool]) -> Iterator[bytes]:
    """A line for each row of cells. Those of a column that is not `numeric` are quoted, and an empty one is NONE."""
    for row in rows:
        cells = [
            cell.rjust(_NUMBER_WIDTH) if is_number else f'"{las_text(cell) or "NONE"}"'
            for cell, is_number in zip(row, numeric, strict=True)
        ]
        yield " ".join(cells).encode("ascii") + b"\n"


def image_lines(chunks: Iterable[tuple[Floats, Values, Floats]], compact: bool = False) -> Iterator[bytes]:
    """The lines of each chunk: depths, image rows from 0 to 9999 or NaN, and [rows, curves] of finite values.

    The image has two decimals. If `compact`, it has none and its null is COMPACT_NULL, which halves the file.
    """
    null, decimals = (COMPACT_NULL, 0) if compact else (NULL, 2)
    words = _words(decimals, null)
    null_index = len(words) - 1
    for depth_m, values, curves in chunks:
        indices = np.rint(values * 10**decimals)
        if (indices < 0).any() or (indices >= null_index).any():
            raise ValueError(f"image values must lie from 0 to {_WHOLE_NUMBERS - 1}")
        cells = words.take(np.fmin(indices, null_index).astype(np.intp)).view(np.uint8)
        ending = " ".join(["{:.3f}"] * curves.shape[1]) + "\n"
        lines = np.hstack([_padded("{:.5f} ", depth_m[:, None]), cells, _padded(ending, curves)])
        yield lines.tobytes().translate(None, b"\0")


def las_text(text: str) -> str:
    """The text in printable ASCII, on one line and without double quotes.

    >>> las_text('Brønn "Łódź"')
    "Bronn 'Lodz'"
    """
    printable = "".join(letter if letter.isprintable() else " " for letter in anyascii(text))
    return " ".join(printable.replace('"', "'").split())


def distinct_las_texts(names: Iterable[str]) -> dict[str, str]:
    """The `las_text` of each name, numbered where it would be taken for another's. A name that is ASCII stays.

    >>> distinct_las_texts(["öffen", "offen"])
    {'offen': 'offen', 'öffen': 'offen (2)'}
    """
    different = sorted(set(names))
    texts = {name: name for name in different if las_text(name) == name}
    taken = {text.casefold() for text in texts}
    for name in different:
        if name not in texts:
            texts[name] = take_name(las_text(name) or "unnamed", taken)
    return texts


def take_name(wanted: str, taken: set[str]) -> str:
    """The wanted name, numbered if `taken` has it in any letter case. The result is added to `taken`."""
    name, number = wanted, 1
    while name.casefold() in taken:
        number += 1
        name = f"{wanted} ({number})"
    taken.add(name.casefold())
    return name


def items_in(head: bytes, section: str) -> list[LasItem]:
    """The items of one section of a header as `write_las` spells it. This is for knowing our own files again."""
    text = head.decode("latin-1").replace("\r\n", "\n")
    body = text.partition(f"~{section}\n")[2].partition("\n~")[0]
    items = []
    for line in body.splitlines():
        name, _, rest = line.partition(" ")
        mnemonic, _, unit = name.partition(".")
        value, _, description = rest.partition(":")
        items.append(LasItem(mnemonic, unit, value.strip(), description.strip()))
    return items


def _words(decimals: int, null: str) -> NDArray[np.bytes_]:
    """The text of every value that can be written, then the null's. Looking up is far faster than formatting."""
    wholes = np.arange(_WHOLE_NUMBERS).astype("S4")
    fractions = np.array([f".{part:0{decimals}d} " if decimals else " " for part in range(10**decimals)], "S4")
    return np.append(np.strings.add(wholes[:, None], fractions), f"{null} ".encode()).astype("S8")


def _padded(layout: str, rows: Floats) -> NDArray[np.uint8]:
    """A line of text for each row, padded with zero bytes."""
    return np.array([layout.format(*row) for row in rows.tolist()], "S")[:, None].view(np.uint8)


def _header_text(header: LasOutputHeader) -> str:
    depth_unit = header.curves[0].unit
    # The standard asks for these lines even where there is nothing to say.
    required = {mnemonic: LasItem(mnemonic) for mnemonic in ("COMP", "FLD", "LOC", "CTRY", "SRVC", "DATE", "UWI")}
    stated = {item.name: LasItem(*item) for item in header_items(header.well)}
    sections = {
        "Version": [
            LasItem("VERS", "", "2.0", "CWLS log ASCII standard"),
            LasItem("WRAP", "", "NO", "One line per depth"),
        ],
        "Well": [
            LasItem("STRT", depth_unit, header.start, "First depth"),
            LasItem("STOP", depth_unit, header.stop, "Last depth"),
            LasItem("STEP", depth_unit, header.step, "Depth step"),
            LasItem("NULL", "", header.null, "No measurement"),
            LasItem("WELL", "", header.well.well, "Well"),
            *(required | stated).values(),
        ],
        "Curve": header.curves,
        "Parameter": header.parameters,
    }
    lines = []
    for title, items in sections.items():
        lines.append(f"~{title}")
        lines += map(_header_line, items)
    return "\n".join([*lines, "~ASCII", ""])


def _header_line(item: LasItem) -> str:
    name = f"{item.mnemonic}.{las_text(item.unit).replace(' ', '')}"
    return f"{name:<16} {_without_colons(item.value):>12} : {_without_colons(item.description)}".rstrip()


def _without_colons(text: str) -> str:
    """A colon parts a header's value from its description."""
    return " ".join(las_text(text).replace(":", " ").split())
