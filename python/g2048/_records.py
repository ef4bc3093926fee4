"""Recorded games, and their reviews."""

import os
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


def _read(record: Record, reading: Reading, new_tiles: NewTiles) -> _native.Record:
    if isinstance(record, os.PathLike) or (isinstance(record, str) and os.path.exists(record)):
        return _native.Record("", os.fspath(record), reading, new_tiles)
    text = record if isinstance(record, str) else to_json(record)
    return _native.Record(text, None, reading, new_tiles)


def start_of(options: Json | None) -> _native.Record | None:
    """The game that the options of `reset` go on from, if they name one."""
    given = dict(options or {})
    board, record, at = (given.pop(key, None) for key in ("board", "record", "at"))
    reading = Reading(None, bool(given.pop("exponents", False)), None)
    if given:
        raise ValueError(f"reset's options are board, record, at and exponents, not {list(given)}")
    if board is not None and record is not None:
        raise ValueError("give only one of board and record")
    if at is not None and record is None:
        raise ValueError("at needs a record")
    if board is not None:
        return _native.Record.of_board(board if isinstance(board, str) else to_json(board), reading)
    game = None if record is None else _read(record, reading, NewTiles(None, None))
    return game if game is None or at is None else game.until(whole("at", at, 0))


def analyse(
    record: Record,
    agent: StrPath | Player = "builtin",
    *,
    last: int | None = None,
    html: StrPath | None = None,
    exponents: bool = False,
    size: str | int | None = None,
    hex_order: HexOrder | None = None,
    four_probability: float | None = None,
    spawns: Spawns | None = None,
) -> Json:
    """Grades each move of a game, and returns the object of `g2048 analyse --json`.

    The record is a file, its text, a link, a saved game's dictionary, or a sequence of boards.
    `pandas.DataFrame(result["moves"])` has a row for each move.
    """
    reading = Reading(None if size is None else str(size), exponents, hex_order)
    game = _read(record, reading, NewTiles(four_probability, spawns_text(spawns)))
    count = None if last is None else whole("last", last, 1)
    review, notice = game.analyse(load(agent)._native, count, path_text(html))
    if notice:
        warnings.warn(notice, stacklevel=2)
    return from_json(review)
