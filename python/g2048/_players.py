"""Baselines and trained models."""

import os
import warnings
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Json, Spawns, StrPath, from_json, keywords, to_json, whole
from ._boards import Adviser

HexOrder = Literal["top-left-first", "top-left-last"]


class Player(Adviser):
    """A baseline or a loaded model, with its search options. `load` makes one."""

    def __init__(self, agent: StrPath | _native.Player) -> None:
        self._native = (
            agent if isinstance(agent, _native.Player) else _native.Player(os.fspath(agent))
        )
        source = self._native.source
        # The working directory may change before it is pickled.
        self._file = Path(source[0]).absolute() if source else None
        self._bytes: bytes | None = None

    @property
    def name(self) -> str:
        """The name that it was given, or else the text that it was loaded with."""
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

        With `exponents`, the cells are ranks, as in an observation. It searches at the player's own
        budget, as `hint --batch` and the browser do.
        """
        tiles = {"four_probability": four_probability, "spawns": spawns}
        reading = keywords(size=size, exponents=exponents, hex_order=hex_order, **tiles)
        return self._hint(board, reading, is_single=False)

    def _hint(
        self,
        board: ArrayLike,
        reading: str,
        is_single: bool,
        reach: tuple[int, int | None] | None = None,
    ) -> Json:
        text = board if isinstance(board, str) else to_json(board)
        answer, notices = self._native.hint(text, reading, is_single, reach)
        for notice in notices:
            warnings.warn(notice, stacklevel=3)
        return from_json(answer)

    def _advise(self, boards: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        return self._native.advise(boards)

    def _units(self, boards: NDArray[np.uint8]) -> ArrayLike:
        return self._native.units(boards)

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds the model itself, so it also opens where the file is not."""
        native = self._native
        if network := _native.Network.of(native):
            return unpickled, (network.bytes(), native.options, native.name)
        model = self._file.read_bytes() if self._file else self._bytes
        if model is None:
            return Player, (f"{native.spec}{',' if native.options else ':'}name={native.name}",)
        return unpickled, (model, native.options, native.name)

    def __repr__(self) -> str:
        return f"g2048.load({self.name!r})"


def unpickled(model: bytes, options: str, name: str) -> Player:
    player = Player(_native.Player.of_bytes(model, options, name))
    player._bytes = None if _native.Network.of(player._native) else model
    return player


def load(agent: StrPath | Player = "builtin") -> Player:
    """An agent as the command line names it, such as "expectimax" or "runs/quick:depth=2"."""
    player = player_of(agent)
    player._native.warm_up()
    return player


def player_of(agent: StrPath | Player) -> Player:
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
    reach: int | None = None,
    rollouts: int | None = None,
) -> Json:
    """What `g2048 hint` gives: as `Player.hint`, but a built-in model takes longer over it.

    With `reach`, the values are each move's chance of that tile, from `rollouts` games a move.
    """
    if reach is None and rollouts is not None:
        raise ValueError("rollouts: they are played only for `reach`")
    games = None if rollouts is None else whole("rollouts", rollouts, 1)
    question = None if reach is None else (whole("reach", reach, 0), games)
    tiles = {"four_probability": four_probability, "spawns": spawns}
    reading = keywords(size=size, exponents=exponents, hex_order=hex_order, **tiles)
    return player_of(agent)._hint(board, reading, is_single=True, reach=question)
