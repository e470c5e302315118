"""What an input validator is made of. A package gets the imports, and those blocks that its own code names.

Lists and tuples of the rules are both tuples here. A failing expression raises an error, and the input is then refused.
"""

from __future__ import annotations

import bisect
import functools
import itertools
import math
import operator
import re
import sys
from typing import Any, Callable, ClassVar, Iterable, Iterator, NamedTuple


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


class Input:
    """The lines of the input, read word by word."""

    NUMBERS = re.compile(r"(?:(?:0|-?[1-9][0-9]*) )*")

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.lines_with_words = len(text.rstrip("\n").split("\n")) if text.strip("\n") else 0
        # While the zeros that end the cases are tried: all is on one line, and no length is checked.
        self.is_trying = False
        self.has_number = self.has_nonzero_number = self.has_nonzero_word = False
        self.words_taken = 0
        self.go_to(0)

    def go_to(self, line: int) -> None:
        self.line = line
        self.words = self.lines[line].split(" ") if self.lines[line] else []
        self.at = 0

    def end_line(self) -> None:
        if not self.is_trying:
            require(self.at == len(self.words), "the line is too long")
            require(self.line + 1 < len(self.lines), "a line or a line break is missing")
            self.go_to(self.line + 1)

    def end(self) -> None:
        require(self.line + 1 == len(self.lines) and not self.words, "the input goes on after the last case")

    def count(self, value: int) -> int:
        require(value >= 0 or self.is_trying, "a count is negative")
        return max(value, 0)

    def take(self, count: int) -> list[str]:
        require(self.at + count <= len(self.words), "the line is too short")
        self.at += count
        self.words_taken += count
        return self.words[self.at - count : self.at]

    def numbers(self, count: int) -> tuple[int, ...]:
        words = self.take(self.count(count))
        for start in range(0, len(words), 1000):
            require(
                bool(self.NUMBERS.fullmatch(" ".join(words[start : start + 1000]) + " ")), "expected a plain number"
            )
        values = tuple(map(int, words))
        self.has_number |= bool(values)
        self.has_nonzero_number |= any(values)
        return values

    def number(self) -> int:
        word = self.take(1)[0]
        require(bool(self.NUMBERS.fullmatch(word + " ")), "expected a plain number")
        self.has_number = True
        self.has_nonzero_number |= word != "0"
        return int(word)

    def word(self, length: int | None = None) -> str:
        if length is not None and self.count(length) == 0:
            return ""
        word = self.take(1)[0]
        require(word != "", "there is a space too many")
        require(length is None or len(word) == length or self.is_trying, "a word has the wrong length")
        self.has_nonzero_word |= word != "0"
        return word

    def letters(self, count: int | None = None) -> tuple[str, ...]:
        if self.is_trying and count is not None:
            return tuple(set(self.take(self.count(count))))
        return tuple(sorted(set(self.word(count))))

    def members(self, count: int, member: Callable[[], Any]) -> tuple[Any, ...]:
        return tuple([member() for _ in range(self.count(count))])

    def rows(self, count: int, member: Callable[[], Any]) -> tuple[Any, ...]:
        rows = []
        for _ in range(self.count(count)):
            rows.append(member())
            self.end_line()
        return tuple(rows)


def until_eof(source: Input) -> Iterator[None]:
    while source.line < source.lines_with_words:
        taken = source.words_taken
        yield
        require(source.words_taken > taken, "a case reads nothing")


def until_mark(source: Input, mark: str, copies: int) -> Iterator[None]:
    for _ in until_eof(source):
        if source.words[:1] == [mark]:
            require(source.take(copies) == [mark] * copies, "the mark that ends the cases is wrong")
            source.end_line()
            return
        yield
    raise ValueError("the mark that ends the cases is missing")


def is_case_of_zeros(source: Input, read: Callable[[], None]) -> bool:
    if set(source.words) != {"0"}:
        return False
    source.is_trying = True
    try:
        read()
        return source.at == len(source.words)
    except (ArithmeticError, LookupError, ValueError):
        return False
    finally:
        source.is_trying = False
        source.at = 0


def until_zero(source: Input, read: Callable[[], None], has_lone_zero: bool) -> Iterator[None]:
    """Unlike the others, it reads the fields of each case itself."""
    for _ in until_eof(source):
        is_lone_zero = source.words == ["0"] and source.line + 1 == source.lines_with_words
        if is_lone_zero if has_lone_zero else is_case_of_zeros(source, read):
            source.take(len(source.words))
            source.end_line()
            return
        source.has_number = source.has_nonzero_number = source.has_nonzero_word = False
        read()
        is_case = source.has_nonzero_number or (source.has_nonzero_word and not source.has_number)
        require(is_case, "the zeros that end the cases are laid out wrongly")
        yield
    raise ValueError("the zeros that end the cases are missing")


def run(main: Callable[[Input], None], foreign: str) -> None:
    """Exits with 42 where standard input is valid, and else with 43."""
    getattr(sys, "set_int_max_str_digits", lambda digits: None)(0)
    sys.setrecursionlimit(10000)
    source = Input("")
    try:
        text = sys.stdin.buffer.read().decode("utf-8")
        require(not re.search(foreign, text), "the input holds a carriage return, a tab or a hidden character")
        source = Input(text)
        main(source)
        source.end()
    except (ArithmeticError, LookupError, ValueError) as fault:
        sys.stderr.buffer.write(f"at or before line {source.line + 1}: {fault}\n".encode("utf-8", "replace"))
        sys.exit(43)
    sys.exit(42)


REMEMBERED: dict[Callable[[], Any], Any] = {}


def remembered(value: Callable[[], Any]) -> Callable[[], Any]:
    """For a `let` that may change with the case or the part."""
    return lambda: REMEMBERED[value] if value in REMEMBERED else REMEMBERED.setdefault(value, value())


def constant(value: Callable[[], Any]) -> Callable[[], Any]:
    return functools.lru_cache(maxsize=None)(value)


class IntSet:
    """A finite set of numbers, as rising runs that do not touch."""

    def __init__(self, runs: Iterable[tuple[int, int]]) -> None:
        self.runs: list[tuple[int, int]] = []
        for low, high in sorted(run for run in runs if run[0] <= run[1]):
            if self.runs and low <= self.runs[-1][1] + 1:
                self.runs[-1] = (self.runs[-1][0], max(high, self.runs[-1][1]))
            else:
                self.runs.append((low, high))

    def __contains__(self, value: int) -> bool:
        after = bisect.bisect(self.runs, (value, math.inf))
        return after > 0 and value <= self.runs[after - 1][1]

    def __iter__(self) -> Iterator[int]:
        return itertools.chain.from_iterable(range(low, high + 1) for low, high in self.runs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, IntSet) and self.runs == other.runs

    def __lt__(self, other: IntSet) -> bool:
        return self.runs < other.runs

    def __le__(self, other: IntSet) -> bool:
        return self.runs <= other.runs

    def __hash__(self) -> int:
        return hash(tuple(self.runs))

    def upto(self, cap: int) -> IntSet:
        return IntSet((low, min(high, cap)) for low, high in self.runs)

    def finite(self) -> IntSet:
        return self


def set_of(members: Iterable[int]) -> IntSet:
    return IntSet((member, member) for member in members)


class LazySet(NamedTuple):
    """A set whose members are listed only on demand."""

    has: Callable[[int], bool]
    members_upto: Callable[[int], Iterable[int]]
    cap: Any = math.inf

    def __contains__(self, value: Any) -> bool:
        return bool(1 <= value <= self.cap) and self.has(value)

    def upto(self, cap: int) -> LazySet:
        return self._replace(cap=min(cap, self.cap))

    def finite(self) -> IntSet:
        return set_of(self.members_upto(max(self.cap, 0))).upto(self.cap)


def squares() -> LazySet:
    return LazySet(lambda n: math.isqrt(n) ** 2 == n, lambda cap: (k * k for k in range(1, math.isqrt(cap) + 1)))


def is_prime(n: int) -> bool:
    """Miller and Rabin's test, which these bases make exact below 2**64."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if n < 2 or any(n % base == 0 for base in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for base in bases:
        power = pow(base, (n - 1) >> twos, n)
        if power != 1 and all(pow(power, 1 << step, n) != n - 1 for step in range(twos)):
            return False
    require(n < 2**64, "a number is too large to be shown prime")
    return True


def primes() -> LazySet:
    return LazySet(is_prime, lambda cap: filter(is_prime, range(2, cap + 1)))


def rising(first: int, second: int, after: Callable[[int, int], int]) -> LazySet:
    def members_upto(cap: int) -> Iterator[int]:
        member, later = first, second
        while member <= cap:
            yield member
            member, later = later, after(member, later)

    return LazySet(lambda n: n in members_upto(n), members_upto)


def fibonacci() -> LazySet:
    return rising(1, 2, operator.add)


def powers(base: int) -> LazySet:
    require(base >= 2, "a base is below 2")
    return rising(1, base, lambda _, last: last * base)


def prime_factors(n: int) -> list[int]:
    """By Pollard's rho method."""
    if n == 1 or is_prime(n):
        return [n] if n > 1 else []
    factor, step = 2 if n % 2 == 0 else n, 0
    while factor == n:
        slow, fast, factor, step = 2, 2, 1, step + 1
        while factor == 1:
            slow = (slow * slow + step) % n
            fast = ((fast * fast + step) ** 2 + step) % n
            factor = math.gcd(slow - fast, n)
    return prime_factors(factor) + prime_factors(n // factor)


def divisors(n: int) -> LazySet:
    def members_upto(cap: int) -> set[int]:
        found = {1}
        for prime in prime_factors(max(n, 1)):
            found |= {divisor * prime for divisor in found}
        return found

    return LazySet(lambda divisor: n % divisor == 0, members_upto, n)


def digits(n: int, base: int) -> IntSet:
    require(n >= 0 and base >= 2, "`digits` of a negative number, or in a base below 2")
    found = {n % base}
    while n >= base:
        n //= base
        found.add(n % base)
    return set_of(found)


def between(value: int, low: int, high: int) -> bool:
    return low <= value <= high


def power(base: int, exponent: int) -> int:
    require(exponent >= 0 and (abs(base).bit_length() - 1) * exponent <= 2**20, "an exponent is negative or too large")
    return int(base**exponent)


def shifted(value: int, by: int) -> int:
    require(by >= 0 and (value == 0 or by <= 2**20), "a shift is negative or too large")
    return value and value << by


def popcount(n: int) -> int:
    require(n >= 0, "`popcount` of a negative number")
    return bin(n).count("1")


def zeros(n: int, base: int) -> int:
    require(n >= 0 and base >= 2, "`zeros` of a negative number, or in a base below 2")
    found = 0
    while n > 0 and n % base == 0:
        n, found = n // base, found + 1
    return found


def positive(step: int) -> int:
    require(step > 0, "a step is not positive")
    return step


def nimsum(values: Iterable[int]) -> int:
    return functools.reduce(operator.xor, values, 0)


def mex(values: Iterable[int]) -> int:
    seen = set(values)
    return next(n for n in itertools.count() if n not in seen)


def size(value: Any) -> int:
    runs = getattr(value, "runs", None)
    return len(value) if runs is None else sum(high - low + 1 for low, high in runs)


def place(a: Any, index: int, is_from_end: bool = False) -> int:
    index = len(a) - index if is_from_end else index
    require(0 <= index < len(a), "an index is out of range")
    return index


def member(a: Any, index: int) -> Any:
    if index < 0:
        raise IndexError("an index is negative")
    return a[index]


def sliced(a: Any, start: int, stop: int, step: int, are_from_end: tuple[bool, bool]) -> Any:
    require(start >= 0 and stop >= 0, "a slice has a negative end")
    start = max(len(a) - start, 0) if are_from_end[0] else start
    stop = max(len(a) - stop, 0) if are_from_end[1] else stop
    return a[start : stop : positive(step)]


def character(text: str) -> str:
    require(len(text) == 1, "expected one character")
    return text


def put(a: Any, index: int, value: Any, is_from_end: bool) -> Any:
    index = place(a, index, is_from_end)
    return a[:index] + (character(value) if isinstance(a, str) else (value,)) + a[index + 1 :]


def drop(a: Any, index: int, is_from_end: bool) -> Any:
    index = place(a, index, is_from_end)
    return a[:index] + a[index + 1 :]


def repeated(a: Any, times: int) -> Any:
    require(len(a) * times <= 2**26, "a list or a text is too long")
    return a * max(times, 0) if a else a


class Directory:
    """Where the members stand in the lists that are searched more than once, so that a loop of searches is linear."""

    known: ClassVar[dict[int, tuple[Any, dict[Any, list[int]]]]] = {}
    members_held = 0

    @classmethod
    def places(cls, a: Any, wanted: Any) -> list[int]:
        if isinstance(a, str) and len(wanted) != 1:
            return [at for at in range(len(a) + 1) if a.startswith(wanted, at)]
        if id(a) not in cls.known:
            cls.members_held += len(a) + 20
            if cls.members_held > 5_000_000:
                cls.known, cls.members_held = {}, 0
            # The list is kept, so that no other gets its id.
            cls.known[id(a)] = (a, {})
            return [at for at, own in enumerate(a) if own == wanted]
        places = cls.known[id(a)][1]
        if not places:
            for at, own in enumerate(a):
                places.setdefault(own, []).append(at)
        return places.get(wanted, [])


def contains(a: Any, wanted: Any) -> bool:
    return wanted in a if len(a) < 50 or isinstance(a, str) else bool(Directory.places(a, wanted))


def occurrences(a: Any, wanted: Any) -> int:
    return len(Directory.places(a, wanted))


def first_place(a: Any, wanted: Any) -> int:
    return next(iter(Directory.places(a, wanted)), len(a))


def in_order(a: Any) -> Any:
    return "".join(sorted(a)) if isinstance(a, str) else tuple(sorted(a))


def distinct(a: Any) -> bool:
    return len(set(a)) == len(a)


def stretches(a: Any) -> tuple[tuple[Any, int], ...]:
    return tuple((own, len(list(run))) for own, run in itertools.groupby(a))


def with_code(code: int) -> str:
    require(not 0xD800 <= code <= 0xDFFF, "no character has that code")
    return chr(code)


def spelled_by(text: str) -> int:
    require(bool(re.fullmatch("[+-]?[0-9]+", text.strip())), "`int` of a text that is no number")
    return int(text)


def letter_set(*items: Any) -> tuple[str, ...]:
    return tuple(sorted({character(own) for item in items for own in ((item,) if isinstance(item, str) else item)}))


def letter_range(first: str, last: str) -> tuple[str, ...]:
    codes = range(ord(character(first)), ord(character(last)) + 1)
    return tuple(chr(code) for code in codes if not 0xD800 <= code <= 0xDFFF)


def subsets(a: Any, kept: int | None = None) -> tuple[Any, ...]:
    lengths = [length for length in range(len(a) + 1) if kept in (None, length)]
    require(sum(math.comb(len(a), length) for length in lengths[:30]) <= 2**26, "there are too many subsets")
    return tuple(subset for length in lengths for subset in itertools.combinations(a, length))


def partitions(total: int, least: int = 1) -> tuple[tuple[int, ...], ...]:
    require(total < 100, "there are too many partitions")
    longer = ((first,) + rest for first in range(least, total + 1) for rest in partitions(total - first, first))
    return tuple(longer) if total else ((),)


def product(choices: Any) -> tuple[Any, ...]:
    count = math.prod(map(size, choices))
    require(count <= 2**26, "there are too many ways to choose")
    return tuple(itertools.product(*choices)) if count else ()


def neighbours(edges: Any) -> dict[Any, list[Any]]:
    found: dict[Any, list[Any]] = {}
    for edge in edges:
        found.setdefault(edge[0], []).append(edge[1])
        found.setdefault(edge[1], [])
    return found


def reach(edges: Any, start: int) -> IntSet:
    after = neighbours(edges)
    reached, waiting = {start}, [start]
    while waiting:
        fresh = set(after.get(waiting.pop(), ())) - reached
        reached |= fresh
        waiting.extend(fresh)
    return set_of(reached)


def both(edges: Any) -> Any:
    return edges + tuple((edge[1], edge[0]) + edge[2:] for edge in edges)


def is_tree(edges: Any, count: int) -> bool:
    return reach(both(edges), 1) == IntSet([(1, count)]) and len(edges) == count - 1


def is_acyclic(edges: Any) -> bool:
    after = neighbours(edges)
    entering = dict.fromkeys(after, 0)
    for edge in edges:
        entering[edge[1]] += 1
    free = [vertex for vertex in after if entering[vertex] == 0]
    for vertex in free:
        for later in after[vertex]:
            entering[later] -= 1
            if entering[later] == 0:
                free.append(later)
    return len(free) == len(after)


def flat(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(itertools.chain.from_iterable(values))


def column(rows: Iterable[Any], index: int) -> tuple[Any, ...]:
    return tuple(row[index] for row in rows)


def are_within(values: Iterable[int], low: int, high: Any) -> bool:
    return all(low <= value <= high for value in values)


def are_made_of(texts: Iterable[str], allowed: Iterable[str]) -> bool:
    return set("".join(texts)) <= set(allowed)


class Total:
    """A sum over the cases, and the tightest bounds that it has been given."""

    def __init__(self) -> None:
        self.value = 0
        self.low: Any = -math.inf
        self.high: Any = math.inf

    def bound(self, low: int, high: int) -> None:
        self.low, self.high = max(self.low, low), min(self.high, high)

    def is_kept(self) -> bool:
        return bool(self.low <= self.value <= self.high)
