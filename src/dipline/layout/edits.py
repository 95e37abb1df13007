"""Changes to a template's tracks. Each gives a new template. Tracks are numbered from 0, left to right."""

from collections.abc import Iterable
from dataclasses import replace

from dipline.errors import DiplineError
from dipline.layout.files import MOST_TRACKS, WIDTH_LIMITS_MM
from dipline.layout.template import LogTemplate, TrackSpec


def with_track_added(template: LogTemplate, spec: TrackSpec, before: int | None = None) -> LogTemplate:
    """`before` is the number that the new track takes. With none, it goes last."""
    if len(template.tracks) >= MOST_TRACKS:
        raise DiplineError(f"A layout can have at most {MOST_TRACKS} tracks.")
    tracks = list(template.tracks)
    tracks.insert(len(tracks) if before is None else before, spec)
    return replace(template, tracks=tuple(tracks))


def without_tracks(template: LogTemplate, numbers: Iterable[int]) -> LogTemplate:
    gone = set(numbers)
    return replace(template, tracks=tuple(spec for number, spec in enumerate(template.tracks) if number not in gone))


def with_track_moved(template: LogTemplate, number: int, before: int) -> LogTemplate:
    """`before` counts among the tracks as they are now, and is their count for the right-hand end."""
    others = without_tracks(template, [number])
    return with_track_added(others, template.tracks[number], before - 1 if before > number else before)


def with_track_replaced(template: LogTemplate, number: int, spec: TrackSpec) -> LogTemplate:
    return replace(template, tracks=(*template.tracks[:number], spec, *template.tracks[number + 1 :]))


def with_track_width(template: LogTemplate, number: int, width_mm: float) -> LogTemplate:
    """The width is brought within the limits of a template file, and rounded as it is there."""
    least_mm, most_mm = WIDTH_LIMITS_MM
    spec = replace(template.tracks[number], width_mm=round(min(max(width_mm, least_mm), most_mm), 1))
    return with_track_replaced(template, number, spec)
