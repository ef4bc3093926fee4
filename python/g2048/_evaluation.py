"""Agents compared on the same numbered games."""

import json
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
from ._players import HexOrder, Player, player_of
from ._positions import Starts, ranks_of

Policy = Callable[[NDArray[np.uint8], NDArray[np.bool_]], ArrayLike]
Agent = StrPath | Player | Policy


def prepare(
    agents: Sequence[Agent],
    settings: str,
    batch_size: int = 1,
    starts: NDArray[np.uint8] | None = None,
) -> _native.Evaluation:
    entrants = [
        _batched(agent, batch_size) if callable(agent) else player_of(agent)._native
        for agent in agents
    ]
    return _native.Evaluation(entrants, settings, starts)


def _batched(
    policy: Policy, batch_size: int
) -> tuple[str, Callable[[NDArray[np.uint8], NDArray[np.bool_]], NDArray[np.int64]], int]:
    def choose(ranks: NDArray[np.uint8], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        return actions_of(policy(ranks, masks), len(ranks))

    return getattr(policy, "__name__", type(policy).__name__), choose, batch_size


def evaluate(
    *agents: Agent,
    games: Games | None = None,
    size: str | int | None = None,
    board: ArrayLike | None = None,
    starts: Starts | None = None,
    exponents: bool = False,
    hex_order: HexOrder | None = None,
    four_probability: float | None = None,
    spawns: Spawns | None = None,
    max_moves: int | None = None,
    stop_at: int | None = None,
    threads: int | None = None,
    exact: StrPath | None = None,
    tables: StrPath | None = None,
    stages: Sequence[int] | None = None,
    until_decided: bool = False,
    margin: float | None = None,
    equal_time: float | None = None,
    batch_size: int = 1024,
    csv: StrPath | None = None,
    html: StrPath | None = None,
    table: StrPath | Sequence[StrPath] | None = None,
) -> Json:
    """Plays each agent on the same games, and returns the object of `g2048 eval --json`.

    It adds "game_rows" and "stage_rows", each of which `pandas.DataFrame` takes. Above 250,000
    games in all, "game_rows" is None, and `csv` has them. `starts` is a file, or an array of ranks.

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
    is_file = isinstance(starts, str | os.PathLike)
    boards = None if starts is None or is_file else ranks_of(starts)
    settings = keywords(
        games=games_text(games),
        agents=names if are_named else None,
        size=size,
        board=board if isinstance(board, str | None) else to_json(board),
        starts=starts if is_file else None,
        exponents=exponents,
        hex_order=hex_order,
        four_probability=four_probability,
        spawns=spawns,
        max_moves=max_moves,
        stop_at=stop_at,
        threads=threads,
        exact=exact,
        tables=tables,
        stages=stages,
        until_decided=until_decided,
        margin=margin,
        equal_time=equal_time,
    )
    paths = (path_text(csv), path_text(html), path_texts(table))
    batch_size = whole("batch_size", batch_size, 1, 2**16)
    text, _, unwritten, notices, rows = (
        _native.evaluate_named(settings, boards, paths)
        if are_named
        else prepare(agents, settings, batch_size, boards).run(paths, None)
    )
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    report = from_json(text)
    report.update(game_rows=rows and json.loads(rows), stage_rows=_stage_rows(report))
    if unwritten:
        vars(unwritten)["report"] = report
        raise unwritten
    return report


def _stage_rows(report: Json) -> list[Json]:
    """A row for each agent and stage, with each end of an interval in a column of its own."""

    def flat(values: Json) -> Json:
        row: Json = {}
        for key, value in values.items():
            if key == "table":
                row.update(flat(value))
            elif key == "ci95":
                row["rate_low"], row["rate_high"] = value
            elif isinstance(value, dict):
                row[key], (row[f"{key}_low"], row[f"{key}_high"]) = value["mean"], value["ci95"]
            elif key != "lost_on":
                row[key] = value
        return row

    agents = report.get("agents", [])
    return [{"agent": it["agent"], **flat(stage)} for it in agents for stage in it["stages"]]
