"""The columns that the pick table can show, and which of them the user has chosen."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.orientation import BetaFrom
from dipline.picks import Picks, Status
from dipline.picks.attributes import AttributeList, codes_from
from dipline.plotting import colours
from dipline.session.session import Session
from dipline.structure import structure_table
from dipline.ui.settings import settings
from dipline.ui.view_model import WellViewModel
from dipline.units import in_unit

_USUAL_CHOICE = "Apparent angles,True angles,Class,Confidence,Status"
ATTRIBUTES = "Attributes"
_UNTILTED = "Untilted (structure removed)"
_NARROWEST_ATTRIBUTE_DIGITS = 4
_WIDEST_CODE_LETTERS = 10


@dataclass(frozen=True)
class PickColumn:
    """`name` is a column of `Picks`, a key of _WORKED_OUT, "outcome", or an attribute list's name.

    `choice` is its entry in the menu of columns, or "".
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
        if self.choice == ATTRIBUTES:
            return codes_from(session.rows.attributes[rows], self.name)
        if self.name in _WORKED_OUT:
            return _WORKED_OUT[self.name](session, session.rows.take(rows))
        values = getattr(session.rows, self.name)[rows]
        return values * in_unit(1, session.geometry.depth_unit) if self.name == "depth_m" else values

    def texts(self, view_model: WellViewModel, rows: Ints) -> list[str]:
        return list(map(self.text, self.values(view_model, rows).tolist()))


def beta_deg(session: Session, picks: Picks) -> Floats:
    """Beta of some of the session's rows, from the line that the user has chosen."""
    own, geometry_by_image = session.placed.on_own_images(picks), session.document.project.geometry_by_image
    return structure_table.beta_on_own_images(own, session.geometry, geometry_by_image, chosen_beta_from())


def _removed_deg(session: Session, picks: Picks) -> tuple[Floats, Floats]:
    return structure_table.with_structure_removed_deg(picks, session.interpretation.zones)


_WORKED_OUT: dict[str, Callable[[Session, Picks], np.ndarray[Any, Any]]] = {
    "set": lambda session, picks: structure_table.set_names(picks, session.interpretation.sets),
    "alpha_deg": lambda _, picks: structure_table.alpha_deg(picks),
    "beta_deg": beta_deg,
    "removed_dip_deg": lambda session, picks: _removed_deg(session, picks)[0],
    "removed_azimuth_deg": lambda session, picks: _removed_deg(session, picks)[1],
}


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
BETA = PickColumn("beta_deg", "Alpha and beta", "", "bottom", "bottom", _azimuth)
COLUMNS = (
    OUTCOME,
    DEPTH,
    PickColumn("apparent_dip_deg", "Apparent angles", "Apparent", "dip", "00.0", _number(".1f"), is_typed=True),
    PickColumn("apparent_azimuth_deg", "Apparent angles", "Apparent", "azi", "000", _azimuth, is_typed=True),
    PickColumn("true_dip_deg", "True angles", "True", "dip", "00.0", _number(".1f"), is_typed=True),
    PickColumn("true_azimuth_deg", "True angles", "True", "azi", "000", _azimuth, is_typed=True),
    PickColumn("removed_dip_deg", _UNTILTED, "Untilted", "dip", "00.0", _number(".1f")),
    PickColumn("removed_azimuth_deg", _UNTILTED, "Untilted", "azi", "000", _azimuth),
    PickColumn("alpha_deg", "Alpha and beta", "", "α", "00.0", _number(".1f")),
    BETA,
    CLASS,
    PickColumn("set", "Set", "", "Set", "Set 00", str, is_words=True),
    PickColumn("aperture_mm", "Aperture", "Aper.", "mm", "000.0", _number(".3g"), is_typed=True),
    PickColumn("quality", "Quality", "", "Qual.", "Qual.", _number(".2f"), is_typed=True),
    PickColumn("confidence", "Confidence", "", "Conf.", "0.00", _number(".2f")),
    PickColumn("status", "Status", "", "Status", "proposed", _STATUS_LABELS.__getitem__, is_words=True),
    NOTE,
)
CHOICES = (*dict.fromkeys(column.choice for column in COLUMNS if column.choice), ATTRIBUTES)


def attribute_column(listed: AttributeList) -> PickColumn:
    """It need only be as wide as the list's codes, and the start of its name."""
    widest_code = max((value.code for value in listed.values), key=len, default="")[:_WIDEST_CODE_LETTERS]
    widest_text = max(widest_code, "0" * _NARROWEST_ATTRIBUTE_DIGITS, key=len)
    return PickColumn(listed.name, ATTRIBUTES, "Attributes", listed.name, widest_text, str, is_words=True)


def chosen_columns() -> list[str]:
    """The entries of CHOICES that are ticked. They hold for every project."""
    return str(settings().value("pick_columns", _USUAL_CHOICE)).split(",")


def choose_columns(choices: Sequence[str]) -> None:
    settings().setValue("pick_columns", ",".join(choices))


@cache
def chosen_beta_from() -> BetaFrom:
    """The line from which the window counts beta, in every project."""
    return "top" if settings().value("beta_from") == "top" else structure_table.USUAL_BETA_FROM


def choose_beta_from(line: BetaFrom) -> None:
    settings().setValue("beta_from", line)
    chosen_beta_from.cache_clear()
