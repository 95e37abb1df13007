"""Build installers of the last commit.

All need git and uv. `archive` and `deb` need Debian or Ubuntu, with dpkg-dev and Qt's system libraries.
`windows` needs NSIS. On Linux it is built under Wine, with a Python that micromamba fetches.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from ctypes.util import find_library
from pathlib import Path

import linux_packages
import wine
from inside import check_complete

HERE = Path(__file__).resolve().parent
_PYINSTALLER = ("pyinstaller==6.22.3", "pyinstaller-hooks-contrib==2026.11")
_WINDOWS = sys.platform == "win32"


def main() -> None:
    builders = {"windows": windows_setup}
    if not _WINDOWS:
        builders |= {"archive": linux_packages.archive, "deb": linux_packages.deb}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=builders)
    parser.add_argument("-o", "--output", type=Path, default=HERE.parent / "dist", help="a folder (default: dist)")
    arguments = parser.parse_args()
    _check_tools(arguments.kinds)
    os.umask(0o022)
    arguments.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="dipline-build-") as name:
        scratch = Path(name).resolve()
        source = scratch / "source"
        _run("git", "clone", "--quiet", HERE.parent, source)
        _run("git", "-C", source, "--no-pager", "log", "-1", "--format=Building %h, %s")
        version = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
        folders: dict[Callable[[Path, Path], Path], Path] = {}
        for kind in arguments.kinds:
            freeze = _freeze_under_wine if kind == "windows" and not _WINDOWS else _freeze_here
            if freeze not in folders:
                folders[freeze] = freeze(source, Path(tempfile.mkdtemp(dir=scratch)))
            built = builders[kind](folders[freeze], version, arguments.output.resolve())
            print(f"{built}: {built.stat().st_size / 1e6:.1f} MB", flush=True)


def _check_tools(kinds: list[str]) -> None:
    tools = ["git", "uv"]
    if "windows" in kinds:
        tools += ["makensis"] if _WINDOWS else ["makensis", *wine.TOOLS]
    if "archive" in kinds or "deb" in kinds:
        tools += ["dpkg-deb", "dpkg-shlibdeps", "objdump", "xz"]
    if missing := [tool for tool in tools if shutil.which(tool) is None]:
        raise SystemExit(f"The build needs {', '.join(missing)} on the PATH.")
    # dpkg-shlibdeps would miss these only at the very end. A machine that runs the window on X may well lack them.
    if "deb" in kinds and not all(map(find_library, ("wayland-cursor", "wayland-egl"))):
        raise SystemExit("The .deb needs Wayland's libraries: sudo apt install libwayland-cursor0 libwayland-egl1")


def _freeze_here(source: Path, scratch: Path) -> Path:
    """The app's folder for this system."""
    python = scratch / "environment" / ("Scripts/python.exe" if _WINDOWS else "bin/python")
    _run("uv", "venv", "--quiet", "--python", sys.executable, python.parents[1])
    _install(source, scratch, "--python", python)
    _run(python, *_pyinstaller_words(scratch, str))
    folder = scratch / "frozen" / "dipline"
    check_complete([folder / "dipline"])
    return folder


def _freeze_under_wine(source: Path, scratch: Path) -> Path:
    """The app's folder for Windows, made on Linux."""
    wine.prepare(scratch)
    python = wine.install_python(scratch / "python")
    _install(
        source, scratch, "--python", sys.executable, "--target", python.parent / "Lib/site-packages", *wine.UV_TARGET
    )
    os.environ["WINEPATH"] = wine.windows_path(python.parent / "Library" / "bin")
    wine.run_to_end(python, *_pyinstaller_words(scratch, wine.windows_path))
    del os.environ["WINEPATH"]  # the app must not lean on that Python's libraries
    folder = scratch / "frozen" / "dipline"
    check_complete(["wine", folder / "dipline.exe"])
    return folder


def _install(source: Path, scratch: Path, *destination: str | Path) -> None:
    """Install Dipline, its locked dependencies and PyInstaller, and nothing else."""
    locked = scratch / "requirements.txt"
    export = ["export", "--quiet", "--no-dev", "--no-hashes", "--no-emit-project", "--python", sys.executable]
    _run("uv", *export, "--project", source, "--output-file", locked)
    _run("uv", "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", scratch, source)
    _run(
        "uv", "pip", "install", "--quiet", *destination, "--requirement", locked, *_PYINSTALLER, *scratch.glob("*.whl")
    )


def _pyinstaller_words(scratch: Path, spell: Callable[[Path], str]) -> list[str]:
    places = ["--distpath", spell(scratch / "frozen"), "--workpath", spell(scratch / "work")]
    return ["-m", "PyInstaller", "--log-level", "WARN", *places, spell(HERE / "dipline.spec")]


def windows_setup(folder: Path, version: str, output: Path) -> Path:
    """The icon, dipline.ico, lies beside the folder."""
    setup = output / f"dipline-{version}-windows-x64-setup.exe"
    defines = {"FOLDER": folder, "ICON": folder.with_suffix(".ico"), "VERSION": version, "SETUP": setup}
    options = [f"-D{name}={value}" for name, value in defines.items()]
    if not _WINDOWS:
        # Wine may run 64-bit programs only. The script's own compression would take minutes longer.
        options += ["-XTarget amd64-unicode", "-DQUICK"]
    _run("makensis", "-V2", "-WX", *options, HERE / "windows" / "dipline.nsi")
    return setup


def _run(*command: str | Path) -> None:
    if status := subprocess.run(command, check=False).returncode:
        raise SystemExit(f"This failed with status {status}: {' '.join(map(str, command))}")


if __name__ == "__main__":
    main()
