"""A project's attribute lists while they are being edited, when each value still knows what it was."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dipline.picks.attributes import AttributeList, AttributeValue
from dipline.well import Edit, Interpretation
from dipline.well.attribute_lists import ListCode, code_counts, lost_codes, merged_lists, set_attribute_lists


@dataclass
class DraftValue:
    """`was` is what picks hold for it now, or None for a new value."""

    code: str = ""
    meaning: str = ""
    was: ListCode | None = None


@dataclass
class DraftList:
    name: str = ""
    ags_heading: str = ""
    values: list[DraftValue] = field(default_factory=list)


class ListsDraft:
    """Change `lists` freely. Nothing is checked until `edit`."""

    def __init__(self, interpretation: Interpretation) -> None:
        self._interpretation = interpretation
        self._counts = code_counts(interpretation.picks)
        own = interpretation.attribute_lists
        self.lists = _drafts(
            own, {(each.name, value.code): (each.name, value.code) for each in own for value in each.values}
        )

    def pick_count(self, value: DraftValue) -> int:
        """How many picks hold a value."""
        return self._counts[value.was] if value.was else 0

    def finished(self) -> tuple[AttributeList, ...]:
        """The lists, without the new rows that were left empty."""
        lists = []
        for each in self.lists:
            filled = [value for value in each.values if value.was or value.code or value.meaning]
            values = tuple(AttributeValue(value.code, value.meaning) for value in filled)
            lists.append(AttributeList(each.name, values, each.ags_heading))
        return tuple(lists)

    def load(self, incoming: Sequence[AttributeList]) -> None:
        """Add lists, in place of any of the same name. A value that picks hold stays in its list."""
        now = self._renamed()
        lists, renamed = merged_lists(self.finished(), incoming, (now[was] for was in self._counts if was in now))
        self.lists = _drafts(lists, {renamed[code]: was for was, code in now.items() if code in renamed})

    def lost(self) -> dict[ListCode, int]:
        """The codes that have been removed although picks hold them, with how many picks hold each."""
        return lost_codes(self._interpretation, self.finished(), self._renamed())

    def edit(self) -> Edit:
        """The edit that keeps the lists, and takes the `lost` codes from their picks. Raises DiplineError if faulty."""
        return set_attribute_lists(self._interpretation, self.finished(), self._renamed(), may_lose=True)

    def _renamed(self) -> dict[ListCode, ListCode]:
        return {value.was: (each.name, value.code) for each in self.lists for value in each.values if value.was}


def _drafts(lists: Sequence[AttributeList], was: dict[ListCode, ListCode]) -> list[DraftList]:
    drafts = []
    for each in lists:
        values = [DraftValue(value.code, value.meaning, was.get((each.name, value.code))) for value in each.values]
        drafts.append(DraftList(each.name, each.ags_heading, values))
    return drafts
