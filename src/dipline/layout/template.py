"""A layout that can be used on any well."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class TrackSpec:
    """`kind` names a track painter, and `settings` are those of its fields that differ from their defaults.

    Tracks share the width of a screen or a page in proportion to their `width_mm`.
    """

    kind: str
    width_mm: float
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class LogTemplate:
    """The tracks from left to right, and those of the report's options that differ from their defaults."""

    name: str
    tracks: tuple[TrackSpec, ...]
    report: Mapping[str, Any] = field(default_factory=dict)
