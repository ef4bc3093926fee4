"""The moves of boards, without their new tiles."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native


class Afterstates(NamedTuple):
    """By action: up, right, down, left. An illegal move leaves the board as it is, and pays 0."""

    ranks: NDArray[np.uint8]
    rewards: NDArray[np.int64]
    legal: NDArray[np.bool_]


def afterstates(ranks: ArrayLike) -> Afterstates:
    """The four moves of a board of ranks (11 for 2048), or of each board of a batch."""
    boards = np.asarray(ranks)
    if boards.ndim < 2 or boards.dtype.kind not in "iu":
        raise ValueError("give whole numbers, with the shape (..., rows, columns)")
    if boards.size and not 0 <= boards.min() <= boards.max() <= _native.MAX_RANK:
        raise ValueError(f"ranks are exponents from 0 to {_native.MAX_RANK}, such as 11 for 2048")
    batch, board = boards.shape[:-2], boards.shape[-2:]
    after, rewards, legal = _native.afterstates(boards.astype(np.uint8).reshape(-1, *board))
    return Afterstates(
        after.reshape(*batch, 4, *board), rewards.reshape(*batch, 4), legal.reshape(*batch, 4)
    )
