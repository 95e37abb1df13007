import numpy as np
import pytest
from simulation.test_well import azimuths_deg, bed_strength, in_arcs, line_strength, trace_rows

from dipline.errors import DiplineError
from dipline.simulation import Well


@pytest.mark.parametrize(("tool", "horizontal"), [("fmi", False), ("televiewer", False), ("lwd", True)])
def test_the_planes_of_a_hard_well_still_stand_out_from_curves_turned_off_them(tool, horizontal):
    well = Well(10, 5, tool, horizontal, "hard")
    values = well.to_log().values
    image = values / 1000 if tool == "televiewer" else np.log10(values)
    columns, picks, ranks = image.shape[1], well.picks, {"bedding": [], "fracture": []}
    for i, group in enumerate(picks.group):
        rows, seen = trace_rows(well, image, i), in_arcs(picks.arcs[i], azimuths_deg(image))
        if rows.min() < 60 or rows.max() > len(image) - 60:
            continue
        sign = 1 if picks.class_name[i] == "resistive fracture" else -1
        on, *off = (
            bed_strength(well, image, curve)
            if group == "bedding"
            else np.nanmean(line_strength(well, image, curve, sign)[seen])
            for curve in (np.roll(rows, columns * turn // 12) for turn in (0, *range(2, 11)))
        )
        ranks[group].append(on > max(off))
    assert np.mean(ranks["bedding"]) >= 0.9
    assert np.mean(ranks["fracture"]) >= 0.9


def test_a_hard_well_has_the_planes_of_the_clear_one_and_more_partial_traces():
    clear, hard = (Well(60, 3, rock=rock).picks for rock in ("clear", "hard"))
    assert hard.depth_m.tolist() == clear.depth_m.tolist()
    assert hard.apparent_dip_deg.tolist() == clear.apparent_dip_deg.tolist()
    assert sum(map(bool, hard.arcs)) > 1.3 * sum(map(bool, clear.arcs))


def test_massive_rock_has_no_planes_but_has_breakouts_gaps_and_stuck_stretches():
    well = Well(30, 4, "lwd", rock="massive")
    level = np.log10(well.to_log().values)
    assert len(well.picks) == 0
    assert len(well.marks) >= 6
    assert 0 < np.isnan(level).all(1).mean() < 0.2
    # A stuck tool repeats its row under fresh noise, so ten rows apart differ no more than that noise does.
    quietest = np.nanquantile((level[10:] - level[:-10]).std(1), [0.02, 0.5])
    assert quietest[0] < 0.11 < 0.13 < quietest[1]


@pytest.mark.parametrize("rock", ["hard", "massive"])
def test_rough_rows_do_not_depend_on_how_they_are_cut(rock):
    well = Well(8, 2, "lwd", rock=rock)
    whole, pieces = (np.concatenate([chunk.values for chunk in well.chunks(rows)]) for rows in (5000, 37))
    np.testing.assert_allclose(pieces, whole, rtol=1e-4)


def test_an_unknown_rock_is_refused():
    with pytest.raises(DiplineError, match="clear, hard, massive"):
        Well(5, 0, rock="soft")
