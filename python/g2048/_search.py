"""Our expectimax, over a value function of your own."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Spawns, keywords, whole
from ._boards import Adviser, afterstates

DEEPEST = 5


class Search(Adviser):
    """Looks `depth` moves ahead, and asks `value` about the afterstates there.

    `value` gets up to `batch_size` boards of ranks, shaped (boards, rows, columns), and returns
    the points to come after each. If its numbers only rank boards, give `death`: the value of a
    lost game, below all others. Rewards then do not count.

    It is also an agent for `evaluate`.
    """

    def __init__(
        self,
        value: Callable[[NDArray[np.uint8]], ArrayLike],
        depth: int = 2,
        *,
        cutoff: float = 1e-4,
        discount: float = 1.0,
        death: float | None = None,
        four_probability: float | None = None,
        spawns: Spawns | None = None,
        batch_size: int = 16384,
        name: str | None = None,
    ) -> None:
        if not (0 <= cutoff <= 1 and 0 < discount <= 1):
            raise ValueError("cutoff must be from 0 to 1, and discount above 0, up to 1")
        if death is not None and not abs(death) < 1e30:
            raise ValueError("death must be a finite number")
        self._value = value
        self._unit = "points" if death is None else "heuristic"
        self._new_tiles = keywords(four_probability=four_probability, spawns=spawns)
        self._settings = (
            whole("depth", depth, 1, DEEPEST),
            cutoff,
            discount,
            death,
            whole("batch_size", batch_size, 1),
        )
        self.__name__ = name or f"{getattr(value, '__name__', type(value).__name__)}:depth={depth}"

    def _checked_values(self, boards: NDArray[np.uint8]) -> NDArray[np.float32]:
        values = np.asarray(self._value(boards), np.float32)
        if values.shape not in [(len(boards),), (len(boards), 1)]:
            raise ValueError(
                f"value must give one number for each of {len(boards)} boards, not shape {values.shape}"
            )
        if not np.isfinite(values).all():
            raise ValueError("value gave a number that is not finite")
        return values.ravel()

    def _advise(self, boards: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        return _native.Search(*self._settings).advise(self._checked_values, boards, self._new_tiles)

    def _units(self, boards: NDArray[np.uint8]) -> ArrayLike:
        return np.where(afterstates(boards).legal.any(axis=1), self._unit, "")

    def __call__(self, ranks: ArrayLike, _masks: object = None) -> NDArray[np.int64]:
        return self.moves(ranks)
