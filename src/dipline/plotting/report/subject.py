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
from dipline.plotting.display import Display, ShownImage
from dipline.plotting.tracks.density import density_of
from dipline.plotting.tracks.tadpoles import shows_true_dips
from dipline.progress import Progress
from dipline.project.images import find_log, open_image
from dipline.session.document import Document
from dipline.session.session import Session
from dipline.structure.density import FractureDensity
from dipline.units import format_length
from dipline.well import Project


class _Unsaved(Document):
    """A document with no file behind it, so that a report takes no lock and changes nothing."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def set_record(self, **values: Any) -> None:
        pass


@dataclass(frozen=True, eq=False)
class Subject:
    """`image` is None where the log cannot be found. With `proposals`, the composite log draws those too."""

    path: Path
    project: Project
    display: Display
    image_id: int
    image: ShownImage | None
    proposals: bool = False

    @classmethod
    def as_last_seen(cls, path: Path, project: Project, proposals: bool, progress: Progress) -> tuple[Self, str]:
        """With the image and the look that the window last had. Also returns why there is no image, or ""."""
        shown = project.record.view.get(
            "display", {"images": dict.fromkeys(("clean", "picks"), project.picked_image.id)}
        )
        display, images = Display.from_plain(shown), project.interpretation.images
        image = next((each for each in images if each.id == display.images["picks"] and each.framed), images[0])
        try:
            if (file := find_log(path, project.record, image, progress)) is None:
                raise DiplineError("The log has moved or changed.")
            log = open_image(image, file)
        except DiplineError as error:
            return cls(path, project, display, image.id, None, proposals), str(error)
        return cls(path, project, display, image.id, ShownImage(log, Renderer(log)), proposals), ""

    @cached_property
    def session(self) -> Session:
        session = Session(_Unsaved(self.project))
        session.work_on(self.image_id)
        session.use_reference(self.project.record.view.get("reference"))
        return session

    @property
    def geometry(self) -> LogGeometry:
        return self.project.frames[self.image_id].frame

    @property
    def well(self) -> str:
        return self.project.well_name or self.path.stem

    @property
    def synthetic(self) -> bool:
        return self.project.frames[self.image_id].synthetic

    @cached_property
    def interpretation(self) -> Picks:
        return self.session.rows[self.session.rows.interpreted]

    @cached_property
    def undecided(self) -> Picks:
        return self.session.on_image(self.session.placed.undecided)

    @cached_property
    def drawn(self) -> Picks:
        return Picks.join([self.interpretation, self.undecided]).by_depth() if self.proposals else self.interpretation

    @cached_property
    def density(self) -> FractureDensity:
        return density_of(self.session)

    @cached_property
    def true_dips(self) -> bool:
        return shows_true_dips(self.geometry, self.drawn)

    def length_text(self, length_m: float, decimals: int = 2) -> str:
        return format_length(length_m, self.geometry.depth_unit, decimals) if np.isfinite(length_m) else "–"

    def span_text(self, top_m: float, bottom_m: float) -> str:
        return f"{self.length_text(top_m).split()[0]} to {self.length_text(bottom_m)}"
