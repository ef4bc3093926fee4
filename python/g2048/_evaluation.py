"""Agents compared on the same numbered games."""

import os
import warnings
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    Games,
    Json,
    Spawns,
    StrPath,
    actions_of,
    from_json,
    games_text,
    keywords,
    path_text,
    path_texts,
    to_json,
    whole,
)
from ._players import HexOrder, Player, load

Policy = Callable[[NDArray[np.uint8], NDArray[np.bool_]], ArrayLike]
Agent = StrPath | Player | Policy


def prepare(agents: Sequence[Agent], settings: str, batch_size: int = 1) -> _native.Evaluation:
    entrants = [
        _batched(agent, batch_size) if callable(agent) else load(agent)._native for agent in agents
    ]
    return _native.Evaluation(entrants, settings)


def _batched(
    policy: Policy, batch_size: int
) -> tuple[str, Callable[[NDArray[np.uint8], NDArray[np.bool_]], NDArray[np.int64]], int]:
    def choose(ranks: NDArray[np.uint8], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        return actions_of(policy(ranks, masks), len(ranks))

    return getattr(policy, "__name__", type(policy).__name__), choose, batch_size


def evaluate(
    *agents: Agent,
    games: Games = "1-1000",
    size: str | int | None = None,
    board: ArrayLike | None = None,
    exponents: bool = False,
    hex_order: HexOrder | None = None,
    four_probability: float | None = None,
    spawns: Spawns | None = None,
    max_moves: int | None = None,
    stop_at: int | None = None,
    threads: int | None = None,
    exact: StrPath | None = None,
    batch_size: int = 1024,
    csv: StrPath | None = None,
    html: StrPath | None = None,
    table: StrPath | Sequence[StrPath] | None = None,
) -> Json:
    """Plays each agent on the same games, and returns the object of `g2048 eval --json`.

    An agent may also be a callable. It gets the ranks of up to `batch_size` boards, shaped
    (boards, rows, columns), and their legal actions, shaped (boards, 4). It returns one action
    a board, and is always called on this thread.

    Among names and paths, a sweep's folder stands for its runs, and the object is then a sweep's.

    If a file fails after the games, the `OSError` has the results as its `report`.
    """
    if threads is None and any(map(callable, agents)):
        # Batches then come in one order, so a callable with a seeded random stream repeats itself.
        threads = 1
    names = [os.fspath(agent) for agent in agents if isinstance(agent, str | os.PathLike)]
    are_named = len(names) == len(agents)
    settings = keywords(
        games=games_text(games),
        agents=names if are_named else None,
        size=size,
        board=board if isinstance(board, str | None) else to_json(board),
        exponents=exponents,
        hex_order=hex_order,
        four_probability=four_probability,
        spawns=spawns,
        max_moves=max_moves,
        stop_at=stop_at,
        threads=threads,
        exact=exact,
    )
    paths = (path_text(csv), path_text(html), path_texts(table))
    batch_size = whole("batch_size", batch_size, 1, 2**16)
    report, _, unwritten, notices = (
        _native.evaluate_named(settings, paths)
        if are_named
        else prepare(agents, settings, batch_size).run(paths, None)
    )
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    if unwritten:
        vars(unwritten)["report"] = from_json(report)
        raise unwritten
    return from_json(report)
