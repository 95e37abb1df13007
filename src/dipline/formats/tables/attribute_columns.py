"""The columns that end our own tables, one for each attribute list.

Users name those lists, so a name may look like a dip's or a class's. They are known by their place instead.
"""

from collections.abc import Collection, Sequence

from dipline.formats.tables.cells import formula_guarded, unguarded

LAST_FIXED_COLUMN = "beta_from"
COUNT_COLUMN = "attribute_count"
"""It tells a table as we wrote it from one to which the user has added a column."""

_TOLD_APART = " (attribute)"


def attribute_title(name: str, fixed_names: Collection[str]) -> str:
    """The name of an attribute's column, which is unlike that of any column before it."""
    clashes = name.casefold() in map(str.casefold, fixed_names) or name.endswith(_TOLD_APART)
    return formula_guarded(name + _TOLD_APART if clashes else name)


def attribute_name(title: str) -> str:
    """The inverse of `attribute_title`."""
    return unguarded(title).removesuffix(_TOLD_APART)


def attribute_titles(names: Sequence[str]) -> Sequence[str]:
    """Which of a table's columns are attributes. There are none unless it is one of ours."""
    if not is_our_table(names):
        return ()
    return names[[name.lower() for name in names].index(LAST_FIXED_COLUMN) + 1 :]


def is_our_table(names: Sequence[str]) -> bool:
    """Whether these are the columns of a pick table that Dipline wrote with alpha and beta."""
    lowered = {name.lower() for name in names}
    return lowered >= {"alpha_deg", "beta_deg", LAST_FIXED_COLUMN} and not lowered.isdisjoint(
        ("true_dip_deg", "angles")
    )
