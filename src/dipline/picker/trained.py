"""The depths of a well that a model has learned from, which no fair score counts."""

from collections.abc import Collection, Iterable

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.picker.contract import TrainedDepths


def trained_spans_m(
    trained_on: Iterable[TrainedDepths], well: str, fingerprints: Collection[str], log: ImageLog
) -> Floats:
    """`log` is the image in use. If the model trained on it and its depths have been corrected since, spans follow."""
    spans_m = []
    for each in trained_on:
        same_file = each.fingerprint in fingerprints
        same_rows = each.axis is not None and each.axis.rows == log.geometry.on_source_rows.rows
        follows = same_file and each.image == log.name and same_rows
        if follows:
            spans_m.append(each.spans_on(log.geometry))
        # Among several files, another may hold an image of the same name and length.
        if (same_file or is_same_well(each.well, well)) and not (follows and len(set(fingerprints)) == 1):
            spans_m.append(each.spans_m)
    return intervals.union(*spans_m)


def is_same_well(first: str, second: str) -> bool:
    """Another image or export of a well shows the same rock, so its name is enough, however it is punctuated."""
    first, second = ("".join(filter(str.isalnum, name.casefold())) for name in (first, second))
    return first == second != ""
