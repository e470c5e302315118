"""The `whowins` command."""

import signal
import sys

from . import _engine


def main() -> int:
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # With this path, a second process imports nothing from the folder that the user works in.
    again = f"import sys; sys.path[:] = {sys.path!r}; from whowins.__main__ import main; main()"
    return _engine.run_command([sys.executable, "-c", again], sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
