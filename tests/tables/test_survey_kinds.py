"""Surveys as contractors and mining programs write them, and the checks that they must pass."""

import numpy as np
import openpyxl
import pytest

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables import read_picks, read_survey

# A straight hole, 30° from the vertical toward 120°: each 100 m is 86.6 down, 25 south and 43.3 east.
STRAIGHT = [[0, 30, 120], [100, 30, 120], [200, 30, 120]]
WRITTEN_OTHERWISE = {
    "Surpac": "hole_id,depth (m),dip,azimuth\nD1,0,-60,120\nD1,100,-60,120\nD1,200,-60,120\n",
    "Vulcan": "HOLEID,DEPTH_M,BEARING,INCLINATION\nD1,0,120,-60\nD1,100,120,-60\nD1,200,120,-60\n",
    "Micromine": "HOLE;SDEPTH (m);AZIM;INCL\nD1;0;120,0;-60,0\nD1;100;120,0;-60,0\nD1;200;120,0;-60,0\n",
    "positive dip with TVD": "At (m),Brg,Dip,TVD\n0,120,60,0\n100,120,60,86.6\n200,120,60,173.2\n",
    "dip and inclination": "Depth (m),Dip,Inclination,Azimuth\n0,60,30,120\n100,60,30,120\n200,60,30,120\n",
    "empty inclinations": "Depth (m),Dip,Inclination,Azimuth\n0,-60,,120\n100,-60,,120\n200,-60,,120\n",
    "NLOG": "AH_DEPTH (m);DEV_ANGLE;AZIMUTH;TV_DEPTH;X_OFFSET;Y_OFFSET\n"
    "0;30;120;0;0;0\n100;30;120;86.6;43.3;-25\n200;30;120;173.2;86.6;-50\n",
    "negative TVD": "MD (m),Inc,Azi,TVD\n0,30,120,0\n100,30,120,-86.6\n200,30,120,-173.2\n",
    "TVD never worked out": "MD (m),Inc,Azi,TVD\n0,30,120,0\n100,30,120,0\n200,30,120,0\n",
    "collar on every row": "Hole,East,North,RL,Depth (m),Dip,Azi\n"
    + "".join(f"D1,5000,9000,310,{depth},-60,120\n" for depth in (0, 100, 200)),
    "hole on its first row": "Hole,Depth (m),Dip,Azi\nD1,0,-60,120\n,100,-60,120\n,200,-60,120\n",
    "unit in a title": "Depth units: metres\nMD,Inc,Azi\n0,30,120\n100,30,120\n200,30,120\n",
    "wrapped names": '"Measured\nDepth (m)","Incl.\n(deg)","Azim.\n(deg)"\n0,30,120\n100,30,120\n200,30,120\n',
    "names on two rows": "Measured,Hole,Hole\nDepth,Inc,Azimuth\n(m),(°),(°)\n0,30,120\n100,30,120\n200,30,120\n",
    "labels above, a total below": "Details,Values,,\nHoleID,Depth (m),Dip,Azi\n"
    "D1,0,-60,120\nD1,100,-60,120\nD1,200,-60,120\nTotal,300,-180,360\n",
    "comments first": "Comments,MD (m),Incl (°),Azim (°)\nTie-In,0,30,120\n,100,30,120\nTD,200,30,120\n"
    "Survey Type:,Def Survey,,\nSurvey Error Model:,ISCWSA Rev 0,,\n",
    "copied from a terminal": "\x1b[1m MD (m)  Inc  Azi    TVD\x1b[0m\n"
    "      0   30  120    0.0\n    100   30  120   86.6\n    200   30  120  173.2\n",
    "Compass": """Company: Demo Oil        Local Co-ordinate Reference: Well A-1
Well: A-1                TVD Reference: KB @ 31.0m
Vertical Section:  Depth From (TVD)  +N/-S   +E/-W   Direction
                       (m)            (m)     (m)      (°)
                      0.00           0.00    0.00    120.00

 Measured                        Vertical                     Dogleg
  Depth   Inclination  Azimuth    Depth     +N/-S    +E/-W     Rate
   (m)        (°)        (°)       (m)       (m)      (m)    (°/30m)
    0.00     30.00     120.00      0.00      0.00     0.00     0.00
  100.00     30.00     120.00     86.60    -25.00    43.30     0.00
  9 5/8" casing
Page 2 of 2
 Measured                        Vertical                     Dogleg
  Depth   Inclination  Azimuth    Depth     +N/-S    +E/-W     Rate
   (m)        (°)        (°)       (m)       (m)      (m)    (°/30m)
  200.00     30.00     120.00    173.21    -50.00    86.60     0.00
End of the report for this well
""",
    "Petrel": """# WELL TRACE FROM PETREL
# WELL NAME:              A-1
# WELL HEAD X-COORDINATE: 500000.00000000 (m)
# WELL DATUM (KB, Kelly bushing, from MSL): 31.00000000 (m)
# MD AND TVD ARE REFERENCED (=0) AT WELL DATUM AND INCREASE DOWNWARDS
# DX DY ARE GIVEN IN GRID NORTH IN m-UNITS
# DEPTH (Z, tvd_z) GIVEN IN m-UNITS
#=================================================================
  MD      X         Y         Z      TVD    DX    DY   AZIM  INCL  DLS
#=================================================================
 0.0  500000.0  6000000.0   31.0    0.0   0.0   0.0  120.0  30.0  0.0
100.0 500043.3  5999975.0  -55.6   86.6  43.3 -25.0  120.0  30.0  0.0
200.0 500086.6  5999950.0 -142.2  173.2  86.6 -50.0  120.0  30.0  0.0
""",
    "offsets with letters": """   MD     Inc     Azi     N/S       E/W
   (m)   (deg)   (deg)    (m)       (m)
    0.0  30.00  120.00   0.00 N    0.00 E
  100.0  30.00  120.00  25.00 S   43.30 E
  200.0  30.00  120.00  50.00 S   86.60 E
""",
}


def stations(survey):
    return np.column_stack([survey.depth_m, survey.inclination_deg, survey.azimuth_deg]).tolist()


def question(path, **keywords):
    with pytest.raises(MissingInformationError) as asked:
        read_survey(path, **keywords)
    return asked.value


@pytest.mark.parametrize("form", WRITTEN_OTHERWISE)
def test_one_hole_written_in_many_ways(saved, form):
    assert stations(read_survey(saved(WRITTEN_OTHERWISE[form]))[0]) == STRAIGHT


@pytest.mark.parametrize(
    ("head", "north", "azimuth_deg"),
    [
        ("MD (m),Inc,Azimuth,x", None, 10),
        ("MD (m),Inc,Magnetic azimuth,x", "magnetic", 10),
        ("MD (m),Inc,Azimuth (grid),Azimuth (true)", "true", 20),
        ("MD (m),Inc,Azi_Mag,Azi_MGA94", "grid", 20),
        ("MD (m),Inc,Azimuth,True Azimuth", "true", 20),
        ("North Reference:,Grid\nMD (m),Inc,Azimuth,x", "grid", 10),
        ("# AZIMUTH REFERENCE TRUE NORTH\nMD (m),Inc,Azimuth,x", "true", 10),
    ],
)
def test_north_is_what_the_table_says(saved, head, north, azimuth_deg):
    survey, _ = read_survey(saved(f"{head}\n0,30,10,20\n"))
    assert (survey.north, survey.azimuth_deg[0]) == (north, azimuth_deg)


@pytest.mark.parametrize(
    ("dips", "down_is", "inclinations_deg"),
    [((60, 58), "positive", [30, 32]), ((60, 58), "negative", [150, 148]), ((2, -1), "negative", [92, 89])],
)
def test_a_dip_whose_sign_does_not_settle_it_is_a_question(saved, dips, down_is, inclinations_deg):
    path = saved(f"Depth (m),Dip,Azimuth\n0,{dips[0]},10\n50,{dips[1]},10\n")
    assert "down_is" in question(path).options
    assert read_survey(path, down_is=down_is)[0].inclination_deg.tolist() == inclinations_deg


def test_a_negative_hole_among_positive_ones_is_a_question(saved):
    path = saved("BHID,At (m),Brg,Dip\nA,0,1,60\nB,0,1,70\nUP,0,1,-20\n")
    assert "down_is" in question(path, well="UP").options


def test_down_is_gives_way_to_an_inclination_that_its_tvd_confirms(saved):
    path = saved("MD (m),Inc,Azi,TVD\n0,30,120,0\n100,30,120,86.6\n200,30,120,173.2\n")
    assert stations(read_survey(path, down_is="positive")[0]) == STRAIGHT


@pytest.mark.parametrize(
    "text",
    [
        "MD (m),Inc,Azi,TVD\n0,60,120,0\n100,60,120,86.6\n200,60,120,173.2\n",
        "MD (m),Inc,Azi,Elevation\n0,60,120,300\n100,60,120,213.4\n200,60,120,126.8\n",
        "MD (m),Inc,Azi,NS,EW\n0,60,120,0,0\n100,60,120,-25,43.3\n200,60,120,-50,86.6\n",
    ],
)
def test_an_inclination_that_counts_from_the_horizontal_is_caught(saved, text):
    path = saved(text)
    assert "down_is='positive'" in str(question(path))
    assert stations(read_survey(path, down_is="positive")[0]) == STRAIGHT


@pytest.mark.parametrize(
    "text",
    [
        "MD (m),Inc,Azi,TVD\n0,30,120,0\n100,30,120,20\n200,30,120,40\n",
        "MD (m),Inc,Azi,NS,EW\n0,30,120,0,0\n100,30,120,25,-43.3\n200,30,120,50,-86.6\n",
        "MD (m),Azi,Inc\n0,30,200\n100,30,200\n",
        "MD (m),Inc,Azi\n0,30,120\n10,30,300\n20,30,120\n",
        "Name,MD (m),Inc,Azi\nA-1,0,5,10\nA-1,50,5,10\nA-2,10,6,20\nA-2,60,6,20\n",
    ],
)
def test_a_conflict_is_a_question_that_its_first_answer_settles(saved, text):
    path = saved(text)
    keywords = next(iter(question(path).answers.values()))
    if "well" in keywords.get("columns", {}):
        keywords = {**keywords, "well": "A-1"}
    read_survey(path, **keywords)


def test_true_surveys_pass_every_check(saved):
    """Random wells, with TVD and offsets from summing short straight steps."""
    rng = np.random.default_rng(0)
    for _ in range(30):
        depth_m = np.arange(0, 3001.0)
        knots_m = np.linspace(0, 3000, 7)
        inclination_deg = np.interp(depth_m, knots_m, np.abs(rng.normal(8, 20, 7).cumsum()).clip(0, 110))
        azimuth_deg = np.interp(depth_m, knots_m, rng.uniform(0, 360) + rng.normal(0, 40, 7).cumsum()) % 360
        across, azimuth = np.sin(np.radians(inclination_deg)), np.radians(azimuth_deg)
        steps_m = [np.cos(np.radians(inclination_deg)), across * np.cos(azimuth), across * np.sin(azimuth)]
        rows = np.column_stack([depth_m, inclination_deg, azimuth_deg, *np.cumsum(steps_m, 1)])[:: rng.integers(10, 99)]
        lines = [",".join(f"{value:.2f}" for value in row) for row in rows]
        survey, _ = read_survey(saved("\n".join(["MD (m),Inc,Azi,TVD,NS,EW", *lines])))
        assert survey.inclination_deg == pytest.approx(rows[:, 1], abs=0.006)
        from_points, _ = read_survey(saved("\n".join(["MD (m),a,b,TVD,NS,EW", *lines])))
        assert from_points.at(rows[1:-1, 0])[0] == pytest.approx(rows[1:-1, 1], abs=2)


def test_coordinates_in_another_unit_are_refused(saved):
    with pytest.raises(DiplineError, match="do not fit its depths"):
        read_survey(saved("MD (ft),X,Y,TVD\n0,0,0,0\n100,15.2,0,86.6\n"))


def test_a_sheet_for_each_hole(tmp_path):
    book = openpyxl.Workbook()
    for hole, dip in {"DD-01": -60, "DD-02": -70}.items():
        sheet = book.create_sheet(hole)
        for row in [["Depth (m)", "Dip", "Azimuth"], [0, dip, 120]]:
            sheet.append(row)
    book.save(tmp_path / "surveys.xlsx")
    assert question(tmp_path / "surveys.xlsx").options == ("well",)
    assert stations(read_survey(tmp_path / "surveys.xlsx", well="dd02")[0]) == [[0, 20, 120]]


def test_a_workbook_of_collars_surveys_and_structures(tmp_path):
    book = openpyxl.Workbook()
    for title, dip in {"Collar": -50, "Survey": -60, "Structure": 35}.items():
        sheet = book.create_sheet(title)
        for row in [["HoleID", "Depth (m)", "Dip", "Azimuth"], ["D1", 10, dip, 120], ["D2", 10, dip, 5]]:
            sheet.append(row)
    book.save(tmp_path / "drilling.xlsx")
    assert stations(read_survey(tmp_path / "drilling.xlsx", well="D1")[0]) == [[10, 30, 120]]
    assert read_picks(tmp_path / "drilling.xlsx", well="D1").unstated_dip_deg.tolist() == [35]


def test_a_title_that_counts_inclination_from_the_horizontal_raises_the_question(saved):
    path = saved("Inclination is measured from the horizontal\nMD (m),Inclination,Azi\n0,60,120\n100,60,120\n")
    with pytest.raises(MissingInformationError, match="down_is"):
        read_survey(path)
    assert read_survey(path, down_is="positive")[0].inclination_deg.tolist() == [30, 30]
    assert read_survey(path, columns={"inclination": "Inclination"})[0].inclination_deg.tolist() == [60, 60]


def test_angles_in_gon_are_converted(saved):
    survey, _ = read_survey(saved("MD (m),Inc (gon),Azi (gon)\n0,50,100\n100,50,399\n"), max_dogleg_deg=90)
    assert survey.inclination_deg == pytest.approx([45, 45])
    assert survey.azimuth_deg == pytest.approx([90, 359.1])


def test_two_unnamed_holes_are_not_woven_into_one(saved):
    first = "MD (m),Inc,Azi\n0,30,120\n30,30,120\n60,30,120\n90,30,120\n"
    path = saved(first + "5,35,128\n35,35,128\n65,35,128\n")
    with pytest.raises(MissingInformationError, match="line 6: the depths start again"):
        read_survey(path)
    assert len(read_survey(path, columns={"well": ""})[0].depth_m) == 7
    repeat_run = saved(first + "5,30.4,120\n35,30.2,121\n65,30,119\n", "repeat.csv")
    assert len(read_survey(repeat_run)[0].depth_m) == 7


@pytest.mark.parametrize(
    "text",
    [
        "Hole ID,Depth (m),Inclination,Azimuth\nD1,0,60,120\nD1,100,58,120\n",
        "Depth (m),Incl,Azimuth\n12,60,120\n100,58,120\n",
    ],
)
def test_an_inclination_that_starts_steep_at_the_collar_is_a_question(saved, text):
    path = saved(text)
    with pytest.raises(MissingInformationError, match="from the vertical or from the horizontal") as asked:
        read_survey(path)
    read = [read_survey(path, **answer)[0] for answer in asked.value.answers.values()]
    assert [survey.inclination_deg.tolist() for survey in read] == [[30, 32], [60, 58]]


@pytest.mark.parametrize(
    "text",
    [
        "MD (m),Inclination,Azimuth\n0,60,120\n100,60,120\n",
        "Depth (mRKB),Inclination,Azimuth\n0,60,120\n100,60,120\n",
        "Depth (m),DEVI,Azimuth\n0,60,120\n100,60,120\n",
        "Depth (m),Inclination,Azimuth,TVD\n0,60,120,0\n100,60,120,50\n",
        "Inclination from vertical\nDepth (m),Inclination,Azimuth\n0,60,120\n100,60,120\n",
        "Depth (m),Inclination,Azimuth\n0,2,120\n900,60,120\n",
        "Depth (m),Inclination,Azimuth\n2100,60,120\n2200,60,120\n",
    ],
)
def test_a_steep_inclination_that_the_table_settles_is_no_question(saved, text):
    survey, notes = read_survey(saved(text))
    assert (survey.inclination_deg[-1], notes) == (60, ())


@pytest.mark.parametrize("surface_row", ["", "0,0,0,0\n"])
@pytest.mark.parametrize(("last_name", "tvd_m"), [("TVD", 1600.0), ("Run", np.nan)])
def test_a_survey_cut_to_deep_stations_has_only_its_own_tvd_and_no_offsets(saved, surface_row, last_name, tvd_m):
    level = "".join(f"{depth},90,318,1600\n" for depth in range(2100, 2400, 30))
    survey, _ = read_survey(saved(f"MD (m),Inc,Azi,{last_name}\n{surface_row}{level}"))
    assert survey.tvd_m(np.array([2200.0])) == pytest.approx([tvd_m], nan_ok=True)
    assert np.isnan(survey.from_collar_m(np.array([2200.0]))).all()


def test_a_long_first_arc_that_the_tvd_bears_out_is_kept(saved):
    # A quarter circle of radius 1,000 m.
    survey, notes = read_survey(saved("MD (m),Inc,Azi,TVD\n0,0,0,0\n1570.8,90,0,1000\n1600.8,90,0,1000\n"))
    assert survey.from_collar_m(np.array(1600.8)) == pytest.approx([1030, 0, 1000], abs=0.01) and not notes
