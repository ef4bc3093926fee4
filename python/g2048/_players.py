"""Baselines and trained models."""

import os
import warnings
from typing import Literal, NamedTuple

from numpy.typing import ArrayLike

from . import _native
from ._arguments import Json, NewTiles, Spawns, StrPath, from_json, spawns_text, to_json

HexOrder = Literal["top-left-first", "top-left-last"]


class Reading(NamedTuple):
    size: str | None
    exponents: bool
    hex_order: HexOrder | None


class Player:
    """A baseline or a loaded model, with its search options. `load` makes one."""

    def __init__(self, agent: StrPath) -> None:
        self._native = _native.Player(os.fspath(agent))

    @property
    def name(self) -> str:
        """The text that it was loaded with."""
        return self._native.name

    @property
    def size(self) -> str | None:
        """The board that a model was made for, such as "4x4". Baselines play any."""
        return self._native.size

    def hint(
        self,
        board: ArrayLike,
        *,
        exponents: bool = False,
        size: str | int | None = None,
        hex_order: HexOrder | None = None,
        four_probability: float | None = None,
        spawns: Spawns | None = None,
    ) -> Json:
        """The object of `g2048 hint --json`, for rows of tiles or a board as text.

        With `exponents`, the cells are ranks, as in an observation.
        """
        text = board if isinstance(board, str) else to_json(board)
        reading = Reading(None if size is None else str(size), exponents, hex_order)
        new_tiles = NewTiles(four_probability, spawns_text(spawns))
        answer, notices = self._native.hint(text, reading, new_tiles)
        for notice in notices:
            warnings.warn(notice, stacklevel=2)
        return from_json(answer)

    def __repr__(self) -> str:
        return f"g2048.load({self.name!r})"


def load(agent: StrPath | Player = "builtin") -> Player:
    """An agent as the command line names it, such as "expectimax" or "runs/quick:depth=2"."""
    return agent if isinstance(agent, Player) else Player(agent)


def hint(
    board: ArrayLike,
    agent: StrPath | Player = "builtin",
    *,
    exponents: bool = False,
    size: str | int | None = None,
    hex_order: HexOrder | None = None,
    four_probability: float | None = None,
    spawns: Spawns | None = None,
) -> Json:
    """The best move for a board, and the value of each. See `Player.hint`."""
    return load(agent).hint(
        board,
        exponents=exponents,
        size=size,
        hex_order=hex_order,
        four_probability=four_probability,
        spawns=spawns,
    )
