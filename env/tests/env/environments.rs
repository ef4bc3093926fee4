use g2048_env::Direction::{Down, Left, Right, Up};
use g2048_env::{Direction, Env, RankMap, Rules, Size, Tuples, VecEnv, features};

use crate::board;

fn env_at(text: &str, game: u64) -> Env {
    let mut env = Env::new(Rules::default(), 0);
    env.reset_to(board(text), game).unwrap();
    env
}

#[test]
fn a_tile_appears_in_the_cell_that_a_merge_freed() {
    let step = env_at("4 8 16 32/8 16 32 64/16 32 64 128/4 4 8 16", 1).step(Left);
    assert_eq!(step.board.rows()[3][..3], [8, 8, 16]);
    assert!([2, 4].contains(&step.board.rows()[3][3]));
}

#[test]
fn the_end_is_judged_after_the_spawn() {
    for game in 0..50 {
        let mut env =
            env_at("0 16 32 64/64 8 16 32/8 16 32 64/128 64 8 16", game).with_max_moves(1);
        let step = env.step(Left);
        assert!(step.terminated && !step.truncated && env.legal().is_empty());
    }
}

#[test]
fn an_illegal_move_changes_nothing() {
    let mut env = env_at("16 4 0 0/16 0 0 0/16 0 0 0/16 0 0 0", 3);
    let mut twin = env.clone();
    let step = env.step(Left);
    assert!(!step.legal);
    assert_eq!((step.board, step.reward, env.moves()), (*twin.board(), 0, 0));
    assert_eq!(env.step(Up), twin.step(Up));
}

#[test]
fn undo_and_the_same_move_bring_the_same_tile() {
    let mut env = Env::new(Rules::default(), 5).with_undo_limit(3);
    let moves = [Left, Down, Right, Up, Left, Down];
    let steps = moves.map(|direction| env.step(direction));
    assert!(steps.iter().all(|step| step.legal));
    assert_eq!([(); 4].map(|()| env.undo()), [true, true, true, false]);
    assert_eq!([Up, Left, Down].map(|direction| env.step(direction)), steps[3..]);
}

#[test]
fn a_board_of_another_size_is_refused() {
    let error = Env::new(Rules::default(), 0).reset_to(board("2 0/0 2"), 0).unwrap_err();
    assert!(error.to_string().contains("2x2"));
}

#[test]
fn a_batch_reports_last_boards_and_never_crosses_a_reset() {
    let rules = Rules::new(Size::new(2, 2).unwrap());
    let fresh = |game| Env::new(rules, game).with_max_moves(9);
    let mut batch = VecEnv::new(rules, 8, 100).with_max_moves(9);
    let mut singles: Vec<Env> = (100..108).map(fresh).collect();
    let (mut next_game, mut saw_both) = (108, false);
    for _ in 0..300 {
        let masks = batch.legal_masks();
        let first_legal =
            |slot| Direction::ALL.into_iter().find(|way| masks[(slot, way.index())]).unwrap();
        let actions: Vec<_> = (0..8).map(first_legal).collect();
        let results = batch.step(&actions).unwrap();
        saw_both |=
            results.iter().any(|r| r.step.terminated) && results.iter().any(|r| r.step.truncated);
        for (slot, result) in results.iter().enumerate() {
            assert_eq!(result.step, singles[slot].step(actions[slot]));
            assert_eq!(result.score, singles[slot].score());
            if result.step.terminated || result.step.truncated {
                singles[slot] = fresh(next_game);
                assert_eq!(batch.games()[slot], next_game);
                next_game += 1;
            }
            assert_eq!(batch.boards()[slot], *singles[slot].board());
        }
    }
    assert!(saw_both);
    assert!(batch.step(&[Up]).is_err());
}

#[test]
fn features_have_the_documented_layout() {
    let boards = [board("0 2 4/8 65536 0")];
    assert_eq!(features::ranks(&boards), ndarray::array![[[0, 1, 2], [3, 16, 0]]]);
    let hot = features::one_hot(&boards, 4);
    assert_eq!((hot.dim(), hot.sum()), ((1, 4, 2, 3), 6.0));
    assert_eq!([hot[(0, 0, 0, 0)], hot[(0, 2, 0, 2)], hot[(0, 3, 1, 1)]], [1.0; 3]);
    let tuples = Tuples::new(boards[0].size(), vec![vec![0, 1, 4]]).unwrap();
    let indices = features::tuple_indices(&boards[0], &tuples, &RankMap::default());
    assert_eq!(indices, ndarray::array![[0xF10, 0xF12, 0x1F3, 0x1F0]]);
}

#[test]
fn a_restored_batch_goes_on_as_the_original_does() {
    let rules = Rules::new("2x3".parse().unwrap());
    let play = |batch: &mut VecEnv| {
        let step = |turn: usize| batch.step(&[Direction::ALL[turn % 4]; 3]).unwrap();
        (0..100).flat_map(step).collect::<Vec<_>>()
    };
    let (mut original, mut restored) = (VecEnv::new(rules, 3, 1), VecEnv::new(rules, 3, 500));
    play(&mut original);
    let snapshot = original.snapshot();
    restored.restore(&snapshot).unwrap();
    assert_eq!(play(&mut restored), play(&mut original));

    assert!(VecEnv::new(rules, 2, 1).restore(&snapshot).is_err());
    assert!(VecEnv::new(Rules::default(), 3, 1).restore(&snapshot).is_err());
    let mut limited = VecEnv::new(rules, 3, 1).with_max_moves(1);
    limited.restore(&snapshot).unwrap();
    assert!(limited.snapshot().slots.iter().all(|slot| slot.moves == 0));
}

#[test]
fn a_batch_starts_a_share_of_its_games_from_a_set_and_carries_them_on() {
    let boards = ["8 0 0/0 0 0/0 0 2", "16 0 0/0 0 0/0 0 2"].map(|board| board.parse().unwrap());
    let (rules, starts) =
        (Rules::new("3x3".parse().unwrap()), g2048_env::Starts::new(boards.into()).unwrap());
    let make = || VecEnv::new(rules, 400, 1).with_starts(starts.clone(), 0.25).unwrap();
    let (mut batch, mut twin) = (make(), make());
    let given = (1..).zip(batch.boards()).filter(|&(game, board)| board == starts.of_game(game));
    assert!((70..130).contains(&given.count()));
    batch.step(&[Direction::Right; 400]).unwrap();
    twin.restore(&batch.snapshot()).unwrap();
    assert_eq!(twin.step(&[Direction::Left; 400]), batch.step(&[Direction::Left; 400]));
    assert!(VecEnv::new(Rules::default(), 1, 1).with_starts(starts, 1.0).is_err());
}
