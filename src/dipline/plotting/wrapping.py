"""Plain text broken into lines of a given width."""

from PySide6.QtGui import QFont, QTextLayout, QTextOption


def wrapped(text: str, font: QFont, width_px: float) -> list[str]:
    """The lines into which Qt breaks a text: between words where it can, and anywhere in a word that is too long."""
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout = QTextLayout(text, font)
    layout.setTextOption(option)
    # Qt counts in UTF-16, where some characters take two places.
    units = text.encode("utf-16-le", "surrogatepass")
    lines = []
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width_px)
        first, stop = 2 * line.textStart(), 2 * (line.textStart() + line.textLength())
        lines.append(units[first:stop].decode("utf-16-le", "replace").rstrip())
    layout.endLayout()
    return lines
