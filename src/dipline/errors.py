"""Exception types. The message of a DiplineError is written for the user and shown as it stands."""

from collections.abc import Sequence


class DiplineError(Exception):
    """Bad input, or a request that cannot be met."""


class MissingInformationError(DiplineError):
    """The file does not say something that the user can.

    `options` holds the names of the arguments that would supply it, so that the window can ask.
    The message names the command-line options.
    """

    def __init__(self, message: str, options: Sequence[str]) -> None:
        super().__init__(message)
        self.options = tuple(options)


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
