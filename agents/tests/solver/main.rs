//! The exact solver against known figures, a plain recursive solver and play, and its file.

mod grades;

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::Arc;

use g2048_agents::Turn;
use g2048_agents::search::{self, Settings};
use g2048_agents::solver::ExactEvaluator;
use g2048_env::fast::CodePath;
use g2048_env::{Direction, Env, Grid, Rules};
use g2048_tables::{ExactTable, Goal, MAGIC, OnDemand, Pass, SolveError, TableError, solve};

const VERSION_1: &[u8] = include_bytes!("../data/2x2-score-v1.exact");

fn rules(size: &str) -> Rules {
    Rules::new(size.parse().unwrap())
}

fn solved(rules: Rules, goal: Goal) -> ExactTable {
    solve(rules, goal, &mut |_| ControlFlow::Continue(())).unwrap()
}

/// Solves, and checks the counts and every digit of `value`.
fn reproduce(size: &str, goal: Goal, counts: (u64, u64), value: &str) -> ExactTable {
    let table = solved(rules(size), goal);
    let decimals = value.split_once('.').unwrap().1.len();
    assert_eq!((table.states(), table.afterstates()), counts, "{size} {goal}");
    assert_eq!(format!("{:.decimals$}", table.value()), value, "{size} {goal}");
    table
}

/// Plays 10,000 games, and checks that their mean is within four standard errors of the value.
fn assert_play_agrees(table: ExactTable) -> Arc<ExactTable> {
    const GAMES: u64 = 10_000;
    let (rules, table) = (table.rules(), Arc::new(table));
    let evaluator = ExactEvaluator::new(table.clone());
    let mut agent = search::agent(CodePath::current(), evaluator, rules, Settings::depth(1));
    let (mut sum, mut squares) = (0.0, 0.0);
    for game in 1..=GAMES {
        let mut env = Env::new(rules, game).with_undo_limit(0);
        while let Some(turn) = Turn::new(*env.board(), game, env.moves()) {
            let direction = agent.choose(&turn);
            let values = table.move_values(&turn.board).expect("play reached this board");
            let best = values.into_iter().flatten().fold(0.0, f64::max);
            assert!(values[direction.index()].unwrap() >= best * (1.0 - 1e-6), "{:?}", turn.board);
            env.step(direction);
        }
        let result = match table.goal() {
            Goal::Score => env.score() as f64,
            Goal::Tile(tile) => f64::from(env.board().max_tile() >= tile),
        };
        sum += result;
        squares += result * result;
    }
    let mean = sum / GAMES as f64;
    let error = ((squares / GAMES as f64 - mean * mean) / GAMES as f64).sqrt();
    println!("{}: mean {mean}, standard error {error}", table.goal());
    assert!((mean - table.value()).abs() < 4.0 * error, "{mean} against {}", table.value());
    table
}

#[test]
fn small_boards_have_their_known_figures() {
    for (size, counts, score, tile, chance) in [
        ("2x2", (110, 67), "66.96415", 32, "0.08288729"),
        ("2x3", (21_752, 14_883), "480.2583", 128, "0.05699216"),
        ("3x2", (21_752, 14_883), "480.2583", 128, "0.05699216"),
        ("2x4", (4_980_767, 3_406_686), "2641.873", 512, "0.02463933"),
    ] {
        reproduce(size, Goal::Score, counts, score);
        reproduce(size, Goal::Tile(tile), counts, chance);
    }
}

#[test]
fn the_best_play_on_3x3_is_known_and_earned_and_checks_the_grades() {
    let counts = (48_713_519, 31_431_374);
    let score = assert_play_agrees(reproduce("3x3", Goal::Score, counts, "5468.487"));
    grades::check(
        &score,
        &assert_play_agrees(reproduce("3x3", Goal::Tile(512), counts, "0.7367742")),
    );
}

#[test]
fn solving_on_demand_agrees_with_the_tables_on_every_board_of_a_game() {
    for size in ["2x2", "3x2", "2x4"] {
        let (rules, mut tables) = (rules(size), HashMap::new());
        let mut solver = OnDemand::new(rules).unwrap();
        for game in 1..=10 {
            let mut env = Env::new(rules, game);
            while !env.terminated() {
                let (board, found) = (*env.board(), solver.moves(env.board()));
                let [points, chances] = [0, board.next_tile()].map(|tile| {
                    let goal = if tile == 0 { Goal::Score } else { Goal::Tile(tile) };
                    tables
                        .entry(tile)
                        .or_insert_with(|| solved(rules, goal))
                        .move_values(&board)
                        .unwrap()
                });
                for way in board.legal().iter().map(Direction::index) {
                    let own = found[way].unwrap();
                    assert!((own.points - points[way].unwrap()).abs() < 0.05, "{board:?}");
                    assert!((own.chance - chances[way].unwrap()).abs() < 1e-5, "{board:?}");
                }
                let worth = |way: &Direction| found[way.index()].unwrap().points as u64;
                env.step(board.legal().iter().max_by_key(worth).unwrap());
            }
        }
    }
    assert!(OnDemand::new(rules("3x3")).is_none());
}

/// The definition of perfect play, with no layers, keys or symmetry.
struct Oracle {
    rules: Rules,
    goal: Goal,
    /// The move values of every board that a game reaches.
    boards: HashMap<Grid, [Option<f64>; 4]>,
}

impl Oracle {
    fn fresh_game(&mut self) -> f64 {
        let empty = Grid::empty(self.rules.size());
        self.mean(empty, |oracle, one_tile| oracle.mean(one_tile, Oracle::best))
    }

    fn mean(&mut self, board: Grid, value: fn(&mut Oracle, Grid) -> f64) -> f64 {
        let spawns = self.rules.spawns(&board).into_iter();
        spawns.map(|new| new.probability * value(self, board.with_rank(new.cell, new.rank))).sum()
    }

    fn best(&mut self, board: Grid) -> f64 {
        if !self.boards.contains_key(&board) {
            let values = Direction::ALL.map(|direction| {
                let slide = board.slide(direction)?;
                let gain = if self.goal == Goal::Score { slide.reward as f64 } else { 0.0 };
                Some(gain + self.mean(slide.afterstate, Oracle::best))
            });
            self.boards.insert(board, values);
        }
        match self.goal {
            Goal::Tile(tile) if board.max_tile() >= tile => 1.0,
            _ => self.boards[&board].into_iter().flatten().fold(0.0, f64::max),
        }
    }
}

#[test]
fn a_recursive_solver_agrees_on_every_2x2_board() {
    let goals = [Goal::Score, Goal::Tile(2), Goal::Tile(4), Goal::Tile(16), Goal::Tile(2048)];
    for (four, goal) in [0.0, 0.3, 1.0].into_iter().flat_map(|p| goals.map(|goal| (p, goal))) {
        let rules = rules("2x2").with_four_probability(four).unwrap();
        let table = solved(rules, goal);
        let mut oracle = Oracle { rules, goal, boards: HashMap::new() };
        assert!((table.value() - oracle.fresh_game()).abs() < 1e-11, "{four} {goal}");

        for number in 0..1u32 << 12 {
            let ranks = [0, 3, 6, 9].map(|shift| (number >> shift & 7) as u8);
            let board = Grid::from_ranks(rules.size(), &ranks).unwrap();
            let (found, expected) = (table.move_values(&board), oracle.boards.get(&board));
            assert_eq!(found.is_some(), expected.is_some(), "{four} {goal} {board:?}");
            for pair in found.iter().flatten().zip(expected.into_iter().flatten()) {
                match pair {
                    (Some(a), Some(b)) => assert!((a - b).abs() <= 1e-7 * b, "{goal} {board:?}"),
                    (a, b) => assert_eq!(a, b, "{board:?}"),
                }
            }
        }
    }
}

#[test]
fn foreign_boards_are_not_in_the_table() {
    let table = solved(rules("2x2"), Goal::Score);
    let other_size = Grid::from_rows(&[[2, 2, 0], [0, 0, 0]]).unwrap();
    assert_eq!(table.move_values(&other_size), None);
    for tile in [1 << 15, 1 << 17, 1 << 40] {
        assert_eq!(table.move_values(&Grid::from_rows(&[[tile, 2], [0, 2]]).unwrap()), None);
    }
}

#[test]
fn threads_do_not_change_a_table() {
    let files = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // Large enough for a layer to be split among tasks.
        pool.install(|| file_of(&solved(rules("4x2"), Goal::Score)))
    });
    assert!(files[0] == files[1] && files[0] == files[2]);
}

#[test]
fn progress_counts_both_passes_and_can_stop_either() {
    let mut reports = Vec::new();
    let mut record = |progress| {
        reports.push(progress);
        ControlFlow::Continue(())
    };
    solve(rules("2x2"), Goal::Score, &mut record).unwrap();
    let layers = reports.len() / 2;
    let forward = (1..=layers).map(|done| (Pass::Forward, done, None));
    let backward = (1..=layers).map(|done| (Pass::Backward, done, Some(layers)));
    let seen = reports.iter().map(|report| (report.pass, report.done, report.total));
    assert!(seen.eq(forward.chain(backward)));

    for pass in [Pass::Forward, Pass::Backward] {
        let result = solve(rules("2x2"), Goal::Score, &mut |progress| {
            if progress.pass == pass { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert_eq!(result.unwrap_err(), SolveError::Interrupted);
    }
}

#[test]
fn large_boards_and_bad_goals_are_refused_before_any_work() {
    let refusal = |size, goal| solve(rules(size), goal, &mut |_| panic!("work began")).unwrap_err();
    for size in ["2x5", "3x4", "8x8"] {
        let message = refusal(size, Goal::Score).to_string();
        assert!(message.contains(size) && message.contains("9 cells"), "{message}");
    }
    for tile in [0, 1, 500, 1 << 41] {
        assert!(matches!(refusal("3x3", Goal::Tile(tile)), SolveError::Goal(_)));
    }
}

#[test]
fn goals_are_read_as_they_are_written() {
    for goal in [Goal::Score, Goal::Tile(512)] {
        assert_eq!(goal.to_string().parse(), Ok(goal));
    }
    assert_eq!("Score".parse(), Ok(Goal::Score));
    for text in ["", "0", "1", "500", "-2", "points"] {
        let message = text.parse::<Goal>().unwrap_err().to_string();
        assert!(message.starts_with(&format!("`{text}` is not a goal")), "{message}");
    }
}

fn file_of(table: &ExactTable) -> Vec<u8> {
    let mut file = Vec::new();
    table.write(&mut file).unwrap();
    file
}

fn open(file: &[u8]) -> Result<ExactTable, TableError> {
    ExactTable::read(file, file.len() as u64)
}

/// The version 1 file with a field replaced and its checksums made right again.
fn edited(offset: usize, field: &[u8]) -> Vec<u8> {
    let mut file = VERSION_1.to_vec();
    file[offset..][..field.len()].copy_from_slice(field);
    let mut crc = crc32fast::Hasher::new();
    for part in [0..12, 16..60, 64..file.len() - 4] {
        crc.update(&file[part.clone()]);
        file[part.end..][..4].copy_from_slice(&crc.clone().finalize().to_le_bytes());
    }
    file
}

#[test]
fn a_table_survives_its_file() {
    let table = solved(rules("2x3").with_four_probability(0.25).unwrap(), Goal::Tile(64));
    let file = file_of(&table);
    let copy = open(&file).unwrap();
    let facts = |t: &ExactTable| (t.rules(), t.goal(), t.states(), t.afterstates(), t.value());
    assert!(file.starts_with(MAGIC));
    assert_eq!(facts(&copy), facts(&table));
    assert!(file_of(&copy) == file);
}

#[test]
fn a_version_1_file_opens() {
    let (stored, fresh) = (open(VERSION_1).unwrap(), solved(rules("2x2"), Goal::Score));
    assert_eq!((stored.rules(), stored.goal(), stored.states()), (fresh.rules(), Goal::Score, 110));
    assert_eq!(format!("{:.5}", stored.value()), "66.96415");
    let board = Grid::from_rows(&[[8, 4], [2, 2]]).unwrap();
    assert_eq!(stored.move_values(&board).unwrap(), fresh.move_values(&board).unwrap());
}

#[test]
fn every_flipped_bit_is_refused() {
    for bit in 0..8 * VERSION_1.len() {
        let mut file = VERSION_1.to_vec();
        file[bit / 8] ^= 1 << (bit % 8);
        match open(&file) {
            Err(TableError::NotATable) if bit < 8 * MAGIC.len() => {}
            Err(TableError::Damaged(_)) => {}
            other => panic!("bit {bit}: {other:?}"),
        }
    }
}

#[test]
fn every_cut_is_refused() {
    for length in 1..VERSION_1.len() {
        // The second length is that of a file that shrank while it was read.
        for claimed in [length, VERSION_1.len()] {
            let result = ExactTable::read(&VERSION_1[..length], claimed as u64);
            assert!(matches!(result, Err(TableError::CutShort)), "{length}: {result:?}");
        }
    }
}

#[test]
fn each_fault_has_its_own_message() {
    let mut messages = HashSet::new();
    for (file, cause) in [
        (Vec::new(), "empty"),
        (b"text".to_vec(), "not an exact table"),
        ([VERSION_1, &[0]].concat(), "more bytes follow"),
        (edited(8, &[2]), "newer format version 2"),
        (edited(16, &[3]), "version 3 of the rules"),
        (edited(20, &[4, 4]), "board size"),
        (edited(22, &[41]), "goal"),
        (edited(24, &2f64.to_le_bytes()), "chance of a 4"),
        (edited(48, &u64::MAX.to_le_bytes()), "cut short"),
        (edited(56, &u32::MAX.to_le_bytes()), "more layers"),
        (edited(64, &u32::MAX.to_le_bytes()), "do not add up"),
    ] {
        let message = open(&file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
        assert!(messages.insert(message));
    }
}
