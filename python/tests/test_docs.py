import inspect
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
from conftest import PATIENCE, ROOT
from nbclient import NotebookClient

import g2048

MANUAL = (ROOT / "docs/python.md").read_text()


def test_the_manuals_examples_run():
    examples = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    for example in examples:
        exec(example, {})  # noqa: S102 (our own manual)
    assert Path("games.csv").exists() and Path("runs/small/model.safetensors").exists()


def test_the_manual_lists_each_functions_keywords():
    rows = re.findall(r"^\| `(\w+)\(.+?\)` \|(.*?)\|.*\|$", MANUAL, re.MULTILINE)
    assert [name for name, _ in rows] == [
        "load",
        "hint",
        "analyse",
        "evaluate",
        "train",
        "sweep",
        "export",
        "plot",
    ]
    for name, listed in rows:
        parameters = inspect.signature(getattr(g2048, name)).parameters.values()
        keywords = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
        assert set(re.findall(r"`(\w+)`", listed)) == keywords


def test_the_advised_seeds_suit_numpys_global_generator():
    seeds = [int(base) ** int(power) for base, power in re.findall(r"(\d+)\*\*(\d+)", MANUAL)]
    assert seeds
    for seed in seeds:
        np.random.RandomState(seed)


def test_the_notebook_goes_from_nothing_to_a_figure():
    notebook = nbformat.read(ROOT / "python/examples/first_figure.ipynb", as_version=4)
    NotebookClient(notebook, timeout=PATIENCE).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = {kind for output in outputs for kind in output.get("data", {})}
    assert {"image/png", "text/markdown"} <= shown
    assert any("100%" in output.get("text", "") for output in outputs)
    assert Path("table.tex").exists()


def test_the_default_build_names_the_features_that_it_lacks():
    for words, feature in (["train", "policy-ppo"], "full"), (["read", "shot.png"], "bot"):
        command = [sys.executable, "-m", "g2048", *words]
        ran = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
        assert ran.returncode == 2 and f"--features {feature}" in ran.stderr
    assert not Path("runs").exists()


def test_the_numpy_example_learns():
    command = [sys.executable, ROOT / "python/examples/td_numpy.py", "2e6"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True)
    assert int(ran.stdout.split()[-1].replace(",", "")) > 5000
