import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BINARY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "g2048"
PATIENCE = 300

TINY = """
game.size = "3x3"
agent.tuples = [[0, 1, 2], [3, 4, 5], [0, 1, 3, 4]]
learning.alpha = 0.5
run = { episodes = 200, threads = 1, log_moves = 2000 }
evaluation.games = 0

[sweep]
seeds = [1, 2]
games = "1-50"
grid = { "learning.lambda" = [0.0, 0.5] }
"""


@pytest.fixture(autouse=True, scope="session")
def answer_ctrl_c():
    """A shell's background job inherits an ignored SIGINT, and Python then leaves it ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiny.toml").write_text(TINY)


def command(*words):
    """The JSON that the native command prints."""
    return json.loads(subprocess.check_output([BINARY, *words, "--json"], timeout=PATIENCE))


def untimed(report):
    timed = ("seconds", "move_seconds")
    return [{k: v for k, v in agent.items() if k not in timed} for agent in report["agents"]]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it hangs"
        time.sleep(0.01)
