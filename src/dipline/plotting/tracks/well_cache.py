"""A cache for what a painter works out from a whole well."""

from collections.abc import Callable
from typing import Generic, TypeVar

from dipline.plotting.snapshot import WellSnapshot

T = TypeVar("T")


class WholeWellCache(Generic[T]):
    """Keeps one value until the well's picks or its interpretation change."""

    def __init__(self) -> None:
        self._kept: tuple[object, object, T] | None = None

    def get(self, well: WellSnapshot, work_out: Callable[[], T]) -> T:
        if self._kept is None or self._kept[0] is not well.rows or self._kept[1] is not well.interpretation:
            self._kept = well.rows, well.interpretation, work_out()
        return self._kept[2]
