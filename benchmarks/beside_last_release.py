"""A benchmark in the last release and then in this clone: python benchmarks/beside_last_release.py window.py logs

The release runs its own version of the script, with the same arguments. Each runs in a temporary folder of its own,
so give a relative name where a script wants a folder for the files that it generates.
"""

import argparse
import io
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import last_release

_BENCHMARKS = Path(__file__).resolve().parent
_NEEDED_BY_SCRIPTS = ("dliswriter", "lasio")


def unpack_release_scripts(folder):
    """The folder of the last release's benchmarks, unpacked in this one."""
    command = ["git", "archive", "--format=zip", last_release.COMMIT, "benchmarks"]
    archive = subprocess.run(command, cwd=_BENCHMARKS.parent, check=True, stdout=subprocess.PIPE).stdout
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return Path(folder) / "benchmarks"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("script", help="its name in benchmarks/")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    name = Path(given.script).name
    last_release.run("-m", "pip", "install", "--quiet", "--disable-pip-version-check", *_NEEDED_BY_SCRIPTS)
    with tempfile.TemporaryDirectory() as folder:
        script = unpack_release_scripts(folder) / name
        if not script.exists():
            parser.error(f"Dipline {last_release.VERSION} has no {name}")
        print(f"== Dipline {last_release.VERSION}", flush=True)
        last_release.run(script, *given.arguments, cwd=folder)
    with tempfile.TemporaryDirectory() as folder:
        print("\n== This clone", flush=True)
        subprocess.run([sys.executable, _BENCHMARKS / name, *given.arguments], cwd=folder, check=True)


if __name__ == "__main__":
    main()
