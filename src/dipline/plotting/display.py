"""How a project is being looked at. It is stored with the project as its last view."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from dipline.image_log import ImageLog
from dipline.image_log.render import DisplayStyle, Renderer

Slot = Literal["clean", "picks"]


@dataclass(frozen=True, eq=False)
class ShownImage:
    log: ImageLog
    renderer: Renderer


@dataclass
class Display:
    """`images` holds the id of the image that each track shows."""

    images: dict[Slot, int] = field(default_factory=lambda: {"clean": 0, "picks": 0})
    looks: dict[Slot, DisplayStyle] = field(
        default_factory=lambda: {"clean": DisplayStyle(), "picks": DisplayStyle(dynamic=True)}
    )
    seam_deg: float = 0.0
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
    blind_offered: bool = False

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Display":
        display = cls(**{known.name: plain[known.name] for known in fields(cls) if known.name in plain})
        for slot, look in plain.get("looks", {}).items():
            display.looks[slot] = DisplayStyle(**look | {"contrast": look["contrast"] and tuple(look["contrast"])})
        return display
