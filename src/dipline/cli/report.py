"""`dipline report`: a project or a campaign as a PDF."""

import argparse
import re
from dataclasses import fields
from pathlib import Path
from typing import get_args

from dipline.cli.options import add_overwrite_option, add_range_options, length_m, progress_line, tell
from dipline.errors import DiplineError
from dipline.layout.report_options import FIGURES, PARTS, PROJECT_TEMPLATE, PaperName, ReportOptions
from dipline.wording import counted


def _scale(text: str) -> int:
    if (found := re.fullmatch(r"(?:1[:/])?([1-9][0-9]{0,3})", text.strip())) is None:
        raise argparse.ArgumentTypeError(f"'{text}' is not a scale from 1:1 to 1:9999. Write it as in 1:20.")
    return int(found[1])


def _names(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT|FOLDER")
    add("-o", "--output", required=True, type=Path, metavar="OUT.pdf")
    add(
        "--template",
        metavar="NAME|FILE",
        help=f"geotechnical, reservoir, a template file, or {PROJECT_TEMPLATE} for the layout on screen "
        "(default: none, which gives a summary with the scores)",
    )
    add("--paper", type=str.lower, choices=get_args(PaperName), help="(default: the template's, or a4)")
    add("--scale", type=_scale, metavar="1:N", help="of the composite log (default: the finest that suits the log)")
    add_range_options(parser)
    add("--parts", type=_names, metavar="PART,...", help=f"of {', '.join(PARTS)} (default: all but the appendix)")
    add("--appendix", action="store_true", help="add the appendix on agreement and model")
    add("--intervals", dest="intervals_m", type=length_m, metavar="LENGTH", help="of a row in the table of intervals")
    add("--figures", type=_names, metavar="GROUP,...", help=f"in that table, of {', '.join(FIGURES)}")
    add("--beta-from", choices=("top", "bottom"), help="the reference line of beta angles (default: bottom)")
    add("--include-proposed", action="store_true", default=None, help="also show the proposals that have no verdict")
    add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> int:
    try:
        from dipline.plotting.report import ReportRequest
        from dipline.plotting.report.from_files import report_on
    except ImportError as error:
        if "PySide6" not in (error.path or ""):
            raise
        raise DiplineError(
            f"The report needs a system library that is missing ({error}). On Debian or Ubuntu: "
            "sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0"
        ) from error
    names = ["appendix", *(each.name for each in fields(ReportOptions))]
    request = ReportRequest.of(arguments.template, {name: getattr(arguments, name) for name in names})
    with progress_line("Writing") as progress:
        written = report_on(arguments.project, arguments.output, request, arguments.overwrite, progress)
    scale = "" if written.scale is None else f", with the composite log at 1:{written.scale}"
    tell([*written.notes, f"{counted(written.pages, 'page')} written to {arguments.output}{scale}"])
    return 1 if written.left_out else 0
