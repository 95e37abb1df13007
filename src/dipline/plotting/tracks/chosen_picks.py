"""Which picks a track shows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools
from dipline.layout.settings import setting
from dipline.picks import Angles, Picks
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.painter import TrackPainter
from dipline.structure import set_members
from dipline.structure.counting import names_of_class

_GROUPS = {"": "all", "bedding": "bedding", "fracture": "fractures"}
_DIPS = {"true": "true, where the log is oriented", "apparent": "apparent"}


@dataclass(frozen=True)
class ChosenPicksPainter(TrackPainter):
    """A track of the picks that are of the `group`, of one of the `classes` and in the set, where each is given."""

    group: str = setting("Group", "", choices=_GROUPS)
    classes: tuple[str, ...] = setting("Classes", (), names="class", empty="all")
    set_name: str = setting("Set", "", names="set", empty="all")

    def chosen(self, picks: Picks, well: WellSnapshot) -> Bools:
        """Which of some picks the track shows. In a blind interval those are only the interpreter's own."""
        chosen = picks.standing
        if len(well.placed.hidden_m):
            chosen &= picks.unaided | ~intervals.contains(well.placed.hidden_m, picks.depth_m)
        if self.group:
            chosen &= picks.group == self.group
        if self.classes:
            chosen &= np.isin(picks.class_name, self._class_names(well))
        if self.set_name:
            sets = well.interpretation.sets
            numbers = [number for number, each in enumerate(sets) if each.name == self.set_name]
            chosen &= np.isin(set_members(picks, sets), numbers)
        return chosen

    @property
    def choice_text(self) -> str:
        """The choice in a few words, or "" if it is of all picks."""
        if self.set_name or self.classes:
            return ", ".join(filter(None, [self.set_name, *self.classes]))
        return _GROUPS[self.group] if self.group else ""

    def lacks(self, well: WellSnapshot) -> str:
        if self.set_name and all(each.name != self.set_name for each in well.interpretation.sets):
            return f"The well has no set '{self.set_name}'"
        if self.classes and not self._class_names(well):
            return f"The well has no class '{self.classes[0]}'"
        return ""

    def _class_names(self, well: WellSnapshot) -> list[str]:
        """The chosen classes as this well calls them. A standard class answers to its standard names too."""
        interpretation = well.interpretation
        names = {own for name in self.classes for own in names_of_class(name, interpretation.classes)}
        return sorted({image.class_name(name) for image in interpretation.images for name in names})


@dataclass(frozen=True)
class DipsPainter(ChosenPicksPainter):
    """A track that gives dips. True and apparent ones never share it."""

    dips: Literal["true", "apparent"] = setting("Dips", "true", choices=_DIPS)

    def angles(self, well: WellSnapshot) -> Angles:
        return self.dips if well.shows_true_dips else "apparent"


def picks_between(well: WellSnapshot, top_m: float, bottom_m: float) -> Picks:
    """The well's rows from one depth down to, but not at, another."""
    first, stop = well.rows.depth_m.searchsorted((top_m, bottom_m))
    return well.rows[first:stop]
