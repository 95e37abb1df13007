"""Pick tables, surveys and wall features, in delimited text, workbooks and LAS.

A file is read in three steps:

1. `sources` and `grid` give its tables as text.
2. `matching` gives the columns their roles, from the vocabulary in `names`, and `columns` takes one hole's numbers.
3. `picks`, `surveys` and `wall_features` make sense of those, and check them against each other.

Whatever stays open is a `TableQuestion`, which names the keywords that answer it.

Picks are written by `export`, in the `layouts`, to the files that `export_files` names and `recognising` knows again.
"""

from dipline.formats.tables.export import write_picks
from dipline.formats.tables.export_wall_features import write_wall_features
from dipline.formats.tables.keywords import keywords_for, read_given_survey, with_survey_read
from dipline.formats.tables.layouts import LAYOUTS
from dipline.formats.tables.matching import read_table
from dipline.formats.tables.picks import PickTable, read_pick_table, read_picks
from dipline.formats.tables.sources import TABLE_SUFFIXES
from dipline.formats.tables.surveys import read_survey
from dipline.formats.tables.table import Table
from dipline.formats.tables.wall_features import read_wall_features

__all__ = [
    "LAYOUTS",
    "TABLE_SUFFIXES",
    "PickTable",
    "Table",
    "keywords_for",
    "read_given_survey",
    "read_pick_table",
    "read_picks",
    "read_survey",
    "read_table",
    "read_wall_features",
    "with_survey_read",
    "write_picks",
    "write_wall_features",
]
