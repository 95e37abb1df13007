"""Parse a DLIS file in a process of its own.

dlisio holds the interpreter's lock while it indexes a file, which would freeze the window for seconds,
and a damaged file can crash it. The child reports in lines of JSON.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from dipline.errors import DiplineError
from dipline.formats.logs.cache import Manifest
from dipline.formats.logs.store import parse
from dipline.progress import Progress


def parse_dlis(path: Path, folder: Path, progress: Progress) -> Manifest:
    # -P keeps the working folder, which may hold anything, off the import path.
    command = [sys.executable, "-P", "-m", "dipline.formats.logs.apart", str(path), str(folder)]
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        try:
            for line in child.stdout or ():
                match json.loads(line) if line.startswith(b"[") and line.endswith(b"\n") else None:
                    case ["progress", share]:
                        progress(share)
                    case ["manifest", manifest]:
                        return manifest
                    case ["refusal", message]:
                        raise DiplineError(message)
                    case ["disk", number, message]:
                        raise OSError(number, message)
        finally:
            child.kill()
    raise DiplineError(f"The DLIS reader stopped with status {child.returncode}. The file is probably damaged.")


def _tell(*report: Any) -> None:
    print(json.dumps(report), flush=True)


def _work(path: Path, folder: Path) -> None:
    from dipline.formats.logs.read_dlis import read_dlis

    try:
        _tell("manifest", parse(read_dlis, path, folder, lambda share: _tell("progress", share)))
    except DiplineError as error:
        _tell("refusal", str(error))
    except OSError as error:
        _tell("disk", error.errno, error.strerror)


if __name__ == "__main__":
    _work(*map(Path, sys.argv[1:]))
