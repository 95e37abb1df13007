"""Dipline: pick, review and score beds and fractures on borehole image logs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dipline.errors import DiplineError
    from dipline.formats.logs import open_log
    from dipline.formats.tables import read_picks, write_picks
    from dipline.picker import pick
    from dipline.scoring import Tolerance, score
    from dipline.ui.embedding import review

__all__ = ["DiplineError", "Tolerance", "open_log", "pick", "read_picks", "review", "score", "write_picks"]

# Loaded on first use, so that each command starts with only the libraries it needs.
_HOMES = {
    "DiplineError": "errors",
    "Tolerance": "scoring",
    "open_log": "formats.logs",
    "pick": "picker",
    "read_picks": "formats.tables",
    "review": "ui.embedding",
    "score": "scoring",
    "write_picks": "formats.tables",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dipline' has no attribute {name!r}")
    return getattr(import_module(f"dipline.{_HOMES[name]}"), name)
