"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import dipline
from dipline.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))


def examples(language, wanted):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S))
        if wanted(code)
    ]


@pytest.fixture(scope="module")
def _files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    assert main(["simulate", "-o", str(folder / "well.las"), "--length", "2.5m"]) == 0
    assert main(["pick", str(folder / "well.las"), "-o", str(folder / "picked.dipline")]) == 0
    (folder / "geology.csv").write_text("Hole,From (m),To (m),Lithology\nBH-7,1500,1502,Shale\n")
    return folder


@pytest.fixture
def _among_the_files(_files, tmp_path, monkeypatch, qapp):
    """The files that the examples name. `qapp` comes first, or a report would start a Qt that can show no window."""
    monkeypatch.chdir(shutil.copytree(_files, tmp_path / "work"))


@pytest.mark.usefixtures("_among_the_files")
@pytest.mark.parametrize("script", examples("sh", lambda code: code.startswith("dipline ")))
def test_commands(script):
    for line in script.replace("\\\n", " ").splitlines():
        assert main(shlex.split(line, comments=True)[1:]) == 0, line


@pytest.mark.usefixtures("_among_the_files")
@pytest.mark.parametrize("code", examples("python", lambda code: "dipline.review(" not in code))
def test_python(code):
    names = {}
    exec(code, names)
    assert len(names) > 2


@pytest.mark.parametrize("code", examples("python", lambda code: "dipline.review(" in code))
def test_the_embedding_example(code, closing_windows):
    pytest.importorskip("pandas")
    names = {"dipline": dipline, "values": np.random.default_rng(0).random((300, 64))}
    exec(code, names)
    assert "depth_m" in names["table"].columns


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: f"{page.parent.name}/{page.name}")
def test_links(page):
    for target, heading in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_menu_entries_exist(page, qapp):
    from dipline.ui.actions import MENUS

    for menu, first_word in re.findall(r"(\w+) ▸ (\w+)", page.read_text(encoding="utf-8")):
        assert any(action.title.startswith(first_word) for action in MENUS[menu] if action), f"{menu} ▸ {first_word}"


def test_every_picture_is_shown():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert set(re.findall(r"]\(images/(.*?)\)", text)) == {path.name for path in (ROOT / "docs" / "images").iterdir()}


def test_help_shows_every_page_and_follows_links(qapp):
    from PySide6.QtCore import QUrl
    from PySide6.QtWidgets import QWidget

    from dipline.ui.manual import pages, show_manual

    assert set(pages()) == {page.name for page in PAGES} - {"README.md"}
    parent = QWidget()
    manual = show_manual(parent)
    manual.page.anchorClicked.emit(QUrl("scoring.md#chance"))
    assert manual.page.toPlainText().startswith("Scoring")
    assert manual.page.verticalScrollBar().value() > 0
    manual.close()


def test_help_opens_the_model_card(qapp):
    from PySide6.QtCore import QUrl
    from PySide6.QtWidgets import QWidget

    from dipline import resources
    from dipline.ui.manual import Manual

    parent = QWidget()
    manual = Manual(parent)
    manual.page.anchorClicked.emit(QUrl("../resources/model-card.md"))
    title = resources.MODEL_CARD.read_text(encoding="utf-8").splitlines()[0].lstrip("# ")
    assert manual.page.toPlainText().startswith(title)
