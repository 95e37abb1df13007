"""Describing one fracture after another from the attribute lists, with one key for each list."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dipline.geometry.arrays import Bools
from dipline.picks import Picks
from dipline.picks.attributes import AttributeList, AttributeValue, LoggedCodes
from dipline.session.review import Review

KEYS_PER_PAGE = 9
"""A longer list is shown nine values at a time, on the keys 1 to 9."""
CLASS_LINE = -1
"""The line above the first list, on which the keys give classes."""


class _Step(NamedTuple):
    """Where a key was pressed, and how far the project's history had come before it."""

    ids: tuple[int, ...]
    line: int
    position: int


@dataclass
class Describer:
    """`line` is the list that the next key chooses from, and `page` which nine of its values are on the keys."""

    review: Review
    line: int = 0
    page: int = 0

    def __post_init__(self) -> None:
        self._session = self.review.session
        self._ids: tuple[int, ...] = ()
        self._keyed: set[str] = set()
        """The lists that have been chosen from since these picks were selected."""
        self._steps: list[_Step] = []

    @property
    def lists(self) -> tuple[AttributeList, ...]:
        return self._session.interpretation.attribute_lists

    @property
    def last_codes(self) -> LoggedCodes:
        """The description of the latest other pick that was given one, or else of the nearest above that has one."""
        rows = self._session.rows
        for step in reversed(self._steps):
            if step.ids != self._ids:
                codes = rows.attributes[rows.id == step.ids[-1]]
                if len(codes) and codes[0]:
                    last: LoggedCodes = codes[0]
                    return last
        first_row = min(np.flatnonzero(self._session.selected_rows)[:1], default=0)
        above = rows.attributes[:first_row][rows.standing[:first_row]]
        return next(filter(None, above[::-1]), ())

    def choices(self, line: int) -> tuple[AttributeValue, ...]:
        """The values of a list that the keys 1 to 9 give now."""
        first = KEYS_PER_PAGE * self.page if line == self.line else 0
        return self.lists[line].values[first : first + KEYS_PER_PAGE]

    def fractures(self) -> Bools:
        """The rows that come up to be described: all that stand, but for the beds."""
        return self._session.standing & (self._session.rows.group != "bedding")

    def undescribed(self) -> Bools:
        rows = self.fractures()
        rows[rows] = ~self._session.rows.attributes[rows].astype(bool)
        return rows

    def follow(self) -> None:
        """Take in a change to the session. Another selection starts at the first list, or where undo has led."""
        ids = tuple(self._session.selected.tolist())
        if ids != self._ids:
            self._ids, self._keyed = ids, set()
            self.go_to(0)
        while self._steps and self._steps[-1].position >= self._session.document.project.position:
            undone = self._steps.pop()
            if undone.ids == ids:
                self.go_to(undone.line)
        if self.line >= len(self.lists) or (self.page and not self.choices(self.line)):
            self.go_to(0)

    def go_to(self, line: int) -> None:
        self.line, self.page = max(min(line, len(self.lists) - 1), CLASS_LINE), 0

    def turn_page(self) -> None:
        """Put the next nine values of the list on the keys, or after the last of them the first again."""
        if self.line != CLASS_LINE:
            self.page += 1
            if not self.choices(self.line):
                self.page = 0

    def give(self, line: int, code: str) -> bool:
        """Give the selection a code from one list, or with "" none, and go to the next. True if that was the last."""
        name = self.lists[line].name
        self._describe(line, {name: code})
        self._keyed.add(name)
        self.go_to(line + 1)
        return line == len(self.lists) - 1

    def repeat_last(self) -> bool:
        """Give the selection the last description, but for the lists just chosen from. False if there is none."""
        last = dict(self.last_codes)
        if last:
            self._describe(self.line, {name: code for name, code in last.items() if name not in self._keyed})
        return bool(last)

    def step(self, by: int, from_m: float) -> bool:
        """Select the next or previous fracture. False, and nothing is selected, if there is none.

        With nothing selected, it is the first from `from_m` down that has no description, or else any that has none.
        """
        session = self._session
        selected = np.flatnonzero(session.selected_rows)
        if len(selected):
            rows = np.flatnonzero(self.fractures())
            rows = rows[rows > selected[-1]] if by > 0 else rows[rows < selected[0]][::-1]
        else:
            rows = np.flatnonzero(self.undescribed())
            rows = np.roll(rows, -int((session.rows.depth_m[rows] < from_m).sum()))
        if len(rows) or by > 0:
            session.select(session.rows.id[rows[:1]])
        return bool(len(rows))

    def _describe(self, line: int, codes: dict[str, str]) -> None:
        position = self._session.document.project.position
        self.review.describe(self._session.selection, codes)
        if self._session.document.project.position > position:
            self._steps.append(_Step(self._ids, line, position))


def shared_codes(picks: Picks) -> dict[str, str]:
    """By list, the codes that all these picks have."""
    distinct = [set(pairs) for pairs in set(picks.attributes.tolist())]
    return dict(set.intersection(*distinct)) if distinct else {}
