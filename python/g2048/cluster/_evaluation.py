"""An evaluation in slices. Rust cuts them and adds them up, and Dask has them played."""

import argparse
import threading
import warnings
from concurrent.futures import CancelledError
from pathlib import Path

from distributed import KilledWorker

from .. import _native
from .._arguments import Json, keywords
from .._evaluation import prepare
from .._players import Player
from ._connection import RETRIES, connected, delivered, delivery

# Several slices a thread even out long games, and a lost worker takes little with it.
SLICES_PER_THREAD = 8

# A baseline's name, or a model's file and its options.
Source = str | tuple[str, str]
_loading = threading.Lock()


def _play(games: str, agent: int, name: str, sources: list[Source], settings: str) -> str:
    files = delivery(name)
    with _loading:
        if files.evaluation is None:
            specs = [
                source if isinstance(source, str) else f"{files.places[source[0]]}{source[1]}"
                for source in sources
            ]
            files.evaluation = _native.Evaluation(list(map(_native.Player, specs)), settings, None)
    return files.evaluation.play_slice(agent, games)


def run(arguments: argparse.Namespace) -> tuple[str, str, OSError | None]:
    keys = ("size", "four_probability", "spawns", "max_moves", "stop_at")
    settings = keywords(
        games=arguments.games, threads=1, **{key: getattr(arguments, key) for key in keys}
    )
    players = [Player(agent) for agent in arguments.agents]
    evaluation = prepare(players, settings)
    sources: list[Source] = [player._native.source or player._native.spec for player in players]
    files = {
        source[0]: Path(source[0]).read_bytes() for source in sources if isinstance(source, tuple)
    }

    with connected(arguments) as client, delivered(client, files) as name:

        def elsewhere(agent: int, ranges: list[str]) -> list[str]:
            shared: Json = {"agent": agent, "name": name, "sources": sources, "settings": settings}
            try:
                return list(client.gather(client.map(_play, ranges, retries=RETRIES, **shared)))
            except (KilledWorker, CancelledError) as error:
                raise RuntimeError(f"the cluster gave up on a slice of games: {error}") from error

        slices = SLICES_PER_THREAD * sum(client.nthreads().values())
        paths: tuple[str | None, str | None, list[str]] = (arguments.csv, arguments.html, [])
        report, text, unwritten, notices, _ = evaluation.run(paths, (slices, elsewhere))
    for notice in notices:
        warnings.warn(notice, stacklevel=1)
    return report, text, unwritten
