import json
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest
from conftest import command, untimed

import g2048

BOARD = [[64, 32, 0], [4, 2, 0], [0, 0, 0]]
RANKS = [[6, 5, 0], [2, 1, 0], [0, 0, 0]]


@pytest.fixture
def saved():
    record = command("replay", "--size", "3x3", "--game", "1", "--agent", "random")
    Path("game.json").write_text(json.dumps(record))
    return record


def test_a_review_is_the_commands_and_its_rows_make_a_frame(saved):
    expected = command("analyse", "game.json")
    for record in (saved, "game.json", Path("game.json"), json.dumps(saved)):
        assert g2048.analyse(record, html="review.html") == expected
    frame = pd.DataFrame(expected["moves"]).set_index("number")
    assert len(frame) == len(saved["moves"])
    assert frame["loss"].idxmax() == expected["worst"][0]
    assert "showReview" in Path("review.html").read_text()


def test_an_episodes_observations_are_a_record():
    env = g2048.Env("3x3")
    boards = [env.reset(seed=1)[0]] + [env.step(action)[0] for action in [3, 2, 1, 2] * 3]
    review = g2048.analyse(np.array(boards), exponents=True, last=2)
    assert [row["number"] for row in review["moves"]][-1] == env.step(0)[4]["moves"] - 1


def test_what_cannot_be_reviewed_is_a_value_error(saved):
    with pytest.raises(ValueError, match="replace the record"):
        g2048.analyse("game.json", html="game.json")
    with pytest.raises(ValueError, match="move 1 is `X`"):
        g2048.analyse({**saved, "moves": "X"})
    with pytest.raises(ValueError, match="no such file"):
        g2048.analyse("gone.json")


def test_a_game_starts_from_a_board_or_a_record(saved):
    env = gymnasium.make("g2048/3x3-v0")
    assert env.reset(seed=7, options={"board": BOARD})[0].tolist() == RANKS
    end = command("replay", "--game", "7", "--board", str(BOARD), "--moves", "D")["board"]
    assert (2 ** env.step(2)[0].astype(int) // 2 * 2).tolist() == end
    assert env.reset(options={"board": RANKS, "exponents": True})[0].tolist() == RANKS
    assert (env.reset(options={"record": saved, "at": 0})[0] == env.reset(seed=1)[0]).all()
    for options, cause in [
        ({"record": saved}, "no move is legal"),
        ({"board": "2 0/0 0"}, "2x2"),
        ({"bord": BOARD}, "bord"),
    ]:
        with pytest.raises(ValueError, match=cause):
            env.reset(options=options)


def test_the_games_of_a_batch_all_start_from_the_board():
    envs = g2048.VectorEnv(2, "3x3", max_moves=1)
    assert envs.reset(seed=1, options={"board": BOARD})[0].tolist() == [RANKS] * 2
    assert envs.step([2, 2])[0].tolist() == [RANKS] * 2


def test_an_evaluation_from_a_board_is_the_commands():
    expected = command("eval", "corner", "--board", str(BOARD), "--games", "1-20")
    assert untimed(g2048.evaluate("corner", board=BOARD, games="1-20")) == untimed(expected)


def test_one_of_a_logs_games_is_picked():
    board = [[2, 0, 0], [0, 0, 0], [0, 0, 2]]
    log = [{"game": 1, "board": board, "move": "left"}, {"game": 2, "board": board, "move": "up"}]
    assert len(g2048.analyse(log)["games"]) == 2
    with pytest.raises(ValueError, match="2 games: choose one with pick"):
        g2048.Env(size="3x3").reset(options={"record": log})
    assert [row["played"] for row in g2048.analyse(log, pick=2)["moves"]] == ["up"]
    with pytest.warns(UserWarning, match="made up; at=0"):
        g2048.Env(size="3x3").reset(options={"record": log, "pick": 1})
