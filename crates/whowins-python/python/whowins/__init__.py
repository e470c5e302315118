"""Says who wins a two-player game from its rules, proves the pattern, and writes the contest program.

>>> import whowins
>>> game = whowins.Game.load("box")
>>> game.solve(2**70 - 1).outcome
'lose'
>>> game.prove().status
'proved'
"""

from . import _engine
from ._documents import Editorial, Picture, Program, Tree
from ._errors import Error, InputError, NoProgram, OutOfMemory, OutOfTime, Place, Warning
from ._game import Game
from ._results import Count, Counterexample, Move, Part, Pattern, Report, Solution, Test
from ._table import Table

__all__ = [
    "Count",
    "Counterexample",
    "Editorial",
    "Error",
    "Game",
    "InputError",
    "Move",
    "NoProgram",
    "OutOfMemory",
    "OutOfTime",
    "Part",
    "Pattern",
    "Picture",
    "Place",
    "Program",
    "Report",
    "Solution",
    "Table",
    "Test",
    "Tree",
    "Warning",
    "games",
]
__version__ = _engine.VERSION


def games() -> list[str]:
    """The names of the built-in games."""
    return _engine.games()
