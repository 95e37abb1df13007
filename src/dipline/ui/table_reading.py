"""Reading a table in the background, and asking the user for whatever it does not say."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables import PickTable, Table, read_pick_table
from dipline.formats.tables.names import Purpose
from dipline.formats.tables.preview import check_angles_are_stated
from dipline.formats.tables.questions import without_advice
from dipline.formats.tables.sources import read_tables
from dipline.ui.column_dialog import ask_table_options
from dipline.ui.tasks import Tasks

T = TypeVar("T")


def read_asking(
    parent: QWidget,
    tasks: Tasks,
    path: Path,
    purpose: Purpose,
    read: Callable[..., T],
    done: Callable[[T], object],
    given: Mapping[str, Any] | None = None,
) -> None:
    """Call `read` with the path and the `given` keywords, and `done` with its result.

    If it raises MissingInformationError, or Shift is held, the dialog is shown first and `read` gets its answers.
    """
    title, keywords = f"Reading {path.name}", given or {}

    def open_dialog() -> None:
        tasks.start(title, lambda _: read_tables(path), ask)

    def ask(tables: list[Table]) -> None:
        if (answers := ask_table_options(parent, tasks, path, tables, purpose, keywords)) is not None:
            tasks.start(title, lambda _: read(path, **answers), done)

    def failed(error: DiplineError) -> None:
        if isinstance(error, MissingInformationError):
            open_dialog()
        else:
            tasks.failed.emit(str(error))

    if QGuiApplication.queryKeyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
        open_dialog()
    else:
        tasks.start(title, lambda _: read(path, **keywords), done, failed)


def read_stated_picks(path: Path, **keywords: Any) -> PickTable:
    """As `read_pick_table`, but dips that could be true or apparent are a question."""
    table = read_pick_table(path, **keywords)
    check_angles_are_stated(path.name, table)
    return replace(table, notes=tuple(map(without_advice, table.notes)))
