"""The last release, which is the benchmarks' baseline: python benchmarks/last_release.py -m dipline --version

On first use it is installed from this clone's history into a virtual environment in the user's cache folder.
The arguments go to that environment's Python.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

from platformdirs import user_cache_path

VERSION = "0.2.0"
COMMIT = "d57d493d4cf003cb4f07d7f05d7bfd34a78ff336"

_CLONE = Path(__file__).resolve().parents[1]


def python(*arguments):
    """The command line that runs the last release's Python with these arguments."""
    folder = user_cache_path("dipline-benchmarks") / COMMIT
    interpreter = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    # -E ignores PYTHONPATH, which could otherwise put this clone's code in the release's place.
    command = [str(interpreter), "-E"]
    finished = folder / "installed"
    if not finished.exists():
        print(f"Installing Dipline {VERSION} in {folder}", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([*command, "-m", "pip", "install", "--quiet", f"git+{_CLONE.as_uri()}@{COMMIT}"], check=True)
        finished.touch()
    return [*command, *map(str, arguments)]


def run(*arguments, **options):
    """Run a script, or `-m dipline` and a command, in the last release. The options are those of `subprocess.run`."""
    return subprocess.run(python(*arguments), **{"check": True, **options})


if __name__ == "__main__":
    sys.exit(run(*sys.argv[1:], check=False).returncode)
