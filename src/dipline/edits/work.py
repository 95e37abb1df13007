"""Everything that undo can change, and the one kind of value that changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import LogOptions
from dipline.picks import Mark, Picks
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.groupings import DipZone, FractureSet


@dataclass(frozen=True)
class Source:
    """An image of the logging run: the fingerprint of its file, and what the user said about it."""

    fingerprint: str
    options: LogOptions

    @property
    def name(self) -> str:
        return self.options.image or ""


@dataclass(frozen=True)
class Reference:
    """How an imported table is used. The table itself is kept as it came, under `table_id`."""

    table_id: int
    name: str
    shift_m: float = 0.0
    turn_deg: float = 0.0
    range_m: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Work:
    """`picks` holds the verdicts and the hand-made picks, never a bare proposal. `geometry` is the first image's."""

    geometry: LogGeometry
    images: tuple[Source, ...]
    picks: Picks = field(default_factory=Picks.of)
    marks: tuple[Mark, ...] = ()
    classes: tuple[PickClass, ...] = STANDARD_CLASSES
    references: tuple[Reference, ...] = ()
    sets: tuple[FractureSet, ...] = ()
    zones: tuple[DipZone, ...] = ()
    reviewed_m: Floats = field(default_factory=intervals.union)
    poor_m: Floats = field(default_factory=intervals.union)

    def changing(self, label: str, **parts: Any) -> "Edit":
        """The edit that replaces whole fields, other than picks and marks."""
        return Edit(label, before={name: getattr(self, name) for name in parts}, after=parts)

    def fitted(self, edit: "Edit") -> "Edit":
        """The edit with the picks that it really replaces, should it have been made from rows that are out of date."""
        replaced = np.isin(self.picks.id, np.append(edit.removed.id, edit.added.id))
        return replace(edit, removed=self.picks[np.flatnonzero(replaced)])

    def after(self, edit: "Edit") -> "Work":
        picks, marks = self.picks, self.marks
        if len(edit.removed) or len(edit.added):
            picks = Picks.join([*_without(picks, edit.removed.id), edit.added])
        if edit.marks_removed or edit.marks_added:
            marks = tuple(sorted({*marks} - {*edit.marks_removed} | {*edit.marks_added}, key=_mark_order))
        return replace(self, picks=picks, marks=marks, **edit.after)


@dataclass(frozen=True, eq=False)
class Edit:
    """Rows and fields of the work, before and after a change. It drives undo, saving, repainting and rescoring."""

    label: str
    removed: Picks = field(default_factory=Picks.of)
    added: Picks = field(default_factory=Picks.of)
    marks_removed: tuple[Mark, ...] = ()
    marks_added: tuple[Mark, ...] = ()
    before: Mapping[str, Any] = field(default_factory=dict)
    after: Mapping[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(len(self.removed) or len(self.added) or self.marks_removed or self.marks_added or self.after)

    def undone(self) -> "Edit":
        return Edit(self.label, self.added, self.removed, self.marks_added, self.marks_removed, self.after, self.before)

    def with_picks(self, other: "Edit") -> "Edit":
        """This change of fields and another's change of picks, as one step."""
        return replace(self, removed=other.removed, added=other.added)


def _without(picks: Picks, ids: Ints) -> list[Picks]:
    """In pieces, since slices cost nothing and most edits touch one row."""
    gone = np.isin(picks.id, ids)
    if not gone.any():
        return [picks]
    first, last = np.flatnonzero(gone)[[0, -1]]
    return [picks[:first], picks[first:last][~gone[first:last]], picks[last + 1 :]]


def _mark_order(mark: Mark) -> tuple[Any, ...]:
    return mark.top_m, *vars(mark).values()
