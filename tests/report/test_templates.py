"""The report with a template, as poppler reads and draws it."""

import base64
import io
import re
import subprocess

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage
from report.making import NEEDS_POPPLER, TRACES, page_sizes, page_texts, propose, report, text_of, words_of
from scipy import ndimage
from ui import wells

import dipline
from dipline.cli import main
from dipline.layout.report_options import PARTS, ReportOptions
from dipline.picks import WallFeature
from dipline.picks.attributes import AttributeList, AttributeValue
from dipline.picks.groupings import FractureSet
from dipline.picks.placing import from_traces
from dipline.plotting.report import ReportRequest, open_last_view, plan_report
from dipline.plotting.report.paging import Paging
from dipline.plotting.report.paper import MM
from dipline.plotting.report.text import PLAIN
from dipline.plotting.tracks import image as image_track
from dipline.project import read_project
from dipline.session.review import Review
from dipline.well_header import WellHeader

pytestmark = [NEEDS_POPPLER, pytest.mark.usefixtures("qapp")]
GEOTECHNICAL = ("--template", "geotechnical")
BARE_TRACKS = (
    '[[track]]\nkind = "depth"\nwidth_mm = 31\n[[track]]\nkind = "image"\nwidth_mm = 155\ncolour_bar = false\n'
)


def with_faults(session):
    for trace in TRACES:
        Review(session).add(trace, session.pick_class("fault"))
    return session


def template_file(tmp_path, report_table=""):
    path = tmp_path / "own.toml"
    path.write_text(f"[report]\n{report_table}\n{BARE_TRACKS}")
    return str(path)


def picture_of(pdf, page, dots_a_mm, *options):
    words = ["pdftoppm", "-r", str(25.4 * dots_a_mm), "-f", str(page + 1), "-singlefile", *options, pdf]
    return np.asarray(Image.open(io.BytesIO(subprocess.check_output(words))), int)


@pytest.mark.parametrize(
    ("paper", "points"), [("a4", (595, 842)), ("a3", (842, 1191)), ("letter", (612, 792)), ("continuous", None)]
)
def test_the_log_lies_at_its_scale_on_every_paper_and_sheet(start, tmp_path, paper, points):
    options = ("--template", template_file(tmp_path), "--paper", paper, "--scale", "1:15", "--parts", "title,log")
    pdf = report(start(), *options)
    sizes, texts = page_sizes(pdf), page_texts(pdf)
    assert sizes == [points] * len(sizes) and len(sizes) > 1 if points else len(sizes) == 1
    assert all(
        f"Sheet {number} of {len(texts)}" in text and "Test well" in text and "Scale 1:15" in text
        for number, text in enumerate(texts, 1)
    )
    planes_seen = 0
    for page, text in enumerate(texts):
        # The image spans five sixths of the width between margins of 12 mm. Its middle is at azimuth 180°.
        middle = round(3 * (12 + (sizes[page][0] * 25.4 / 72 - 24) * 7 / 12))
        strip = picture_of(pdf, page, 3)[:, middle - 5 : middle + 6].mean(1)
        rock = ndimage.binary_opening(strip[:, 2] < 190, np.ones(12))
        first_row, length_m = rock.argmax(), rock.sum() / 3 * 15 / 1000
        top_m = float(re.search(r"(100\d\.\d\d) to", text)[1])
        for depth_m in TRACES[:, 0] - TRACES[:, 1]:
            if top_m + 0.05 < depth_m < top_m + length_m - 0.05:
                row = int(first_row + 3 * (depth_m - top_m) * 1000 / 15)
                assert abs(strip[row - 8 : row + 9].sum(1).argmin() - 8) <= 1
                planes_seen += 1
    assert planes_seen >= 5


def test_a_continuous_sheet_is_split_only_at_the_limit_and_painted_in_pieces(start, tmp_path, monkeypatch):
    unroll, lengths_m = image_track.unroll, []

    def watched(image, style, top_m, bottom_m, *more):
        lengths_m.append(bottom_m - top_m)
        return unroll(image, style, top_m, bottom_m, *more)

    monkeypatch.setattr(image_track, "unroll", watched)
    pdf = report(start(), "--template", template_file(tmp_path), "--paper", "continuous", "--scale", "1")
    (_, first), (_, second) = page_sizes(pdf)
    assert 14_340 < first <= 14_400 and 7000 < (first + second) * 25.4 / 72 < 7200
    assert sum(lengths_m) == pytest.approx(1399 * wells.STEP_M) and max(lengths_m) < 0.5


def test_sheets_cover_the_depths_once_and_waste_little():
    rng = np.random.default_rng(0)
    for _ in range(200):
        scale, top_m, unit = int(rng.integers(1, 1000)), rng.uniform(-50, 5000), rng.choice(["m", "ft"])
        paging = Paging(scale, top_m, top_m + rng.uniform(0.001, 2) * scale)
        first_mm = rng.uniform(45, 240)
        spans_m = np.array(paging.round_spans_m(first_mm * MM, 240 * MM, unit))
        assert (spans_m[0, 0], spans_m[-1, 1]) == (paging.top_m, paging.bottom_m)
        assert (spans_m[1:, 0] == spans_m[:-1, 1]).all()
        heights_mm = np.diff(spans_m).ravel() * 1000 / scale
        unused_mm = np.r_[first_mm, [240] * (len(spans_m) - 1)] - heights_mm
        assert (unused_mm > -1e-3).all() and (unused_mm[:-1] < 22).all() and (heights_mm > 0.9).all()


def test_the_title_block_has_the_header_and_logo_as_plain_text_and_no_file_name(start, tmp_path):
    session, logo = with_faults(start(vertical=True)), io.BytesIO()
    Image.new("RGB", (60, 30), (255, 0, 255)).save(logo, "PNG")
    header = WellHeader(
        "<b>Скважина</b> Ω-7",
        "A & B <i>Ltd",
        " ".join(f"site{number}" for number in range(40)),
        431250.4,
        5812090.75,
        212.35,
        "UTM 32N",
        "KB",
        logo_png=base64.b64encode(logo.getvalue()).decode(),
    )
    session.do(session.interpretation.changing("Header", header=header))
    pdf = report(session, *GEOTECHNICAL, "--scale", "20")
    first, *others = page_texts(pdf)
    for words in ("E 431250.40 m", "212.35 m, KB", "200.0 mm (7.87 in)", "north as logged", "1000.00 to 1007.00 m"):
        assert words in first
    assert re.findall(r"site\d+", first) == header.site.split()
    assert others and all("<b>Скважина</b> Ω-7" in text and "A & B <i>Ltd" in text for text in (first, *others))
    assert not re.search(r"\.dipline|\.las|F1|Agreement", text_of(pdf))
    down, across = np.nonzero((picture_of(pdf, 0, 2) == (255, 0, 255)).all(2))
    assert np.ptp(across) / np.ptp(down) == pytest.approx(2, abs=0.15)
    assert all(11.5 < left < right < 198.5 for _, _, left, _, right, _ in words_of(pdf))


def test_a_hole_with_no_name_is_not_called_after_its_file(start, capsys):
    session = start()
    session.do(session.interpretation.changing("Header", header=WellHeader()))
    text = text_of(report(session, *GEOTECHNICAL, "--parts", "title"))
    assert "Unnamed hole" in text and "well" not in text and "no name" in capsys.readouterr().err


def test_characters_that_no_font_has_are_named(start, capsys):
    session = start()
    session.do(session.interpretation.changing("Header", header=WellHeader("Ødegård \N{LINEAR B SYLLABLE B008 A}")))
    if PLAIN.metrics().inFontUcs4(0x10000):
        pytest.skip("a font for Linear B is installed")
    assert "Ødegård" in text_of(report(session, *GEOTECHNICAL, "--parts", "title"))
    assert "such as \N{LINEAR B SYLLABLE B008 A}, so" in capsys.readouterr().err


def test_the_table_gives_each_structure_as_it_was_built(start):
    # A plane square to this hole dips 30° west. 70° more toward the low side overturns it, to 80° east.
    session = start(inclination_deg=30.0, hole_azimuth_deg=90.0, oriented_to="high-side", north="true")
    review, fault = Review(session), session.pick_class("fault")
    review.add(wells.trace_of(1001.5, 70, 180), fault)
    review.add(wells.trace_of(1002.5, 20, 0), fault)
    review.add(wells.trace_of(1006.0, 20, 0), fault)
    review.annotate(session.rows[:1], aperture_mm=2.5, note="=1+1 <br> открытая")
    review.describe(session.rows[:1], {"roughness": "R"})
    roughness = AttributeList("roughness", (AttributeValue("R", "rough"), AttributeValue("K", "slickensided")))
    sets = (FractureSet("J1", "#0072b2", 80, 90, 15),)
    session.do(session.interpretation.changing("Lists", attribute_lists=(roughness,), sets=sets))
    session.do(session.interpretation.changing("Crushed", crushed={session.image.id: np.array([[600.0, 650.0]])}))
    options = (*GEOTECHNICAL, "--parts", "structures", "--to", "1005m")
    text = text_of(report(session, *options))
    rows = "1001.50 fault 80 090 20 000 2.5 J1 R =1+1 <br> открытая 1002.50 fault 10 270 70 180 1003.00 crushed zone"
    assert f"{rows} to 1003.25 m" in text and "1006.00" not in text
    assert "R: rough" in text and "slickensided" not in text and "from true north" in text
    assert "Roughness – R: rough." in text_of(report(session, *GEOTECHNICAL, "--parts", "legend,log", "--to", "1002m"))
    assert "1001.50 fault 80 090 20 180" in text_of(report(session, *options, "--beta-from", "top"))


def test_in_a_crowded_table_notes_go_under_their_rows_and_no_title_is_broken(start):
    session = with_faults(start(inclination_deg=30.0, hole_azimuth_deg=90.0, oriented_to="high-side"))
    names = ["roughness", "planarity", "weathering", "openness", "termination", "appearance"]
    note = " ".join(f"word{number}" for number in range(40))
    Review(session).describe(session.rows, dict.fromkeys(names, "X"))
    Review(session).annotate(session.rows[:1], note=note, aperture_mm=1.0)
    text = text_of(report(session, *GEOTECHNICAL, "--parts", "structures"))
    assert f"X X X X X X {note} 1001.40 fault" in text and all(name.capitalize() in text for name in names)


def test_a_long_table_repeats_its_titles_and_loses_no_row(start):
    session, depth_m = start(), 1000.02 + 0.03 * np.arange(200)
    traces = np.column_stack([depth_m, np.full(200, 0.1), np.zeros(200)])
    session.add_reference("theirs.csv", from_traces(traces, session.geometry, class_name="fault"))
    Review(session).adopt_reference(1000, 1007)
    texts = page_texts(report(session, *GEOTECHNICAL, "--parts", "structures"))
    assert re.findall(r"(\d+\.\d\d) fault 45 000 45", " ".join(texts)) == [f"{each:.2f}" for each in depth_m]
    assert len(texts) > 2 and all("Depth (m) Class Apparent dip" in text for text in texts)
    assert "200 planes: 200 adopted from a reference" in texts[0] and "Not true dips" in texts[0]


def test_interval_figures_are_of_reviewed_depths(start):
    session = start(vertical=True)
    for depth_m in (1001.2, 1001.25, 1001.7, 1004.5):
        Review(session).add(wells.trace_of(depth_m, 60, 0), session.pick_class("fault"))
    Review(session).mark_interval(1001, 1002, "reviewed")
    text = text_of(report(session, *GEOTECHNICAL, "--parts", "intervals", "--figures", "rqd,intensity"))
    assert "1001.00 1002.00 1.00 95 3 3.0 0.05 0.25 0.05 0.45 3 3.00 6.00" in text and "1004.00" not in text
    assert "capped at 85°" in text


def test_each_part_comes_alone_and_the_line_on_the_picks_comes_with_all(start):
    session = start(vertical=True)
    review = Review(session)
    propose(session)
    review.judge("accept", session.rows[:1])
    review.judge("accept", session.rows[1:3])
    review.reshape(session.rows[3:4], TRACES[3:4] + np.array([0.01, 0, 0]))
    review.add(wells.trace_of(1006.5, 20, 0), session.pick_class("fault"))
    review.add_features([WallFeature("breakout", 1001, 1002, 100, 40)])
    review.mark_interval(1000, 1003.5, "reviewed")
    marks = {
        "title": "Diameter",
        "log": "MD, m",
        "structures": "Alpha",
        "intervals": "Figures by interval",
        "stereonets": "Stereonets and roses",
        "stress": "SHmax 010°",
        "appendix": "Assisted score",
    }
    for part in marks:
        text = text_of(report(session, "--template", "reservoir", "--parts", part, "--scale", "100"))
        assert [name for name, words in marks.items() if words in text] == [part]
        assert (
            "5 planes: 4 picked by the automatic model (1 accepted one by one, 2 accepted in bulk, 1 corrected), "
            "1 drawn by hand. Breakouts and induced fractures: 1 drawn or imported. "
            "2 unreviewed proposals of the model left out. Reviewed: 3.5 m of 7.0 m (50 %)."
        ) in text
    text = text_of(report(session, *GEOTECHNICAL, "--parts", "structures", "--include-proposed", "--from", "1005m"))
    assert re.search(r"1 plane: 1 drawn.*1 unreviewed proposal of the model shown.*1005.60 .*? unreviewed prop", text)


def test_a_track_that_would_be_empty_is_left_out_and_the_user_is_told(start, capsys):
    text = text_of(report(start(), "--template", "reservoir", "--parts", "log", "--scale", "200"))
    assert "MD, m" in text and "TVD" not in text and "no true vertical depths" in capsys.readouterr().err


def test_a_high_angle_hole_gets_its_section(start):
    session = start(inclination_deg=85.0, hole_azimuth_deg=90.0, oriented_to="high-side")
    Review(session).add(TRACES[0], session.pick_class("bedding"))
    assert "Section along the hole, toward 090°" in text_of(report(session, "--parts", "section"))


def test_the_user_overrides_the_templates_options_from_python_too(start, tmp_path):
    session = with_faults(start())
    template = template_file(tmp_path, 'paper = "a3"\nscale = 200\nparts = ["log"]')
    pdf = report(session, "--template", template)
    assert page_sizes(pdf) == [(842, 1191)] and "Scale 1:200" in text_of(pdf) and "Structures" not in text_of(pdf)
    written = dipline.write_report(session.document.path, pdf, template=template, paper="letter", appendix=True)
    assert (written.pages, written.scale) == (1, 200) and page_sizes(pdf) == [(612, 792)] and "Appendix" in text_of(pdf)
    assert "appendix" not in ReportOptions().parts and set(PARTS) > set(ReportOptions().parts)


@pytest.mark.parametrize(
    ("report_table", "options", "message"),
    [
        ('paper = "a0"', [], "Choose from a4, a3"),
        ("scale = 0", [], "scale must be from 1"),
        ("colour = 1", [], "no setting 'colour'"),
        ("parts = []", [], "at least one"),
        ("", ["--parts", "log,tables"], "--parts has no 'tables'"),
        ("", ["--intervals", "1mm"], "must be from 0.1"),
        ("", ["--template", "geotech"], "no template file"),
    ],
)
def test_a_wrong_option_is_refused_before_the_project_is_read(tmp_path, capsys, report_table, options, message):
    words = ["report", "none.dipline", "-o", str(tmp_path / "out.pdf"), "--template"]
    assert main([*words, template_file(tmp_path, report_table), *options]) == 2
    assert message in capsys.readouterr().err


def test_the_preview_is_the_page_that_is_printed(start):
    session = with_faults(start(vertical=True))
    printed = picture_of(report(session, *GEOTECHNICAL, "--scale", "40"), 0, 2, "-gray")
    well = open_last_view(session.document.path, read_project(session.document.path)).well
    page = plan_report(well, ReportRequest.of("geotechnical", {"scale": 40})).pages[0]
    tiles = [
        page.picture(2 / MM, first_row, 297).convertToFormat(QImage.Format.Format_Grayscale8) for first_row in (0, 297)
    ]
    shown = np.vstack([np.array(tile.constBits()).reshape(297, -1) for tile in tiles])

    def coarse(pixels):
        return pixels[:592, :420].reshape(148, 4, 105, 4).mean((1, 3)).ravel()

    # Two renderers weigh thin lines differently. A page that is 3 mm out of place must still fail.
    assert np.corrcoef(coarse(np.roll(shown, 6, (0, 1))), coarse(printed))[0, 1] < 0.8
    assert np.corrcoef(coarse(shown), coarse(printed))[0, 1] > 0.95


def test_the_legend_has_no_grey_for_the_unknown_once_all_is_reviewed(start):
    session, options = start(vertical=True), (*GEOTECHNICAL, "--parts", "legend,log", "--scale", "200")
    Review(session).mark_interval(1000, 1004, "reviewed")
    assert "not known" in text_of(report(session, *options))
    Review(session).mark_interval(1004, 1007, "reviewed")
    assert "not known" not in text_of(report(session, *options))
