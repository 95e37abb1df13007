"""Sets across a campaign's holes, from its projects."""

from dataclasses import replace

import numpy as np
import pytest
from session.making import project_with
from structure.networks import Family, angle_between_deg, drill, network

import dipline
from dipline.campaign.shared import SharedSettings
from dipline.campaign.shared_file import read_shared, write_shared
from dipline.project import create_project
from dipline.structure.pooled.norths import NorthChoice

JOINTS = Family(62, 290, 60, 0.5)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two holes through one set. The second is logged from a magnetic north that lies 14° east of true north."""
    folder, rock = tmp_path_factory.mktemp("site"), network([JOINTS], 200, np.random.default_rng(0))
    for name, hole, north, east_deg in (("A", (5, 0), "true", 0), ("B", (45, 110), "magnetic", 14)):
        well = drill(rock, name, *hole, 150)
        picks, orientation = well.picks, well.geometry.orientation
        dip_deg, azimuth_deg = orientation.to_apparent(picks.depth_m, *picks.angles("true"))
        picks = picks.changed(apparent_dip_deg=dip_deg, apparent_azimuth_deg=azimuth_deg, diameter_m=0.1)
        orientation = replace(orientation, survey=orientation.survey.turned(-east_deg, north))
        project = project_with(replace(well.geometry, orientation=orientation), picks, name, reviewed_m=[0, 150])
        create_project(folder / f"{name}.dipline", project)
    return folder


def test_a_hole_with_another_north_is_left_out_with_a_warning_or_turned(folder):
    with pytest.warns(UserWarning, match="Left out, azimuths from magnetic north: B"):
        assert [each.well for each in dipline.pooled_sets(folder).by_hole] == ["A"]
    with pytest.warns(UserWarning, match=r"Turned by \+14°"):
        found = dipline.pooled_sets(folder, turns_deg={"magnetic": 14})
    assert (found.north, len(found.by_hole)) == ("true", 2)
    for one in (*found.sets, *found.by_hole):
        assert angle_between_deg(one, JOINTS) < 2.5
        assert one.spacing_m == pytest.approx(JOINTS.spacing_m, rel=0.2)


def test_the_campaigns_own_sets_and_norths_are_kept_and_used(folder, tmp_path):
    shared = SharedSettings(
        sets=(JOINTS.as_set("Joints"),), north=NorthChoice("magnetic", {"true": -14.0, "grid": 0.0})
    )
    write_shared(tmp_path, shared)
    assert read_shared(tmp_path) == shared
    (tmp_path / "A.dipline").write_bytes((folder / "A.dipline").read_bytes())
    with pytest.warns(UserWarning, match="Turned by -14°"):
        (found,) = dipline.pooled_sets(tmp_path).sets
    assert found.fracture_set.name == "Joints"
    assert found.azimuth_deg == pytest.approx(JOINTS.azimuth_deg - 14, abs=2.5)


@pytest.mark.parametrize(
    "wrong", [{"wells": ["C"]}, {"wells": "A"}, {"classes": ["fault"]}, {"north": "up"}, {"turns_deg": {"mag": 1}}]
)
def test_an_unknown_name_is_refused(folder, wrong):
    with pytest.raises(dipline.DiplineError, match="must be"):
        dipline.pooled_sets(folder, **wrong)
