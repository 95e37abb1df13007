"""RQD as a track beside the image, and summed up in a panel."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLabel, QPushButton, QVBoxLayout, QWidget

from dipline.geometry.arrays import Floats
from dipline.plugins import Panel, Track, TrackView, Workspace
from dipline_geotech.rqd import rqd_by_metre


def runs_of(workspace: Workspace) -> Floats:
    picks = workspace.picks
    return rqd_by_metre(picks.depth_m[picks.interpreted & (picks.group == "fracture")], workspace.reviewed_m)


def make_track(workspace: Workspace) -> object:
    runs = runs_of(workspace)

    def update() -> None:
        nonlocal runs
        runs = runs_of(workspace)

    def draw(painter: QPainter, view: TrackView) -> None:
        for top_m, bottom_m, percent in runs[(runs[:, 1] > view.top_m) & (runs[:, 0] < view.bottom_m)]:
            top_px, bottom_px = view.y_of(top_m), view.y_of(bottom_m)
            bar = QRectF(0, top_px, max(view.width_px * percent / 100, 2), bottom_px - top_px)
            painter.fillRect(bar, QColor("#009e73" if percent >= 75 else "#e69f00" if percent >= 50 else "#d55e00"))

    workspace.on_change(update)
    return workspace.drawn_track(draw, width_px=64, scale=("0", "100"))


def make_panel(workspace: Workspace) -> QWidget:
    panel, summary, worst = QWidget(), QLabel(wordWrap=True), QPushButton("Go to the poorest metre")
    worst.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the review keys stay with the image

    def update() -> None:
        runs = runs_of(workspace)
        worst.setEnabled(len(runs) > 0)
        if len(runs):
            lengths_m = runs[:, 1] - runs[:, 0]
            summary.setText(f"RQD {np.average(runs[:, 2], weights=lengths_m):.0f} % over {lengths_m.sum():.1f} m.")
        else:
            summary.setText("RQD needs reviewed depths.")

    def go_to_worst() -> None:
        runs = runs_of(workspace)
        workspace.go_to(runs[runs[:, 2].argmin(), :2].mean())

    column = QVBoxLayout(panel)
    column.addWidget(summary)
    column.addWidget(worst)
    column.addStretch()
    worst.clicked.connect(go_to_worst)
    workspace.on_change(update)
    update()
    return panel


TRACK = Track("RQD", make_track)
PANEL = Panel("RQD", make_panel)
