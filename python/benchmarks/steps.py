"""Steps a second on one core, beside gymnasium-2048 and Pgx, in alternation.

pip install gymnasium-2048==0.1.2 pgx
python python/benchmarks/steps.py

All get the same uniformly random actions, drawn beforehand, and replace games that end.
"""

import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

BATCH = 1024
ROUNDS = 5
# Before JAX starts its threads.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
RANDOM = np.random.default_rng(0)

Job = Callable[[], int]


def single(name: str, steps: int) -> Job:
    env = gymnasium.make(name)
    env.reset(seed=0)
    actions = RANDOM.integers(4, size=steps).tolist()

    def job() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps

    return job


def positions() -> NDArray[np.uint8]:
    """Boards from all through random games. Games from them are shorter, so resets are frequent."""
    envs = gymnasium.make_vec("g2048:g2048/4x4-v0", 10_000)
    boards: NDArray[np.uint8] = envs.reset(seed=0)[0]
    for row in RANDOM.integers(4, size=(500, len(boards))):
        boards = envs.step(row)[0]
    return boards


def vector(steps: int, **settings: Any) -> Job:
    envs = gymnasium.make_vec("g2048:g2048/4x4-v0", BATCH, **settings)
    assert hasattr(envs, "action_masks")
    masks = envs.action_masks
    envs.reset(seed=0)
    actions = RANDOM.integers(4, size=(steps, BATCH))

    def job() -> int:
        for row in actions:
            envs.step(row)
            masks()  # Pgx's step makes these too.
        return steps * BATCH

    return job


def jitted_pgx(steps: int) -> Job:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("2048")
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    keys = list(jax.random.split(jax.random.PRNGKey(0), (steps, BATCH)))
    actions = list(jax.numpy.asarray(RANDOM.integers(4, size=(steps, BATCH))))
    first = jax.jit(jax.vmap(env.init))(keys[0])

    def job() -> int:
        state = first
        for row, key in zip(actions, keys, strict=True):
            state = step(state, row, key)
        jax.block_until_ready(state)
        return steps * BATCH

    return job


def speed(job: Job) -> float:
    start = time.perf_counter()
    return job() / (time.perf_counter() - start)


jobs = {
    "gymnasium-2048": single("gymnasium_2048:gymnasium_2048/TwentyFortyEight-v0", 3_000),
    "g2048": single("g2048:g2048/4x4-v0", 100_000),
    f"Pgx, batch {BATCH}": jitted_pgx(100),
    f"g2048, batch {BATCH}": vector(2_000),
    "from a position set": vector(2_000, starts=positions(), stop_at=2048),
}
# The first round compiles and warms up.
rounds = [[speed(job) for job in jobs.values()] for _ in range(1 + ROUNDS)][1:]
for place, name in enumerate(jobs):
    rate = statistics.median(speeds[place] for speeds in rounds)
    ratio = statistics.median(speeds[place] / speeds[0] for speeds in rounds)
    print(f"{name:<20}{rate:12,.0f} steps a second{ratio:10,.1f} times the first")
