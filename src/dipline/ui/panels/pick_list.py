"""The rows of the pick table: which are listed, in what order, and their text."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Bools, Ints
from dipline.picks import Status
from dipline.plotting import colours
from dipline.ui.view_model import WellViewModel

# Title, the widest text that the column must hold, and the column of the picks to sort by.
COLUMNS = (
    ("", "0", ""),
    ("Depth", "00000.000", "depth_m"),
    ("Dip", "00.0", "apparent_dip_deg"),
    ("Azi", "000", "apparent_azimuth_deg"),
    ("Class", "", "class_name"),
    ("Conf.", "0.00 ", "confidence"),
    ("Status", "proposed", "status"),
)
CLASS_COLUMN = 4


@dataclass
class PickListing:
    """`only` is a status, an outcome, a set of ids, or None. `text` is looked for in notes and flags."""

    class_name: str | None = None
    only: Status | Outcome | frozenset[int] | None = None
    text: str = ""
    sort_column: int = 1
    descending: bool = False
    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def update(self, view_model: WellViewModel) -> None:
        rows = np.flatnonzero(self._wanted(view_model))
        if (name := COLUMNS[self.sort_column][2]) != "depth_m":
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
    return (
        colours.OUTCOME_SIGNS[Outcome(view_model.score.row_outcomes[row])],
        view_model.depth_text(picks.depth_m[row]).split()[0],
        f"{picks.apparent_dip_deg[row]:.1f}",
        f"{round(picks.apparent_azimuth_deg[row]) % 360:03d}",
        "⚠ " * bool(picks.flag[row]) + _brief(picks.class_name[row]),
        "" if np.isnan(picks.confidence[row]) else f"{picks.confidence[row]:.2f}",
        Status(picks.status[row]).label,
    )


def _brief(class_name: str) -> str:
    """The column is narrow, and "conductive" says enough."""
    return class_name.removesuffix(" fracture") or class_name
