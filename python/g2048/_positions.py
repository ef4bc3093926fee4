"""Position sets, from files and from arrays."""

import os
import warnings

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import StrPath, keywords
from ._boards import flattened

Starts = StrPath | ArrayLike


def ranks_of(starts: Starts, size: str | int | None = None) -> NDArray[np.uint8]:
    """The boards of a position set's file, or a copy of an array of ranks, along one axis."""
    if isinstance(starts, str | os.PathLike):
        return _native.positions(os.fspath(starts), keywords(size=size))
    boards = flattened(starts)[0].copy()
    if boards.max(initial=0) > 4 and np.isin(boards, (0, 2, 4, 8, 16, 32)).all():
        warnings.warn("starts looks like tiles, but is read as ranks: 11 for 2048", stacklevel=3)
    return boards
