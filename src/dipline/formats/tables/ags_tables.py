"""The structures, surveys and collars of an AGS 4 file, as ordinary tables."""

from collections.abc import Iterable, Mapping, Sequence

from dipline.errors import DiplineError
from dipline.formats.ags import AgsGroup, read_ags
from dipline.formats.delimited import parse_number, split_name
from dipline.formats.tables.table import Table, check_size
from dipline.formats.tables.titles import north_in
from dipline.picks.attributes import AGS_HEADINGS

PROPOSED_REMARK = "Proposed by a model and not reviewed"
"""What starts the DISC_REM of a proposal."""
GROUP_REMARK = "Group: "
"""What starts the ABBR_REM that says whether a type of discontinuity is bedding or a fracture."""

_NO_GROUP = AgsGroup("", [], [])
_COLLAR_HEADINGS = (("LOCA_NATE", "LOCA_NATN", "LOCA_GL"), ("LOCA_LOCX", "LOCA_LOCY", "LOCA_LOCZ"))


def ags_tables(source: str, lines: Iterable[str]) -> list[Table]:
    """A table for each of the groups DISC, HORN and LOCA that the file has."""
    groups = read_ags(source, lines, ("ABBR", "LOCA", "HORN", "DISC"))
    abbreviations, locations = groups.pop("ABBR", _NO_GROUP), groups.get("LOCA", _NO_GROUP)
    if not groups:
        raise DiplineError(f"{source} has none of the AGS groups DISC, HORN and LOCA.")
    tables = []
    if "DISC" in groups:
        tables.append(_structures(source, groups["DISC"], abbreviations, locations))
    if "HORN" in groups:
        tables.append(_stations(source, groups["HORN"]))
    if "LOCA" in groups:
        tables.append(_collars(source, locations))
    return tables


def _structures(source: str, group: AgsGroup, abbreviations: AgsGroup, locations: AgsGroup) -> Table:
    definitions = zip(*map(abbreviations.column, ("ABBR_HDNG", "ABBR_CODE", "ABBR_DESC", "ABBR_REM")), strict=True)
    types = {code: (words, remark) for heading, code, words, remark in definitions if heading == "DISC_TYPE"}
    classes = [types.get(code, (code, "")) for code in group.column("DISC_TYPE")]
    norths = dict(zip(locations.column("LOCA_ID"), _norths(locations.column("LOCA_REM")), strict=True))
    remarks = group.column("DISC_REM")
    columns = {
        **{name: group.column(name) for name in ("LOCA_ID", "DISC_TOP", "DISC_BASE", "DISC_DIP", "DISC_DIR")},
        "DISC_APT": group.column("DISC_APT"),
        "DISC_REM": [remark.removeprefix(PROPOSED_REMARK).removeprefix("; ") for remark in remarks],
        "class": [words for words, _ in classes],
        "north_reference": [norths.get(hole, "") for hole in group.column("LOCA_ID")],
    }
    columns |= {heading: group.column(heading) for heading in AGS_HEADINGS if any(group.column(heading))}
    if any(remark.startswith(GROUP_REMARK) for _, remark in classes):
        columns["group"] = [remark.partition(GROUP_REMARK)[2] for _, remark in classes]
    if any(remark.startswith(PROPOSED_REMARK) for remark in remarks):
        columns["status"] = ["proposed" if remark.startswith(PROPOSED_REMARK) else "" for remark in remarks]
    return _table(source, group, columns, group.lines, "Structures")


def _stations(source: str, group: AgsGroup) -> Table:
    """A section's direction holds at its middle, and on to the ends of the hole."""
    holes, tops, bases = map(group.column, ("LOCA_ID", "HORN_TOP", "HORN_BASE"))
    spans = [(_depth(top), _depth(base or top)) for top, base in zip(tops, bases, strict=True)]
    rows_of: dict[str, list[int]] = {}
    for row in sorted(range(len(holes)), key=lambda row: spans[row]):
        rows_of.setdefault(holes[row], []).append(row)
    stations = []
    for rows in rows_of.values():
        middles = [(row, sum(spans[row]) / 2) for row in rows]
        stations += [(rows[0], spans[rows[0]][0]), *middles, (rows[-1], spans[rows[-1]][1])]
    fields = {name: group.column(name) for name in ("LOCA_ID", "HORN_ORNT", "HORN_INCL")}
    fields["north_reference"] = _norths(group.column("HORN_REM"))
    columns = {name: [values[row] for row, _ in stations] for name, values in fields.items()}
    unit = next((heading.unit for heading in group.headings if heading.name == "HORN_TOP"), "")
    columns[f"Depth ({unit})" if unit else "Depth"] = [f"{depth:.4f}" for _, depth in stations]
    columns["down_is"] = ["positive"] * len(stations)
    return _table(source, group, columns, [group.lines[row] for row, _ in stations], "Survey")


def _collars(source: str, group: AgsGroup) -> Table:
    """On the national grid, or on the local one if no hole is on that."""
    national, local = _COLLAR_HEADINGS
    is_local = any(group.column(local[0])) and not any(group.column(national[0]))
    names = ("LOCA_ID", *(local if is_local else national), "LOCA_FDEP")
    columns = {name: group.column(name) for name in names}
    columns["grid"] = group.column("LOCA_LREF" if is_local else "LOCA_GREF")
    columns["drilled"] = group.column("LOCA_ENDD")
    return _table(source, group, columns, group.lines, "Collars")


def _norths(remarks: Sequence[str]) -> list[str]:
    norths = {remark: north_in([remark]) or "" for remark in set(remarks)}
    return [norths[remark] for remark in remarks]


def _depth(field: str) -> float:
    number = parse_number(field)
    return float("nan") if number is None else number.value


def _table(source: str, group: AgsGroup, columns: Mapping[str, list[str]], lines: list[int], sheet: str) -> Table:
    check_size(source, len(lines), len(columns))
    units = {heading.name: heading.unit for heading in group.headings}
    return Table(
        f"{source}, group {group.name}",
        tuple(columns),
        tuple(units.get(name) or split_name(name).unit for name in columns),
        list(zip(*columns.values(), strict=True)),
        lines,
        sheet=sheet,
    )
