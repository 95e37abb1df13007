"""Every kind of track that a template can name. One that is listed here is on the screen's palette, and prints.

To add one, write a `TrackPainter` as a frozen dataclass, and describe its fields with `layout.settings.setting`.
"""

from typing import NamedTuple

from dipline.errors import DiplineError
from dipline.layout import LogTemplate, TrackSpec
from dipline.layout.settings import from_settings, to_settings
from dipline.plotting.tracks.aperture_bars import AperturePainter
from dipline.plotting.tracks.breakouts import BreakoutPainter
from dipline.plotting.tracks.curve import CurvePainter
from dipline.plotting.tracks.density import DensityPainter
from dipline.plotting.tracks.depth import DepthPainter, TvdPainter
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.interval_bars import IntensityPainter, RqdPainter
from dipline.plotting.tracks.interval_plots import RosePainter, StereonetPainter
from dipline.plotting.tracks.labels import LabelPainter
from dipline.plotting.tracks.logged_intervals import LoggedIntervalPainter
from dipline.plotting.tracks.painter import TrackPainter
from dipline.plotting.tracks.section import SectionPainter
from dipline.plotting.tracks.tadpoles import TadpolePainter


class TrackKind(NamedTuple):
    """`width_mm` is that of a new track."""

    title: str
    painter_class: type[TrackPainter]
    width_mm: float


TRACK_KINDS: dict[str, TrackKind] = {
    "depth": TrackKind("Measured depth", DepthPainter, 16),
    "tvd": TrackKind("True vertical depth", TvdPainter, 15),
    "image": TrackKind("Image", ImagePainter, 50),
    "curves": TrackKind("Curves", CurvePainter, 25),
    "tadpoles": TrackKind("Tadpoles", TadpolePainter, 35),
    "labels": TrackKind("Labelled picks", LabelPainter, 42),
    "breakouts": TrackKind("Breakouts", BreakoutPainter, 22),
    "aperture": TrackKind("Aperture", AperturePainter, 18),
    "stereonet": TrackKind("Stereonets", StereonetPainter, 26),
    "rose": TrackKind("Roses", RosePainter, 26),
    "intervals": TrackKind("Lithology, tops and comments", LoggedIntervalPainter, 32),
    "density": TrackKind("Fracture density", DensityPainter, 18),
    "rqd": TrackKind("RQD", RqdPainter, 15),
    "intensity": TrackKind("Frequency, intensity, spacing or thickness", IntensityPainter, 15),
    "section": TrackKind("Section along the hole", SectionPainter, 35),
}


def painter_of(spec: TrackSpec) -> TrackPainter:
    """The track's painter. Raises DiplineError if its kind or one of its settings is not known or not allowed."""
    if spec.kind not in TRACK_KINDS:
        raise DiplineError(f"There is no such kind of track. The kinds are {', '.join(TRACK_KINDS)}.")
    return from_settings(TRACK_KINDS[spec.kind].painter_class, spec.settings)


def spec_of(painter: TrackPainter, width_mm: float | None = None) -> TrackSpec:
    """The track that `painter_of` turns into this painter, at its kind's usual width unless another is given."""
    name, kind = next(entry for entry in TRACK_KINDS.items() if entry[1].painter_class is type(painter))
    return TrackSpec(name, width_mm or kind.width_mm, to_settings(painter))


def painters_of(template: LogTemplate) -> list[TrackPainter]:
    """A painter for each track. Raises DiplineError, naming the first track that is wrong."""
    painters = []
    for number, spec in enumerate(template.tracks, 1):
        try:
            painters.append(painter_of(spec))
        except DiplineError as error:
            raise DiplineError(f"Track {number} ({spec.kind:.40}) of the template {template.name}: {error}") from None
    return painters


def check_template(template: LogTemplate) -> LogTemplate:
    """The template itself, once every track's kind and settings have been found good."""
    painters_of(template)
    return template
