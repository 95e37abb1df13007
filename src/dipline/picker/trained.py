"""The depths of a well that a model has learned from, which no fair score counts."""

from collections.abc import Collection, Iterable

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picker.contract import TrainedDepths


def trained_spans_m(
    trained_on: Iterable[TrainedDepths], well: str, fingerprints: Collection[str], geometry: LogGeometry
) -> Floats:
    """`geometry` is that of the image in use. If its depths have been corrected, the spans move with its rows."""
    spans_m = []
    for each in trained_on:
        if each.fingerprint in fingerprints and each.axis is not None and each.axis.rows == geometry.rows:
            spans_m.append(each.spans_on(geometry))
        elif each.fingerprint in fingerprints or is_same_well(each.well, well):
            spans_m.append(each.spans_m)
    return intervals.union(*spans_m)


def is_same_well(first: str, second: str) -> bool:
    """Another image or export of a well shows the same rock, so its name is enough, however it is punctuated."""
    first, second = ("".join(filter(str.isalnum, name.casefold())) for name in (first, second))
    return first == second != ""
