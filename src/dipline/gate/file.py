"""The gate file: a tolerance, requirements and wells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from msgspec.structs import asdict

from dipline.campaign.folder import open_campaign
from dipline.campaign.scores import campaign_rules
from dipline.errors import DiplineError
from dipline.files import is_project
from dipline.gate import schema
from dipline.gate.campaigns import scorable_holes
from dipline.gate.error_context import naming
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.picks.classes import GROUPS
from dipline.scoring import Agreement, Tolerance
from dipline.scoring.planes import Stated
from dipline.toml_files import read_toml
from dipline.units import parse_length_m

FIGURES = schema.FigureKeys.__struct_fields__
_DEFAULT_AZIMUTH_DEG = 15.0
_LARGEST_BYTES = 1_000_000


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
    A hole `of_campaign` is held out whole: it is left out if a model has learned from any of it.
    """

    name: str
    source: Path
    reference: Path | None = None
    survey: Path | None = None
    options: LogOptions = field(default_factory=LogOptions)
    angles: Stated | None = None
    blind: bool = False
    from_m: float | None = None
    to_m: float | None = None
    requirements: tuple[Requirement, ...] = ()
    table_keywords: Mapping[str, Any] = field(default_factory=dict)
    of_campaign: bool = False


@dataclass(frozen=True)
class Gate:
    """`margin` is how far F1 may fall below an older model's. `inputs` are the files that the gate file names."""

    tolerance: Tolerance
    agreement: Agreement | None
    margin: float
    entries: tuple[GateEntry, ...]
    inputs: tuple[Path | None, ...]
    unreviewed: tuple[str, ...] = ()
    """The holes of a campaign that have no picks to score against."""

    @property
    def rules(self) -> tuple[Tolerance, ...]:
        """The tolerance that is judged, then any that were signed before it."""
        return self.agreement.tolerances if self.agreement else (self.tolerance,)


def read_gate(path: Path) -> Gate:
    """The gate that a file describes. Raises DiplineError, naming the key and the well, for anything amiss."""
    folder = path.parent
    with naming(path):
        keys = schema.decode(read_toml(path, _LARGEST_BYTES))
        agreement_path = _agreement_path(keys, folder)
        agreement = None if agreement_path is None else Agreement.from_file(agreement_path)
        with naming("[tolerance]"):
            tolerance = agreement.tolerance if agreement else _tolerance(keys.tolerance)
        entries, unreviewed = _entries(keys.well, _requirements(keys.require), folder)
    named = (file for entry in entries for file in (entry.source, entry.reference, entry.survey))
    return Gate(tolerance, agreement, keys.require.margin, entries, (path, agreement_path, *named), unreviewed)


def gate_of_campaign(folder: Path) -> Gate:
    """A gate with every reviewed hole of a campaign, under its signed tolerance. It has no requirement of its own."""
    agreement = open_campaign(folder).shared.agreement
    tolerance = next(iter(campaign_rules(agreement)))
    entries, unreviewed = _campaign_entries(folder, None, ())
    return Gate(tolerance, agreement, 0.0, tuple(entries), tuple(entry.source for entry in entries), tuple(unreviewed))


def _agreement_path(keys: schema.GateKeys, folder: Path) -> Path | None:
    """The agreement may be named at the top of the file, or as the only key of [tolerance]."""
    name = keys.agreement or keys.tolerance.agreement
    given = [value for value in (keys.agreement, *asdict(keys.tolerance).values()) if value is not None]
    if name and len(given) > 1:
        raise DiplineError("An agreement fixes the tolerance. Give one agreement or a [tolerance], not both.")
    return _file("agreement", name, folder)


def _tolerance(keys: schema.ToleranceKeys) -> Tolerance:
    if (depth_m := _length_m("depth", keys.depth)) is None:
        raise DiplineError('Give a depth, as in depth = "5cm", or an agreement.')
    azimuth = _DEFAULT_AZIMUTH_DEG if keys.azimuth is None else keys.azimuth
    return Tolerance(depth_m, _unless_off(keys.dip), _unless_off(azimuth))


def _unless_off(angle_deg: float | Literal["off"] | None) -> float | None:
    return None if angle_deg == "off" else angle_deg


def _requirements(keys: schema.RequireKeys) -> tuple[Requirement, ...]:
    requirements = []
    for group in ("", *GROUPS):
        figures = getattr(keys, group) if group else keys
        for figure in FIGURES:
            if (least := getattr(figures, figure)) is not None:
                requirements.append(Requirement(group, figure, least))
    return tuple(requirements)


def _entries(
    wells: Sequence[schema.WellKeys], requirements: tuple[Requirement, ...], folder: Path
) -> tuple[tuple[GateEntry, ...], tuple[str, ...]]:
    """The entries, and the names of the holes in campaigns that give none."""
    if not wells:
        raise DiplineError("List at least one well, each under [[well]], with two brackets.")
    entries: dict[str, GateEntry] = {}
    of_campaigns, unreviewed = [], []
    for number, well in enumerate(wells, 1):
        log_keys = {key: getattr(well, key) for key in schema.LOG_KEYS}
        if well.campaign is not None:
            with naming(f"[[well]] {number}"):
                _check_campaign_keys(well, log_keys)
                own_requirements = requirements + _requirements(well.require)
                holes, left_out = _campaign_entries(folder / well.campaign, well.blind, own_requirements)
            of_campaigns += holes
            unreviewed += left_out
            continue
        name = well.name or well.project or log_keys["log"] or ""
        while name in entries:
            name += f" ({number})"
        with naming(f"[[well]] {number}"):
            entries[name] = _entry(well, log_keys, name, requirements, folder)
    return (*entries.values(), *of_campaigns), tuple(unreviewed)


def _check_campaign_keys(well: schema.WellKeys, log_keys: Mapping[str, Any]) -> None:
    keys = {"name": well.name, "project": well.project, "from": well.from_, "to": well.to, **log_keys}
    if stray := [key for key, value in keys.items() if value is not None]:
        raise DiplineError(f"A campaign brings its own holes, each scored whole. Leave out {', '.join(stray)}.")


def _campaign_entries(
    folder: Path, blind: bool | None, requirements: tuple[Requirement, ...]
) -> tuple[list[GateEntry], list[str]]:
    holes, unreviewed = scorable_holes(folder, blind)
    entries = [
        GateEntry(hole.name, hole.path, blind=hole.blind, requirements=requirements, of_campaign=True) for hole in holes
    ]
    return entries, unreviewed


def _entry(
    well: schema.WellKeys, log_keys: Mapping[str, Any], name: str, requirements: tuple[Requirement, ...], folder: Path
) -> GateEntry:
    source, reference = _source_and_reference(well, log_keys, folder)
    from_m = _length_m("from", well.from_)
    to_m = _length_m("to", well.to)
    if from_m is not None and to_m is not None and from_m >= to_m:
        raise DiplineError(f"from, {from_m:g} m, must lie above to, {to_m:g} m.")
    table_keywords = {key: log_keys[key] for key in schema.TABLE_CHOICES}
    table_keywords["max_dogleg_deg"] = log_keys["max_dogleg"]
    return GateEntry(
        name=name,
        source=source,
        reference=reference,
        survey=_file("survey", log_keys["survey"], folder),
        options=_log_options(log_keys),
        angles=log_keys["angles"],
        blind=bool(well.blind),
        from_m=from_m,
        to_m=to_m,
        requirements=requirements + _requirements(well.require),
        table_keywords=table_keywords,
    )


def _source_and_reference(well: schema.WellKeys, log_keys: Mapping[str, Any], folder: Path) -> tuple[Path, Path | None]:
    """A log and its reference picks, or a project and None."""
    if project := _file("project", well.project, folder):
        if stray := [key for key, value in log_keys.items() if value is not None]:
            raise DiplineError(f"A project brings its own log, geometry and picks. Leave out {', '.join(stray)}.")
        return project, None
    log = _file("log", log_keys["log"], folder)
    reference = _file("reference", log_keys["reference"], folder)
    if reference is None or well.blind is not None:
        raise DiplineError("A well needs a log and its reference picks, or a project. Only a project can be blind.")
    if is_project(reference) or (log is not None and is_project(log)):
        raise DiplineError('Give a project as project = "FILE.dipline", with no log or reference.')
    if log is None:
        raise DiplineError("A well needs a log for its reference picks.")
    return log, reference


def _log_options(log_keys: Mapping[str, Any]) -> LogOptions:
    """All but the survey, which is read with the log."""
    options: dict[str, Any] = {}
    for keyword, described in LOG_OPTIONS.items():
        value = log_keys[described.key]
        if described.kind == "length":
            options[keyword] = _length_m(described.key, value)
        elif described.kind != "survey":
            options[keyword] = value
    return LogOptions(**options)


def _length_m(key: str, text: str | None) -> float | None:
    with naming(key):
        return None if text is None else parse_length_m(text)


def _file(key: str, name: str | None, folder: Path) -> Path | None:
    if name is None:
        return None
    if not (path := folder / name).is_file():
        raise DiplineError(f"There is no {key} file {path}. Paths are relative to the gate file.")
    return path
