"""The command `g2048`, which is also `python -m g2048`."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would only be run once the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["g2048", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
