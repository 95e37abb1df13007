"""The small TOML files that people edit: templates, attribute lists, gate files and what a campaign shares."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from dipline.errors import DiplineError
from dipline.text_files import open_text


def read_toml(path: Path, largest_bytes: int) -> dict[str, Any]:
    """The file's keys. A DiplineError calls the file "it", so that the caller can say what it was wanted for."""
    try:
        if path.stat().st_size > largest_bytes:
            raise DiplineError(f"It is larger than the limit of {largest_bytes // 1000:,} kB.")
        with open_text(path) as stream:
            return tomllib.loads(stream.read())
    except OSError as error:
        raise DiplineError(f"Cannot read it: {error.strerror or error}.") from error
    except (ValueError, RecursionError) as error:
        raise DiplineError(f"It is not a TOML file: {error}.") from error


def table_in_array(name: str, keys: Mapping[str, Any]) -> str:
    """The text of one [[name]] table. The library would put the tables of a short array on one line."""
    return tomli_w.dumps({name: keys}).replace(f"[{name}]", f"[[{name}]]", 1)
