"""One image reads back the same from every format."""

import numpy as np
import pytest
from logs.writers import FORMATS, made_up, save_as

from dipline.formats.logs import open_log


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_and_direction_gives_the_same_log(form, tmp_path):
    sample = made_up()
    path, needed = save_as(form, tmp_path, sample)
    for _ in ("parsed", "from the cache"):
        log = open_log(path, **needed)
        np.testing.assert_array_equal(log.values, sample.values)
        geometry = log.geometry
        assert geometry.rows == 40
        assert geometry.top_m == pytest.approx(1524.0, abs=1e-6)
        assert geometry.step_m == pytest.approx(0.00508, abs=1e-8)
        assert geometry.hole.imaged_diameter_m == pytest.approx(9.5 * 0.0254)
        assert (geometry.azimuth_offset_deg, geometry.anticlockwise, log.high_is) == (0, False, "bright")
        assert log.well == ("TEST-1" if form.startswith(("las", "dlis", "long")) else "")
