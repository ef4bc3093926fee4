import inspect
import re
from pathlib import Path

import numpy as np
from conftest import ROOT

import g2048

MANUAL = (ROOT / "docs/python.md").read_text()


def test_the_manuals_examples_run():
    examples = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    for example in examples:
        exec(example, {})  # noqa: S102 (our own manual)
    assert Path("games.csv").exists() and Path("runs/small/model.safetensors").exists()


def test_the_manual_lists_each_functions_keywords():
    rows = re.findall(r"^\| `(\w+)\(.+?\)` \|(.*?)\|.*\|$", MANUAL, re.MULTILINE)
    assert [name for name, _ in rows] == ["load", "hint", "analyse", "evaluate", "train", "sweep"]
    for name, listed in rows:
        parameters = inspect.signature(getattr(g2048, name)).parameters.values()
        keywords = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
        assert set(re.findall(r"`(\w+)`", listed)) == keywords


def test_the_advised_seeds_suit_numpys_global_generator():
    seeds = [int(base) ** int(power) for base, power in re.findall(r"(\d+)\*\*(\d+)", MANUAL)]
    assert seeds
    for seed in seeds:
        np.random.RandomState(seed)
