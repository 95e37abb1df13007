"""Template files. They are TOML, with a [[track]] table for each track, and hold nothing that is run."""

from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from dipline import resources
from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.layout.settings import LONGEST_TEXT
from dipline.layout.template import LogTemplate, TrackSpec
from dipline.toml_files import read_toml, table_in_array

TEMPLATE_SUFFIX = ".toml"
MOST_TRACKS = 40
WIDTH_LIMITS_MM = 3.0, 500.0
_LARGEST_BYTES = 100_000
_KEYS = ("name", "track", "report")


def shipped_names() -> list[str]:
    """The names of the templates that come with Dipline."""
    return sorted(path.stem for path in resources.TEMPLATES.glob(f"*{TEMPLATE_SUFFIX}"))


@cache
def shipped_template(name: str) -> LogTemplate:
    return _read_file(resources.TEMPLATES / f"{name}{TEMPLATE_SUFFIX}")


def read_template(name_or_path: str | Path) -> LogTemplate:
    """The shipped template of this name, or else the one in this file. Raises DiplineError if it is not one.

    Only the file's form is checked. `dipline.plotting.tracks.kinds.check_template` checks kinds and settings.
    """
    if str(name_or_path).lower() in shipped_names():
        return shipped_template(str(name_or_path).lower())
    path = Path(name_or_path)
    if not path.is_file():
        names = ", ".join(shipped_names())
        raise DiplineError(f"There is no template file {path}. The templates that come with Dipline are {names}.")
    return _read_file(path)


def write_template(path: Path, template: LogTemplate) -> None:
    chunks = [tomli_w.dumps({"name": template.name})]
    if template.report:
        chunks.append(tomli_w.dumps({"report": dict(template.report)}))
    chunks += [table_in_array("track", keys) for keys in template_table(template)["track"]]
    with replacing(path) as scratch:
        scratch.write_text("\n".join(chunks), encoding="utf-8", errors="replace")


def _read_file(path: Path) -> LogTemplate:
    try:
        return template_from_table(read_toml(path, _LARGEST_BYTES), path.stem)
    except DiplineError as error:
        raise DiplineError(f"Cannot use {path.name} as a template. {error}") from error


def template_table(template: LogTemplate) -> dict[str, Any]:
    """The template as the keys of a TOML table."""
    tracks = [{"kind": track.kind, "width_mm": round(track.width_mm, 1), **track.settings} for track in template.tracks]
    return {"name": template.name, "report": dict(template.report), "track": tracks}


def template_from_table(document: dict[str, Any], file_name: str) -> LogTemplate:
    """The template in a TOML table. `file_name` names one that has no name."""
    if unknown := [key for key in document if key not in _KEYS]:
        raise DiplineError(f"It has the key {unknown[0]!r:.60}, and a template has only {', '.join(_KEYS)}.")
    name, tables, report = document.get("name", file_name), document.get("track"), document.get("report", {})
    if not isinstance(name, str) or len(name) > LONGEST_TEXT:
        raise DiplineError(f"Its name must be text of at most {LONGEST_TEXT} characters.")
    if not isinstance(tables, list) or not tables or not all(isinstance(table, dict) for table in tables):
        raise DiplineError("It needs a [[track]] table for each track.")
    if len(tables) > MOST_TRACKS:
        raise DiplineError(f"It has {len(tables)} tracks, and the limit is {MOST_TRACKS}.")
    if not isinstance(report, dict) or not all(map(_is_plain, report.values())):
        raise DiplineError("Its report must be a [report] table of texts, numbers, switches and lists of those.")
    return LogTemplate(name, tuple(_track(number, table) for number, table in enumerate(tables, 1)), report)


def _track(number: int, table: dict[str, Any]) -> TrackSpec:
    settings = dict(table)
    kind, width_mm = settings.pop("kind", None), settings.pop("width_mm", None)
    if not isinstance(kind, str):
        raise DiplineError(f'Track {number} needs a kind, such as kind = "image".')
    least, most = WIDTH_LIMITS_MM
    if not isinstance(width_mm, int | float) or not least <= width_mm <= most:
        raise DiplineError(f"Track {number} needs a width_mm that is a number from {least:g} to {most:g}.")
    return TrackSpec(kind, float(width_mm), settings)


def _is_plain(value: Any) -> bool:
    """Whether a project can keep the value. TOML also has dates and times, which it cannot."""
    return all(isinstance(item, str | int | float) for item in (value if isinstance(value, list) else [value]))
