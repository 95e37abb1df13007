"""What the holes of a campaign share."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from dipline.errors import DiplineError
from dipline.layout import LogTemplate
from dipline.picks.attributes import AttributeList
from dipline.picks.classes import PickClass
from dipline.picks.groupings import FractureSet
from dipline.scoring.agreement import Agreement
from dipline.structure.pooled.norths import NorthChoice
from dipline.well import Project
from dipline.well_header import WellHeader

SHARED_HEADER_FIELDS = (
    "client",
    "site",
    "grid",
    "convergence_deg",
    "datum",
    "tool",
    "contractor",
    "interpreter",
    "logo_png",
)
"""The fields of a header that a campaign can give its holes. The others belong to one hole."""


@dataclass(frozen=True)
class SharedSettings:
    """A part that is empty or None is not shared, so each hole has its own.

    `header` holds defaults, in SHARED_HEADER_FIELDS alone. `model` is an ONNX file, or None for the shipped model.
    """

    classes: tuple[PickClass, ...] = ()
    attribute_lists: tuple[AttributeList, ...] = ()
    sets: tuple[FractureSet, ...] = ()
    layout: LogTemplate | None = None
    header: WellHeader = field(default_factory=WellHeader)
    model: Path | None = None
    agreement: Agreement | None = None
    north: NorthChoice = field(default_factory=NorthChoice)
    """How the holes are pooled in one stereonet. It is never applied to a hole."""

    @cached_property
    def model_sha256(self) -> str:
        """What a run records of the `model`, or "" if there is none or it cannot be read."""
        with suppress(OSError):
            if self.model is not None and self.model.is_file():
                with self.model.open("rb") as stream:
                    return hashlib.file_digest(stream, "sha256").hexdigest()
        return ""


def shared_from(project: Project) -> SharedSettings:
    """All that one hole could share with the rest. It names no model, since a project does not hold one."""
    interpretation = project.interpretation
    header = WellHeader(**{name: getattr(interpretation.header, name) for name in SHARED_HEADER_FIELDS})
    try:
        agreement = Agreement.from_text(project.record.agreement)
    except DiplineError:  # it has none, or one that was changed after signing
        agreement = None
    return SharedSettings(
        interpretation.classes,
        interpretation.attribute_lists,
        interpretation.sets,
        interpretation.layout,
        header,
        agreement=agreement,
    )
