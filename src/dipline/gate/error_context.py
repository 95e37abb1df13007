"""Saying which file, table or well a refusal is about."""

from collections.abc import Iterator
from contextlib import contextmanager

from dipline.errors import DiplineError, MissingInformationError


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the place in front of any refusal."""
    try:
        yield
    except MissingInformationError as error:
        raise DiplineError(
            f"{place}: {error} In a gate file an option is a key of its well, without the dashes."
        ) from error
    except DiplineError as error:
        raise DiplineError(f"{place}: {error}") from error
