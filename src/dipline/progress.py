"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share done, 0 to 1. It may raise `Cancelled`."""


def no_progress(share: float) -> None:
    """For callers that do not watch."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The callback for one part of a longer job."""
    return lambda share: progress(start + share * (end - start))
