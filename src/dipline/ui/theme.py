"""The window's light and dark themes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from dipline.ui.settings import settings

_Role = QPalette.ColorRole
_SHADES = {  # light, dark
    _Role.Window: ("#f1f2f4", "#24272c"),
    _Role.Base: ("#ffffff", "#1a1c20"),
    _Role.AlternateBase: ("#f6f7f9", "#202328"),
    _Role.Button: ("#f7f8fa", "#33373e"),
    _Role.WindowText: ("#1c1f24", "#e4e6ea"),
    _Role.Text: ("#1c1f24", "#e4e6ea"),
    _Role.ButtonText: ("#1c1f24", "#e4e6ea"),
    _Role.PlaceholderText: ("#626974", "#9aa1ac"),
    _Role.Mid: ("#c9cdd4", "#454a53"),
    _Role.Highlight: ("#1668b0", "#2a73b8"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.BrightText: ("#a33c00", "#ffb066"),  # warnings
    _Role.Link: ("#1668b0", "#6cb6ff"),
    _Role.ToolTipBase: ("#fff3d6", "#4a3c1c"),
    _Role.ToolTipText: ("#1c1f24", "#f3ead6"),
}


def is_dark() -> bool:
    """Whether the user has chosen the dark theme or, failing a choice, the system has."""
    system = "dark" if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    return settings().value("theme", system) == "dark"


def set_dark(dark: bool) -> None:
    settings().setValue("theme", "dark" if dark else "light")
    apply_theme()


def apply_theme() -> None:
    use_dark = is_dark()
    shades = {role: QColor(dark if use_dark else light) for role, (light, dark) in _SHADES.items()}
    palette = QPalette(shades[_Role.Button], shades[_Role.Window])
    for role, colour in shades.items():
        palette.setColor(role, colour)
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#868c96"))
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
