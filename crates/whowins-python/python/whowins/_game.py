"""A game, and all that can be asked of it."""

from __future__ import annotations

import copy
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, SupportsIndex, Union

from . import _engine, _results
from ._documents import Editorial, Picture, Program, Tree
from ._errors import InputError, OutOfMemory, warn
from ._results import Count, Pattern, Report, Solution, Test
from ._solutions import as_program
from ._table import Table, row_type

Value = Union[SupportsIndex, str, Iterable[Any]]
"""An int of any size, a str, a tuple, or any other iterable for a list."""
Bounds = Union[SupportsIndex, Sequence[SupportsIndex], None]
"""One bound for all inputs, or one for each."""
Lang = Literal["en", "zh"]
Language = Literal["cpp", "java", "python", "rust"]

_CONJECTURE = {"en": "this rests on a conjecture, and may be wrong", "zh": "这个结果依赖猜想，可能有错"}

_PLUS = {
    "en": "this `+` adds numbers; for games side by side, use `solve_sum`",
    "zh": "这里的 `+` 是数的加法；几个游戏的和请用 `solve_sum`",
}


class _Call(NamedTuple):
    """What the engine may spend on one call."""

    lang: Lang
    timeout: float | None = None
    max_memory: int | None = None
    threads: int | None = None


def _in_language(lang: Lang) -> _Call:
    if lang not in ("en", "zh"):
        raise InputError(f"lang is {lang!r}, and not 'en' or 'zh'", hint="choose one of them")
    return _Call(lang)


def _listed(bounds: Bounds) -> list[Any]:
    return [] if bounds is None else list(bounds) if isinstance(bounds, Iterable) else [bounds]


def _rows(start: Bounds, to: Bounds, length: int | None = None, where: str | None = None) -> dict[str, Any]:
    if callable(where):
        raise TypeError('`where` is a condition in the rule language, such as "outcome == lose"')
    return {"start": _listed(start), "to": _listed(to), "length": length, "filter": where}


class Game:
    """Checked rules. A game never changes: `with_params` and the like give another.

    Every method that computes releases the GIL, and ends at Ctrl-C. Its `timeout` is in seconds.
    """

    def __init__(self, rules: str, *, lang: Lang = "en") -> None:
        """Checks rules that are given as text. `lang` is the language of all messages, pictures and editorials."""
        call = _in_language(lang)
        self._begin(_engine.Game.parse(call, rules), call)

    def _begin(self, written: _engine.Game, call: _Call) -> None:
        self._call = call
        self._without_params = written
        self._params: dict[str, Value] = {}
        self._changes: tuple[Callable[[Game], Game], ...] = ()
        self._game = written
        warn(written.warnings(call), frames_to_user=2)

    @classmethod
    def parse(cls, rules: str, *, lang: Lang = "en") -> Game:
        """The same as `Game(rules)`."""
        call = _in_language(lang)
        parsed = cls.__new__(cls)
        parsed._begin(_engine.Game.parse(call, rules), call)
        return parsed

    @classmethod
    def load(cls, game: str | os.PathLike[str], *, lang: Lang = "en") -> Game:
        """A built-in game, a `.game` file, an octal code such as `"0.77"`, or `"take:1,3,4"`."""
        call = _in_language(lang)
        loaded = cls.__new__(cls)
        loaded._begin(_engine.Game.load(call, game) if isinstance(game, str) else _engine.Game.open(call, game), call)
        return loaded

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.rules, self._call, self._changes, self._params)

    def __copy__(self) -> Game:
        other = type(self).__new__(type(self))
        vars(other).update(vars(self))
        return other

    def _changed(
        self, without_params: _engine.Game, params: dict[str, Value], *changes: Callable[[Game], Game]
    ) -> Game:
        other = copy.copy(self)
        other._changes += changes
        other._without_params, other._params, other._game = without_params, params, without_params
        for name, value in params.items():
            other._game = other._game.with_param(self._call, name, value)
        return other

    def with_params(self, /, **params: Value) -> Game:
        """With these values for its params: `with_params(m=5, takes={1, 4})`."""
        return self._changed(self._without_params, {**self._params, **copy.deepcopy(params)})

    def with_first(self, player: str) -> Game:
        """With that player to start."""
        return self._changed(
            self._without_params.with_first(self._call, player), self._params, partial(Game.with_first, player=player)
        )

    def misere(self) -> Game:
        """With win and lose swapped in every ending."""
        return self._changed(self._without_params.misere(), self._params, Game.misere)

    def with_budget(
        self, *, timeout: float | None = None, max_memory: int | None = None, threads: int | None = None
    ) -> Game:
        """With these limits on each call. `max_memory` is in bytes."""
        other = copy.copy(self)
        other._call = _Call(self._call.lang, timeout, max_memory, threads)
        return other

    def _within(self, timeout: float | None) -> _Call:
        return self._call if timeout is None else self._call._replace(timeout=timeout)

    def _warn(self, texts: Mapping[str, str], frames_to_user: int) -> None:
        text = texts[self._call.lang]
        warn([(text, text, None, None)], frames_to_user + 1)

    def _disclose(self, method: str, frames_to_user: int) -> None:
        if method == "conjecture":
            self._warn(_CONJECTURE, frames_to_user + 1)

    def _spread(self, inputs: tuple[Value, ...]) -> list[Value]:
        """A position comes back as one tuple, so it may be given as one."""
        is_packed = len(inputs) == 1 < len(self.inputs)
        return list(inputs[0]) if is_packed and isinstance(inputs[0], tuple) else list(inputs)

    @property
    def title(self) -> str | None:
        return self._game.title(self._call)

    @property
    def rules(self) -> str:
        return self._game.rules()

    @property
    def players(self) -> tuple[str, str]:
        """The one who starts, then the other."""
        return self._game.players()

    @property
    def inputs(self) -> dict[str, str]:
        """The name and the type of what `solve` takes."""
        return dict(self._game.inputs())

    @property
    def params(self) -> dict[str, str]:
        """The name and the value of each param, as the rules would write it."""
        return dict(self._game.params(self._call))

    def __repr__(self) -> str:
        return f"<whowins.Game {self.title or self.rules!r}>"

    def _solve(self, terms: list[list[Value]], allow_conjecture: bool, timeout: float | None) -> Solution:
        for inputs in terms:
            for value, kind in zip(inputs, self.inputs.values()):
                if kind == "number" and isinstance(value, str) and "+" in re.sub(r"\(.*\)", "", value):
                    self._warn(_PLUS, frames_to_user=2)
        solution = _results.solution(self._game.solve(self._within(timeout), terms, allow_conjecture))
        self._disclose(solution.method, frames_to_user=2)
        return solution

    def solve(self, *inputs: Value, allow_conjecture: bool = False, timeout: float | None = None) -> Solution:
        """Who wins from these inputs, and how."""
        return self._solve([self._spread(inputs)], allow_conjecture, timeout)

    def solve_sum(
        self, terms: Iterable[Any], *, allow_conjecture: bool = False, timeout: float | None = None
    ) -> Solution:
        """Who wins several games side by side: `[3, 4, 5]`, or with two inputs `[(1, 2), (3, 5)]`."""
        if isinstance(terms, (str, bytes)):
            raise TypeError("the terms of a sum are a list, such as [3, 4, 5]")
        listed = [[term] if len(self.inputs) == 1 or isinstance(term, (str, bytes)) else list(term) for term in terms]
        return self._solve(listed, allow_conjecture, timeout)

    def prove(
        self,
        claim: str | None = None,
        *,
        grundy: bool = False,
        score: bool = False,
        vary: Mapping[str, Iterable[int] | str] | None = None,
        timeout: float | None = None,
    ) -> Pattern:
        """Finds the pattern and proves it, or proves or refutes a `claim` in the rule language.

        The claim says when the first player loses; with `grundy` or `score`, it gives that number. `vary` asks for one
        formula over those params too. Running out of time, by default 10 seconds, is no error: read the status.
        """
        gives = "grundy" if grundy else "score" if score else "lose"
        varied = [
            (name, values if isinstance(values, str) else f"{{{', '.join(map(str, values))}}}")
            for name, values in (vary or {}).items()
        ]
        return _results.pattern(
            self._game.prove(self._within(timeout), grundy, None if claim is None else (gives, claim), varied)
        )

    def table(
        self,
        to: Bounds = None,
        *,
        start: Bounds = None,
        length: int | None = None,
        where: str | None = None,
        plies: bool = False,
        grundy: bool = False,
        score: bool = False,
        timeout: float | None = None,
    ) -> Table:
        """Each legal input from `start` to `to`, both included, with its outcome and the values that are asked for.

        Lists and texts have up to `length` members. `where` is a condition in the rule language: `"outcome == lose"`.
        """
        wanted = {"plies": plies, "grundy": grundy, "score": score}
        columns = [*self.inputs, "outcome", *(name for name, is_wanted in wanted.items() if is_wanted)]
        # An input may have the name of a column.
        columns = [f"{name}_" if name in columns[at + 1 :] else name for at, name in enumerate(columns)]
        rows = self._game.table(
            self._within(timeout), _rows(start, to, length, where), (plies, grundy, score), row_type(columns)._make
        )
        if rows is None:
            raise OutOfMemory(
                "the rows do not fit the memory",
                hint="keep fewer with `where=`, use `count`, or allow more (`max_memory=`)",
            )
        return Table(columns, rows)

    def count(
        self,
        to: Bounds = None,
        *,
        start: Bounds = None,
        length: int | None = None,
        where: str | None = None,
        sum: str | None = None,
        timeout: float | None = None,
    ) -> Count:
        """What the rows of `table` add up to, with the total of the expression `sum`. A theorem counts any number."""
        return Count(**self._game.count(self._within(timeout), _rows(start, to, length, where), sum))

    def judge(self, input: str | bytes, *, allow_conjecture: bool = False, timeout: float | None = None) -> str:
        """The right output for a contest's input."""
        given = input.encode() if isinstance(input, str) else input
        output, method, remarks = self._game.judge(self._within(timeout), given, allow_conjecture)
        warn(remarks)
        self._disclose(method, frames_to_user=1)
        return output

    def check(
        self,
        solution: Callable[[str], str | int] | Callable[[], object],
        *,
        seed: int = 0,
        runs: int | None = None,
        to: int | None = None,
        exact: bool = False,
        timeout: float | None = None,
    ) -> Report:
        """Looks for the least input within the `limits` that breaks `solution`. `to` bounds what has no limit.

        The solution takes the contest's input and returns the output. Or it takes nothing, and reads and prints
        as a program does. It is called on this thread, with no time limit of its own. An exception counts as a crash.
        """
        if runs is not None and runs < 1:
            raise InputError("runs is below 1", hint="ask for at least one run")
        return _results.report(self._game.check(self._within(timeout), as_program(solution), seed, runs, to, exact))

    def tests(
        self, *, seed: int = 0, to: int | None = None, allow_conjecture: bool = False, timeout: float | None = None
    ) -> list[Test]:
        """Test files within the `limits`: samples first, then from small to large."""
        tests, remarks = self._game.tests(self._within(timeout), seed, to, allow_conjecture)
        warn(remarks)
        return [Test(*test) for test in tests]

    def emit(
        self,
        language: Language = "cpp",
        *,
        to: int | None = None,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        allow_conjecture: bool = False,
        timeout: float | None = None,
    ) -> Program:
        """A program that is correct for all that the `limits` allow, and fits the judge's seconds and bytes."""
        judge = {"language": language, "time_limit": time_limit, "memory_limit": memory_limit}
        program = Program(*self._game.emit(self._within(timeout), judge, to, allow_conjecture))
        self._disclose(program.approach, frames_to_user=1)
        return program

    def explain(
        self,
        language: Language = "cpp",
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        timeout: float | None = None,
    ) -> Editorial:
        """An editorial, with a program in that language."""
        judge = {"language": language, "time_limit": time_limit, "memory_limit": memory_limit}
        return Editorial(self._game.explain(self._within(timeout), judge))

    def plot(
        self,
        to: Bounds = None,
        *,
        start: Bounds = None,
        grundy: bool = False,
        plies: bool = False,
        fold: int | None = None,
        timeout: float | None = None,
    ) -> Picture:
        """The table as a picture: of outcomes, of Grundy values, or of how soon each position is won or lost."""
        return Picture(self._game.plot(self._within(timeout), _rows(start, to), grundy, plies, fold))

    def tree(
        self,
        *inputs: Value,
        depth: int | None = None,
        unmerged: bool = False,
        labels: bool = True,
        strategy: bool = False,
        nodes: int | None = None,
        timeout: float | None = None,
    ) -> Tree:
        """The graph of play from these inputs, cut at `nodes` positions: by default 30, or with a `depth` 200."""
        if min(depth or 0, nodes or 0) < 0:
            raise InputError("depth or nodes is negative", hint="give a count")
        nodes = nodes if nodes is not None else 30 if depth is None else 200
        branches = {"depth": depth, "nodes": nodes, "unmerged": unmerged, "labels": labels, "strategy": strategy}
        return Tree(self._game.tree(self._within(timeout), [self._spread(inputs)], branches))


def _unpickled(rules: str, call: _Call, changes: Iterable[Callable[[Game], Game]], params: dict[str, Value]) -> Game:
    game = Game(rules, lang=call.lang).with_budget(
        timeout=call.timeout, max_memory=call.max_memory, threads=call.threads
    )
    for change in changes:
        game = change(game)
    return game.with_params(**params)
