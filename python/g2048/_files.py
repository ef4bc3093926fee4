"""Exports and figures."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np

from . import _native
from ._arguments import (
    Games,
    Json,
    StrPath,
    from_json,
    games_text,
    keywords,
    path_texts,
    to_json,
    whole,
)

Part = Literal["rows", "downgrading", "chances"]


def export(
    model: StrPath,
    out: StrPath,
    *,
    format: Literal["hint", "safetensors", "tdl2048"] | None = None,
    max_size: int | str | None = None,
    games: Games | None = None,
    nodes: int | None = None,
    rows: StrPath | None = None,
    calibration: StrPath | None = None,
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
        "calibration": calibration,
        "drop": [drop] if isinstance(drop, str) else list(drop),
    }
    return from_json(_native.export(to_json(arguments)))


def _seeds(name: str, curve: Any) -> list[list[tuple[float, float]]]:
    """The points of each seed, without those that have no value."""
    is_pair = isinstance(curve, tuple) and len(curve) == 2 and np.ndim(curve[0]) == 1
    xs, ys = curve if is_pair else (None, curve)
    values = np.atleast_2d(np.asarray(ys, np.float64))
    places = np.arange(1, values.shape[-1] + 1) if xs is None else np.asarray(xs, np.float64)
    if values.ndim != 2 or values.shape[1] != len(places):
        raise ValueError(
            f"the curve {name!r} has {len(places)} x values, and y of shape {values.shape}"
        )
    points = (np.column_stack([places, seed]) for seed in values)
    return [seed[np.isfinite(seed).all(axis=1)].tolist() for seed in points]


def plot(
    *runs: StrPath | Mapping[str, Any],
    out: StrPath | Sequence[StrPath],
    y: str | None = None,
    x: str | None = None,
    log_x: bool = False,
) -> Json:
    """Does what `g2048 plot` does, and returns its JSON.

    The result of `evaluate` or `analyse` is drawn as survival by stage. Any other dictionary holds
    curves of your own, by name: `y` values, or a tuple `(x, y)`. If `y` has a row for each seed,
    they make a band. Without a run beside them, the keywords `x` and `y` are the axes' titles.
    """
    folders, evaluations, curves = [], [], []
    for run in runs:
        if not isinstance(run, Mapping):
            folders.append(os.fspath(run))
        elif "game_rows" in run or "game_range" in run or ("stages" in run and "accuracy" in run):
            evaluations.append(
                to_json({key: run[key] for key in ("agents", "stages") if key in run})
            )
        else:
            curves += [(str(name), _seeds(name, curve)) for name, curve in run.items()]
    figure = keywords(runs=folders, evaluations=evaluations, curves=curves, y=y, x=x, log_x=log_x)
    files = path_texts(out)
    for notice in _native.plot(figure, files):
        warnings.warn(notice, stacklevel=2)
    return {"out": files}
