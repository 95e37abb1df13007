"""How a project is being looked at. It is stored with the project as its last view, under these field names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from dipline.image_log import ImageLog
from dipline.image_log.render import Renderer

Slot = Literal["clean", "picks"]
"""The two chief image tracks of a layout: the first of bare rock, and the first on which picks are edited."""


@dataclass(frozen=True, eq=False)
class ShownImage:
    """An image that has been opened, with what turns it into pixels."""

    log: ImageLog
    renderer: Renderer


@dataclass
class Display:
    """Which tracks are shown, and how, is the layout's to say. `image_id` is the image being picked.

    `seam_deg` is the azimuth at an image track's left edge. `structure` holds the structure panel's switches, and
    `remove_dip` is that panel's where the layout has not exactly one tadpole track to say.
    A `wrapped` log is shown in `wrap_columns` columns, or with 0 in as many as leave the image a good width.
    """

    image_id: int = 0
    seam_deg: float = 0.0
    wrapped: bool = False
    wrap_columns: int = 0
    rejected: bool = True
    reference: bool = True
    tolerance_window: bool = True
    remove_dip: bool = False
    structure: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)
    """What the panel of figures by interval shows."""
    report: dict[str, Any] = field(default_factory=dict)
    """What was last chosen in the report's dialog."""
    blind_offered: bool = False

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Display":
        """The display that a project has stored as JSON. What is missing takes its default."""
        values = {known.name: plain[known.name] for known in fields(cls) if known.name in plain}
        if "images" in plain:  # as format 1 has it
            values["image_id"] = plain["images"]["picks"]
        return cls(**values)
