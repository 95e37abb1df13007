"""Dipline's own readers. Each imports its libraries only for a file that needs them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.delimited import is_workbook_file
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.raw import shape_problem
from dipline.formats.logs.read_csv import read_csv, read_workbook
from dipline.formats.logs.read_las import read_las
from dipline.plugins import RawImage
from dipline.progress import Progress
from dipline.text_files import open_text


@dataclass(frozen=True)
class BuiltinReader:
    """It streams a file's frames to disk block by block, where a plugin's LogReader hands over whole images.

    An `isolated` reader runs in a process of its own. One that `reads_parts` stops at `ParseOptions.first_bytes`.
    """

    title: str
    read: Callable[[Path, ParsedLog, Progress], None]
    isolated: bool = False
    reads_parts: bool = False


def _read_dlis(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    from dipline.formats.logs.read_dlis import read_dlis

    read_dlis(path, parsed, progress)


def _read_picture(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    from dipline.formats.logs.read_picture import read_picture

    read_picture(path, parsed, progress)


def _read_text(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    """By the file's content, since programs save text as .xls, and LAS as .txt."""
    if is_workbook_file(path):
        read_workbook(path, parsed, progress)
        return
    with open_text(path) as stream:
        head = stream.read(1 << 14).upper()
    is_las = path.suffix.lower() == ".las" or "\n~V" in f"\n{head}"
    read = read_las if is_las else read_csv
    read(path, parsed, progress)


def _read_numpy(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    try:
        values = np.lib.format.open_memmap(path, mode="r")  # this never unpickles
    except Exception as error:  # NumPy's header parser raises many types
        raise DiplineError("This is not a whole NumPy array of numbers.") from error
    if problem := shape_problem(values):
        raise DiplineError(f"It is not an image: {problem}.")
    parsed.add_image(RawImage(path.stem, values))


DLIS = BuiltinReader("DLIS", _read_dlis, isolated=True, reads_parts=True)
LAS = BuiltinReader("LAS", _read_text, reads_parts=True)
TEXT = BuiltinReader("CSV and WellCAD text", _read_text)
WORKBOOK = BuiltinReader("Workbook", _read_text, isolated=True)
PICTURE = BuiltinReader("Picture", _read_picture)
NUMPY = BuiltinReader("NumPy array", _read_numpy)
