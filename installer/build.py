"""Build installers of the last commit.

All need git and uv. `archive` and `deb` need Debian or Ubuntu, with dpkg-dev and Qt's system libraries.
`windows` needs Windows and NSIS.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import linux_packages

HERE = Path(__file__).resolve().parent
_PYINSTALLER = ("pyinstaller==6.22.3", "pyinstaller-hooks-contrib==2026.11")
_WINDOWS = sys.platform == "win32"


def main() -> None:
    builders = (
        {"windows": windows_setup} if _WINDOWS else {"archive": linux_packages.archive, "deb": linux_packages.deb}
    )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="+", choices=builders)
    parser.add_argument("-o", "--output", type=Path, default=HERE.parent / "dist", help="a folder (default: dist)")
    arguments = parser.parse_args()
    tools = ["git", "uv", *(["makensis"] if _WINDOWS else ["dpkg-deb", "dpkg-shlibdeps", "objdump", "xz"])]
    if missing := [tool for tool in tools if shutil.which(tool) is None]:
        raise SystemExit(f"The build needs {', '.join(missing)} on the PATH.")
    os.umask(0o022)
    arguments.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="dipline-build-") as name:
        scratch = Path(name).resolve()
        source = scratch / "source"
        _run("git", "clone", "--quiet", HERE.parent, source)
        _run("git", "-C", source, "--no-pager", "log", "-1", "--format=Building %h, %s")
        version = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
        folder = freeze(_environment(source, scratch), scratch)
        for kind in arguments.kinds:
            built = builders[kind](folder, version, arguments.output.resolve())
            print(f"{built}: {built.stat().st_size / 1e6:.1f} MB", flush=True)


def _environment(source: Path, scratch: Path) -> Path:
    """The Python of a new environment that holds the locked dependencies, and PyInstaller."""
    python = scratch / "environment" / ("Scripts/python.exe" if _WINDOWS else "bin/python")
    locked = scratch / "requirements.txt"
    export = ["export", "--quiet", "--no-dev", "--no-hashes", "--no-emit-project", "--python", sys.executable]
    _run("uv", *export, "--project", source, "--output-file", locked)
    _run("uv", "venv", "--quiet", "--python", sys.executable, python.parents[1])
    _run("uv", "pip", "install", "--quiet", "--python", python, "--requirement", locked, *_PYINSTALLER)
    _run("uv", "pip", "install", "--quiet", "--python", python, "--no-deps", source)
    return python


def freeze(python: Path, scratch: Path) -> Path:
    places = ["--distpath", scratch / "frozen", "--workpath", scratch / "work"]
    _run(python, "-m", "PyInstaller", "--log-level", "WARN", *places, HERE / "dipline.spec")
    return scratch / "frozen" / "dipline"


def windows_setup(folder: Path, version: str, output: Path) -> Path:
    """The icon, dipline.ico, lies beside the folder."""
    setup = output / f"dipline-{version}-windows-x64-setup.exe"
    defines = {"FOLDER": folder, "ICON": folder.with_suffix(".ico"), "VERSION": version, "SETUP": setup}
    options = [f"-D{name}={value}" for name, value in defines.items()]
    _run("makensis", "-V2", "-WX", *options, HERE / "windows" / "dipline.nsi")
    return setup


def _run(*command: str | Path) -> None:
    if status := subprocess.run(command, check=False).returncode:
        raise SystemExit(f"This failed with status {status}: {' '.join(map(str, command))}")


if __name__ == "__main__":
    main()
