"""Runs and sweeps, in the folders that the command line uses."""

import contextlib
import os
from collections.abc import Mapping

from . import _native
from ._arguments import Json, StrPath, from_json, given, path_text, to_json, whole


def train(
    config: StrPath,
    out: StrPath | None = None,
    *,
    set: Mapping[str, object] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    episodes: int | None = None,
    minutes: float | None = None,
    init: StrPath | None = None,
    resume: bool = False,
) -> Json:
    """Does what `g2048 train` does, and returns its JSON.

    `set` overrides the config, as in `{"learning.lambda": 0.0}`. Ctrl-C saves the run before
    KeyboardInterrupt is raised.
    """
    if episodes is not None and minutes is not None:
        raise ValueError("give only one of episodes and minutes")
    run = {
        "run.seed": seed,
        "run.threads": threads,
        "run.episodes": episodes,
        "run.minutes": minutes,
    }
    overrides = {**(set or {}), **given(run)}
    arguments = {"config": config, "out": out, "set": overrides, "init": init, "resume": resume}
    return from_json(_native.train(to_json(arguments)))


def sweep(
    config: StrPath, out: StrPath | None = None, *, jobs: int | None = None, resume: bool = False
) -> Json:
    """Does what `g2048 sweep` does, and returns its JSON. A failed run has an "error" there."""
    at_once = None if jobs is None else whole("jobs", jobs, 1)
    with contextlib.closing(_native.Sweep(os.fspath(config), path_text(out), resume)) as opened:
        return from_json(opened.run(at_once)[0])
