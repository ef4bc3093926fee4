"""Checks and conversions that several functions share."""

import json
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

StrPath = str | os.PathLike[str]
Json = dict[str, Any]
Games = int | str | range
Spawns = str | Mapping[int, float] | Mapping[str, float]


ACTIONS = {"up": 0, "right": 1, "down": 2, "left": 3}


def keywords(**settings: object) -> str:
    """The settings that are not None, as the native module takes them."""
    if isinstance(spawns := settings.get("spawns"), Mapping):
        settings["spawns"] = {str(tile): chance for tile, chance in spawns.items()}
    return to_json(given(settings))


def whole(name: str, value: SupportsIndex, low: int, high: int = 2**63 - 1) -> int:
    number = operator.index(value)
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {number}")
    return number


def action_named(name: str) -> int:
    """The action for a hint's move."""
    if name.lower() not in ACTIONS:
        raise ValueError(f"{name!r} is no action: give 0 to 3, or one of {list(ACTIONS)}")
    return ACTIONS[name.lower()]


def actions_of(actions: ArrayLike, count: int) -> NDArray[np.int64]:
    array = np.asarray(actions)
    if array.dtype.kind == "U" and array.ndim == 1:
        array = np.array([action_named(str(name)) for name in array])
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise ValueError(
            f"expected {count} whole numbers as actions, not shape {array.shape} of {array.dtype}"
        )
    return array.astype(np.int64, copy=False)


def path_text(path: StrPath | None) -> str | None:
    return None if path is None else os.fspath(path)


def path_texts(paths: StrPath | Sequence[StrPath] | None) -> list[str]:
    """None, one or several paths as a list."""
    if isinstance(paths, str | os.PathLike):
        return [os.fspath(paths)]
    return [os.fspath(path) for path in paths or []]


def games_text(games: Games | None) -> str | None:
    if isinstance(games, range):
        if games.step != 1 or not games:
            raise ValueError(f"games must be a rising range without gaps, not {games}")
        return f"{games[0]}-{games[-1]}"
    return games if isinstance(games, str | None) else str(whole("games", games, 1))


def to_json(value: object) -> str:
    """JSON that also takes paths ranges, and NumPy's arrays and numbers."""

    def plain(item: object) -> object:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, os.PathLike):
            return os.fspath(item)
        if isinstance(item, range):
            return list(item)
        raise TypeError(f"g2048 has no use for a {type(item).__name__} here")

    return json.dumps(value, default=plain, allow_nan=False)


def from_json(text: str) -> Json:
    parsed: Json = json.loads(text)
    return parsed


def given(values: Json) -> Json:
    """The entries that are not None."""
    return {key: value for key, value in values.items() if value is not None}
