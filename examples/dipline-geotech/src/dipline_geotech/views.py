"""Packer seats as a track beside the image, and summed up in a panel."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLabel, QPushButton, QVBoxLayout, QWidget

from dipline.geometry.arrays import Floats
from dipline.plugins import Panel, Track, TrackView, Workspace
from dipline_geotech.seats import packer_seats_m


def seats_of(workspace: Workspace) -> Floats:
    return packer_seats_m(workspace.picks, workspace.reviewed_m)


def make_track(workspace: Workspace) -> object:
    seats_m = seats_of(workspace)

    def update() -> None:
        nonlocal seats_m
        seats_m = seats_of(workspace)

    def draw(painter: QPainter, view: TrackView) -> None:
        for top_m, bottom_m in seats_m.clip(view.top_m, view.bottom_m):
            top_px, bottom_px = view.y_of(top_m), view.y_of(bottom_m)
            painter.fillRect(QRectF(0, top_px, view.width_px, bottom_px - top_px), QColor("#009e73"))

    workspace.on_change(update)
    return workspace.drawn_track(draw, width_px=48)


def make_panel(workspace: Workspace) -> QWidget:
    panel, summary, longest = QWidget(), QLabel(wordWrap=True), QPushButton("Go to the longest seat")
    longest.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the review keys stay with the image

    def update() -> None:
        lengths_m = np.diff(seats_of(workspace))
        longest.setEnabled(len(lengths_m) > 0)
        if len(lengths_m):
            summary.setText(f"Packer seats: {len(lengths_m)}. The longest is {lengths_m.max():.2f} m.")
        else:
            summary.setText("No reviewed wall is unbroken for the length of a packer.")

    def go_to_longest() -> None:
        seats_m = seats_of(workspace)
        workspace.go_to(seats_m[np.diff(seats_m).argmax()].mean())

    column = QVBoxLayout(panel)
    column.addWidget(summary)
    column.addWidget(longest)
    column.addStretch()
    longest.clicked.connect(go_to_longest)
    workspace.on_change(update)
    update()
    return panel


TRACK = Track("Seats", make_track)
PANEL = Panel("Seats", make_panel)
