"""The interval table, through the command and from Python."""

import csv
import shutil

import numpy as np
import openpyxl
import pytest
from ui import wells

import dipline
from dipline.cli import main
from dipline.formats.logs import scan_log
from dipline.image_log import LogOptions
from dipline.picks.groupings import FractureSet
from dipline.session import opening
from dipline.session.review import Review
from dipline.session.session import Session

FIXED = ["well", "top_m", "bottom_m", "reviewed_m", "fractures", "p10_per_m", "p10_corrected_per_m", "rqd_percent"]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Reviewed down to 1002.5 m. Its second metre has three faults at 60° and a healed fracture. One lies below."""
    log = wells.write_log(tmp_path_factory.mktemp("intervals") / "well.las")
    session = Session(opening.start_project(scan_log(log), LogOptions(vertical=True)))
    for depth_m in (1001.2, 1001.28, 1001.36, 1005.5):
        Review(session).add(wells.trace_of(depth_m, 60, 90), session.pick_class("fault"))
    Review(session).add(wells.trace_of(1001.95, 0, 0), session.pick_class("resistive fracture"))
    Review(session).add(wells.trace_of(1000.5, 30, 0), session.pick_class("bedding"))
    Review(session).mark_interval(1000, 1002.5, "reviewed")
    session.do(session.interpretation.changing("Add a set", sets=(FractureSet("=East", "#000000", 60, 90, 10),)))
    session.document.close()
    return session.document.path


@pytest.fixture
def project(written, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(written, tmp_path / "hole.dipline")


def exported(source, *options):
    assert main(["export", str(source), "-o", "out.csv", *options]) == 0
    with open("out.csv", encoding="utf-8", newline="") as stream:  # noqa: PTH123
        return list(csv.DictReader(stream))


def test_the_table_has_the_fixed_columns_and_is_empty_where_unreviewed(project, capsys):
    rows = exported(project, "--intervals", "1m")
    assert list(rows[0])[:8] == FIXED and len(rows) == 7
    assert [rows[1][name] for name in FIXED[:5]] == ["Test well", "1001.000000", "1002.000000", "1.000000", "4"]
    names = [*FIXED[5:], "frequency_per_m", "mean_spacing_m", "tst_m", "dip_cap_deg"]
    assert [float(rows[1][name]) for name in names] == pytest.approx([4, 7, 84, 3, 0.08, 0.866, 85], abs=1e-3)
    assert [rows[2][name] for name in FIXED[3:]] == ["0.500000", "0", "0.000000", "0.000000", "100.000000"]
    assert [rows[5][name] for name in FIXED[3:]] == ["0.000000", "", "", "", ""]
    assert "outside the reviewed depths are not counted: 1." in capsys.readouterr().err


def test_intervals_in_feet_start_at_multiples_of_their_length(project):
    rows = exported(project, "--intervals", "5ft", "--depth-unit", "ft")
    assert [float(row["top_ft"]) for row in rows] == [3280, 3285, 3290, 3295, 3300]
    assert float(rows[0]["top_m"]) == pytest.approx(3280 * 0.3048)


def test_by_class_and_by_set(project):
    def second_metre(*options):
        rows = exported(project, "--intervals", "1m", *options)
        names = ("classes", "set", "fractures", "open_fractures")
        return [[row[name] for name in names] for row in rows if float(row["top_m"]) == 1001]

    assert second_metre("--by", "class") == [["resistive fracture", "", "1", "0"], ["fault", "", "3", "3"]]
    assert second_metre("--by", "set") == second_metre("--set", "=East") == [["", "'=East", "3", "3"]]
    assert second_metre("--classes", "Fault, bright fracture") == [["Fault; bright fracture", "", "4", "4"]]


def test_a_campaign_as_a_workbook_with_its_headers_and_from_python(project, tmp_path):
    shutil.copy(project, "other.dipline")
    dipline.set_header("other.dipline", well="=BH2", client="Quarry Ltd")
    for _ in range(2):  # the second replaces the first
        assert main(["export", str(tmp_path), "--intervals", "2m", "-o", "out.xlsx"]) == 0
    table, headers = (list(sheet.values) for sheet in openpyxl.load_workbook("out.xlsx"))
    assert [row[0] for row in table[1:]] == ["Test well"] * 4 + ["=BH2"] * 4 and "Quarry Ltd" in headers[2]
    assert [row[7] for row in table[1:5]] == [92, 100, None, None]
    for source, copies in ((tmp_path, 2), (project, 1), (dipline.open_project(project), 1)):
        expected = pytest.approx([92, 100, np.nan, np.nan] * copies, nan_ok=True)
        assert dipline.interval_table(source, 2)["rqd_percent"] == expected


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--intervals 1", "its unit"),
        ("--intervals 5cm", "must be from 0.1 m"),
        ("--intervals 1m --classes vein", "no class 'vein'. The classes are bedding"),
        ("--intervals 1m --set West", "no set 'West'. The sets are =East"),
        ("--intervals 1m --include-proposed", "--include-proposed does not go with --intervals"),
        ("--intervals 1m --layout wellcad", "--layout does not go with --intervals"),
        ("--by set", "Add --intervals 1m"),
        ("--intervals 1m -o out.las", "that of a log"),
        ("--intervals 1m -o hole.dipline --overwrite", "hole.dipline"),
    ],
)
def test_bad_options_write_nothing(project, tmp_path, capsys, options, words):
    before = project.read_bytes()
    assert main(["export", str(project), "-o", "out.csv", *options.split()]) == 2
    assert words in capsys.readouterr().err
    assert project.read_bytes() == before and not list(tmp_path.glob("out.*"))


def test_only_an_interval_table_is_replaced(project, capsys):
    exported(project)
    assert main(["export", str(project), "--intervals", "1m", "-o", "out.csv"]) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert dipline.write_intervals(project, "out.csv", overwrite=True).written == 7
    assert len(exported(project, "--intervals", "50cm")) == 14
    assert main(["export", str(project), "-o", "out.csv"]) == 2
