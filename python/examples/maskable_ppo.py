"""Trains sb3-contrib's MaskablePPO on the environment as it is, and compares it with two baselines.

pip install sb3-contrib
python python/examples/maskable_ppo.py [STEPS]
"""

import sys

import numpy as np
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import g2048

PLANES = 12

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
settings = {"observation": "one_hot", "planes": PLANES, "render_mode": None}
# Seeds are game numbers, and those below 2^32 are kept for evaluation.
games = make_vec_env("g2048/4x4-v0", n_envs=32, seed=2**32, env_kwargs=settings)
model = MaskablePPO(
    "MlpPolicy",
    VecNormalize(games, norm_obs=False),
    n_steps=64,
    batch_size=256,
    n_epochs=4,
    learning_rate=1e-3,
)
model.learn(steps)


def maskable_ppo(ranks: NDArray[np.uint8], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
    one_hot = ranks.clip(max=PLANES - 1)[:, None] == np.arange(PLANES)[:, None, None]
    actions, _ = model.predict(one_hot.astype(np.uint8), action_masks=masks, deterministic=True)
    return np.asarray(actions)


for agent in g2048.evaluate("random", "corner", maskable_ppo)["agents"]:
    print(f"{agent['agent']:<14}{agent['score']['mean']:8,.0f}")
