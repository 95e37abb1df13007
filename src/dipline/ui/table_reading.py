"""Reading a table in the background, and asking the user for whatever it does not say."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

from PySide6.QtWidgets import QWidget

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables import Table, read_table
from dipline.ui.column_dialog import ask_table_options
from dipline.ui.tasks import Tasks

T = TypeVar("T")


def read_asking(
    parent: QWidget,
    tasks: Tasks,
    path: Path,
    purpose: Literal["picks", "survey", "marks"],
    read: Callable[..., T],
    done: Callable[[T], object],
) -> None:
    """`read` takes the path and the dialog's answers, and raises MissingInformationError to have it shown."""
    title = f"Reading {path.name}"

    def ask(table: Table) -> None:
        if (answers := ask_table_options(parent, path, table, purpose)) is not None:
            tasks.start(title, lambda _: read(path, **answers), done)

    def failed(error: DiplineError) -> None:
        if isinstance(error, MissingInformationError):
            tasks.start(title, lambda _: read_table(path, purpose), ask)
        else:
            tasks.failed.emit(str(error))

    tasks.start(title, lambda _: read(path), done, failed)
