"""The licence of every bundled file. A file with no known owner, or an owner with no licence text, stops the build."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

_KEPT = Path(__file__).with_name("licences")
_LGPL = ("LGPL-3.0.txt", "GPL-3.0.txt")
# These wheels lack their own licence text, or that of code that is compiled into them.
_LACKING = {
    "contourpy": ("pybind11.txt",),
    "dlisio": ("dlisio.txt", "dlisio-third-party.txt", "pybind11.txt", *_LGPL),
    "python_calamine": ("calamine-third-party.txt",),
    "pyside6_essentials": ("Qt.txt", "Qt-third-party.txt", "ICU.txt", *_LGPL),
    "shiboken6": ("Qt.txt", *_LGPL),
}
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


@dataclass(frozen=True, order=True)
class Owner:
    name: str
    version: str
    texts: tuple[tuple[str, Path], ...]
    metadata: Path | None = None


def owners_of(files: Iterable[Path]) -> list[Owner]:
    packages = {Path(file.locate()).resolve(): each for each in distributions() for file in each.files or ()}
    # PyInstaller's loader is in every executable.
    names, others = {"pyinstaller"}, set()
    for file in {file.resolve() for file in files}:
        if file in packages:
            names.add(packages[file].name)
        elif not _is_pythons(file):
            others.add(_system_owner(file))
    return sorted({_python(), *others, *(package_owner(distribution(name)) for name in names)})


def package_owner(package: Distribution) -> Owner:
    files = package.files or []
    texts = [
        (file.as_posix().split(".dist-info/")[-1].removeprefix("licenses/"), Path(file.locate()))
        for file in files
        if _LICENCE_NAME.search(file.name) and file.suffix not in (".py", ".pyc")
    ]
    # A wheel that is built with Rust lists its crates, with their authors and licences.
    crates = [(file.name, Path(file.locate())) for file in files if file.match("*.dist-info/sboms/*.cyclonedx.json")]
    texts += [(name, _KEPT / name) for name in _LACKING.get(package.name.lower().replace("-", "_"), ())]
    if not texts:
        raise SystemExit(f"{package.name} has no licence text. Add it to {_KEPT}, and name it in {__file__}.")
    metadata = next(Path(file.locate()) for file in files if file.match("*.dist-info/METADATA"))
    return Owner(package.name, package.version, (*texts, *crates), metadata)


def write(owners: list[Owner], folder: Path) -> None:
    for owner in owners:
        for name, source in owner.texts:
            target = folder / owner.name / name
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    listing = "".join(f"{owner.name} {owner.version}\n" for owner in owners)
    heading = "This copy of Dipline holds the following. The licence of each is in the folder of its name.\n\n"
    (folder / "README.txt").write_text(heading + listing, encoding="utf-8")


def _python_home() -> Path:
    return Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")).resolve()


def _is_pythons(file: Path) -> bool:
    return file.name.startswith("libpython") or (
        file.is_relative_to(_python_home()) and "site-packages" not in file.parts
    )


def _python() -> Owner:
    return Owner("Python", platform.python_version(), (("LICENSE.txt", _python_home() / "LICENSE.txt"),))


def _system_owner(file: Path) -> Owner:
    if sys.platform == "win32" and re.match(r"(concrt|msvcp|vcomp|vcruntime)140", file.name.lower()):
        # Python's licence for Windows states the terms on which Microsoft's runtime is passed on.
        return Owner("Microsoft Visual C++ runtime", "14", _python().texts)
    # dpkg may know a library in /usr/lib by its older place, /lib.
    places = [str(file), str(file).removeprefix("/usr")]
    found = _dpkg_query("--search", *places) if shutil.which("dpkg-query") else ""
    if not found:
        raise SystemExit(f"{file} belongs to no package, so its licence is unknown.")
    name = found.split(":")[0]
    notice = Path("/usr/share/doc", name, "copyright")
    cited = set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(encoding="utf-8")))
    texts = tuple((path.name, path) for path in [notice, *map(Path, sorted(cited))] if path.is_file())
    return Owner(name, _dpkg_query("--show", "--showformat=${Version}\n", name).split()[0], texts)


def _dpkg_query(*words: str) -> str:
    return subprocess.run(["dpkg-query", *words], capture_output=True, text=True, check=False).stdout
