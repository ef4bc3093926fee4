"""What the single and the vector environment have in common."""

from dataclasses import dataclass
from typing import Any, Literal, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._arguments import whole
from ._positions import Starts, ranks_of

RENDER_MODES = ["ansi", "rgb_array"]
ObservationKind = Literal["ranks", "one_hot"]


@dataclass(frozen=True)
class Settings:
    size: str
    new_tiles: str
    max_moves: int
    max_illegal: int
    planes: int | None
    stop_at: int | None = None
    starts: NDArray[np.uint8] | None = None

    def space(self, shape: tuple[int, ...]) -> spaces.Space[Any]:
        return spaces.Box(0, _native.MAX_RANK if self.planes is None else 1, shape, np.uint8)


def checked(
    size: str | int,
    observation: ObservationKind,
    planes: int,
    new_tiles: str,
    max_moves: int,
    max_illegal: int,
    stop_at: int | None,
    starts: Starts | None,
    render_mode: str | None,
) -> Settings:
    if observation not in ("ranks", "one_hot"):
        raise ValueError(f"observation must be 'ranks' or 'one_hot', not {observation!r}")
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise ValueError(f"render_mode must be one of {RENDER_MODES}, not {render_mode!r}")
    return Settings(
        str(size),
        new_tiles,
        whole("max_moves", max_moves, 1),
        whole("max_illegal", max_illegal, 1),
        whole("planes", planes, 2, _native.MAX_RANK + 1) if observation == "one_hot" else None,
        None if stop_at is None else whole("stop_at", stop_at, 1),
        None if starts is None else ranks_of(starts, size),
    )


def game_number(seed: SupportsIndex) -> int:
    return whole("a seed", seed, 0, 2**64 - 1)


def drawn_game(random: np.random.Generator) -> int:
    """A game number that nobody evaluates on."""
    return int(random.integers(_native.FIRST_TRAINING_GAME, 2**63))
