import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from structure.fabrics import VERTICAL, planes, straight_hole

from dipline.errors import DiplineError
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.picks import Picks, Status, WallFeature
from dipline.picks.groupings import DipZone
from dipline.structure import stress_summary, without_structural_dip
from dipline.structure.zones import fitted_zone, outdated_zones, walkout, with_zone

PLANE = st.tuples(st.floats(0, 90), st.floats(0, 360))


def test_dip_removal_agrees_with_apsg():
    """apsg 1.4.0: fol(azimuth, dip).rotate(lin(40, 0), -25)."""
    picks = planes([70, 85, 10, 80], [300, 45, 140, 310])
    turned = without_structural_dip(picks, [DipZone(0, 100, 25, 130)])
    assert turned.true_dip_deg == pytest.approx([85.3469, 83.357, 15.2449, 75], abs=1e-3)
    assert turned.true_azimuth_deg == pytest.approx([120.5774, 42.4151, 303.415, 130], abs=1e-3)
    assert picks.true_dip_deg.tolist() == [70, 85, 10, 80]
    assert turned.apparent_dip_deg is picks.apparent_dip_deg


@given(PLANE, PLANE)
def test_removal_lays_the_bed_flat_and_keeps_angles_to_it(bed, other):
    turned = without_structural_dip(planes(*zip(bed, other, strict=True)), [DipZone(0, 100, *bed)])
    assert turned.true_dip_deg == pytest.approx([0, pole_angle_deg(pole(*bed), pole(*other))], abs=1e-6)


def test_each_zone_turns_only_its_own_picks():
    picks = planes([30, 30, 30, 30], 90, [5, 15, 25, 6]).changed(true_dip_deg=np.array([30, 30, 30, np.nan]))
    turned = without_structural_dip(picks, [DipZone(0, 10, 10, 90), DipZone(10, 20, 10, 270)])
    assert turned.true_dip_deg == pytest.approx([20, 40, 30, np.nan], nan_ok=True)
    assert len(without_structural_dip(Picks.of(), [])) == 0


def test_a_zone_takes_its_dip_from_interpreted_beds_alone():
    others = [
        planes([40], 10, [3], class_name="cross-bed"),
        planes([70], 10, [3]),
        planes([50], 10, [3], class_name="bedding", status=Status.PROPOSED),
    ]
    picks = Picks.join([planes([10, 14, 60], 200, [1, 2, 9], class_name="bedding"), *others])
    zone = fitted_zone(picks, 0, 5)
    assert (zone.dip_deg, zone.azimuth_deg) == pytest.approx((12, 200))
    wrong, empty = DipZone(8, 10, 54, 200), DipZone(20, 30, 5, 0)
    assert outdated_zones(picks, [zone, wrong, empty]) == [wrong]
    with pytest.raises(DiplineError, match="no accepted or hand-made bed"):
        fitted_zone(picks, 2.5, 5)


def test_older_zones_give_way_to_a_new_one():
    zones = with_zone([DipZone(0, 10, 1, 0), DipZone(10, 12, 2, 0), DipZone(12, 30, 3, 0)], DipZone(8, 15, 4, 0))
    zones = with_zone(zones, DipZone(20, 25, 5, 0))
    spans = [(zone.top_m, zone.bottom_m, zone.dip_deg) for zone in zones]
    assert spans == [(0, 8, 1), (8, 15, 4), (15, 20, 3), (20, 25, 5), (25, 30, 3)]


def test_walkout_steps_east_and_north():
    assert walkout(np.array([0, 90, 90, 180.0])) == pytest.approx(np.array([[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]]))


def test_stress_is_the_length_weighted_axial_mean():
    """scipy.stats.circmean and circstd with high=180, of each azimuth repeated once for each metre."""
    made = [(170, 3), (185, 1), (12, 2), (340, 1), (178, 4)]
    marks = [WallFeature("breakout", 10 * i, 10 * i + length, azimuth) for i, (azimuth, length) in enumerate(made)]
    stress = stress_summary(marks, VERTICAL)
    assert (stress.breakouts.azimuth_deg, stress.breakouts.spread_deg) == pytest.approx((177.357783, 9.33185))
    assert (stress.shmax.azimuth_deg, stress.shmax.spread_deg) == pytest.approx((87.357783, 9.33185))
    assert (stress.shmax.length_m, stress.induced, stress.problem) == (11, None, "")


def test_breakouts_and_induced_fractures_agree_at_right_angles():
    marks = [
        WallFeature("breakout", 1, 2, 120),
        WallFeature("breakout", 1, 2, 300),
        WallFeature("induced fracture", 4, 5, 210),
    ]
    shmax = stress_summary(marks, VERTICAL).shmax
    assert (shmax.azimuth_deg, shmax.spread_deg, shmax.count, shmax.length_m) == pytest.approx((30, 0, 3, 2), abs=1e-5)


@pytest.mark.parametrize(
    ("orientation", "expected_deg"),
    [
        (straight_hole(4, 50), 70),
        (straight_hole(4, 50, oriented_to="north"), 20),
        (Orientation("north", "magnetic", -8.0, vertical=True), 12),
    ],
)
def test_stress_is_in_geographic_azimuth(orientation, expected_deg):
    stress = stress_summary([WallFeature("induced fracture", 1, 2, 20)], orientation)
    assert stress.shmax.azimuth_deg == pytest.approx(expected_deg, abs=0.1)


@pytest.mark.parametrize(
    ("orientation", "reason"),
    [
        (straight_hole(11, 50), "hole more than 10° from vertical"),
        (straight_hole(0.5, 50), "high side in near-vertical hole"),
        (straight_hole(4, 50, bottom_m=1), "beyond the survey"),
    ],
)
def test_marks_that_cannot_show_the_stress_are_counted_by_reason(orientation, reason):
    stress = stress_summary([WallFeature("breakout", 15, 16, 20)], orientation)
    assert (stress.shmax, stress.left_out) == (None, {reason: 1})
    assert stress.problem


def test_no_direction_without_orientation_marks_or_agreement():
    crossed = [WallFeature("breakout", 1, 2, 20), WallFeature("induced fracture", 3, 4, 20)]
    for marks, orientation, why in (
        (crossed, Orientation(), "apparent"),
        ([], VERTICAL, "No breakout"),
        (crossed, VERTICAL, "agree on no direction"),
    ):
        stress = stress_summary(marks, orientation)
        assert stress.shmax is None
        assert why in stress.problem
