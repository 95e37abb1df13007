"""Pick tables, surveys and marks, in delimited text, xlsx and LAS."""

from dipline.formats.tables.export import write_picks
from dipline.formats.tables.export_marks import write_marks
from dipline.formats.tables.layouts import LAYOUTS
from dipline.formats.tables.marks import read_marks
from dipline.formats.tables.matching import read_table
from dipline.formats.tables.picks import PickTable, read_pick_table, read_picks
from dipline.formats.tables.sources import TABLE_SUFFIXES
from dipline.formats.tables.surveys import read_survey
from dipline.formats.tables.table import Table

__all__ = [
    "LAYOUTS",
    "TABLE_SUFFIXES",
    "PickTable",
    "Table",
    "read_marks",
    "read_pick_table",
    "read_picks",
    "read_survey",
    "read_table",
    "write_marks",
    "write_picks",
]
