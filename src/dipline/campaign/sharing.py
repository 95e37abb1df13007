"""Giving the campaign what one hole has, such as a class that was made there."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from dipline.campaign.differences import SharedPart
from dipline.campaign.shared import SHARED_HEADER_FIELDS, SharedSettings, shared_from
from dipline.picks.attributes import AttributeList
from dipline.picks.classes import PickClass
from dipline.well import Project

PART_TITLES: dict[SharedPart, str] = {
    "classes": "classes",
    "attribute_lists": "attribute lists",
    "sets": "sets",
    "layout": "layout",
    "header": "header (client, site, grid and the like)",
    "model": "model",
    "agreement": "signed tolerance",
}


def shareable_parts(shared: SharedSettings, project: Project) -> list[SharedPart]:
    """The parts in which sharing this hole's would change the campaign's."""
    changed = with_parts_of(shared, project, PART_TITLES)
    return [part for part in PART_TITLES if getattr(changed, part) != getattr(shared, part)]


def with_parts_of(shared: SharedSettings, project: Project, parts: Collection[SharedPart]) -> SharedSettings:
    """What is shared, with these parts of a hole. The campaign loses nothing merely because this hole lacks it.

    Its signed tolerance gives way only to an amendment of itself.
    """
    own = shared_from(project)
    own_header = {
        name: value for name in SHARED_HEADER_FIELDS if (value := getattr(own.header, name)) not in ("", None)
    }
    signed = shared.agreement.entries if shared.agreement else ()
    amends = own.agreement is not None and own.agreement.entries[: len(signed)] == signed
    offered = replace(
        shared,
        classes=_classes(own.classes, shared.classes),
        attribute_lists=_lists(own.attribute_lists, shared.attribute_lists),
        sets=own.sets or shared.sets,
        layout=own.layout or shared.layout,
        header=replace(shared.header, **own_header),
        agreement=own.agreement if amends else shared.agreement,
    )
    return replace(shared, **{part: getattr(offered, part) for part in parts})


def _classes(own: Sequence[PickClass], shared: Sequence[PickClass]) -> tuple[PickClass, ...]:
    names = {name.casefold() for each in own for name in (each.name, each.standard_name)}
    keys = {each.key for each in own}
    others = [each for each in shared if not names & {each.name.casefold(), each.standard_name.casefold()}]
    return (*own, *(replace(each, key="") if each.key in keys else each for each in others))


def _lists(own: Sequence[AttributeList], shared: Sequence[AttributeList]) -> tuple[AttributeList, ...]:
    others = {each.name.casefold(): each for each in shared}
    lists = []
    for ours in own:
        theirs = others.pop(ours.name.casefold(), ours)
        codes = {value.code.casefold() for value in ours.values}
        lacking = [value for value in theirs.values if value.code.casefold() not in codes]
        lists.append(replace(ours, values=(*ours.values, *lacking)))
    return (*lists, *others.values())
