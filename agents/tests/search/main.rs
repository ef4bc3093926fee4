//! Search and the two search baselines, against plain versions of themselves.

mod budgets;
mod goals;

use std::ops::RangeInclusive;

use g2048_agents::baselines::Heuristic;
use g2048_agents::search::{self, Budget, Downgrading, Settings};
use g2048_agents::{Agent, Evaluator, Player, Scoring, Turn, Unit};
use g2048_env::fast::{Board, BoardJob, CodePath};
use g2048_env::{Direction, Env, Grid, Rules, Size, SpawnTable, Symmetry};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..Config::default() }
}

fn size(rows: usize, columns: usize) -> Size {
    Size::new(rows, columns).unwrap()
}

fn board(text: &str) -> Grid {
    text.parse().unwrap()
}

/// Boards with an empty cell in six, whose ranks lie just above one of `bases` and so merge often.
fn boards_of(size: Size, bases: RangeInclusive<u8>) -> impl Strategy<Value = Grid> {
    bases.prop_flat_map(move |base| {
        let rank = (0..=5u8).prop_map(move |rank| if rank == 0 { 0 } else { base + rank });
        prop::collection::vec(rank, size.cells())
            .prop_map(move |ranks| Grid::from_ranks(size, &ranks).unwrap())
    })
}

fn boards(side: usize, bases: RangeInclusive<u8>) -> impl Strategy<Value = Grid> {
    (2..=side, 2..=side)
        .prop_flat_map(move |(rows, columns)| boards_of(size(rows, columns), bases.clone()))
}

fn settings(budget: Budget) -> Settings {
    Settings { budget, ..Settings::depth(1) }
}

fn expectimax(path: CodePath, size: Size, settings: Settings) -> Box<dyn Agent> {
    search::agent(path, Heuristic::new(size), Rules::new(size), settings)
}

fn minimax(rules: Rules, depth: u8) -> Box<dyn Agent> {
    Player::open(&format!("minimax:depth={depth}")).unwrap().agent(rules).unwrap()
}

/// The boards of a game, of at most `limit` moves, each of which has to be legal.
fn play(agent: &mut dyn Agent, mut env: Env, limit: u64) -> Vec<Grid> {
    agent.reset();
    let mut boards = vec![*env.board()];
    while let Some(turn) = Turn::new(*env.board(), 0, env.moves()).filter(|turn| turn.moves < limit)
    {
        assert!(env.step(agent.choose(&turn)).legal, "an illegal move on {:?}", turn.board);
        boards.push(*env.board());
    }
    boards
}

fn game_from(rules: Rules, board: Grid) -> Env {
    let mut env = Env::new(rules, 1);
    env.reset_to(board, 1).unwrap();
    env
}

fn value_of<B: Board>(evaluator: &mut impl Evaluator, board: B) -> f32 {
    let mut value = [0.0];
    evaluator.values(&[board], &mut value);
    value[0]
}

/// Unrelated values on both sides of the floor, so that a value of the wrong board shows.
#[derive(Clone)]
struct Noise;

impl Evaluator for Noise {
    fn scoring(&self) -> Scoring {
        Scoring::points().discounted(0.9).learned()
    }

    fn values<B: Board>(&mut self, afterstates: &[B], values: &mut [f32]) {
        for (board, value) in afterstates.iter().zip(values) {
            *value = (board.digest() >> 56) as f32 - 160.0;
        }
    }
}

/// The gain, discount, death, floor and survival of [`Noise`] or of the heuristic.
fn terms(evaluator: &impl Evaluator) -> [f64; 5] {
    match evaluator.scoring().unit() {
        Unit::Points => [1.0, 0.9, 0.0, 0.0, 1.0],
        _ => [0.0, 1.0, -1e9, f64::MIN, 0.0],
    }
}

fn spawn_tables() -> impl Strategy<Value = SpawnTable> {
    let tables = vec!["2:1", "2:0.9,4:0.1", "2:0.5,4:0.5", "4:1", "2:0.6,8:0.3,16:0.1"];
    prop::sample::select(tables).prop_map(|table| table.parse().unwrap())
}

fn plain_chance(evaluator: &mut impl Evaluator, rules: &Rules, after: Grid, depth: u8) -> f64 {
    if depth == 0 {
        return value_of(evaluator, after).into();
    }
    let [gain, discount, death, floor, survival] = terms(evaluator);
    let mut mean = 0.0;
    for spawn in rules.spawns(&after) {
        let board = after.with_rank(spawn.cell, spawn.rank);
        let values = Direction::ALL.into_iter().filter_map(|way| board.slide(way)).map(|slide| {
            let future = plain_chance(evaluator, rules, slide.afterstate, depth - 1);
            gain * slide.reward as f64 + discount * future.max(floor) + survival
        });
        mean += spawn.probability * values.reduce(f64::max).unwrap_or(death);
    }
    mean
}

/// Follows a game from `start` with one agent a code path, so that their caches carry over.
fn compare_with_plain(mut evaluator: impl Evaluator + Clone, rules: Rules, start: Grid, depth: u8) {
    let exact = Settings { cutoff: 0.0, ..Settings::depth(depth) };
    let build = |path| search::agent(path, evaluator.clone(), rules, exact);
    let mut agents: Vec<_> = CodePath::available().into_iter().map(build).collect();
    let [gain, discount, ..] = terms(&evaluator);
    let boards = play(&mut *agents[0], game_from(rules, start), if depth < 4 { 8 } else { 3 });
    for turn in boards.into_iter().filter_map(|board| Turn::new(board, 0, 0)) {
        let expected = Direction::ALL.map(|way| {
            let slide = turn.board.slide(way)?;
            let future = plain_chance(&mut evaluator, &rules, slide.afterstate, depth - 1);
            Some(gain * slide.reward as f64 + discount * future)
        });
        for agent in &mut agents {
            let advice = agent.advise(&turn);
            assert_eq!(advice.direction, agent.choose(&turn));
            assert_eq!(advice.values.map(|v| v.is_some()), turn.legal.mask());
            for (found, expected) in advice.values.iter().flatten().zip(expected.iter().flatten()) {
                let close = (found - expected).abs() <= 1e-3 + 1e-5 * expected.abs();
                assert!(close, "{found} is not {expected} on {:?}", turn.board);
            }
        }
    }
}

/// A board, and a depth at which the plain searches can afford it.
fn searches() -> impl Strategy<Value = (Grid, u8)> {
    let limits = vec![
        (2, 2, 4u8),
        (2, 3, 4),
        (3, 3, 4),
        (4, 2, 4),
        (3, 4, 3),
        (4, 4, 3),
        (2, 5, 3),
        (5, 5, 2),
        (8, 7, 2),
    ];
    prop::sample::select(limits)
        .prop_flat_map(|(rows, columns, depth)| (boards_of(size(rows, columns), 0..=1), 1..=depth))
}

/// What minimax makes of a board that is the end of its search.
fn material(board: &Grid) -> f64 {
    let (rows, columns) = (board.size().rows(), board.size().columns());
    let cell = |(cell, &rank): (usize, &u8)| {
        let (up, left) =
            ((rows - 1 - cell / columns) as f64, (columns - 1 - cell % columns) as f64);
        worth(rank) * (1.0 + up * (1.0 + up + left / 4.0))
    };
    board.ranks().iter().enumerate().map(cell).sum()
}

fn worth(rank: u8) -> f64 {
    if rank == 0 { 0.0 } else { 2.25f64.powi(i32::from(rank) - 1) }
}

fn plain_minimax(rules: &Rules, after: Grid, depth: u8) -> f64 {
    let top = *after.ranks().iter().max().unwrap();
    let penalty =
        if after.ranks()[0] == top { 0.0 } else { worth(top) / 4.0 * f64::from(depth + 1) };
    if depth == 0 {
        return material(&after) - penalty;
    }
    let best = |board: Grid| {
        let slides = Direction::ALL.into_iter().filter_map(|way| board.slide(way));
        let values = slides.map(|slide| plain_minimax(rules, slide.afterstate, depth - 1));
        values.reduce(f64::max).unwrap_or(-1e60 * f64::from(depth))
    };
    let spawns = rules.spawns(&after);
    let values = spawns.iter().map(|spawn| best(after.with_rank(spawn.cell, spawn.rank)));
    values.reduce(f64::min).unwrap() - penalty
}

/// The heuristic's value of a board, in a code path's own board type.
struct HeuristicValue(Grid);

impl BoardJob for HeuristicValue {
    type Output = f32;

    fn run<B: Board>(self) -> f32 {
        value_of(&mut Heuristic::new(self.0.size()), B::from_grid(&self.0))
    }
}

fn check_heuristic(board: Grid) {
    let heuristic = Heuristic::new(board.size());
    let plain = heuristic.plain_value(board);
    assert!(plain > -1e9);
    for path in CodePath::available() {
        for symmetry in Symmetry::all(board.size()) {
            assert_eq!(path.run(board.size(), HeuristicValue(symmetry.apply(&board))), plain);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn expectimax_gives_the_plain_values(
        (board, depth) in searches(),
        spawns in spawn_tables(),
    ) {
        let rules = Rules::new(board.size()).with_spawn_table(spawns);
        prop_assume!(!board.legal().is_empty());
        compare_with_plain(Heuristic::new(board.size()), rules, board, depth);
        compare_with_plain(Noise, rules, board, depth);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn alpha_beta_gives_the_plain_values((board, depth) in searches(), spawns in spawn_tables()) {
        let Some(turn) = Turn::new(board, 0, 0) else { return Ok(()) };
        let rules = Rules::new(board.size()).with_spawn_table(spawns);
        let mut agent = minimax(rules, depth);
        let advice = agent.advise(&turn);
        // Small ranks leave nothing to round, so the values are equal and not only close.
        let plain = |way| Some(plain_minimax(&rules, board.slide(way)?.afterstate, depth - 1));
        prop_assert_eq!(advice.values, Direction::ALL.map(plain));
        let best = advice.values.into_iter().flatten().reduce(f64::max);
        prop_assert_eq!(advice.values[advice.direction.index()], best);
        prop_assert_eq!(advice.direction, agent.choose(&turn));
    }

    #[test]
    fn downgrading_keeps_the_legal_moves(
        board in boards(8, 0..=35),
        threshold in 0..=40u8,
        gap in 3..=12u8,
        foresight: bool,
    ) {
        let lower = downgraded(board, Some(1 << threshold), 1 << gap, foresight);
        prop_assert_eq!(lower.legal(), board.legal());
        prop_assert!(lower.empty_cells().eq(board.empty_cells()));
    }

    #[test]
    fn the_heuristic_is_symmetric_and_its_tables_are_exact(
        any in boards(8, 0..=35),
        classic in boards_of(Size::CLASSIC, 0..=14),
    ) {
        check_heuristic(any);
        check_heuristic(classic);
    }
}

#[test]
fn the_heuristic_holds_up_to_the_largest_tile_that_play_can_make() {
    let mut board = Grid::from_ranks(size(8, 8), &[40; 64]).unwrap();
    for way in [Direction::Left, Direction::Up].repeat(3) {
        board = board.slide(way).unwrap().afterstate;
        check_heuristic(board);
    }
    assert_eq!(board.max_tile(), 1 << 46);
}

#[test]
fn games_depend_on_neither_earlier_games_nor_the_code_path() {
    let depths = Budget::Depth { low: 2, high: 4 };
    let all_settings = [
        settings(Budget::Depth { low: 1, high: 3 }),
        Settings { cutoff: 1e-2, ..settings(depths) },
        Settings { cutoff: 0.0, ..settings(Budget::Depth { low: 2, high: 3 }) },
        settings(Budget::Nodes(1000)),
        Settings {
            cutoff: 0.0,
            downgrading: Downgrading { threshold: Some(64), ..Downgrading::OFF },
            ..settings(Budget::Nodes(1000))
        },
    ];
    for size in [size(3, 3), size(3, 4), Size::CLASSIC, size(2, 5)] {
        let game = |number| Env::new(Rules::new(size), number);
        for settings in all_settings {
            let fresh = play(&mut *expectimax(CodePath::current(), size, settings), game(1), 300);
            for path in CodePath::available() {
                let mut agent = expectimax(path, size, settings);
                play(&mut *agent, game(2), 300);
                // The second time, the caches hold the very boards that come up.
                for _ in 0..2 {
                    assert!(
                        play(&mut *agent, game(1), 300) == fresh,
                        "{size} {settings:?} {path:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn downgrading_halves_the_tiles_above_the_largest_missing_one() {
    let examples = [
        ("128 64/16 2", None, "128 64/16 2"),
        ("128 64/16 2", Some(256), "128 64/16 2"),
        ("128 64/16 2", Some(128), "64 32/16 2"),
        // It goes on until the board is below the threshold, or no tile from 8 up is missing.
        ("1024 1024/0 2", Some(128), "64 64/0 2"),
        ("128 64/16 2", Some(2), "32 16/8 2"),
        ("32 16/8 0", Some(32), "32 16/8 0"),
        ("0 0/0 0", Some(0), "0 0/0 0"),
    ];
    for (before, threshold, after) in examples {
        assert_eq!(
            downgraded(board(before), threshold, 8, false),
            board(after),
            "{before} {threshold:?}"
        );
    }
    let with_gap = |gap| downgraded(board("128 64/16 2"), Some(2), gap, false);
    assert_eq!([32, 64].map(with_gap), [board("64 32/16 2"), board("128 64/16 2")]);
}

#[test]
fn foresight_keeps_the_gap_that_a_collapse_will_stop_at() {
    let board = |text: &str| text.parse::<Grid>().unwrap();
    let seen = |text, foresight| downgraded(board(text), Some(256), 8, foresight);
    // The chain ends in a 64, which cannot join the 128.
    assert_eq!(seen("512 128/32 16/16 2", false), board("128 64/32 16/16 2"));
    assert_eq!(seen("512 128/32 16/16 2", true), board("128 64/16 8/8 2"));
    // Until the small tiles add up to it, that gap is closed like any other.
    assert_eq!(seen("512 128/32 16/8 2", true), board("128 64/32 16/8 2"));
}

#[test]
fn both_baselines_play_legal_moves_on_every_size() {
    for size in Size::all() {
        let rules = Rules::new(size);
        let huge = Grid::empty(size).with_rank(1, 40).with_rank(2, 40).with_rank(3, 40);
        let agents = [
            (expectimax(CodePath::current(), size, Settings::depth(2)), 100),
            (minimax(rules, 2), 100),
            (minimax(rules, 3), 3),
        ];
        for (mut agent, limit) in agents {
            for env in [Env::new(rules, 1), game_from(rules, huge)] {
                assert!(play(&mut *agent, env, limit).len() > 1);
            }
        }
    }
}

/// In how many of twenty 4x4 games an agent makes 2048.
fn wins(mut agent: Box<dyn Agent>) -> usize {
    let won = |&number: &u64| {
        let boards = play(&mut *agent, Env::new(Rules::default(), number), 1200);
        boards.last().unwrap().max_tile() >= 2048
    };
    (1..=20).filter(won).count()
}

#[test]
fn shallow_expectimax_mostly_reaches_2048() {
    let settings = settings(Budget::Depth { low: 1, high: 2 });
    assert!(wins(expectimax(CodePath::current(), Size::CLASSIC, settings)) >= 14);
}

#[test]
fn minimax_often_reaches_2048() {
    assert!(wins(minimax(Rules::default(), 3)) >= 10);
}

fn downgraded(board: Grid, threshold: Option<u64>, gap: u64, foresight: bool) -> Grid {
    Downgrading { threshold, gap, foresight }.apply(board)
}
