"""Boards a second through a model's batched calls, on one thread: `boards.py MODEL`."""

import statistics
import sys
import timeit
from functools import partial

import numpy as np

import g2048

GAMES, MOVES, ROUNDS = 1000, 5000, 5


def main() -> None:
    network = g2048.Network(sys.argv[1])
    player, envs = network.player(), g2048.VectorEnv(GAMES, network.size)
    steps = [envs.reset(seed=10**9)[0]]
    for _ in range(MOVES - 1):
        steps.append(envs.step(player.moves(steps[-1]))[0])
    # Shuffled, so that no board finds the weights of the one before it in the cache.
    boards = np.random.default_rng(1).permutation(np.concatenate(steps[::5]))
    for call in (network.values, network.indices, player.moves, player.move_values):
        seconds = statistics.median(timeit.repeat(partial(call, boards), number=1, repeat=ROUNDS))
        print(f"{call.__name__:12} {len(boards) / seconds:12,.0f}")


if __name__ == "__main__":
    main()
