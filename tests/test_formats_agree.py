"""One synthetic well gives the same picks whatever format and direction it was saved in."""

from dataclasses import replace

import numpy as np
import pytest
from logs.writers import FORMATS, Sample, save_as

import dipline
from dipline.simulation import Well

AS_THEY_LOOK = {"conductive fracture": "dark fracture", "resistive fracture": "bright fracture"}


@pytest.fixture(scope="module")
def well():
    """The sample to save, and the picks made from memory with no file between."""
    log = Well(1.5, seed=11, tool="cmi").to_log()
    # Whole numbers, which every format keeps exactly.
    values = np.round(10 * log.values)
    hole = log.geometry.hole
    sample = Sample(values, log.geometry.top_m, log.geometry.step_m, hole.diameter_m, hole.investigation_m)
    geometry = replace(log.geometry, hole=replace(hole, caliper=None))
    return sample, dipline.pick(replace(log, values=values, geometry=geometry, pyramid={}))


@pytest.mark.parametrize("form", FORMATS)
def test_the_same_picks_from_each_format(form, well, tmp_path):
    sample, expected = well
    path, needed = save_as(form, tmp_path, sample)
    picks = dipline.pick(dipline.open_log(path, **needed))
    assert len(picks) == len(expected) > 8
    # Neither a picture nor a WellCAD array says that it is electrical.
    names = AS_THEY_LOOK if form.startswith(("tiff", "wellcad")) else {}
    assert picks.class_name.tolist() == [names.get(name, name) for name in expected.class_name]
    assert picks.depth_m == pytest.approx(expected.depth_m, abs=1e-4)
    assert picks.apparent_dip_deg == pytest.approx(expected.apparent_dip_deg, abs=0.05)
    assert picks.apparent_azimuth_deg == pytest.approx(expected.apparent_azimuth_deg, abs=0.2)
