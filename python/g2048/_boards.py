"""Arrays of boards, and their moves."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native


class Afterstates(NamedTuple):
    """By action: up, right, down, left. An illegal move leaves the board as it is, and pays 0."""

    ranks: NDArray[np.uint8]
    rewards: NDArray[np.int64]
    legal: NDArray[np.bool_]


def flattened(ranks: ArrayLike) -> tuple[NDArray[np.uint8], tuple[int, ...]]:
    """Boards of ranks along one axis, and the shape of the axes that they came along."""
    boards = np.asarray(ranks)
    if boards.ndim < 2 or boards.dtype.kind not in "iu":
        raise ValueError("give whole numbers, with the shape (..., rows, columns)")
    # The native side checks bytes, and far faster. Other numbers must survive becoming bytes.
    is_checked = boards.dtype == np.uint8 or not boards.size
    if not is_checked and not 0 <= boards.min() <= boards.max() <= _native.MAX_RANK:
        raise ValueError(_native.RANKS)
    return boards.astype(np.uint8, copy=False).reshape(-1, *boards.shape[-2:]), boards.shape[:-2]


def afterstates(ranks: ArrayLike) -> Afterstates:
    """The four moves of a board of ranks (11 for 2048), or of each board of a batch."""
    boards, batch = flattened(ranks)
    after, rewards, legal = _native.afterstates(boards)
    return Afterstates(
        after.reshape(*batch, *after.shape[1:]),
        rewards.reshape(*batch, 4),
        legal.reshape(*batch, 4),
    )


class Adviser(ABC):
    """Something that picks moves for whole arrays of boards."""

    @abstractmethod
    def _advise(self, boards: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """The actions and the move values of boards along one axis."""

    @abstractmethod
    def _units(self, boards: NDArray[np.uint8]) -> ArrayLike:
        """The unit of each board's move values."""

    def moves(self, ranks: ArrayLike) -> NDArray[np.int64]:
        """The action for each board of ranks, shaped (..., rows, columns); -1 where none is legal."""
        boards, batch = flattened(ranks)
        return self._advise(boards)[0].reshape(batch)

    def move_values(self, ranks: ArrayLike) -> NDArray[np.float32]:
        """The four values of a hint for each board; NaN where a hint has none.

        One player's boards may differ in their unit, which `move_units` gives.
        """
        boards, batch = flattened(ranks)
        return self._advise(boards)[1].reshape(*batch, 4)

    def move_units(self, ranks: ArrayLike) -> NDArray[np.str_]:
        """What each board's `move_values` measure, as a dataset's `unit_names` call it."""
        boards, batch = flattened(ranks)
        return np.asarray(self._units(boards), np.str_).reshape(batch)
