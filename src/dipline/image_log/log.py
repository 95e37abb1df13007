"""An opened image log."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.well_header import WellHeader

HighIs = Literal["dark", "bright"]
ImageKind = Literal["electrical", "acoustic", "optical", "other"]
Values = NDArray[np.float32]
Colours = NDArray[np.uint8]

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
"""The shares of red, green and blue in a colour's brightness."""

_NEARLY_EMPTY = 1 / 8


@dataclass(frozen=True, eq=False)
class Curve:
    """An ordinary log beside the image, such as gamma ray, at rising depths."""

    name: str
    unit: str
    depth_m: Floats
    values: Floats


@dataclass(frozen=True, eq=False)
class ImageLog:
    """`values` is [rows, columns], shallowest row first, with NaN for a gap. It may be mapped from disk: read slices.

    A colour image has `colours`, [rows, columns, 3], and its brightness in `values`. The pyramids hold those arrays
    with fewer rows, keyed by how many rows each row stands for. `notes` tells the user what was done on reading.
    `high_is_known` is False where `high_is` is only a default, which neither the file, the tool nor the user gave.
    `sources` says in words where each value came from, by the field names of LogOptions; "given" is the user's word.
    `inputs` are the files that `open_log` read it from, which no export of its picks may replace.
    """

    name: str
    values: Values
    geometry: LogGeometry
    kind: ImageKind = "other"
    high_is: HighIs = "bright"
    high_is_known: bool = True
    unit: str = ""
    well: str = ""
    synthetic: bool = False
    colours: Colours | None = None
    pyramid: Mapping[int, Values] = field(default_factory=dict)
    colour_pyramid: Mapping[int, Colours] = field(default_factory=dict)
    curves: tuple[Curve, ...] = ()
    notes: tuple[str, ...] = ()
    sources: Mapping[str, str] = field(default_factory=dict)
    inputs: tuple[Path, ...] = ()
    stated_header: WellHeader = field(default_factory=WellHeader)

    @property
    def header(self) -> WellHeader:
        """What the file or the project says of the well, under the name `well`."""
        return replace(self.stated_header, well=self.well)

    @property
    def columns(self) -> int:
        return self.values.shape[1]

    def __repr__(self) -> str:
        geometry = self.geometry
        well = f" of {self.well}" if self.well else ""
        lacks = geometry.orientation.lacks
        lines = [
            f"Image log {self.name}{well}: {geometry.rows:,} rows × {self.columns} columns",
            f"{geometry.top_m:.2f} to {geometry.bottom_m:.2f} m in steps of {geometry.step_m * 1000:.4g} mm, "
            f"hole diameter {geometry.hole.diameter_m * 1000:.4g} mm, high values {self.high_is}",
            f"True dips need {lacks}." if lacks else f"Oriented to {geometry.orientation.oriented_to}",
        ]
        return "\n".join([*lines, *self.notes])


def shows_conductivity(kind: ImageKind, high_is_known: bool) -> bool:
    """Whether dark on such an image is known to mean conductive, and bright resistive."""
    return kind == "electrical" and high_is_known


def gaps_per_row(values: Values) -> NDArray[np.uint16]:
    return np.isnan(values).view(np.uint8).sum(axis=1, dtype=np.uint16)


def nearly_empty(gaps: NDArray[np.uint16], columns: int) -> Bools:
    """The rows with only a sector or so measured, as when the tool slides without turning. They show no wall."""
    return (gaps < columns) & (gaps >= columns * (1 - _NEARLY_EMPTY))
