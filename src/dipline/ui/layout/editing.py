"""The steps by which the user changes the layout. Each can be undone. Tracks are numbered from 0, left to right."""

from collections.abc import Collection

from dipline.errors import DiplineError
from dipline.layout import LogTemplate, TrackSpec, edits
from dipline.plotting.shown_layout import curve_track, edits_picks
from dipline.plotting.tracks.curve_sources import curve_names
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.image_names import image_name
from dipline.plotting.tracks.kinds import TRACK_KINDS, painter_of, spec_of
from dipline.ui.view_model import WellViewModel

_WIDTH_STEP = 1.25


def track_title(view_model: WellViewModel, number: int) -> str:
    """The kind of a track, in words."""
    return TRACK_KINDS[view_model.layout.template.tracks[number].kind].title


def new_track(view_model: WellViewModel, kind: str) -> TrackSpec:
    """A track of a kind that suits this well: gamma ray, or an image that is not yet on show."""
    well = view_model.snapshot()
    if kind == "curves":
        if not (names := curve_names(well)):
            raise DiplineError("This log has no curves beside its image.")
        return curve_track(names[0])
    if kind == "image":
        shown_ids = {each.image_of(well).id for each in view_model.layout.of_class(ImagePainter).values()}
        others = [image.id for image in well.interpretation.images if image.id not in shown_ids]
        return spec_of(ImagePainter(image_name(well, others[0]) if others else ""))
    return TrackSpec(kind, TRACK_KINDS[kind].width_mm)


def add_track(view_model: WellViewModel, spec: TrackSpec, before: int | None = None) -> None:
    """Add a track, at the right-hand end unless `before` is given. One that the well cannot fill waits unseen."""
    view_model.edit_layout("Add a track", edits.with_track_added(view_model.layout.template, spec, before))
    if lack := painter_of(spec).lacks(view_model.snapshot()):
        view_model.say(f"{lack.rstrip('.')}. The track is in the layout, and stays out of sight until that changes.")


def can_remove(view_model: WellViewModel, numbers: Collection[int]) -> bool:
    """Whether the picks could still be edited without these tracks."""
    well, painters = view_model.snapshot(), view_model.layout.painters
    return any(edits_picks(painter, well) for number, painter in enumerate(painters) if number not in numbers)


def remove_tracks(view_model: WellViewModel, numbers: Collection[int]) -> None:
    if not can_remove(view_model, numbers):
        raise DiplineError("That is the only track on which picks are edited, so it has to stay.")
    view_model.edit_layout("Remove a track", edits.without_tracks(view_model.layout.template, numbers))
    view_model.say("Removed the track. Ctrl+Z brings it back.")


def move_track(view_model: WellViewModel, number: int, before: int) -> None:
    view_model.edit_layout("Move a track", edits.with_track_moved(view_model.layout.template, number, before))


def step_width(view_model: WellViewModel, number: int, by: int) -> None:
    """Make a track wider, or narrower if `by` is -1."""
    template = view_model.layout.template
    resize_tracks(
        view_model, edits.with_track_width(template, number, template.tracks[number].width_mm * _WIDTH_STEP**by)
    )


def resize_tracks(view_model: WellViewModel, resized: LogTemplate) -> None:
    view_model.edit_layout("Resize a track", resized)
