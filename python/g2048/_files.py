"""Exports and figures."""

import os
import warnings
from collections.abc import Sequence
from typing import Literal

from . import _native
from ._arguments import Games, Json, StrPath, from_json, games_text, path_texts, to_json, whole

Part = Literal["rows", "downgrading"]


def export(
    model: StrPath,
    out: StrPath,
    *,
    format: Literal["hint", "safetensors", "tdl2048"] | None = None,
    max_size: int | str | None = None,
    games: Games | None = None,
    nodes: int | None = None,
    rows: StrPath | None = None,
    drop: Part | Sequence[Part] = (),
) -> Json:
    """Does what `g2048 export` does, and returns its JSON. `max_size` is bytes, or such as "2MB"."""
    arguments = {
        "model": model,
        "out": out,
        "format": format,
        "max_size": None if max_size is None else str(max_size),
        "games": games_text(games),
        "nodes": None if nodes is None else whole("nodes", nodes, 1),
        "rows": rows,
        "drop": [drop] if isinstance(drop, str) else list(drop),
    }
    return from_json(_native.export(to_json(arguments)))


def plot(
    *runs: StrPath,
    out: StrPath | Sequence[StrPath],
    y: str = "train_score",
    x: str = "moves",
    log_x: bool = False,
) -> Json:
    """Does what `g2048 plot` does, and returns its JSON."""
    files = path_texts(out)
    for notice in _native.plot([os.fspath(run) for run in runs], files, y, x, log_x):
        warnings.warn(notice, stacklevel=2)
    return {"out": files}
