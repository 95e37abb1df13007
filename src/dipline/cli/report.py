"""`dipline report`: a project as a PDF."""

import argparse
import re
from pathlib import Path

from dipline.cli.options import add_overwrite_option, add_range_options, progress_line, tell
from dipline.errors import DiplineError
from dipline.files import OutputKind, check_outputs, check_writable, read_head, read_tail
from dipline.project import read_project
from dipline.project.log_paths import project_inputs

# Qt writes a PDF's creator in UTF-16, after a byte-order mark.
_OUR_CREATOR = b"/Creator (\xfe\xff" + "Dipline ".encode("utf-16-be")
# A viewer that saves comments or a signature adds another index, whose trailer points back to the first.
_TRAILER = re.compile(rb"trailer\s*<<(.*)>>\s*startxref\s+\d+\s+%%EOF\s*$", re.DOTALL)


def _is_report(path: Path) -> bool:
    """Whether this is a PDF that we wrote, and that nobody has added to."""
    head, trailer = read_head(path), _TRAILER.search(read_tail(path, 1024))
    return head.startswith(b"%PDF") and _OUR_CREATOR in head and trailer is not None and b"/Prev" not in trailer[1]


def _scale(text: str) -> int:
    if (found := re.fullmatch(r"(?:1[:/])?([1-9][0-9]{0,3})", text.strip())) is None:
        raise argparse.ArgumentTypeError(f"'{text}' is not a scale from 1:1 to 1:9999. Write it as in 1:20.")
    return int(found[1])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    add("-o", "--output", required=True, type=Path, metavar="OUT.pdf")
    add("--scale", type=_scale, metavar="1:N", help="of the composite log (default: the finest that suits the log)")
    add_range_options(parser)
    add("--include-proposed", action="store_true", help="also draw the proposals that have no verdict")
    add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> int:
    path, output = arguments.project, arguments.output
    project = read_project(path)
    inputs = project_inputs(path, project.record)
    check_writable(output, inputs)
    if output.suffix.lower() != ".pdf":
        raise DiplineError(f"The report is a PDF, so the name {output} must end in .pdf.")
    check_outputs({output: OutputKind("a report", _is_report)}, inputs, overwrite=arguments.overwrite)
    try:
        from dipline.plotting.report import Paging, open_last_view, start_without_display, write_report
    except ImportError as error:
        if "PySide6" not in (error.path or ""):
            raise
        raise DiplineError(
            f"The report needs a system library that is missing ({error}). On Debian or Ubuntu: "
            "sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0"
        ) from error
    start_without_display()
    with progress_line("Opening the image") as progress:
        well, display, image_problem = open_last_view(path, project, progress)
    paging = Paging.of(well.geometry, arguments.scale, arguments.from_m, arguments.to_m)
    if image_problem:
        tell([f"{image_problem} The report has no image."])
    with progress_line("Writing") as progress:
        pages = write_report(output, well, display, paging, arguments.include_proposed, progress)
    tell([f"{pages:,} pages written to {output}, with the composite log at 1:{paging.scale}"])
    return 0
