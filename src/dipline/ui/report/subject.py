"""What a report is about: a project at one moment."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log.render import Renderer
from dipline.picks import Picks
from dipline.picks.classes import shown_name
from dipline.progress import Progress
from dipline.project import Contents
from dipline.project.images import find_log, project_image
from dipline.session.document import Document
from dipline.session.session import Session
from dipline.session.stored import undecided_in
from dipline.structure.density import FractureDensity
from dipline.ui.display import Display, ShownImage
from dipline.ui.tracks.density import density_of
from dipline.ui.tracks.tadpoles import shows_true_dips
from dipline.units import format_length


class _Unsaved(Document):
    """A document with no file behind it, so that a report takes no lock and changes nothing."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents

    def record(self, **values: Any) -> None:
        pass


@dataclass(frozen=True, eq=False)
class Subject:
    """`image` is None where the log cannot be found. With `proposals`, the composite log draws those too."""

    project: Path
    contents: Contents
    display: Display
    image: ShownImage | None
    proposals: bool = False

    @classmethod
    def as_last_seen(cls, project: Path, contents: Contents, proposals: bool, progress: Progress) -> tuple[Self, str]:
        """With the image and the look that the window last had. Also returns why there is no image, or ""."""
        work, records = contents.work, contents.records
        display = Display.from_plain(records.view.get("display", {}))
        index = display.images["picks"] if display.images["picks"] < len(work.images) else 0
        try:
            if (file := find_log(project, records, work.images[index].fingerprint, progress)) is None:
                raise DiplineError("The log has moved or changed.")
            log = project_image(work, index, file)
        except DiplineError as error:
            return cls(project, contents, display, None, proposals), str(error)
        return cls(project, contents, display, ShownImage(log, Renderer(log)), proposals), ""

    @cached_property
    def session(self) -> Session:
        session = Session(_Unsaved(self.contents))
        session.use_reference(self.contents.records.view.get("reference"))
        return session

    @property
    def geometry(self) -> LogGeometry:
        return self.contents.work.geometry

    @property
    def well(self) -> str:
        return self.contents.records.well or self.project.stem

    @property
    def synthetic(self) -> bool:
        return self.image is not None and self.image.log.synthetic

    @cached_property
    def interpretation(self) -> Picks:
        return self.session.rows[self.session.rows.interpreted]

    @cached_property
    def undecided(self) -> Picks:
        return undecided_in(self.contents.work, self.session.proposals)

    @cached_property
    def drawn(self) -> Picks:
        return Picks.join([self.interpretation, self.undecided]).by_depth() if self.proposals else self.interpretation

    @cached_property
    def density(self) -> FractureDensity:
        return density_of(self.session)

    @cached_property
    def true_dips(self) -> bool:
        return shows_true_dips(self.geometry, self.drawn)

    def class_text(self, class_name: str) -> str:
        return shown_name(class_name, electrical=self.image is not None and self.image.log.kind == "electrical")

    def length_text(self, length_m: float, decimals: int = 2) -> str:
        return format_length(length_m, self.geometry.depth_unit, decimals) if np.isfinite(length_m) else "–"

    def span_text(self, top_m: float, bottom_m: float) -> str:
        return f"{self.length_text(top_m).split()[0]} to {self.length_text(bottom_m)}"
