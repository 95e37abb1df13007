"""How Dipline starts another copy of itself."""

import sys


def own_command(*words: str) -> list[str]:
    """`dipline WORDS`, both from a Python environment and in the installed app, whose executable is not Python."""
    # -P keeps the working folder, which may hold anything, off the import path.
    return [sys.executable, *([] if getattr(sys, "frozen", False) else ["-P", "-m", "dipline"]), *words]
