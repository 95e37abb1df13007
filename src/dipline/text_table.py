"""Tables as plain text, for a terminal or a notebook."""

import math
from collections.abc import Sequence

UNDEFINED = "–"


def number_cell(layout: str, value: float | None) -> str:
    """A number in a layout such as "{:.2f}", or a dash if it is None or NaN."""
    return UNDEFINED if value is None or math.isnan(value) else layout.format(value)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """One line for each row, with the first column set to the left and the others to the right."""
    first_width, *other_widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = []
    for first, *others in rows:
        cells = [first.ljust(first_width), *map(str.rjust, others, other_widths)]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)
