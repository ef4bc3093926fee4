"""Recorded games, and their reviews."""

import functools
import json
import os
import sys
import warnings
from collections.abc import Sequence

from numpy.typing import ArrayLike

from . import _native
from ._arguments import Json, Spawns, StrPath, from_json, keywords, to_json, whole
from ._players import HexOrder, Player, player_of

Record = StrPath | Json | ArrayLike


def _text(source: Record | Sequence[StrPath]) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else to_json(source)


def _texts(source: Record | Sequence[StrPath]) -> list[str]:
    """A list that names files holds several records, and any other is one record's boards."""
    if isinstance(source, list | tuple):
        names = [os.fspath(item) for item in source if isinstance(item, str | os.PathLike)]
        if len(names) == len(source) and any(map(os.path.isfile, names)):
            return names
    return [_text(source)]


def start_of(options: Json | None) -> _native.Record | None:
    """The game that the options of `reset` go on from, if they name one."""
    given = dict(options or {})
    board, record = given.pop("board", None), given.pop("record", None)
    if unknown := [key for key in given if key not in ("at", "pick", "exponents")]:
        raise ValueError(
            f"reset's options are board, record, at, pick and exponents, not {unknown}"
        )
    if record is None:
        for key in ("at", "pick"):
            if given.get(key) is not None:
                raise ValueError(f"{key} needs a record")
        return None if board is None else _native.Record.of_board(_text(board), keywords(**given))
    if board is not None:
        raise ValueError("give only one of board and record")
    game = _native.Record(_text(record), keywords(**given))
    if game.notice:
        warnings.warn(game.notice, stacklevel=3)
    return game


def _moves(lists: list[str]) -> list[Json]:
    """Empties the lists. A long game has millions of tiles and names, so equal ones are shared."""

    def shared(move: Json) -> Json:
        move.update((key, sys.intern(it)) for key, it in move.items() if isinstance(it, str))
        return move

    number = functools.lru_cache(maxsize=1024)(int)
    moves: list[Json] = []
    while lists:
        moves += json.loads(lists.pop(0), parse_int=number, object_hook=shared)
    return moves


def analyse(
    record: Record | Sequence[StrPath],
    agent: StrPath | Player = "builtin",
    *,
    last: int | None = None,
    html: StrPath | None = None,
    tables: StrPath | None = None,
    stages: Sequence[int] | None = None,
    pick: int | None = None,
    exponents: bool = False,
    size: str | int | None = None,
    hex_order: HexOrder | None = None,
    four_probability: float | None = None,
    spawns: Spawns | None = None,
) -> Json:
    """Grades each move of a game, and returns the object of `g2048 analyse --json`.

    The record is a file, its text, a link, a saved game's dictionary, a log, or a sequence of
    boards. `pick` says which of its games is meant, counting from 1.
    `pandas.DataFrame(result["moves"])` has a row for each move.

    A list of files, or a record with several games, gives their sums by stage.
    """
    tiles = {"four_probability": four_probability, "spawns": spawns}
    reading = keywords(size=size, exponents=exponents, hex_order=hex_order, pick=pick, **tiles)
    count = None if last is None else whole("last", last, 1)
    analysis = keywords(last=count, html=html, tables=tables, stages=stages)
    summary, lists, notice = _native.analyse(
        _texts(record), reading, player_of(agent)._native, analysis
    )
    if notice:
        warnings.warn(notice, stacklevel=2)
    return {**from_json(summary), "moves": _moves(lists)} if lists else from_json(summary)
