"""Baselines and trained models."""

import os
import warnings

from numpy.typing import ArrayLike

from . import _native
from ._arguments import Json, StrPath, from_json, to_json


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

    def hint(self, board: ArrayLike, *, exponents: bool = False) -> Json:
        """The object of `g2048 hint --json`, for rows of tiles or a board as text.

        With `exponents`, the cells are ranks, as in an observation.
        """
        text = board if isinstance(board, str) else to_json(board)
        answer, notice = self._native.hint(text, exponents)
        if notice:
            warnings.warn(notice, stacklevel=2)
        return from_json(answer)

    def __repr__(self) -> str:
        return f"g2048.load({self.name!r})"


def load(agent: StrPath | Player = "builtin") -> Player:
    """An agent as the command line names it, such as "expectimax" or "runs/quick:depth=2"."""
    return agent if isinstance(agent, Player) else Player(agent)


def hint(board: ArrayLike, agent: StrPath | Player = "builtin", *, exponents: bool = False) -> Json:
    """The best move for a board, and the value of each. See `Player.hint`."""
    return load(agent).hint(board, exponents=exponents)
