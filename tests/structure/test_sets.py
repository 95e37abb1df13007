import numpy as np
import pytest
from structure.fabrics import VERTICAL, even_poles, fisher_poles, from_poles, planes, straight_hole

from dipline.geometry import intervals
from dipline.geometry.planes import direction, pole, pole_angle_deg
from dipline.picks import Picks, Status
from dipline.picks.groupings import FractureSet
from dipline.structure import NO_SET, set_members, set_statistics
from dipline.structure.clusters import suggest_clusters

EAST = FractureSet("east", "#000000", 60, 90, 20)


def test_a_fracture_joins_the_nearest_set_that_holds_it():
    sets = [EAST, FractureSet("steep", "#000000", 88, 90, 15), FractureSet("tight", "#000000", 35, 90, 2)]
    picks = planes([60, 75, 73.5, 85, 40, 39, 60], [90, 90, 90, 270, 90, 90, 200])
    assert set_members(picks, sets).tolist() == [0, 1, 0, 1, 0, NO_SET, NO_SET]


def test_beds_and_picks_without_true_dips_join_no_set():
    picks = Picks.join([planes([60], 90, class_name="bedding"), planes([60], 90).changed(true_dip_deg=np.nan)])
    assert set_members(picks, [EAST]).tolist() == [NO_SET, NO_SET]
    assert set_members(picks, []).tolist() == [NO_SET, NO_SET]


@pytest.mark.parametrize("hole", [(2, 0), (40, 270), (90, 120)])
def test_true_spacing_is_the_same_from_any_hole(hole):
    """Planes 0.5 m apart are met every 0.5 m / |n·t| along it."""
    step_m, orientation = 0.5 / abs(pole(60, 90) @ direction(*hole)), straight_hole(*hole)
    picks = planes(np.full(100, 60), 90, (np.arange(100) + 0.5) * step_m, orientation)
    reviewed_m = intervals.union([0, 20 * step_m], [50 * step_m, 60 * step_m])
    (found,) = set_statistics(picks, [EAST], reviewed_m, orientation)
    assert (found.count, found.reviewed_count, found.spacing_m) == pytest.approx((100, 30, 0.5))


def test_spacing_counts_only_reviewed_interpreted_and_oriented_depths():
    depth_m = np.arange(100) + 0.5
    picks = planes(np.full(100, 60), 90, depth_m)
    assert np.isnan(set_statistics(picks, [EAST], intervals.union(), VERTICAL)[0].spacing_m)
    halved = picks.changed(status=np.tile([Status.ACCEPTED, Status.PROPOSED], 50))
    assert set_statistics(halved, [EAST], intervals.union([0, 100]), VERTICAL)[0].spacing_m == pytest.approx(1)
    short = straight_hole(0, 0, bottom_m=30, oriented_to="north")  # and projected on to 40 m
    (found,) = set_statistics(planes(np.full(100, 60), 90, depth_m, short), [EAST], intervals.union([0, 100]), short)
    assert (found.count, found.spacing_m) == pytest.approx((40, 0.5))


@pytest.mark.parametrize("size", [15, 100, 3000])
def test_planted_sets_are_found_among_scatter(size):
    rng, planted = np.random.default_rng(size), [(89, 40), (60, 280), (45, 150)]
    poles = [fisher_poles(*plane, 60, size, rng) for plane in planted]
    picks = from_poles(np.vstack([*poles, even_poles(size // 2, rng)]))
    found = suggest_clusters(picks)
    assert len(found) == 3
    members = set_members(picks, [FractureSet("", "", **vars(cluster)) for cluster in found])
    for index, plane in enumerate(planted):
        off_deg = [pole_angle_deg(pole(*plane), pole(one.dip_deg, one.azimuth_deg)) for one in found]
        assert min(off_deg) < 7
        assert np.mean(members[index * size : (index + 1) * size] == np.argmin(off_deg)) > 0.85


@pytest.mark.parametrize("seed", range(6))
def test_scatter_as_a_hole_samples_it_is_no_set(seed):
    rng = np.random.default_rng(seed)
    poles = even_poles(60 * 2**seed, rng)
    met = poles[rng.random(len(poles)) < np.abs(poles @ direction(60, 200))]
    assert suggest_clusters(from_poles(met, orientation=straight_hole(60, 200))) == []


def test_identical_or_too_few_fractures():
    (found,) = suggest_clusters(planes(np.full(8, 50), 70))
    assert (found.dip_deg, found.azimuth_deg) == pytest.approx((50, 70))
    assert suggest_clusters(planes(np.full(4, 50), 70)) == []
    assert suggest_clusters(planes(np.full(40, 50), 70, class_name="bedding")) == []
