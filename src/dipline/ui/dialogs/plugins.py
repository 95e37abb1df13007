"""The list of plugins."""

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from dipline.plugins.listing import describe_plugins
from dipline.plugins.registry import plugin_folder
from dipline.ui.widgets import button, label, row


class PluginsDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plugins")
        self.resize(720, 420)
        how = f"To add a plugin, put its .whl file in this folder and start Dipline again:\n{plugin_folder()}"
        self.listing = QPlainTextEdit(readOnly=True)
        self.listing.setPlainText("\n\n".join([how, "\n".join(describe_plugins(window=True))]))
        column = QVBoxLayout(self)
        column.addWidget(label("A plugin is a program, with all your rights. Add only those you trust.", wrap=True))
        column.addWidget(self.listing)
        column.addLayout(row(None, button("Close", self.accept, focus=True)))
