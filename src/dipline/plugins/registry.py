"""Finding plugins by their entry points, loading each when it is first used, and setting aside those that fail."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, distributions
from importlib.util import find_spec
from pathlib import Path
from traceback import clear_frames, extract_tb, walk_tb
from typing import Any, Literal, get_args

from dipline.errors import Cancelled, DiplineError
from dipline.files import user_folder
from dipline.plugins.builtin import ENTRY_POINTS
from dipline.plugins.interfaces import LogReader, Panel, Picker, PickExporter, Track

Kind = Literal["readers", "exporters", "pickers", "tracks", "panels"]
KINDS: tuple[Kind, ...] = get_args(Kind)
WINDOW_KINDS: tuple[Kind, ...] = ("tracks", "panels")

_TYPES = {"readers": LogReader, "exporters": PickExporter, "pickers": Picker, "tracks": Track, "panels": Panel}


class PluginError(DiplineError):
    """A plugin has been set aside."""


@dataclass(eq=False)
class Plugin:
    """`package` is empty for Dipline's own. `watchers` are called if it is set aside, until Dipline next starts."""

    kind: Kind
    name: str
    entry: EntryPoint
    package: str = ""
    problem: str | None = None
    watchers: list[Callable[[], object]] = field(default_factory=list)

    @property
    def own(self) -> bool:
        return not self.package

    @property
    def module(self) -> str:
        return self.entry.value.partition(":")[0].strip()

    @property
    def label(self) -> str:
        return f"{self.kind[:-1]} '{self.name}' of {self.package or 'Dipline'}"

    @property
    def refusal(self) -> PluginError:
        return PluginError(f"The {self.label} was set aside: {self.problem}")

    @property
    def revision(self) -> str:
        """Changes with the version of a loaded plugin, and with any edit to its module."""
        if self.own:
            return ""
        file = Path(getattr(sys.modules[self.module], "__file__", None) or "")
        return f"{self.package} {self.entry.value} {file.stat().st_mtime_ns if file.is_file() else ''}"

    def load(self) -> Any:
        """The object that its entry point names. An added plugin's is checked against the interface of its kind."""
        if self.problem is not None:
            raise self.refusal
        if self.own:
            return self.entry.load()
        with self.guarded(pass_user_errors=False):
            _check_origin(self.module)
            loaded = self.entry.load()
            _check_interface(loaded, _TYPES[self.kind], self.entry.value)
            return loaded

    def try_load(self) -> Any:
        """The loaded object, or None if the plugin is disabled."""
        try:
            return self.load()
        except PluginError:
            return None

    @contextmanager
    def guarded(self, pass_user_errors: bool = True) -> Iterator[None]:
        """Disable an added plugin that raises, and raise PluginError instead.

        With `pass_user_errors`, a DiplineError passes through, since it is about the user's input.
        """
        try:
            yield
        except (Exception, SystemExit) as error:
            if self.own or (pass_user_errors and isinstance(error, DiplineError | Cancelled)):
                raise
            self.disable(error)
            raise self.refusal from error

    def disable(self, error: BaseException) -> None:
        if self.problem is None:
            package = self.module.partition(".")[0]
            theirs = [frame for frame in extract_tb(error.__traceback__) if package in frame.filename]
            place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
            self.problem = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}{place}"
            # A QPainter that the failed code left open must end now, or Qt crashes.
            clear_frames(error.__traceback__)
            for watcher in list(self.watchers):
                watcher()


def _check_interface(loaded: Any, wanted: type, entry: str) -> None:
    """Raises TypeError unless it is a subclass of Picker, or a well-formed instance of another kind."""
    if wanted is Picker and isinstance(loaded, type) and issubclass(loaded, Picker):
        return
    if wanted is Picker or not isinstance(loaded, wanted):
        raise TypeError(f"{entry} is not a dipline.plugins.{wanted.__name__}")
    title, suffixes = vars(loaded)["title"], vars(loaded).get("suffixes", ())
    if not all(isinstance(text, str) and text for text in (title, *suffixes)):
        raise TypeError("its title and suffixes must be text")
    well_formed = all(suffix.startswith(".") and len(suffix) > 1 for suffix in suffixes)
    if wanted is PickExporter and not (suffixes and well_formed):
        raise TypeError('its suffixes must be like (".csv",)')


def plugin_folder() -> Path:
    return user_folder("settings").absolute() / "plugins"


def plugins(*kinds: Kind) -> list[Plugin]:
    """Dipline's own come first. None is loaded by this."""
    return [plugin for plugin in _discover(plugin_folder()) if plugin.kind in (kinds or KINDS)]


def find(kind: Kind, name: str) -> Plugin | None:
    return next((plugin for plugin in plugins(kind) if plugin.name == name), None)


def blame(error: BaseException) -> bool:
    """Set aside the tracks and panels whose code an uncaught error came through. False if there are none."""
    modules = {str(frame.f_globals.get("__name__")) for frame, _ in walk_tb(error.__traceback__)}
    packages = {module.partition(".")[0] for module in modules}
    suspects = plugins(*WINDOW_KINDS)
    guilty = [plugin for plugin in suspects if plugin.module in modules] or [
        plugin for plugin in suspects if plugin.module.partition(".")[0] in packages
    ]
    # A drawn track runs only under its guard, so a panel from the same code is the one at fault.
    for plugin in [plugin for plugin in guilty if plugin.kind == "panels"] or guilty:
        plugin.disable(error)
    return bool(guilty)


@cache
def _discover(folder: Path) -> tuple[Plugin, ...]:
    found = [
        Plugin(kind, name, EntryPoint(name, value, f"dipline.{kind}"))
        for kind in KINDS
        for name, value in ENTRY_POINTS.get(kind, {}).items()
    ]
    added = [str(path) for path in (folder, *sorted(folder.glob("*.whl")))] if folder.is_dir() else []
    unsafe = _working_folders()
    installed = [entry for entry in sys.path if Path(entry).is_absolute() and Path(entry).resolve() not in unsafe]
    # Last, so that a plugin cannot bring its own copy of a library that Dipline uses.
    sys.path += [entry for entry in added if entry not in sys.path]
    for place in dict.fromkeys(installed + added):
        for plugin in sorted(_offered(place), key=lambda plugin: (plugin.package, plugin.name)):
            rival = next((other for other in found if (other.kind, other.name) == (plugin.kind, plugin.name)), None)
            if rival is None or rival.package != plugin.package:
                plugin.problem = None if rival is None else f"its name is taken by the {rival.label}"
                found.append(plugin)
    return tuple(found)


def _offered(place: str) -> Iterator[Plugin]:
    for package in distributions(path=[place]):
        try:
            entries = [entry for entry in package.entry_points if entry.group.startswith("dipline.")]
            source = f"{package.name} {package.version}" if entries else ""
        except Exception:  # any package on the path may have damaged metadata, and most are no plugins
            continue
        for kind in KINDS:
            for entry in entries:
                if entry.group == f"dipline.{kind}":
                    yield Plugin(kind, entry.name.lower().lstrip("."), entry, source)


def _working_folders() -> set[Path]:
    """Python searches the current folder or the script's, where logs and projects from anyone may lie."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    folders = {Path(script).resolve().parent} if script else set()
    with suppress(OSError):  # the current folder was deleted
        folders.add(Path.cwd().resolve())
    return folders - {plugin_folder().resolve()}


def _check_origin(module: str) -> None:
    """A namesake in a working folder would be imported in place of the plugin."""
    spec = find_spec(module.partition(".")[0])
    for place in (spec.submodule_search_locations or [spec.origin or ""]) if spec else ():
        if place and Path(place).resolve().parent in _working_folders():
            raise ImportError(f"{place} is in the working folder, from which no plugin is loaded")
