"""What was exported, and what the reader of the file must know."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dipline.formats.tables.layouts.layout_input import Geometries, LayoutInput, north_of_picks
from dipline.geometry.orientation import AS_LOGGED, AzimuthNorth, north_name
from dipline.picks import Picks
from dipline.wording import counted, first_few

_MOST_HOLES_NAMED = 100


@dataclass(frozen=True)
class ExportSummary:
    """`flags` counts the picks with each flag. `north` is None where no dip is a true one, or the holes differ in it.

    `remarks` are further sentences, and `paths` the files that were written.
    """

    written: int
    left_out: int
    flagged: int
    flags: Mapping[str, int]
    north: AzimuthNorth | None
    remarks: tuple[str, ...] = ()
    paths: tuple[Path, ...] = ()

    @classmethod
    def of(cls, picks: Picks, geometry: Geometries) -> "ExportSummary":
        north = north_of_picks(picks, geometry) if picks.has("true") else None
        return cls(len(picks), 0, int((picks.flag != "").sum()), flag_counts(picks.flag), north)

    @classmethod
    def of_holes(
        cls, holes: Sequence[LayoutInput], left_out: int, remarks: Sequence[str], paths: Sequence[Path]
    ) -> "ExportSummary":
        flags = [flag for hole in holes for flag in hole.picks.flag.tolist() if flag]
        norths = {hole.north for hole in holes if hole.picks.has("true")}
        north = next(iter(norths)) if len(norths) == 1 else None
        remarks = (*_pooling_remarks(holes), *remarks) if len(holes) > 1 else tuple(remarks)
        written = sum(len(hole.picks) for hole in holes)
        return cls(written, left_out, len(flags), flag_counts(flags), north, remarks, tuple(paths))

    def __repr__(self) -> str:
        return " ".join([f"{counted(self.written, 'pick')} written.", *self.notes])

    @property
    def sentence(self) -> str:
        """Such as "12 picks written to a.csv", with no full stop, which would seem part of the name."""
        first, *others = self.paths
        beside = f", with {first_few([path.name for path in others])}" if others else ""
        return f"{counted(self.written, 'pick')} written to {first}{beside}"

    @property
    def notes(self) -> list[str]:
        """Sentences on what the reader of the table must know."""
        notes = []
        if self.left_out:
            notes.append(f"Left out {counted(self.left_out, 'pick')} with no true dip.")
        if self.flagged:
            notes.append(f"{counted(self.flagged, 'pick')} flagged: {listed_flags(self.flags)}.")
        if self.north == AS_LOGGED:
            notes.append("Azimuths are as logged: which north they count from is not known.")
        elif self.north in ("grid", "magnetic"):
            notes.append(f"Azimuths count from {north_name(self.north)}.")
        return [*notes, *self.remarks]


def flag_counts(flags_of_picks: Iterable[str]) -> dict[str, int]:
    """How many picks have each flag, the commonest first."""
    counts = Counter(flag for flags in flags_of_picks if flags for flag in flags.split("; "))
    return dict(counts.most_common())


def listed_flags(flags: Mapping[str, int]) -> str:
    return ", ".join(f"{flag} ({count:,})" for flag, count in flags.items())


def hole_names(holes: Iterable[LayoutInput]) -> str:
    return first_few([hole.well.name for hole in holes], _MOST_HOLES_NAMED)


def holes_by(pairs: Iterable[tuple[str, LayoutInput]]) -> dict[str, str]:
    """The names of the holes that each text is paired with."""
    groups: dict[str, list[LayoutInput]] = {}
    for text, hole in pairs:
        groups.setdefault(text, []).append(hole)
    return {text: hole_names(holes) for text, holes in groups.items()}


def _pooling_remarks(holes: Sequence[LayoutInput]) -> list[str]:
    """Sentences on the holes that have no picks, and on whatever makes one hole's numbers unlike another's."""
    remarks = []
    norths = holes_by((north_name(hole.north), hole) for hole in holes if hole.picks.has("true"))
    if len(norths) > 1:
        listed = "; ".join(f"{north} in {names}" for north, names in norths.items())
        remarks.append(f"The holes' azimuths count from different norths, so do not plot them together: {listed}.")
    elif north_name(AS_LOGGED) in norths and sum(hole.picks.has("true") for hole in holes) > 1:
        remarks.append("That north may differ from hole to hole.")
    if empty := hole_names(hole for hole in holes if not len(hole.picks)):
        remarks.append(f"No picks were written for {empty}.")
    grids = holes_by((hole.well.header.grid, hole) for hole in holes if hole.well.header.grid)
    if len({grid.casefold() for grid in grids}) > 1:
        listed = "; ".join(f"{grid} in {names}" for grid, names in grids.items())
        remarks.append(f"The collars are on different grids: {listed}.")
    return remarks
