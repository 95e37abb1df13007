"""What is remembered between days, for every project alike."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

from dipline.files import user_folder

_MOST_RECENT = 10


def settings() -> QSettings:
    return QSettings(str(user_folder("settings") / "dipline.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(name) for name in json.loads(str(settings().value("recent", "[]")))]


def note_recent(path: Path) -> None:
    paths = [path, *(other for other in recent_files() if other != path)]
    settings().setValue("recent", json.dumps([str(path) for path in paths[:_MOST_RECENT]]))
