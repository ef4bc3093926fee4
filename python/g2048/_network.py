"""N-tuple networks: their values, indices and weights."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import StrPath
from ._boards import flattened
from ._players import Player


class Network:
    """The n-tuple network of a model file or a run folder. Boards are arrays of ranks.

    Only `update` changes it, and its players with it.
    """

    def __init__(
        self, model: StrPath | _native.Network, *, drop: Literal["rows"] | None = None
    ) -> None:
        if not isinstance(model, _native.Network):
            model = _native.Network(os.fspath(model), drop == "rows")
        self._native = model

    @classmethod
    def zeros(
        cls, tuples: str | Sequence[Sequence[int]] = "auto", size: str | int = "4x4"
    ) -> "Network":
        """An untrained network, with tuples as a config gives them."""
        return cls(_native.Network.zeros(tuples, str(size)))

    @property
    def size(self) -> str:
        """The board that it was made for, such as "4x4"."""
        return self._native.size

    @property
    def tuples(self) -> list[list[int]]:
        """The cells of each tuple, numbered row by row from 0."""
        return self._native.tuples

    def values(self, ranks: ArrayLike) -> NDArray[np.float32]:
        """Its value of each board, shaped (..., rows, columns). Most networks value afterstates."""
        boards, batch = flattened(ranks)
        return self._native.values(boards).reshape(batch)

    def update(
        self, ranks: ArrayLike, targets: ArrayLike, alpha: float = 0.1
    ) -> NDArray[np.float32]:
        """Moves each board's value a share `alpha` of the way to its target, in place.

        The boards take their turns in order. It returns each target less the value before.
        """
        boards, batch = flattened(ranks)
        wanted = np.asarray(targets, np.float32)
        if wanted.shape not in (batch, ()):
            raise ValueError(f"give a target a board: the shape {batch}, not {wanted.shape}")
        wanted = np.broadcast_to(wanted, batch).ravel()
        return self._native.update(boards, wanted, alpha).reshape(batch)

    def indices(self, ranks: ArrayLike) -> NDArray[np.uint32]:
        """The entries that each board reads in the tuples' tables: (..., tuples, symmetries)."""
        boards, batch = flattened(ranks)
        indices = self._native.indices(boards)
        return indices.reshape(*batch, *indices.shape[1:])

    def stages(self, ranks: ArrayLike) -> NDArray[np.int64]:
        """The stage whose tables each board reads."""
        boards, batch = flattened(ranks)
        return self._native.stages(boards).reshape(batch)

    def weights(self) -> dict[str, NDArray[np.float32]]:
        """A copy of each table, under its name in the model file, such as "stage0.tuple0"."""
        return dict(zip(self._native.names(), self._native.weights(), strict=True))

    def with_weights(self, weights: Mapping[str, ArrayLike]) -> "Network":
        """A network with these tables in place of its own."""
        names = self._native.names()
        if unknown := [name for name in weights if name not in names]:
            raise ValueError(
                f"it has no table {unknown[0]!r}: they run from {names[0]} to {names[-1]}"
            )
        tables = {name: np.asarray(table, np.float32).ravel() for name, table in weights.items()}
        return Network(self._native.with_weights([tables.get(name) for name in names]))

    def player(self, options: str = "") -> Player:
        """A player over it, with search options such as "depth=2"."""
        return Player(self._native.player(options))

    def save(self, path: StrPath) -> None:
        """Writes it as a model, which every command opens."""
        if Path(path).suffix.lower() != ".safetensors":
            raise ValueError(
                f"{path}: save a .safetensors file; g2048.export makes other formats of it"
            )
        self._native.save(os.fspath(path))

    def __reduce__(self) -> tuple[object, ...]:
        return _network_of, (self.player(),)


def _network_of(player: Player) -> Network | None:
    native = _native.Network.of(player._native)
    return Network(native) if native else None
