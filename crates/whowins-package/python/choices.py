"""The output validator of a problem that has several right outputs.

Each test has a file beside this one, named by the checksums of its input and its answer. That lists where in the answer
other lines may stand. A test without one is a judge error: add tests by `whowins package --input FILE`.
"""

from __future__ import annotations

import json
import sys
import zlib
from pathlib import Path

ACCEPTED = 42
WRONG = 43


def in_words(text: bytes) -> bytes:
    """In lower case, with one space for each run of spaces. A piece of an output may begin or end within a word."""
    return b" ".join((b"." + text + b".").lower().split())[1:-1]


def is_right(output: bytes, pieces: list[list[bytes]], is_exact: bool) -> bool:
    """Whether the output is one text of each piece, in order. One line may start another, so several ends stay open."""
    ends = {0}
    if not is_exact:
        output = in_words(b" " + output + b" ")
        pieces = [[in_words(text) for text in piece] for piece in pieces] + [[b" "]]
        ends = {1}
    for piece in pieces:
        later = set()
        for end in ends:
            start_of_space = end - 1 if not is_exact and output[end - 1 : end] == b" " else end
            for text in piece:
                start = start_of_space if text.startswith(b" ") else end
                if output.startswith(text, start):
                    later.add(start + len(text))
        ends = later
    return len(output) in ends


def main() -> int:
    given, answer = (Path(name).read_bytes() for name in sys.argv[1:3])
    feedback = Path(sys.argv[3])
    key = Path(__file__).parent / f"{zlib.crc32(given):08x}-{zlib.crc32(answer):08x}.json"
    if not key.exists():
        print("the right outputs of this test are not known: add it by `whowins package --input FILE`", file=sys.stderr)
        return 1
    pieces = []
    done = 0
    for start, end, others in json.loads(key.read_bytes()):
        pieces += [[answer[done:start]], [answer[start:end]] + [other.encode("utf-8") for other in others]]
        done = end
    if is_right(sys.stdin.buffer.read(), pieces + [[answer[done:]]], "space_change_sensitive" in sys.argv[4:]):
        return ACCEPTED
    (feedback / "judgemessage.txt").write_text("the output is none of the right ones\n")
    return WRONG


if __name__ == "__main__":
    sys.exit(main())
