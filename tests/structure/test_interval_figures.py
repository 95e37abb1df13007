"""Figures by interval, against constructions that share no code with them."""

from dataclasses import replace

import numpy as np
import pytest
from structure.fabrics import VERTICAL, even_poles, from_poles, planes, straight_hole

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.picks import Picks, Status
from dipline.picks.attributes import AttributeList, AttributeValue
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure import set_statistics
from dipline.structure.counting import counted_depths_m
from dipline.structure.density import FractureDensity
from dipline.structure.interval_figures import COLUMNS, interval_figures
from dipline.well_header import WellHeader

NAN = np.nan


def well_of(picks, top_m=0.0, bottom_m=100.0, orientation=VERTICAL, reviewed_m=None, **parts):
    geometry = LogGeometry(top_m, 0.001, round((bottom_m - top_m) / 0.001) + 1, Hole(0.2), orientation)
    spans = {name: intervals.union(parts.pop(name, ())) for name in ("poor_m", "crushed_m")}
    reviewed_m = intervals.union([top_m, bottom_m] if reviewed_m is None else reviewed_m)
    reviewed_m = intervals.subtract(reviewed_m, spans["poor_m"])
    return InterpretedWell(WellHeader("BH1"), picks.by_depth(), geometry, reviewed_m=reviewed_m, **spans, **parts)


def fractures(depth_m, class_name="conductive fracture", **columns):
    return planes(np.zeros(len(depth_m)), 0, depth_m, class_name=class_name, **columns)


def approx(values, **tolerance):
    return pytest.approx(values, nan_ok=True, **tolerance)


@pytest.mark.parametrize(("seed", "run_mm"), [(0, 1000), (1, 1524), (2, 500), (3, 3000), (4, 1000)])
def test_against_a_core_laid_out_millimetre_by_millimetre(seed, run_mm):
    rng, core_mm = np.random.default_rng(seed), 12 * run_mm
    breaks_mm, healed_mm = (rng.choice(core_mm, core_mm // every, replace=False) for every in (130, 400))
    spans_mm = {name: np.sort(rng.choice(core_mm, 6, replace=False)).reshape(-1, 2) for name in ("skipped", "poor")}
    spans_mm["poor"][:, 1] = np.minimum(spans_mm["poor"][:, 1], spans_mm["poor"][:, 0] + 300)
    spans_mm["crushed"] = rng.choice(core_mm - 400, (5, 1)) + np.array([0, 350])
    marked = {name: np.zeros(core_mm, bool) for name in spans_mm}
    for name, spans in spans_mm.items():
        for top, bottom in spans:
            marked[name][top:bottom] = True
    judged = (~marked["skipped"] & ~marked["poor"]) | (marked["poor"] & marked["crushed"])
    solid = judged & ~marked["crushed"]
    # No fracture lies just where the solid core ends, since either side could claim it.
    breaks_mm, healed_mm = (each[solid[each] == solid[each - 1]] for each in (breaks_mm, healed_mm))
    picks = Picks.join([fractures(breaks_mm / 1000), fractures(healed_mm / 1000, "resistive fracture")])
    reviewed_m = intervals.subtract(intervals.union([0, core_mm]), intervals.union(spans_mm["skipped"])) / 1000
    parts = {"poor_m": spans_mm["poor"] / 1000, "crushed_m": spans_mm["crushed"] / 1000}
    figures = interval_figures(well_of(picks, 0, core_mm / 1000, reviewed_m=reviewed_m, **parts), run_mm / 1000)

    assert len(figures) == 12
    is_break, is_healed = set(breaks_mm.tolist()), set(healed_mm.tolist())
    for run in range(12):
        pieces_mm, gaps_mm, last_break, broken, healed = [0], [], None, 0, 0
        cells = range(run * run_mm, (run + 1) * run_mm)
        for at in cells:
            if not solid[at]:
                pieces_mm.append(0)
                last_break = None
                continue
            if at in is_break:
                pieces_mm.append(0)
                gaps_mm += [] if last_break is None else [at - last_break]
                last_break, broken = at, broken + 1
            healed += at in is_healed
            pieces_mm[-1] += 1
        judged_mm, solid_mm = judged[cells].sum(), solid[cells].sum()
        expected = {
            "top_m": run * run_mm / 1000,
            "reviewed_m": judged_mm / 1000,
            "crushed_m": (judged_mm - solid_mm) / 1000 if judged_mm else NAN,
            "rqd_percent": 100 * sum(each for each in pieces_mm if each >= 100) / judged_mm if judged_mm > 99 else NAN,
            "fractures": broken + healed if solid_mm else NAN,
            "p10_per_m": 1000 * (broken + healed) / solid_mm if solid_mm > 99 else NAN,
            "frequency_per_m": 1000 * broken / solid_mm if solid_mm > 99 else NAN,
            "least_spacing_m": min(gaps_mm, default=NAN) / 1000,
            "mean_spacing_m": np.mean(gaps_mm or [NAN]) / 1000,
            "greatest_spacing_m": max(gaps_mm, default=NAN) / 1000,
        }
        assert {name: getattr(figures, name)[run] for name in expected} == approx(expected)


def test_random_fractures_give_the_rqd_of_priest_and_hudson():
    depth_m = np.random.default_rng(0).uniform(0, 1000, 12_000)
    (rqd_percent,) = interval_figures(well_of(fractures(depth_m), 0, 1000), 1000).rqd_percent
    assert rqd_percent == pytest.approx(100 * np.exp(-1.2) * 2.2, abs=1)


def test_intervals_start_at_multiples_and_pieces_are_cut_at_their_ends():
    figures = interval_figures(well_of(fractures([10.95, 11.08, 12.0]), 10.3, 13.2, reviewed_m=[10.3, 12.05]), 1)
    assert figures.top_m.tolist() == [10, 11, 12, 13]
    assert figures.reviewed_m == approx([0.7, 1, 0.05, 0])
    assert figures.rqd_percent == approx([100 * 0.65 / 0.7, 92, NAN, NAN])
    assert figures.fractures == approx([1, 1, 1, NAN])
    assert all(np.isnan(figures.columns()[name][3]) for name in COLUMNS[3:])


def test_the_modal_spacing_is_of_the_commonest_class():
    depth_m = np.cumsum([0.01, 0.03, 0.07, 0.09, 0.11, 0.5])
    figures = interval_figures(well_of(fractures(depth_m), 0, 1), 1)
    assert [*figures.modal_spacing_m, *figures.mean_spacing_m] == approx([0.09, 0.16])


def test_brightness_heals_no_fracture_where_polarity_is_unknown():
    names = ["resistive fracture", "resistive fracture", "vein"]
    picks = fractures([0.05, 1.05, 2.05], names, image=["RAW", "AMP", "RAW"]).changed(group=["fracture"] * 3)
    classes = (*STANDARD_CLASSES, PickClass("vein", "fracture", "#000000"))
    well = well_of(picks, 0, 3, classes=classes, unknown_polarity=("RAW",))
    assert interval_figures(well, 1).rqd_percent == approx([95, 100, 100])


def test_which_fractures_count_and_which_break_the_rock():
    names = ["fault", "resistive fracture", "Quartz vein", "partly healed joint", "drilling-induced", "bedding"]
    picks = fractures([0.05, 1.05, 2.05, 3.05, 4.05, 5.05], names).changed(group=["fracture"] * 5 + ["bedding"])
    picks = Picks.join([picks, fractures([6.05], status=Status.PROPOSED)])
    classes = (*STANDARD_CLASSES, *(PickClass(name, "fracture", "#000000") for name in names[2:5]))
    well = well_of(picks, 0, 7, classes=classes)
    figures = interval_figures(well, 1)
    assert figures.fractures.tolist() == [1, 1, 1, 1, 0, 0, 0]
    assert figures.rqd_percent == approx([95, 100, 100, 95, 100, 100, 100])
    chosen = interval_figures(well, 1, ["Bright Fracture", "bedding", "no such class"])
    assert chosen.fractures.tolist() == chosen.open_fractures.tolist() == [0, 1, 0, 0, 0, 1, 0]


def test_logged_openness_overrules_the_class():
    values = (AttributeValue("He", "healed"), AttributeValue("Op", "open"), AttributeValue("Ti", "tight"))
    picks = fractures(np.arange(5) + 0.05, ["fault"] * 3 + ["resistive fracture"] * 2)
    picks = picks.with_attribute("Openness", ["He", "Ti", "", "Op", ""])
    well = well_of(picks, 0, 5, attribute_lists=(AttributeList("Openness", values),))
    assert interval_figures(well, 1).open_fractures.tolist() == [0, 1, 1, 1, 0]
    assert interval_figures(well, 1, ["fault", "resistive fracture"]).open_fractures.tolist() == [0, 1, 1, 1, 1]


def test_a_set_is_counted_only_where_true_dips_are_known_and_as_its_statistics_count_it():
    east, short = FractureSet("East", "#000000", 60, 90, 20), straight_hole(0, 0, bottom_m=30, oriented_to="north")
    picks = planes(60, np.tile([90, 270], 50), np.arange(100) + 0.5, short)
    well = well_of(picks, orientation=short, sets=(east,), crushed_m=[0, 10])
    figures = interval_figures(well, 25, set_name="east")
    assert figures.reviewed_m == approx([25, 15, 0, 0]) and figures.fractures == approx([8, 7, NAN, NAN])
    (whole,) = interval_figures(well, 100, set_name="East").p10_corrected_per_m
    (statistics,) = set_statistics(picks, [east], counted_depths_m(well), short)
    assert whole == pytest.approx(1 / statistics.spacing_m) and whole == pytest.approx(1)
    assert np.isnan(interval_figures(well, 25, set_name="West").rqd_percent).all()


def test_the_density_curve_agrees_with_the_table():
    rng = np.random.default_rng(1)
    picks = planes(rng.uniform(0, 90, 300), 0, rng.uniform(0, 20, 300))
    well = well_of(picks, 0, 20, crushed_m=[3.1, 3.4], poor_m=[7.6, 7.9])
    curves = FractureDensity.of(well.picks, counted_depths_m(well)).at(np.arange(20) + 0.5, 1.0)
    figures = interval_figures(well, 1)
    assert np.array(curves) == approx(np.array([figures.p10_per_m, figures.p10_corrected_per_m]))


@pytest.mark.parametrize("hole", [(0, 0), (55, 130), (90, 20)])
def test_p32_is_that_of_a_network_of_planes_whichever_way_the_hole_goes(hole):
    """Planes of a set, at random distances with a mean of s between them, have an area of 1/s per volume."""
    rng, length_m, orientation = np.random.default_rng(2), 2000, straight_hole(*hole, bottom_m=2000)
    inclination, azimuth = np.radians(hole)
    along = [np.sin(inclination) * np.cos(azimuth), np.sin(inclination) * np.sin(azimuth), np.cos(inclination)]
    normals, spacings_m, met = np.array([[0.6, 0, 0.8], [0.48, 0.8, 0.36], [-0.8, 0, 0.6]]), (0.5, 0.25, 1.0), []
    for normal, spacing_m in zip(normals, spacings_m, strict=True):
        depth_m = rng.uniform(-length_m, length_m, round(2 * length_m / spacing_m)) / (normal @ along)
        depth_m = depth_m[(depth_m > 0) & (depth_m < length_m)]
        met.append(from_poles(np.tile(normal, (len(depth_m), 1)), depth_m=depth_m, orientation=orientation))
    figures = interval_figures(well_of(Picks.join(met), 0, length_m, orientation), length_m)
    assert figures.p32_per_m == approx([2 + 4 + 1], rel=0.03)


def test_p21_and_p32_against_the_wall_cut_into_small_steps():
    rng, radius_m = np.random.default_rng(3), 0.1
    arcs = [(), ((300.0, 40.0),), ((10.0, 100.0), (200.0, 230.0))] * 10
    picks = from_poles(even_poles(30, rng), depth_m=np.arange(30) + 0.5, arcs=arcs)
    figures = interval_figures(well_of(picks, 0, 30), 1)
    angle_deg = np.linspace(0, 360, 7201)
    angle, middle_deg = np.radians(angle_deg), angle_deg[1:] - 0.025
    for row, pick in enumerate(picks):
        slope = np.tan(np.radians(min(pick.apparent_dip_deg, 85)))
        height = slope * np.cos(angle - np.radians(pick.apparent_azimuth_deg))
        points = radius_m * np.column_stack([np.cos(angle), np.sin(angle), height])
        seen = np.full(7200, not pick.arcs)
        for start, end in pick.arcs:
            after, before = middle_deg > start, middle_deg < end
            seen |= after & before if start < end else after | before
        trace_m = np.linalg.norm(np.diff(points, axis=0), axis=1)[seen].sum()
        area_m2 = np.linalg.norm(np.cross(points[:-1], points[1:]), axis=1)[seen].sum() / 2
        assert figures.p21_per_m[row] == pytest.approx(trace_m / (2 * np.pi * radius_m), rel=1e-5)
        assert figures.p32_per_m[row] == pytest.approx(area_m2 / (np.pi * radius_m**2), rel=1e-5)


@pytest.mark.parametrize(("dip_deg", "toward_deg"), [(0, 0), (12, 70), (25, 200)])
def test_thickness_of_a_layer_cake_crossed_by_a_curved_hole(dip_deg, toward_deg):
    """The hole is an arc of a circle toward 070°, which builds past the horizontal and so climbs again."""
    radius_m, stations_m = 300.0, np.arange(0, 601, 30.0)
    survey = Survey(stations_m, np.degrees(stations_m / radius_m), np.full(len(stations_m), 70.0))
    orientation = Orientation("high-side", survey=survey)
    beds = planes(np.full(15, dip_deg), toward_deg, np.arange(20, 600, 40), orientation, "bedding")
    figures = interval_figures(well_of(beds, 0, 600, orientation), 25)
    turned = np.arange(0, 601, 25) / radius_m
    out_m, down_m = radius_m * (1 - np.cos(turned)), radius_m * np.sin(turned)
    bed_depth_m = out_m * np.cos(np.radians(70 - toward_deg)) * np.tan(np.radians(dip_deg))
    expected_m = np.diff(down_m - bed_depth_m) * np.cos(np.radians(dip_deg))
    assert figures.tst_m == approx(expected_m, abs=0.01) and expected_m.min() < 0 < expected_m.max()


def test_thickness_takes_the_nearest_bed_then_the_zone_and_is_otherwise_unknown():
    beds = Picks.join([planes([60, 0], 0, [5, 15], class_name="bedding"), planes([80], 0, [8], class_name="cross-bed")])
    well = well_of(beds, zones=(DipZone(0, 70, 60, 0),), poor_m=[22, 24])
    assert interval_figures(well, 10).tst_m == approx([5, 10, 8, 10, 7.5, 5, 5, NAN, NAN, NAN])
    unoriented = replace(well, geometry=replace(well.geometry, orientation=Orientation()))
    assert np.isnan(interval_figures(unoriented, 10).tst_m).all()


def test_a_well_with_nothing_done_has_only_depths():
    figures = interval_figures(well_of(Picks.of(), 3, 5, reviewed_m=()), 1)
    assert figures.reviewed_m.tolist() == [0, 0]
    assert all(np.isnan(figures.columns()[name]).all() for name in COLUMNS[3:])


@pytest.mark.parametrize("length_m", [0, -1, 0.05, np.inf, NAN])
def test_an_interval_of_no_use_is_refused(length_m):
    with pytest.raises(DiplineError, match="An interval cannot be"):
        interval_figures(well_of(Picks.of()), length_m)


def test_a_window_that_is_partly_reviewed_has_the_frequency_of_that_part_or_none():
    depth_m = np.array([1.0, 2.0, 2.5, 20.1])
    density = FractureDensity(np.array([[0.0, 3.0], [11.0, 13.0], [20.0, 20.2]]), depth_m, np.ones(4))
    edges_m, per_m = density.in_windows(np.array([0.0, 10.0, 20.0, 30.0]))
    assert edges_m.tolist() == [0, 3, 10, 11, 13, 20, 20.2, 30]
    assert per_m == pytest.approx([1, np.nan, np.nan, 0, np.nan, np.nan, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("detail", "rqd_percent"), [({"step_m": 0.05}, 100), ({"step_m": 0.1}, NAN), ({"resolution_m": 0.08}, NAN)]
)
def test_an_image_that_cannot_show_a_piece_of_ten_centimetres_gives_counts_but_no_rqd(detail, rqd_percent):
    well = well_of(fractures([0.5]), bottom_m=1.0)
    figures = interval_figures(replace(well, geometry=replace(well.geometry, **detail)), 1.0)
    assert (figures.rqd_percent[0], figures.fractures[0]) == approx((rqd_percent, 1))
