"""One line of progress, for a terminal or a notebook."""

import sys
import time

from ._arguments import Json

WIDTH = 20
SECONDS_BETWEEN = 0.5


class Progress:
    """Unless `shown` says, it shows only where someone is likely to watch."""

    def __init__(self, shown: bool | None) -> None:
        in_notebook = "ipykernel" in sys.modules
        self._shown = (in_notebook or sys.stdout.isatty()) if shown is None else shown
        # A notebook paints standard error as a fault.
        self._stream = sys.stdout if in_notebook else sys.stderr
        self._line = ""
        self._due = 0.0

    def show(self, facts: Json) -> None:
        done = min(facts["fraction"], 1.0)
        line = f"[{'#' * int(WIDTH * done):{WIDTH}}] {done:4.0%}  {facts['doing']}"
        self._line = line.ljust(len(self._line))
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + SECONDS_BETWEEN
            self._write(end="")

    def _write(self, end: str) -> None:
        if self._shown and self._line:
            print(f"\r{self._line}", end=end, file=self._stream, flush=True)

    def close(self) -> None:
        self._write(end="\n")
