"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _native, _settings
from ._arguments import Json, Spawns, action_named, keywords
from ._boards import Afterstates, afterstates
from ._picture import picture
from ._positions import Starts
from ._records import start_of


class Env(gymnasium.Env[NDArray[np.uint8], int | np.integer]):
    """Actions are 0 up, 1 right, 2 down and 3 left, or those words. The reward is the sum of the merges.

    An illegal action changes nothing, and `max_illegal` of them in a row truncate the game.
    `reset(seed=n)` starts game number n; without a seed, the number is drawn from 2^32 up.
    `options={"board": ...}` or `{"record": ..., "at": moves}` starts it from that board.

    `starts` is a position set: a file, or an array of ranks. Game n starts from its n-th board,
    going round. A game is truncated once it has the tile `stop_at`.
    """

    metadata = {"render_modes": _settings.RENDER_MODES, "render_fps": 8}  # noqa: RUF012 (Gymnasium's)

    def __init__(
        self,
        size: str | int = "4x4",
        *,
        observation: _settings.ObservationKind = "ranks",
        planes: int = 18,
        four_probability: float | None = None,
        spawns: Spawns | None = None,
        max_moves: int = 100_000,
        max_illegal: int = 100,
        stop_at: int | None = None,
        starts: Starts | None = None,
        render_mode: str | None = None,
    ) -> None:
        new_tiles = keywords(four_probability=four_probability, spawns=spawns)
        settings = _settings.checked(
            size,
            observation,
            planes,
            new_tiles,
            max_moves,
            max_illegal,
            stop_at,
            starts,
            render_mode,
        )
        self._settings = settings
        self._game = _native.Game(settings)
        self._number = 0
        self._reseeded = False
        self.render_mode = render_mode
        self.observation_space = settings.space(self._game.observation().shape)
        self.action_space = gymnasium.spaces.Discrete(4)

    @property
    def np_random(self) -> np.random.Generator:
        """Draws game numbers. Setting it also gives the game in progress other tiles."""
        return super().np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        # Nothing is drawn before the next step, so a reset still takes the first number.
        self._np_random, self._np_random_seed, self._reseeded = value, -1, True

    def reset(
        self, *, seed: int | None = None, options: Json | None = None
    ) -> tuple[NDArray[np.uint8], Json]:
        start = start_of(options)
        number = None if seed is None else _settings.game_number(seed)
        super().reset(seed=number)
        number = _settings.drawn_game(self.np_random) if number is None else number
        self._game.reset(number, start)
        self._number, self._reseeded = number, False
        return self._game.observation(), self._info(legal=True)

    def step(
        self, action: int | np.integer | str
    ) -> tuple[NDArray[np.uint8], float, bool, bool, Json]:
        if isinstance(action, str):
            action = action_named(action)
        if self._reseeded:
            self._game.draw_from(_settings.drawn_game(self.np_random))
            self._reseeded = False
        reward, legal, terminated, truncated = self._game.step(action)
        return self._game.observation(), reward, terminated, truncated, self._info(legal)

    def _info(self, legal: bool) -> Json:
        score, max_tile, moves = self._game.standing()
        return {
            "game": self._number,
            "score": score,
            "max_tile": max_tile,
            "moves": moves,
            "legal": legal,
        }

    def action_masks(self) -> NDArray[np.bool_]:
        """Which of the four actions change the board."""
        return self._game.mask()

    def afterstates(self) -> Afterstates:
        """Where each action leads, before the new tile."""
        return afterstates(self._game.ranks())

    def render(self) -> Any:
        if self.render_mode == "ansi":
            return self._game.text()
        return picture(self._game.ranks()) if self.render_mode == "rgb_array" else None

    def __getstate__(self) -> Json:
        """A copy or a pickle goes on with the real game's tiles, until its `np_random` is set."""
        return {**vars(self), "_game": self._game.state()}

    def __setstate__(self, state: Json) -> None:
        vars(self).update(state, _game=_native.Game(state["_settings"]))
        self._game.restore(state["_game"])
