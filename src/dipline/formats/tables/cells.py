"""Numbers and text in single cells, read and written."""

import math
import re

from dipline.geometry.arcs import Arcs

DECIMALS = 6

_BLANKS = {"", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}
_NULLS = (-999.25, -999.0, -9999.0, -9999.25, -99999.0)
_USUAL = re.compile(r"\d{1,20}\.(?:\d{4,20}|\d\d?)", re.ASCII)  # most cells, which need none of the checks
_PLAIN = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’ \u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WITH_UNIT = re.compile(r"(.*\d) ?([A-Za-z°º%]{1,8})")
_FORMULA = re.compile(r"'*[=+\-@]")
_ARC_ANGLE = r"\d+(?:[.,]\d+)?"
_ARCS = re.compile(rf"{_ARC_ANGLE}(?:(?: ?[-–;,] ?| ){_ARC_ANGLE})*", re.ASCII)


def parse_number(cell: str) -> tuple[float, str, str] | None:
    """The value, its decimal mark and any unit after it; None for text. Blanks and nulls are NaN.

    A mark that could also part thousands, as in 1,234, is read as decimal and given as ",?" or ".?".
    """
    if _USUAL.fullmatch(cell):
        return float(cell), ".", ""
    if cell.lower() in _BLANKS:
        return math.nan, "", ""
    if len(cell) > 60:
        return None
    text, unit = cell.replace("−", "-"), ""
    if not text[-1].isdigit() and (with_unit := _WITH_UNIT.fullmatch(text)):
        text, unit = with_unit.groups()
    doubt = "?" if _EITHER_WAY.fullmatch(text) else ""
    if not _PLAIN.fullmatch(text):
        if not (grouped := _GROUPED.fullmatch(text)):
            return None
        text = text.replace(grouped[1], "")
    value = float(text.replace(",", "."))
    if not math.isfinite(value):
        return None
    if is_null(value):
        return math.nan, "", ""
    return value, ("," if "," in text else "." if "." in text else "") + doubt, unit


def is_null(value: float) -> bool:
    """Nulls that have been through float32 are slightly off."""
    return value < -998 and any(abs(value - null) < 0.01 for null in _NULLS)


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or holds one of the words or numbers that stand for nothing."""
    parsed = parse_number(cell)
    return parsed is not None and math.isnan(parsed[0])


def number_text(value: float, null: str = "", decimals: int = DECIMALS) -> str:
    return f"{value:z.{decimals}f}" if math.isfinite(value) else null


def guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula, or that we would read as a blank, gets an apostrophe first."""
    text = text.strip()
    return f"'{text}" if _needs_guard(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bool(_FORMULA.match(text)) or (bool(bare) and is_blank(bare))


def parse_arcs(cell: str) -> Arcs | None:
    """Arcs from a chain of angles such as 99.0-309.0-330.0-20.0, or None if it is not one."""
    if is_blank(cell):
        return ()
    angles = [float(angle.replace(",", ".")) for angle in re.findall(_ARC_ANGLE, cell)] if _ARCS.fullmatch(cell) else []
    if not angles or len(angles) % 2 or max(angles) > 360:
        return None
    arcs = tuple(zip(angles[::2], angles[1::2], strict=True))
    return () if any((end - start) % 360 == 0 for start, end in arcs) else arcs


def arcs_text(arcs: Arcs) -> str:
    return "-".join(number_text(angle, decimals=4) for arc in arcs for angle in arc)
