"""What an image's azimuth 0 points to, which north that is, and where the hole goes."""

from dataclasses import replace

from dipline.formats.logs import header_values, hole_curves
from dipline.formats.logs.channels import ImageChannel
from dipline.formats.logs.header_values import DEFAULT, GIVEN, UNSTATED, SourcedValue
from dipline.formats.logs.hole_curves import CurveDepthScale
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import North, Survey
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.option_names import option

_NOT_FOR_HIGH_SIDE = "not used: the image is oriented to high side"
_NOT_NEEDED = "not needed"


def resolve_orientation(
    image: ImageChannel, options: LogOptions, depth_scale: CurveDepthScale
) -> tuple[Orientation, dict[str, SourcedValue], list[str]]:
    """The orientation, its values by the fields of LogOptions, and notes for the user."""
    oriented_to = header_values.stated_oriented_to(image).unless_given(options.oriented_to)
    north = header_values.stated_north(image).unless_given(options.north)
    north_rule = header_values.stated_choice(image, ["NORTHRULE"], LOG_OPTIONS["north_rule"])
    high_side = oriented_to.value == "high-side"

    survey = _given_survey(options, high_side) or _own_survey(image, depth_scale, north.value)
    is_own_survey = survey.value is not None and survey.source != GIVEN
    stated_declination = header_values.stated_declination(image)
    if not high_side:
        declination = _applicable(stated_declination, north.value, survey.value).unless_given(options.declination_deg)
    elif is_own_survey and north.value == "magnetic" and stated_declination.value is not None:
        declination = replace(stated_declination, source=f"{stated_declination.source}, for the log's hole azimuth")
    else:
        declination = SourcedValue(None, _NOT_FOR_HIGH_SIDE)
    if is_own_survey and declination.value is not None:
        # The log's own curves count from the log's north, so the declination turns them too.
        leaves_true_north = north.value == "true" and declination.value != 0
        survey = replace(survey, value=survey.value.turned(declination.value, None if leaves_true_north else "true"))

    values = {
        "oriented_to": oriented_to,
        "north": north,
        "declination_deg": declination,
        "north_rule": north_rule.unless_given(options.north_rule),
        "survey": survey,
        "vertical": SourcedValue(False, DEFAULT).unless_given(options.vertical),
    }
    orientation = Orientation(**{name: each.value for name, each in values.items()})
    if declination.value is not None and declination.source != GIVEN:
        orientation = replace(orientation, declination_from="true")
    return orientation, values, _notes(orientation, options, north, stated_declination)


def _given_survey(options: LogOptions, high_side: bool) -> SourcedValue | None:
    """The hole's direction if the user has given it in any way; a vertical hole has no survey."""
    survey = options.survey
    if options.vertical:
        return SourcedValue(None, "the hole is vertical")
    if options.inclination_deg is not None or options.hole_azimuth_deg is not None:
        if options.inclination_deg is None or options.hole_azimuth_deg is None:
            return SourcedValue(None, "needs both inclination and azimuth")
        survey = Survey.straight(options.inclination_deg, options.hole_azimuth_deg, options.hole_north)
    if survey is None:
        return None
    if high_side and survey.north is None and options.north is not None:
        # The image has no north of its own, so the user's word can only be about the hole.
        survey = replace(survey, north=options.north)
    return SourcedValue(survey, GIVEN)


def _own_survey(image: ImageChannel, depth_scale: CurveDepthScale, north: North | None) -> SourcedValue:
    curves = hole_curves.find_survey(image, depth_scale)
    if curves is None:
        return SourcedValue(None, "the file has no hole deviation and azimuth")
    survey, source = curves
    return SourcedValue(replace(survey, north=north), source)


def _applicable(stated: SourcedValue, north: North | None, survey: Survey | None) -> SourcedValue:
    """The file's declination if something is known to need it. A corrected log often still records it."""
    survey_is_magnetic = survey is not None and survey.north == "magnetic"
    if north == "magnetic" or (north is not None and survey_is_magnetic):
        return stated
    if north is not None:
        return SourcedValue(None, _NOT_NEEDED)
    if stated.value is None:
        return stated
    return SourcedValue(None, f"{stated.source}, is not used unless north is magnetic")


def _notes(
    orientation: Orientation, options: LogOptions, north: SourcedValue, stated_declination: SourcedValue
) -> list[str]:
    notes = []
    if options.hole_north is not None and options.hole_azimuth_deg is None:
        notes.append(f"{option('hole_north')} is not used, since it is only for {option('hole_azimuth_deg')}.")
    if north.value is None and north.source != UNSTATED:
        notes.append(f"North is left as logged, since {north.source}. Say which it is with {option('north')}.")
    if orientation.oriented_to == "high-side":
        if options.declination_deg is not None:
            notes.append("The declination that was given is not used, since the image is oriented to high side.")
    elif north.value == "magnetic" and orientation.declination_deg is None and stated_declination.source != UNSTATED:
        notes.append(
            f"Azimuths stay magnetic, since {stated_declination.source}. Give it with {option('declination_deg')}."
        )
    elif north.value is None and orientation.declination_deg is None and stated_declination.value:
        notes.append(
            f"The file gives a declination of {stated_declination.value:g}°, but not whether its azimuths are already "
            f"corrected, so they stay as logged. If they are magnetic, give {option('north', 'magnetic')}."
        )
    return notes
