"""Many games as one Gymnasium vector environment, stepped in Rust."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _native, _settings
from ._arguments import Json, Spawns, actions_of, keywords, whole
from ._boards import Afterstates, afterstates
from ._picture import picture
from ._records import start_of

MOST_GAMES = 2**22


class VectorEnv(gymnasium.vector.VectorEnv[NDArray[np.uint8], ArrayLike, NDArray[Any]]):
    """The games of `Env`, side by side.

    A game that ends is replaced by one numbered from 2^32 up. With `AutoresetMode.SAME_STEP` that
    happens at once, and its last observation is in `info["final_obs"]`. With `NEXT_STEP`, which
    Gymnasium's vector wrappers expect, it takes the following step, whose action is ignored.
    """

    metadata = {  # noqa: RUF012 (Gymnasium's)
        "render_modes": _settings.RENDER_MODES,
        "render_fps": 8,
        "autoreset_mode": AutoresetMode.SAME_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        size: str | int = "4x4",
        *,
        observation: _settings.ObservationKind = "ranks",
        planes: int = 18,
        four_probability: float | None = None,
        spawns: Spawns | None = None,
        max_moves: int = 100_000,
        max_illegal: int = 100,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        if mode is AutoresetMode.DISABLED:
            raise ValueError("autoreset_mode must be SAME_STEP or NEXT_STEP")
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        new_tiles = keywords(four_probability=four_probability, spawns=spawns)
        settings = _settings.checked(
            size, observation, planes, new_tiles, max_moves, max_illegal, render_mode
        )
        self.num_envs = whole("num_envs", num_envs, 1, MOST_GAMES)
        self._made_with = (settings, self.num_envs, mode is AutoresetMode.NEXT_STEP)
        self._games = _native.Batch(*self._made_with)
        self._started = False
        self.render_mode = render_mode
        self.single_observation_space = settings.space(self._games.observations().shape[1:])
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: Json | None = None
    ) -> tuple[NDArray[np.uint8], Json]:
        """Starts the games `seed`, `seed + 1` and so on, or those of a list.

        A board or record in `options` also serves the games that replace them.
        """
        start = start_of(options)
        if seed is None:
            games = [_settings.drawn_game(self.np_random) for _ in range(self.num_envs)]
        else:
            seeds = (
                range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
            )
            games = [_settings.game_number(each) for each in seeds]
            if len(games) != self.num_envs:
                raise ValueError(f"{len(games)} seeds were given for {self.num_envs} games")
            super().reset(seed=games[0])
        self._games.reset(games, _settings.drawn_game(self.np_random), start)
        self._started = True
        return self._games.observations(), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.uint8], NDArray[Any], NDArray[Any], NDArray[Any], Json]:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset before step")
        steps = self._games.step(actions_of(actions, self.num_envs))
        rewards, scores, legal, terminated, truncated, last = steps
        observations = self._games.observations()
        everywhere = np.ones(self.num_envs, np.bool_)
        info: Json = {"score": scores, "_score": everywhere, "legal": legal, "_legal": everywhere}
        if len(last):
            ended = terminated | truncated
            final = observations.copy()
            final[ended] = last
            info.update(final_obs=final, _final_obs=ended)
            info.update(final_info={"score": scores, "_score": ended}, _final_info=ended)
        return observations, rewards, terminated, truncated, info

    @property
    def games(self) -> NDArray[np.uint64]:
        """The game number in each slot."""
        return self._games.games()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions change each board."""
        return self._games.masks()

    def afterstates(self) -> Afterstates:
        """Where each action leads on each board, before the new tile."""
        return afterstates(self._games.ranks())

    def render(self) -> Any:
        if self.render_mode == "ansi":
            return tuple(self._games.texts())
        return tuple(map(picture, self._games.ranks())) if self.render_mode == "rgb_array" else None

    def __getstate__(self) -> Json:
        return {**vars(self), "_games": self._games.state()}

    def __setstate__(self, state: Json) -> None:
        vars(self).update(state, _games=_native.Batch(*state["_made_with"]))
        self._games.restore(state["_games"])
