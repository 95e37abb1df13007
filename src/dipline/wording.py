"""Counts and lists of names, as messages spell them."""

from collections.abc import Sequence

_LONGEST_NAME = 60


def counted(count: int, noun: str) -> str:
    """A number of things, for a noun whose plural ends in s.

    >>> counted(1, "row"), counted(1404, "row")
    ('1 row', '1,404 rows')
    """
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def first_few(items: Sequence[object], most: int = 5) -> str:
    """The first items, and how many more there are. A very long one is cut short.

    >>> first_few(["BH1", "BH2", "BH3", "BH4"], most=2)
    'BH1, BH2 and 2 more'
    """
    listed = ", ".join(str(item)[:_LONGEST_NAME] for item in items[:most])
    return listed if len(items) <= most else f"{listed} and {len(items) - most:,} more"
