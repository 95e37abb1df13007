"""Dipline: pick, review and score beds and fractures on borehole image logs.

>>> import dipline
>>> log = dipline.open_log(dipline.resources.EXAMPLE_LOG)
>>> picks = dipline.pick(log, to_m=log.geometry.top_m + 1)
>>> isinstance(picks, dipline.Picks)
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dipline.api.apertures import electrical_apertures, measure_apertures
    from dipline.api.describing import describe, read_intervals
    from dipline.api.exporting import write_picks
    from dipline.api.headers import set_header
    from dipline.api.intervals import interval_table, write_intervals
    from dipline.api.picking import pick, pick_at
    from dipline.api.pooled import pooled_sets
    from dipline.api.processing import cross_section, process, set_steps, write_image
    from dipline.api.projects import open_project
    from dipline.api.reports import write_report
    from dipline.api.scores import score, score_campaign
    from dipline.api.ties import suggest_ties
    from dipline.api.wall_features import read_wall_features, score_wall_features, write_wall_features
    from dipline.campaign.folder import open_campaign
    from dipline.errors import DiplineError
    from dipline.formats.logs import open_log
    from dipline.formats.tables import read_picks
    from dipline.formats.tables.curves import read_curve
    from dipline.picks import Picks
    from dipline.scoring import Tolerance
    from dipline.ui.embedding import review

    __version__: str

__all__ = [
    "DiplineError",
    "Picks",
    "Tolerance",
    "cross_section",
    "describe",
    "electrical_apertures",
    "interval_table",
    "measure_apertures",
    "open_campaign",
    "open_log",
    "open_project",
    "pick",
    "pick_at",
    "pooled_sets",
    "process",
    "read_curve",
    "read_intervals",
    "read_picks",
    "read_wall_features",
    "review",
    "score",
    "score_campaign",
    "score_wall_features",
    "set_header",
    "set_steps",
    "suggest_ties",
    "write_image",
    "write_intervals",
    "write_picks",
    "write_report",
    "write_wall_features",
]

# Loaded on first use, so that each command starts with only the libraries it needs.
_HOMES = {
    "DiplineError": "errors",
    "Picks": "picks",
    "Tolerance": "scoring",
    "cross_section": "api.processing",
    "describe": "api.describing",
    "electrical_apertures": "api.apertures",
    "interval_table": "api.intervals",
    "measure_apertures": "api.apertures",
    "open_campaign": "campaign.folder",
    "open_log": "formats.logs",
    "open_project": "api.projects",
    "pick": "api.picking",
    "pick_at": "api.picking",
    "pooled_sets": "api.pooled",
    "process": "api.processing",
    "read_curve": "formats.tables.curves",
    "read_intervals": "api.describing",
    "read_picks": "formats.tables",
    "read_wall_features": "api.wall_features",
    "review": "ui.embedding",
    "score": "api.scores",
    "score_campaign": "api.scores",
    "set_header": "api.headers",
    "set_steps": "api.processing",
    "suggest_ties": "api.ties",
    "write_image": "api.processing",
    "score_wall_features": "api.wall_features",
    "write_intervals": "api.intervals",
    "write_picks": "api.exporting",
    "write_report": "api.reports",
    "write_wall_features": "api.wall_features",
}
_PUBLIC_MODULES = ("picks", "plugins", "resources", "simulation", "steps")


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"dipline.{_HOMES[name]}"), name)
    if name in _PUBLIC_MODULES:
        return import_module(f"dipline.{name}")
    if name == "__version__":
        return import_module("importlib.metadata").version("dipline")
    raise AttributeError(f"module 'dipline' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_PUBLIC_MODULES, "__version__"])
