import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import command, untimed

import g2048

DEAD = [[1, 2, 1], [2, 1, 2], [1, 2, 1]]
MOVES = ["up", "right", "down", "left"]


@pytest.fixture
def network():
    stages = {"agent.stages": [64], "learning.promote_after": 5}
    g2048.train("tiny.toml", "run", set=stages)
    return g2048.Network("run")


@pytest.fixture
def boards():
    ranks = np.random.default_rng(1).integers(0, 8, (40, 3, 3))
    ranks[0] = DEAD
    return ranks


@pytest.mark.parametrize("agent", ["run", "run:depth=2", "builtin:depth=1", "corner"])
def test_batched_moves_and_values_are_those_of_hints(network, boards, agent):
    player = g2048.load(agent)
    hints = [player.hint(board, exponents=True) for board in boards]
    moves = [MOVES.index(hint["move"]) if hint["move"] else -1 for hint in hints]
    values = [[move and move["value"] for move in hint["moves"].values()] for hint in hints]
    assert player.moves(boards).tolist() == moves
    np.testing.assert_array_equal(player.move_values(boards), np.array(values, np.float32))
    turned = np.asfortranarray(boards).reshape(4, 10, 3, 3)
    assert player.moves(turned).shape == (4, 10) and player.moves(turned).ravel().tolist() == moves
    assert player.move_values(boards[:0]).shape == (0, 4)


def test_a_value_is_the_sum_of_the_weights_at_its_indices(network, boards):
    weights, stages = network.weights(), network.stages(boards)
    sums = [
        sum(weights[f"stage{stage}.tuple{n}"][entries].sum() for n, entries in enumerate(indices))
        for stage, indices in zip(stages, network.indices(boards), strict=True)
    ]
    assert set(stages) == {0, 1} and network.tuples[2] == [0, 1, 3, 4]
    np.testing.assert_allclose(network.values(boards), sums, rtol=1e-4, atol=1e-2)


def test_changed_weights_are_saved_as_a_model(network, boards):
    before, weights = network.values(boards), network.weights()
    changed = network.with_weights({"stage1.tuple0": weights["stage1.tuple0"] + 1})
    changed.save("changed.safetensors")
    after = g2048.Network("changed.safetensors").values(boards)
    np.testing.assert_allclose(after - before, 8 * network.stages(boards), atol=1e-2)
    np.testing.assert_array_equal(network.values(boards), before)
    ours = g2048.evaluate(changed.player("depth=2"), games="1-5")["agents"][0]
    theirs = command("eval", "changed.safetensors:depth=2", "--games", "1-5")["agents"][0]
    assert ours["score"] == theirs["score"]
    assert g2048.Network.zeros("0123 4567").values(np.ones((4, 4), int)) == 0


def test_what_is_no_network_or_no_board_is_refused(network):
    for call, words in [
        (lambda: network.with_weights({"tuple0": []}), "stage0.tuple0"),
        (lambda: network.with_weights({"stage0.tuple0": [1]}), "4096 weights, not 1"),
        (lambda: network.with_weights({"stage0.tuple0": np.full(4096, np.nan)}), "not finite"),
        (lambda: network.values(np.zeros((4, 4), int)), "3x3 board, not 4x4"),
        (lambda: network.player().moves(np.zeros((4, 4), int)), "3x3 board, not 4x4"),
        (lambda: network.values(np.full((3, 3), 2048)), "exponents"),
        (lambda: network.save("run/metrics.csv"), "safetensors"),
        (lambda: g2048.Network("tiny.toml"), "not a g2048 model"),
        (lambda: g2048.Search(lambda _: [1.0]).moves(np.eye(3, dtype=int)), "one number for each"),
        (lambda: g2048.Search(network.values, 9), "depth"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_search_over_a_function_is_our_search(network, boards, depth):
    sizes = []

    def value(ranks):
        sizes.append(len(ranks))
        return network.values(ranks)

    search, native = g2048.Search(value, depth, batch_size=50), network.player(f"depth={depth}")
    np.testing.assert_array_equal(search.move_values(boards), native.move_values(boards))
    assert max(sizes) == 50
    ours, theirs = untimed(g2048.evaluate(search, native, games="1-3"))
    assert ours["agent"] == f"value:depth={depth}" and ours["score"] == theirs["score"]


def test_a_heuristic_search_counts_no_rewards_and_fears_death():
    search = g2048.Search(lambda ranks: np.zeros(len(ranks)), death=-100, four_probability=0)
    np.testing.assert_array_equal(
        search.move_values([[3, 3], [5, 6]]), [np.nan, -100, np.nan, -100]
    )


def test_a_pickled_player_needs_no_file(network, boards):
    g2048.export("run", "small.hint")
    agents = [
        "run:depth=2,name=deep",
        "small.hint",
        "expectimax:depth=1",
        "corner",
        "corner:name=a,b",
    ]
    players = [*map(g2048.load, agents), network.player()]
    pickled = pickle.dumps((players, network))
    Path("run").rename("gone")
    Path("small.hint").unlink()
    os.chdir("gone")
    twins, twin = pickle.loads(pickle.dumps(pickle.loads(pickled)))
    np.testing.assert_array_equal(twin.values(boards), network.values(boards))
    for player, twin in zip(players, twins, strict=True):
        assert twin.name == player.name
        np.testing.assert_array_equal(twin.move_values(boards), player.move_values(boards))


def test_pickled_environments_go_on_with_the_same_games():
    start = {"board": "2 0 0/0 4 0/0 0 8"}
    for env, act in [
        (g2048.Env(3, max_moves=25, max_illegal=3), lambda n: n % 4),
        (g2048.VectorEnv(3, 3, max_moves=9), lambda n: [n % 4, 0, (n + 1) % 4]),
    ]:
        env.reset(seed=5, options=start)
        for step in range(40):
            twin = pickle.loads(pickle.dumps(env))
            np.testing.assert_equal(twin.step(act(step)), env.step(act(step)))
        np.testing.assert_equal(twin.reset(), env.reset())


def test_step_takes_a_hints_move():
    env, envs = g2048.Env(), g2048.VectorEnv(1)
    board, _ = env.reset(seed=1)
    envs.reset(seed=1)
    for _ in range(8):
        move = g2048.hint(board, "expectimax:depth=1", exponents=True)["move"]
        board, *_, info = env.step(move)
        assert info["legal"] and (envs.step([move])[0][0] == board).all()
    with pytest.raises(ValueError, match="no action"):
        env.step("north")


def test_each_board_has_the_unit_of_its_move_values():
    boards = [
        [[1, 0, 0, 0], [0, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]],
        [[14, 13, 3, 0], [1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]],
        [[14, 13, 12, 1], [11, 10, 9, 2], [1, 3, 2, 0], [0, 0, 1, 0]],
        [[1, 2, 1, 2], [2, 1, 2, 1], [1, 2, 1, 2], [2, 1, 2, 1]],
    ]
    units = g2048.load("builtin:depth=1").move_units(boards).tolist()
    assert units == ["points", "downgraded_points", "chance_at_least", ""]
    search = g2048.Search(lambda ranks: ranks.sum(axis=(1, 2)), death=-1)
    assert search.move_units(boards).tolist() == ["heuristic"] * 3 + [""]


def test_a_row_network_is_left_out_only_where_that_is_asked_for():
    g2048.Network.zeros("lines", "3x3").save("zeros.safetensors")
    g2048.export("zeros.safetensors", "rows.hint")
    g2048.export("zeros.safetensors", "both.hint", rows="rows.hint")
    for call in [g2048.Network, lambda model, **drop: g2048.export(model, "x.safetensors", **drop)]:
        with pytest.raises(ValueError, match='drop="rows"'):
            call("both.hint")
        call("both.hint", drop="rows")


def test_an_update_changes_the_weights_in_place(network, boards):
    player, copy, before = network.player(), network.with_weights({}), network.values(boards)
    board, shown = boards[1], player.move_values(boards)
    assert network.update(board, before[1] + 100, 0.25) == pytest.approx(100, abs=0.01)
    # An entry that the board reads twice moves its value further.
    assert 24.99 <= network.values(board) - before[1] < 100
    errors = network.update(np.stack([board] * 50), 7.0, 0.25)
    assert abs(errors[-1]) < abs(errors[0]) / 1000 and network.values(board) == pytest.approx(
        7, 0.01
    )
    network.update(g2048.afterstates(boards).ranks, np.ones((40, 4)))
    assert not np.allclose(player.move_values(boards), shown, equal_nan=True)
    np.testing.assert_array_equal(copy.values(boards), before)
    network.save("updated.safetensors")
    report = g2048.evaluate("updated.safetensors", "run", games=1)
    assert [bool(agent["training_moves"]) for agent in report["agents"]] == [False, True]


@pytest.mark.parametrize(
    ("targets", "alpha", "cause"),
    [([0.0] * 39 + [np.nan], 0.1, "finite"), ([0.0] * 39, 0.1, "shape"), (0.0, 1.5, "alpha")],
)
def test_a_refused_update_changes_nothing(network, boards, targets, alpha, cause):
    before = network.values(boards)
    with pytest.raises(ValueError, match=cause):
        network.update(boards, targets, alpha)
    np.testing.assert_array_equal(network.values(boards), before)


@pytest.mark.parametrize("kind", [np.uint8, np.int64])
def test_tiles_in_place_of_ranks_are_refused_in_any_type(kind):
    with pytest.raises(ValueError, match="ranks are exponents"):
        g2048.afterstates(np.array([[64, 2], [0, 0]], kind))


def test_a_large_batch_gives_what_its_boards_do_alone(network):
    ranks = np.random.default_rng(2).integers(0, 8, (1100, 3, 3))
    for call in (
        network.indices,
        network.values,
        *(lambda it, n=n: g2048.afterstates(it)[n] for n in range(3)),
    ):
        np.testing.assert_array_equal(call(ranks), [call(board) for board in ranks])
        assert len(call(ranks[:0])) == 0
