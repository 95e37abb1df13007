"""What prove_wine.py runs inside the frozen app. Windows cannot delete a file that is open or mapped."""

import os
from pathlib import Path

from dipline import resources
from dipline.errors import Cancelled
from dipline.files import user_folder
from dipline.formats.logs import scan_log


def cancel_after(limit: float):
    def progress(share: float) -> None:
        if share > limit and list(user_folder("cache").glob("images/*/*")):
            raise Cancelled

    return progress


for log in (Path("logs/Łódź.dlis"), resources.EXAMPLE_LOG):
    cancelled = 0
    for limit in (-1, 0.3, 0.85):
        os.environ["DIPLINE_HOME"] = str(Path(f"cancelled {log.name} {limit}").absolute())
        try:
            scan_log(log, cancel_after(limit))
        except Cancelled:
            cancelled += 1
            left = list(user_folder("cache").glob("images/**/*"))
            assert not left, left
    assert cancelled, f"{log.name} was never cancelled"
