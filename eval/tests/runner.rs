//! The runner and its statistics, against known figures and against games stepped by hand.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use g2048_agents::baselines::{Corner, Random};
use g2048_agents::{Agent, Player, Turn};
use g2048_env::{Direction, Env, Rules};
use g2048_eval::{Ending, Entrant, EvalError, GameResult, Monitor, Plan, Summary, evaluate};

fn plan(size: &str, games: &str) -> Plan {
    Plan::new(Rules::new(size.parse().unwrap()), games.parse().unwrap())
}

fn named(spec: &str, plan: &Plan) -> Entrant<'static> {
    Entrant::player(Player::open(spec).unwrap(), plan.rules).unwrap()
}

fn play(plan: &Plan, entrant: Entrant) -> (Summary, Vec<GameResult>) {
    struct Collect(std::sync::Mutex<Vec<GameResult>>);

    impl Monitor for Collect {
        fn results(&self, _: &str, _: g2048_env::Size, results: &[GameResult]) -> io::Result<()> {
            self.0.lock().unwrap().extend(results);
            Ok(())
        }
    }

    let results = Collect(Default::default());
    (
        evaluate(plan, &[entrant], &results).unwrap().agents.remove(0),
        results.0.into_inner().unwrap(),
    )
}

/// An agent made of a function.
struct Picks<F>(F);

impl<F: FnMut(&Turn) -> Direction> Agent for Picks<F> {
    fn choose(&mut self, turn: &Turn) -> Direction {
        self.0(turn)
    }
}

/// An agent that answers only batches.
struct Batched<F>(F);

impl<F: FnMut(&[Turn]) -> Vec<Direction>> Agent for Batched<F> {
    fn choose(&mut self, _: &Turn) -> Direction {
        panic!("a batched agent is asked in batches")
    }

    fn choose_batch(&mut self, turns: &[Turn]) -> Vec<Direction> {
        self.0(turns)
    }

    fn batch_size(&self) -> usize {
        16
    }
}

fn batched_random() -> Entrant<'static> {
    Entrant::new("batched", || Batched(|turns: &[Turn]| Random.choose_batch(turns)))
}

/// A whole game through [`Env`], and its moves and score when the goal tile appeared.
fn by_hand(spec: &str, rules: Rules, game: u64) -> (Env, Option<(u64, u64)>) {
    let mut agent = Player::open(spec).unwrap().agent(rules).unwrap();
    let (mut env, mut first_goal) = (Env::new(rules, game), None);
    while let Some(turn) = Turn::new(*env.board(), game, env.moves()) {
        if env.step(agent.choose(&turn)).board.max_tile() >= rules.size().goal_tile() {
            first_goal.get_or_insert((env.moves(), env.score()));
        }
    }
    (env, first_goal)
}

#[test]
fn rule_baselines_match_a_plain_simulation() {
    // Size, agent, games here and in the simulation, its mean and deviation, and its reach rates.
    type Row = (&'static str, &'static str, [u32; 2], Option<[f64; 2]>, &'static [(u64, f64)]);
    let rows: [Row; 8] = [
        ("4x4", "random", [30_000, 300_000], Some([1094.6, 535.0]), &[(256, 0.0789)]),
        (
            "4x4",
            "corner",
            [30_000, 300_000],
            Some([2546.4, 1221.0]),
            &[(256, 0.512), (512, 0.0462)],
        ),
        ("4x4", "alternate", [30_000, 300_000], Some([2547.7, 1098.0]), &[(512, 0.0345)]),
        ("3x3", "random", [100_000, 300_000], Some([178.8, 95.0]), &[(128, 0.0002)]),
        ("3x3", "corner", [100_000, 300_000], Some([334.6, 152.0]), &[(128, 0.0087)]),
        ("3x4", "random", [50_000, 200_000], Some([412.6, 206.0]), &[(128, 0.0554)]),
        ("5x5", "random", [4000, 50_000], Some([7776.0, 3820.0]), &[(2048, 0.0043)]),
        ("6x6", "random", [400, 10_000], None, &[(2048, 0.979)]),
    ];
    for (size, agent, games, score, rates) in rows {
        let plan = plan(size, &format!("1-{}", games[0]));
        let (summary, _) = play(&plan, named(agent, &plan));
        let noise = games.iter().map(|&games| 1.0 / f64::from(games)).sum::<f64>().sqrt();
        let check = |what: &str, found: f64, expected: f64, spread: f64| {
            println!("{size} {agent} {what}: {found:.4}, expected {expected}");
            assert!((found - expected).abs() < 3.5 * spread * noise);
        };
        if let Some([mean, deviation]) = score {
            check("mean", summary.score.mean, mean, deviation);
            check("deviation", summary.score.deviation, deviation, deviation);
        }
        for &(tile, rate) in rates {
            check(&tile.to_string(), summary.reach[&tile].rate, rate, (rate * (1.0 - rate)).sqrt());
        }
    }
}

#[test]
fn results_do_not_depend_on_threads() {
    // Each move depends on which games share the batch.
    let sociable = |turns: &[Turn]| {
        let sum: u64 = turns.iter().map(|turn| turn.board.tile_sum() / 2).sum();
        turns
            .iter()
            .flat_map(|turn| turn.legal.iter().nth(sum as usize % turn.legal.len()))
            .collect()
    };
    for spec in
        ["random", "expectimax:depth=2", "expectimax:nodes=300", "minimax:depth=2", "batched"]
    {
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            let mut plan = plan("3x3", "1-100");
            plan.threads = threads;
            let (summary, results) = match spec {
                "batched" => play(&plan, Entrant::new(spec, || Batched(sociable))),
                _ => play(&plan, named(spec, &plan)),
            };
            (summary.score, summary.reach, results)
        });
        assert!(one.2.iter().map(|result| result.game).eq(1..=100));
        assert!(one == two && one == seven, "{spec}");
    }
}

#[test]
fn a_game_does_not_depend_on_the_games_before_it() {
    let (all, last) = (plan("3x3", "1-10"), plan("3x3", "10-10"));
    for spec in ["random", "expectimax:nodes=2000", "expectimax:depth=3"] {
        assert_eq!(play(&all, named(spec, &all)).1[9..], play(&last, named(spec, &last)).1);
    }
}

#[test]
fn batches_give_the_games_of_single_moves() {
    let mut plan = plan("4x4", "1-100");
    plan.max_moves = 110;
    let (summary, results) = play(&plan, batched_random());
    assert!((10..90).contains(&summary.truncated));
    assert_eq!(results, play(&plan, named("random", &plan)).1);
}

#[test]
fn long_ranges_and_the_last_game_numbers_are_played_once_each_in_order() {
    for (first, last) in [(3, 140_000), (u64::MAX - 20, u64::MAX)] {
        let (summary, results) = play(&plan("2x2", &format!("{first}-{last}")), batched_random());
        assert!(results.iter().map(|result| result.game).eq(first..=last));
        assert_eq!(summary.games, last - first + 1);
    }
}

#[test]
fn an_illegal_move_ends_the_game_and_is_counted() {
    let plan = plan("4x4", "1-50");
    let (summary, results) =
        play(&plan, Entrant::new("left", || Picks(|_: &Turn| Direction::Left)));
    assert_eq!((summary.illegal, summary.truncated), (50, 0));
    for result in results {
        let mut env = Env::new(plan.rules, result.game);
        while env.step(Direction::Left).legal {}
        let expected = (Ending::IllegalMove, env.moves(), env.score());
        assert_eq!((result.ending, result.moves, result.score), expected);
    }
    let (silent, _) = play(&plan, Entrant::new("silent", || Batched(|_: &[Turn]| Vec::new())));
    assert_eq!((silent.illegal, silent.moves), (50, 0));
}

#[test]
fn death_on_the_last_permitted_move_is_not_truncation() {
    let mut plan = plan("4x4", "7-7");
    let length = by_hand("corner", plan.rules, 7).0.moves();
    for (limit, ending, truncated) in
        [(length - 1, Ending::MoveLimit, 1), (length, Ending::Over, 0)]
    {
        plan.max_moves = limit;
        let (summary, results) = play(&plan, named("corner", &plan));
        assert_eq!(
            (results[0].moves, results[0].ending, summary.truncated),
            (limit, ending, truncated)
        );
    }
}

#[test]
fn games_stop_on_the_move_that_brings_the_stop_tile() {
    for tile in [2, 4, 8, 128] {
        let mut plan = plan("4x4", "1-50");
        plan.stop_at = Some(tile);
        for result in play(&plan, named("corner", &plan)).1 {
            let mut env = Env::new(plan.rules, result.game);
            while let Some(turn) = Turn::new(*env.board(), result.game, env.moves())
                && turn.board.max_tile() < tile
            {
                env.step(Corner.choose(&turn));
            }
            let ending = if env.terminated() { Ending::Over } else { Ending::StopTile };
            assert_eq!((result.moves, result.ending), (env.moves(), ending));
        }
    }
}

#[test]
fn first_goals_and_paired_differences_match_games_stepped_by_hand() {
    let (plan, specs) = (plan("2x2", "1-200"), ["random", "corner"]);
    let report = evaluate(&plan, &specs.map(|spec| named(spec, &plan)), &()).unwrap();
    let games =
        specs.map(|spec| Vec::from_iter((1..=200).map(|game| by_hand(spec, plan.rules, game))));
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;

    for (summary, games) in report.agents.iter().zip(&games) {
        let goals = games.iter().filter_map(|game| game.1);
        let (moves, scores): (Vec<_>, Vec<_>) =
            goals.map(|goal| (goal.0 as f64, goal.1 as f64)).unzip();
        assert!((10..190).contains(&moves.len()));
        let first = summary.first_goal.unwrap();
        assert_eq!(
            (first.games, first.moves, first.score),
            (moves.len() as u64, mean(&moves), mean(&scores))
        );
    }

    assert_eq!(report.agents[0].difference, None);
    let difference = report.agents[1].difference.unwrap();
    let measures = games.map(|games| {
        Vec::from_iter(games.iter().map(|(env, goal)| [env.score() as f64, goal.is_some().into()]))
    });
    for (measure, found) in [difference.score, difference.goal_rate].into_iter().enumerate() {
        let gaps = Vec::from_iter(
            (0..200).map(|game| measures[1][game][measure] - measures[0][game][measure]),
        );
        let squares: f64 = gaps.iter().map(|gap| (gap - mean(&gaps)).powi(2)).sum();
        // Student's t for 199 degrees of freedom.
        let half = 1.971_957 * (squares / 199.0 / 200.0).sqrt();
        assert_eq!(found.mean, mean(&gaps));
        // A rate has an interval of its own, which comes close over this many games.
        let tolerance = [1e-4, 0.05][measure];
        assert!(((found.ci95[1] - found.mean) / half - 1.0).abs() < tolerance, "{found:?}");
    }
}

#[test]
fn a_slow_agent_is_stopped_at_its_next_move() {
    let asked = AtomicU64::new(0);
    let slow = |turn: &Turn| {
        asked.fetch_add(1, Relaxed);
        let start = Instant::now();
        while start.elapsed() < Duration::from_micros(50) {}
        Corner.choose(turn)
    };
    let mut plan = plan("4x4", "1-4000000000");
    plan.threads = 1;
    let result =
        evaluate(&plan, &[Entrant::new("slow", || Picks(slow))], &|| asked.load(Relaxed) >= 18);
    assert!(matches!(result, Err(EvalError::Interrupted)));
    assert_eq!(asked.load(Relaxed), 18);
}

#[test]
fn an_entrant_for_another_board_is_an_error() {
    let small = Rules::new("3x3".parse().unwrap());
    let entrant = Entrant::player(Player::open("expectimax").unwrap(), small).unwrap();
    let plan = Plan::new(Rules::default(), "1-2".parse().unwrap());
    let message = evaluate(&plan, &[entrant], &()).unwrap_err().to_string();
    assert!(message.contains("3x3") && message.contains("4x4"), "{message}");
}
