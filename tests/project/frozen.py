import sqlite3
from contextlib import closing
from pathlib import Path


def format_1_project(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA page_size = 1024")
        database.executescript(Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    return path
