"""A user's function as a program that the engine can run."""

from __future__ import annotations

import inspect
import io
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

_USAGE = "a solution takes the contest's input and returns its output, or takes nothing and uses input() and print()"


def _takes(solution: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(solution).bind(*[""] * count)
    except TypeError:
        return False
    except ValueError:
        # A built-in function may have no signature.
        return count == 1
    return True


class _Output(io.TextIOWrapper):
    """What a solution prints. Threads that ran before it are not part of it, and print as ever."""

    def __init__(self, printed: io.BytesIO) -> None:
        super().__init__(printed, encoding="utf-8", newline="\n", write_through=True)
        self._outer = sys.stdout
        self._others = {thread.ident for thread in threading.enumerate()} - {threading.get_ident()}

    def write(self, text: str) -> int:
        return self._outer.write(text) if threading.get_ident() in self._others else super().write(text)


def _on_standard_streams(main: Callable[[], Any], given: str) -> str:
    builtins = sys.modules["builtins"].__dict__
    kept = {name: builtins[name] for name in ("input", "open")}

    def open_file(file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
        if file == 0:
            return sys.stdin.buffer if "b" in mode else sys.stdin
        return kept["open"](file, mode, *rest, **named)

    printed = io.BytesIO()
    stdout = _Output(printed)
    stdin, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(given.encode()), encoding="utf-8")
    # A notebook has an `input` of its own, which would ask the user.
    builtins.update(input=_read_line, open=open_file)
    try:
        with redirect_stdout(stdout):
            main()
    except SystemExit as end:
        if end.code:
            raise
    finally:
        sys.stdin = stdin
        builtins.update(kept)
    return printed.getvalue().decode(errors="replace")


def _read_line(prompt: object = "") -> str:
    print(prompt, end="")
    line: str = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


def as_program(solution: Callable[..., Any]) -> Callable[[str], tuple[bool, str]]:
    """What it gives for an input is whether the solution ended well, and its output or its traceback."""
    takes_input = callable(solution) and _takes(solution, 1)
    if not (takes_input or callable(solution) and _takes(solution, 0)):
        raise TypeError(_USAGE)

    def run(given: str) -> tuple[bool, str]:
        try:
            output = solution(given) if takes_input else _on_standard_streams(solution, given)
        except (Exception, SystemExit):
            return False, traceback.format_exc()
        if isinstance(output, bool) or not isinstance(output, (str, int)):
            raise TypeError(f"the solution returned a {type(output).__name__}; {_USAGE}")
        return True, str(output)

    return run
