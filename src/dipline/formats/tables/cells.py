"""The cells that only our tables have: written numbers, guarded text, and arcs."""

import math
import re

from dipline.formats.delimited import is_blank
from dipline.geometry.arcs import Arcs

DECIMALS = 6

_FORMULA = re.compile(r"'*[=+\-@]")
_ARC_ANGLE = r"\d+(?:[.,]\d+)?"
_ARCS = re.compile(rf"{_ARC_ANGLE}(?:(?: ?[-–;,] ?| ){_ARC_ANGLE})*", re.ASCII)


def number_text(value: float, null: str = "", decimals: int = DECIMALS) -> str:
    return f"{value:z.{decimals}f}" if math.isfinite(value) else null


def guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula, or that we would read as a blank, gets an apostrophe first."""
    text = text.strip()
    return f"'{text}" if _needs_guard(text) else text


def formula_guarded(text: str) -> str:
    """As `guarded`, for a column in which words such as "none" are values, and are read as they stand."""
    text = text.strip()
    return f"'{text}" if _FORMULA.match(text) else text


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
