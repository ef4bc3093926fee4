//! Reviews of 3x3 games, against perfect play. `docs/review.md` quotes what this prints.

use std::sync::Arc;

use g2048_agents::chances::{Judge, Trust};
use g2048_agents::compact::CompactNetwork;
use g2048_agents::review::{Grade, Review, Reviewer, Verdict};
use g2048_agents::search::{Options, Settings};
use g2048_agents::solver::ExactEvaluator;
use g2048_agents::{Player, Turn, builtin};
use g2048_env::{Direction, Grid, Record, Rules};
use g2048_tables::{Endgames, ExactTable};

fn games() -> impl Iterator<Item = u64> {
    1..=std::env::var("GRADED_GAMES").map_or(20, |games| games.parse().unwrap())
}

fn played(rules: Rules, game: u64, mut choose: impl FnMut(&Turn) -> Direction) -> Record {
    let mut record = Record::new(rules, game);
    while let Some(turn) = Turn::new(*record.env().board(), game, record.env().moves()) {
        record.step(choose(&turn)).unwrap();
    }
    record
}

fn verdicts(record: &Record, reviewer: &mut Reviewer) -> Vec<Verdict> {
    (1..).zip(record.plies()).map(|(number, ply)| reviewer.verdict(number, ply).unwrap()).collect()
}

fn exact(table: &Arc<ExactTable>) -> Reviewer {
    let agent = Settings::depth(1).agent(ExactEvaluator::new(table.clone()), table.rules());
    Reviewer::new(Judge::new(agent, table.rules(), Trust::default()), None)
}

fn builtin(rules: Rules) -> Reviewer {
    let file = |files: &[(&str, &'static [u8])]| files.iter().find(|it| it.0 == "3x3").unwrap().1;
    let model = Arc::new(CompactNetwork::read(file(g2048_models::HINTS)).unwrap());
    let tables = Arc::new(Endgames::read(file(g2048_models::ENDGAMES)).unwrap());
    let judge = |options| builtin::judge(Some(model.clone()), Some(tables.clone()), rules, options);
    let usual = Options::default();
    Reviewer::new(judge(usual), Some(judge(usual.for_single_question(rules.size()))))
}

fn best(table: &ExactTable, board: &Grid) -> (f64, Direction) {
    let values = table.move_values(board).unwrap();
    let valued = board.legal().iter().map(|way| (values[way.index()].unwrap(), way));
    valued.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap()
}

/// What was expected at the start, less what moves and tiles cost, is the score.
fn assert_costs_add_up(score: &Arc<ExactTable>) {
    let mut player = Player::open("expectimax:depth=1").unwrap().agent(score.rules()).unwrap();
    for game in games() {
        let record = played(score.rules(), game, |turn| player.choose(turn));
        let (mut review, mut reviewer) = (Review::new(&record, None).unwrap(), exact(score));
        while !review.is_done() {
            review.advance(&mut reviewer).unwrap();
        }
        let costs = review.moves().iter().map(|it| it.choice.unwrap().loss + it.luck.unwrap().loss);
        let accounted = best(score, &review.moves()[0].ply.board).0 - costs.sum::<f64>();
        assert!((accounted - record.env().score() as f64).abs() < 1.0, "game {game}");
    }
}

fn assert_perfect_play_is_seldom_blamed(score: &ExactTable, tile: &ExactTable) {
    let mut reviewer = builtin(score.rules());
    for table in [score, tile] {
        // Once the tile is made or lost, every move is the same to its table.
        let choose = |turn: &Turn| match best(table, &turn.board) {
            (0.0 | 1.0, _) => best(score, &turn.board).1,
            (_, direction) => direction,
        };
        let all =
            games().flat_map(|game| verdicts(&played(score.rules(), game, choose), &mut reviewer));
        let grades: Vec<Grade> = all.filter_map(|verdict| verdict.grade()).collect();
        let [mistakes, blunders] = [Grade::Mistake, Grade::Blunder]
            .map(|grade| grades.iter().filter(|&&it| it == grade).count());
        println!(
            "perfect for {}: {mistakes} mistakes and {blunders} blunders in {} moves",
            table.goal(),
            grades.len()
        );
        assert!(300 * (mistakes + blunders) < grades.len() && 2000 * blunders < grades.len());
    }
}

fn assert_grades_agree(score: &Arc<ExactTable>, tile: &Arc<ExactTable>) {
    let rules = score.rules();
    let mut player = Player::open("expectimax:depth=2").unwrap().agent(rules).unwrap();
    let (mut reviewers, mut pairs) = ([builtin(rules), exact(tile), exact(score)], Vec::new());
    for game in games() {
        let record = played(rules, game, |turn| player.choose(turn));
        let [learned, by_tile, by_score] = reviewers.each_mut().map(|it| verdicts(&record, it));
        for ((learned, by_tile), by_score) in learned.iter().zip(by_tile).zip(by_score) {
            let is_in_reach = by_tile.answer.best_chance().is_some_and(|it| it.chance >= 0.05);
            let exact = if is_in_reach { by_tile } else { by_score };
            pairs.push((exact.grade().unwrap(), learned.grade().unwrap()));
        }
    }
    let share = |among: fn(&&(Grade, Grade)) -> bool, holds: fn(&&(Grade, Grade)) -> bool| {
        let all = pairs.iter().filter(among).count();
        (pairs.iter().filter(among).filter(holds).count() as f64 / all as f64, all)
    };
    let found = share(|it| it.0 == Grade::Blunder, |it| it.1 >= Grade::Mistake);
    let deserved = share(|it| it.1 == Grade::Blunder, |it| it.0 >= Grade::Mistake);
    println!("{} moves", pairs.len());
    println!("true blunders called a mistake or worse: {found:.3?}");
    println!("called a blunder, and truly a mistake or worse: {deserved:.3?}");
    assert!(found.0 >= 0.9 && deserved.0 >= 0.9);
}

/// Takes the tables for the score and for 512.
pub fn check(score: &Arc<ExactTable>, tile: &Arc<ExactTable>) {
    assert_costs_add_up(score);
    assert_grades_agree(score, tile);
    assert_perfect_play_is_seldom_blamed(score, tile);
}
