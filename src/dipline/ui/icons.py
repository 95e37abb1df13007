"""The toolbar's icons: line drawings as SVG paths on a grid of 24, in the theme's colour."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_WAVE = "M2 12C5 3 9 3 12 12S19 21 22 12"
_DOT = "m-1.2 0a1.2 1.2 0 1 0 2.4 0a1.2 1.2 0 1 0-2.4 0"
_PATHS = {
    "open": "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
    "undo": "M8 5L3 10l5 5M3 10h12a5 5 0 0 1 0 10h-4",
    "redo": "M16 5l5 5-5 5M21 10H9a5 5 0 0 0 0 10h4",
    "pick": "M7 4l13 8-13 8z",
    "stop": "M6 6h12v12H6z",
    "one_click": "M2 8C5 1 9 1 12 7s7 6 10 0M10 11v11l3-3h5z",
    "points": f"{_WAVE}M7 5.3{_DOT}M12 12{_DOT}M17 18.7{_DOT}",
    "copy": "M2 8C5 2 9 2 12 8s7 6 10 0M2 16c3-6 7-6 10 0s7 6 10 0",
    "snap": "M5 3v10a7 7 0 0 0 14 0V3h-4.5v10a2.5 2.5 0 0 1-5 0V3zM5 7.5h4.5M14.5 7.5H19",
    "export": "M12 15V3M7 8l5-5 5 5M4 14v7h16v-7",
    "keys": "M2 6h20v13H2zM6 10.5h.1M10 10.5h.1M14 10.5h.1M18 10.5h.1M8 15h8",
}
_SIZES_PX = (18, 36, 54)


@cache
def icon(name: str, colour: str) -> QIcon:
    """The icon of an action, in a colour such as "#1c1f24". An action that has none gets an empty icon."""
    made = QIcon()
    if name not in _PATHS:
        return made
    pen = f'stroke="{colour}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"'
    renderer = QSvgRenderer(f'<svg viewBox="0 0 24 24"><path fill="none" {pen} d="{_PATHS[name]}"/></svg>'.encode())
    for size_px in _SIZES_PX:
        picture = QPixmap(size_px, size_px)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            renderer.render(painter)
        made.addPixmap(picture)
    return made
