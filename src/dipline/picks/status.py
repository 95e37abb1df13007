"""Where a pick stands in its review, and how it came to be."""

from enum import IntEnum

from dipline.geometry.arrays import Bools, Ints


class Status(IntEnum):
    """Where a pick stands. Accepted, edited and manual picks are the interpretation."""

    PROPOSED = 0
    ACCEPTED = 1
    EDITED = 2
    MANUAL = 3
    REJECTED = 4
    THINNED = 5

    @property
    def label(self) -> str:
        return self.name.lower()


class Origin(IntEnum):
    """How a pick came to be. Unlike its status, that stays when the pick is rejected.

    A row of a table from elsewhere has no known origin. A model-aided pick is no prediction, but its plane is the
    model's: it was taken with one click, or copied from such a plane.
    """

    PREDICTED = 0
    ACCEPTED_SINGLY = 1
    ACCEPTED_IN_BULK = 2
    CORRECTED = 3
    DRAWN = 4
    ADOPTED = 5
    UNKNOWN = 6
    MODEL_AIDED = 7

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


def is_standing(status: Ints) -> Bools:
    """Which of these statuses have not been rejected or thinned out."""
    return status < Status.REJECTED.value


def is_interpreted(status: Ints) -> Bools:
    """Which of these statuses are part of the interpretation: accepted, edited or manual."""
    return (status >= Status.ACCEPTED.value) & (status <= Status.MANUAL.value)
