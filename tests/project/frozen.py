import sqlite3
from contextlib import closing
from dataclasses import is_dataclass
from pathlib import Path

import numpy as np


def frozen_project(name, path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA page_size = 1024")
        database.executescript(Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8"))
    return path


def format_1_project(path):
    return frozen_project("format-1", path)


def format_2_project(path):
    """The same project as in format 1, as migration first wrote it."""
    return frozen_project("format-2", path)


def plain(value):
    """Any part of a project as lists and dicts, for comparing."""
    if is_dataclass(value):
        return {name: plain(each) for name, each in vars(value).items()}
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list | np.ndarray):
        return [plain(each) for each in value]
    return None if isinstance(value, float) and np.isnan(value) else value
