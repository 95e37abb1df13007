"""A hole's rows of the AGS groups DISC and FRAC, without the hole's name that starts each."""

from collections.abc import Iterator, Sequence

import numpy as np

from dipline.formats.ags import AgsGroup, AgsHeading, ags_text
from dipline.formats.las_writer import take_name
from dipline.formats.tables.ags_tables import GROUP_REMARK, PROPOSED_REMARK
from dipline.formats.tables.cells import formula_guarded, guarded, number_text
from dipline.formats.tables.layouts.layout_input import LayoutInput
from dipline.picks import Status
from dipline.picks.attributes import AttributeList, LoggedCodes
from dipline.structure.interval_figures import interval_figures

CRUSHED_ZONE = "Crushed zone"
DISC_HEADINGS = (
    AgsHeading("DISC_TOP", "2DP", "m"),
    AgsHeading("DISC_BASE", "2DP", "m"),
    AgsHeading("FRAC_SET"),
    AgsHeading("DISC_NUMB"),
    AgsHeading("DISC_TYPE", "PA"),
    AgsHeading("DISC_DIP", "X", "deg"),
    AgsHeading("DISC_DIR", "X", "deg"),
    AgsHeading("DISC_RGH"),
    AgsHeading("DISC_PLAN"),
    AgsHeading("DISC_JRC", "0DP"),
    AgsHeading("DISC_APP"),
    AgsHeading("DISC_APT", "XN", "mm"),
    AgsHeading("DISC_APOB"),
    AgsHeading("DISC_INFM"),
    AgsHeading("DISC_TERM", "PA"),
    AgsHeading("DISC_WETH"),
    AgsHeading("DISC_SEEP"),
    AgsHeading("DISC_REM"),
)
FRAC_HEADINGS = (
    AgsHeading("FRAC_FROM", "2DP", "m"),
    AgsHeading("FRAC_TO", "2DP", "m"),
    AgsHeading("FRAC_SET"),
    *(AgsHeading(name, "XN", "mm") for name in ("FRAC_IMAX", "FRAC_IAVE", "FRAC_IMIN")),
    AgsHeading("FRAC_FI", "XN"),
    AgsHeading("FRAC_REM"),
)

_WORDED_HEADINGS = ("DISC_RGH", "DISC_PLAN", "DISC_APP", "DISC_APOB", "DISC_INFM", "DISC_WETH", "DISC_SEEP")
_NOT_INTACT = "NI"


class Abbreviations:
    """The codes that a file uses, which its group ABBR must define."""

    def __init__(self) -> None:
        self._codes: dict[tuple[str, str, str, str], str] = {}
        self._taken: dict[str, set[str]] = {}
        self._rows: list[Sequence[str]] = []
        self.code("DISC_TYPE", CRUSHED_ZONE)  # a file must define at least one

    def code(self, heading: str, text: str, meaning: str = "", remark: str = "") -> str:
        """The code for a text: the text itself, numbered if another would have the same. No text has no code."""
        key = heading, text, meaning, remark
        if text and key not in self._codes:
            base = text_field(text.replace("+", " and ")).replace("+", "") or "Unnamed"  # a plus joins codes
            code = take_name(base, self._taken.setdefault(heading, set()))
            self._codes[key] = code
            # Our reader names a class by its description, so two of those must differ as well.
            described = self._taken.setdefault(f"{heading} descriptions", set())
            self._rows.append((heading, code, take_name(text_field(meaning or text) or code, described), remark))
        return self._codes.get(key, "")

    def group(self) -> AgsGroup:
        headings = [AgsHeading(f"ABBR_{name}") for name in ("HDNG", "CODE", "DESC", "REM")]
        return AgsGroup("ABBR", headings, self._rows)


def text_field(text: str) -> str:
    return guarded(ags_text(text)) if text else ""


def depth_field(depth_m: float) -> str:
    return number_text(depth_m, decimals=2)


def discontinuity_rows(hole: LayoutInput, codes: Abbreviations) -> Iterator[list[str]]:
    """The planes and the crushed zones by depth. Each has a number, which tells two at one depth apart."""
    entries = list(zip(hole.picks.depth_m.tolist(), _planes(hole, codes), strict=True))
    for top_m, bottom_m in hole.well.crushed_m.tolist():
        zone = {"DISC_TOP": depth_field(top_m), "DISC_BASE": depth_field(bottom_m), "DISC_TYPE": CRUSHED_ZONE}
        entries.append((top_m, zone))
    for number, (_, fields) in enumerate(sorted(entries, key=lambda entry: entry[0]), 1):
        fields["DISC_NUMB"] = str(number)
        yield [fields.get(heading.name, "") for heading in DISC_HEADINGS]


def fracture_spacing_rows(hole: LayoutInput) -> Iterator[list[str]]:
    """The spacing and frequency of open fractures of all sets, in each interval that has been reviewed."""
    if not len(hole.well.reviewed_m):
        return
    figures = interval_figures(hole.well, hole.options.interval_m)
    spacings_mm = 1000 * np.column_stack([figures.greatest_spacing_m, figures.modal_spacing_m, figures.least_spacing_m])
    for row in np.flatnonzero(np.isfinite(figures.rqd_percent)).tolist():
        top_m, bottom_m = figures.top_m[row], figures.bottom_m[row]
        greatest, modal, least = (number_text(value, decimals=0) for value in spacings_mm[row])
        frequency = number_text(figures.frequency_per_m[row], decimals=1)
        remarks = [f"Televiewer RQD {figures.rqd_percent[row]:.0f}%"]
        if figures.reviewed_m[row] < bottom_m - top_m - 0.005:
            remarks.append(f"figures are of the {figures.reviewed_m[row]:.2f} m reviewed")
        if figures.crushed_m[row] > 0:
            remarks.append(f"{figures.crushed_m[row]:.2f} m crushed")
            least, frequency = _NOT_INTACT, frequency or _NOT_INTACT
        yield [depth_field(top_m), depth_field(bottom_m), "All", greatest, modal, least, frequency, "; ".join(remarks)]


def _planes(hole: LayoutInput, codes: Abbreviations) -> Iterator[dict[str, str]]:
    picks = hole.picks
    described = {
        pairs: _described(pairs, hole.well.attribute_lists, codes) for pairs in dict.fromkeys(picks.attributes)
    }
    for row, set_name in enumerate(hole.structure.set):
        fields = described[picks.attributes[row]]
        remarks = text_field("; ".join(filter(None, [picks.note[row], fields["DISC_REM"], picks.flag[row]])))
        proposed = PROPOSED_REMARK if picks.status[row] == Status.PROPOSED else ""
        group = GROUP_REMARK + (picks.group[row] or "none")
        yield fields | {
            "DISC_TOP": depth_field(picks.depth_m[row]),
            "DISC_BASE": depth_field(picks.depth_m[row]),
            "FRAC_SET": text_field(set_name),
            "DISC_TYPE": codes.code("DISC_TYPE", picks.class_name[row], remark=group),
            "DISC_DIP": number_text(picks.true_dip_deg[row], decimals=1),
            "DISC_DIR": number_text(round(picks.true_azimuth_deg[row], 1) % 360, decimals=1),
            "DISC_APT": number_text(picks.aperture_mm[row], decimals=2),
            "DISC_REM": "; ".join(filter(None, [proposed, remarks])),
        }


def _described(pairs: LoggedCodes, lists: Sequence[AttributeList], codes: Abbreviations) -> dict[str, str]:
    """A pick's attributes by heading. They are in words, since the recipient does not have our lists.

    One that has no heading of its own, or does not suit it, is named in DISC_REM.
    """
    by_name = {each.name: each for each in lists}
    fields: dict[str, str] = {}
    remarks = []
    for name, code in pairs:
        attribute_list = by_name.get(name, AttributeList(name, ()))
        heading = attribute_list.ags_heading
        words = next((value.meaning for value in attribute_list.values if value.code == code), "") or code
        if heading in _WORDED_HEADINGS and heading not in fields:
            fields[heading] = formula_guarded(ags_text(words))
        elif heading == "DISC_JRC" and heading not in fields and code.isascii() and code.isdigit():
            fields[heading] = code
        elif heading == "DISC_TERM" and heading not in fields:
            fields[heading] = codes.code(heading, code, words)
        else:
            remarks.append(f"{name}: {words}")
    return fields | {"DISC_REM": "; ".join(remarks)}
