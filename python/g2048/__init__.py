"""The game 2048 for reinforcement learning: environments, players, training and evaluation.

Importing the package registers `g2048/4x4-v0`, and its kin from 2x2 to 8x8, with Gymnasium.
"""

import itertools

import gymnasium

from . import _native
from ._boards import Afterstates, afterstates
from ._env import Env
from ._evaluation import evaluate
from ._files import export, plot
from ._network import Network
from ._players import Player, hint, load
from ._records import analyse
from ._search import Search
from ._training import sweep, train
from ._vector import VectorEnv

__version__ = _native.VERSION
__all__ = [
    "Afterstates",
    "Env",
    "Network",
    "Player",
    "Search",
    "VectorEnv",
    "afterstates",
    "analyse",
    "evaluate",
    "export",
    "hint",
    "load",
    "plot",
    "sweep",
    "train",
]

for _rows, _columns in itertools.product(range(2, 9), repeat=2):
    gymnasium.register(
        f"g2048/{_rows}x{_columns}-v0",
        entry_point="g2048:Env",
        vector_entry_point="g2048:VectorEnv",
        kwargs={"size": f"{_rows}x{_columns}"},
    )
