"""What the methods of a game give. What is undefined, or was not computed, is `None`.

A position or a list of inputs is its one value, or a tuple of its several.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Outcome = Literal["win", "lose", "draw"]
Status = Literal["proved", "conjecture", "unknown", "refuted"]


class Part(NamedTuple):
    """A position that stands in a sum."""

    position: Any
    copies: int


@dataclass(frozen=True)
class Move:
    """A move that keeps a win, a draw or the score."""

    component: int
    """The index of the part in which it is made."""
    to: list[Part]
    """What replaces one copy of that part."""
    gain: int | None
    again: bool


@dataclass(frozen=True)
class Solution:
    """Who wins, and how."""

    outcome: Outcome
    """For the player who starts."""
    winner: str | None
    starter: str
    grundy: int | None
    plies: int | None
    """Both players' moves to the end, when the winner hurries and the loser delays."""
    score: int | None
    """In a scoring game, the final lead of the player who starts."""
    method: Literal["table", "theorem", "conjecture"]
    start: list[Part] = field(repr=False)
    best_moves: list[Move] = field(repr=False)
    """Up to 20."""
    more_moves: bool = field(repr=False)
    line: list[Move] = field(repr=False)
    """Up to 1,000 moves of best play, where they come cheaply."""


@dataclass(frozen=True, repr=False)
class Pattern:
    """What `prove` found. Read `status` first: the formulas of a conjecture are not proved."""

    status: Status
    lose: str | None
    """When the first player loses, in the rule language."""
    draw: str | None
    grundy: str | None
    score: str | None
    outcomes_proved: bool
    """Whether `lose` and `draw` are proved. They can be where the Grundy values are not."""
    given: list[str]
    """The premises. The pattern says nothing where one fails."""
    params: dict[str, str]
    """The params that keep one value."""
    free_params: list[str]
    """Those for every value of which it is stated."""
    period: int | None
    preperiod: int | None
    aperiodic: bool
    """Whether it is proved that no period exists."""
    recurrences: list[str]
    statement: list[str]
    """What it says where formulas do not, as sentences."""
    first_losing: list[Any]
    """Where there is no formula for losing."""
    checked: int | None
    """Without a proof: every input up to this was computed."""
    proved_up_to_length: int | None
    counterexample: Any
    """Inputs at which a refuted claim is wrong."""
    evidence: list[str]
    automaton: dict[str, Any] | None
    """As in the JSON of `whowins prove`."""
    misere: dict[str, Any] | None
    """Likewise."""
    rows: dict[Any, Pattern]
    """With varied params: the pattern under each of their values."""

    def __bool__(self) -> bool:
        """Only what is proved is true."""
        return self.status == "proved"

    def __repr__(self) -> str:
        always = ("status", "lose", "grundy", "score", "period", "counterexample")
        unless_empty = ("given", "params", "free_params", "statement", "first_losing", "evidence")
        names = [name for name in always if getattr(self, name) is not None]
        names += ["draw"] if self.draw not in (None, "false") else []
        names += [name for name in unless_empty if getattr(self, name)]
        return f"Pattern({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


@dataclass(frozen=True)
class Count:
    """What the rows of a table add up to."""

    rows: int
    win: int
    lose: int
    draw: int
    sum: int | None


@dataclass(frozen=True)
class Counterexample:
    """The least input that was found to break a solution."""

    verdict: Literal["wrong", "crash", "timeout"]
    input: str
    expected: str
    got: str
    """The solution's output, or its traceback."""
    confirmed: bool
    """Whether `expected` is exact. Otherwise it rests on a conjecture."""


@dataclass(frozen=True)
class Report:
    """What `check` found, and what it covered. It is true where the solution passed."""

    counterexample: Counterexample | None
    cases: int
    exhaustive: bool
    """Whether the cases are all that the limits allow."""
    conjectured: int
    """How many of their answers rest on a conjecture."""
    largest: int
    unreached: int | None
    """Where the right answers fell short of the limits: the largest number of the least case that has none."""

    @property
    def passed(self) -> bool:
        return self.counterexample is None

    def __bool__(self) -> bool:
        return self.passed


class Test(NamedTuple):
    """One test file, and its answer."""

    input: str
    output: str


def _move(fields: dict[str, Any]) -> Move:
    return Move(**{**fields, "to": [Part(**part) for part in fields["to"]]})


def solution(fields: dict[str, Any]) -> Solution:
    fields["start"] = [Part(**part) for part in fields["start"]]
    for name in ("best_moves", "line"):
        fields[name] = [_move(move) for move in fields[name]]
    return Solution(**fields)


def pattern(fields: dict[str, Any]) -> Pattern:
    fields["params"] = dict(fields["params"])
    fields["rows"] = {values: pattern(row) for values, row in fields["rows"]}
    return Pattern(**fields)


def report(fields: dict[str, Any]) -> Report:
    found = fields.pop("counterexample")
    return Report(counterexample=Counterexample(**found) if found else None, **fields)
