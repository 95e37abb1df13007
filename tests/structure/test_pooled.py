"""Sets across holes, against a fracture network that is built in three dimensions apart from the code."""

from dataclasses import replace

import numpy as np
import pytest
from structure.networks import Family, angle_between_deg, drill, network, upward_normal

from dipline.geometry.orientation import Orientation
from dipline.picks import Picks, Status, WallFeature
from dipline.structure.new_sets import with_clusters
from dipline.structure.pooled.levels import LevelledHoles
from dipline.structure.pooled.norths import NorthChoice
from dipline.structure.pooled.plan import CollarPlan
from dipline.structure.pooled.planes import PooledPlanes
from dipline.structure.pooled.selection import PooledSelection
from dipline.structure.pooled.sets import sets_across_holes, sets_by_hole, suggest_pooled_clusters

FLAT, STEEP = Family(15, 120, 40, 0.4), Family(62, 290, 40, 0.25)
SETS = (FLAT.as_set("Flat"), STEEP.as_set("Steep"))


def selected(wells, choice=None, **chosen):
    return PooledSelection(PooledPlanes.of(wells, choice), **chosen)


def holds(found, family):
    """Whether the true plane and spacing lie within the stated 95 % errors."""
    in_cone = angle_between_deg(found, family) <= found.cone_deg
    return in_cone, found.spacing_low_m <= family.spacing_m <= found.spacing_high_m


@pytest.fixture(scope="module")
def rock():
    return network([FLAT, STEEP], 600, np.random.default_rng(1))


def drill_two(rock):
    return [drill(rock, "Vertical", 0, 0, 400), drill(rock, "Inclined", 30, 125, 400, (50, 0, 0), build_deg=15)]


@pytest.fixture(scope="module")
def two_holes(rock):
    return drill_two(rock)


@pytest.fixture(scope="module")
def trials():
    """For each of 20 networks and each family: that family, and its set in the two holes and in both together.

    Errors of 95 % are meant to fail one time in twenty, so one network could show nothing about them.
    """
    rng, trials = np.random.default_rng(4), []
    for _ in range(20):
        selection = selected(drill_two(network([FLAT, STEEP], 500, rng)))
        by_hole, pooled = sets_by_hole(selection, SETS), sets_across_holes(selection, SETS)
        trials += [(FLAT, *by_hole[:2], pooled[0]), (STEEP, *by_hole[2:], pooled[1])]
    return trials


def agree(first, second):
    """Whether two holes' planes, and their spacings, differ by less than their joint errors."""
    errors = [np.log(each.spacing_high_m / each.spacing_m) for each in (first, second)]
    same_plane = angle_between_deg(first, second) < np.hypot(first.cone_deg, second.cone_deg)
    return same_plane, abs(np.log(first.spacing_m / second.spacing_m)) < np.hypot(*errors)


def uncorrected(found):
    """The set as the hole met it, with the same errors."""
    wider = found.along_hole_spacing_m / found.spacing_m
    spacings = {name: wider * getattr(found, name) for name in ("spacing_m", "spacing_low_m", "spacing_high_m")}
    return replace(found, dip_deg=found.uncorrected_dip_deg, azimuth_deg=found.uncorrected_azimuth_deg, **spacings)


def test_two_holes_through_one_network_give_the_same_sets_and_the_true_ones(trials):
    assert min(np.mean([agree(first, second) for _, first, second, _ in trials], axis=0)) >= 0.85
    found = [(one, family) for family, *sets in trials for one in sets]
    assert min(np.mean([holds(*each) for each in found], axis=0)) >= 0.88
    assert max(one.cone_deg for one, _ in found) < 2
    assert max(one.spacing_high_m / one.spacing_m for one, _ in found) < 1.12
    assert np.mean([one.spacing_m / family.spacing_m for one, family in found]) == pytest.approx(1, abs=0.015)
    assert np.mean([one.kappa / family.kappa for one, family in found]) == pytest.approx(1, abs=0.04)


def test_uncorrected_figures_agree_neither_with_each_other_nor_with_the_network(trials):
    as_met = [(family, uncorrected(first), uncorrected(second)) for family, first, second, _ in trials]
    same_plane, same_spacing = np.mean([agree(first, second) for _, first, second in as_met], axis=0)
    assert same_plane < 0.3
    assert same_spacing == 0
    assert not np.any([holds(vertical, family) for family, vertical, _ in as_met if family is STEEP])


def test_each_hole_alone_suggests_the_networks_sets(two_holes):
    for well in two_holes:
        selection = selected([well])
        found = sets_across_holes(selection, with_clusters((), suggest_pooled_clusters(selection)))
        assert len(found) == 2
        for one, family in zip(sorted(found, key=lambda each: each.dip_deg), (FLAT, STEEP), strict=True):
            assert angle_between_deg(one, family) < 2
            assert one.spacing_m == pytest.approx(family.spacing_m, rel=0.12)


def test_the_errors_hold_the_truth_about_95_times_in_100():
    rng, results = np.random.default_rng(2), []
    for _ in range(150):
        planes = network([STEEP], 70, rng)
        wells = [drill(planes, "A", 0, 0, 50), drill(planes, "B", 70, 290, 15, (0, 0, 40))]
        results.append(holds(sets_across_holes(selected(wells), SETS[1:])[0], STEEP))
    assert np.mean(results, axis=0) == pytest.approx([0.95, 0.95], abs=0.045)


def test_holes_in_differently_fractured_rock_widen_the_spacings_interval():
    rng = np.random.default_rng(5)
    spacings_m = np.tile([0.1, 0.2, 0.4], 4)
    wells = [drill(network([FLAT._replace(spacing_m=each)], 100, rng), "", 0, 0, 100) for each in spacings_m]
    (found,) = sets_across_holes(selected(wells), SETS[:1])
    per_m = 1 / spacings_m
    standard_error = per_m.std(ddof=1) / np.sqrt(len(per_m)) / per_m.mean()
    assert np.log(found.spacing_high_m / found.spacing_m) == pytest.approx(1.96 * standard_error, rel=0.1)


def test_many_holes_along_a_set_do_not_hide_what_one_hole_across_it_shows():
    upright, rng = Family(90, 90, 2000, 0.2), np.random.default_rng(3)
    wells = [drill(network([FLAT, upright], 300, rng), f"V{number}", 0, 0, 300) for number in range(12)]
    alone = sets_across_holes(selected(wells), [upright.as_set()])[0]
    assert alone.in_blind_zone
    assert alone.spacing_m > 2 * upright.spacing_m
    wells.append(drill(network([FLAT, upright], 100, rng), "Level", 90, 90, 100))
    selection = selected(wells)
    flat, found = sets_across_holes(selection, [FLAT.as_set(), upright.as_set()])
    assert not found.in_blind_zone
    assert found.spacing_m == pytest.approx(upright.spacing_m, rel=0.12)
    assert flat.spacing_m == pytest.approx(FLAT.spacing_m, rel=0.04)
    assert sorted(round(each.dip_deg / 15) for each in suggest_pooled_clusters(selection)) == [1, 6]


def test_a_weight_is_one_over_the_length_of_all_the_holes_along_the_pole(rock):
    holes = [(10, 40, 300), (60, 200, 40), (85, 100, 20)]
    wells = [drill(rock, str(hole), *hole) for hole in holes]
    picks = Picks.join([well.picks for well in wells])
    normals = upward_normal(picks.true_dip_deg, picks.true_azimuth_deg).T
    across_m = sum(length_m * np.abs(normals @ upward_normal(180 - lean, to)) for lean, to, length_m in holes)
    np.testing.assert_allclose(selected(wells).weights_per_m, 1 / across_m, rtol=0.03)
    steepest_deg = np.minimum(wells[0].picks.apparent_dip_deg, 85)
    alone = selected(wells, well_indices=frozenset([0])).weights_per_m
    np.testing.assert_allclose(alone, 1 / (300 * np.cos(np.radians(steepest_deg))), rtol=0.08)
    assert np.median(np.abs(alone * 300 * np.cos(np.radians(steepest_deg)) - 1)) < 1e-3


def test_the_blind_zone_is_what_every_hole_lies_along(rock):
    vertical, east, north = (drill(rock, str(to), lean, to, 20) for lean, to in ((0, 0), (90, 90), (90, 0)))
    poles = np.array([[1.0, 0, 0], [0, 1, 0], [0, 0, 1]])  # north, east and down
    assert selected([vertical]).exposure.is_blind_to(poles).tolist() == [True, True, False]
    assert selected([vertical, east]).exposure.is_blind_to(poles).tolist() == [True, False, False]
    assert not selected([vertical, east, north]).exposure.has_blind_zone
    glimpse = replace(north, reviewed_m=np.array([[0, 1.0]]))
    assert selected([vertical, east, glimpse]).exposure.has_blind_zone


def test_only_reviewed_good_depths_with_true_dips_count(two_holes):
    whole = two_holes[0]
    part = replace(
        whole,
        reviewed_m=np.array([[0, 300.0]]),
        poor_m=np.array([[0, 50.0]]),
        crushed_m=np.array([[50, 60.0]]),
        geometry=replace(whole.geometry, unoriented_m=((60.0, 100.0),)),
    )
    selection = selected([part])
    (found,) = sets_across_holes(selection, SETS[:1])
    assert found.length_m == pytest.approx(200)
    assert selection.counted.sum() == ((whole.picks.depth_m > 100) & (whole.picks.depth_m < 300)).sum()
    assert found.spacing_m == pytest.approx(FLAT.spacing_m, rel=0.1)
    assert "drawn but not counted" in selection.cautions[-1]


def test_with_nothing_reviewed_there_are_means_but_no_spacing(two_holes):
    proposed = two_holes[0].picks.changed(status=Status.PROPOSED.value)
    selection = selected([replace(two_holes[0], reviewed_m=np.empty((0, 2)), picks=proposed)])
    (found,) = sets_across_holes(selection, SETS[:1])
    assert angle_between_deg(found, FLAT) < 2
    assert np.isnan(found.spacing_m)
    assert "undecided proposals" in selection.cautions[0]
    assert "no spacing" in selection.cautions[1]


def logged_from(well, north, east_deg, declination_deg=None, grid="Mine"):
    """The hole as it is logged from a north that lies `east_deg` east of true north."""
    survey = well.geometry.orientation.survey.turned(-east_deg, north)
    orientation = Orientation("high-side", declination_deg=declination_deg, survey=survey)
    return replace(
        well,
        header=replace(well.header, grid=grid),
        geometry=replace(well.geometry, orientation=orientation),
        picks=well.picks.changed(true_azimuth_deg=(well.picks.true_azimuth_deg - east_deg) % 360),
    )


@pytest.mark.parametrize(
    ("north", "phrase"), [("magnetic", "magnetic north"), ("grid", "grid north"), (None, "north as logged")]
)
def test_another_north_is_left_out_and_named_until_its_angle_is_given(two_holes, north, phrase):
    wells = [two_holes[0], logged_from(two_holes[1], north, 14)]
    selection = selected(wells)
    assert list(selection.holes) == [0]
    assert selection.cautions == [f"Left out, azimuths from {phrase}: Inclined."]
    turned, right = selected(wells, NorthChoice("true", {north or "as logged": 14})), selected(two_holes)
    assert turned.cautions == [f"Turned by +14° from {phrase}: Inclined."]
    np.testing.assert_allclose(turned.poles, right.poles, atol=1e-9)
    np.testing.assert_allclose(turned.weights_per_m, right.weights_per_m, rtol=1e-3)


def test_a_known_declination_turns_a_hole_either_way(two_holes):
    vertical, inclined = two_holes
    selection = selected([vertical, logged_from(inclined, "magnetic", 14, declination_deg=14)])
    np.testing.assert_allclose(selection.poles, selected(two_holes).poles, atol=1e-9)
    corrected = Orientation("north", "magnetic", 14.0, vertical=True)
    wells = [replace(vertical, geometry=replace(vertical.geometry, orientation=corrected))]
    selection = selected([*wells, logged_from(inclined, "magnetic", 14)])
    assert selection.pool.north.north == "magnetic"
    assert sets_across_holes(selection, SETS)[1].azimuth_deg == pytest.approx(STEEP.azimuth_deg - 14, abs=1.5)


def test_unstated_norths_and_two_grids_are_not_pooled_in_silence(two_holes):
    unstated = selected([logged_from(well, None, 0) for well in two_holes])
    assert unstated.cautions == ["North is not stated, and is taken to be the same in Vertical, Inclined."]
    grids = selected([logged_from(well, "grid", 0, grid=well.name) for well in two_holes])
    assert grids.left_out == {"azimuths from INCLINED grid north": ["Inclined"]}


def test_an_image_with_another_north_leaves_with_its_depths(two_holes):
    well = two_holes[0]
    upper = replace(well.geometry, rows=20_001)
    lower = replace(logged_from(well, "magnetic", 0).geometry, top_m=200.0, rows=20_001)
    picks = well.picks.changed(image=np.where(well.picks.depth_m < 200, "upper", "lower"))
    selection = selected(
        [replace(well, picks=picks, geometry=upper, geometry_by_image={"upper": upper, "lower": lower})]
    )
    assert selection.exposure.length_m == pytest.approx(200, abs=0.01)
    assert len(selection.rows) == (well.picks.depth_m < 200).sum()
    assert "on images with another north: Vertical" in selection.cautions[0]


def test_the_plan_draws_only_what_it_can_place(rock):
    def hole(name, **header):
        well = drill(rock, name, 30, 90, 100, (1000, 2000, 50))
        return replace(well, header=replace(well.header, **header))

    # High side faces east, so a breakout 30° round from it faces 120°.
    marked = replace(drill(rock, "Marked", 5, 90, 100), wall_features=(WallFeature("breakout", 10, 20, 30.0, 40.0),))
    wells = [hole("A"), hole("B", grid="UTM"), hole("C", easting_m=None), logged_from(hole("D"), "magnetic", 9), marked]
    plan = CollarPlan.of(wells)
    placed, magnetic, stressed = plan.holes
    assert [each.well_index for each in plan.holes] == [0, 3, 4]
    assert placed.path_m[-1] == pytest.approx([1050, 2000])
    assert (len(magnetic.path_m), magnetic.fractures) == (1, 0)
    assert stressed.shmax_deg == pytest.approx(30, abs=0.5)
    assert plan.cautions[:2] == ("Not drawn, in the grid UTM: B.", "Not drawn, no collar: C.")
    assert placed.strikes.argmax() % 18 in (1, 2)  # the steep set strikes 020°
    assert [each.name for each in CollarPlan.of(wells, "UTM").holes] == ["B"]

    levelled = LevelledHoles.of([*wells, hole("E", elevation_m=None)], "elevation")
    assert levelled.cautions == ("Not drawn, in the grid UTM: B.", "Not drawn, no collar elevation: E.")
    assert levelled.holes[0].level_at(np.array([100.0])) == pytest.approx(100 * np.cos(np.radians(30)) - 50)
    assert [each.well.name for each in LevelledHoles.of(wells, order="easting").holes] == ["Marked", "A", "D", "B", "C"]
