"""The list of the layout's tracks, where all that the mouse does to them can be done by key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QListWidget, QMenu, QPushButton, QVBoxLayout, QWidget

from dipline.plotting.tracks.kinds import TRACK_KINDS
from dipline.ui.layout import editing
from dipline.ui.layout.header_menu import or_warn
from dipline.ui.layout.settings_dialog import edit_track
from dipline.ui.tracks.area import TrackArea
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import label, menu_text, row


class ArrangeDialog(QDialog):
    """Each change shows at once, and is a step to undo. It also lists the tracks that this well leaves out."""

    def __init__(self, parent: QWidget, view_model: WellViewModel, tracks: TrackArea) -> None:
        super().__init__(parent)
        self.setWindowTitle("Arrange the tracks")
        self._view_model, self._tracks = view_model, tracks
        self.listing = QListWidget()
        self.listing.setWordWrap(True)
        self.listing.itemActivated.connect(lambda: self._do(self._edit))
        self.add_menu = QMenu(self)
        for kind, described in TRACK_KINDS.items():
            add = partial(self._add, kind)
            self.add_menu.addAction(menu_text(described.title)).triggered.connect(
                lambda _=False, add=add: self._do(add)
            )
        buttons = QVBoxLayout()
        adding = QPushButton("&Add", autoDefault=False)
        adding.setMenu(self.add_menu)
        buttons.addWidget(adding)
        steps: dict[str, Callable[[int], int]] = {
            "&Settings…": self._edit,
            "Move &left": partial(self._move, by=-1),
            "Move &right": partial(self._move, by=1),
            "&Wider": partial(self._widen, by=1),
            "&Narrower": partial(self._widen, by=-1),
            "Re&move": self._remove,
        }
        for text, step in steps.items():
            button = QPushButton(text, autoDefault=False)
            button.clicked.connect(lambda _=False, step=step: self._do(step))
            buttons.addWidget(button)
        close = QPushButton("Close", autoDefault=False)
        close.clicked.connect(self.accept)
        buttons.addStretch()
        buttons.addWidget(close)
        layout = QVBoxLayout(self)
        layout.addWidget(label("From left to right. Widths are in proportion, on screen and on paper.", quiet=True))
        layout.addLayout(row(self.listing, buttons, grow=0))
        self.resize(560, 380)
        self._list(0)
        self.listing.setFocus()

    def _do(self, step: Callable[[int], int]) -> None:
        """Take a step on the chosen track. It returns the number of the track to choose next."""
        or_warn(self, lambda: self._list(step(self.listing.currentRow())))
        self.listing.setFocus()

    def _add(self, kind: str, number: int) -> int:
        editing.add_track(self._view_model, editing.new_track(self._view_model, kind), number + 1)
        return number + 1

    def _edit(self, number: int) -> int:
        edit_track(self, self._view_model, number)
        return number

    def _move(self, number: int, by: int) -> int:
        target = min(max(number + by, 0), self.listing.count() - 1)
        editing.move_track(self._view_model, number, target + 1 if by > 0 else target)
        return target

    def _widen(self, number: int, by: int) -> int:
        editing.step_width(self._view_model, number, by)
        return number

    def _remove(self, number: int) -> int:
        editing.remove_tracks(self._view_model, [number])
        return number

    def _list(self, chosen: int) -> None:
        view_model = self._view_model
        layout, well = view_model.layout, view_model.snapshot()
        self.listing.clear()
        for number, (spec, painter) in enumerate(zip(layout.template.tracks, layout.painters, strict=True)):
            if lack := painter.lacks(well):
                detail = f"left out. {lack}"
            else:
                heading = painter.heading(well, self._tracks.picks.transform, self._tracks.picks.track_style)
                detail = heading.title or ", ".join(scale.label for scale in heading.scales)
            self.listing.addItem(f"{editing.track_title(view_model, number)}, {spec.width_mm:g} mm: {detail}")
        self.listing.setCurrentRow(min(chosen, self.listing.count() - 1))
