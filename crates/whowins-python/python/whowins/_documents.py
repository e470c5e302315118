"""Pictures, editorials and programs. Each shows itself in a notebook."""

from __future__ import annotations

import os
from dataclasses import dataclass
from html import escape
from pathlib import Path

from . import _engine
from ._errors import InputError
from ._results import Status


class Picture:
    """A table as a picture."""

    def __init__(self, drawn: _engine.Plot | _engine.Tree) -> None:
        self._drawn = drawn

    @property
    def svg(self) -> str:
        return self._drawn.svg()

    @property
    def png(self) -> bytes:
        png = self._drawn.png()
        if png is None:
            raise InputError("the graph is too large for a PNG", hint="take its SVG, or draw less")
        return png

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as the file's name says: `.svg` or `.png`."""
        ending = Path(path).suffix.lower()
        if ending not in (".svg", ".png"):
            raise InputError(f"the name {str(path)!r} ends in neither .svg nor .png", hint="end it in one of them")
        Path(path).write_bytes(self.png if ending == ".png" else self.svg.encode())

    def _repr_svg_(self) -> str:
        return self.svg


class Tree(Picture):
    """The graph of play from one position."""

    def __init__(self, drawn: _engine.Tree) -> None:
        super().__init__(drawn)
        self.dot = drawn.dot()
        """In Graphviz's language."""
        self.cut = drawn.is_cut()
        """Whether moves were left out for lack of room."""


class Editorial:
    """The rules, small cases, the pattern, its proof, the strategy and the program. `str` gives its Markdown."""

    def __init__(self, written: _engine.Editorial) -> None:
        self._written = written
        self.status: Status = written.status()
        self.markdown = written.markdown()
        """It needs no other file: its pictures are text."""

    @property
    def html(self) -> str:
        """A fragment that holds its pictures."""
        return self._written.html()

    def __str__(self) -> str:
        return self.markdown

    def _repr_markdown_(self) -> str:
        return self.markdown

    def _repr_html_(self) -> str:
        return self.html


@dataclass(frozen=True)
class Program:
    """One source file for the judge. `str` gives its text."""

    source: str
    approach: str
    """How it answers. Only with `"conjecture"` may it be wrong."""

    def __str__(self) -> str:
        return self.source

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.source)}</pre>"
