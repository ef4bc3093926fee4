import json
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PATIENCE, TINY, command, untimed, wait_until
from distributed import Client, LocalCluster

import g2048
from g2048.cluster import _evaluation, _sweep
from g2048.cluster.__main__ import _parser


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its workers start in a folder of their own, so no relative path leads them to our files."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        running = LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
        )
    with running:
        yield running


def start(*words):
    line = [sys.executable, "-m", "g2048.cluster", *words, "--json"]
    return subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process, status=0):
    stdout, stderr = process.communicate(timeout=PATIENCE)
    assert process.returncode == status, stderr
    return json.loads(stdout) if stdout else stderr


def outcomes(report):
    return [(run["settings"], run["seed"], run["score"], run["error"]) for run in report["runs"]]


def test_a_sweep_gives_the_local_scores_and_ordinary_run_folders(cluster):
    command("train", "tiny.toml", "--out", "start")
    grid = TINY.replace("run = {", 'run = { init = "start",')
    Path("grid.toml").write_text(grid.replace("0.5] }", '0.5], "learning.alpha" = [0.5, 1000] }'))
    address = cluster.scheduler_address
    report = finish(start("sweep", "grid.toml", "--out", "far", "--scheduler", address), status=1)

    assert outcomes(report) == outcomes(g2048.sweep("grid.toml", "near"))
    assert sum(run["error"] is None for run in report["runs"]) == 4
    first = report["runs"][0]
    again = command("eval", first["dir"], "--games", "1-50")
    assert again["agents"][0]["score"]["mean"] == first["score"]

    longer = grid.replace("episodes = 200", "episodes = 300")
    Path("tiny.toml").write_text(grid)
    finish(start("sweep", "tiny.toml", "--out", "raised", "--scheduler", address))
    Path("tiny.toml").write_text(longer)
    raised = finish(
        start("sweep", "tiny.toml", "--out", "raised", "--resume", "--scheduler", address)
    )
    assert outcomes(raised) == outcomes(command("sweep", "tiny.toml"))


@pytest.mark.parametrize("kill", [False, True])
def test_an_evaluation_gives_the_local_games(cluster, kill):
    command("train", "tiny.toml", "--out", "run")
    words = ["eval", "run:depth=3", "random", "--games", "1-600" if kill else "1-37"]
    expected = command(*words, "--csv", "near.csv")
    process = start(*words, "--csv", "far.csv", "--scheduler", cluster.scheduler_address)
    if kill:
        with Client(cluster) as client:
            victim, number = min(client.run(os.getpid).items())

            def midway():
                return client.has_what().get(victim) and client.processing().get(victim)

            wait_until(midway)
            os.kill(number, signal.SIGKILL)
    assert untimed(finish(process)) == untimed(expected)
    assert Path("far.csv").read_bytes() == Path("near.csv").read_bytes()


def test_without_an_address_a_local_cluster_is_started():
    words = ["eval", "corner", "--size", "3x3", "--games", "1-20", "--spawns", "2:0.5,8:0.5"]
    assert untimed(finish(start(*words, "--workers", "1"))) == untimed(command(*words))


def test_the_local_cluster_keeps_to_the_cores_that_the_job_may_use():
    script = """
import argparse, os
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
os.cpu_count = lambda: 3
from g2048.cluster._connection import connected
with connected(argparse.Namespace(scheduler=None, workers=None)) as client:
    print(len(client.nthreads()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=PATIENCE) == b"1\n"


def test_workers_are_sent_no_path_objects(cluster, monkeypatch):
    sent = {}

    def watch(name):
        send = getattr(Client, name)

        def watched(client, *given, **keywords):
            sent[name] = sent.get(name, b"") + pickle.dumps((given, keywords))
            return send(client, *given, **keywords)

        monkeypatch.setattr(Client, name, watched)

    for name in ("submit", "map", "register_plugin"):
        watch(name)
    command("train", "tiny.toml", "--out", "start")
    Path("tiny.toml").write_text(TINY.replace("run = {", 'run = { init = "start",'))
    for module, line in [(_sweep, "sweep tiny.toml"), (_evaluation, "eval start --games 1-4")]:
        words = [*line.split(), "--scheduler", cluster.scheduler_address]
        assert module.run(_parser().parse_args(words))[2] is None
    assert len(sent) == 3 and not any(b"pathlib" in payload for payload in sent.values())


def test_bad_input_is_refused_before_any_run_starts():
    Path("bad.toml").write_text(TINY.replace("learning.lambda", "learning.lamda"))
    assert "did you mean `lambda`" in finish(start("sweep", "bad.toml"), status=2)
    assert "no such file" in finish(start("eval", "absent.hint"), status=2)
    assert not Path("runs").exists()
