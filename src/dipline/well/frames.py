"""The one place where pixels become depths and dips, and where a plane is carried from one image to another.

A project holds everything in the pixels of an image's source. The image's frame carries that through its processing.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Bools, Floats, Objects
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED, Orientation, north_name
from dipline.geometry.sinusoid import amplitudes_m, to_traces, wrap_deg
from dipline.picks import Picks, WallFeature
from dipline.picks.classes import renamed
from dipline.picks.placing import NO_BEARING_FLAG, OTHER_NORTH_FLAG, TWISTED_FLAG, on_traces
from dipline.picks.table import NO_PREDICTION
from dipline.picks.wall_features import tilt_of_twist_deg
from dipline.well.apertures import placed_widths, with_walls
from dipline.well.images import WellImage
from dipline.well.moved_pixels import feature_moved, feature_moved_back, moved_arcs
from dipline.well.pick_attributes import logged_codes, with_logged_codes
from dipline.well.pixels import PixelFeature, PixelPicks, RowSpans

# To the nanometre, so that a depth that went into rows comes back as it was, and intervals that met still meet.
_DEPTH_DECIMALS = 9
# A dip and the caliper's median along its trace depend on each other. They settle within a few rounds.
_DIAMETER_ROUNDS = 4
# A project holds `attributes` as text, and a table of planes as pairs.
_SHARED_BY_PICKS = tuple(name for name in PixelPicks.BLANKS if name in Picks.BLANKS and name != "attributes")
_SHARED_BY_FEATURES = ("id", "kind", "width_deg", "note", "status", "confidence")


class Frames:
    """The frames of a project's images. `removed` are images that undo took away, on which something was recorded."""

    def __init__(self, images: Sequence[WellImage], removed: Sequence[WellImage] = ()) -> None:
        self.first = images[0]
        self._images = images
        self._by_id = {image.id: image for image in (*removed, *images)}
        oriented = (image for image in images if image.frame.orientation.oriented_to is not None)
        self._first_oriented = next(oriented, self.first)

    def __getitem__(self, image_id: int) -> WellImage:
        return self._by_id[image_id]

    def __contains__(self, image_id: int) -> bool:
        return image_id in self._by_id

    def place(self, picks: PixelPicks, on: WellImage | None = None) -> Picks:
        """The picks as planes, in the same order. Their apparent azimuths are those on the image `on`, or their own."""
        image_ids = np.unique(picks.image_id).tolist()
        rows_by_image = [np.flatnonzero(picks.image_id == image_id) for image_id in image_ids]
        parts = []
        for image_id, rows in zip(image_ids, rows_by_image, strict=True):
            image = self[image_id]
            own = _place(picks if len(image_ids) == 1 else picks.take(rows), image)
            parts.append(self.carry(own, image, on or image))
        placed = self._with_north_flags(Picks.join(parts), on or self.first)
        return placed if len(parts) < 2 else placed[np.concatenate(rows_by_image).argsort()]

    def carry(self, picks: Picks, source: WellImage, target: WellImage) -> Picks:
        """The same planes as another image shows them: from its azimuth 0, and at its depth of investigation."""
        if source.id == target.id:
            return picks
        turn_deg = self.turn_deg(source, target, picks.depth_m)
        wider_m = 2 * (target.frame.hole.investigation_m - source.frame.hole.investigation_m)
        return self._with_north_flags(picks, target).changed(
            apparent_azimuth_deg=wrap_deg(picks.apparent_azimuth_deg + turn_deg),
            diameter_m=picks.diameter_m + wider_m,
            arcs=[
                seen and arcs.turned(seen, by_deg) for seen, by_deg in zip(picks.arcs, turn_deg.tolist(), strict=True)
            ],
        )

    def shown_on(self, picks: Picks, image: WellImage) -> Picks:
        """Picks from the first image, carried to the one on show.

        Those that count from another north have no true dip there, so that no plot or mean mixes two norths.
        """
        picks = self.carry(picks, self.first, image)
        if not (labels := [other.label for other in self._of_another_north(image)]):
            return picks
        foreign = np.isin(picks.image, labels)
        true_dip_deg, true_azimuth_deg = np.where(foreign, np.nan, picks.angles("true"))
        return picks.changed(true_dip_deg=true_dip_deg, true_azimuth_deg=true_azimuth_deg)

    def turn_deg(self, source: WellImage, target: WellImage, depth_m: Floats) -> Floats:
        """What to add to an azimuth on one image, at each depth, to have the azimuth on another."""
        if source.id == target.id:
            return np.zeros(len(depth_m))
        return self._zero_deg(source, depth_m) - self._zero_deg(target, depth_m)

    def place_feature(self, feature: PixelFeature, on: WellImage | None = None) -> WallFeature:
        """The feature at its depths, with its azimuth on the image `on`, or on its own."""
        image = self[feature.image_id]
        ends_m = _depths_m(np.array([feature.top_row, feature.bottom_row]), image)
        if image.frame.moves:
            feature = feature_moved(feature, image.frame)
        (turn_deg,) = self.turn_deg(image, on or image, ends_m.mean(keepdims=True))
        azimuth_deg = float(wrap_deg(image.frame.azimuth_at(feature.column_deg) + turn_deg))
        top_m, bottom_m = ends_m.tolist()
        twist_deg = -feature.twist_deg if image.frame.anticlockwise else feature.twist_deg
        tilt_deg = tilt_of_twist_deg(twist_deg, bottom_m - top_m, image.frame.hole.imaged_diameter_m)
        shared = {name: getattr(feature, name) for name in _SHARED_BY_FEATURES}
        return WallFeature(
            top_m=top_m, bottom_m=bottom_m, azimuth_deg=azimuth_deg, tilt_deg=round(tilt_deg, 6), **shared
        )

    def depths_m(self, spans: RowSpans) -> Floats:
        """The intervals as one set of depths."""
        return intervals.union(*(_depths_m(rows, self[image_id]) for image_id, rows in spans.items()))

    def without_depths(self, spans: RowSpans, removed_m: Floats) -> RowSpans:
        """The intervals less some depths, on whichever images they were marked."""
        kept = {}
        for image_id, rows in spans.items():
            image = self[image_id]
            kept_m = intervals.subtract(intervals.union(_depths_m(rows, image)), removed_m)
            if len(kept_m):
                kept[image_id] = image.frame.source_row_at(kept_m)
        return kept

    def within_depths(self, spans: RowSpans, kept_m: Floats) -> RowSpans:
        """The parts of the intervals that lie at some depths, on whichever images they were marked."""
        return self.without_depths(spans, intervals.complement(kept_m))

    def _with_north_flags(self, picks: Picks, shown: WellImage) -> Picks:
        """The picks, flagged where their true azimuths count from another north than those of the image shown."""
        if len({image.frame.orientation.true_azimuth_north for image in self._by_id.values()}) == 1:
            return picks
        flags, foreign_ids = picks.flag.copy(), [image.id for image in self._of_another_north(shown)]
        for image in self._by_id.values():
            north_flag = f"{OTHER_NORTH_FLAG} {north_name(image.frame.orientation.true_azimuth_north)}"
            applies = image.id in foreign_ids
            own = (picks.image == image.label) & np.isfinite(picks.true_dip_deg)
            for flag in set(picks.flag[own]):
                others = [part for part in flag.split("; ") if part not in ("", north_flag)]
                flags[own & (picks.flag == flag)] = "; ".join([*others, north_flag] if applies else others)
        return picks.changed(flag=flags)

    def _of_another_north(self, shown: WellImage) -> list[WellImage]:
        """The images whose true azimuths count from another north than those of the image shown."""
        orientation = self._oriented(shown).frame.orientation
        return [image for image in self._by_id.values() if _norths_differ(image.frame.orientation, orientation)]

    def _oriented(self, image: WellImage) -> WellImage:
        """The image itself if it says how it is oriented. One that does not is as the others."""
        return self._first_oriented if image.frame.orientation.oriented_to is None else image

    def _zero_deg(self, image: WellImage, depth_m: Floats) -> Floats:
        """Where an image's azimuth 0 lies, clockwise from high side."""
        orientation = self._oriented(image).frame.orientation
        # Images logged to one north are aligned, although only one of them may have been given its declination.
        for other in self._images:
            if _lacks_declination_of(orientation, other.frame.orientation):
                orientation = replace(orientation, declination_deg=other.frame.orientation.declination_deg)
        return orientation.zero_from_high_side_deg(depth_m)


def _lacks_declination_of(own: Orientation, other: Orientation) -> bool:
    """Whether two images are logged to the same north, and only the other is turned by a declination."""
    same_north = own.oriented_to == other.oriented_to == "north" and own.north == other.north
    return same_north and own.declination_deg is None and bool(other.declination_deg)


def _norths_differ(first: Orientation, second: Orientation) -> bool:
    """Whether two images' true azimuths are known, or likely, to count from different norths."""
    norths = {first.true_azimuth_north, second.true_azimuth_north}
    if len(norths) == 1:
        return False
    if AS_LOGGED not in norths or "magnetic" in norths:
        return True
    return _lacks_declination_of(first, second) or _lacks_declination_of(second, first)


def check_comparable(images: Sequence[WellImage]) -> None:
    """Refuse images whose azimuths cannot be turned into each other's, since picks would be drawn on the wrong rock."""
    for first, second in combinations(images, 2):
        orientations = first.frame.orientation, second.frame.orientation
        zeros = {orientation.oriented_to for orientation in orientations}
        if zeros == {"north", "high-side"} and any(each.survey is None or each.vertical for each in orientations):
            raise DiplineError(
                f"Of {first.label} and {second.label}, one is oriented to north and the other to high side. "
                "They can share a project only if it has a survey."
            )


def with_depths(spans: RowSpans, image: WellImage, added_m: Floats) -> RowSpans:
    """The intervals with some more depths, which are marked on this image."""
    own_m = _depths_m(spans.get(image.id, intervals.union()), image)
    joined_m = intervals.union(own_m, added_m)
    return {**spans, image.id: image.frame.source_row_at(joined_m)} if len(joined_m) else spans


def to_pixels(picks: Picks, image: WellImage) -> PixelPicks:
    """Planes, with their apparent angles on this image, as the curves that give the same depths and dips."""
    frame = image.frame
    diameter_m = np.where(np.isnan(picks.diameter_m), frame.hole.imaged_diameter_m, picks.diameter_m)
    for _ in range(_DIAMETER_ROUNDS):
        traces = to_traces(picks.depth_m, picks.apparent_dip_deg, picks.apparent_azimuth_deg, diameter_m)
        settled_m, _ = frame.hole.imaged_at(picks.depth_m, amplitudes_m(traces))
        if np.array_equal(settled_m, diameter_m):
            break
        diameter_m = settled_m
    return along_traces(picks, traces, image)


def along_traces(picks: Picks, traces: Floats, image: WellImage) -> PixelPicks:
    """Picks that lie along these traces on an image, with the classes and all else that `picks` have."""
    shared = {name: getattr(picks, name) for name in _SHARED_BY_PICKS}
    source_traces = image.frame.to_source_traces(traces)
    column_arcs = source_arcs(picks.arcs, source_traces, image.frame)
    pixel_picks = PixelPicks.from_columns(len(picks), shared | {"column_arcs": column_arcs})
    pixel_picks = with_logged_codes(pixel_picks, picks.attributes)
    return with_walls(pixel_picks.along(image.id, source_traces), picks, image.frame)


def source_arcs(azimuth_arcs: Objects, source_traces: Floats, frame: LogGeometry) -> Objects:
    """A column of arcs in azimuths, as the column arcs that picks along these curves of the source hold."""
    column_arcs = _each_arcs(azimuth_arcs, frame.to_column_arcs)
    return moved_arcs(column_arcs, source_traces, frame.source_angles_deg) if frame.moves else column_arcs


def feature_to_pixels(feature: WallFeature, image: WellImage) -> PixelFeature:
    """A wall feature, with its azimuth on this image, as a box on it."""
    frame = image.frame
    twist_deg = feature.twist_deg(frame.hole.imaged_diameter_m)
    box = PixelFeature(
        image_id=image.id,
        top_row=frame.source_row_at(feature.top_m),
        bottom_row=frame.source_row_at(feature.bottom_m),
        column_deg=float(frame.column_angle_at(feature.azimuth_deg)),
        twist_deg=-twist_deg if frame.anticlockwise else twist_deg,
        **{name: getattr(feature, name) for name in _SHARED_BY_FEATURES},
    )
    return feature_moved_back(box, frame) if frame.moves else box


def _place(picks: PixelPicks, image: WellImage) -> Picks:
    frame = image.frame
    traces, column_arcs = frame.from_source_traces(picks.pixel_traces), picks.column_arcs
    if frame.moves:
        traces[:, 0] = traces[:, 0].round(_DEPTH_DECIMALS)
        column_arcs = moved_arcs(column_arcs, picks.pixel_traces, frame.moved_angles_deg)
    else:
        traces[:, 0] = _depths_m(picks.row, image)
    columns = {name: getattr(picks, name) for name in _SHARED_BY_PICKS}
    columns["attributes"] = logged_codes(picks)
    columns["class_name"] = renamed(picks.class_name, image.class_names)
    columns["prediction_id"] = np.where(picks.from_model, picks.id, NO_PREDICTION)
    columns["arcs"] = _each_arcs(column_arcs, frame.from_column_arcs)
    columns["image"] = image.label
    placed = placed_widths(on_traces(Picks.from_columns(len(picks), columns), traces, frame), picks, frame)
    if twisted := set(image.twisted_traces):
        is_twisted = np.array([tuple(trace) in twisted for trace in picks.pixel_traces.tolist()], bool)
        placed = _without_true_dips(placed, is_twisted, TWISTED_FLAG)
    if frame.unoriented_m:
        is_unoriented = intervals.contains(intervals.union(frame.unoriented_m), placed.depth_m)
        placed = _without_true_dips(placed, is_unoriented, NO_BEARING_FLAG)
    return placed


def _without_true_dips(picks: Picks, unknown: Bools, flag: str) -> Picks:
    """The picks, with a flag in place of the true dips that are unknown."""
    true_dip_deg, true_azimuth_deg = np.where(unknown, np.nan, picks.angles("true"))
    flags = np.where(unknown, flag, picks.flag)
    return picks.changed(true_dip_deg=true_dip_deg, true_azimuth_deg=true_azimuth_deg, flag=flags)


def _depths_m(rows: Floats, image: WellImage) -> Floats:
    return image.frame.depth_at_source_row(rows).round(_DEPTH_DECIMALS)


def _each_arcs(column: Objects, convert: Callable[[arcs.Arcs], arcs.Arcs]) -> Objects:
    """A column of arcs, converted. Most picks are whole, and have none."""
    converted = column.copy()
    for row in np.flatnonzero(column.astype(bool)):
        converted[row] = convert(column[row])
    return converted
