"""How a project is being looked at. It is stored with the project as its last view, under these field names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from dipline.image_log import ImageLog
from dipline.image_log.render import DisplayStyle, Renderer

Slot = Literal["clean", "picks"]
"""The two image tracks: one of bare rock, and one with the picks drawn on it."""


@dataclass(frozen=True, eq=False)
class ShownImage:
    """An image that has been opened, with what turns it into pixels."""

    log: ImageLog
    renderer: Renderer


@dataclass
class Display:
    """`images` and `looks` hold the id and the style of each image track's image.

    `seam_deg` is the azimuth at an image track's left edge. `structure` holds the structure panel's switches.
    A `wrapped` log is shown in `wrap_columns` columns, or as many as fit.
    """

    images: dict[Slot, int] = field(default_factory=lambda: {"clean": 0, "picks": 0})
    looks: dict[Slot, DisplayStyle] = field(
        default_factory=lambda: {"clean": DisplayStyle(), "picks": DisplayStyle(dynamic=True)}
    )
    seam_deg: float = 0.0
    wrapped: bool = False
    wrap_columns: int = 5
    curve: str | None = None
    clean_track: bool = True
    rejected: bool = True
    reference: bool = True
    tolerance_window: bool = True
    tadpoles: bool = True
    density: bool = False
    density_window_m: float = 1.0
    remove_dip: bool = False
    structure: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)
    """What was last chosen in the report's dialog."""
    blind_offered: bool = False

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Display":
        """The display that a project has stored as JSON. What is missing takes its default."""
        values = {known.name: plain[known.name] for known in fields(cls) if known.name in plain}
        values["looks"] = cls().looks
        for slot, stored in plain.get("looks", {}).items():
            contrast = tuple(stored["contrast"]) if stored["contrast"] else None
            values["looks"][slot] = DisplayStyle(**stored | {"contrast": contrast})
        return cls(**values)
