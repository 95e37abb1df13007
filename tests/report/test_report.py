"""The report as poppler reads and draws it."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from report.making import HASH, NEEDS_POPPLER, TRACES, propose, report, text_of
from scipy import ndimage
from ui import wells

from dipline.cli import main
from dipline.errors import Cancelled, DiplineError
from dipline.geometry import intervals
from dipline.layout.report_options import ReportOptions
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.placing import from_traces
from dipline.plotting.report import ReportRequest, write_report
from dipline.plotting.report.paging import Paging
from dipline.plotting.report.paper import MM
from dipline.plotting.snapshot import WellSnapshot
from dipline.scoring import Tolerance, sign
from dipline.session import blind
from dipline.session.drawing import NewPick
from dipline.session.review import Review
from dipline.well_header import WellHeader

pytestmark = [NEEDS_POPPLER, pytest.mark.usefixtures("qapp")]
DOTS_A_MM = 6


def last_page(pdf):
    page = re.findall(r"Page (\d+)", text_of(pdf))[-1]
    picture = pdf.with_name("page")
    subprocess.run(["pdftoppm", "-r", str(25.4 * DOTS_A_MM), "-f", page, "-singlefile", pdf, picture], check=True)
    return np.asarray(Image.open(picture.with_suffix(".ppm")), int)


def spots_mm(page, colour, above_mm):
    """Across and down, the centres of the round patches of a colour, from the top."""
    patches, count = ndimage.label(ndimage.binary_erosion(np.abs(page - colour).sum(2) < 12, np.ones((4, 4))))
    centres = (np.array(ndimage.center_of_mass(patches > 0, patches, range(1, count + 1))) + 1) / DOTS_A_MM
    return centres[centres[:, 0] < above_mm, ::-1]


@pytest.mark.parametrize("scale", [40, 50])
def test_image_picks_and_tadpoles_lie_at_the_stated_scale(start, scale):
    session = start(vertical=True, azimuth_offset_deg=30.0, anticlockwise=True)
    for depth_m, dip_deg, azimuth_deg in wells.PLANES:
        Review(session).add(wells.trace_of(depth_m, dip_deg, 30 - azimuth_deg), session.pick_class("fault"))
    pdf = report(session, "--scale", f"1:{scale}", "--from", "1000.2m")
    page, (depth_m, dip_deg, azimuth_deg) = last_page(pdf), np.array(wells.PLANES).T
    assert f"Scale 1:{scale}" in text_of(pdf) and page.shape[:2] == pytest.approx(
        (297 * DOTS_A_MM, 210 * DOTS_A_MM), abs=2
    )
    across_mm, down_mm = spots_mm(page, (0xD5, 0x5E, 0x00), 32 + 6800 / scale).T
    assert down_mm == pytest.approx(32 + (depth_m - 1000.2) * 1000 / scale, abs=0.3)
    assert np.corrcoef(across_mm, dip_deg)[0, 1] > 0.999
    # The clean image spans 46 to 92 mm, and the one with picks lies 47 mm to its right.
    for at_deg in (45, 135, 250):
        wall_m = depth_m + 0.1 * np.tan(np.radians(dip_deg)) * np.cos(np.radians(at_deg - (30 - azimuth_deg)))
        rows = ((32 + (wall_m - 1000.2) * 1000 / scale) * DOTS_A_MM).astype(int)[:, None] + np.arange(-12, 13)
        column = int((46 + 46 * at_deg / 360) * DOTS_A_MM)
        darkness = ndimage.uniform_filter(page.sum(2), (3, 3))[rows, column]
        assert np.abs(darkness.argmin(1) - 12).max() <= 2
        # A fault's line is a darker shade of its colour, and has gaps of half a millimetre.
        near = page[rows[:, 10:15, None], column + 47 * DOTS_A_MM + np.arange(-4, 5)]
        assert (np.abs(near - (0x6B, 0x2F, 0x00)).sum(-1).min((1, 2)) < 30).all()


def test_the_counts_tell_the_models_share_from_the_interpreters(start):
    session = start(vertical=True)
    review, fracture = Review(session), session.pick_class("conductive fracture")
    propose(session)
    review.judge("accept", session.rows[:1])
    review.judge("accept", session.rows[1:4])
    for depth_m in (1006.2, 1006.4):
        review.add_pick(NewPick(wells.trace_of(depth_m, 20, 0), fracture, model_aided=True), session.image)
    text = text_of(report(session))
    assert "Accepted In bulk Edited Model aided By hand Total" in text
    assert "All classes 1 3 0 2 0 6" in text


def test_the_scores_stand_apart_under_every_tolerance_ever_signed(start):
    session = start(vertical=True, resolution_m=0.04)
    review, fracture = Review(session), session.pick_class("conductive fracture")
    blind.reserve(session, intervals.union([1004, 1006]))
    propose(session)
    review.add(TRACES[4] + [0.06, 0, 0], fracture)
    review.add(TRACES[5], fracture)
    blind.finish(session, np.array([1004.0, 1006]))
    review.judge("reject", session.rows[:1])
    review.mark_interval(1000, 1004, "reviewed", "accept")
    session.add_reference("theirs.csv", from_traces(TRACES, session.geometry))
    first = sign("Signer One", Tolerance(0.04, 3), 0.04, scores_seen=False)
    session.agree(first.amend("Signer Two", Tolerance(0.08, 3), 0.04, "A reason"))
    session.do(session.interpretation.changing("Sets", sets=(FractureSet("Easterly", "#0072b2", 45, 110, 25),)))
    text = text_of(report(session))
    blind_text, assisted_text = re.search("Blind score(.*)Assisted score(.*)Model against the ref", text).groups()
    assert "4 cm, 3° 1. signed 1 1 1 0.50 0.50 0.50 –" in blind_text
    assert "8 cm, 3° 2. loosened, in force 2 0 0 1.00 1.00 1.00 –" in blind_text
    assert "8 cm, 3° 2. loosened, in force 3 1 0 0.75 1.00 0.86 –" in assisted_text and "flatters" in assisted_text
    assert re.search(r"with \d+ accepted in bulk", assisted_text) and "in bulk" not in blind_text
    assert re.search(r"predictions against theirs.csv.*?1. signed 6 0 0 1.00 1.00 1.00 0.\d\d", text)
    assert "3 cm depth only; below the sensor" in assisted_text and "5 cm depth only 3 1 0" in assisted_text
    for words in (
        "Signed at 4 cm, 3° by Signer One",
        "Loosened to 8 cm, 3° by Signer Two",
        "after seeing scores: A reason",
        "Sensor floor 4 cm",
        "loosened since it was first signed",
        f"Name Net 7 SHA-256 {HASH}",
        "Accepted In bulk Edited By hand Total",
        "All classes 0 3 0 2 5",
        "0.75 per m as counted",
        "Easterly 2 ",
        "Fractures, true dips",
        "True vertical depth 1000.00 to 1007.00 m",
    ):
        assert words in text
    assert "ynthetic" not in text


def test_nothing_shows_from_an_unfinished_blind_interval(start):
    session = start()
    blind.reserve(session, intervals.union([1003.5, 1006.5]))
    bare = last_page(report(session, "--scale", "40", "--include-proposed"))
    propose(session)
    session.add_reference("theirs.csv", from_traces(TRACES, session.geometry))
    pdf = report(session, "--scale", "40", "--include-proposed")
    changed_m = 1000 + (np.flatnonzero((last_page(pdf) != bare).any((1, 2))) / DOTS_A_MM - 32) * 0.04
    changed_m = changed_m[(changed_m > 1000) & (changed_m < 1007)]
    assert changed_m.min() < 1000.6 and 1003 < changed_m.max() < 1003.5
    assert "4 proposals with no verdict" in text_of(pdf) and "not signed 4 0 0" in text_of(pdf)


def test_without_orientation_the_report_says_apparent_and_users_text_stays_text(start):
    session = start()
    Review(session).add(TRACES[0])
    reason = " ".join(f"word{number}" for number in range(1500))
    first = sign("<b>Me</b> & 𝒳 &amp;", Tolerance(0.05, 3), 0.005, scores_seen=False)
    session.agree(first.amend("Me", Tolerance(0.04, 3), 0.005, reason))
    session.do(session.interpretation.changing("Name the well", header=WellHeader("<h1>A&B</h1>")))
    text = text_of(report(session))
    assert (
        "Bedding, apparent dips" in text and "Apparent dip, °" in text and not re.search("True (dip,|strike)|TVD", text)
    )
    assert "<h1>A&B</h1>" in text and "<b>Me</b> &" in text and "&amp; on" in text
    assert re.findall(r"word\d+", text) == reason.split()


def test_a_long_table_repeats_its_titles_and_no_heading_ends_a_page(start):
    session = start(vertical=True)
    for trace in TRACES:
        Review(session).add(trace)
    # Each length of table brings the headings after it to another place on the page.
    for count in range(60, 106, 9):
        zones = tuple(DipZone(1000 + number / 20, 1000.05 + number / 20, 20, number) for number in range(count))
        session.do(session.interpretation.changing("Zones", zones=zones))
        text = subprocess.check_output(["pdftotext", "-layout", report(session, "--scale", "50"), "-"], text=True)
        assert re.findall(r"Zone .* 20°/(\d+)°", text) == [f"{number:03d}" for number in range(count)]
        assert re.search(r"Structural dip.*Stereonets and roses.*Agreement.*Blind score.*Assisted.*Model", text, re.S)
        for page in text.split("\f")[:-2]:
            *_, last_line, _foot = [line for line in page.splitlines() if line.strip()]
            assert not re.search(r"(roses|Agreement|score|Model)$", last_line.strip())
            assert ("Zone 100" in page) <= bool(re.search("Depths +Beds +Plane", page))


def test_a_worker_thread_writes_the_report_without_a_warning_from_qt(start, tmp_path, qtlog):
    well = WellSnapshot.of_session(start(), {})
    with ThreadPoolExecutor() as pool:
        pages = pool.submit(write_report, tmp_path / "out.pdf", well, ReportRequest()).result().pages
    assert f"Page {pages}" in text_of(tmp_path / "out.pdf")
    assert [record.message for record in qtlog.records] == []


def test_the_command_needs_no_display_and_no_log_and_changes_nothing(start, tmp_path):
    session = start()
    report(session)
    (tmp_path / "well.las").unlink()
    before = session.document.path.read_bytes()
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    words = [sys.executable, "-m", "dipline", "report", session.document.path, "-o", tmp_path / "out.pdf"]
    done = subprocess.run(words, env=environment | {"QT_QPA_PLATFORM": "xcb"}, capture_output=True, text=True)
    assert done.returncode == 0 and "no image" in done.stderr and "Traceback" not in done.stderr
    assert "The log was not found" in text_of(tmp_path / "out.pdf") and session.document.path.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--scale", "0"], "not a scale"),
        (["--from", "5m", "--to", "6m"], "outside the log"),
        (["--from", "1003m", "--to", "1002m"], "must lie above"),
        (["-o", "well.las"], "one of the inputs"),
        (["-o", "out.csv"], "end in .pdf"),
        (["-o", "missing/out.pdf"], "does not exist"),
    ],
)
def test_bad_options_get_one_plain_message(start, tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    assert main(["report", str(start().document.path), "-o", "out.pdf", *options]) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.glob("out.*"))


def test_a_cancelled_report_leaves_the_old_one(start, tmp_path):
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    well, pdf = WellSnapshot.of_session(start(), {}), tmp_path / "reports" / "out.pdf"
    pdf.parent.mkdir()
    pdf.write_text("old")
    with pytest.raises(Cancelled):
        write_report(pdf, well, ReportRequest(chosen={"scale": 5}), progress=cancel)
    assert list(pdf.parent.iterdir()) == [pdf] and pdf.read_text() == "old"


def test_pages_cover_the_depths_once_and_a_long_well_gets_a_coarser_scale(start):
    geometry = start().geometry
    paging = Paging.of(geometry, (1000, 1007), ReportOptions(scale=10, from_m=1000.1, to_m=1004.9))
    assert np.ravel(paging.even_spans_m(240 * MM)) == pytest.approx([1000.1, 1002.5, 1002.5, 1004.9])
    assert np.ravel(paging.round_spans_m(105 * MM, 245 * MM, "m")) == pytest.approx(
        [1000.1, 1001.0, 1001.0, 1003.4, 1003.4, 1004.9]
    )
    assert [Paging.of(geometry, (0, length_m), ReportOptions()).scale for length_m in (7, 1700)] == [20, 100]


def test_a_report_that_the_disk_cannot_hold_is_an_error(start, tmp_path):
    resource = pytest.importorskip("resource")
    well, limits = WellSnapshot.of_session(start(), {}), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(DiplineError, match="disk is full"):
            write_report(tmp_path / "out.pdf", well, ReportRequest(chosen={"scale": 20}))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.glob("*.pdf"))
