"""`dipline [FILE]`: the window."""

import argparse
from pathlib import Path

from dipline.cli.log_options import add_log_options, log_options
from dipline.cli.table_options import add_pick_table_options, pick_table_keywords
from dipline.errors import DiplineError
from dipline.image_log import LogOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a log, a project or a folder of them; with none, the start page opens",
    )
    add("--reference", type=Path, metavar="FILE", help="picks to compare against")
    add_pick_table_options(parser)
    add_log_options(parser)


def run(arguments: argparse.Namespace) -> int:
    is_folder = arguments.file is not None and arguments.file.is_dir()
    for path in (None if is_folder else arguments.file, arguments.reference):
        if path is not None and not path.is_file():
            raise DiplineError(f"There is no file or command named {path} (see `dipline --help`).")
    if arguments.reference is not None and (arguments.file is None or is_folder):
        raise DiplineError("--reference needs a log or a project to open.")
    options = log_options(arguments)
    if is_folder and options != LogOptions():
        raise DiplineError("A log's options do not apply to a folder. Give them to `dipline pick --projects`.")
    keywords = {} if arguments.reference is None else pick_table_keywords(arguments.reference, arguments)
    from dipline.ui.app import run_window

    return run_window(arguments.file, options, arguments.reference, keywords)
