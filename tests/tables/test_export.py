import csv
from dataclasses import replace

import lasio
import numpy as np
import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dipline.errors import DiplineError
from dipline.formats.tables import LAYOUTS, read_picks, write_picks
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.picks import Picks, Status
from dipline.picks.placing import from_traces

LOG_LAYOUTS = ("dipline", "techlog", "wellcad", "geolog", "las")
SURVEY = Survey(np.array([0.0, 2000]), np.array([20.0, 60]), np.array([350.0, 30]))
GEOMETRY = LogGeometry(
    1000, 0.005, 9000, Hole(0.2, 0.01), Orientation("north", "magnetic", -3.5, "projected", SURVEY), 12
)


@pytest.fixture
def picks():
    rng = np.random.default_rng(0)
    return from_traces(
        np.column_stack([rng.uniform(1000, 1040, 6), rng.normal(0, 0.1, (6, 2))]),
        GEOMETRY,
        class_name=["bedding", "conductive fracture", "", "=SUM(A1)", "Kluft, öffen", "None"],
        arcs=[(), ((99.0, 309.0),), ((350.0, 20.0), (100.0, 200.5)), (), (), ((10.0, 0.0),)],
        status=list(Status),
        confidence=rng.random(6),
        aperture_mm=[np.nan, 0.25, 0, 1, 2, 3],
        quality=rng.random(6),
        note=["", "two\nlines", "@x", "-", "", "# 5"],
    )


def assert_same(read, written, names):
    for name in names:
        ours, expected = getattr(read, name), getattr(written.by_depth(), name)
        assert ours.tolist() == (
            expected.tolist() if ours.dtype == object else pytest.approx(expected, abs=1e-6, nan_ok=True)
        ), name


@pytest.mark.parametrize("name", ["picks.csv", "picks.xlsx"])
def test_our_layout_keeps_everything(tmp_path, picks, name):
    unstated = Picks.of([5.0], unstated_dip_deg=10.0, unstated_azimuth_deg=20.0, class_name="induced", flag="a flag")
    picks = Picks.join([picks, unstated, picks[:1].changed(depth_m=7.0, class_name="Mine", group="fracture")])
    widths = {
        "aperture_source": "measured",
        "electrical_aperture_mm": 0.012,
        "electrical_basis": "Rm=0.1 ohm.m; b=0.86",
    }
    picks = Picks.join([picks, picks[:1].changed(depth_m=8.0, **widths)])
    # Lists may have any name, also that of a column, and codes that look blank or like a formula.
    for list_name in ("infill", "note", "Dip", "Hole", "=Type", "Spacing (m)", "x (attribute)"):
        picks = picks.with_attribute(list_name, ["none", "", "-", "=1+1", "1,5", "", "BH1", "BH2", "ö"])
    write_picks(picks, tmp_path / name, GEOMETRY)
    assert_same(read_picks(tmp_path / name), picks, vars(picks).keys() - {"id"})


def test_our_layout_has_one_header_row_and_records_the_orientation(tmp_path, picks):
    write_picks(picks.changed(confidence=np.nan), tmp_path / "picks.csv", GEOMETRY)
    with (tmp_path / "picks.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    fixed = "depth_m apparent_dip_deg apparent_azimuth_deg true_dip_deg true_azimuth_deg class confidence status"
    assert list(rows[0])[:8] == fixed.split() and len(rows) == 6
    assert [rows[0][name] for name in ("confidence", "oriented_to", "north", "north_rule")] == [
        "",
        "north",
        "magnetic",
        "projected",
    ]
    assert (float(rows[0]["declination_deg"]), float(rows[0]["azimuth_offset_deg"])) == (-3.5, 12)


@pytest.mark.parametrize("workbook", [False, True])
@pytest.mark.parametrize("unit", ["m", "ft"])
@pytest.mark.parametrize("layout", LOG_LAYOUTS)
def test_every_layout_reads_back(tmp_path, picks, layout, unit, workbook):
    path = tmp_path / f"picks{'.xlsx' if workbook else LAYOUTS[layout].suffixes[0]}"
    names = ["depth_m", "true_dip_deg", "true_azimuth_deg", "class_name", "arcs", "status", "aperture_mm"]
    names += [] if layout == "wellcad" else ["apparent_dip_deg", "apparent_azimuth_deg", "quality"]
    names += [] if layout == "las" else ["note"]
    for written in (picks, picks[:0]):
        write_picks(written, path, GEOMETRY, layout=layout, depth_unit=unit, well="A-1", overwrite=True)
        if path.suffix == ".las":
            written = written.changed(class_name=[name.replace("ö", "o") for name in written.class_name])
        assert_same(read_picks(path, angles="true"), written, names)


def test_lasio_reads_our_las(tmp_path, picks):
    write_picks(picks, tmp_path / "picks.las", GEOMETRY, layout="las", depth_unit="ft", well="48/19a")
    las, picks = lasio.read(tmp_path / "picks.las", encoding="utf-8"), picks.by_depth()
    assert las.well.WELL.value == "48/19a" and las.depth_m == pytest.approx(picks.depth_m)
    assert las["DPTR"] == pytest.approx(picks.true_dip_deg, abs=1e-5) and "conductive fracture" in las["DIPT"]


@pytest.mark.parametrize("layout", ["techlog", "wellcad", "geolog", "las"])
def test_a_layout_that_needs_true_dips_is_refused_without_them(tmp_path, layout):
    unoriented = replace(GEOMETRY, orientation=Orientation("north"))
    for geometry, cause in [(unoriented, "Give a survey"), (GEOMETRY, "beyond the survey")]:
        with pytest.raises(DiplineError, match=cause):
            write_picks(
                from_traces(np.array([[2500, 0.1, 0]]), geometry), tmp_path / "out.csv", geometry, layout=layout
            )
    assert not list(tmp_path.glob("*"))


@given(st.text("=+-@'\"#,;\t\n 0a.é~", max_size=8).map(str.strip))
@example('=HYPERLINK("x")')
@example("'=1")
@example('a\n# "b"')
@example("-999.25")
@example("a;b\n" * 9 + "c")
def test_text_stays_text_and_reads_back(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "text.csv"
    write_picks(Picks.of([1.0], apparent_dip_deg=2.0, apparent_azimuth_deg=3.0, class_name=text, note=text), path)
    with path.open(encoding="utf-8", newline="") as stream:
        assert not any(cell.startswith(tuple("=+-@\t")) for row in csv.reader(stream) for cell in row)
    read = read_picks(path)
    assert (read.class_name[0], read.note[0]) == (text, text)


def test_a_workbook_holds_numbers_and_no_formulas(tmp_path, picks):
    write_picks(picks, tmp_path / "picks.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "picks.xlsx").active
    assert sheet["A2"].data_type == "n" and all(cell.data_type != "f" for row in sheet for cell in row)
    assert "=SUM(A1)" in [cell.value for cell in sheet["F"]]


def test_a_folder_that_is_missing_gets_a_plain_message(tmp_path, picks):
    for name in ("picks.csv", "picks.xlsx"):
        with pytest.raises(DiplineError, match="Cannot write"):
            write_picks(picks, tmp_path / "missing" / name)


@pytest.mark.parametrize("unit", ["m", "ft"])
@pytest.mark.parametrize("layout", LOG_LAYOUTS)
def test_every_layout_gives_tvd_where_it_is_known(tmp_path, layout, unit):
    def written(surveyed_from_m):
        survey = Survey(np.array([surveyed_from_m, 2000]), np.full(2, 60.0), np.zeros(2))
        geometry = replace(GEOMETRY, orientation=Orientation("high-side", survey=survey))
        path, picks = tmp_path / "picks.xlsx", from_traces(np.array([[1010, 0.1, 0]]), geometry)
        write_picks(picks, path, geometry, layout=layout, depth_unit=unit)
        names, *_, values = openpyxl.load_workbook(path).active.values
        return dict(zip(names, values, strict=False))

    name = {"dipline": f"tvd_{unit}", "geolog": "TVD_PLANE"}.get(layout, "TVD")
    assert written(0.0)[name] == pytest.approx(505 / {"m": 1, "ft": 0.3048}[unit])
    assert written(900.0).get(name) is None


def test_our_layout_keeps_its_fixed_names_for_a_log_in_feet(tmp_path, picks):
    write_picks(picks[:1].changed(depth_m=304.8), tmp_path / "picks.csv", GEOMETRY, depth_unit="ft")
    with (tmp_path / "picks.csv").open(encoding="utf-8", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert (float(row["depth_m"]), float(row["depth_ft"])) == (304.8, 1000) and row["tvd_m"]
