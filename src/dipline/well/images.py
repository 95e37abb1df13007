"""An image of the well, as a project knows it without its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import LogOptions
from dipline.image_log.log import HighIs, ImageKind, shows_conductivity
from dipline.picks.classes import names_on_image
from dipline.processing.step import Step

FROM_FIRST_IMAGE = "the project's first image"


@dataclass(frozen=True)
class FilePart:
    """An image as the first `size_bytes` of its file give it. The other fields are those of its ImageChannel."""

    size_bytes: int
    place: tuple[int, int]
    top: float
    step: float


@dataclass(frozen=True, eq=False)
class WellImage:
    """`frame` turns this image's rows and columns into depths, azimuths and dips.

    `label` is the image's name, made distinct within the project. `fingerprint` identifies its file.
    `options` are what the user has said about it, and `sources` tell, for each option, where its value came from.
    An image is not `framed` if it came from a format 1 project whose log was missing. Nothing is picked on it.
    `steps` process the file's image, in order. `frame` is then that of the result, and `source_frame` the file's.
    It is a `part` until its file has been read to the end. Until then it is the only image, with no steps and no runs.
    `twisted_traces` are the pixel traces that were drawn before it was oriented, where the tool spun too fast for that.
    `unmeasured_rows` are the first and last rows of each long stretch of its file that shows no wall.
    """

    id: int
    label: str
    fingerprint: str
    options: LogOptions
    frame: LogGeometry
    sources: Mapping[str, str] = field(default_factory=dict)
    kind: ImageKind = "other"
    high_is: HighIs = "bright"
    high_is_known: bool = False
    synthetic: bool = False
    framed: bool = True
    steps: tuple[Step, ...] = ()
    source_frame: LogGeometry | None = None
    part: FilePart | None = None
    twisted_traces: tuple[tuple[float, float, float], ...] = ()
    unmeasured_rows: tuple[tuple[int, int], ...] = ()

    @property
    def unprocessed(self) -> "WellImage":
        """The image without its steps."""
        if self.source_frame is None and not self.steps:
            return self
        return replace(self, frame=self.source_frame or self.frame, steps=(), source_frame=None)

    @property
    def name(self) -> str:
        """The image's name in its file."""
        return self.options.image or ""

    @property
    def class_names(self) -> Mapping[str, str]:
        """The classes that go by another name on this image, with those names."""
        return names_on_image(shows_conductivity(self.kind, self.high_is_known))

    def class_name(self, name: str) -> str:
        """What a class is called on this image."""
        return self.class_names.get(name, name)


def is_regridded(stored: LogGeometry, now: LogGeometry) -> bool:
    """Whether a log is now divided into other rows over the same length.

    A project in format 1 has such a frame if its log's depths were written with too few decimals.
    """
    longer_m = (now.bottom_m - now.top_m) - (stored.bottom_m - stored.top_m)
    return now.rows != stored.rows and abs(longer_m) <= max(now.step_m, stored.step_m)
