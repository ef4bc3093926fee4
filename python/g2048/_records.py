"""Recorded games, and their reviews."""

import functools
import json
import os
import sys
import warnings

from numpy.typing import ArrayLike

from . import _native
from ._arguments import (
    Json,
    NewTiles,
    Spawns,
    StrPath,
    from_json,
    path_text,
    spawns_text,
    to_json,
    whole,
)
from ._players import HexOrder, Player, Reading, load

Record = StrPath | Json | ArrayLike


def _read(
    record: Record, reading: Reading, new_tiles: NewTiles, pick: int | None
) -> _native.Record:
    pick = None if pick is None else whole("pick", pick, 1)
    if isinstance(record, os.PathLike) or (isinstance(record, str) and os.path.exists(record)):
        return _native.Record("", os.fspath(record), reading, new_tiles, pick)
    text = record if isinstance(record, str) else to_json(record)
    return _native.Record(text, None, reading, new_tiles, pick)


def start_of(options: Json | None) -> _native.Record | None:
    """The game that the options of `reset` go on from, if they name one."""
    given = dict(options or {})
    board, record, at, pick = (given.pop(key, None) for key in ("board", "record", "at", "pick"))
    reading = Reading(None, bool(given.pop("exponents", False)), None)
    if given:
        known = "board, record, at, pick and exponents"
        raise ValueError(f"reset's options are {known}, not {list(given)}")
    if board is not None and record is not None:
        raise ValueError("give only one of board and record")
    if at is not None and record is None:
        raise ValueError("at needs a record")
    if pick is not None and record is None:
        raise ValueError("pick needs a record")
    if board is not None:
        return _native.Record.of_board(board if isinstance(board, str) else to_json(board), reading)
    if record is None:
        return None
    game = _read(record, reading, NewTiles(None, None), pick)
    game = game if at is None else game.until(whole("at", at, 0))
    if last := game.made_up_tile():
        cause = "the log does not show the tile after its last move, so one is made up"
        warnings.warn(f"{cause}; at={last - 1} starts from its last board", stacklevel=3)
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
    record: Record,
    agent: StrPath | Player = "builtin",
    *,
    last: int | None = None,
    html: StrPath | None = None,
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
    """
    reading = Reading(None if size is None else str(size), exponents, hex_order)
    game = _read(record, reading, NewTiles(four_probability, spawns_text(spawns)), pick)
    count = None if last is None else whole("last", last, 1)
    summary, lists, notice = game.analyse(load(agent)._native, count, path_text(html))
    if notice:
        warnings.warn(notice, stacklevel=2)
    return {**from_json(summary), "moves": _moves(lists)}
