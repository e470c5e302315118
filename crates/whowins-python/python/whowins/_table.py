"""The rows of a table, for plain Python, pandas and NumPy. Neither of those is imported until it is asked for."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable, Sequence
from html import escape
from importlib import import_module
from typing import Any

_SHOWN_ROWS = 20


def _dtype(values: Sequence[Any]) -> str:
    """A type that holds the values exactly. Floats would round large integers."""
    if all(type(value) is int and -(2**63) <= value < 2**63 for value in values):
        return "int64"
    if all(type(value) is str for value in values):
        return f"U{max(1, *map(len, values))}"
    return "object"


def row_type(columns: Sequence[str]) -> Any:
    return namedtuple("Row", columns, rename=True)


def _unpickled(columns: Sequence[str], rows: Iterable[Any]) -> Table:
    return Table(columns, map(row_type(columns)._make, rows))


class Table(list[Any]):
    """A list of named tuples, one for each legal input. `pandas.DataFrame` and `numpy.array` take it as it is."""

    columns: tuple[str, ...]

    def __init__(self, columns: Sequence[str], rows: Iterable[Any]) -> None:
        super().__init__(rows)
        self.columns = tuple(columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.columns, list(map(tuple, self)))

    def column(self, name: str) -> list[Any]:
        if name not in self.columns:
            raise KeyError(f"no column is called {name!r}; there are {', '.join(self.columns)}")
        index = self.columns.index(name)
        return [row[index] for row in self]

    def to_numpy(self) -> Any:
        """A structured array. Lists, `None` and integers beyond 64 bits stay Python objects."""
        dtype = [(name, _dtype(self.column(name))) for name in self.columns]
        return import_module("numpy").array(list(map(tuple, self)), dtype=dtype)

    def to_pandas(self) -> Any:
        """A data frame in which no integer becomes a float, even beside a `None`."""
        pandas = import_module("pandas")

        def series(values: list[Any]) -> Any:
            defined = [value for value in values if value is not None]
            dtype = _dtype(defined)
            if dtype == "int64":
                return pandas.Series(values, dtype="int64" if len(defined) == len(values) else "Int64")
            return pandas.Series(values, dtype="object" if dtype == "object" else None)

        return pandas.DataFrame({name: series(self.column(name)) for name in self.columns})

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.to_numpy() if dtype is None else import_module("numpy").array(list(map(tuple, self)), dtype=dtype)

    def __repr__(self) -> str:
        rest = f", ... {len(self)} rows in all" if len(self) > _SHOWN_ROWS else ""
        return f"Table([{', '.join(map(repr, self[:_SHOWN_ROWS]))}{rest}])"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[Any]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

        rows = "".join(line("td", row) for row in self[:_SHOWN_ROWS])
        rest = f"<p>… {len(self)} rows in all</p>" if len(self) > _SHOWN_ROWS else ""
        return f"<table>{line('th', self.columns)}{rows}</table>{rest}"
