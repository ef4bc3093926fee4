import copy
import warnings

import gymnasium
import numpy as np
import pytest
from conftest import command
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import vector as wrappers

import g2048


def tiles(ranks):
    return np.where(ranks > 0, 2 ** ranks.astype(np.int64), 0)


@pytest.mark.parametrize("size", ["2x2", "3x4", "4x4", "8x8"])
@pytest.mark.parametrize("observation", ["ranks", "one_hot"])
def test_gymnasiums_checker_has_no_warning(size, observation):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(f"g2048/{size}-v0", observation=observation).unwrapped)


@pytest.mark.parametrize(("size", "game"), [("4x4", 1), ("3x5", 2**64 - 1)])
def test_a_seed_is_the_command_lines_game_number(size, game):
    expected = command("replay", "--size", size, "--game", str(game), "--agent", "random")
    env = gymnasium.make(f"g2048/{size}-v0")
    env.reset(seed=game)
    steps = [env.step("URDL".index(letter)) for letter in expected["moves"]]
    board, _, terminated, truncated, info = steps[-1]
    assert (tiles(board).tolist(), terminated, truncated) == (expected["board"], True, False)
    assert sum(step[1] for step in steps) == info["score"] == expected["score"]
    assert not env.unwrapped.action_masks().any()


def test_unseeded_resets_draw_large_numbers_from_the_last_seed():
    def numbers():
        env = g2048.Env()
        return [env.reset(seed=seed)[1]["game"] for seed in (5, None, None)]

    assert numbers() == numbers() and len(set(numbers())) == 3
    assert min(*numbers()[1:], g2048.Env().reset()[1]["game"]) >= 2**32


def test_an_illegal_action_changes_nothing_and_a_run_of_them_truncates():
    env, twin = g2048.Env(max_illegal=3), g2048.Env()
    for each in (env, twin):
        each.reset(seed=1)
    for _ in range(2):
        while env.action_masks()[3]:
            before = env.step(3)[0]
            assert (twin.step(3)[0] == before).all()
        for _ in range(2):
            board, reward, terminated, truncated, info = env.step(3)
            assert (board == before).all()
            assert (reward, terminated, truncated, info["legal"]) == (0, False, False, False)
        cut_short = copy.deepcopy(env)
        assert cut_short.step(3)[2:4] == (False, True)
        assert (env.step(1)[0] == twin.step(1)[0]).all()


@pytest.mark.parametrize("observation", ["ranks", "one_hot"])
def test_the_vector_environment_plays_the_games_of_single_ones(observation):
    settings = {"observation": observation, "planes": 5, "max_moves": 40, "max_illegal": 3}
    envs = gymnasium.make_vec("g2048/3x3-v0", 8, **settings)
    singles = [g2048.Env("3x3", **settings) for _ in range(8)]
    boards, _ = envs.reset(seed=11)
    assert (boards == [env.reset(seed=11 + slot)[0] for slot, env in enumerate(singles)]).all()
    endings = set()
    for actions in np.random.default_rng(0).integers(4, size=(400, 8)):
        assert (envs.action_masks() == [env.action_masks() for env in singles]).all()
        boards, rewards, terminated, truncated, info = envs.step(actions)
        assert boards in envs.observation_space
        for slot, env in enumerate(singles):
            board, *outcome, own = env.step(actions[slot])
            assert outcome == [rewards[slot], terminated[slot], truncated[slot]]
            assert own["score"] == info["score"][slot]
            if terminated[slot] or truncated[slot]:
                endings.add((terminated[slot], own["legal"]))
                assert info["_final_obs"][slot] and (info["final_obs"][slot] == board).all()
                assert envs.games[slot] >= 2**32
                board, _ = env.reset(seed=int(envs.games[slot]))
            assert (boards[slot] == board).all()
    assert len(endings) == 3, "death, the move limit and illegal actions"


def test_next_step_games_are_those_of_gymnasiums_own_vector_environment():
    settings = {"size": "3x3", "max_moves": 40, "max_illegal": 3}
    ours = g2048.VectorEnv(8, autoreset_mode=gymnasium.vector.AutoresetMode.NEXT_STEP, **settings)

    class Following(gymnasium.Wrapper):
        def reset(self, **_):
            return self.env.reset(seed=int(ours.games[theirs.envs.index(self)]))

    theirs = gymnasium.vector.SyncVectorEnv([lambda: Following(g2048.Env(**settings))] * 8)
    assert (ours.reset(seed=11)[0] == theirs.reset()[0]).all()
    endings = np.zeros(2)
    for actions in np.random.default_rng(0).integers(4, size=(400, 8)):
        (*found, info), (*expected, own) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, found, expected)) and "final_obs" not in info
        assert all(np.array_equal(info[key], own[key]) for key in ("score", "legal"))
        assert (ours.action_masks() == [env.env.action_masks() for env in theirs.envs]).all()
        endings += [found[2].sum(), found[3].sum()]
    assert endings.all()
    assert g2048.VectorEnv().metadata["autoreset_mode"].value == "SameStep"


@pytest.mark.parametrize(
    "wrap",
    [
        wrappers.NormalizeObservation,
        wrappers.FlattenObservation,
        wrappers.NormalizeReward,
        lambda envs: wrappers.DtypeObservation(envs, np.float32),
    ],
)
def test_gymnasiums_vector_wrappers_count_whole_games(wrap):
    inner = gymnasium.make_vec("g2048/2x2-v0", 4, autoreset_mode="NextStep")
    envs = wrap(wrappers.RecordEpisodeStatistics(inner))
    envs.reset(seed=1)
    moves, games = np.zeros(4), 0
    for _ in range(100):
        masks = inner.action_masks()
        moves = np.where(masks.any(axis=1), moves + 1, 0)
        boards, _, ended, _, info = envs.step(masks.argmax(axis=1))
        assert boards.shape == envs.observation_space.shape
        for slot in np.flatnonzero(ended):
            assert info["episode"]["r"][slot] == info["score"][slot]
            assert info["episode"]["l"][slot] == moves[slot]
            games += 1
    assert games > 8


def play_on(env, moves):
    return [env.step(env.unwrapped.action_masks().argmax()) for _ in range(moves)]


def test_a_copy_has_the_same_tiles_until_it_is_reseeded():
    env = gymnasium.make("g2048/4x4-v0", max_moves=30)
    env.reset(seed=1)
    score = play_on(env, 20)[-1][4]["score"]

    def future(random=None):
        twin = copy.deepcopy(env)
        if random:
            twin.np_random = random
        steps = play_on(twin, 10)
        assert [step[3] for step in steps] == [False] * 9 + [True]
        assert steps[-1][4]["moves"] == 30
        assert steps[-1][4]["score"] == score + sum(step[1] for step in steps)
        twin.reset(seed=1)
        assert play_on(twin, 20)[-1][4]["score"] == score and not play_on(twin, 9)[-1][3]
        return np.array([step[0] for step in steps]).tobytes()

    shared = np.random.default_rng(0)
    assert len({future(), *(future(shared) for _ in range(5))}) == 6
    assert future(np.random.default_rng(1)) == future(np.random.default_rng(1))
    assert future() == np.array([step[0] for step in play_on(env, 10)]).tobytes()


def test_a_generator_that_is_set_before_a_reset_draws_the_game():
    env = g2048.Env()
    env.np_random = np.random.default_rng(3)
    number = env.reset()[1]["game"]
    assert number == np.random.default_rng(3).integers(2**32, 2**63)
    board = play_on(env, 10)[-1][0]
    env.reset(seed=number)
    assert (play_on(env, 10)[-1][0] == board).all()


@pytest.mark.parametrize("spawns", ["8:0.5,16:0.5", {8: 0.5, 16: np.float32(0.5)}])
def test_other_new_tiles(spawns):
    boards, _ = g2048.VectorEnv(20, spawns=spawns).reset(seed=1)
    assert set(tiles(boards).ravel()) == {0, 8, 16}
    assert (g2048.Env(spawns=spawns).reset(seed=1)[0] == boards[0]).all()


def test_one_hot_planes_are_the_ranks():
    ranks, planes = (g2048.Env(observation=kind).reset(seed=1)[0] for kind in ("ranks", "one_hot"))
    assert planes.shape == (18, 4, 4) and (planes.sum(axis=0) == 1).all()
    assert (planes.argmax(axis=0) == ranks).all()


def test_afterstates_are_the_hints_and_come_in_batches():
    boards = np.random.default_rng(1).integers(4, size=(2, 10, 3, 4))
    after = g2048.afterstates(boards)
    for place in np.ndindex(2, 10):
        moves = g2048.hint(boards[place], "corner", exponents=True)["moves"]
        for way, move in enumerate(moves.values()):
            assert after.legal[place][way] == (move is not None)
            expected = move or {"afterstate": tiles(boards[place]).tolist(), "reward": 0}
            assert tiles(after.ranks[place][way]).tolist() == expected["afterstate"]
            assert after.rewards[place][way] == expected["reward"]


def test_both_render_modes_show_the_board():
    text, image = (g2048.Env("3x4", render_mode=mode) for mode in ("ansi", "rgb_array"))
    board, _ = text.reset(seed=1)
    image.reset(seed=1)
    assert g2048.hint(text.render(), "corner")["board"] == tiles(board).tolist()
    cells = image.render().reshape(3, 80, 4, 80, 3).swapaxes(1, 2).reshape(12, -1)
    assert ((cells[:, None] == cells).all(axis=2) == (board.reshape(12, 1) == board.ravel())).all()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: g2048.Env("9x9"), "9x9"),
        (lambda: g2048.Env(observation="pixels"), "one_hot"),
        (lambda: g2048.Env(four_probability=2), "0 to 1"),
        (lambda: g2048.Env(spawns={2: 0.5, 6: 0.5}), "`6` cannot spawn"),
        (lambda: g2048.Env(spawns={2: 0.5}), "sum to 1"),
        (lambda: g2048.Env(spawns="8:1", four_probability=0.1), "only one"),
        (lambda: g2048.VectorEnv(autoreset_mode="Never"), "AutoresetMode"),
        (lambda: g2048.Env(max_moves=0), "max_moves"),
        (lambda: g2048.Env().reset(seed=2**64), "seed"),
        (lambda: g2048.Env().step(4), "no action"),
        (lambda: g2048.VectorEnv(0), "num_envs"),
        (lambda: g2048.VectorEnv(2).reset(seed=[1]), "1 seeds"),
        (lambda: g2048.afterstates([[2048, 0], [0, 0]]), "exponents"),
        (lambda: g2048.afterstates([[1]]), "1x1"),
    ],
)
def test_bad_input_is_a_value_error(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_refused_batch_of_actions_moves_no_game():
    envs = g2048.VectorEnv(2)
    envs.reset(seed=1)
    before = envs.afterstates().ranks
    for actions in ([3], [3, -1], [3.0, 1.0]):
        with pytest.raises(ValueError):
            envs.step(actions)
    assert (envs.afterstates().ranks == before).all()
