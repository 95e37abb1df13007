"""The app's folder as an archive, and as a Debian package."""

import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

_LINUX = Path(__file__).with_name("linux")
# Higher levels take minutes longer.
_XZ_LEVEL = 1


def archive(folder: Path, version: str, output: Path) -> Path:
    path = output / f"dipline-{version}-linux-{platform.machine()}.tar.xz"
    options = ["--owner=root:0", "--group=root:0", f"--use-compress-program=xz -T0 -{_XZ_LEVEL}"]
    subprocess.run(["tar", *options, "-cf", path, "-C", folder.parent, folder.name], check=True)
    return path


def deb(folder: Path, version: str, output: Path) -> Path:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    path = output / f"dipline_{version}_{architecture}.deb"
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        root = Path(scratch, "debian", "dipline")
        _lay_out(folder, root)
        size_kib = sum(file.lstat().st_size for file in root.rglob("*")) // 1024
        control = (_LINUX / "control").read_text(encoding="utf-8")
        (root / "DEBIAN").mkdir()
        (root / "DEBIAN" / "control").write_text(
            control.format(version=version, architecture=architecture, size_kib=size_kib, libraries=_libraries(root)),
            encoding="utf-8",
        )
        subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", f"-z{_XZ_LEVEL}", "--build", root, path], check=True)
    return path


def _lay_out(folder: Path, root: Path) -> None:
    shutil.copytree(folder, root / "opt/dipline", symlinks=True)
    copies = {
        "applications/dipline.desktop": _LINUX / "dipline.desktop",
        "mime/packages/dipline.xml": _LINUX / "dipline.xml",
        "icons/hicolor/256x256/apps/dipline.png": folder / "dipline-files/dipline_resources/icon.png",
        "doc/dipline/copyright": folder / "dipline-licences/dipline/LICENSE",
    }
    for place, source in copies.items():
        target = root / "usr/share" / place
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    (root / "usr/share/doc/dipline/licences").symlink_to("/opt/dipline/dipline-licences")
    (root / "usr/bin").mkdir()
    (root / "usr/bin/dipline").symlink_to("/opt/dipline/dipline")


def _libraries(root: Path) -> str:
    """The packages of the libraries that the folder links to and lacks. One that is not installed here is an error."""
    app = root / "opt/dipline"
    binaries = [app / "dipline", *(file for file in app.rglob("*.so*") if not file.is_symlink())]
    (root.parent / "control").touch()  # dpkg-shlibdeps expects a source package
    bundled = [f"-x{owner.name}" for owner in (app / "dipline-licences").glob("lib*")]
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", f"-l{app / 'dipline-files'}", *bundled, *binaries]
    return subprocess.check_output(command, cwd=root.parents[1], text=True).strip().removeprefix("shlibs:Depends=")
