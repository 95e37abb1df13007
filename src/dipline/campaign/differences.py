"""How a hole differs from what its campaign shares, and the change that would bring it into line.

That change takes nothing from a hole that its picks may use: classes, lists and values that the campaign lacks stay.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

from dipline.campaign.shared import SHARED_HEADER_FIELDS, SharedSettings
from dipline.errors import DiplineError
from dipline.formats.attribute_lists import check_attribute_lists
from dipline.geometry.orientation import north_name
from dipline.image_log.render import DisplayStyle
from dipline.layout import LogTemplate
from dipline.layout.files import template_table
from dipline.picks.attributes import AttributeList
from dipline.picks.classes import PickClass
from dipline.picks.groupings import FractureSet
from dipline.scoring.agreement import Agreement
from dipline.well import Edit, Interpretation, Project
from dipline.well.classes import set_classes

SharedPart = Literal["classes", "attribute_lists", "sets", "layout", "header", "model", "agreement"]
SHARED_PARTS: tuple[SharedPart, ...] = get_args(SharedPart)
APPLY_LABEL = "Apply the campaign's settings"

# These are the same for a whole campaign. The other fields are facts about one hole, and are only filled if empty.
_UNSET = ("", None)
_REPLACED_HEADER_FIELDS = ("client", "site", "logo_png")
# A collar's numbers mean something else under another of these.
_COLLAR_REFERENCES = ("grid", "datum")
_DISPLAY_SETTINGS = frozenset(each.name for each in fields(DisplayStyle))


@dataclass(frozen=True)
class Difference:
    """`text` is a sentence. One that `applies` goes when what is shared is applied, and any other stays."""

    part: SharedPart
    text: str
    applies: bool = True


@dataclass(frozen=True, eq=False)
class SharedChange:
    """What applying does to a hole: one `edit`, which may be empty, and perhaps an `agreement` to put in force.

    Undo takes back the edit. As always, it does not take back a signed tolerance.
    """

    differences: tuple[Difference, ...]
    edit: Edit
    agreement: Agreement | None = None

    def __bool__(self) -> bool:
        return bool(self.edit) or self.agreement is not None


@dataclass
class _Findings:
    """The differences so far, and the parts of the interpretation that would settle them."""

    differences: list[Difference] = field(default_factory=list)
    parts: dict[str, Any] = field(default_factory=dict)

    def settle(self, part: SharedPart, value: object, texts: Sequence[str]) -> None:
        if texts:
            self.parts[part] = value
            self.differences += [Difference(part, text) for text in texts]

    def leave(self, part: SharedPart, text: str) -> None:
        self.differences.append(Difference(part, text, applies=False))


def differences(shared: SharedSettings, project: Project) -> list[Difference]:
    """In plain words, all in which the hole differs from what is shared."""
    return list(shared_change(shared, project).differences)


def shared_change(
    shared: SharedSettings, project: Project, parts: Collection[SharedPart] = SHARED_PARTS
) -> SharedChange:
    """The change that gives a hole these parts of what is shared. Nothing is changed here.

    For an open project, give its `edit` to `Session.do` and its `agreement` to `Session.agree`.
    For any other, call `dipline.campaign.saving.apply_shared`.
    """
    interpretation, found = project.interpretation, _Findings()
    reclassifying, agreement = Edit(""), None
    if "classes" in parts and shared.classes:
        reclassifying = _compare_classes(shared.classes, interpretation, found)
    if "attribute_lists" in parts and shared.attribute_lists:
        _compare_lists(shared.attribute_lists, interpretation.attribute_lists, found)
    if "sets" in parts and shared.sets:
        found.settle("sets", shared.sets, list(_set_differences(shared.sets, interpretation.sets)))
        _compare_north(shared.north.north, interpretation, found)
    if "layout" in parts and shared.layout and _layout_text(shared.layout) != _layout_text(interpretation.layout):
        found.settle("layout", shared.layout, [f"Its layout is not the campaign's, '{shared.layout.name}'."])
    if "header" in parts:
        _compare_header(shared, interpretation, found)
    if "model" in parts:
        _compare_model(shared, project, found)
    if "agreement" in parts and shared.agreement:
        agreement = _compare_agreement(shared.agreement, project, found)
    edit = interpretation.changing(APPLY_LABEL, **found.parts).with_picks(reclassifying)
    return SharedChange(tuple(found.differences), edit, agreement)


def _compare_classes(shared: Sequence[PickClass], interpretation: Interpretation, found: _Findings) -> Edit:
    """Returns the edit in which picks follow their classes' new names and groups."""
    own = {each.standard_name.casefold(): each for each in interpretation.classes}
    texts, new_names = [], {}
    for theirs in shared:
        ours = own.pop(theirs.standard_name.casefold(), None)
        if ours is None:
            texts.append(f"It lacks the class '{theirs.name}'.")
            continue
        new_names[ours.name] = theirs.name
        for name in ("name", "group", "colour", "key"):
            if getattr(ours, name) != getattr(theirs, name):
                texts.append(f"The class '{ours.name}' has {_other_value(name, ours, theirs)}.")
    shared_keys = {each.key for each in shared} - {""}
    kept = []
    for ours in own.values():
        found.leave("classes", f"Only this hole has the class '{ours.name}'. It keeps it.")
        if ours.key in shared_keys:
            texts.append(f"The class '{ours.name}' has the key {ours.key}, which the campaign gives to another.")
        kept.append(replace(ours, key="") if ours.key in shared_keys else ours)
    if not texts:
        return Edit("")
    try:
        edit = set_classes(interpretation, (*shared, *kept), new_names)
    except DiplineError as error:
        found.leave("classes", f"Its classes clash with the campaign's, so rename its own first. {error}")
        return Edit("")
    found.settle("classes", edit.after["classes"], texts)
    return edit


def _compare_lists(shared: Sequence[AttributeList], lists: Sequence[AttributeList], found: _Findings) -> None:
    own = {each.name.casefold(): each for each in lists}
    merged, texts = [], []
    for theirs in shared:
        ours = own.pop(theirs.name.casefold(), None)
        if ours is None:
            texts.append(f"It lacks the list '{theirs.name}'.")
        merged.append(theirs if ours is None else _merged_list(theirs, ours, texts, found))
    for ours in own.values():
        found.leave("attribute_lists", f"Only this hole has the list '{ours.name}'. It keeps it.")
    try:
        check_attribute_lists([*merged, *own.values()])
    except DiplineError as error:
        found.leave("attribute_lists", f"Its lists clash with the campaign's, so change its own first. {error}")
    else:
        found.settle("attribute_lists", (*merged, *own.values()), texts)


def _merged_list(theirs: AttributeList, ours: AttributeList, texts: list[str], found: _Findings) -> AttributeList:
    """The campaign's list with the hole's other values. It keeps the hole's spellings, which its picks hold."""
    own = {value.code.casefold(): value for value in ours.values}
    values, lacking = [], []
    for value in theirs.values:
        own_value = own.pop(value.code.casefold(), None)
        if own_value is None:
            lacking.append(value.code)
        elif own_value.meaning != value.meaning:
            texts.append(f"The {ours.name} code {own_value.code} has {_other_value('meaning', own_value, value)}.")
        values.append(replace(value, code=(own_value or value).code))
    if lacking:
        texts.append(f"The list '{ours.name}' lacks {', '.join(lacking)}.")
    if ours.ags_heading != theirs.ags_heading:
        texts.append(f"The list '{ours.name}' has {_other_value('ags_heading', ours, theirs)}.")
    if own:
        codes = ", ".join(value.code for value in own.values())
        found.leave("attribute_lists", f"Only this hole has {codes} in the list '{ours.name}'. It keeps that.")
    return replace(theirs, name=ours.name, values=(*values, *own.values()))


def _compare_north(pooled_north: str, interpretation: Interpretation, found: _Findings) -> None:
    """The campaign's sets count from the north that it pools in, which for a grid may also hold the grid's name."""
    orientation = interpretation.images[0].frame.orientation
    own = orientation.true_azimuth_north
    if pooled_north and orientation.lacks is None and not pooled_north.endswith(own):
        norths = f"The sets count from {north_name(pooled_north)}, and its dips from {north_name(own)}"
        found.leave("sets", f"{norths}. They are not turned, so check their members in this hole.")


def _set_differences(shared: Sequence[FractureSet], sets: Sequence[FractureSet]) -> Iterator[str]:
    """A hole's own sets go, since they would take fractures from the campaign's. No pick holds a set."""
    own = {each.name: each for each in sets}
    for theirs in shared:
        ours = own.pop(theirs.name, None)
        if ours is None:
            yield f"It lacks the set '{theirs.name}'."
        elif replace(ours, colour=theirs.colour) != theirs:
            yield f"The set '{ours.name}' is {_cone_text(ours)}, where the campaign has {_cone_text(theirs)}."
        elif ours != theirs:
            yield f"The set '{ours.name}' has {_other_value('colour', ours, theirs)}."
    for ours in own.values():
        yield f"The campaign has no set '{ours.name}', so applying removes it."


def _cone_text(fracture_set: FractureSet) -> str:
    return f"{fracture_set.dip_deg:g}/{fracture_set.azimuth_deg:03g} ± {fracture_set.cone_deg:g}°"


def _layout_text(layout: LogTemplate | None) -> str:
    """The same for two layouts that a file would hold alike. Display styles are left out, since they suit one log."""
    if layout is None:
        return ""
    table = template_table(layout)
    for track in table["track"]:
        if track["kind"] == "image":
            for name in _DISPLAY_SETTINGS:
                track.pop(name, None)
    return json.dumps(table, sort_keys=True)


def _compare_header(shared: SharedSettings, interpretation: Interpretation, found: _Findings) -> None:
    header, texts = interpretation.header, []
    for name in SHARED_HEADER_FIELDS:
        ours, theirs = getattr(header, name), getattr(shared.header, name)
        if theirs in _UNSET or ours == theirs:
            continue
        if name == "convergence_deg" and header.grid.casefold() != (shared.header.grid or header.grid).casefold():
            continue  # the campaign's is that of another grid
        text = f"Its header has {_other_value(name, header, shared.header)}."
        if ours in _UNSET or name in _REPLACED_HEADER_FIELDS:
            texts.append("Its header lacks the campaign's logo." if name == "logo_png" else text)
            header = replace(header, **{name: theirs})
        elif name in _COLLAR_REFERENCES:
            found.leave("header", f"{text} It keeps it, since its collar was measured so.")
    found.settle("header", header, texts)


def _compare_model(shared: SharedSettings, project: Project, found: _Findings) -> None:
    runs = project.runs_in_use
    if shared.model and runs and shared.model_sha256 not in ("", runs[-1].model_sha256):
        text = f"Its proposals are by {runs[-1].model_name}, and not by the campaign's model, {shared.model.name}."
        found.leave("model", f"{text} Run the model in it to replace them.")


def _compare_agreement(shared: Agreement, project: Project, found: _Findings) -> Agreement | None:
    """The agreement to put in force, if the hole has none or only the earlier entries of the campaign's."""
    label = shared.tolerance.label
    try:
        signed = Agreement.from_text(project.record.agreement).entries if project.record.agreement else ()
    except DiplineError as error:
        found.leave("agreement", f"Its signed tolerance cannot be read, and is left as it is. {error}")
        return None
    if signed == shared.entries:
        return None
    lacks = f"It lacks the campaign's signed tolerance, {label}"
    if signed != shared.entries[: len(signed)]:
        own = f"{signed[-1].tolerance.label} by {signed[-1].name}"
        found.leave("agreement", f"It keeps its own signed tolerance, {own}, where the campaign has {label}.")
    elif shared.tolerance.is_below(project.picked_image.frame.floor_m):
        found.leave("agreement", f"{lacks}, which is finer than its log can show.")
    elif project.record.scores_seen and not all(entry.scores_seen for entry in shared.entries[len(signed) :]):
        found.leave("agreement", f"{lacks}. That was signed before seeing scores, and this hole's have been seen.")
    else:
        found.differences.append(Difference("agreement", f"{lacks}. Undo does not take a signature back."))
        return shared
    return None


def _other_value(name: str, ours: object, theirs: object) -> str:
    """Words such as "the key '7', where the campaign has none"."""
    own, shared = getattr(ours, name), getattr(theirs, name)
    word = name.replace("ags_", "AGS ").removesuffix("_deg")
    here = f"the {word} '{own}'" if own not in _UNSET else f"no {word}"
    return f"{here}, where the campaign has " + (f"'{shared}'" if shared not in _UNSET else "none")
