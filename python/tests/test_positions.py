"""Position sets, stages, and the rows and figures of an evaluation."""

import csv
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import command, untimed

import g2048

RANKS = np.array([[[rank, 1, 0], [0, 0, 0], [0, 0, 0]] for rank in (3, 4, 5)])
LINES = "8 2 0/0 0 0/0 0 0\n16 2 0/0 0 0/0 0 0\n32 2 0/0 0 0/0 0 0\n"


def first_legal(ranks, masks):
    return masks.argmax(axis=1)


def test_the_environments_play_an_evaluations_games_from_a_set():
    Path("starts.txt").write_text(LINES)
    rows = g2048.evaluate(first_legal, starts=RANKS, stop_at=64, games=20)["game_rows"]
    assert {row["ending"] for row in rows} == {"over", "stop_tile"}
    envs = g2048.VectorEnv(20, 3, starts="starts.txt", stop_at=64, autoreset_mode="Disabled")
    boards, _ = envs.reset(seed=1)
    assert (boards == RANKS[np.arange(20) % 3]).all()
    for _ in range(max(row["moves"] for row in rows)):
        boards, _, terminated, truncated, info = envs.step(envs.action_masks().argmax(axis=1))
    assert info["score"].tolist() == [row["score"] for row in rows]
    assert truncated.tolist() == [row["truncated"] for row in rows] == (~terminated).tolist()
    env = g2048.Env(3, starts=RANKS, stop_at=64)
    env.reset(seed=5)
    steps = [env.step(env.action_masks().argmax()) for _ in range(rows[4]["moves"])]
    assert (steps[-1][0] == boards[4]).all() and any(steps[-1][2:4]) and not any(steps[-2][2:4])


def test_replaced_games_start_from_their_own_boards_in_a_pickle_too():
    envs = g2048.VectorEnv(4, 3, starts=RANKS, max_moves=1)
    envs.reset(seed=1)
    envs = pickle.loads(pickle.dumps(envs))
    for _ in range(3):
        boards = envs.step([2] * 4)[0]
        assert (boards == RANKS[(envs.games - 1) % 3]).all() and envs.games.min() >= 2**32


def test_an_environment_pickled_without_the_newer_settings_opens():
    envs = g2048.VectorEnv(2)
    envs.reset(seed=1)
    del vars(envs._made_with[0])["starts"], vars(envs._made_with[0])["stop_at"]
    assert (pickle.loads(pickle.dumps(envs)).step([2, 2])[0] == envs.step([2, 2])[0]).all()


def test_a_reset_mask_does_what_gymnasiums_own_does():
    ours = g2048.VectorEnv(4, 3, autoreset_mode="Disabled")
    theirs = gymnasium.vector.SyncVectorEnv([lambda: g2048.Env(3)] * 4, autoreset_mode="Disabled")
    assert (ours.reset(seed=1)[0] == theirs.reset(seed=1)[0]).all()
    for seed in range(10, 400, 4):
        actions = ours.action_masks().argmax(axis=1)
        found, expected = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, found[:4], expected[:4]))
        if found[2].any():
            both = [it.reset(seed=seed, options={"reset_mask": found[2]}) for it in (ours, theirs)]
            assert (both[0][0] == both[1][0]).all()
    assert ours.games.min() >= 10


def test_each_slot_is_given_its_own_board():
    envs = g2048.VectorEnv(3, 3)
    assert (envs.reset(options={"starts": RANKS})[0] == RANKS).all()
    moved, games = envs.step([2] * 3)[0], envs.games
    mask = np.array([False, False, True])
    boards, _ = envs.reset(options={"starts": RANKS[::-1], "reset_mask": mask})
    assert (boards == [moved[0], moved[1], RANKS[0]]).all()
    assert ((envs.games != games) == mask).all()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: g2048.Env(starts=RANKS), "3x3, but 4x4"),
        (lambda: g2048.Env(starts="gone.txt"), "gone.txt"),
        (
            lambda: g2048.Env(2, starts=[[[1, 0], [0, 0]], [[1, 2], [2, 1]]]),
            r"starts\[1\]: no move",
        ),
        (lambda: g2048.Env(2, starts=[[[2048, 0], [0, 0]]]), "exponents"),
        (lambda: g2048.Env(3, starts=RANKS, stop_at=32), "stop_at already"),
        (lambda: g2048.VectorEnv(stop_at=100), "power of two"),
        (lambda: g2048.VectorEnv(2, 3).reset(options={"starts": RANKS}), "3 starts"),
        (lambda: g2048.VectorEnv(2).reset(options={"reset_mask": [1, 0]}), "2 booleans"),
        (lambda: g2048.evaluate("corner", starts=RANKS[:0]), "no board"),
        (lambda: g2048.evaluate(first_legal, until_decided=True), "two agents, not 1"),
        (lambda: g2048.plot({"a": ([1, 2], [1, 2, 3])}, out="a.svg"), "2 x values"),
        (lambda: g2048.plot({"a": ([2, 1], [1, 2])}, out="a.svg"), "rising"),
    ],
)
def test_bad_input_is_a_value_error(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_an_evaluation_has_the_rows_of_the_commands_csv_and_stages():
    Path("starts.txt").write_text(LINES)
    flags = ["--starts", "starts.txt", "--stages", "50,100", "--until-decided", "--csv", "a.csv"]
    expected = command("eval", "corner", "random", *flags)
    for starts in ("starts.txt", RANKS):
        report = g2048.evaluate(
            "corner", "random", starts=starts, stages=[50, 100], until_decided=True
        )
        assert untimed(report) == untimed(expected) and report["decision"] == expected["decision"]
    with open("a.csv") as file:
        written = [(int(row["game"]), row["agent"], row["board"]) for row in csv.DictReader(file)]
    assert [(row["game"], row["agent"], row["board"]) for row in report["game_rows"]] == written
    last = expected["agents"][1]["stages"][-1]
    row = report["stage_rows"][-1]
    assert (row["agent"], row["entered"], row["rate_high"]) == (
        "random",
        last["entered"],
        last["ci95"][1],
    )
    assert not any(isinstance(cell, list | dict) for cell in row.values())


def test_an_evaluation_and_own_curves_are_plotted():
    g2048.plot(g2048.evaluate("corner", first_legal, games=20), out="stages.svg")
    assert all(word in Path("stages.svg").read_text() for word in ("first_legal", "tile sum"))
    curves = {"mine": ([0, 10, 20], [[-3, -1, 2], [-2, np.nan, 1]]), "flat": [1, 1, 1]}
    g2048.plot(curves, out="own.svg", x="updates", y="return")
    words = Path("own.svg").read_text().split()
    assert {"mine", "flat", "updates", "return", "-3"} <= set(words)


def test_several_records_are_summed_up_as_by_the_command():
    for game in ("1", "2"):
        Path(game).write_text(f"?size=3x3&game={game}#moves=RLRL")
    assert g2048.analyse(["1", Path("2")]) == command("analyse", "1", "2")
