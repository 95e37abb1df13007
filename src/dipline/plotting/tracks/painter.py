"""What every track painter does, and what it is told of the screen or paper that it paints on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.picks import Picks
from dipline.plotting.colours import ColourScheme
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.transform import TrackTransform

T = TypeVar("T")


@dataclass(frozen=True)
class TrackStyle:
    """The colours and sizes that all tracks share. The defaults are for a screen, and a line of 0 px is a hairline.

    Off paper, a crowded track is drawn more simply, so that scrolling stays smooth.
    An image's rows are merged until no more than `image_rows_per_px` fall on one pixel of the device.
    """

    colours: ColourScheme
    on_paper: bool = False
    line_px: float = 0
    tick_px: float = 3
    interval_bar_px: float = 5
    depth_label_spacing_px: float = 44
    tadpole_head_px: float = 3.2
    image_rows_per_px: float = 1.25


class ScaleMark(NamedTuple):
    """`short_label` stands in where `label` would crowd another, and `label` then ends the title."""

    x_px: float
    label: str
    short_label: str = ""


class HeadingScale(NamedTuple):
    """A line of a heading, with a `label` between the values at the track's two edges.

    Under those goes a line in a curve's `colour` and `line` style, or a colour bar through the colours of `ramp`.
    """

    label: str
    left: str = ""
    right: str = ""
    colour: QColor | None = None
    line: Qt.PenStyle = Qt.PenStyle.SolidLine
    ramp: Sequence[QColor] = ()


class Heading(NamedTuple):
    """What stands above a track: its title, a line for each curve or colour bar, and the marks of its scale."""

    title: str
    marks: Sequence[ScaleMark] = ()
    scales: Sequence[HeadingScale] = ()

    @property
    def line_count(self) -> int:
        """How many lines of text it needs. The title may be empty where there are `scales`."""
        return max(bool(self.title) + len(self.scales) + bool(self.marks), 2)


class LegendLine(NamedTuple):
    """The names of a track's colours. `samples`, if given, draw each entry's symbol, line or pattern."""

    title: str
    entries: Sequence[tuple[str, QColor]]
    samples: Sequence[Callable[[QPainter, QRectF], None]] = ()

    def joined(self, other: "LegendLine") -> "LegendLine":
        """The line with those entries of a like one whose names it lacks."""
        names = {name for name, _ in self.entries}
        new = [number for number, (name, _) in enumerate(other.entries) if name not in names]
        samples = [*self.samples, *(other.samples[number] for number in new)] if other.samples else ()
        return LegendLine(self.title, [*self.entries, *(other.entries[number] for number in new)], samples)

    def draw_sample(self, painter: QPainter, box: QRectF, number: int) -> None:
        """Draw what stands before an entry's name. On paper, a box of 8 by 3 mm shows any line or pattern."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.samples:
            self.samples[number](painter, box)
        else:
            painter.fillRect(box, self.entries[number][1])
        painter.restore()


class TrackPainter(ABC):
    """One kind of track. A subclass is a frozen dataclass of its settings, so a layout of them is plain data.

    Describe each setting with `dipline.layout.settings.setting`, and list the class in `kinds.TRACK_KINDS`.
    """

    in_strips: ClassVar[bool] = False
    """Set it if what is painted at a depth does not depend on where the transform starts and ends, but for 40 px at
    each end. The screen then keeps painted strips, and paints only what scrolls into view."""

    shows_picks: ClassVar[bool] = True
    """Clear it if the track owes nothing to the picks. The screen then keeps it while the picks are hidden."""

    @abstractmethod
    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading: ...

    @abstractmethod
    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        """Paint the transform's depths over the background, with the track's top left corner at the origin."""

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine | None:
        """What the colours at these depths mean, if that needs saying."""
        return None

    def lacks(self, well: WellSnapshot) -> str:
        """Why the track is left out of this well's log, such as "The well has no curve GR", or "" if it is not.

        It is asked after every edit, so it must be quick.
        """
        return ""

    def note(self, well: WellSnapshot) -> str:
        """What the track does without on this well, such as one curve of three, in the manner of `lacks`."""
        return ""

    def scaled_to(self, well: WellSnapshot, transforms: Sequence[TrackTransform]) -> Self:
        """The painter with one scale that holds all these depth ranges, if its scale depends on the values."""
        return self


class NearViewCache(Generic[T]):
    """Keeps what was worked out from the picks in and near the view, until they are edited or scrolled out of reach.

    Only those picks are worked on, so an edit costs the same in a long well as in a short one.
    """

    def __init__(self) -> None:
        self._well: WellSnapshot | None = None
        self._top_m = self._bottom_m = 0.0
        self._value: T

    def get(self, well: WellSnapshot, top_m: float, bottom_m: float, work_out: Callable[[Picks], T]) -> T:
        """What `work_out` makes of some rows of the well, among which are all those between the two depths."""
        if not self._is_of(well) or top_m < self._top_m or bottom_m > self._bottom_m:
            margin_m = (bottom_m - top_m) / 2
            first, stop = np.searchsorted(well.rows.depth_m, [top_m - margin_m, bottom_m + margin_m])
            self._value = work_out(well.rows[first:stop])
            self._well, self._top_m, self._bottom_m = well, top_m - margin_m, bottom_m + margin_m
        return self._value

    def _is_of(self, well: WellSnapshot) -> bool:
        kept = self._well
        return kept is not None and kept.rows is well.rows and kept.interpretation is well.interpretation
