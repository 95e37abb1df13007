"""`dipline.set_header`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dipline.session.headers import change_header
from dipline.well_header import WellHeader


def set_header(
    project: str | Path,
    *,
    collars: str | Path | None = None,
    depth_unit: str | None = None,
    coordinate_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    **fields: Any,
) -> WellHeader:
    """Change a project's header, as one edit that the window can undo, and return the header.

    The keywords are `well`, `client`, `site`, `easting_m`, `northing_m`, `elevation_m`, `grid`, `convergence_deg`,
    `datum`, `total_depth_m`, `drilled`, `logged`, `interpreted`, `tool`, `contractor`, `interpreter`, and `logo`, which
    is a picture's file. None clears one. `collars` is a collar table, whose row for this hole is taken first.
    `depth_unit`, `coordinate_unit` and `columns` supply what that table does not say.

    >>> import dipline
    >>> from dipline.cli import main
    >>> main(["pick", str(dipline.resources.EXAMPLE_LOG), "--to", "1501m", "-o", "hole.dipline"])
    0
    >>> set_header("hole.dipline", client="Quarry Ltd", elevation_m=87.2, logged="31 March 2026").logged
    '2026-03-31'
    """
    table = None if collars is None else Path(collars)
    return change_header(
        Path(project), fields, table, depth_unit=depth_unit, coordinate_unit=coordinate_unit, columns=columns
    )
