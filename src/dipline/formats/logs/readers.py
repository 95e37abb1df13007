"""Dipline's own readers, as plugins. Each imports its libraries only for a file that needs them.

They stream a file's frames into the sink, which is always `ParsedLog`.
"""

from pathlib import Path
from typing import cast

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.raw import shape_problem
from dipline.formats.logs.read_csv import read_csv
from dipline.formats.logs.read_las import read_las
from dipline.formats.text import open_text
from dipline.plugins import LogReader, LogSink, RawImage
from dipline.progress import Progress


def _read_dlis(path: Path, sink: LogSink, progress: Progress) -> None:
    from dipline.formats.logs.read_dlis import read_dlis

    read_dlis(path, cast(ParsedLog, sink), progress)


def _read_picture(path: Path, sink: LogSink, progress: Progress) -> None:
    from dipline.formats.logs.read_picture import read_picture

    read_picture(path, cast(ParsedLog, sink), progress)


def _read_text(path: Path, sink: LogSink, progress: Progress) -> None:
    with open_text(path) as stream:
        head = stream.read(1 << 14).upper()
    is_las = path.suffix.lower() == ".las" or "\n~V" in f"\n{head}"
    (read_las if is_las else read_csv)(path, cast(ParsedLog, sink), progress)


def _read_numpy(path: Path, sink: LogSink, progress: Progress) -> None:
    try:
        values = np.lib.format.open_memmap(path, mode="r")  # this never unpickles
    except Exception as error:  # NumPy's header parser raises many types
        raise DiplineError("This is not a whole NumPy array of numbers.") from error
    if problem := shape_problem(values):
        raise DiplineError(f"It is not an image: {problem}.")
    sink.add_image(RawImage(path.stem, values))


DLIS = LogReader("DLIS", _read_dlis, isolated=True)
LAS = LogReader("LAS", _read_text)
TEXT = LogReader("CSV and WellCAD text", _read_text)
PICTURE = LogReader("Picture", _read_picture)
NUMPY = LogReader("NumPy array", _read_numpy)
