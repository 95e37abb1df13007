"""Columns of text, as pick tables, surveys and text images share them.

- `header` finds the column names among the first lines of a stream, or the first rows of a sheet.
- `names` splits a name from its unit and datum, and knows the names of a depth and of a well.
- `cells` reads one cell as a number, a blank or text.
- `sheets` gives the cells of xls, xlsx and ods workbooks as text.

Nothing here knows what a column is for, or reads more of a text file than the lines that it is given.
"""

from dipline.formats.delimited.cells import BLANKS, NULLS, Number, is_blank, is_null, looks_numeric, parse_number
from dipline.formats.delimited.header import HEADER_WITHIN, ColumnHeader, find_header
from dipline.formats.delimited.names import ColumnName, is_depth_name, is_unit, is_well_name, plain_unit, split_name
from dipline.formats.delimited.sheets import WORKBOOK_SUFFIXES, Worksheet, is_workbook_file, read_worksheets
from dipline.formats.delimited.text_header import find_text_header

__all__ = [
    "BLANKS",
    "HEADER_WITHIN",
    "NULLS",
    "WORKBOOK_SUFFIXES",
    "ColumnHeader",
    "ColumnName",
    "Number",
    "Worksheet",
    "find_header",
    "find_text_header",
    "is_blank",
    "is_depth_name",
    "is_null",
    "is_unit",
    "is_well_name",
    "is_workbook_file",
    "looks_numeric",
    "parse_number",
    "plain_unit",
    "read_worksheets",
    "split_name",
]
