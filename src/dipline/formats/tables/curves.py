"""Ordinary logs, such as gamma ray, from a file that need not hold an image."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dipline.arguments import checked
from dipline.errors import DiplineError
from dipline.formats.delimited import looks_numeric, parse_number
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.matching import find_column
from dipline.formats.tables.sources import read_tables
from dipline.image_log import Curve
from dipline.wording import first_few


class CurveTable:
    """The curves of a LAS file, a table of text or a workbook. Each is parsed when it is asked for."""

    def __init__(
        self,
        path: Path,
        depth_unit: str | None = None,
        columns: Mapping[str, str] | None = None,
        well: str | None = None,
    ) -> None:
        self._table = table = Columns(read_tables(path), "curves", depth_unit, columns, well)
        self._depth_m = table.depths_m("depth")
        self.names = [name for name in table.unused_names() if any(map(looks_numeric, table.cells_under(name)))]
        if not self.names:
            raise DiplineError(f"{table.source} has no curve beside its depths.")

    def curve(self, wanted: str) -> Curve:
        """The curve of this name, at rising depths in metres. A cell that holds no number is a gap."""
        # A unit such as API, which no pick table has, stays part of the name.
        alike = [name for name in self.names if re.split(r" *[(\[]", name)[0].casefold() == wanted.casefold()]
        name = find_column(self.names, wanted) or (alike[0] if len(alike) == 1 else None)
        if name is None:
            listed = first_few(self.names, most=40)
            raise DiplineError(f"{self._table.source} has no curve named '{wanted}'. Its curves are: {listed}.")
        numbers = map(parse_number, self._table.cells_under(name))
        values = np.array([np.nan if number is None else number.value for number in numbers])
        rows = np.argsort(self._depth_m, kind="stable")[: np.isfinite(self._depth_m).sum()]
        return Curve(name, self._table.table.unit(name), self._depth_m[rows], values[rows])


@checked()
def read_curve(
    path: str | Path,
    name: str,
    *,
    depth_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
) -> Curve:
    """One curve of a LAS file, a table of text or a workbook. The keywords are those of `read_picks`.

    >>> _ = Path("gamma.csv").write_text("Depth (ft),GR\\n1010,85\\n1000,60\\n")
    >>> read_curve("gamma.csv", "gr").depth_m
    array([304.8  , 307.848])
    """
    return CurveTable(Path(path), depth_unit, columns, well).curve(name)
