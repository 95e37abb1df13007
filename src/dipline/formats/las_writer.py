"""Writing LAS 2.0: plain curves, and an image with its curves a chunk at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dipline.files import replacing
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log.log import Values

_NULL = "-999.25"
_WHOLE_NUMBERS = 10_000  # with two decimals and a space, the text of any value then fits one 8-byte word


class Item(NamedTuple):
    """One line of a header section."""

    mnemonic: str
    unit: str = ""
    value: str = ""
    description: str = ""


@dataclass(frozen=True)
class LasHeader:
    """The curves are DEPT in metres, `image` numbered once for each column, and then `curves`."""

    well: str
    geometry: LogGeometry
    image: Item
    columns: int
    curves: Sequence[Item]
    parameters: Sequence[Item]


def write_las(
    path: Path, header: LasHeader, chunks: Iterable[tuple[Floats, Values, Floats]], compact: bool = False
) -> None:
    """Each chunk is depths, image rows with values from 0 to 9999 or NaN, and [rows, curves] of finite values.

    The image has two decimals. If `compact`, it has none and the null value is short, which halves the file.
    """
    null, decimals = ("-9", 0) if compact else (_NULL, 2)
    words = _words(decimals, null)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(_header_text(header, null).encode("ascii"))
        for depth_m, values, curves in chunks:
            entries = np.rint(values * 10**decimals)
            if (entries < 0).any() or (entries >= len(words) - 1).any():
                raise ValueError(f"image values must lie from 0 to {_WHOLE_NUMBERS - 1}")
            cells = words.take(np.fmin(entries, len(words) - 1).astype(np.intp)).view(np.uint8)
            ending = " ".join(["{:.3f}"] * curves.shape[1]) + "\n"
            lines = np.hstack([_padded("{:.5f} ", depth_m[:, None]), cells, _padded(ending, curves)])
            file.write(lines.tobytes().translate(None, b"\0"))


def write_curves(path: Path, well: str, curves: Mapping[Item, Floats], step: float, parameters: Sequence[Item]) -> None:
    """The first curve is depth, in even steps. NaN is written as the null value."""
    import lasio

    las = lasio.LASFile()
    las.well["WELL"].value, las.well["NULL"].value = _one_line(well), _NULL
    for item, values in curves.items():
        las.append_curve(item.mnemonic, values, item.unit, item.description)
    for item in parameters:
        las.params.append(lasio.HeaderItem(*item))
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
        las.write(file, version=2, fmt="%.4f", STEP=step)


def _one_line(text: str) -> str:
    """A colon or a line break would end a header's value."""
    return " ".join(text.replace(":", " ").split())


def _words(decimals: int, null: str) -> NDArray[np.bytes_]:
    """The text of every value that can be written, then the null's. Looking up is far faster than formatting."""
    wholes = np.arange(_WHOLE_NUMBERS).astype("S4")
    fractions = np.array([f".{part:0{decimals}d} " if decimals else " " for part in range(10**decimals)], "S4")
    return np.append(np.strings.add(wholes[:, None], fractions), f"{null} ".encode()).astype("S8")


def _padded(layout: str, rows: Floats) -> NDArray[np.uint8]:
    """A line of text for each row, padded with zero bytes."""
    return np.array([layout.format(*row) for row in rows.tolist()], "S")[:, None].view(np.uint8)


def _header_text(header: LasHeader, null: str) -> str:
    geometry, image = header.geometry, header.image
    columns = [image._replace(mnemonic=f"{image.mnemonic}[{column}]") for column in range(header.columns)]
    curves = [Item("DEPT", "m", "", "Measured depth"), *columns, *header.curves]
    sections = {
        "Version": [Item("VERS", "", "2.0", "CWLS log ASCII standard"), Item("WRAP", "", "NO", "One line per depth")],
        "Well": [
            Item("STRT", "m", f"{geometry.top_m:.5f}", "First depth"),
            Item("STOP", "m", f"{geometry.bottom_m:.5f}", "Last depth"),
            Item("STEP", "m", f"{geometry.step_m:.5f}", "Depth step"),
            Item("NULL", "", null, "No measurement"),
            Item("WELL", "", _one_line(header.well), "Well"),
            # The standard asks for these lines even where there is nothing to say.
            *(Item(mnemonic) for mnemonic in ("COMP", "FLD", "LOC", "CTRY", "SRVC", "DATE", "UWI")),
        ],
        "Curve": curves,
        "Parameter": header.parameters,
    }
    lines = []
    for title, items in sections.items():
        lines.append(f"~{title}")
        lines += [f"{f'{i.mnemonic}.{i.unit}':<16} {i.value:>12} : {i.description}".rstrip() for i in items]
    return "\n".join([*lines, "~ASCII", ""])
