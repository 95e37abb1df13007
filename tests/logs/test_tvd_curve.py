import numpy as np
import pytest
from logs.writers import made_up, write_las

from dipline import open_log


@pytest.mark.parametrize(("stated_top_m", "known"), [(1200.0, True), (None, False)])
def test_a_logs_own_tvd_curve_ties_in_its_survey(tmp_path, stated_top_m, known):
    along_m = 0.1 * np.arange(40)
    curves = {"DEVI": ("deg", np.full(40, 60.0)), "HAZI": ("deg", np.full(40, 10.0))}
    if stated_top_m:
        curves["TVD"] = "m", stated_top_m + along_m * np.cos(np.radians(60))
    log = open_log(write_las(tmp_path / "a.las", made_up(step_m=0.1, curves=curves)))
    tvd_m = log.geometry.orientation.tvd_m(np.array([1526.0]))[0]
    assert tvd_m == pytest.approx(1201.0, abs=1e-3) if known else np.isnan(tvd_m)
