import numpy as np
import pytest
from picker.planes import TOP_M, geometry_of, log_of

from dipline.geometry import intervals
from dipline.picker.contract import RowDepths, TrainedDepths
from dipline.picker.trained import trained_spans_m

AS_RECORDED, MOVED = [TOP_M + 2.5, TOP_M + 3], [TOP_M + 0.5, TOP_M + 1]


@pytest.mark.parametrize(
    ("other_name", "more_rows", "fingerprints", "spans_m"),
    [
        ("", 0, ["its file"], [MOVED]),
        ("2", 0, ["its file"], [AS_RECORDED]),
        ("", 1, ["its file"], [AS_RECORDED]),
        ("", 0, ["another export"], [AS_RECORDED]),
        ("", 0, ["its file", "a repeat pass"], [MOVED, AS_RECORDED]),
    ],
    ids=["the same image", "another image", "another length", "another file", "either of two files"],
)
def test_trained_depths_follow_a_corrected_top_only_on_the_image_that_taught(
    other_name, more_rows, fingerprints, spans_m
):
    geometry = geometry_of(3)
    log = log_of(np.zeros((geometry.rows, 8)), geometry, noise=0.1)
    axis = RowDepths(TOP_M + 2, geometry.step_m, geometry.rows + more_rows)
    trained = TrainedDepths("A", "its file", log.name + other_name, intervals.union(AS_RECORDED), axis)
    assert trained_spans_m([trained], "A", fingerprints, log) == pytest.approx(np.array(spans_m))
