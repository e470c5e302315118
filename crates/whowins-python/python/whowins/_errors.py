"""Why there is no answer, and what is legal but looks like a slip."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import NamedTuple, Optional

Remark = tuple[str, str, Optional[str], Optional[tuple[str, int, int]]]


class Place(NamedTuple):
    """Where in a text something is wrong. Lines and columns count from 1."""

    origin: str
    line: int
    column: int


class _Remarked(Exception):
    message: str
    """The cause alone. `str` gives it with the line at fault and the hint."""
    hint: str | None
    """What to do about it."""
    place: Place | None

    def __init__(
        self, text: str, message: str = "", hint: str | None = None, place: tuple[str, int, int] | None = None
    ) -> None:
        super().__init__(text)
        self.message = message or text
        self.hint = hint
        self.place = Place(*place) if place else None


class Error(_Remarked):
    """Why there is no answer."""

    __module__ = "whowins"


class InputError(Error, ValueError):
    """The rules, the inputs or a file are at fault."""

    __module__ = "whowins"


class OutOfTime(Error):
    """The `timeout` has passed, so the result is unknown."""

    __module__ = "whowins"


class OutOfMemory(Error):
    """The work needs more than `max_memory`, so the result is unknown."""

    __module__ = "whowins"


class NoProgram(Error):
    """No program is known to be correct for all that the limits allow."""

    __module__ = "whowins"


class Warning(_Remarked, UserWarning):
    """Something looks like a slip, or an answer rests on a conjecture."""

    __module__ = "whowins"


_KINDS: dict[str, type[Error]] = {
    "input": InputError,
    "time": OutOfTime,
    "memory": OutOfMemory,
    "no_program": NoProgram,
}


def of_kind(kind: str, remark: Remark) -> Error:
    """The engine raises its errors through this."""
    return _KINDS.get(kind, Error)(*remark)


def warn(remarks: Iterable[Remark], frames_to_user: int = 1) -> None:
    for remark in remarks:
        warnings.warn(Warning(*remark), stacklevel=2 + frames_to_user)
