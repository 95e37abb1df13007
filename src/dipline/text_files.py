"""Opening text files as people save them, in any usual encoding."""

import math
from pathlib import Path
from typing import TextIO

import charset_normalizer

from dipline.errors import DiplineError

_HEAD_BYTES = 1 << 18
_BINARY_WITHIN = 512
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "latin_1"]


def open_text(path: Path) -> TextIO:
    """The file as a stream of lines that end in "\\n", with no byte-order mark. Only its head is read here."""
    try:
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
            # End the sample between characters. Steps of four keep UTF-16 and UTF-32 whole too.
            while head[-1:] >= b"\x80" and (more := stream.read(4)) and len(head) < 2 * _HEAD_BYTES:
                head += more
        # Columns of numbers look like noise to its tests of language, which these settings switch off.
        # The first of our encodings that decodes the sample then wins.
        guess = charset_normalizer.from_bytes(
            head,
            cp_isolation=_ENCODINGS,
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            language_threshold=math.inf,
            preemptive_behaviour=False,
        ).best()
        if guess is None or "\0" in str(guess)[:_BINARY_WITHIN]:
            raise DiplineError(f"{path.name} is not a text file.")
        return path.open(encoding="utf_8_sig" if guess.encoding == "utf_8" else guess.encoding, errors="replace")
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error
