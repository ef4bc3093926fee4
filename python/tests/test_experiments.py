import _thread
import resource
import threading
from pathlib import Path

import numpy as np
import pytest
from conftest import command, untimed, wait_until

import g2048

BOARD = [[2, 0, 0, 0], [4, 2, 0, 0], [8, 0, 0, 0], [32, 16, 4, 2]]


def corner(_ranks, masks):
    order = np.array([2, 3, 1, 0])
    return order[masks[:, order].argmax(axis=1)]


def test_the_chances_of_a_tile_are_the_commands():
    board, flags = "64 32 16/2 4 8/0 0 2", ["--agent", "corner", "--reach", "128"]
    reach = g2048.hint(board, "corner", reach=128, rollouts=50)
    assert reach == command("hint", board, *flags, "--rollouts", "50")
    assert reach["rollouts"] == 50
    with pytest.raises(ValueError, match="not a tile"):
        g2048.hint(board, reach=100)
    with pytest.raises(ValueError, match="only for `reach`"):
        g2048.hint(board, rollouts=5)


def test_a_hint_is_the_commands():
    expected = command("hint", str(BOARD), "--agent", "builtin:nodes=4000")
    assert g2048.load().hint(np.array(BOARD)) == expected
    assert g2048.hint(BOARD) == command("hint", str(BOARD)) != expected
    with pytest.warns(UserWarning, match="no model is built in for 2x5"):
        g2048.hint([[2, 0, 0, 0, 0], [0, 2, 0, 0, 0]])
    assert expected["unit"] == "points"


def test_keywords_settle_a_pasted_board():
    with pytest.raises(ValueError, match='hex_order="top-left-last"'):
        g2048.hint("0x21")
    assert g2048.hint("0x21", hex_order="top-left-last")["board"][0] == [2, 4, 0, 0]
    assert g2048.hint("2 0 0 0 0 4", "corner", size="2x3")["board"] == [[2, 0, 0], [0, 0, 4]]
    with pytest.warns(UserWarning, match='read as 2x3.*size="2x3"'):
        g2048.hint("2 0 0/0 0 4", "corner")


def test_other_new_tiles_give_the_commands_results():
    table, flags = {2: 0.5, 16: 0.5}, ["--spawns", "2:0.5,16:0.5"]
    hint = g2048.hint(BOARD, "builtin:depth=2", spawns=table)
    assert hint == command("hint", str(BOARD), "--agent", "builtin:depth=2", *flags)
    assert hint != g2048.hint(BOARD, "builtin:depth=2")
    report = g2048.evaluate("corner", games="1-20", spawns=table)
    assert untimed(report) == untimed(command("eval", "corner", "--games", "1-20", *flags))
    assert report["spawns"] == {"2": 0.5, "16": 0.5}


def test_no_output_replaces_an_input_or_the_other_output():
    model = Path(g2048.train("tiny.toml", "run")["model"])
    command("solve", "--size", "2x2", "--out", "small.exact")
    stored = model.read_bytes(), Path("small.exact").read_bytes()
    for agent, keywords in [
        ("run", {"csv": model.absolute()}),
        (g2048.load(f"{model}:depth=2"), {"html": "run/../run/metrics.csv"}),
        ("corner", {"exact": Path("small.exact"), "csv": "./small.exact"}),
        ("corner", {"csv": "x", "html": "./x"}),
    ]:
        with pytest.raises(ValueError, match="would replace"):
            g2048.evaluate(agent, **keywords)
    assert stored == (model.read_bytes(), Path("small.exact").read_bytes())
    assert g2048.evaluate("corner", exact="small.exact")["agents"][0]["loss"]["mean"] > 0


def test_results_outlive_a_page_that_cannot_be_written():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
    try:
        with pytest.raises(OSError, match=r"r\.html") as raised:
            g2048.evaluate("corner", games="1-5", csv="g.csv", html="r.html")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert raised.value.report["agents"][0]["games"] == 5 and Path("g.csv").exists()


def test_one_number_is_that_many_games():
    for games in [100, "100"]:
        assert g2048.evaluate("corner", games=games)["game_range"] == "1-100"


def test_games_start_from_an_observation_with_the_keyword_that_the_refusal_names():
    ranks = np.array([[1, 3, 0], [0, 5, 0], [0, 0, 0]], np.uint8)
    with pytest.raises(ValueError, match="exponents=True"):
        g2048.evaluate("corner", board=ranks)
    report = g2048.evaluate("corner", games=1, board=ranks, exponents=True)
    assert report["start"] == [[2, 8, 0], [0, 32, 0], [0, 0, 0]]


def test_a_callable_is_judged_on_the_same_games_and_on_the_calling_thread():
    seen = set()

    def watched(ranks, masks):
        seen.add((threading.get_ident(), len(ranks)))
        return corner(ranks, masks)

    report = g2048.evaluate("corner", watched, games=range(1, 101), batch_size=32, threads=2)
    native, own = untimed(report)
    assert native == untimed(command("eval", "corner", "--games", "1-100"))[0]
    assert (own["agent"], own["score"], own["moves"]) == (
        "watched",
        native["score"],
        native["moves"],
    )
    assert {thread for thread, _ in seen} == {threading.get_ident()}
    assert max(count for _, count in seen) == 32


def test_a_callables_faults_surface_and_leave_the_old_file():
    Path("games.csv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        g2048.evaluate(lambda *_: 1 / 0, csv="games.csv")
    with pytest.raises(ValueError, match="whole numbers as actions"):
        g2048.evaluate(lambda *_: [0], csv="games.csv")
    with pytest.raises(ValueError, match="7 is no action"):
        g2048.evaluate(lambda ranks, _: [7] * len(ranks), batch_size=1)
    assert Path("games.csv").read_text() == "old"
    stubborn = g2048.evaluate(lambda ranks, _: [0] * len(ranks), games="1-20")
    assert stubborn["agents"][0]["illegal"] == 20


def test_training_and_sweeps_give_the_commands_results():
    outcome = g2048.train("tiny.toml", Path("ours"), seed=3, set={"learning.lambda": 0.25})
    theirs = command("train", "tiny.toml", "--seed", "3", "--set", "learning.lambda=0.25")
    assert Path(outcome["model"]).read_bytes() == Path(theirs["model"]).read_bytes()
    assert g2048.load("ours:depth=2").size == "3x3"
    ours = g2048.sweep("tiny.toml", "grid")
    assert command("sweep", "tiny.toml", "--out", "grid", "--resume") == ours


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: g2048.load("expectimx"), "did you mean `expectimax`"),
        (lambda: g2048.load("tiny.toml"), "not a g2048 model"),
        (lambda: g2048.hint([[3, 0], [0, 0]]), "not a tile"),
        (lambda: g2048.evaluate(), "at least one"),
        (lambda: g2048.evaluate("random", games="10-1"), "lower one first"),
        (lambda: g2048.evaluate("random", stop_at=100), "power of two"),
        (lambda: g2048.train("tiny.toml", set={"learning.lamda": 0}), "did you mean `lambda`"),
        (lambda: g2048.sweep("tiny.toml", resume=True), "no sweep"),
    ],
)
def test_bad_input_is_a_value_error(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_failed_job_is_a_runtime_error():
    with pytest.raises(RuntimeError, match="diverged"):
        g2048.train("tiny.toml", set={"learning.alpha": 1000})


def interrupt_once(condition):
    """The other thread only gets to run if the call has released the GIL."""

    def watch():
        wait_until(condition)
        _thread.interrupt_main()

    threading.Thread(target=watch, daemon=True).start()


def test_ctrl_c_saves_a_run_and_ends_an_evaluation():
    interrupt_once(Path("run/metrics.csv").exists)
    with pytest.raises(KeyboardInterrupt):
        g2048.train("tiny.toml", "run", episodes=10**12)
    assert Path("run/checkpoint.safetensors").exists()

    interrupt_once(lambda: any(path.stat().st_size for path in Path().glob(".games.csv*")))
    with pytest.raises(KeyboardInterrupt):
        g2048.evaluate("random", size=2, games=range(10**15), csv="games.csv")
    assert not list(Path().glob("*games.csv*"))
