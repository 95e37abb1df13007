"""The rows of the pick table: which are listed, in what order, and their text."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Bools, Ints
from dipline.picks import Status
from dipline.plotting import colours
from dipline.ui.view_model import WellViewModel


class PickColumn(NamedTuple):
    """`widest_text` sets the column's width. `sorts_by` names a column of the picks, or is "" for the outcome."""

    title: str
    widest_text: str
    sorts_by: str


COLUMNS = (
    PickColumn("", "0", ""),
    PickColumn("Depth", "00000.000", "depth_m"),
    PickColumn("dip", "00.0", "apparent_dip_deg"),
    PickColumn("azi", "000", "apparent_azimuth_deg"),
    PickColumn("Class", "", "class_name"),
    PickColumn("Conf.", "0.00 ", "confidence"),
    PickColumn("Status", "proposed", "status"),
)
OUTCOME_COLUMN, DEPTH_COLUMN, DIP_COLUMN, AZIMUTH_COLUMN, CLASS_COLUMN, CONFIDENCE_COLUMN, STATUS_COLUMN = range(7)


@dataclass
class PickListing:
    """`only` is a status, an outcome, a set of ids, or None. `text` is looked for in notes and flags."""

    class_name: str | None = None
    only: Status | Outcome | frozenset[int] | None = None
    text: str = ""
    sort_column: int = DEPTH_COLUMN
    descending: bool = False
    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def update(self, view_model: WellViewModel) -> None:
        rows = np.flatnonzero(self._wanted(view_model))
        if self.sort_column != DEPTH_COLUMN:
            name = COLUMNS[self.sort_column].sorts_by
            keys: Any = getattr(view_model.session.rows, name) if name else view_model.score.row_outcomes
            rows = rows[np.argsort(keys[rows], kind="stable")]
        self.rows = rows[::-1] if self.descending else rows

    def _wanted(self, view_model: WellViewModel) -> Bools:
        picks = view_model.session.rows
        if isinstance(self.only, Status):
            wanted = picks.status == self.only
        elif isinstance(self.only, Outcome):
            wanted = view_model.score.row_outcomes == self.only
        elif self.only is not None:
            wanted = np.isin(picks.id, list(self.only))
        else:
            wanted = view_model.drawn
        if self.class_name is not None:
            wanted = wanted & (picks.class_name == self.class_name)
        if text := self.text.casefold():
            written = np.flatnonzero(wanted & ((picks.note != "") | (picks.flag != "")))
            wanted = np.zeros(len(picks), bool)
            wanted[written] = [text in f"{picks.note[row]}\n{picks.flag[row]}".casefold() for row in written]
        return wanted


def cell_texts(view_model: WellViewModel, row: int) -> tuple[str, ...]:
    picks = view_model.session.rows
    class_text = _brief(picks.class_name[row])
    if picks.flag[row]:
        class_text = f"⚠ {class_text}"
    return (
        colours.OUTCOME_SIGNS[Outcome(view_model.score.row_outcomes[row])],
        view_model.depth_number(picks.depth_m[row]),
        f"{picks.apparent_dip_deg[row]:.1f}",
        f"{round(picks.apparent_azimuth_deg[row]) % 360:03d}",
        class_text,
        "" if np.isnan(picks.confidence[row]) else f"{picks.confidence[row]:.2f}",
        Status(picks.status[row]).label,
    )


def _brief(class_name: str) -> str:
    """The name without "fracture", since the column is narrow."""
    return class_name.removesuffix(" fracture") or class_name
