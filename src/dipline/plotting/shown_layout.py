"""The layout that the window shows for a well. It always has an image track on which the picks are edited."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from dipline.errors import DiplineError
from dipline.layout import LogTemplate, TrackSpec, edits
from dipline.layout.files import shipped_template
from dipline.plotting.display import Slot
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.density import DensityPainter
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.image_names import image_name
from dipline.plotting.tracks.kinds import TRACK_KINDS, painters_of, spec_of
from dipline.plotting.tracks.painter import TrackPainter

P = TypeVar("P", bound=TrackPainter)


@dataclass(frozen=True)
class ShownLayout:
    """`painters` are those of the template's tracks. `picks_number` is the first track on which picks are edited.

    `problem` says why the project's own layout is not the one shown, if it is not.
    """

    template: LogTemplate
    painters: tuple[TrackPainter, ...]
    picks_number: int
    problem: str = ""

    @classmethod
    def of_well(cls, well: WellSnapshot) -> Self:
        """The project's layout, or else the one for reviewing."""
        try:
            return cls.of(well.interpretation.layout or stored_review_template(well), well)
        except DiplineError as error:
            return replace(
                cls.of(review_template(well), well), problem=f"The project's layout cannot be shown. {error}"
            )

    @classmethod
    def of(cls, template: LogTemplate, well: WellSnapshot) -> Self:
        """If no track has the picks on the image being picked, an image track is given them, or one is added."""
        painters = painters_of(template)
        for number, painter in enumerate(painters):
            if edits_picks(painter, well):
                return cls(template, tuple(painters), number)
        images = [(number, each) for number, each in enumerate(painters) if isinstance(each, ImagePainter)]
        if not images:
            return cls.of(edits.with_track_added(template, spec_of(ImagePainter(with_picks=True))), well)
        number, image = min(images, key=lambda entry: not entry[1].with_picks)
        spec = spec_of(replace(image, image="", with_picks=True, contrast=None), template.tracks[number].width_mm)
        return cls.of(edits.with_track_replaced(template, number, spec), well)

    def of_class(self, painter_class: type[P]) -> dict[int, P]:
        """The painters of one kind, by their tracks' numbers."""
        return {number: each for number, each in enumerate(self.painters) if isinstance(each, painter_class)}

    @cached_property
    def clean_number(self) -> int | None:
        """The first image track without picks."""
        return next((number for number, each in self.of_class(ImagePainter).items() if not each.with_picks), None)

    def image_painter(self, slot: Slot) -> ImagePainter:
        """The painter of one of the two chief image tracks. With no clean track, the picks' stands in for it."""
        number = self.picks_number if slot == "picks" or self.clean_number is None else self.clean_number
        return self.of_class(ImagePainter)[number]

    @property
    def density_window_m(self) -> float:
        """The length over which the first density track counts, or a new one would."""
        return next(iter(self.of_class(DensityPainter).values()), DensityPainter()).window_m

    def with_settings(self, numbers: Iterable[int], **settings: Any) -> LogTemplate:
        """The template, with other settings for some of its tracks."""
        template = self.template
        for number in numbers:
            painter: Any = self.painters[number]
            spec = spec_of(replace(painter, **settings), template.tracks[number].width_mm)
            template = edits.with_track_replaced(template, number, spec)
        return template

    def reusing(self, earlier: "ShownLayout") -> Self:
        """The same layout with one painter for all like tracks, old or new, since painters cache their work."""
        known = [*earlier.painters, *self.painters]
        return replace(self, painters=tuple(known[known.index(painter)] for painter in self.painters))


def edits_picks(painter: TrackPainter, well: WellSnapshot) -> bool:
    """Whether a track has the picks on the image being picked."""
    if not isinstance(painter, ImagePainter) or painter.lacks(well):
        return False
    return painter.with_picks and painter.image_of(well).id == well.image.id


def review_template(well: WellSnapshot) -> LogTemplate:
    """The shipped layout for reviewing. An image in true colour keeps its own brightness."""
    layout = ShownLayout.of(shipped_template("review"), well)
    image = well.open_images.get(well.image.id)
    if image is not None and image.log.colours is not None:
        return layout.with_settings([layout.picks_number], dynamic=False)
    return layout.template


def curve_track(name: str, width_mm: float = 20) -> TrackSpec:
    """A track of one curve."""
    return TrackSpec("curves", width_mm, {"curves": [{"name": name}]})


def _has_switched_tracks(view: Mapping[str, Any]) -> bool:
    """Whether a stored view says by switches which tracks are shown, as in a project of format 1."""
    return "looks" in view.get("display", {})


def stored_review_template(well: WellSnapshot) -> LogTemplate:
    """The layout for reviewing, with the tracks and styles that the stored view's switches give it."""
    if not _has_switched_tracks(well.project.record.view):
        return review_template(well)
    display = well.project.record.view["display"]
    depth, clean, picks, tadpoles = shipped_template("review").tracks
    image_ids, looks = display.get("images", {}), display["looks"]

    def styled(spec: TrackSpec, slot: Slot, **settings: Any) -> TrackSpec:
        return replace(spec, settings={**spec.settings, **looks.get(slot, {}), **settings})

    tracks = [depth]
    if display.get("curve"):
        tracks.append(curve_track(display["curve"]))
    if display.get("clean_track", True):
        others = {image.id for image in well.interpretation.images} - {image_ids.get("picks")}
        clean_id = image_ids.get("clean")
        tracks.append(styled(clean, "clean", image=image_name(well, clean_id) if clean_id in others else ""))
    tracks.append(styled(picks, "picks"))
    if display.get("tadpoles", True):
        tracks.append(replace(tadpoles, settings={"remove_dip": display.get("remove_dip", False)}))
    if display.get("density"):
        settings = {"window_m": display.get("density_window_m", 1.0)}
        tracks.append(TrackSpec("density", TRACK_KINDS["density"].width_mm, settings))
    template = LogTemplate("review", tuple(tracks))
    specs = map(spec_of, painters_of(template), (spec.width_mm for spec in tracks))
    return replace(template, tracks=tuple(specs))
