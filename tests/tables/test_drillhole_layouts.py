"""AGS, Dips and Leapfrog: what other readers find in them, and what ours reads back."""

import csv
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from python_ags4 import AGS4

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables import export_files, read_pick_table, read_picks, read_survey
from dipline.formats.tables.collars import read_collars
from dipline.formats.tables.export import write_wells
from dipline.formats.tables.layouts.layout_input import ExportOptions
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import direction, pole, pole_angle_deg
from dipline.geometry.survey import Survey
from dipline.picks import Picks, Status
from dipline.picks.attributes import AttributeList, AttributeValue
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.picks.logged_intervals import LoggedInterval
from dipline.picks.placing import from_traces
from dipline.well_header import WellHeader

TEXTS = [
    'say "when"',
    "a, b",
    '",',
    "Kluft, öffen 北",
    "two\r\nlines",
    "=SUM(A1)",
    "x,|y",
    "a+b",
    "a and b",
    "none",
    '"',
]
VERTICAL = LogGeometry(10.0, 0.01, 301, Hole(0.1), Orientation("north", "true", vertical=True))
OUTPUTS = [
    ("ags4", "out.ags"),
    ("dips", "out.xlsx"),
    ("dips", "out.csv"),
    ("leapfrog", "out.csv"),
    ("leapfrog", "o.xlsx"),
]


def random_well(random, name):
    """A curved hole that may point anywhere, up included, with either kind of image."""
    depth_m = np.append(0, np.cumsum(random.uniform(20, 40, 5)))
    inclination_deg = random.uniform(25, 130) + np.cumsum(random.uniform(-4, 4, 6))
    azimuth_deg = (random.uniform(0, 360) + np.cumsum(random.uniform(-4, 4, 6))) % 360
    survey = Survey(depth_m, inclination_deg, azimuth_deg, north="grid")
    orientation = Orientation(random.choice(["north", "high-side"]), "grid", None, "turned-back", survey)
    geometry = LogGeometry(5.0, 0.01, 9000, Hole(0.1), orientation)
    traces = np.column_stack([random.uniform(5, 90, 12), random.normal(0, 0.08, (12, 2))])
    picks = from_traces(traces, geometry, class_name=random.choice(["bedding", "fault", "Mine"], 12).tolist())
    picks = picks.changed(group=[{"bedding": "bedding"}.get(name, "fracture") for name in picks.class_name])
    collar = random.uniform([1e5, 1e6, -50], [9e5, 9e6, 3000])
    return InterpretedWell(WellHeader(name, "", "", *collar, total_depth_m=250.0), picks.by_depth(), geometry)


def vertical_well(header, depth_m, dip_deg=60.0, azimuth_deg=90.0, **parts):
    angles = {"true_dip_deg": dip_deg, "apparent_dip_deg": dip_deg}
    angles |= {"true_azimuth_deg": azimuth_deg, "apparent_azimuth_deg": azimuth_deg}
    picks = Picks.of(depth_m, class_name="fault", diameter_m=0.1, **angles)
    return InterpretedWell(header, picks, VERTICAL, **parts)


def checked_ags(path):
    """The DATA rows of each group, once the AGS's own checker has found no error."""
    errors = {
        rule: found for rule, found in AGS4.check_file(str(path)).items() if "AGS Format Rule" in rule or "Err" in rule
    }
    assert not errors
    tables, _ = AGS4.AGS4_to_dataframe(str(path))
    return {name: table[table.HEADING == "DATA"].to_dict("records") for name, table in tables.items()}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("layout", "name"), OUTPUTS)
def test_planes_surveys_and_collars_read_back_with_no_question(tmp_path, layout, name, seed):
    random = np.random.default_rng(seed)
    wells = [random_well(random, hole) for hole in ("BH 1", "002", "BH-3")]
    summary = write_wells(wells, tmp_path / name, ExportOptions(layout, ["m", "ft"][seed % 2]))
    picks_path, collar_path, survey_path = (summary.paths * 3)[:3]
    length_m, plane_deg, hole_deg = (0.0051, 0.08, 1.3) if layout == "ags4" else (1e-6, 1e-5, 1e-4)
    collars = read_collars(collar_path)
    for well in wells:
        table = read_pick_table(picks_path, well=well.name)
        read = table.picks
        assert read.depth_m == pytest.approx(well.picks.depth_m, abs=length_m) and table.north == "grid"
        assert pole_angle_deg(pole(*read.angles("true")), pole(*well.picks.angles("true"))).max() < plane_deg
        assert [(pick.class_name, pick.group) for pick in read] == [
            (pick.class_name, pick.group) for pick in well.picks
        ]
        survey, _ = read_survey(survey_path, well=well.name, down_is="negative")
        depth_m = np.linspace(0, 100, 41)
        apart = direction(*survey.at(depth_m)) - direction(*well.geometry.orientation.survey.at(depth_m))
        assert np.degrees(np.linalg.norm(apart, axis=1)).max() < hole_deg and survey.north == "grid"
        for field in ("easting_m", "northing_m", "elevation_m", "total_depth_m"):
            assert getattr(collars[well.name], field) == pytest.approx(getattr(well.header, field), abs=length_m)


def test_ags_holds_what_was_logged(tmp_path):
    header = WellHeader("BH1", "Quarry", "Pit", 1000.0, 2000.0, 50.0, "OSGB", drilled="2026-03-01", total_depth_m=40.0)
    roughness = AttributeList("roughness", (AttributeValue("Ro", "rough"),), "DISC_RGH")
    lists = (roughness, AttributeList("JRC", (), "DISC_JRC"), AttributeList("end", (), "DISC_TERM"))
    well = vertical_well(
        header,
        [10.201, 10.204, 10.254, 10.754],
        azimuth_deg=[359.97, 90, 90, 90],
        attribute_lists=lists,
        sets=(FractureSet("J1", "#000000", 60, 90, 20),),
        intervals=(LoggedInterval("lithology", 10, 12, "Granite"), LoggedInterval("top", 12, 12, "Chalk")),
        reviewed_m=np.array([[10.0, 12.0]]),
        crushed_m=np.array([[11.25, 11.5]]),
    )
    picks = well.picks.with_attribute("roughness", "Ro").with_attribute("JRC", ["8", "8-10", "", ""])
    picks = picks.with_attribute("end", ["D", "", "", ""]).changed(aperture_mm=2.5)
    straight = replace(VERTICAL, orientation=Orientation("high-side", survey=Survey.straight(25, 118)))
    wells = [replace(well, picks=picks), InterpretedWell(WellHeader("BH2"), Picks.of(), straight)]
    write_wells(wells, tmp_path / "out.ags", ExportOptions("ags4"))
    groups = checked_ags(tmp_path / "out.ags")

    def fields(group, names):
        return [" ".join(row[name] or "-" for name in names.split()) for row in groups[group]]

    assert fields("DISC", "DISC_TOP DISC_BASE DISC_NUMB FRAC_SET DISC_DIP DISC_DIR DISC_RGH DISC_JRC DISC_REM") == [
        "10.20 10.20 1 - 60.0 0.0 rough 8 -",
        "10.20 10.20 2 J1 60.0 90.0 rough - JRC: 8-10",
        "10.25 10.25 3 J1 60.0 90.0 rough - -",
        "10.75 10.75 4 J1 60.0 90.0 rough - -",
        "11.25 11.50 5 - - - - - -",
    ]
    assert fields("FRAC", "FRAC_FROM FRAC_IMAX FRAC_IMIN FRAC_FI FRAC_REM") == [
        "10.00 500 3 4.0 Televiewer RQD 95%",
        "11.00 - NI 0.0 Televiewer RQD 75%; 0.25 m crushed",
    ]
    assert fields("LOCA", "LOCA_NATE LOCA_GREF LOCA_GL LOCA_FDEP") == ["1000.00 OSGB 50.00 40.00", "- - - -"]
    assert fields("HORN", "HORN_TOP HORN_BASE HORN_ORNT HORN_INCL") == ["0.00 40.00 0 90", "0.00 13.00 118 65"]
    assert fields("GEOL", "GEOL_DESC") + fields("DREM", "DREM_REM") == ["Granite", "Top of Chalk"]
    read = read_pick_table(tmp_path / "out.ags", attribute_lists=lists).picks
    assert read[0].attributes == (("JRC", "8"), ("end", "D"), ("roughness", "rough"))


def hostile_wells():
    wells = []
    for text in TEXTS:
        header = WellHeader(text, text, text, grid=text, datum=text, drilled=text, contractor=text)
        logged = (LoggedInterval("lithology", 10, 11, text), LoggedInterval("lithology", 10.001, 11, text))
        lists = (AttributeList(text, (AttributeValue("a", text),), "DISC_INFM"),)
        sets = (FractureSet(text, "#000000", 60, 90, 20),)
        well = vertical_well(header, [10.5, 10.6], intervals=logged, attribute_lists=lists, sets=sets)
        picks = well.picks.changed(class_name=text, note=text, status=[Status.PROPOSED, Status.MANUAL])
        wells.append(replace(well, picks=picks.with_attribute(text, ["a", text])))
    return wells


def test_any_text_and_an_empty_header_pass_the_ags_check(tmp_path):
    summary = write_wells(hostile_wells(), tmp_path / "out.ags", ExportOptions("ags4"))
    groups = checked_ags(tmp_path / "out.ags")
    assert len(groups["LOCA"]) == len(TEXTS) and "respelled" in repr(summary)
    assert not any(cell.startswith("=") for rows in groups.values() for row in rows for cell in row.values())
    for text in ("a, b", "=SUM(A1)", "a+b", "none"):
        read = read_picks(tmp_path / "out.ags", well=text)
        assert [(pick.class_name, pick.note, pick.status) for pick in read] == [
            (text, text, Status.PROPOSED),
            (text, text, Status.MANUAL),
        ]
    assert groups["DISC"][1]["DISC_REM"] == 'say "when"'
    write_wells([vertical_well(WellHeader(), [])], tmp_path / "out.ags", ExportOptions("ags4"))
    assert checked_ags(tmp_path / "out.ags")["LOCA"][0]["LOCA_ID"] == "out"


@pytest.mark.parametrize(("layout", "name"), [*OUTPUTS[1:], ("dipline", "out.xlsx"), ("dipline", "out.csv")])
def test_text_stays_text_in_tables(tmp_path, layout, name):
    wells = hostile_wells()
    for path in write_wells(wells, tmp_path / name, ExportOptions(layout)).paths:
        if path.suffix == ".xlsx":
            assert all(cell.data_type != "f" for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row)
        else:
            assert not any(cell.startswith("=") for row in rows_of(path) for cell in (*row, *row.values()))
    for well in (well for well in wells if "\n" not in well.name):
        read = read_picks(tmp_path / name, well=well.name)
        for column in ("class_name", "note", "attributes", "status"):
            assert getattr(read, column).tolist() == getattr(well.picks, column).tolist()


def test_our_table_gives_sets_angles_and_positions(tmp_path):
    geometry = replace(VERTICAL, orientation=Orientation("high-side", survey=Survey.straight(30, 90, "grid")))
    picks = from_traces(np.array([[12.0, 0.05, 0.0]]), geometry, class_name="fault")  # 45° to the hole, deepest on top
    parts = {"sets": (FractureSet("J1", "#000000", 15, 90, 10),), "zones": (DipZone(10, 13, 5, 90),)}
    well = InterpretedWell(WellHeader("A", "", "", 100.0, 200.0, 50.0), picks, geometry, **parts)
    write_wells([well], tmp_path / "out.csv", ExportOptions(beta_from="bottom"))
    (row,) = rows_of(tmp_path / "out.csv")
    assert (row["well"], row["set"], row["beta_from"]) == ("A", "J1", "bottom")
    names = [
        "alpha_deg",
        "beta_deg",
        "removed_dip_deg",
        "removed_azimuth_deg",
        "easting_m",
        "northing_m",
        "elevation_m",
    ]
    assert [float(row[name]) for name in names] == pytest.approx([45, 180, 10, 90, 106, 200, 50 - 6 * 3**0.5])
    from_core = read_picks(tmp_path / "out.csv", columns={"alpha": "alpha_deg", "beta": "beta_deg"}, beta_from="top")
    assert (from_core[0].apparent_dip_deg, from_core[0].apparent_azimuth_deg) == pytest.approx((45, 0))


def test_a_dense_survey_is_thinned_and_one_that_starts_deep_is_said_to(tmp_path):
    depth_m = np.linspace(100, 110, 1001)
    survey = Survey(depth_m, depth_m - 95, np.zeros(1001), north="grid")
    geometry = replace(VERTICAL, top_m=100.0, orientation=Orientation("north", "true", None, "turned-back", survey))
    well = InterpretedWell(WellHeader("A"), from_traces(np.array([[101.0, 0, 0]]), geometry), geometry)
    said = repr(write_wells([well], tmp_path / "a.csv", ExportOptions("leapfrog")))
    assert read_survey(tmp_path / "a-survey.csv")[0].depth_m == pytest.approx(np.linspace(100, 110, 21), abs=0.011)
    assert "does not reach up to the collar" in said and "from grid north, and the dips from true north" in said


def test_a_missing_collar_is_left_empty_and_said(tmp_path):
    summary = write_wells([vertical_well(WellHeader("A"), [11.0])], tmp_path / "a.csv", ExportOptions("leapfrog"))
    assert rows_of(tmp_path / "a-collar.csv") == [
        {"holeid": "A", "x": "", "y": "", "z": "", "maxdepth": "13.000000", "length_unit": "m"}
    ]
    assert [(row["depth"], row["dip"]) for row in rows_of(tmp_path / "a-survey.csv")] == [
        ("0.000000", "90.000000"),
        ("13.000000", "90.000000"),
    ]
    assert "The collar is not fully known" in repr(summary)


@pytest.mark.parametrize(
    ("oriented_to", "azimuth_deg", "north"), [("north", 110, "true"), ("high-side", 100, "magnetic")]
)
def test_the_survey_counts_from_the_north_of_the_dips(tmp_path, oriented_to, azimuth_deg, north):
    orientation = Orientation(oriented_to, "magnetic", 10.0, "turned-back", Survey.straight(30, 100, "magnetic"))
    geometry = replace(VERTICAL, orientation=orientation)
    well = InterpretedWell(WellHeader("A"), from_traces(np.array([[12.0, 0, 0]]), geometry), geometry)
    write_wells([well], tmp_path / "a.csv", ExportOptions("leapfrog"))
    (pick,), (station, _) = rows_of(tmp_path / "a.csv"), rows_of(tmp_path / "a-survey.csv")
    # A plane square to the hole dips back against it.
    assert [float(station["azimuth"]), float(pick["azimuth"])] == pytest.approx([azimuth_deg, azimuth_deg + 180])
    assert station["north_reference"] == pick["north_reference"] == north


@pytest.mark.parametrize(("layout", "name"), OUTPUTS)
def test_an_export_replaces_only_its_own_earlier_files(tmp_path, layout, name):
    wells = hostile_wells()[:2]
    paths = write_wells(wells, tmp_path / name, ExportOptions(layout)).paths
    assert write_wells(wells, tmp_path / name, ExportOptions(layout)).paths == paths
    with pytest.raises(MissingInformationError):
        write_wells(wells, tmp_path / name, ExportOptions(layout, source="predictions"))
    paths[-1].write_text("holeid,depth,azimuth,dip\nA,0,0,-90\n")
    before = [path.read_bytes() for path in paths]
    with pytest.raises(MissingInformationError, match=paths[-1].name):
        write_wells(wells[:1], tmp_path / name, ExportOptions(layout))
    with pytest.raises(DiplineError, match="one of the inputs"):
        write_wells(wells[:1], tmp_path / name, ExportOptions(layout), [paths[-1]], overwrite=True)
    assert [path.read_bytes() for path in paths] == before


def test_a_failure_in_the_last_file_leaves_none(tmp_path, monkeypatch):
    save_csv = export_files.save_csv

    def save_until_full(path, sheet, *others, **keywords):
        if sheet.title == "Survey":
            raise OSError("No space left on device")
        save_csv(path, sheet, *others, **keywords)

    monkeypatch.setattr(export_files, "save_csv", save_until_full)
    (tmp_path / "out").mkdir()
    with pytest.raises(DiplineError, match=r"a-survey\.csv: No space"):
        write_wells([vertical_well(WellHeader("A"), [11.0])], tmp_path / "out" / "a.csv", ExportOptions("leapfrog"))
    assert not list((tmp_path / "out").iterdir())


def test_another_programs_ags_is_read(tmp_path):
    (tmp_path / "theirs.ags").write_text(
        '"GROUP","ABBR"\n"HEADING","ABBR_HDNG","ABBR_CODE","ABBR_DESC"\n"DATA","DISC_TYPE","JT","Joint"\n\n'
        '"GROUP","SAMP"\n"DATA","ragged"\n\n'
        '"GROUP","DISC"\n"HEADING","LOCA_ID","DISC_TOP","DISC_BASE","DISC_TYPE","DISC_DIP","DISC_DIR"\n'
        '"UNIT","","m","m","","deg","deg"\n"DATA","B1","3.20","","JT","45","120"\n"DATA","B1","4.00","4.20","JT","8",""\n'
    )
    table = read_pick_table(tmp_path / "theirs.ags")
    (pick,) = table.picks
    assert (pick.depth_m, pick.true_dip_deg, pick.true_azimuth_deg, pick.group) == (3.2, 45, 120, "fracture")
    assert "Skipped 1 row with no dip or no azimuth (line 12)." in table.notes
