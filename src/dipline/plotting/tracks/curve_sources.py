"""The curves of a well: those logged with its images, and those that follow from its hole and its image."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from weakref import WeakKeyDictionary

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import Curve, ImageLog
from dipline.image_log.log import gaps_per_row, nearly_empty
from dipline.plotting.display import ShownImage
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.curve_families import FAMILIES, family_of
from dipline.units import in_unit
from dipline.well import WellImage

CALIPER, INCLINATION, HOLE_AZIMUTH, IMAGE_MEAN = "caliper", "inclination", "hole azimuth", "image mean"

_SAMPLES = 20_000
_SAMPLE_ROWS = 1000
_SURVEY_SAMPLES = 4000
_CHUNK_ROWS = 256
_CACHED_CHUNKS = 64
# A slow curve has nulls between its readings. Only a longer stretch of them is a gap.
_LONGEST_BRIDGE_M = 0.7


class CurveSource(ABC):
    """`name` is what a template calls it, and `label` what a heading does. `family` is a key of FAMILIES, or ""."""

    name: str
    label: str
    unit: str
    family: str

    @property
    @abstractmethod
    def sample(self) -> Floats:
        """Enough of its values, over the image's depths, to choose a scale by. It is empty if none is known."""

    @abstractmethod
    def between(self, top_m: float, bottom_m: float, row_m: float) -> tuple[Floats, Floats]:
        """Depths and values from just above one depth to just below another, no finer than rows of `row_m` need."""


class LoggedCurve(CurveSource):
    """Where many readings fall in a row of pixels, the least and greatest stand for them, which keeps the spikes."""

    def __init__(self, curve: Curve, geometry: LogGeometry, label: str = "") -> None:
        self.name, self.label, self.unit = curve.name, label or curve.name, curve.unit
        self.family = family_of(curve.name, curve.unit)
        self._curve, self._geometry = curve, geometry
        self._merged: dict[int, tuple[Floats, Floats]] = {}

    @cached_property
    def sample(self) -> Floats:
        depth_m, values = self._readings
        first, last = np.searchsorted(depth_m, [self._geometry.top_m, self._geometry.bottom_m])
        values = values[max(first - 1, 0) : last + 1]
        values = values[np.isfinite(values)]
        return values[:: len(values) // _SAMPLES + 1]

    def between(self, top_m: float, bottom_m: float, row_m: float) -> tuple[Floats, Floats]:
        depth_m, values = self._readings
        spacing_m = (depth_m[-1] - depth_m[0]) / len(depth_m) if len(depth_m) > 1 else math.inf
        if (factor := _power_of_two(row_m / spacing_m)) > 2:
            depth_m, values = self._merged.get(factor) or self._merged.setdefault(factor, self._extremes(factor))
        first, last = np.searchsorted(depth_m, [top_m, bottom_m])
        in_view = slice(max(first - 1, 0), last + 1)
        return depth_m[in_view], values[in_view]

    @cached_property
    def _readings(self) -> tuple[Floats, Floats]:
        """Depths and values, with a single NaN for each gap."""
        depth_m, values = np.asarray(self._curve.depth_m), np.asarray(self._curve.values)
        kept = np.isfinite(values)
        if kept.all():
            return depth_m, values
        rows = np.flatnonzero(kept)
        before_gaps = rows[:-1][(np.diff(rows) > 1) & (np.diff(depth_m[rows]) > _LONGEST_BRIDGE_M)]
        values = np.where(kept, values, np.nan)
        kept[before_gaps + 1] = True
        return depth_m[kept], values[kept]

    def _extremes(self, factor: int) -> tuple[Floats, Floats]:
        depth_m, values = self._readings
        starts = np.arange(0, len(values), factor)
        ends = np.minimum(starts + factor, len(values)) - 1
        least, most = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
        # A group with a gap in it may reach far, so it is left out whole and the gap still shows.
        least[np.isnan(np.add.reduceat(values, starts))] = np.nan
        most[np.isnan(least)] = np.nan
        return ((depth_m[starts] + depth_m[ends]) / 2).repeat(2), np.column_stack([least, most]).ravel()


class ImageMean(CurveSource):
    """The mean of each row round the hole. Only rows that are drawn are read, and zoomed out only some of those."""

    def __init__(self, log: ImageLog) -> None:
        is_grey = log.colours is None
        self.name, self.label = IMAGE_MEAN, "Image mean" if is_grey else "Brightness"
        self.unit = log.unit if is_grey else ""
        self.family = family_of(log.name, self.unit)
        self._log = log
        # Not a method: that would make a cycle, which would keep the image after its well is done with.
        self._chunk = lru_cache(_CACHED_CHUNKS)(partial(_read_chunk, log))

    @cached_property
    def sample(self) -> Floats:
        means = _row_means(self._log, slice(None, None, len(self._log.values) // _SAMPLE_ROWS + 1))
        return means[np.isfinite(means)]

    def between(self, top_m: float, bottom_m: float, row_m: float) -> tuple[Floats, Floats]:
        geometry = self._log.geometry
        stride = _power_of_two(row_m / geometry.step_m)
        first = max(math.floor(geometry.row_at(top_m) / stride), 0)
        stop = min(math.ceil(geometry.row_at(bottom_m) / stride) + 1, math.ceil(len(self._log.values) / stride))
        if stop <= first:
            return np.empty(0), np.empty(0)
        chunks = [self._chunk(stride, index) for index in range(first // _CHUNK_ROWS, (stop - 1) // _CHUNK_ROWS + 1)]
        means = np.concatenate(chunks)[first % _CHUNK_ROWS :][: stop - first]
        return geometry.depth_at(np.arange(first, stop, dtype=np.float64) * stride), means


def _read_chunk(log: ImageLog, stride: int, index: int) -> Floats:
    return _row_means(log, slice(index * _CHUNK_ROWS * stride, (index + 1) * _CHUNK_ROWS * stride, stride))


def _row_means(log: ImageLog, rows: slice) -> Floats:
    values = np.asarray(log.values[rows])
    gaps, columns = gaps_per_row(values), log.columns
    counts = np.where((gaps == columns) | nearly_empty(gaps, columns), np.nan, columns - gaps)
    return values.sum(axis=1, dtype=np.float64, where=~np.isnan(values)) / counts


# Kept only as long as their image is, since a source holds its log.
_BY_IMAGE: WeakKeyDictionary[ShownImage, tuple[list[CurveSource], CurveSource]] = WeakKeyDictionary()
_BY_FRAME: WeakKeyDictionary[WellImage, list[CurveSource]] = WeakKeyDictionary()


def curve_sources(well: WellSnapshot) -> tuple[CurveSource, ...]:
    """Every curve of the well. Those of the image being picked come first, and those that are worked out last."""
    logged: list[CurveSource] = []
    means = []
    for image_id, image in sorted(well.open_images.items(), key=lambda item: item[0] != well.image.id):
        if image not in _BY_IMAGE:
            log = image.log
            _BY_IMAGE[image] = [LoggedCurve(curve, log.geometry) for curve in log.curves], ImageMean(log)
        own_curves, mean = _BY_IMAGE[image]
        logged += own_curves
        if image_id == well.image.id:
            means.append(mean)
    if well.image not in _BY_FRAME:
        _BY_FRAME[well.image] = _of_hole(well.geometry)
    return *logged, *_BY_FRAME[well.image], *means


def curve_names(well: WellSnapshot) -> list[str]:
    """Every name by which `find_curve` finds something in this well: the families, and then the curves."""
    sources = curve_sources(well)
    families = [name for name in FAMILIES if any(source.family == name for source in sources)]
    return list(dict.fromkeys([*families, *(source.name for source in sources)]))


def find_curve(sources: Sequence[CurveSource], name: str) -> CurveSource | None:
    """The curve of this mnemonic in any letter case, or else the one that stands for the family of this name."""
    wanted = name.strip().casefold()
    found = [source for source in sources if source.name == name]
    found += [source for source in sources if source.name.casefold() == wanted]
    if wanted in FAMILIES:
        members = [source for source in sources if source.family == wanted]
        found += sorted(members, key=lambda source: not re.fullmatch(FAMILIES[wanted].usual, source.name.upper()))
    return next((source for source in found if len(source.sample)), None)


def _of_hole(geometry: LogGeometry) -> list[CurveSource]:
    """The caliper and the hole's direction, as they are used for dips. A straight hole has no curve of direction."""
    curves = []
    if (caliper := geometry.hole.caliper) is not None:
        unit = "in" if geometry.depth_unit == "ft" else "mm"
        curves.append(Curve(CALIPER, unit, caliper.depth_m, caliper.diameter_m * in_unit(1.0, unit)))
    survey = geometry.orientation.survey
    if survey is not None and not survey.is_straight and not geometry.orientation.vertical:
        depth_m = np.linspace(geometry.top_m, geometry.bottom_m, _SURVEY_SAMPLES)
        inclination_deg, azimuth_deg = geometry.orientation.hole_direction(depth_m)
        curves += [Curve(INCLINATION, "°", depth_m, inclination_deg), Curve(HOLE_AZIMUTH, "°", depth_m, azimuth_deg)]
    return [LoggedCurve(curve, geometry, curve.name.capitalize()) for curve in curves]


def _power_of_two(most: float) -> int:
    """The greatest that is no more than `most`, and at least 1."""
    return 2 ** math.floor(math.log2(max(most, 1)))
