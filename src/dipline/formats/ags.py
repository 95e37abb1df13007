"""The text of an AGS 4 file: groups of headings and rows, every field quoted."""

import csv
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from dipline.errors import DiplineError


class AgsHeading(NamedTuple):
    """`type` is such as "X" for text, "2DP" for two decimals or "PA" for a code that the group ABBR defines."""

    name: str
    type: str = "X"
    unit: str = ""


@dataclass(frozen=True)
class AgsGroup:
    """Each row has a field for each heading. `lines` are the rows' numbers in a file that was read."""

    name: str
    headings: Sequence[AgsHeading]
    rows: list[Sequence[str]]
    lines: list[int] = field(default_factory=list)

    def column(self, name: str) -> list[str]:
        """A heading's fields, which are empty if the group lacks it."""
        at = next((at for at, heading in enumerate(self.headings) if heading.name == name), None)
        return ["" if at is None else row[at] for row in self.rows]


def is_ags(first_lines: Iterable[str]) -> bool:
    first = next((line for line in first_lines if line.strip()), "")
    return first.lstrip().startswith(('"GROUP",', "GROUP,")) and len(first.strip().rstrip(",").split(",")) == 2


def ags_text(text: str) -> str:
    """The text in printable ASCII and on one line, as AGS demands.

    >>> ags_text('Brønn "7"\\nat 45°')
    'Bronn "7" at 45deg'
    """
    if not (text.isascii() and text.isprintable()):
        text = "".join(letter if letter.isprintable() else " " for letter in anyascii(text))
    # The AGS's own checker takes a bar after a comma for a quotation mark, and a last comma for a missing field.
    return " ".join(text.replace(",|", ", |").split()).rstrip(", ")


def save_ags(path: Path, groups: Iterable[AgsGroup]) -> None:
    """Write the groups straight to `path`. Their text has been through `ags_text`. An empty group is left out."""
    with path.open("w", encoding="ascii", newline="") as stream:
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL, lineterminator="\r\n")
        for group in groups:
            if not group.rows:
                continue
            names, types, units = zip(*group.headings, strict=True)
            writer.writerows([("GROUP", group.name), ("HEADING", *names), ("UNIT", *units), ("TYPE", *types)])
            writer.writerows(("DATA", *row) for row in group.rows)
            stream.write("\r\n")


def read_ags(source: str, lines: Iterable[str], wanted: Collection[str]) -> dict[str, AgsGroup]:
    """The wanted groups that a file has, by name. A fault in another group stops nothing."""
    groups: dict[str, AgsGroup] = {}
    name = ""
    for number, (kind, *fields) in _filled_rows(source, lines):
        if kind == "GROUP":
            name = fields[0] if fields else ""
        elif name not in wanted:
            continue
        elif kind == "HEADING":
            if name in groups:
                raise DiplineError(f"{source}, line {number}: the group {name} is there twice. Join the two.")
            groups[name] = AgsGroup(name, [AgsHeading(heading) for heading in fields if heading], [])
        elif name not in groups:
            raise DiplineError(f"{source}, line {number}: the group {name} has no HEADING row.")
        else:
            group = groups[name]
            width = len(group.headings)
            if len(fields) < width or any(fields[width:]):
                raise DiplineError(f"{source}, line {number}: {len(fields)} fields under {width} headings.")
            if kind == "UNIT":
                headings = [heading._replace(unit=unit) for heading, unit in zip(group.headings, fields, strict=False)]
                groups[name] = AgsGroup(name, headings, group.rows, group.lines)
            elif kind == "DATA":
                group.rows.append(fields[:width])
                group.lines.append(number)
    return groups


def _filled_rows(source: str, lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, skipinitialspace=True)
    try:
        for row in reader:
            if any(row):
                yield reader.line_num, [cell.strip() for cell in row]
    except csv.Error as error:
        raise DiplineError(f"{source}, line {reader.line_num}: a quotation mark is out of place.") from error
