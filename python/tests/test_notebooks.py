"""What makes the package at home in a notebook."""

import json
import signal
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest
from conftest import PATIENCE, command, wait_until

import g2048

CONFIG = {
    "game": {"size": "3x3"},
    "agent": {"tuples": ((0, 1, 2), range(3, 6), [0, 1, 3, 4])},
    "learning.alpha": 0.5,
    "run": {"episodes": 200, "threads": 1, "log_moves": 2000, "init": None},
    "evaluation": {"games": 0},
}
COMMAND = Path(sys.executable).with_name("g2048")


@pytest.mark.parametrize(("kernel", "stream"), [(False, "err"), (True, "out")])
def test_a_dictionary_trains_as_its_file_does(capsys, monkeypatch, kernel, stream):
    monkeypatch.setitem(sys.modules, "ipykernel", ModuleType("ipykernel"))
    if not kernel:
        monkeypatch.delitem(sys.modules, "ipykernel")
    rows = []
    outcome = g2048.train(CONFIG, callback=rows.append, progress=True)
    assert "100%  200 episodes" in getattr(capsys.readouterr(), stream)
    theirs = command("train", "tiny.toml")
    assert Path(outcome["model"]).read_bytes() == Path(theirs["model"]).read_bytes()
    assert outcome["curves"]["train_score"] == [row["train_score"] for row in rows]
    assert outcome["curves"]["episodes"][-1] == 200
    assert g2048.train(CONFIG)["model"] == "runs/run-2/model.safetensors"
    assert not capsys.readouterr().err


def test_a_callback_stops_a_run_and_its_faults_surface():
    stopped = g2048.train(CONFIG, "run", episodes=10**9, callback=lambda row: row["moves"] > 4000)
    assert stopped["interrupted"] and stopped["moves"] < 7000
    with pytest.raises(ZeroDivisionError):
        g2048.train(CONFIG, "run", resume=True, callback=lambda _: 1 / 0)
    assert not g2048.train(CONFIG, "counts", callback=lambda _: 12)["interrupted"]


def test_sweeps_evaluations_figures_and_exports_are_the_commands():
    config = {**CONFIG, "sweep": {"seeds": [1, 2], "games": "1-50"}}
    lambdas = {"sweep.grid": {"learning.lambda": [0.0, 0.5]}}
    assert len(g2048.sweep(config, set=lambdas, dry_run=True)["runs"]) == 4
    swept = g2048.sweep(config, "grid", set=lambdas, table="sweep.tex")
    assert swept == command("sweep", "tiny.toml", "--out", "grid", "--resume")
    report = g2048.evaluate("grid", "grid:depth=2", games="1-9", table=["ours.md"])
    # Only Python's report has rows for a data frame. One that pools seeds has no stages.
    assert len(report.pop("game_rows")) == 4 * 2 * 9
    assert report.pop("stage_rows") == []
    assert report == command(
        "eval", "grid", "grid:depth=2", "--games", "1-9", "--table", "theirs.md"
    )
    g2048.plot("grid", out="ours.svg", x="episodes")
    command("plot", "grid", "--out", "theirs.svg", "--x", "episodes")
    run = swept["runs"][0]["dir"]
    assert g2048.export(run, "ours.hint", max_size="5kB", games=range(1, 3))["bytes"] <= 5000
    command("export", run, "--out", "theirs.hint", "--max-size", "5kB", "--games", "1-2")
    for ending in ("md", "svg", "hint"):
        assert Path(f"ours.{ending}").read_bytes() == Path(f"theirs.{ending}").read_bytes()


def test_errors_name_keywords_and_no_flag():
    g2048.train(CONFIG, "run", set={"run.keep": "model"})
    g2048.sweep("tiny.toml", "grid")
    for call, words in [
        (lambda: g2048.train(CONFIG, "run"), "resume=True"),
        (lambda: g2048.train(CONFIG, "run", resume=True), "init="),
        (lambda: g2048.train(CONFIG, minutes=0), "as overridden: `run.minutes`"),
        (lambda: g2048.train({"learning": {"lamda": 0}}), "the config: `learning.lamda`"),
        (lambda: g2048.train(CONFIG, set={"run.episodes.a": 1}), '^set="run.episodes.a=1": '),
        (lambda: g2048.sweep("tiny.toml", "grid"), "out="),
        (lambda: g2048.sweep("tiny.toml", set={"learning.lambda": 0}), "so set= cannot"),
        (lambda: g2048.export("run", "model.bin"), "give format="),
        (lambda: g2048.export("run", "a.hint", max_size="big"), "max_size"),
        (lambda: g2048.plot("run", out="a.svg", y="loss"), "^y=: "),
        (lambda: g2048.evaluate("corner", board="0x21"), "hex_order"),
        (lambda: g2048.evaluate("run", table="run/metrics.csv"), "table= would replace"),
    ]:
        with pytest.raises(ValueError, match=words) as raised:
            call()
        assert "--" not in str(raised.value) and "command line" not in str(raised.value)


def test_the_package_has_the_command():
    words = ["hint", "2 2 0/0 4 0/0 0 8", "--agent", "expectimax"]
    printed = subprocess.check_output([COMMAND, *words, "--json"], timeout=PATIENCE)
    assert json.loads(printed) == command(*words)
    assert subprocess.call([sys.executable, "-m", "g2048", "train", "no"], timeout=PATIENCE) == 2
    with subprocess.Popen([COMMAND, "train", "tiny.toml", "--episodes", "1e12"]) as running:
        wait_until(Path("runs/tiny/metrics.csv").exists)
        running.send_signal(signal.SIGINT)
        assert running.wait(PATIENCE) == 130
    assert Path("runs/tiny/checkpoint.safetensors").exists()
