"""Picks as columns of arrays, one row a pick."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any, ClassVar, Literal, NamedTuple, Self, get_args, overload

import numpy as np

from dipline.arguments import refuse_value
from dipline.errors import ArgumentError, DiplineError
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Bools, Floats, Ints, Objects
from dipline.picks.attributes import LoggedCodes, codes_from, with_codes
from dipline.picks.classes import guess_group
from dipline.picks.columns import ColumnTable, Rows
from dipline.picks.status import Origin, Status, is_interpreted, is_standing
from dipline.text_table import UNDEFINED, aligned, number_cell
from dipline.wording import counted

Angles = Literal["apparent", "true", "unstated"]
NO_PREDICTION = -1
_PRINTED_AT_EACH_END = 4


class Pick(NamedTuple):
    """One row of `Picks`, as plain values."""

    id: int
    depth_m: float
    apparent_dip_deg: float
    apparent_azimuth_deg: float
    true_dip_deg: float
    true_azimuth_deg: float
    unstated_dip_deg: float
    unstated_azimuth_deg: float
    diameter_m: float
    class_name: str
    group: str
    confidence: float
    status: Status
    prediction_id: int
    arcs: Arcs
    aperture_mm: float
    quality: float
    note: str
    flag: str
    image: str
    origin: Origin
    aperture_source: str
    electrical_aperture_mm: float
    electrical_basis: str
    attributes: LoggedCodes

    def __repr__(self) -> str:
        """The fields that hold anything."""
        shown = []
        for name, value in self._asdict().items():
            if isinstance(value, Status | Origin):
                if value is not Origin.UNKNOWN:
                    shown.append(f"{name}={value.name}")
            elif isinstance(value, float):
                if not math.isnan(value):
                    shown.append(f"{name}={round(value, 4)}")
            elif name == "id" or value != Picks.BLANKS[name]:
                shown.append(f"{name}={value!r}")
        return f"Pick({', '.join(shown)})"


@dataclass(frozen=True, eq=False)
class Picks(ColumnTable):
    """Planes as columns of NumPy arrays, with NaN for what is unknown. Build one with `Picks.of`.

    A mask, a slice or a list of rows gives another `Picks`, and a row number gives one `Pick`.
    Depths and diameters are in metres and angles in degrees. An azimuth is the direction of dip.
    Treat the arrays as read-only: every change makes a new table.

    Angles from a table that does not say whether they are true or apparent go in the `unstated` columns,
    where they cannot be taken for either. `diameter_m` is the imaged diameter behind the apparent dip.
    `group` is "bedding", "fracture" or "". `flag` warns of a doubtful diameter or true dip.
    `image` names the image that a project's pick was made on.
    `aperture_mm` is the true width across the plane. `aperture_source` is "measured", "dragged" or "unresolved", or ""
    for a width that was typed or read. `electrical_basis` lists the constants behind `electrical_aperture_mm`.
    `attributes` holds what was logged of each, as (list name, code) pairs; `attribute` gives one list's codes.

    >>> picks = Picks.of([10.0, 12.5], true_dip_deg=[20, 65], true_azimuth_deg=[90, 180], class_name="fault")
    >>> picks
    2 picks, as dip/azimuth
    depth_m      true  class  status
    10.000   20.0/090  fault  manual
    12.500   65.0/180  fault  manual
    >>> picks[picks.true_dip_deg > 45][0].depth_m
    12.5
    """

    BLANKS: ClassVar = {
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
        "image": "",
        "origin": Origin.UNKNOWN.value,
        "aperture_source": "",
        "electrical_aperture_mm": np.nan,
        "electrical_basis": "",
        "attributes": (),
    }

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
    image: Objects
    origin: Ints
    aperture_source: Objects
    electrical_aperture_mm: Floats
    electrical_basis: Objects
    attributes: Objects

    @classmethod
    def of(cls, depth_m: Any = (), **columns: Any) -> Self:
        """A table from some of its columns. A number, string or tuple of arcs stands for every row.

        Ids count from 0, and groups follow from the class names, unless they are given.

        >>> Picks.of(10.0, apparent_dip_deg=30, apparent_azimuth_deg=90)[0]
        Pick(id=0, depth_m=10.0, apparent_dip_deg=30.0, apparent_azimuth_deg=90.0, status=MANUAL)
        """
        try:
            depths_m = np.atleast_1d(np.asarray(depth_m, float))
        except (TypeError, ValueError):
            refuse_value("depth_m", depth_m, "numbers")
        if depths_m.ndim > 1:
            refuse_value("depth_m", depth_m, "one number for each pick")
        count = len(depths_m)
        picks = cls.from_columns(count, {"id": np.arange(count), "depth_m": depths_m} | columns)
        if "class_name" in columns and "group" not in columns:
            return picks.changed(group=[guess_group(name) for name in picks.class_name])
        return picks

    @overload
    def __getitem__(self, rows: int | np.integer[Any]) -> Pick: ...

    @overload
    def __getitem__(self, rows: Rows) -> "Picks": ...

    def __getitem__(self, rows: int | np.integer[Any] | Rows) -> "Pick | Picks":
        if isinstance(rows, str):
            raise ArgumentError("Brackets choose rows of picks. A column is an attribute, such as picks.depth_m.")
        if not isinstance(rows, int | np.integer):
            return self.take(rows)
        if not -len(self) <= rows < len(self):
            raise IndexError(f"There is no row {rows} among {len(self):,} picks.")
        row: dict[str, Any] = {name: values.item(rows) for name, values in vars(self).items()}
        row["status"], row["origin"] = Status(row["status"]), Origin(row["origin"])
        return Pick(**row)

    def __iter__(self) -> Iterator[Pick]:
        return (self[row] for row in range(len(self)))

    def __repr__(self) -> str:
        """A short table: the first and last rows, under the columns that hold anything."""
        count = len(self)
        title = counted(count, "pick")
        if not count:
            return title
        shortened = count > 2 * _PRINTED_AT_EACH_END
        shown = self.take(np.r_[:_PRINTED_AT_EACH_END, -_PRINTED_AT_EACH_END:0]) if shortened else self
        columns = {"depth_m": [f"{depth_m:.3f}" for depth_m in shown.depth_m]}
        for kind in filter(self.has, get_args(Angles)):
            columns[kind] = list(map(_plane_text, *shown.angles(kind)))
        columns["class"] = shown.class_name.tolist()
        if np.isfinite(self.confidence).any():
            columns["confidence"] = [number_cell("{:.2f}", confidence) for confidence in shown.confidence]
        columns["status"] = [Status(status).label for status in shown.status]
        rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
        if shortened:
            rows.insert(1 + _PRINTED_AT_EACH_END, ["..."] * len(columns))
        return f"{title}, as dip/azimuth\n{aligned(rows)}"

    def by_depth(self) -> "Picks":
        """The rows from the shallowest down. Those at one depth keep their order."""
        return self[np.argsort(self.depth_m, kind="stable")]

    def to_pandas(self) -> Any:
        """A DataFrame indexed by id, with the column names of Dipline's pick table. It shares no memory with this."""
        try:
            pandas = import_module("pandas")
        except ImportError as error:
            raise DiplineError("`to_pandas` needs pandas: `pip install pandas`.") from error
        columns = dict(vars(self))
        columns["image"] = list(map(str, self.image))
        columns["status"] = [Status(status).label for status in self.status.tolist()]
        columns["origin"] = [Origin(origin).label for origin in self.origin.tolist()]
        del columns["attributes"]
        columns |= {name: self.attribute(name) for name in self.attribute_names if name not in columns}
        return pandas.DataFrame(columns, copy=True).rename(columns={"class_name": "class"}).set_index("id")

    def attribute(self, name: str) -> Objects:
        """Each pick's code from one attribute list, or "".

        >>> picks = Picks.of([10.0, 12.5]).with_attribute("infill", ["clay", ""])
        >>> picks.attribute("infill").tolist(), picks.attribute_names
        (['clay', ''], ('infill',))
        """
        return codes_from(self.attributes, name)

    @property
    def attribute_names(self) -> tuple[str, ...]:
        """The names of the attribute lists from which any pick has a code, in alphabetical order."""
        return tuple(sorted({name for pairs in set(self.attributes.tolist()) for name, _ in pairs}))

    def with_attribute(self, name: str, codes: Any) -> "Picks":
        """The picks with codes from one attribute list: one for each pick, or one for all. "" takes a code away."""
        codes = self._column("note", codes, len(self))  # any column of text would do
        rows = list(zip(self.attributes.tolist(), codes.tolist(), strict=True))
        changed = {(pairs, code): with_codes(pairs, {name: code}) for pairs, code in set(rows)}
        return self.changed(attributes=list(map(changed.__getitem__, rows)))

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
    def standing(self) -> Bools:
        """The rows that have not been rejected or thinned out."""
        return is_standing(self.status)

    @property
    def interpreted(self) -> Bools:
        """The rows that are part of the interpretation: accepted, edited or manual."""
        return is_interpreted(self.status)

    @property
    def unaided(self) -> Bools:
        """The rows that owe nothing to a model."""
        return (self.origin > Origin.CORRECTED.value) & (self.origin != Origin.MODEL_AIDED.value)


def _plane_text(dip_deg: float, azimuth_deg: float) -> str:
    return f"{dip_deg:.1f}/{round(azimuth_deg) % 360:03d}" if np.isfinite(dip_deg + azimuth_deg) else UNDEFINED
