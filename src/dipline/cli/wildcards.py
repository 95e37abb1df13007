"""Expanding `logs/*.dlis`, which no Windows shell does."""

import argparse
import glob
import os
from collections.abc import Iterable
from pathlib import Path

from dipline.errors import DiplineError


def expand_wildcards(arguments: argparse.Namespace, names: Iterable[str]) -> None:
    """Replace each pattern among the named arguments, which hold a path or a list of them, by what it matches."""
    for name in names:
        given = getattr(arguments, name)
        if isinstance(given, list):
            setattr(arguments, name, [path for pattern in given for path in _matches(pattern)])
        elif given is not None:
            first, *others = _matches(given)
            if others:
                raise DiplineError(f"{given} matches {len(others) + 1:,} files, and this command takes one.")
            setattr(arguments, name, first)


def _matches(pattern: Path) -> list[Path]:
    """The paths that fit `*` and `?`, in order. A path with neither, or one that exists as it is, stands for itself."""
    if not any("*" in part or "?" in part for part in pattern.parts if part != pattern.anchor):
        return [pattern]
    if os.path.lexists(pattern):
        return [pattern]
    # Brackets are common in names, and mean nothing to Windows.
    found = sorted(glob.glob(str(pattern).replace("[", "[[]")))  # noqa: PTH207
    if not found:
        raise DiplineError(f"No file matches {pattern}.")
    return [Path(path) for path in found]
