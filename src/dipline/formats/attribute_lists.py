"""What an attribute list may be called and hold, and the small TOML file in which lists are kept."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

from dipline import resources
from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.formats.delimited import split_name
from dipline.formats.tables.names import ROLES, has_role
from dipline.picks import Picks
from dipline.picks.attributes import (
    AGS_HEADINGS,
    LONGEST_MEANING,
    LONGEST_NAME,
    MOST_LISTS,
    MOST_VALUES,
    AttributeList,
    AttributeValue,
)
from dipline.toml_files import read_toml, table_in_array

GEOTECHNICAL = "geotechnical"
LISTS_SUFFIX = ".toml"

_LARGEST_BYTES = 500_000
_HEADING = "# Attribute lists for Dipline. Each value is a code and its meaning, in the order of their keys.\n"
# The columns of our pick table that are neither a column of Picks nor a role of the reader.
_OTHER_COLUMNS = (
    "set tvd oriented_to north_rule declination azimuth_offset image_sense investigation source beta_from "
    "removed_dip removed_azimuth easting northing elevation attribute_count"
)


class ListTable(msgspec.Struct, forbid_unknown_fields=True):
    """An attribute list as a TOML file has it."""

    name: str
    values: dict[str, str]
    ags_heading: str = ""


class _ListsFile(msgspec.Struct, forbid_unknown_fields=True):
    lists: list[ListTable] = msgspec.field(name="list")


def is_pick_column(name: str) -> bool:
    """Whether a column of this name is one of our pick table's, or would be read as one."""
    ours = {split_name(column).key for column in (*Picks.BLANKS, *_OTHER_COLUMNS.split())}
    return split_name(name).key in ours or has_role(name, *ROLES["picks"])


def check_attribute_lists(lists: Sequence[AttributeList]) -> None:
    """Raise DiplineError unless each list can be told from the others, and from the columns beside it in a table."""
    if len(lists) > MOST_LISTS:
        raise DiplineError(f"There are {len(lists):,} attribute lists, and the limit is {MOST_LISTS}.")
    for each in lists:
        _check_list(each)
    if twice := _repeated([each.name for each in lists]):
        raise DiplineError(f"Two lists are called '{twice}'.")
    if twice := _repeated([each.ags_heading for each in lists if each.ags_heading]):
        raise DiplineError(f"Two lists have the AGS heading {twice}, which can hold only one.")


@cache
def geotechnical_lists() -> tuple[AttributeList, ...]:
    """Roughness, planarity, infill, weathering and openness, as they come with Dipline."""
    return read_attribute_lists(resources.GEOTECHNICAL_ATTRIBUTES)


def read_attribute_lists(name_or_path: str | Path) -> tuple[AttributeList, ...]:
    """The lists in a file, or for "geotechnical" those that come with Dipline."""
    if str(name_or_path).lower() == GEOTECHNICAL:
        return geotechnical_lists()
    path = Path(name_or_path)
    if not path.is_file():
        raise DiplineError(f"There is no file {path}. The attribute lists that come with Dipline are '{GEOTECHNICAL}'.")
    try:
        tables = msgspec.convert(read_toml(path, _LARGEST_BYTES), _ListsFile).lists
        lists = tuple(map(list_from_table, tables))
        check_attribute_lists(lists)
    except (msgspec.ValidationError, DiplineError) as error:
        raise DiplineError(f"Cannot read attribute lists from {path.name}. {str(error).rstrip('.')}.") from error
    return lists


def write_attribute_lists(path: Path, lists: Sequence[AttributeList]) -> None:
    chunks = [_HEADING, *(table_in_array("list", list_table(each)) for each in lists)]
    with replacing(path) as scratch:
        scratch.write_text("\n".join(chunks), encoding="utf-8")


def list_table(attribute_list: AttributeList) -> dict[str, object]:
    """The list as the keys of a TOML table."""
    table: dict[str, object] = {"name": attribute_list.name}
    if attribute_list.ags_heading:
        table["ags_heading"] = attribute_list.ags_heading
    table["values"] = {value.code: value.meaning for value in attribute_list.values}
    return table


def list_from_table(table: ListTable) -> AttributeList:
    values = tuple(AttributeValue(code.strip(), meaning.strip()) for code, meaning in table.values.items())
    return AttributeList(table.name.strip(), values, table.ags_heading.strip().upper())


def _check_list(checked: AttributeList) -> None:
    name = checked.name
    if not split_name(name).key:
        raise DiplineError("Each list needs a name, with a letter or a digit in it.")
    _check_text(name, LONGEST_NAME)
    if is_pick_column(name):
        raise DiplineError(f"A list cannot be called '{name}': in a pick table, that name is another column's.")
    if checked.ags_heading and checked.ags_heading not in AGS_HEADINGS:
        known = ", ".join(AGS_HEADINGS)
        raise DiplineError(f"'{checked.ags_heading[:LONGEST_NAME]}' is not one of the AGS headings {known}.")
    if not 0 < len(checked.values) <= MOST_VALUES:
        raise DiplineError(f"The list '{name}' needs from 1 to {MOST_VALUES} values.")
    for value in checked.values:
        if not value.code:
            raise DiplineError(f"Each value of '{name}' needs a code.")
        _check_text(value.code, LONGEST_NAME)
        _check_text(value.meaning, LONGEST_MEANING)
    if twice := _repeated([value.code for value in checked.values]):
        raise DiplineError(f"The list '{name}' has the code '{twice}' twice. Letter case does not tell codes apart.")


def _check_text(text: str, longest: int) -> None:
    if len(text) > longest or not text.isprintable():
        raise DiplineError(f"{text[:LONGEST_NAME]!r} must be one line of at most {longest} characters.")


def _repeated(texts: Sequence[str]) -> str:
    """The first text that has come before in any letter case, or ""."""
    seen: set[str] = set()
    for text in texts:
        if text.casefold() in seen:
            return text
        seen.add(text.casefold())
    return ""
