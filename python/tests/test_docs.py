import re
from pathlib import Path

from conftest import ROOT


def test_the_manuals_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    for example in examples:
        exec(example, {})  # noqa: S102 (our own manual)
    assert Path("games.csv").exists() and Path("runs/small/model.safetensors").exists()
