"""The text chunk in which an exported PNG carries its depths, geometry and scale. The names here are its format."""

import json
from typing import Annotated

import msgspec
import numpy as np

from dipline.formats.las_items import Item
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.pictures.picture import Picture
from dipline.geometry.log_geometry import DepthUnit

CAPTION_KEYWORD = "Dipline"
_Finite = Annotated[float, msgspec.Meta(gt=-1e30, lt=1e30)]


class CaptionCurve(msgspec.Struct):
    name: str
    unit: str
    description: str
    values: list[float | None]


class Caption(msgspec.Struct):
    """`parameters` are a name, a unit and a value each. A grey pixel stands for `offset` plus `scale` times itself."""

    parameters: list[tuple[str, str, str]]
    name: str
    well: str
    unit: str
    rows: int
    columns: int
    offset: _Finite
    scale: _Finite
    depth_unit: DepthUnit
    top: _Finite
    step: Annotated[float, msgspec.Meta(gt=0, lt=1e30)]
    curve_depths: list[_Finite]
    curves: list[CaptionCurve]

    def __post_init__(self) -> None:
        if any(len(curve.values) != len(self.curve_depths) for curve in self.curves):
            raise ValueError("a curve does not have one value for each depth")

    def add_header(self, parsed: ParsedLog) -> None:
        """Add the well, the parameters and the curves."""
        parsed.well = self.well
        parsed.parameters[0] = [Item(*parameter) for parameter in self.parameters]
        if self.curves:
            items = [Item(curve.name, curve.unit, description=curve.description) for curve in self.curves]
            values = np.array([curve.values for curve in self.curves], float).T
            parsed.add_frame("curves", self.depth_unit, items, []).append(np.array(self.curve_depths), values, [])


def caption_of(picture: Picture, notes: list[str]) -> Caption | None:
    """The picture's caption, if it has one that still fits it."""
    if CAPTION_KEYWORD not in picture.texts:
        return None
    try:
        caption = msgspec.convert(json.loads(picture.texts[CAPTION_KEYWORD]), Caption)
    except (ValueError, RecursionError, msgspec.ValidationError):
        notes.append("The geometry that Dipline stored in this picture cannot be read, and is not used.")
        return None
    if (caption.rows, caption.columns) != (picture.rows, picture.columns):
        notes.append("The picture has been cut or resized since Dipline wrote it, so the geometry in it is not used.")
        return None
    return caption
