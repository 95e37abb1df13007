"""Standard output and error, made safe for any text and any destination."""

import errno
import io
import os
import sys


def prepare_streams() -> None:
    """Write UTF-8 to pipes and files, and escape any character that the destination cannot take.

    Windows would use a code page that lacks most letters, and the installed app ignores PYTHONUTF8.
    """
    user_chose = "PYTHONIOENCODING" in os.environ and not sys.flags.ignore_environment
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # the windowed launcher has no console
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8", errors="replace"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if user_chose or stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def is_closed_pipe(error: OSError) -> bool:
    """Whether this says that whoever was reading the output has stopped, as `head` and `more` do."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        # Windows has no better word for it. Its other errors of that number name a file, or have a code of their own.
        return error.filename is None and error.winerror is None
    return isinstance(error, BrokenPipeError)


def drop_unwritable_output() -> None:
    """Discard what cannot be written, which Python would otherwise complain of as it ends."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
