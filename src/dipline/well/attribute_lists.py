"""A project's attribute lists, and how the codes that its picks hold stay in step with them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.attribute_lists import check_attribute_lists
from dipline.picks.attributes import AttributeList, AttributeValue, LoggedCodes
from dipline.well.interpretation import Edit, Interpretation
from dipline.well.pick_attributes import logged_codes, with_logged_codes
from dipline.well.pixels import PixelPicks
from dipline.wording import counted, first_few

ListCode = tuple[str, str]
"""A list's name, and one of its codes."""


def code_counts(picks: PixelPicks) -> Counter[ListCode]:
    """How many picks hold each code."""
    counts: Counter[ListCode] = Counter()
    for pairs, count in Counter(logged_codes(picks).tolist()).items():
        counts.update(dict.fromkeys(pairs, count))
    return counts


def lost_codes(
    interpretation: Interpretation, lists: Sequence[AttributeList], renamed: Mapping[ListCode, ListCode] | None = None
) -> dict[ListCode, int]:
    """The codes that picks hold and that these lists would drop, with how many picks hold each."""
    following = _following(lists, renamed)
    return {code: count for code, count in code_counts(interpretation.picks).items() if code not in following}


def loss_text(lost: Mapping[ListCode, int], most: int = 6) -> str:
    """Words such as "roughness Ro (12 picks), infill Cy (1 pick)"."""
    parts = [f"{name} {code} ({counted(count, 'pick')})" for (name, code), count in lost.items()]
    return first_few(parts, most)


def set_attribute_lists(
    interpretation: Interpretation,
    lists: Sequence[AttributeList],
    renamed: Mapping[ListCode, ListCode] | None = None,
    may_lose: bool = False,
) -> Edit:
    """The edit that replaces the lists. Only if it `may_lose` are codes that they lack taken from the picks.

    `renamed` has every code that stays, with what it has become. Without it, those stay that the lists still have.
    """
    check_attribute_lists(lists)
    if not may_lose and (lost := lost_codes(interpretation, lists, renamed)):
        raise DiplineError(f"Picks still have values that would be removed: {loss_text(lost)}.")
    old = interpretation.picks
    new = _recoded(old, _following(lists, renamed))
    differs = new.attributes != old.attributes
    if tuple(lists) == interpretation.attribute_lists and not differs.any():
        return Edit("")
    edit = interpretation.changing("Change attribute lists", attribute_lists=tuple(lists))
    return replace(edit, removed=old.where(differs), added=new.where(differs))


def add_attribute_lists(interpretation: Interpretation, incoming: Sequence[AttributeList]) -> Edit:
    """The edit that adds lists, in place of any of the same name. A code that picks hold stays in its list."""
    in_use = code_counts(interpretation.picks)
    lists, renamed = merged_lists(interpretation.attribute_lists, incoming, in_use)
    return set_attribute_lists(interpretation, lists, renamed)


def merged_lists(
    own: Sequence[AttributeList], incoming: Sequence[AttributeList], in_use: Iterable[ListCode]
) -> tuple[tuple[AttributeList, ...], dict[ListCode, ListCode]]:
    """The lists with `incoming` added or put in place, and what each of their own codes that stays has become.

    A list that stays gives up its AGS heading to one that comes.
    """
    waiting = {each.name.casefold(): each for each in incoming}
    headings, kept = {each.ags_heading for each in incoming}, set(in_use)
    lists, renamed = [], {}
    for old in own:
        new = waiting.pop(old.name.casefold(), None)
        if new is None:
            new = replace(old, ags_heading="") if old.ags_heading in headings else old
        for value in old.values:
            code = _own_code(new, value.code)
            if code is None and (old.name, value.code) in kept:
                new, code = replace(new, values=(*new.values, value)), value.code
            if code is not None:
                renamed[old.name, value.code] = new.name, code
        lists.append(new)
    return (*lists, *waiting.values()), renamed


def with_new_codes(interpretation: Interpretation, edit: Edit) -> Edit:
    """The edit, which also adds to the lists whatever codes its picks bring from elsewhere.

    A code that a list has in another letter case, or as a meaning, becomes the list's own.
    """
    before = edit.after.get("attribute_lists", interpretation.attribute_lists)
    brought = code_counts(edit.added)
    if not brought or brought.keys() <= _following(before).keys():
        return edit
    lists = {each.name.casefold(): each for each in before}
    renamed = {}
    for name, code in sorted(brought):
        known = lists.setdefault(name.casefold(), AttributeList(name, ()))
        own = _own_code(known, code)
        if own is None:
            lists[name.casefold()] = replace(known, values=(*known.values, AttributeValue(code)))
        renamed[name, code] = known.name, own or code
    edit = replace(edit, added=_recoded(edit.added, renamed))
    if (after := tuple(lists.values())) == before:
        return edit
    parts_before = {**edit.before, "attribute_lists": interpretation.attribute_lists}
    return replace(edit, before=parts_before, after={**edit.after, "attribute_lists": after})


def _own_code(known: AttributeList, text: str) -> str | None:
    """The list's code that is this text, or else has it as its meaning, in any letter case."""
    by_code = (value.code for value in known.values if value.code.casefold() == text.casefold())
    by_meaning = (value.code for value in known.values if value.meaning.casefold() == text.casefold())
    return next(by_code, None) or next(by_meaning, None)


def _following(
    lists: Sequence[AttributeList], renamed: Mapping[ListCode, ListCode] | None = None
) -> dict[ListCode, ListCode]:
    """What each code that has a place in these lists becomes."""
    listed = {(each.name, value.code) for each in lists for value in each.values}
    if renamed is None:
        return {code: code for code in listed}
    return {old: new for old, new in renamed.items() if new in listed}


def _recoded(picks: PixelPicks, following: Mapping[ListCode, ListCode]) -> PixelPicks:
    rows = logged_codes(picks).tolist()
    recoded: dict[LoggedCodes, LoggedCodes] = {
        pairs: tuple(sorted(following[pair] for pair in pairs if pair in following)) for pairs in set(rows)
    }
    return with_logged_codes(picks, np.fromiter(map(recoded.__getitem__, rows), object, len(rows)))
