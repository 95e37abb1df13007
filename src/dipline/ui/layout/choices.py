"""What a well offers for a setting that names an image, a curve, a class, a set or a list of attributes."""

from typing import Literal, get_args, get_origin

from dipline.layout.settings import TrackSetting
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.curve_sources import curve_names
from dipline.plotting.tracks.image_names import image_name


def choices_for(described: TrackSetting, well: WellSnapshot) -> dict[str, str] | None:
    """The words for each value that may be chosen, or None if the setting is not a choice."""
    interpretation = well.interpretation
    if described.choices:
        return dict(described.choices)
    if described.names == "image":
        return {image_name(well, image.id): image.label for image in interpretation.images}
    names = {
        "curve": curve_names(well),
        "class": [each.name for each in well.classes],
        "set": [each.name for each in interpretation.sets],
        "attribute": [each.name for each in interpretation.attribute_lists],
    }
    if described.names in names:
        return {name: name for name in names[described.names]}
    for annotation in (described.annotation, *get_args(described.annotation)):
        if get_origin(annotation) is Literal:
            return {value: str(value).replace("_", " ") for value in get_args(annotation)}
    return None
