//! Stages, position sets and sequential tests, against games stepped by hand and against simulation.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use g2048_agents::baselines::Random;
use g2048_agents::{Agent, Player, Turn};
use g2048_env::fast::mix;
use g2048_env::{Env, Grid, Rules, Starts};
use g2048_eval::{Entrant, Finding, Harvest, Merit, Pick, Plan, SequentialTest, Stages, evaluate};
use g2048_tables::{Endgame, Endgames, PatternTable, build};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn plan(size: &str, games: &str) -> Plan {
    Plan::new(Rules::new(size.parse().unwrap()), games.parse().unwrap())
}

fn random() -> Entrant<'static> {
    Entrant::new("random", || Random)
}

fn harvest(plan: &Plan, pick: Pick) -> Vec<Grid> {
    let mut harvest = Harvest::new(pick);
    harvest.play(plan, &[random()], &()).unwrap();
    harvest.boards()
}

/// Every board of a random game within the plan's limits, and whether it was lost.
fn by_hand(plan: &Plan, game: u64) -> (Vec<Grid>, bool) {
    let mut env = Env::new(plan.rules, game).with_max_moves(plan.max_moves);
    env = env.with_stop_at(plan.stop_at.unwrap_or(u64::MAX));
    if let Some(starts) = &plan.starts {
        env.reset_to(starts.of_game(game), game).unwrap();
    }
    let mut boards = vec![*env.board()];
    while let Some(turn) = Turn::new(*env.board(), game, env.moves()).filter(|_| !env.truncated()) {
        boards.push(env.step(Random.choose(&turn)).board);
    }
    (boards, env.terminated())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn stages_count_the_games_that_were_seen_in_them(
        size in prop::sample::select(vec!["2x2", "2x4", "3x3", "4x4", "5x5"]),
        max_moves in 1..200u64,
        stop_rank in 3..9u32,
        positions in 0..8u64,
        has_own_stages: bool,
    ) {
        let mut plan = plan(size, "3-40");
        plan.starts = Starts::new(harvest(&Plan::new(plan.rules, "2".parse()?), Pick::Sample(positions))).ok();
        (plan.max_moves, plan.stop_at) = (max_moves, Some(1 << stop_rank));
        if has_own_stages {
            plan.stages = Stages::cut_at(&[16, 24, 60, 100]).unwrap();
        }
        // By the stage's end: the games seen in it, lost in it, and cut short in it.
        let mut expected: BTreeMap<Option<u64>, [u64; 3]> = BTreeMap::new();
        for game in 3..=40 {
            let (boards, is_lost) = by_hand(&plan, game);
            let mut ends: Vec<_> = boards.iter().map(|board| plan.stages.around(board.tile_sum()).1).collect();
            if plan.starts.is_none() {
                // A 2x2 opening is past the first stages, which its game has survived.
                ends.splice(0..0, (0..boards[0].tile_sum()).map(|sum| plan.stages.around(sum).1));
            }
            ends.dedup();
            ends.iter().for_each(|&end| expected.entry(end).or_default()[0] += 1);
            expected.entry(ends[ends.len() - 1]).or_default()[if is_lost { 1 } else { 2 }] += 1;
        }
        let stages = evaluate(&plan, &[random()], &())?.agents.remove(0).stages;
        let found = stages.iter().map(|it| (it.to_sum, [it.entered, it.lost(), it.cut_short]));
        prop_assert_eq!(found.collect::<BTreeMap<_, _>>(), expected);
        for stage in &stages {
            prop_assert_eq!(stage.rate, stage.survived as f64 / stage.entered as f64);
            prop_assert_eq!(stage.lost_on.len() as u64, stage.lost().min(3));
            for lost in &stage.lost_on {
                prop_assert_eq!(by_hand(&plan, lost.game).0.pop(), Some(lost.board));
                prop_assert_eq!(plan.stages.around(lost.board.tile_sum()).1, stage.to_sum);
            }
        }
    }
}

#[test]
fn harvests_are_the_boards_of_the_games_on_any_threads() {
    let mut plan = plan("3x3", "1-60");
    plan.max_moves = 32;
    let games: Vec<_> = (1..=60).map(|game| by_hand(&plan, game)).collect();
    let at_sum =
        games.iter().filter_map(|(boards, _)| boards.iter().find(|it| it.tile_sum() >= 60));
    let at_sum: Vec<Grid> = at_sum.filter(|board| !board.legal().is_empty()).copied().collect();
    let lost = games.iter().filter(|game| game.1);
    let before: Vec<Grid> =
        lost.map(|(boards, _)| boards[boards.len().saturating_sub(26)]).collect();
    assert!(
        (5..55).contains(&at_sum.len()) && (5..55).contains(&before.len()),
        "{} {}",
        at_sum.len(),
        before.len()
    );
    let moved: Vec<&Grid> =
        games.iter().flat_map(|(boards, _)| &boards[..boards.len() - 1]).collect();
    let sample = harvest(&plan, Pick::Sample(400));
    assert!(sample.len() == 400 && sample.iter().all(|board| moved.contains(&board)));
    let mean = |sums: Vec<u64>| sums.iter().sum::<u64>() as f64 / sums.len() as f64;
    let all = mean(moved.iter().map(|board| board.tile_sum()).collect());
    assert!((mean(sample.iter().map(Grid::tile_sum).collect()) - all).abs() < 4.0);
    for threads in [1, 3] {
        plan.threads = threads;
        assert_eq!(harvest(&plan, Pick::AtSum(60)), at_sum);
        assert_eq!(harvest(&plan, Pick::BeforeLoss(25)), before);
        assert_eq!(harvest(&plan, Pick::Sample(400)), sample);
    }
    assert_eq!(harvest(&plan, Pick::Sample(1_000_000)).len(), moved.len());
}

/// Plays the move with the best chance, or now and then any move. Outside the table it gives up.
struct Slipping(Arc<Endgames>, u32);

impl Agent for Slipping {
    fn choose(&mut self, turn: &Turn) -> g2048_env::Direction {
        let chances = self.0.outlook(&turn.board, 100_000).unwrap().map(|it| it.chances);
        let chance = |way: g2048_env::Direction| {
            chances.and_then(|all| all[way.index()]).map_or(0.0, |it| it.least)
        };
        let best = turn.legal.iter().max_by(|&a, &b| chance(a).total_cmp(&chance(b))).unwrap();
        let safe: Vec<_> = turn.legal.iter().filter(|&way| chance(way) > 0.0).collect();
        let [slip, which] = [0, 1].map(|nth| turn.random().nth(nth).unwrap());
        if slip % 100 < self.1 && !safe.is_empty() {
            safe[which as usize % safe.len()]
        } else {
            best
        }
    }
}

#[test]
fn risk_and_regret_add_up_to_the_endgames_that_fail() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rules) = (folder.path().join("row.table"), Rules::new("2x4".parse().unwrap()));
    let endgame = Endgame::new(&["XXXX/....".parse().unwrap()], 16, rules.spawn_table()).unwrap();
    build(&endgame, &path, &mut |_| ControlFlow::Continue(())).unwrap();
    let tables = Arc::new(Endgames::of(PatternTable::open(&path).unwrap(), "row"));
    let board: Grid = "512 256 128 64/2 0 0 2".parse().unwrap();
    let chances = tables.outlook(&board, 100_000).unwrap().unwrap().chances;
    let perfect = chances.iter().flatten().map(|chance| chance.least).fold(0.0, f64::max);

    let mut plan = Plan::new(rules, "1-1500".parse().unwrap());
    (plan.starts, plan.tables) = (Starts::new(vec![board]).ok(), Some(tables.clone()));
    plan.stages = Stages::cut_at(&[970]).unwrap();
    let entrants = [0, 40].map(|slips| {
        let tables = tables.clone();
        Entrant::new("", move || Slipping(tables.clone(), slips))
    });
    let report = evaluate(&plan, &entrants, &()).unwrap();
    let [sound, slipping] = [0, 1].map(|agent| report.agents[agent].table.unwrap());
    assert_eq!((sound.entries, sound.unknown_moves, sound.regret.mean), (1500, 0, 0.0));
    assert!((sound.risk.mean - (1.0 - perfect)).abs() < 1e-9 && perfect < 0.99, "{sound:?}");
    assert!(slipping.regret.mean > 0.06, "{slipping:?}");

    let stages = &report.agents[1].stages;
    assert_eq!(
        stages.iter().map(|stage| stage.table.unwrap().entries).collect::<Vec<_>>(),
        [1500, 0]
    );
    let in_stages =
        stages.iter().map(|stage| stage.table.unwrap().regret.mean * stage.entered as f64);
    assert!((in_stages.sum::<f64>() / 1500.0 - slipping.regret.mean).abs() < 1e-9);

    let wins = |&game: &u64| {
        let (mut env, mut agent) = (Env::new(rules, game), Slipping(tables.clone(), 40));
        env.reset_to(board, game).unwrap();
        while let Some(turn) = Turn::new(*env.board(), game, env.moves())
            && turn.board.ranks()[..4] == board.ranks()[..4]
        {
            if turn.board.ranks().contains(&4) {
                return true;
            }
            env.step(agent.choose(&turn));
        }
        env.board().ranks()[..4] == board.ranks()[..4] && env.board().ranks().contains(&4)
    };
    let failed = 1.0 - (1..=1500).filter(wins).count() as f64 / 1500.0;
    assert!(
        (failed - slipping.risk.mean - slipping.regret.mean).abs() < 0.035,
        "{failed} {slipping:?}"
    );
}

/// Over 1,000 tests that look after every game: the shares that say `ahead` and `level`, and the share
/// that an ordinary interval would call ahead.
fn simulated(merit: Merit, margin: f64, game: impl Fn([f64; 2]) -> [f64; 2]) -> [f64; 3] {
    const TESTS: u64 = 1000;
    let mut counts = [0; 3];
    for test in 0..TESTS {
        let mut draws = (test << 32..).map(|seed| (mix(seed) >> 11) as f64 / 2f64.powi(53));
        let (mut test, mut verdict) = (SequentialTest::new(merit, margin), Finding::Undecided);
        let (mut sum, mut squares, mut is_fooled) = (0.0, 0.0, false);
        for games in 1..=4000 {
            let results = game([(); 2].map(|()| draws.next().unwrap()));
            test.add(results);
            (sum, squares) =
                (sum + results[0] - results[1], squares + (results[0] - results[1]).powi(2));
            is_fooled |= games >= 32 && sum * sum > 1.96 * 1.96 * squares;
            if verdict == Finding::Undecided {
                verdict = test.decision().verdict;
            }
        }
        let found = [verdict == Finding::Ahead, verdict == Finding::Level, is_fooled];
        counts.iter_mut().zip(found).for_each(|(count, found)| *count += u64::from(found));
    }
    counts.map(|count| count as f64 / TESTS as f64)
}

fn rates(chances: [f64; 2]) -> impl Fn([f64; 2]) -> [f64; 2] {
    move |draws| [0, 1].map(|agent| f64::from(draws[agent] < chances[agent]))
}

/// As lopsided as real scores, which double with each further tile.
fn score(draw: f64) -> f64 {
    1000.0 * 2f64.powi((-(1.0 - draw).ln()).min(5.0) as i32)
}

#[test]
fn equal_agents_are_rarely_told_apart_however_often_the_test_looks() {
    let all = [
        simulated(Merit::GoalRate, 0.0, rates([0.5, 0.5])),
        simulated(Merit::GoalRate, 0.0, rates([0.03, 0.03])),
        simulated(Merit::Score, 0.0, |draws| draws.map(score)),
    ];
    for [ahead, level, ordinary] in all {
        assert!(ahead <= 0.05 && level == 0.0 && ordinary > 0.2, "{all:?}");
    }
}

#[test]
fn a_difference_of_the_margin_is_rarely_called_level() {
    // In the last two, the agents differ only in rare games.
    let rare = |[draw, _]: [f64; 2]| [if draw < 0.01 { 11_526.0 } else { 1000.0 }, 1000.0];
    let all = [
        simulated(Merit::GoalRate, 0.1, rates([0.55, 0.45])),
        simulated(Merit::GoalRate, 0.01, rates([0.01, 0.0])),
        simulated(Merit::Score, 0.1, rare),
    ];
    assert!(all.iter().all(|&[ahead, level, _]| level <= 0.05 && ahead > 0.9), "{all:?}");
    assert!(simulated(Merit::GoalRate, 0.1, rates([0.5, 0.5]))[1] > 0.95);
}

#[test]
fn a_sequential_evaluation_stops_at_the_same_game_on_any_threads() {
    let mut plan = plan("3x3", "1-1000000");
    plan.until_decided = Some(0.05);
    let decided = |plan: &Plan, names: [&str; 2]| {
        let entrants =
            names.map(|name| Entrant::player(Player::open(name).unwrap(), plan.rules).unwrap());
        let report = evaluate(plan, &entrants, &()).unwrap();
        let decision = report.decision.unwrap();
        assert!([report.game_range.count(), report.agents[1].games] == [decision.games; 2]);
        decision
    };
    let ahead = decided(&plan, ["random", "corner"]);
    assert!(ahead.ahead == Some(1) && (64..5000).contains(&ahead.games), "{ahead:?}");
    for threads in [1, 5] {
        plan.threads = threads;
        assert_eq!(decided(&plan, ["random", "corner"]), ahead);
    }
    assert_eq!(decided(&plan, ["corner", "corner"]).verdict, Finding::Level);
    plan.games = "1-40".parse().unwrap();
    assert_eq!(decided(&plan, ["corner", "corner"]).verdict, Finding::Undecided);
}
