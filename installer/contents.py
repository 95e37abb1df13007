"""What goes into the app's folder, of all that PyInstaller finds."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import distribution, packages_distributions, requires
from importlib.util import find_spec
from pathlib import Path, PurePath

# PyInstaller's record of a file: its place in the folder, its source, and its kind.
Entry = tuple[str, str, str]

_PACKAGE = Path(find_spec("dipline").origin).parent
_SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in _PACKAGE.rglob("*.py"))
# pyqtgraph imports the last three, whether or not it draws with them.
_QT_USED = {*re.findall(r"^\s*from PySide6\.Qt(\w+) import", _SOURCE, re.MULTILINE), "Svg", "OpenGL", "OpenGLWidgets"}
# The platform plugins link to these.
_QT_LIBRARIES = (*_QT_USED, "DBus", "XcbQpa", "WaylandClient")
_QT_PLUGINS = {
    *("qoffscreen", "qjpeg", "qsvg", "qsvgicon", "qwindows", "qmodernwindowsstyle"),
    *("qxcb", "composeplatforminputcontextplugin", "ibusplatforminputcontextplugin", "qxdgdesktopportal"),
    *("qwayland", "xdg-shell", "qt-plugin-wayland-egl", "adwaita", "bradient"),
}
# Python's own needs, and what desktops often lack. Graphics, fonts, keyboards and the C++ library must be the
# system's own, to match its drivers and settings.
_SYSTEM_LIBRARIES = re.compile(
    r"lib(python3[\d.]*|bz2|crypto|expat|ffi|lzma|sqlite3|ssl|uuid|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so"
    r"|(concrt|msvcp|vcomp|vcruntime)140"
)
_NOT_NEEDED = re.compile(
    r"/translations/|/direct_url\.json$|/uv_[a-z]+\.json$|opengl32sw\.dll$|libonnxruntime\.so"
    r"|/picker-weights\.npz$"  # for training, which needs torch
)
# readline is under the GPL.
_UNUSED_STANDARD = {
    "antigravity", "crypt", "curses", "dbm", "distutils", "ensurepip", "idlelib", "lib2to3", "msilib", "nis",
    "pydoc_data", "readline", "this", "tkinter", "turtle", "turtledemo", "venv",
}  # fmt: skip
UNUSED_MODULES = [
    *sorted(_UNUSED_STANDARD),
    *("_crypt", "_curses", "_curses_panel", "_dbm", "_gdbm", "_tkinter"),
    *("onnx", "torch", "setuptools", "pkg_resources", "sympy", "pyqtgraph.opengl", "PIL._avif"),
    *(f"PySide6.Qt{name}" for name in ("DBus", "Network", "PrintSupport", "Test", "UiTools") if name not in _QT_USED),
]


# imagecodecs imports each codec by name. These decode PNG and the usual compressions of TIFF; the rest take 70 MB.
CODEC_MODULES = [
    f"imagecodecs._{name}" for name in ("shared", "shared_cython", "png", "imcd", "zlib", "deflate", "zstd", "lzma")
]


def modules_in(package: Path) -> list[str]:
    """Commands and plugins are imported by name, which PyInstaller cannot follow."""
    paths = (path.relative_to(package.parent).with_suffix("") for path in package.rglob("*.py"))
    return sorted(".".join(path.parts).removesuffix(".__init__") for path in paths if path.name != "__main__")


def packages_with_data() -> list[str]:
    """Dipline and its dependencies that are pure Python. Their fonts and tables are bundled whole.

    PyInstaller has rules of its own for the large compiled ones.
    """
    required = {_plain(re.match(r"[\w.-]+", line)[0]) for line in requires("dipline") if "extra ==" not in line}
    packages = ["dipline"]
    for package, [owner, *_] in packages_distributions().items():
        is_pure = "-none-any" in (distribution(owner).read_text("WHEEL") or "")
        if _plain(owner) in required and is_pure and package.isidentifier():
            packages.append(package)
    return packages


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def standard_library() -> list[str]:
    """For plugins, which may import what Dipline does not."""
    folder = Path(sysconfig.get_path("stdlib"))
    public = (name for name in sys.stdlib_module_names - _UNUSED_STANDARD if not name.startswith("_"))
    names = sorted(filter(find_spec, public))
    return [*names, *(module for name in names for module in modules_in(folder / name))]


def needed(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if _is_needed(*entry)]


def _is_needed(place: str, source: str, kind: str) -> bool:
    path = PurePath(source if kind == "SYMLINK" else place)
    if _NOT_NEEDED.search(path.as_posix()):
        return False
    if path.parts[0] == "PySide6" and "plugins" in path.parts:
        return path.stem.removeprefix("lib") in _QT_PLUGINS
    if library := re.match(r"(?:lib)?Qt6(\w+)\.", path.name):
        return library[1] in _QT_LIBRARIES
    if kind == "BINARY" and not in_environment(Path(source)):
        return _SYSTEM_LIBRARIES.match(path.name.lower()) is not None
    return True


def in_environment(path: Path) -> bool:
    # On Linux the interpreter's prefix may be /usr, which holds everything else too.
    homes = [sys.prefix, sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")]
    return any(path.resolve().is_relative_to(Path(home).resolve()) for home in homes)
