"""The rows of the pick table: which are listed, and in what order."""

from dataclasses import dataclass, field

import numpy as np

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Bools, Ints
from dipline.picks import Status
from dipline.ui.panels.pick_columns import DEPTH, PickColumn
from dipline.ui.view_model import WellViewModel


@dataclass
class PickListing:
    """`only` is a status, an outcome, a set of ids, or None. `text` is looked for in notes and flags."""

    class_name: str | None = None
    only: Status | Outcome | frozenset[int] | None = None
    text: str = ""
    sort_column: PickColumn = DEPTH
    descending: bool = False
    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def update(self, view_model: WellViewModel) -> None:
        rows = np.flatnonzero(self._wanted(view_model))
        if self.sort_column is not DEPTH:
            rows = rows[np.argsort(self.sort_column.values(view_model, rows), kind="stable")]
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
