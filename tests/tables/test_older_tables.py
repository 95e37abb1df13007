"""Tables that Dipline 0.2.0 wrote, and numbers with spaces in them."""

import pytest

from dipline.formats.delimited import looks_numeric
from dipline.formats.tables import read_pick_table


@pytest.mark.parametrize(
    ("record", "north"),
    [
        ("north,magnetic,12.000000", "true"),
        ("north,true,", None),
        ("north,grid,", "grid"),
        ("high-side,magnetic,12.000000", None),
    ],
)
def test_the_north_of_true_azimuths_follows_from_the_recorded_geometry(tmp_path, record, north):
    names = "depth_m,true_dip_deg,true_azimuth_deg,oriented_to,north,declination_deg,image_sense"
    (tmp_path / "old.csv").write_text(f"{names}\n10.000000,30.000000,7.000000,{record},clockwise\n")
    table = read_pick_table(tmp_path / "old.csv")
    assert (table.north, table.picks[0].true_azimuth_deg) == (north, 7)
    assert not any("magnetic" in note for note in table.notes)


def test_spaces_may_mark_thousands():
    assert all(map(looks_numeric, ["1 250,00", "-12\u00a0500", "1\u202f250.5 m"]))
    assert not any(map(looks_numeric, ["1 25", "10.5 120", "1 250 30"]))
