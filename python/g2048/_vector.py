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
from ._positions import Starts, ranks_of
from ._records import start_of

MOST_GAMES = 2**22


class VectorEnv(gymnasium.vector.VectorEnv[NDArray[np.uint8], ArrayLike, NDArray[Any]]):
    """The games of `Env`, side by side.

    A game that ends is replaced by one numbered from 2^32 up. With `AutoresetMode.SAME_STEP` that
    happens at once, and its last observation is in `info["final_obs"]`. With `NEXT_STEP`, which
    Gymnasium's vector wrappers expect, it takes the following step, whose action is ignored.
    With `DISABLED`, it stays as it ended until a `reset` with a `reset_mask` replaces it.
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
        stop_at: int | None = None,
        starts: Starts | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": mode}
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
        self.num_envs = whole("num_envs", num_envs, 1, MOST_GAMES)
        resets_late = None if mode is AutoresetMode.DISABLED else mode is AutoresetMode.NEXT_STEP
        self._made_with = (settings, self.num_envs, resets_late)
        self._games = _native.Batch(*self._made_with)
        self._started = False
        self.render_mode = render_mode
        self.single_observation_space = settings.space(self._games.observations().shape[1:])
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[NDArray[np.uint8], Json]:
        """Starts the games `seed`, `seed + 1` and so on, or those of a list.

        `options["starts"]` has a board for each slot. With `options["reset_mask"]`, only the slots
        where it is true start again. Without one, a board or record in `options` also serves the
        games that follow.
        """
        given = dict(options or {})
        mask, starts = given.pop("reset_mask", None), given.pop("starts", None)
        start, games = start_of(given), self._numbers(seed)
        slots = list(range(self.num_envs)) if mask is None else self._masked(mask)
        boards = None if starts is None else ranks_of(starts)
        if boards is not None:
            if start is not None:
                raise ValueError("give only one of starts, board and record")
            if len(boards) != self.num_envs:
                raise ValueError(f"{len(boards)} starts were given for {self.num_envs} games")
            boards = boards[slots]
        next_game = None
        if mask is None:
            super().reset(seed=games[0])
            random = self.np_random
            games = [_settings.drawn_game(random) if game is None else game for game in games]
            next_game = _settings.drawn_game(random)
        self._games.reset([(slot, games[slot]) for slot in slots], next_game, start, boards)
        self._started = True
        return self._games.observations(), {}

    def _numbers(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seeds = range(seed, seed + self.num_envs) if isinstance(seed, int | np.integer) else seed
        games = [None if each is None else _settings.game_number(each) for each in seeds]
        if len(games) != self.num_envs:
            raise ValueError(f"{len(games)} seeds were given for {self.num_envs} games")
        return games

    def _masked(self, reset_mask: ArrayLike) -> list[int]:
        mask = np.asarray(reset_mask)
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise ValueError(
                f"reset_mask must be {self.num_envs} booleans, not shape {mask.shape} of {mask.dtype}"
            )
        if not self._started and not mask.all():
            raise gymnasium.error.ResetNeeded("the first reset has to start every game")
        slots: list[int] = np.flatnonzero(mask).tolist()
        return slots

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
