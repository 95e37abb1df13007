"""`columns={"depth": ...}` in formats that have a usual depth curve."""

import numpy as np
import pytest
from logs.writers import write_frames

import dipline

ROWS = np.arange(20.0)
IMAGE = np.random.default_rng(0).uniform(1, 2, (20, 16)).astype(np.float32)
HOLE = {"diameter_m": 0.2, "investigation_m": 0}


def write(path, first):
    curves = [(*first, 100 + 0.01 * ROWS), ("SHIFTED", "ft", 500 + 0.05 * ROWS)]
    if path.suffix == ".dlis":
        kind = "BOREHOLE-DEPTH" if first[0] == "DEPT" else "NON-STANDARD"
        return write_frames(path, {"MAIN": [*curves, ("IMG", "", IMAGE)]}, index_type=kind)
    names = [f"{name}.{unit} :" for name, unit, _ in curves] + [f"IMG[{column}]. :" for column in range(16)]
    rows = [" ".join(map(str, row)) for row in np.column_stack([*(curve[2] for curve in curves), IMAGE])]
    head = ["~V", "VERS. 2.0 :", "WRAP. NO :", "~W", f"STRT.{first[1]} 100 :", "~C"]
    path.write_text("\n".join([*head, *names, "~A", *rows, ""]))
    return path


@pytest.mark.parametrize("first", [("DEPT", "m"), ("TIME", "s")])
@pytest.mark.parametrize("name", ["a.las", "a.dlis"])
def test_the_chosen_curve_gives_the_depths_in_its_own_unit(tmp_path, name, first):
    log = dipline.open_log(write(tmp_path / name, first), columns={"depth": "shifted"}, **HOLE)
    assert (log.geometry.top_m, log.geometry.step_m) == pytest.approx((152.4, 0.01524))
    assert log.values == pytest.approx(IMAGE)


@pytest.mark.parametrize("name", ["a.las", "a.dlis"])
def test_a_name_that_is_not_there_is_noted(tmp_path, name):
    log = dipline.open_log(write(tmp_path / name, ("DEPT", "m")), columns={"depth": "AT"}, **HOLE)
    assert log.geometry.top_m == pytest.approx(100)
    assert any("no curve 'AT'" in note for note in log.notes)
