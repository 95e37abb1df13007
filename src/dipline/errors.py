"""Exception types. The message of a DiplineError is written for the user and shown as it stands."""

from collections.abc import Sequence
from typing import Any


class DiplineError(Exception):
    """Bad input, or a request that cannot be met."""


class MissingInformationError(DiplineError):
    """The file does not say something that the user can.

    `options` holds the keywords that would supply it, and `advice` is a sentence that names them.
    The window asks for them in a dialog, so it shows the `problem` alone.
    """

    def __init__(self, problem: str, options: Sequence[str], advice: str = "") -> None:
        super().__init__(f"{problem} {advice}".rstrip())
        self.problem = problem
        self.advice = advice
        self.options = tuple(options)

    def __reduce__(self) -> tuple[Any, ...]:
        """So that a child process can return one. Pickle would call `__init__` with the message alone."""
        return _without_init, (type(self), self.args), vars(self)


def _without_init(error_class: type[Exception], args: tuple[Any, ...]) -> Exception:
    return error_class.__new__(error_class, *args)


class ArgumentError(DiplineError, TypeError):
    """A public function was given a keyword that it does not have, or a value of the wrong kind."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
