"""How a template names an image, so that it can be used on another well."""

import re
from pathlib import PureWindowsPath

from dipline.plotting.snapshot import WellSnapshot
from dipline.well import WellImage

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_KIND_WORDS = {
    "Optical image": {"optical", "obi", "optv", "otv"},
    "Acoustic image": {"acoustic", "abi", "atv", "bhtv"},
}


def find_image(well: WellSnapshot, name: str) -> WellImage | None:
    """The image that a track's setting names, or None if the well has no such image.

    "" is the one being picked. Another is named by its place ("second"), its label, or its kind ("acoustic").
    """
    if not name:
        return well.image
    images, wanted = well.interpretation.images, name.casefold()
    by_place = [image for ordinal, image in zip(ORDINALS, images, strict=False) if ordinal == wanted]
    by_label = [image for image in images if image.label.casefold() == wanted]
    by_kind = [image for image in images if image.kind == wanted]
    return next(iter(by_place + by_label + by_kind), None)


def image_name(well: WellSnapshot, image_id: int) -> str:
    """The name by which `find_image` finds an image: its place, as labels differ from well to well."""
    images = well.interpretation.images
    place = next(place for place, image in enumerate(images) if image.id == image_id)
    return ORDINALS[place] if place < len(ORDINALS) else images[place].label


def image_title(well: WellSnapshot, image: WellImage) -> str:
    """What heads an image's track: its label or, where that is only its file's name, the kind of image.

    Of several images, two that would get one title keep their labels.
    """
    titles = {each.id: _title_alone(well, each) for each in (*well.interpretation.images, image)}
    return titles[image.id] if list(titles.values()).count(titles[image.id]) == 1 else image.label


def _title_alone(well: WellSnapshot, image: WellImage) -> str:
    """A picture in colour need not be optical, so the kind is the one that its file's name or the tool's says."""
    paths = well.project.record.paths.get(image.fingerprint, ())
    if not any(PureWindowsPath(path).stem == image.label for path in paths):
        return image.label
    is_only_image = len(well.interpretation.images) == 1
    for text in (image.label, well.interpretation.header.tool if is_only_image else ""):
        words = set(re.findall("[a-z]+", text.lower()))
        if len(titles := [title for title, own in _KIND_WORDS.items() if own & words]) == 1:
            return titles[0]
    return "Wall image" if is_only_image else image.label


def no_image_text(name: str) -> str:
    """What to say when `find_image` finds none."""
    return f"The well has no {name} image" if name.casefold() in ORDINALS else f"The well has no image '{name}'"
