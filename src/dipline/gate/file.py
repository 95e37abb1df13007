"""The gate file: a tolerance, requirements and wells."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from dipline.errors import DiplineError
from dipline.files import is_project
from dipline.formats.tables.questions import BetaFrom, DownIs, StatedAngles, StrikeRule
from dipline.gate.section import Section, naming
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS, LogOption
from dipline.picks.classes import GROUPS
from dipline.scoring import Agreement, Tolerance
from dipline.scoring.planes import Stated

FIGURES = ("f1", "recall", "precision", "lift")
_AZIMUTH_DEG = 15.0
_LARGEST_BYTES = 1_000_000
_TABLE_CHOICES = {"angles": StatedAngles, "beta_from": BetaFrom, "strike_rule": StrikeRule, "down_is": DownIs}
_LOG_KEYS = ("log", "reference", "max_dogleg", *_TABLE_CHOICES, *(described.key for described in LOG_OPTIONS.values()))
_WELL_KEYS = ("name", "project", "blind", "from", "to", "require", *_LOG_KEYS)


@dataclass(frozen=True)
class Requirement:
    """`figure` is one of FIGURES, and `group` is "" for all picks."""

    group: str
    figure: str
    least: float


@dataclass(frozen=True)
class GateEntry:
    """One [[well]]. `source` is a log, or with no `reference` a project. `options` lacks the survey.

    `requirements` are the gate's, then the well's own. `table_keywords` say how to read the reference and the survey.
    """

    name: str
    source: Path
    reference: Path | None
    survey: Path | None
    options: LogOptions
    angles: Stated | None
    blind: bool
    from_m: float | None
    to_m: float | None
    requirements: tuple[Requirement, ...]
    table_keywords: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Gate:
    """`margin` is how far F1 may fall below an older model's. `inputs` are the files that the gate file names."""

    tolerance: Tolerance
    agreement: Agreement | None
    margin: float
    entries: tuple[GateEntry, ...]
    inputs: tuple[Path | None, ...]

    @property
    def rules(self) -> tuple[Tolerance, ...]:
        """The one that is judged, then any that were signed before it."""
        return self.agreement.tolerances if self.agreement else (self.tolerance,)


def read_gate(path: Path) -> Gate:
    with naming(path):
        top = Section(_parse(path), ("tolerance", "agreement", "require", "well"), path.parent)
        tolerance, agreement, signed_path = _tolerance(top)
        with naming("[require]"):
            require = top.section("require", (*FIGURES, *GROUPS, "margin"))
            requirements, margin = _requirements(require), require.number("margin", 0, 1) or 0.0
        entries = _entries(top.values.get("well"), requirements, path.parent)
    named = (file for entry in entries for file in (entry.source, entry.reference, entry.survey))
    return Gate(tolerance, agreement, margin, entries, (path, signed_path, *named))


def _parse(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _LARGEST_BYTES:
            raise DiplineError("This is larger than the limit for a gate file, 1 MB.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise DiplineError(f"Cannot read it: {error.strerror or error}.") from error
    except (ValueError, RecursionError) as error:
        raise DiplineError(f"This is not a TOML file in UTF-8: {error}.") from error


def _tolerance(top: Section) -> tuple[Tolerance, Agreement | None, Path | None]:
    with naming("[tolerance]"):
        section = top.section("tolerance", ("depth", "dip", "azimuth", "agreement"))
    if signed_path := top.path("agreement") or section.path("agreement"):
        if len(section.values) + ("agreement" in top) > 1:
            raise DiplineError("An agreement fixes the tolerance. Give one agreement or a [tolerance], not both.")
        agreement = Agreement.from_file(signed_path)
        return agreement.tolerance, agreement, signed_path
    with naming("[tolerance]"):
        if (depth_m := section.length_m("depth")) is None:
            raise DiplineError('Give a depth, as in depth = "5cm", or an agreement.')
        return (
            Tolerance(depth_m, _angle_deg(section, "dip", None), _angle_deg(section, "azimuth", _AZIMUTH_DEG)),
            None,
            None,
        )


def _angle_deg(section: Section, key: str, default_deg: float | None) -> float | None:
    if key not in section:
        return default_deg
    return None if section.values[key] == "off" else section.number(key, 0, 180)


def _requirements(section: Section) -> tuple[Requirement, ...]:
    requirements = _least(section, "")
    for group in GROUPS:
        with naming(group):
            requirements += _least(section.section(group, FIGURES), group)
    return tuple(requirements)


def _least(section: Section, group: str) -> list[Requirement]:
    return [Requirement(group, name, least) for name in FIGURES if (least := section.number(name, 0, 1)) is not None]


def _entries(wells: object, requirements: tuple[Requirement, ...], folder: Path) -> tuple[GateEntry, ...]:
    if not isinstance(wells, list) or not wells:
        raise DiplineError("List at least one well, each under [[well]], with two brackets.")
    entries: dict[str, GateEntry] = {}
    for number, values in enumerate(wells, 1):
        with naming(f"[[well]] {number}"):
            section = Section(values, _WELL_KEYS, folder)
            name = section.text("name") or section.text("project") or section.text("log") or ""
            while name in entries:
                name += f" ({number})"
            entries[name] = _entry(section, name, requirements)
    return tuple(entries.values())


def _entry(section: Section, name: str, requirements: tuple[Requirement, ...]) -> GateEntry:
    source, reference = section.path("project") or section.path("log"), section.path("reference")
    if "project" in section:
        if stray := [key for key in _LOG_KEYS if key in section]:
            raise DiplineError(f"A project brings its own log, geometry and picks. Leave out {', '.join(stray)}.")
    elif reference is None or "blind" in section:
        raise DiplineError("A well needs a log and its reference picks, or a project. Only a project can be blind.")
    elif is_project(reference) or (source is not None and is_project(source)):
        raise DiplineError('Give a project as project = "FILE.dipline", with no log or reference.')
    if source is None:
        raise DiplineError("A well needs a log for its reference picks.")
    from_m, to_m = section.length_m("from"), section.length_m("to")
    if from_m is not None and to_m is not None and from_m >= to_m:
        raise DiplineError(f"from, {from_m:g} m, must lie above to, {to_m:g} m.")
    options = LogOptions(**{keyword: _option(section, described) for keyword, described in LOG_OPTIONS.items()})
    keywords: dict[str, Any] = {key: section.text(key, get_args(choices)) for key, choices in _TABLE_CHOICES.items()}
    keywords["max_dogleg_deg"] = section.number("max_dogleg", 0, math.inf)
    survey, angles = section.path("survey"), keywords["angles"]
    blind = bool(section.flag("blind"))
    with naming("require"):
        requirements += _requirements(section.section("require", (*FIGURES, *GROUPS)))
    return GateEntry(name, source, reference, survey, options, angles, blind, from_m, to_m, requirements, keywords)


def _option(section: Section, described: LogOption) -> Any:
    key = described.key
    match described.kind:
        case "length":
            return section.length_m(key)
        case "angle" | "number":
            return section.number(key, *described.plausible or (-math.inf, math.inf))
        case "switch":
            return section.flag(key)
        case "columns":
            return _column_roles(section)
        case "survey":
            return None  # read with the log, from GateEntry.survey
    return section.text(key, described.choices)


def _column_roles(section: Section) -> dict[str, str] | None:
    roles = section.values.get("columns")
    if roles is not None and not (isinstance(roles, dict) and all(isinstance(name, str) for name in roles.values())):
        raise DiplineError('columns must give a name for each role, as in columns = { depth = "AT", azimuth = "AZ" }.')
    return roles
