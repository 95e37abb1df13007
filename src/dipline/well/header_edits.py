"""Changing a well's header."""

import math
from dataclasses import replace

from dipline.errors import DiplineError
from dipline.formats.dates import iso_date
from dipline.well.interpretation import Edit, Interpretation
from dipline.well_header import DATE_FIELDS, HEADER_LABELS, NUMBER_FIELDS, WellHeader

_LONGEST_TEXT = 200


def changing_header(interpretation: Interpretation, header: WellHeader) -> Edit | None:
    """The edit that gives a project this header, or None if it has it already.

    Each text is put on one line, and a date that has only one reading is written as 2026-03-31.
    """
    for field, label in HEADER_LABELS.items():
        value = getattr(header, field)
        if value == getattr(interpretation.header, field) or value is None:
            continue
        if field in NUMBER_FIELDS:
            if not math.isfinite(value):
                raise DiplineError(f"The {label.lower()} must be a number.")
            tidied = float(value)
        else:
            text = " ".join(value.encode(errors="replace").decode().split())
            if len(text) > _LONGEST_TEXT:
                raise DiplineError(f"'{label}' has more than {_LONGEST_TEXT} characters, the limit for the header.")
            tidied = iso_date(text) if field in DATE_FIELDS else text  # type: ignore[assignment]
        header = replace(header, **{field: tidied})  # type: ignore[arg-type]
    if header.total_depth_m is not None and header.total_depth_m <= 0:
        raise DiplineError("The total depth must be above 0.")
    if abs(header.convergence_deg or 0) > 360:
        raise DiplineError("The grid convergence must lie between -360 and 360 degrees.")
    return None if header == interpretation.header else interpretation.changing("Edit the header", header=header)
