"""How a template names an image, so that it can be used on another well."""

from dipline.plotting.snapshot import WellSnapshot
from dipline.well import WellImage

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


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


def no_image_text(name: str) -> str:
    """What to say when `find_image` finds none."""
    return f"The well has no {name} image" if name.casefold() in ORDINALS else f"The well has no image '{name}'"
