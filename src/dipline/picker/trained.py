"""The depths of a well that a model has learned from, which no fair score counts."""

from collections.abc import Collection, Iterable

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picker.contract import TrainedDepths


def trained_spans_m(trained_on: Iterable[TrainedDepths], well: str, fingerprints: Collection[str]) -> Floats:
    same = (each for each in trained_on if each.fingerprint in fingerprints or is_same_well(each.well, well))
    return intervals.union(*(each.spans_m for each in same))


def is_same_well(first: str, second: str) -> bool:
    """Another image or export of a well shows the same rock, so its name is enough, however it is punctuated."""
    first, second = ("".join(filter(str.isalnum, name.casefold())) for name in (first, second))
    return first == second != ""
