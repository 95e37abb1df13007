"""A log layout: tracks side by side, each with its width and its painter's settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.errors import DiplineError
from dipline.layout import LogTemplate
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.headings import draw_heading
from dipline.plotting.tracks.kinds import TRACK_KINDS, painters_of
from dipline.plotting.tracks.painter import LegendLine, TrackPainter, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform

_HAS_NO = "The well has no "


@dataclass(frozen=True)
class LayoutTrack:
    """`gap_mm` is left empty to the track's right."""

    painter: TrackPainter
    width_mm: float
    gap_mm: float = 0


@dataclass(frozen=True)
class LogLayout:
    """The tracks from left to right. They keep their proportions when they are painted at another width.

    The methods take a transform of the whole layout, and share its width among the tracks.
    """

    tracks: tuple[LayoutTrack, ...]
    notes: tuple[str, ...] = ()
    """A sentence for each track that is left out, or does without something, since the well lacks it."""

    @classmethod
    def of(cls, template: LogTemplate, well: WellSnapshot) -> "LogLayout":
        """Those of a template's tracks that this well can fill. Raises DiplineError if it is wrong, or none is left."""
        painters = painters_of(template)
        pairs = zip(painters, template.tracks, strict=True)
        tracks = tuple(LayoutTrack(painter, spec.width_mm) for painter, spec in pairs if not painter.lacks(well))
        notes = notes_on(template, painters, well)
        if not tracks:
            raise DiplineError(f"The template {template.name} has no track for this well. {' '.join(notes)}")
        return cls(tracks, notes)

    def heading_lines(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> int:
        """How many lines of text the tallest heading has. Allow `headings.line_height_px` for each."""
        return max(painter.heading(well, own, style).line_count for painter, _, own in self._placed(transform))

    def scaled_to(self, well: WellSnapshot, transforms: Sequence[TrackTransform]) -> "LogLayout":
        """The layout with scales that hold all these depth ranges, so that every page can have the same."""
        tracks = tuple(replace(each, painter=each.painter.scaled_to(well, transforms)) for each in self.tracks)
        return replace(self, tracks=tracks)

    def paint(
        self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle, heading_px: float
    ) -> None:
        """Paint the framed tracks from the origin down, and their headings in the `heading_px` above it."""
        for track_painter, left_px, own_transform in self._placed(transform):
            painter.save()
            painter.translate(left_px, 0)
            heading = track_painter.heading(well, own_transform, style)
            heading_box = QRectF(0, -heading_px, own_transform.width_px, heading_px)
            draw_heading(painter, heading_box, heading, style)
            track_painter.paint(painter, well, own_transform, style)
            painter.setPen(QPen(QColor(style.colours.quiet), style.line_px))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects([own_transform.rect, heading_box])
            painter.restore()

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> list[LegendLine]:
        """What the tracks have to explain at these depths. Lines of one title are joined."""
        lines = (track.painter.legend(well, transform) for track in self.tracks)
        by_title: dict[str, LegendLine] = {}
        for line in lines:
            if line is not None and line.entries:
                by_title[line.title] = by_title.get(line.title, line).joined(line)
        return list(by_title.values())

    def _placed(self, transform: TrackTransform) -> Iterator[tuple[TrackPainter, float, TrackTransform]]:
        """Each track's painter, left edge and transform."""
        px_per_mm = transform.width_px / sum(track.width_mm + track.gap_mm for track in self.tracks)
        left_px = 0.0
        for track in self.tracks:
            yield track.painter, left_px, replace(transform, width_px=track.width_mm * px_per_mm)
            left_px += (track.width_mm + track.gap_mm) * px_per_mm


def notes_on(template: LogTemplate, painters: Sequence[TrackPainter], well: WellSnapshot) -> tuple[str, ...]:
    """What the well lacks for a template's tracks, whose painters these are. Nothing is said twice."""
    lacks, notes = [], []
    for spec, painter in zip(template.tracks, painters, strict=True):
        lack = painter.lacks(well).rstrip(".")
        if lack.startswith(_HAS_NO):
            lacks.append(lack.removeprefix(_HAS_NO))
        elif lack:
            notes.append(f"{lack}, so a track is left out ({TRACK_KINDS[spec.kind].title}).")
        elif note := painter.note(well):
            notes.append(f"{note.rstrip('.')}.")
    if lacks:
        *others, last = dict.fromkeys(lacks)
        listed = f"{', no '.join(others)} and no {last}" if others else last
        tracks = "a track is" if len(lacks) == 1 else f"{len(lacks)} tracks are"
        notes.insert(0, f"{_HAS_NO}{listed}, so {tracks} left out.")
    return tuple(dict.fromkeys(notes))
