import numpy as np
import pytest
from picker.planes import TOP_M, draw, geometry_of, log_of

from dipline.picker import pick
from dipline.picker.candidates import Candidate
from dipline.picker.excerpt import Brightness
from dipline.picker.merging import merge
from dipline.picker.refit import TraceFit
from dipline.picker.tool_marks import is_tool_mark
from dipline.scoring import Planes, Tolerance, count
from dipline.simulation import Well

FRACTURE = "conductive fracture"
RADIUS_ROWS = 128 / (2 * np.pi)


def candidate(row, tilt=(10, 0), sure=0.9, name="bedding", scale=1, strength=1, significance=30, error=0.01, shape=0):
    fit = TraceFit(np.array([row, *tilt], float), scale, shape, 1, 1, strength, 0.1, significance, error)
    return Candidate(
        fit, sure, name, FRACTURE, (), scale, is_tool_mark=False, in_finer_reach=scale > 1 and np.hypot(*tilt) < 64
    )


def proposed(*candidates):
    _, traces, confidence = merge(candidates, 1, RADIUS_ROWS, 1)
    return traces[confidence >= 0.5]


def test_a_clear_lone_feature_keeps_the_models_confidence_and_its_curve():
    _, traces, confidence = merge([candidate(100, sure=0.61, error=2)], 1, RADIUS_ROWS, 1)
    assert traces.tolist() == [[100, 10, 0]]
    assert confidence == pytest.approx([0.61])


@pytest.mark.parametrize(("weighing", "odds"), [(0, 9), (0.5, 3), (1, 1)])
def test_a_model_says_how_far_the_image_weighs_against_it(weighing, odds):
    """The boundary's shadow is 1/e at 20 pixels. A lamina a third as strong as that keeps a ninth of its odds."""
    _, _, confidence = merge([candidate(100), candidate(120, strength=1 / np.e / 3)], 1, RADIUS_ROWS, weighing)
    assert confidence == pytest.approx([0.9, odds / (1 + odds)])


def test_a_curve_that_the_image_does_not_bear_out_is_not_proposed():
    assert proposed(candidate(100, sure=0.7, significance=3), candidate(300, sure=0.7))[:, 0].tolist() == [300]


@pytest.mark.parametrize(("name", "count"), [("bedding", 0), (FRACTURE, 1)])
def test_a_fracture_that_the_model_is_sure_of_stands_although_it_is_too_rough_to_fit(name, count):
    assert len(proposed(candidate(100, sure=0.8, name=name, significance=1))) == count


@pytest.mark.parametrize(("name", "rows"), [("bedding", [100, 145]), (FRACTURE, [100, 106, 145])])
def test_a_lamina_beside_a_strong_boundary_is_left_but_a_faint_fracture_is_not(name, rows):
    faint = [candidate(row, name=name, strength=0.15) for row in (106, 145)]
    assert proposed(candidate(100, name=name), *faint)[:, 0].tolist() == rows


@pytest.mark.parametrize(("fine_is", "row"), [(0.6, 100), (0.4, 105)])
def test_the_finer_scale_draws_a_feature_if_it_is_sure_of_it(fine_is, row):
    assert proposed(candidate(100, sure=fine_is), candidate(105, scale=4))[:, 0].tolist() == [row]


@pytest.mark.parametrize(("amplitude", "significance", "count"), [(30, 3, 0), (30, 12, 1), (90, 3, 1)])
def test_a_faint_curve_of_a_squeezed_scale_stands_only_if_no_finer_scale_could_reach_it(amplitude, significance, count):
    faint = candidate(100, (amplitude, 0), sure=0.75, name=FRACTURE, scale=4, significance=significance)
    assert len(proposed(faint)) == count


@pytest.mark.parametrize(("amplitude", "name", "count"), [(5, "bedding", 2), (50, "bedding", 1), (50, FRACTURE, 2)])
def test_the_twins_of_a_steep_bed_lie_farther_apart(amplitude, name, count):
    assert len(proposed(*(candidate(row, (amplitude, 0), name=name) for row in (100, 104.5)))) == count


@pytest.mark.parametrize(("bed_tilt", "picks"), [((30, 0), 1), ((0.3, 0), 2)])
def test_a_flat_line_is_a_tool_mark_only_where_it_cuts_across_beds(bed_tilt, picks):
    assert len(proposed(candidate(100, bed_tilt), candidate(110, (0.1, 0), name=FRACTURE))) == picks


@pytest.mark.parametrize(
    ("odd", "share_moved"),
    [
        (candidate(100, (11, 0), error=0.7), (0.6, 1)),
        (candidate(100, (11, 0), error=0.02), (0, 0.02)),
        (candidate(100, (20, 0), error=0.7), (0, 0.01)),
        (candidate(100, (11, 0), error=0.7, name=FRACTURE), (0, 0)),
    ],
    ids=["doubtful bed", "sharp bed", "cross-bed", "fracture"],
)
def test_only_a_doubtful_bed_takes_its_dip_from_its_neighbours(odd, share_moved):
    trace = proposed(odd, *(candidate(row) for row in (70, 85, 115, 130)))[0]
    assert trace[0] == 100
    assert share_moved[0] <= (odd.fit.trace[1] - trace[1]) / (odd.fit.trace[1] - 10) <= share_moved[1]


def test_a_glitch_of_one_row_is_not_proposed_but_a_thin_flat_layer_is(model):
    geometry = geometry_of(2, step_m=0.00762)
    values = draw(geometry, TOP_M + 0.5, 0, 0, "dark line")
    values[190] -= 1
    assert pick(log_of(values, geometry), model).depth_m == pytest.approx([TOP_M + 0.5], abs=0.003)


@pytest.mark.parametrize("dip_deg", [20, 45, 70])
def test_a_thin_line_with_no_noise_has_no_ghosts(model, dip_deg):
    geometry = geometry_of(1.4)
    log = log_of(draw(geometry, TOP_M + 0.7, dip_deg, 77, "dark line"), geometry, noise=0)
    assert pick(log, model).depth_m == pytest.approx([TOP_M + 0.7], abs=0.001)


def test_the_texture_of_a_horizontal_well_is_not_taken_for_beds(model):
    well = Well(8, seed=21, tool="lwd", horizontal=True, rock="hard")
    ours, theirs = (Planes.of(picks, "apparent") for picks in (pick(well.to_log(), model), well.picks))
    assert count(ours, theirs, Tolerance(0.03, 3, 15)).f1 > 0.8


@pytest.mark.parametrize(("unit", "least", "is_logged"), [("ohm.m", 100, True), ("", 100, False), ("ohm.m", 0, False)])
def test_resistivity_goes_on_a_log_scale_unless_it_was_equalised(unit, least, is_logged):
    values = np.random.default_rng(0).uniform(least, 255, (394, 64))
    assert (Brightness.of(log_of(values, geometry_of(1), noise=0, unit=unit)).floor is not None) == is_logged


def test_the_flank_of_a_thin_line_on_a_coarse_log_is_not_a_second_line(model):
    geometry = geometry_of(1.3, step_m=0.00762, diameter_m=0.1556)
    for azimuth_deg in (30, 216):
        log = log_of(draw(geometry, TOP_M + 0.531, 60, azimuth_deg, "dark line"), geometry, noise=0)
        assert pick(log, model).depth_m == pytest.approx([TOP_M + 0.531], abs=0.002)


@pytest.mark.parametrize("stuck", [True, False])
def test_the_end_of_a_stall_is_a_tool_mark_but_a_flat_bed_under_scratches_is_not(stuck):
    random = np.random.default_rng(0)
    scratches, rock = random.normal(size=90), 0.3 * random.normal(size=(80, 90)).cumsum(0)
    values = np.vstack([np.tile(scratches, (40, 1)), 2 + (rock[40:] if stuck else np.tile(scratches, (40, 1)))])
    values += random.normal(0, 0.3, values.shape)
    assert is_tool_mark(values, np.array([39.5, 0.4, 0]), 1) == stuck


@pytest.mark.parametrize(
    ("tilt", "shape", "weighing", "expected"),
    [
        ((-5, 8), 4, 0.25, FRACTURE),
        ((11, 1), 4, 0.25, "bedding"),  # a thin bed
        ((-5, 8), 0, 0.25, "bedding"),  # an edge at an angle, such as a scour
        ((-5, 8), 4, 0, "bedding"),  # a taught model keeps its word
    ],
)
def test_a_thin_line_that_cuts_across_parallel_beds_is_a_fracture(tilt, shape, weighing, expected):
    candidates = [candidate(80), candidate(100, tilt, shape=shape), candidate(125)]
    kept, _, _ = merge(candidates, 1, RADIUS_ROWS, weighing)
    assert [each.class_name for each in kept] == ["bedding", expected, "bedding"]


@pytest.mark.parametrize(("others_sure", "expected"), [(0.45, FRACTURE), (0.3, "bedding")])
def test_a_line_takes_the_group_that_its_duplicates_vote_for(others_sure, expected):
    others = [candidate(row, sure=others_sure, name=FRACTURE, shape=4) for row in (98.5, 101.5)]
    (kept,), _, _ = merge([candidate(100, sure=0.8, shape=4), *others], 1, RADIUS_ROWS, 0.25)
    assert kept.class_name == expected
