"""What the benchmark times: each feature, through each interface that offers it."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import inputs
import numpy as np
from inputs import model
from numpy.typing import NDArray

import g2048

Job = Callable[[], object]
Words = list[object]
CORNER = np.array([2, 3, 1, 0])


@dataclass
class Row:
    """Its callables take the amount and the subject, and make their inputs before any timing."""

    feature: str
    unit: str
    amounts: tuple[int, ...]
    #: The job of `cli/examples/floors.rs` that does the work in Rust, and its file or agent.
    core: str
    subject: Callable[[int], str]
    #: The job that is the floor, if that is another.
    floor: str | None = None
    command: Callable[[int, str], Words] | None = None
    stdin: Callable[[int], str] = lambda _: ""
    python: Callable[[int, str], Job] | None = None
    #: The arguments of `web/scripts/benchmark.js`.
    browser: Callable[[int, str], Words] | None = None


def steps(moves: int, _: str) -> Job:
    env = g2048.Env("8x8", max_moves=10**9)

    def play() -> None:
        env.reset(seed=1)
        for move in range(moves):
            env.step(move % 4)

    return play


def vector_steps(games: int, _: str) -> Job:
    envs = g2048.VectorEnv(games)
    envs.reset(seed=1)
    actions = np.arange(100).repeat(games).reshape(100, games) % 4

    def play() -> None:
        for row in actions:
            envs.step(row)

    return play


def hints(count: int, agent: str) -> Job:
    player, boards = g2048.load(agent), Path(inputs.boards(count)).read_text().splitlines()
    return lambda: [player.hint(board) for board in boards]


def corner(_: NDArray[np.uint8], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
    return np.asarray(CORNER[masks[:, CORNER].argmax(axis=1)])


def with_boards(subject: Callable[[], str]) -> Callable[[int], str]:
    return lambda count: inputs.boards(count) and subject()


def followed(_: int, record: str) -> Words:
    return ["hint", "--follow", "--resume", shutil.copy(record, "out/followed.json")]


def model_of(megabytes: int) -> str:
    return model("5x4" if megabytes == 1 else "4x6")


def curves(count: int, run: str) -> list[str]:
    return [f"{run}:name={name}" for name in range(count)]


def on_boards(name: str, core: str, call: Callable[[g2048.Network], Callable[..., object]]) -> Row:
    def python(count: int, file: str) -> Job:
        return partial(call(g2048.Network(file)), inputs.ranks(count))

    return Row(name, "boards", (1, 1_000_000), core, with_boards(model), python=python)


def evaluation(games: int, agent: str) -> Words:
    return ["eval", agent, "--games", games]


ROWS = [
    Row(
        "step a game",
        "moves",
        (100, 200_000),
        "step",
        str,
        python=steps,
        browser=lambda moves, _: ["step", moves],
    ),
    Row("step many games 100 times", "games", (8, 10_240), "vector", str, python=vector_steps),
    on_boards("afterstates", "afterstates", lambda _: g2048.afterstates),
    on_boards("values", "values", lambda network: network.values),
    on_boards("indices", "indices", lambda network: network.indices),
    on_boards("update", "update", lambda network: partial(network.update, targets=1000)),
    on_boards("a network's moves", "moves", lambda network: network.player().moves),
    Row(
        "the moves of `builtin`",
        "boards",
        (1, 10_000),
        "moves",
        with_boards(lambda: "builtin"),
        python=lambda count, agent: partial(g2048.load(agent).moves, inputs.ranks(count)),
    ),
    Row(
        "`Search` over a function",
        "boards",
        (1, 10_000),
        "moves",
        with_boards(lambda: f"{model()}:depth=2"),
        python=lambda count, _: partial(
            g2048.Search(g2048.Network(model()).values, depth=2).moves, inputs.ranks(count)
        ),
    ),
    Row(
        "hint",
        "boards",
        (1, 10_000),
        "hint",
        with_boards(lambda: "builtin"),
        command=lambda *_: ["hint", "--batch", "--json"],
        stdin=lambda count: Path(inputs.boards(count)).read_text(),
        python=hints,
        browser=lambda count, _: ["hint", inputs.boards(count)],
    ),
    Row(
        "`hint --follow`, 100 saved steps",
        "moves before",
        (200, 200_000),
        "follow",
        inputs.game,
        command=followed,
        stdin=lambda _: "undo\n" * 100,
    ),
    Row(
        "read a record",
        "moves",
        (100, 200_000),
        "record",
        inputs.game,
        command=lambda _, record: ["replay", record],
        python=lambda _, record: partial(g2048.Env("8x8").reset, options={"record": record}),
        browser=lambda _, record: ["record", record],
    ),
    Row("seek in a record 100 times", "moves", (1000, 200_000), "seek", inputs.game),
    Row(
        "analyse",
        "moves",
        (100, 10_000),
        "analyse",
        inputs.reviewed_game,
        command=lambda _, record: ["analyse", record, "--json"],
        python=lambda _, record: partial(g2048.analyse, record, g2048.load()),
        browser=lambda _, record: ["analyse", record],
    ),
    Row(
        "drill a game's misses",
        "moves",
        (100, 10_000),
        "analyse",
        inputs.reviewed_game,
        command=lambda _, record: ["drill", record],
    ),
    Row(
        "eval",
        "games",
        (1, 10_000),
        "eval",
        lambda _: model(),
        command=evaluation,
        python=lambda games, agent: partial(g2048.evaluate, g2048.load(agent), games=games),
    ),
    Row(
        "eval of a neural policy",
        "games",
        (1, 200),
        "eval",
        lambda _: inputs.POLICY,
        command=evaluation,
    ),
    Row(
        "eval of a function",
        "games",
        (1, 10_000),
        "eval",
        lambda _: "corner",
        python=lambda games, _: partial(g2048.evaluate, corner, games=games),
    ),
    Row(
        "dataset",
        "games",
        (1, 1000),
        "dataset",
        lambda _: model(),
        command=lambda games, agent: [
            "dataset",
            agent,
            "--games",
            f"1-{games}",
            "--out",
            "out/a.npz",
        ],
    ),
    Row(
        "positions",
        "games",
        (1, 1000),
        "positions",
        lambda _: model(),
        command=lambda games, agent: ["positions", agent, "--games", games, "--out", "out/a.txt"],
    ),
    Row(
        "train on 3x3",
        "episodes",
        (100, 400_000),
        "train",
        lambda _: inputs.learner(),
        command=lambda count, config: ["train", config, "--episodes", count, "--out", "out/run"],
        python=lambda count, config: partial(
            g2048.train, config, "out/run", episodes=count, progress=False
        ),
    ),
    Row(
        "sweep",
        "runs",
        (2, 120),
        "sweep",
        inputs.sweep,
        command=lambda _, config: ["sweep", config, "--out", "out/sweep"],
        python=lambda _, config: partial(g2048.sweep, config, "out/sweep", progress=False),
    ),
    Row(
        "`sweep --dry-run`",
        "runs",
        (100, 10_000),
        "plan",
        inputs.sweep,
        command=lambda _, config: ["sweep", config, "--dry-run"],
        python=lambda _, config: partial(g2048.sweep, config, dry_run=True),
    ),
    Row(
        "plot",
        "curves",
        (1, 50),
        "plot",
        lambda _: inputs.run("4x6"),
        command=lambda count, run: ["plot", "--out", "out/plot.png", *curves(count, run)],
        python=lambda count, run: partial(g2048.plot, *curves(count, run), out="out/plot.png"),
    ),
    Row(
        "load or inspect a model",
        "MB",
        (1, 268),
        "load",
        model_of,
        floor="copy",
        command=lambda _, file: ["inspect", file],
        python=lambda _, file: partial(g2048.Network, file),
    ),
    Row(
        "`weights`",
        "MB",
        (1, 268),
        "weights",
        model_of,
        floor="copy",
        python=lambda _, file: g2048.Network(file).weights,
    ),
    Row(
        "`with_weights({})`",
        "MB",
        (1, 268),
        "duplicate",
        model_of,
        floor="copy",
        python=lambda _, file: partial(g2048.Network(file).with_weights, {}),
    ),
    Row(
        "export as `.w`",
        "MB",
        (1, 268),
        "convert",
        model_of,
        floor="rewrite",
        command=lambda _, file: ["export", file, "--out", "out/model.w"],
        python=lambda _, file: partial(g2048.export, file, "out/model.w"),
    ),
    Row(
        "`export --max-size`",
        "bytes",
        (100_000, 2_000_000),
        "prune",
        lambda _: model(),
        command=lambda size, file: ["export", file, "--out", "out/a.hint", "--max-size", size],
        python=lambda size, file: partial(g2048.export, file, "out/a.hint", max_size=size),
    ),
    Row(
        "calibrate",
        "moves",
        (1000, 200_000),
        "calibrate",
        lambda _: "builtin:depth=2,tables=off",
        command=lambda moves, agent: ["calibrate", agent, "--moves", moves, "--out", "out/a.json"],
    ),
    Row(
        "solve",
        "cells",
        (4, 8),
        "solve",
        lambda cells: f"2x{cells // 2}",
        command=lambda _, size: ["solve", "--size", size],
    ),
    Row(
        "`solve --pattern`",
        "as the goal",
        (16, 64),
        "pattern",
        lambda _: "XXX./XXX./..../....",
        command=lambda goal, cells: [
            "solve",
            "--pattern",
            cells,
            "--goal",
            goal,
            "--out",
            "out/a.table",
        ],
    ),
    Row(
        "read a screenshot",
        "picture",
        (1,),
        "read",
        lambda _: inputs.SCREENSHOT,
        command=lambda _, file: ["read", file],
    ),
    Row(
        "site",
        "site",
        (1,),
        "rewrite",
        lambda _: inputs.site(),
        floor="rewrite",
        command=lambda *_: ["site", "--out", "out/www"],
    ),
]
