"""Dates as files and people write them."""

import re
from datetime import date

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_TIME = re.compile(r"(?:T|[ ,]+)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|utc|[-+]\d\d:?\d\d)?$", re.IGNORECASE)
_THREE_PARTS = re.compile(r"(\w+?)(?:st|nd|rd|th)?[-/., ]+(\w+?)(?:st|nd|rd|th)?[-/., ]+(\d+)", re.ASCII)


def iso_date(text: str) -> str:
    """The date as 2026-03-31 if it can be read only one way, and otherwise the text as it is written.

    >>> iso_date("31/03/2026"), iso_date("March 3rd, 2026 14:05"), iso_date("03/04/2026"), iso_date("13-DEC-86")
    ('2026-03-31', '2026-03-03', '03/04/2026', '13-DEC-86')
    """
    text = text.strip()
    parts = _THREE_PARTS.fullmatch(_TIME.sub("", text).lower())
    if parts is None:
        return text
    first, second, third = parts.groups()
    if len(first) == 4 and first.isdigit():
        readings = {_date(first, second, third)}
    else:
        readings = {_date(third, second, first), _date(third, first, second)}
    dates = [reading for reading in readings if reading]
    return dates[0].isoformat() if len(dates) == 1 else text


def is_iso_date(text: str) -> bool:
    """Whether the text is a real date, written as 2026-03-31."""
    parts = re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", text, re.ASCII)
    return parts is not None and _date(*parts.groups()) is not None


def _date(year: str, month: str, day: str) -> date | None:
    named = [number for number, name in enumerate(_MONTHS, 1) if len(month) >= 3 and name.startswith(month)]
    try:
        return date(int(year), named[0] if named else int(month), int(day)) if len(year) == 4 else None
    except (ValueError, OverflowError):
        return None
