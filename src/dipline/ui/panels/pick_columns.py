"""The columns that the pick table can show, and which of them the user has chosen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Ints
from dipline.picks import Status
from dipline.plotting import colours
from dipline.structure.sets import set_members
from dipline.ui.settings import settings
from dipline.ui.view_model import WellViewModel
from dipline.units import in_unit

_USUAL_CHOICE = "Apparent angles,True angles,Class,Confidence,Status"


@dataclass(frozen=True)
class PickColumn:
    """`name` is a column of `Picks`, or "outcome" or "set". `choice` is its entry in the menu of columns, or "".

    `heading` stands over `title`, and spans the neighbours that share it. `widest_text` sets the width.
    """

    name: str
    choice: str
    heading: str
    title: str
    widest_text: str
    text: Callable[[Any], str]
    is_typed: bool = False
    is_words: bool = False

    def values(self, view_model: WellViewModel, rows: Ints) -> np.ndarray[Any, Any]:
        """What the column holds for some rows of the session, with depths in the log's unit."""
        session = view_model.session
        if self.name == "outcome":
            return view_model.score.row_outcomes[rows]
        if self.name == "set":
            sets = session.interpretation.sets
            # NO_SET picks the last name.
            names = np.array([*(each.name for each in sets), ""], object)
            return names[set_members(session.rows.take(rows), sets)]
        values = getattr(session.rows, self.name)[rows]
        return values * in_unit(1, session.geometry.depth_unit) if self.name == "depth_m" else values

    def texts(self, view_model: WellViewModel, rows: Ints) -> list[str]:
        return list(map(self.text, self.values(view_model, rows).tolist()))


def _number(layout: str) -> Callable[[float], str]:
    return lambda value: "" if math.isnan(value) else format(value, layout)


def _azimuth(azimuth_deg: float) -> str:
    return "" if math.isnan(azimuth_deg) else f"{round(azimuth_deg) % 360:03d}"


def _brief(class_name: str) -> str:
    """The name without "fracture", since the column is narrow."""
    return class_name.removesuffix(" fracture") or class_name


_SIGNS = [colours.OUTCOME_SIGNS[outcome] for outcome in Outcome]
_STATUS_LABELS = [status.label for status in Status]
OUTCOME = PickColumn("outcome", "", "", "", "0", _SIGNS.__getitem__)
DEPTH = PickColumn("depth_m", "", "", "Depth", "", _number(".3f"), is_typed=True)
CLASS = PickColumn("class_name", "Class", "", "Class", "bedding", _brief, is_words=True)
NOTE = PickColumn("note", "Note", "", "Note", "a few words", str, is_typed=True, is_words=True)
COLUMNS = (
    OUTCOME,
    DEPTH,
    PickColumn("apparent_dip_deg", "Apparent angles", "Apparent", "dip", "00.0", _number(".1f"), is_typed=True),
    PickColumn("apparent_azimuth_deg", "Apparent angles", "Apparent", "azi", "000", _azimuth, is_typed=True),
    PickColumn("true_dip_deg", "True angles", "True", "dip", "00.0", _number(".1f"), is_typed=True),
    PickColumn("true_azimuth_deg", "True angles", "True", "azi", "000", _azimuth, is_typed=True),
    CLASS,
    PickColumn("set", "Set", "", "Set", "Set 00", str, is_words=True),
    PickColumn("aperture_mm", "Aperture", "Aper.", "mm", "000.0", _number(".3g"), is_typed=True),
    PickColumn("quality", "Quality", "", "Qual.", "Qual.", _number(".2f"), is_typed=True),
    PickColumn("confidence", "Confidence", "", "Conf.", "0.00", _number(".2f")),
    PickColumn("status", "Status", "", "Status", "proposed", _STATUS_LABELS.__getitem__, is_words=True),
    NOTE,
)
CHOICES = tuple(dict.fromkeys(column.choice for column in COLUMNS if column.choice))


def chosen_columns() -> list[str]:
    """The entries of CHOICES that are ticked. They hold for every project."""
    return str(settings().value("pick_columns", _USUAL_CHOICE)).split(",")


def choose_columns(choices: Sequence[str]) -> None:
    settings().setValue("pick_columns", ",".join(choices))
