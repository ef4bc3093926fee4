"""A run's events, as TensorBoard itself reads them."""

import csv
from pathlib import Path

import pytest
from conftest import command
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

COLUMNS = {
    "train/score": "train_score",
    "train/goal_rate": "train_goal_rate",
    "train/alpha": "alpha",
    "train/moves": "moves",
    "train/moves_per_second": "moves_per_second",
    "eval/score": "eval_score",
    "eval/goal_rate": "eval_goal_rate",
}


def test_tensorboard_reads_the_log_of_a_resumed_run() -> None:
    command("train", "tiny.toml", "--out", "run", "--set", "evaluation.games=5")
    command("train", "run", "--resume", "--episodes", "400")
    rows = list(csv.DictReader(Path("run/metrics.csv").read_text().splitlines()))
    assert rows[-1]["episodes"] == "400"

    events = EventAccumulator("run").Reload()
    assert set(events.Tags()["scalars"]) == set(COLUMNS)
    for tag, column in COLUMNS.items():
        logged = [(int(row["episodes"]), float(row[column])) for row in rows if row[column]]
        read = [(event.step, pytest.approx(event.value, rel=1e-6)) for event in events.Scalars(tag)]
        assert read == logged, tag
