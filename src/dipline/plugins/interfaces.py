"""The five kinds of plugin, and what each is given. Qt's objects are typed `Any`, since only the window loads Qt."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from numpy.typing import ArrayLike

from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.progress import Progress


@dataclass(frozen=True, eq=False)
class RawImage:
    """`values` is [rows, columns] with NaN for a gap, or [rows, columns, 3] of uint8 colours. It may be mapped.

    `depth` has a value for each row, rising or falling. Without it, the first row is the shallowest.
    `parameters` are (value, unit) under their LAS names, such as BS and DOI. `curves` are (values, unit) at `depth`.
    Give only what the file says: the user is asked for the rest.
    """

    name: str
    values: ArrayLike
    depth: ArrayLike | None = None
    depth_unit: str = ""
    unit: str = ""
    description: str = ""
    parameters: Mapping[str, tuple[float | str, str]] = field(default_factory=dict)
    curves: Mapping[str, tuple[ArrayLike, str]] = field(default_factory=dict)


class LogSink(Protocol):
    def add_image(self, image: RawImage) -> None:
        """Copy the image into the cache."""


@dataclass(frozen=True)
class LogReader:
    """Its entry point's name is the ending of the files that it reads.

    An `isolated` reader runs in a process of its own, where a native library cannot freeze or crash the window.
    """

    title: str
    read: Callable[[Path, LogSink, Progress], None]
    isolated: bool = False


@dataclass(frozen=True, eq=False)
class ExportJob:
    """`picks` are by depth, and their lengths in metres. `depth_unit` is the one that the user wants written."""

    picks: Picks
    geometry: LogGeometry | None
    depth_unit: str
    well: str


@dataclass(frozen=True)
class PickExporter:
    """The first of `suffixes`, such as ".csv", is the usual one."""

    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Path, ExportJob], None]


class Block(NamedTuple):
    """All the proposals between two depths, with depth, apparent dip and azimuth, class and confidence."""

    top_m: float
    bottom_m: float
    picks: Picks


class Picker(ABC):
    """The entry point names a subclass, which is made with no arguments and run on a worker thread.

    `card` tells the user what it does, and where it fails. `sha256` is that of its weights, if it has any.
    """

    name: str
    version: str
    card: str = ""
    threshold: float = 0.5
    sha256: str = ""
    device: str = ""
    notes: tuple[str, ...] = ()

    def trained_m(self, well: str, fingerprints: Collection[str], log: ImageLog) -> Sequence[Sequence[float]]:
        """The [top, bottom] depths of this well that it has learned from. They are left out of its scores."""
        return ()

    @abstractmethod
    def propose(self, log: ImageLog, focus_m: Callable[[], float]) -> Iterable[Block]:
        """Blocks that do not overlap, in any order. `focus_m()` is the depth that the user is looking at."""


class TrackView(NamedTuple):
    """The depths on screen, and the size of the track that shows them."""

    top_m: float
    bottom_m: float
    width_px: int
    height_px: int

    def y_of(self, depth_m: Any) -> Any:
        return (depth_m - self.top_m) * (self.height_px / (self.bottom_m - self.top_m))


class Workspace(Protocol):
    """The open project, for use on the window's thread."""

    @property
    def geometry(self) -> LogGeometry: ...

    @property
    def log(self) -> ImageLog | None:
        """None while the image is loading or lost."""

    @property
    def picks(self) -> Picks:
        """A copy of the picks and proposals on show, by depth. `picks[picks.interpreted]` is the interpretation."""

    @property
    def reviewed_m(self) -> Floats:
        """[intervals, 2]: the top and bottom of each."""

    @property
    def selected(self) -> Ints: ...

    def select(self, ids: Iterable[int]) -> None: ...

    def go_to(self, depth_m: float) -> None: ...

    def edit(self, label: str, add: Picks | None = None, remove: Iterable[int] = ()) -> None:
        """One step of undo, saved at once. Added picks are manual. A removed pick of the model's is rejected."""

    def on_change(self, call: Callable[[], object]) -> None:
        """Call this whenever the picks, the selection or the image change."""

    def drawn_track(
        self, draw: Callable[[Any, TrackView], object], width_px: int = 80, scale: Sequence[str] = ()
    ) -> object:
        """A track that scrolls and zooms with the others. `draw` gets a QPainter; `scale` labels the header evenly."""


@dataclass(frozen=True)
class Track:
    """`make` is called for each project that opens, and returns `workspace.drawn_track(...)`."""

    title: str
    make: Callable[[Workspace], object]


@dataclass(frozen=True)
class Panel:
    """`make` is called for each project that opens, and returns a QWidget."""

    title: str
    make: Callable[[Workspace], Any]
