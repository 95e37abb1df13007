"""The largest image that is opened. A full microresistivity run is about 667,000 rows of 360 columns."""

from dipline.errors import DiplineError

FEWEST_COLUMNS = 8
MOST_COLUMNS = 4096
MOST_ROWS = 10_000_000
MOST_CELLS = 4_000_000_000
MOST_PICTURE_PIXELS = 1_000_000_000  # a picture is decoded whole


def check_size(rows: int, columns: int) -> None:
    for count, most, what in (
        (columns, MOST_COLUMNS, "columns"),
        (rows, MOST_ROWS, "rows"),
        (rows * columns, MOST_CELLS, "values"),
    ):
        if count > most:
            raise DiplineError(f"The image has {count:,} {what} or more; Dipline opens up to {most:,}.")
