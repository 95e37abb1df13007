"""Carrying a project from the first part of its log, which is shown while the rest is read, to more of the file.

Picks are counted in rows, and a log's rows are known only at its end: one that was logged upward grows at the top,
and an irregular one is resampled. So all that lies on the image is moved to the rows that have the same file depths.
"""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from dipline.errors import DiplineError
from dipline.formats.logs import ImageChannel, LogFile, load_image
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.image_log import LogOptions
from dipline.picks.groupings import DipZone
from dipline.well.apertures import on_other_rows
from dipline.well.image_edits import differences, image_of
from dipline.well.images import FilePart, WellImage
from dipline.well.interpretation import Edit
from dipline.well.pixels import PixelFeature, PixelPicks, RowSpans
from dipline.well.project import Project

_OneOrMany = TypeVar("_OneOrMany", float, Floats)
_SPANS = ("reviewed", "poor", "adopted", "crushed")
# What a longer stretch of the same log may change.
_MAY_DIFFER = {"depths", "diameter", "bit sizes"}


def part_of(file: LogFile, channel: ImageChannel) -> FilePart | None:
    """What a project must know of an image to follow it into the rest of its file. None if the file is whole."""
    return None if file.first_bytes is None else FilePart(file.first_bytes, channel.place, channel.top, channel.step)


@dataclass(frozen=True)
class Growth:
    """An image `before` and `after` more of its file has been read. Row r has become row `shift` + `scale`·r."""

    before: WellImage
    after: WellImage
    shift: float
    scale: float

    @classmethod
    def of(cls, image: WellImage, file: LogFile, options: LogOptions) -> "Growth":
        """For an image that is a part, into `file`. Raises DiplineError if that does not open with these options."""
        assert image.part is not None
        channel = channel_of(image, file)
        after = image_of(load_image(channel, options), file.fingerprint, options, image.id)
        # The rest of the file may show that its depths count below zero, which turns the image upside down.
        sign = -1 if options.negative_depths == "below" != image.options.negative_depths else 1
        shift = (sign * image.part.top - channel.top) / channel.step
        return cls(image, replace(after, part=part_of(file, channel)), shift, sign * image.part.step / channel.step)

    def check_same_log(self, file_name: str) -> None:
        """Refuse another file, such as a repaired copy, unless it has the rows of the part, in the same geometry."""
        old, new = self.before.frame, self.after.frame
        differing = [what for what in differences(self.before, self.after) if what not in _MAY_DIFFER]
        covered = new.top_m - old.step_m <= old.top_m and old.bottom_m <= new.bottom_m + old.step_m
        if not covered or abs(self.depth_m(old.top_m) - old.top_m) > old.step_m:
            differing.append("depths")
        if differing:
            problem = f"{self.before.name} differs in its {' and '.join(differing)}"
            raise DiplineError(f"{file_name} cannot stand in for this project's log: {problem}.")

    def depth_m(self, depth_m: float) -> float:
        """The depth that the rock at this depth has now."""
        return self.after.frame.depth_at(self._rows(self.before.frame.row_at(depth_m)))

    def carry(self, project: Project) -> Project:
        """The project on the grown image. It has no runs and no other image, and its history holds only Edits."""
        work, record = project.interpretation, project.record
        parts = self._parts({name: getattr(work, name) for name in ("zones", *_SPANS)})
        features = self._features(work.features)
        work = replace(work, images=(self.after,), picks=self._picks(work.picks), features=features, **parts)
        finished_blind = tuple(
            replace(done, spans=self._spans(done.spans), poor=self._spans(done.poor), picks=self._picks(done.picks))
            for done in project.finished_blind
        )
        return replace(
            project,
            interpretation=work,
            record=replace(record, blind=self._spans(record.blind), seen=self._spans(record.seen)),
            finished_blind=finished_blind,
            history=[self._edit(edit) for edit in project.history if isinstance(edit, Edit)],
        )

    def _rows(self, rows: _OneOrMany) -> _OneOrMany:
        return self.shift + self.scale * rows

    def _picks(self, picks: PixelPicks) -> PixelPicks:
        return on_other_rows(picks, self.shift, self.scale)

    def _features(self, features: tuple[PixelFeature, ...]) -> tuple[PixelFeature, ...]:
        moved = []
        for feature in features:
            top_row, bottom_row = sorted((self._rows(feature.top_row), self._rows(feature.bottom_row)))
            twist_deg = feature.twist_deg if self.scale > 0 else -feature.twist_deg
            moved.append(replace(feature, top_row=top_row, bottom_row=bottom_row, twist_deg=twist_deg))
        return tuple(moved)

    def _spans(self, spans: RowSpans) -> RowSpans:
        ends = slice(None, None, 1 if self.scale > 0 else -1)
        return {image_id: intervals.union(self._rows(rows)[:, ends]) for image_id, rows in spans.items()}

    def _zone(self, zone: DipZone) -> DipZone:
        top_m, bottom_m = sorted((self.depth_m(zone.top_m), self.depth_m(zone.bottom_m)))
        azimuth_deg = zone.azimuth_deg if self.scale > 0 else (zone.azimuth_deg + 180) % 360
        return replace(zone, top_m=top_m, bottom_m=bottom_m, azimuth_deg=azimuth_deg)

    def _parts(self, parts: dict[str, Any]) -> dict[str, Any]:
        """Parts of an interpretation, by name."""
        moved = parts | {name: self._spans(parts[name]) for name in _SPANS if name in parts}
        if "zones" in parts:
            moved["zones"] = tuple(sorted(map(self._zone, parts["zones"]), key=lambda zone: zone.top_m))
        return moved

    def _edit(self, edit: Edit) -> Edit:
        return replace(
            edit,
            removed=self._picks(edit.removed),
            added=self._picks(edit.added),
            features_removed=self._features(edit.features_removed),
            features_added=self._features(edit.features_added),
            before=self._parts(dict(edit.before)),
            after=self._parts(dict(edit.after)),
        )


def channel_of(image: WellImage, file: LogFile) -> ImageChannel:
    """An image that is a part, in more of its file. A namesake further on may have given it a longer name."""
    assert image.part is not None
    own_name = image.name.rpartition("/")[2]
    same = [channel for channel in file.images if channel.place == image.part.place and own_name in channel.name]
    return same[0] if same else file.image(image.name)
