//! Reviews of 3x3 games, against perfect play. `docs/review.md` quotes what this prints.

use g2048_agents::review::{Grade, Review};
use g2048_agents::{Agent, Answer, Player, Turn};
use g2048_env::{Record, Rules};

const GAMES: u64 = 200;

fn reviewed(record: &Record, agent: &mut dyn Agent) -> Review {
    let mut review = Review::new(record, None).unwrap();
    while review.next_board().is_some() {
        review.judge_next(agent).unwrap();
    }
    review
}

fn worst(review: &Review) -> Vec<u64> {
    let mut numbers: Vec<u64> = review.worst().iter().map(|verdict| verdict.number).collect();
    numbers.sort_unstable();
    numbers
}

/// Perfect play, except for the worst move at up to three turns where that costs an eighth of all.
fn with_blunders(oracle: &mut dyn Agent, mut record: Record) -> (Record, Vec<u64>) {
    let mut blunders = Vec::new();
    loop {
        let answer = Answer::new(oracle, *record.env().board(), 0);
        let Some(advice) = answer.advice else { return (record, blunders) };
        let value = |way| answer.value(way).unwrap();
        let ways = record.env().legal().iter();
        let worst = ways.min_by(|&one, &other| value(one).total_cmp(&value(other))).unwrap();
        let at_stake = record.env().score() as f64 + value(advice.direction);
        let is_planted =
            blunders.len() < 3 && value(advice.direction) - value(worst) > at_stake / 8.0;
        record.step(if is_planted { worst } else { advice.direction }).unwrap();
        blunders.extend(is_planted.then(|| record.env().moves()));
    }
}

fn assert_blunders_are_found(oracle: &mut dyn Agent, builtin: &mut dyn Agent, rules: Rules) {
    let (mut planted, mut found) = (0, 0);
    for game in 1..=GAMES {
        let (record, blunders) = with_blunders(oracle, Record::new(rules, game));
        let exact = reviewed(&record, oracle);
        assert_eq!(worst(&exact), blunders);
        assert_eq!(exact.count(Grade::Blunder), blunders.len());
        // What was expected at the start, less what moves and tiles cost, is the score.
        let costs = exact.moves().iter().map(|it| it.choice.loss + it.luck.unwrap().loss);
        let accounted = exact.moves()[0].value - costs.sum::<f64>();
        assert!((accounted - record.env().score() as f64).abs() < 1.0, "game {game}");

        let named = worst(&reviewed(&record, builtin));
        planted += blunders.len();
        found += blunders.iter().filter(|number| named.contains(number)).count();
    }
    println!("builtin has {found} of {planted} planted blunders among its five worst moves");
    assert!(planted > 200 && found * 10 >= planted * 9);
}

fn assert_grades_agree(oracle: &mut dyn Agent, builtin: &mut dyn Agent, rules: Rules) {
    let mut player = Player::open("expectimax:depth=2").unwrap().agent(rules).unwrap();
    let mut pairs = Vec::new();
    for game in 1..=GAMES {
        let mut record = Record::new(rules, game);
        while let Some(turn) = Turn::new(*record.env().board(), game, record.env().moves()) {
            record.step(player.choose(&turn)).unwrap();
        }
        let (exact, learned) = (reviewed(&record, oracle), reviewed(&record, builtin));
        let both = exact.moves().iter().zip(learned.moves());
        let chosen = both.filter(|(verdict, _)| verdict.ply.board.legal().len() > 1);
        pairs.extend(chosen.map(|(exact, learned)| (exact.grade(), learned.grade())));
    }
    let share = |among: &dyn Fn(Grade, Grade) -> bool, holds: &dyn Fn(Grade, Grade) -> bool| {
        let among: Vec<_> = pairs.iter().filter(|pair| among(pair.0, pair.1)).collect();
        let hits = among.iter().filter(|pair| holds(pair.0, pair.1)).count();
        (hits as f64 / among.len() as f64, among.len())
    };
    let all = |_, _| true;
    let same = share(&all, &|exact, learned| exact == learned);
    let near = share(&all, &|exact, learned| (exact as u8).abs_diff(learned as u8) <= 1);
    let caught =
        share(&|exact, _| exact == Grade::Blunder, &|_, learned| learned >= Grade::Mistake);
    let deserved =
        share(&|_, learned| learned == Grade::Blunder, &|exact, _| exact >= Grade::Mistake);
    println!("the same grade: {same:.3?}; within one: {near:.3?}");
    println!("true blunders called a mistake or worse: {caught:.3?}");
    println!("called a blunder, and truly a mistake or worse: {deserved:.3?}");
    assert!(same.0 > 0.5 && near.0 > 0.75 && caught.0 > 0.9 && deserved.0 > 0.6);
}

pub fn check(oracle: &mut dyn Agent, rules: Rules) {
    let (_, file) = g2048_models::HINTS.iter().find(|(size, _)| *size == "3x3").unwrap();
    let model = g2048_agents::compact::CompactNetwork::read(file).unwrap();
    let options = format!("nodes={}", model.nodes());
    let mut builtin = Player::from_bytes(file, &options).unwrap().agent(rules).unwrap();
    assert_grades_agree(oracle, builtin.as_mut(), rules);
    assert_blunders_are_found(oracle, builtin.as_mut(), rules);
}
