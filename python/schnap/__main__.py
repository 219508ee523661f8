"""The `schnap` command, which `python -m schnap` runs too."""

import signal
import sys

from . import _native


def main() -> None:
    # The command handles Ctrl-C itself. Python's handler would run only after the command ends.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What a Python feature prints must not end up in the result, which the engine writes itself.
    sys.stdout = sys.stderr
    sys.exit(_native.main(["schnap", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
