"""A log on a file server. Linux takes //tmp/a for /tmp/a, which lets a local folder stand for a share."""

import shutil
import sys
from pathlib import Path

import pytest

import dipline
from dipline.errors import DiplineError
from dipline.formats.logs import scan_log
from dipline.image_log import LogOptions
from dipline.project import log_paths
from dipline.session.opening import start_project
from dipline.well import ReviewRecord

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, such a path may name a real server")
LOG = Path(__file__).resolve().parents[1] / "outputs" / "from-0.2.0" / "well.las"


@pytest.fixture
def share(tmp_path, monkeypatch):
    """A folder that resolves to //server/..., and to which no relative path leads, as with a mapped drive."""
    folder = tmp_path / "share"
    folder.mkdir()
    shutil.copy(LOG, folder)
    resolve = Path.resolve

    def resolve_to_server(path, strict=False):
        resolved = resolve(path, strict)
        return Path(f"/{resolved}") if resolved.is_relative_to(folder) else resolved

    def refuse(path, start):
        raise ValueError("path is on another mount")

    monkeypatch.setattr(Path, "resolve", resolve_to_server)
    monkeypatch.setattr(log_paths.os.path, "relpath", refuse)
    return folder


def test_a_project_in_documents_finds_its_log_on_a_server_but_only_for_its_user(share, tmp_path, monkeypatch):
    document = start_project(scan_log(share / "well.las"), LogOptions(), beside_log=False)
    document.close()
    assert list(document.record.paths.values()) == [[f"/{share}/well.las"]]
    assert dipline.open_project(document.path).images[0].open().values.size
    monkeypatch.setenv("DIPLINE_HOME", str(tmp_path / "someone else"))
    with pytest.raises(DiplineError):
        dipline.open_project(document.path).images[0].open()


def test_a_project_may_look_on_its_own_server(share):
    (share / "projects").mkdir()
    record = ReviewRecord(paths={"log": [f"/{share}/well.las"]})
    assert list(log_paths.log_candidates(share / "projects/a.dipline", record, "log")) == [Path(f"/{share}/well.las")]


@pytest.mark.parametrize("route", ["//other/share/a.las", r"\\other\share\a.las", "//?/UNC/other/share/a.las"])
def test_one_known_server_vouches_for_no_other(share, tmp_path, monkeypatch, route):
    log_paths.routes_to(share / "well.las", tmp_path / "a.dipline")
    asked = []
    monkeypatch.setattr(log_paths.os.path, "isfile", asked.append)
    list(log_paths.log_candidates(tmp_path / "a.dipline", ReviewRecord(paths={"log": [route]}), "log"))
    assert tmp_path / route not in asked
