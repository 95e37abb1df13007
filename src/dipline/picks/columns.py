"""Tables that are held as one array for each column."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from dipline.arguments import refuse_keyword, refuse_value
from dipline.errors import DiplineError
from dipline.geometry.arrays import Bools, Ints
from dipline.option_names import option

Rows = Bools | Ints | slice | list[int]


class ColumnLengthError(DiplineError, ValueError):
    """A column is not as long as its table."""


class ColumnTable:
    """The base of a frozen dataclass whose fields are arrays of one length. Every change makes a new table."""

    BLANKS: ClassVar[Mapping[str, Any]]
    """Every column, and what it holds where nothing is known."""
    id: Ints

    @classmethod
    def from_columns(cls, count: int, columns: Mapping[str, Any]) -> Self:
        """A table of `count` rows from some of its columns. A number, string or tuple stands for every row."""
        given = {**cls.BLANKS, **columns}
        return cls(**{name: cls._column(name, values, count) for name, values in given.items()})

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        """The rows of these tables, one table after another."""
        if not tables:
            return cls.from_columns(0, {})
        filled = [table for table in tables if len(table)] or tables[:1]
        if len(filled) == 1:
            return filled[0]
        return cls(**{name: np.concatenate([getattr(table, name) for table in filled]) for name in cls.BLANKS})

    def __len__(self) -> int:
        return len(self.id)

    def take(self, rows: Rows) -> Self:
        """The table of the rows that a mask, a slice or a list of row numbers chooses."""
        return type(self)(**{name: values[rows] for name, values in vars(self).items()})

    def where(self, chosen: Bools) -> Self:
        """The rows where `chosen` holds. It is quicker than `take`, and copies nothing if it holds for all."""
        return self if chosen.all() else self.take(np.flatnonzero(chosen))

    def has_id(self, ids: Ints) -> Bools:
        """Which rows have one of these ids. Most edits ask for one, which a comparison finds far sooner than `isin`."""
        if len(ids) == 1:
            return np.equal(self.id, ids[0])
        return np.isin(self.id, ids) if len(ids) else np.zeros(len(self), bool)

    def replaced(self, rows: slice, fresh: Self) -> Self:
        """The table with `fresh` in place of a slice of rows. A column that this leaves the same is not copied."""
        start, stop, _ = rows.indices(len(self))
        columns = {}
        for name, values in vars(self).items():
            new = getattr(fresh, name)
            # By their bytes, NaN equals NaN, and an object equals only itself.
            if stop - start == len(new) and values[start:stop].tobytes() == new.tobytes():
                columns[name] = values
            else:
                columns[name] = np.concatenate([values[:start], new, values[stop:]])
        return type(self)(**columns)

    def changed(self, **columns: Any) -> Self:
        """The same rows with other values in some columns."""
        made = {name: self._column(name, values, len(self)) for name, values in columns.items()}
        return type(self)(**vars(self) | made)

    def sorted_by(self, column: str) -> Self:
        """The rows in rising order of a column, and of id where that is equal."""
        values = getattr(self, column)
        if (values[1:] > values[:-1]).all():
            return self
        return self.take(np.lexsort((self.id, values)))

    def spliced(self, column: str, removed_ids: Ints, added: Self) -> Self:
        """A table that is sorted by a column, after some rows have gone and others have come. It stays sorted."""
        values, gone = getattr(self, column), self.has_id(removed_ids)
        touched = np.append(values[gone], getattr(added, column))
        if not len(touched):
            return self
        # Most edits touch one row, and the slices on either side of it cost nothing.
        start, stop = values.searchsorted(touched.min(), "left"), values.searchsorted(touched.max(), "right")
        kept = self.take(slice(start, stop)).where(~gone[start:stop])
        middle = self.join([kept, added]).sorted_by(column)
        return self.replaced(slice(start, stop), middle)

    @classmethod
    def _column(cls, name: str, values: Any, count: int) -> Any:
        if name not in cls.BLANKS:
            refuse_keyword(cls.__name__, name, cls.BLANKS)
        blank = cls.BLANKS[name]
        dtype = {int: np.int64, float: np.float64}.get(type(blank), object)
        is_one_value = isinstance(values, (str, type(blank))) or not np.iterable(values)
        if not is_one_value and len(values) != count:
            raise ColumnLengthError(f"{option(name)} has {len(values)} values for {count} picks.")
        try:
            if is_one_value:
                column = np.empty(count, dtype)
                column.fill(values)
                return column
            if dtype is object and not isinstance(values, np.ndarray):
                return np.fromiter(values, object, count)  # np.array would unpack tuples of arcs
            return np.asarray(values, dtype)
        except (TypeError, ValueError):
            refuse_value(name, values, "numbers")
