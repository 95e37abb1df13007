"""Picks as columns of arrays, one row a pick."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from importlib import import_module
from typing import Any, Literal, Self

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Bools, Floats, Ints, Objects
from dipline.picks.classes import guess_group

Angles = Literal["apparent", "true", "unstated"]
NO_PREDICTION = -1


class Status(IntEnum):
    PROPOSED = 0
    ACCEPTED = 1
    EDITED = 2
    MANUAL = 3
    REJECTED = 4
    THINNED = 5

    @property
    def label(self) -> str:
        return self.name.lower()


# Every column, and what it holds where nothing is known.
BLANKS: dict[str, Any] = {
    "id": 0,
    "depth_m": np.nan,
    "apparent_dip_deg": np.nan,
    "apparent_azimuth_deg": np.nan,
    "true_dip_deg": np.nan,
    "true_azimuth_deg": np.nan,
    "unstated_dip_deg": np.nan,
    "unstated_azimuth_deg": np.nan,
    "diameter_m": np.nan,
    "class_name": "",
    "group": "",
    "confidence": np.nan,
    "status": Status.MANUAL.value,
    "prediction_id": NO_PREDICTION,
    "arcs": (),
    "aperture_mm": np.nan,
    "quality": np.nan,
    "note": "",
    "flag": "",
}
_DTYPES = {name: {int: np.int64, float: np.float64}.get(type(blank), object) for name, blank in BLANKS.items()}


@dataclass(frozen=True, eq=False)
class Picks:
    """Treat the arrays as read-only: every change makes a new table. Build one with `Picks.of`.

    Angles from a table that does not say whether they are true or apparent go in the `unstated` columns,
    where they cannot be taken for either. `diameter_m` is the imaged diameter behind the apparent dip.
    `group` is "bedding", "fracture" or "". `flag` warns of a doubtful diameter or true dip.
    """

    id: Ints
    depth_m: Floats
    apparent_dip_deg: Floats
    apparent_azimuth_deg: Floats
    true_dip_deg: Floats
    true_azimuth_deg: Floats
    unstated_dip_deg: Floats
    unstated_azimuth_deg: Floats
    diameter_m: Floats
    class_name: Objects
    group: Objects
    confidence: Floats
    status: Ints
    prediction_id: Ints
    arcs: Objects
    aperture_mm: Floats
    quality: Floats
    note: Objects
    flag: Objects

    @classmethod
    def of(cls, depth_m: Any = (), **columns: Any) -> Self:
        """A table from some of its columns. A number, string or tuple of arcs stands for every row.

        Ids count from 0, and groups follow from the class names, unless they are given.
        """
        depths_m = np.atleast_1d(np.asarray(depth_m, float))
        count = len(depths_m)
        given = BLANKS | {"id": np.arange(count), "depth_m": depths_m} | columns
        made = {name: _column(name, values, count) for name, values in given.items()}
        if "class_name" in columns and "group" not in columns:
            made["group"] = _column("group", [guess_group(name) for name in made["class_name"]], count)
        return cls(**made)

    @classmethod
    def join(cls, tables: Sequence["Picks"]) -> "Picks":
        if not tables:
            return cls.of()
        return cls(**{name: np.concatenate([getattr(table, name) for table in tables]) for name in BLANKS})

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, rows: Bools | Ints | slice | list[int]) -> "Picks":
        return Picks(**{name: values[rows] for name, values in vars(self).items()})

    def changed(self, **columns: Any) -> "Picks":
        return Picks(**vars(self) | {name: _column(name, values, len(self)) for name, values in columns.items()})

    def by_depth(self) -> "Picks":
        return self[np.argsort(self.depth_m, kind="stable")]

    def to_pandas(self) -> Any:
        """A DataFrame indexed by id, with the column names of Dipline's pick table. It shares no memory with this."""
        try:
            pandas = import_module("pandas")
        except ImportError as error:
            raise DiplineError("`to_pandas` needs pandas: `pip install pandas`.") from error
        columns = vars(self) | {"status": [Status(status).label for status in self.status.tolist()]}
        return pandas.DataFrame(columns, copy=True).rename(columns={"class_name": "class"}).set_index("id")

    def angles(self, which: Angles) -> tuple[Floats, Floats]:
        """Dip and azimuth of one kind."""
        return getattr(self, f"{which}_dip_deg"), getattr(self, f"{which}_azimuth_deg")

    def has(self, which: Angles) -> bool:
        """Whether any row has a dip of this kind."""
        return bool(np.isfinite(self.angles(which)[0]).any())

    def stated_as(self, which: Literal["apparent", "true"]) -> "Picks":
        """The table once the user has said what its unstated angles are."""
        unstated = np.isfinite(self.unstated_dip_deg)
        dip_deg, azimuth_deg = np.where(unstated, self.angles("unstated"), self.angles(which))
        stated = {f"{which}_dip_deg": dip_deg, f"{which}_azimuth_deg": azimuth_deg}
        return self.changed(unstated_dip_deg=np.nan, unstated_azimuth_deg=np.nan, **stated)

    @property
    def interpreted(self) -> Bools:
        """The rows that are part of the interpretation: accepted, edited or manual."""
        return (self.status >= Status.ACCEPTED) & (self.status <= Status.MANUAL)


def _column(name: str, values: Any, count: int) -> Any:
    dtype = _DTYPES[name]
    if not isinstance(values, np.ndarray | list):
        column = np.empty(count, dtype)
        column.fill(values)
        return column
    if len(values) != count:
        raise ValueError(f"{name} has {len(values)} values for {count} picks")
    if dtype is object and isinstance(values, list):
        return np.fromiter(values, object, count)  # np.array would unpack tuples of arcs
    return np.asarray(values, dtype)
