"""One report for a folder of holes."""

import re
import shutil
import weakref

import pytest
from report.making import NEEDS_POPPLER, page_texts, propose

from dipline.cli import main
from dipline.formats.logs import scan_log
from dipline.image_log import LogOptions
from dipline.plotting.report import last_view
from dipline.session import opening
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well_header import WellHeader

pytestmark = [NEEDS_POPPLER, pytest.mark.usefixtures("qapp")]


@pytest.fixture
def folder(written_log, tmp_path):
    """Three holes with their first 3.5 m reviewed, in which the model's four proposals were accepted."""
    folder = tmp_path / "Quarry"
    folder.mkdir()
    for number in (1, 2, 10):
        log = shutil.copy(written_log, folder / f"log{number}.las")
        with log.open("a") as file:
            file.write("\n" * number)  # so that no hole can take another's log for its own
        session = Session(opening.start_project(scan_log(log), LogOptions(vertical=True, north="true")))
        header = WellHeader(f"BH{number}", "The client", easting_m=100.0 * number, northing_m=50.0, elevation_m=9.0)
        session.do(session.interpretation.changing("Header", header=header))
        propose(session)
        Review(session).mark_interval(1000, 1003.5, "reviewed", "accept")
        session.document.close()
    return folder


def report(folder, *options):
    pdf = folder.with_name("out.pdf")
    status = main(["report", str(folder), "-o", str(pdf), "--template", "geotechnical", "--scale", "100", *options])
    return status, page_texts(pdf)


def test_the_front_section_is_followed_by_each_hole_with_one_image_open_at_a_time(folder, monkeypatch):
    open_image, opened = last_view.open_image, []

    def watched(*arguments):
        assert not any(log() for log in opened)
        log = open_image(*arguments)
        opened.append(weakref.ref(log))
        return log

    monkeypatch.setattr(last_view, "open_image", watched)
    status, texts = report(folder, "--parts", "title,log,stereonets", "--appendix")
    assert status == 0 and len(opened) == 3
    assert [text.split()[0] for text in texts if "Sheet 1 of" in text] == ["Quarry", "BH1", "BH2", "BH10", "Quarry"]
    for words in (
        "BH2 200.00 50.00 9.00 7.0 3.5 50 4",
        "12 planes, picked by the automatic model and accepted in bulk. 6 unreviewed proposals",
        "10.5 m of 21.0 m (50 %)",
        "Plan of 3 holes",
        "12 poles from 3 holes",
    ):
        assert words in texts[0]
    assert re.search(r"Assisted score.*BH10 .*? 4 0 0 .*All holes .*? 12 0 0", texts[-1])
    assert not any("F1" in text for text in texts[:-1])


def test_a_missing_image_and_a_damaged_project_are_named_and_stop_nothing_else(folder, capsys):
    (folder / "log1.las").unlink()
    (folder / "log2.dipline").write_bytes(b"not a project")
    status, texts = report(folder, "--parts", "title,log")
    said = capsys.readouterr().err
    assert status == 1 and "log2 is left out" in said and re.search("BH1: .*no image", said)
    assert "log2 left out: it could not be read" in texts[0] and re.search(r"BH1 [\d. ]+image missing", texts[0])
    assert [text.split()[0] for text in texts[1:]] == ["BH1", "BH10"]
    assert ["image is missing" in text for text in texts[1:]] == [True, False]


def test_holes_outside_the_depths_are_named_and_an_empty_folder_is_refused(folder, capsys):
    status, texts = report(folder, "--parts", "log", "--from", "2000m")
    assert status == 0 and "BH10 Its log does not reach" in texts[-1]
    (empty := folder / "empty").mkdir()
    assert main(["report", str(empty), "-o", str(folder / "out.pdf")]) == 2
    assert "no project" in capsys.readouterr().err and not (folder / "out.pdf").exists()


def test_the_front_section_marks_a_synthetic_hole(folder):
    assert "ynthetic" not in report(folder, "--parts", "title")[1][0]
    log = folder.with_name("made.las")
    assert main(["simulate", "-o", str(log), "--length", "1m", "--tool", "lwd"]) == 0
    opening.start_project(scan_log(log.rename(folder / log.name)), LogOptions()).close()
    front = report(folder, "--parts", "title")[1][0]
    assert "Synthetic data" in front and len(re.findall(r"\d synthetic", front)) == 1


def test_one_holes_site_is_not_given_as_the_whole_campaigns(folder):
    assert main(["header", str(folder / "log1.dipline"), "--site", "Elsewhere"]) == 0
    _, texts = report(folder, "--parts", "title")
    assert "Elsewhere (1 of 3 holes)" in texts[0] and "The client (" not in texts[0]
