"""Ending tidily when the system asks: `kill`, a job's time limit, a closed terminal, or Ctrl+Break on Windows."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_TIDYING_S = 3.0


class StopSignal(KeyboardInterrupt):
    """The process was told to end. Whatever tidies up after Ctrl+C does so after this too."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


@contextmanager
def raising_stop_signals() -> Iterator[None]:
    """Make such a signal raise StopSignal, in place of ending the process at once.

    A signal that is ignored, as under `nohup`, or that the caller handles, is left alone.
    """
    raised_at = float("-inf")

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal raised_at
        if time.monotonic() - raised_at > _TIDYING_S:  # `timeout` sends two, and the second must not cut that short
            raised_at = time.monotonic()
            raise StopSignal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    handled = [number for number in _SIGNALS if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
