"""Afterstate TD(0) in NumPy, on many games at once: `td_numpy.py [MOVES]`.

The network's weights change in place, so nothing is copied between two moves.
"""

import sys

import numpy as np

import g2048

GAMES, ALPHA = 256, 0.1


def learn(network: g2048.Network, moves: int) -> None:
    envs = g2048.VectorEnv(GAMES)
    boards, _ = envs.reset(seed=10**9)
    games = np.arange(GAMES)
    # Each game's last afterstate, and whether that game has gone on from it.
    last, went_on = boards[:0], np.zeros(0, bool)
    for _ in range(moves // GAMES):
        afterstates, rewards, legal = g2048.afterstates(boards)
        values = np.where(legal, rewards + network.values(afterstates), -np.inf)
        actions = values.argmax(axis=1)
        if len(last):
            # An afterstate is worth the best move that followed it, or nothing if the game ended.
            network.update(last, np.where(went_on, values[games, actions], 0), ALPHA)
        boards, _, ended, _, _ = envs.step(actions)
        last, went_on = afterstates[games, actions], ~ended


def main() -> None:
    network = g2048.Network.zeros("4x5")
    learn(network, int(float(sys.argv[1])) if sys.argv[1:] else 30_000_000)
    report = g2048.evaluate(network.player(), games="1-1000")
    print(f"mean score: {report['agents'][0]['score']['mean']:,.0f}")


if __name__ == "__main__":
    main()
