"""The files that the benchmark's jobs read. Each is made on first use, in the working directory."""

import os
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import g2048

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
COMMAND = str(BUILT / "g2048")
POLICY = str(ROOT / "checkpoints/policy-td-4x4.safetensors")
SCREENSHOT = str(ROOT / "bot/tests/screens/no-rim.png")
# A network that learns many episodes a second.
LEARNER = 'game.size = "3x3"\nagent.tuples = "0123 0134"\nrun.threads = 1\n'


def output(*words: object) -> str:
    line = [COMMAND, *map(str, words)]
    return subprocess.run(line, check=True, capture_output=True, text=True).stdout


def written(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


@cache
def run(tuples: str) -> str:
    settings = {"agent.tuples": tuples, "run.keep": "model"}
    g2048.train("quick", tuples, set=settings, episodes=5000, threads=1, progress=False)
    return tuples


def model(tuples: str = "4x6") -> str:
    return f"{run(tuples)}/model.safetensors"


@cache
def boards(count: int) -> str:
    """A position set from that model's games, shuffled so that no board finds its weights cached."""
    name, games = f"boards-{count}.txt", 1 + count // 500
    output("positions", model(), "--games", games, "--sample", count, "--out", name)
    lines = Path(name).read_text().splitlines(keepends=True)
    return written(name, "".join(lines[at] for at in np.random.default_rng(1).permutation(count)))


@cache
def ranks(count: int) -> NDArray[np.uint8]:
    tiles = np.fromstring(Path(boards(count)).read_text().replace("/", " "), np.int64, sep=" ")
    return np.asarray(np.log2(tiles.clip(1)), np.uint8).reshape(-1, 4, 4)


@cache
def game(moves: int, size: str = "8x8", agent: str = "random") -> str:
    words = ["replay", "--game", 1, "--size", size, "--agent", agent, "--max-moves", moves]
    return written(f"game-{size}-{moves}.json", output(*words, "--json"))


def reviewed_game(moves: int) -> str:
    return game(moves, "4x4", "builtin:depth=2")


def learner() -> str:
    return written("learner.toml", LEARNER)


def sweep(runs: int) -> str:
    seeds = list(range(1, runs + 1))
    more = f"run.episodes = 500\nsweep = {{ seeds = {seeds}, games = 100 }}\n"
    return written(f"sweep-{runs}.toml", LEARNER + more)


@cache
def site() -> str:
    """All the files of a site, end to end."""
    output("site", "--out", "www")
    files = [path for path in Path("www").rglob("*") if path.is_file()]
    Path("site.bytes").write_bytes(b"".join(map(Path.read_bytes, files)))
    return "site.bytes"
