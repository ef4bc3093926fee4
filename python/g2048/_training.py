"""Runs and sweeps, in the folders that the command line uses."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from . import _native
from ._arguments import Json, StrPath, from_json, given, path_texts, to_json, whole
from ._progress import Progress

Config = StrPath | Mapping[str, object]


def job(
    kind: str,
    config: Config,
    out: StrPath | None,
    set: Mapping[str, object] | None,
    resume: bool,
    **more: object,
) -> str:
    """The arguments of a run or a sweep, as the native module takes them."""
    table = None
    if isinstance(config, Mapping):
        if out is None and resume:
            raise ValueError("to resume with a dictionary, give the folder as out")
        numbered = (Path("runs", f"{kind}-{number}") for number in itertools.count(1))
        out = out or next(folder for folder in numbered if not folder.exists())
        config, table = "the config", _without_none(config)
    return to_json(
        {"config": config, "table": table, "out": out, "set": set or {}, "resume": resume, **more}
    )


def _without_none(value: object) -> object:
    """TOML has no None: a key that has it keeps its default."""
    if isinstance(value, Mapping):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list) else value


def _listener(
    progress: Progress, callback: Callable[[Json], object] | None
) -> Callable[[str, str], object]:
    def listen(kind: str, facts: str) -> object:
        if kind == "row":
            answer = callback(from_json(facts)) if callback else None
            # Not just any true value: `lambda row: file.write(...)` returns a count.
            return isinstance(answer, bool | np.bool_) and answer
        progress.show(from_json(facts))
        return False

    return listen


def train(
    config: Config,
    out: StrPath | None = None,
    *,
    set: Mapping[str, object] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    episodes: int | None = None,
    minutes: float | None = None,
    init: StrPath | None = None,
    resume: bool = False,
    progress: bool | None = None,
    callback: Callable[[Json], object] | None = None,
) -> Json:
    """Does what `g2048 train` does, and returns its JSON, with the log's columns as "curves".

    `config` may be a dictionary of sections. `set` overrides it, as in `{"learning.lambda": 0.0}`.
    `callback` gets each line of the log, and stops the run by returning True. That saves it, and
    so does Ctrl-C before KeyboardInterrupt is raised.
    """
    if episodes is not None and minutes is not None:
        raise ValueError("give only one of episodes and minutes")
    run = {
        "run.seed": seed,
        "run.threads": threads,
        "run.episodes": episodes,
        "run.minutes": minutes,
    }
    arguments = job("run", config, out, {**(set or {}), **given(run)}, resume, init=init)
    with closing(Progress(progress)) as line:
        outcome = from_json(_native.train(arguments, _listener(line, callback)))
    rows = outcome.pop("rows")
    outcome["curves"] = {column: [row[column] for row in rows] for column in (rows or [{}])[0]}
    return outcome


def sweep(
    config: Config,
    out: StrPath | None = None,
    *,
    set: Mapping[str, object] | None = None,
    jobs: int | None = None,
    resume: bool = False,
    dry_run: bool = False,
    table: StrPath | Sequence[StrPath] | None = None,
    progress: bool | None = None,
) -> Json:
    """Does what `g2048 sweep` does, and returns its JSON. A failed run has an "error" there."""
    at_once = None if jobs is None else whole("jobs", jobs, 1)
    arguments = job("sweep", config, out, set, resume)
    if dry_run:
        return from_json(_native.plan_sweep(arguments))
    with closing(_native.Sweep(arguments)) as opened, closing(Progress(progress)) as line:
        report = opened.run(at_once, path_texts(table), _listener(line, None))
        line.show({"fraction": 1.0, "doing": ""})
    return from_json(report)
