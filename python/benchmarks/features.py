"""Times every feature through each interface, and prints one table. `scripts/benchmark` runs it.

Words after it pick the features whose names hold one of them.
"""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from inputs import BUILT, COMMAND, ROOT
from rows import ROWS, Job, Row

#: A quick job is repeated for this many seconds, and its best time counts.
PATIENCE = 0.2
FLOORS = {"copy": "a read of the file", "rewrite": "a copy on disk"}
UNITS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}


def clear() -> None:
    if os.listdir("out"):
        shutil.rmtree("out")
        Path("out").mkdir()


def timed(prepare: Callable[[], Job]) -> float:
    start, least = time.perf_counter(), math.inf
    while least == math.inf or time.perf_counter() - start < PATIENCE:
        clear()
        job = prepare()
        began = time.perf_counter()
        job()
        least = min(least, time.perf_counter() - began)
    return least


def process(words: Sequence[object], stdin: str = "") -> Callable[[], bytes]:
    line, given = list(map(str, words)), stdin.encode()

    def run() -> bytes:
        ran = subprocess.run(line, input=given, capture_output=True, check=False)
        if ran.returncode:
            sys.exit(f"{' '.join(line)} failed: {ran.stderr.decode()}")
        return ran.stdout

    return run


def measure(row: Row, amount: int) -> list[float | None]:
    """The floor's seconds, and each interface's as a multiple of them."""
    subject, floors = row.subject(amount), BUILT / "examples/floors"
    floor_job = [row.floor or row.core, amount, subject]
    clear()
    began = time.perf_counter()
    floor = float(process([floors, *floor_job])())
    floor_process = time.perf_counter() - began
    rust = command = python = browser = None
    if row.floor and row.floor != row.core:
        rust = float(process([floors, row.core, amount, subject])()) / floor
    if words := row.command:
        # A command starts and loads its inputs, so its floor is a whole process too.
        if floor < PATIENCE:
            floor_process = timed(lambda: process([floors, "--once", *floor_job]))
        stdin = row.stdin(amount)
        command = timed(lambda: process([COMMAND, *words(amount, subject)], stdin)) / floor_process
    if row.python:
        job = row.python(amount, subject)
        python = timed(lambda: job) / floor
    if row.browser:
        script = ROOT / "web/scripts/benchmark.js"
        browser = float(process(["node", script, *row.browser(amount, subject)])()) / floor
    return [floor, rust, command, python, browser]


def rounded(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}" if number >= 9.95 else f"{number:.1f}"


def duration(seconds: float) -> str:
    unit = next(unit for unit, size in UNITS.items() if seconds >= size)
    return f"{rounded(seconds / UNITS[unit])} {unit}"


def line(row: Row) -> str:
    floors, *interfaces = zip(*(measure(row, amount) for amount in row.amounts), strict=True)
    sizes = " / ".join(f"{amount:,}" for amount in row.amounts)
    floor = " / ".join(map(duration, floors)) + (f", {FLOORS[row.floor]}" if row.floor else "")
    ratios = [" / ".join(rounded(ratio) for ratio in own if ratio) for own in interfaces]
    return f"| {' | '.join([row.feature, f'{sizes} {row.unit}', floor, *ratios])} |"


def main() -> None:
    wanted = [row for row in ROWS if any(word in row.feature for word in sys.argv[1:] or [""])]
    print("| Feature | Small / large | Floor | Rust | Command | Python | Browser |")
    print("|---|---|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(G2048_BINARY=COMMAND, G2048_GAMES=str(Path(folder, "games")))
        Path("out").mkdir()
        for row in wanted:
            print(line(row), flush=True)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
