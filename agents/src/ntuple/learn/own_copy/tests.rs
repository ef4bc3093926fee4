use g2048_env::Tuples;
use g2048_env::fast::CodePath;

use super::*;
use crate::ntuple::{Design, Learner, UpdateRule, learner};

const TC: UpdateRule = UpdateRule {
    coherent: true,
    alpha: 1.0,
    lambda: 0.5,
    steps: None,
    segment: 8,
    downgrade: None,
    steering: None,
    epsilon: 0.0,
};

/// One six-cell tuple with a mirror, in two stages.
fn network() -> (Network, Coherence) {
    let tuples = Tuples::new("3x3".parse().unwrap(), vec![(0..6).collect()]).unwrap();
    let network = Network::new(Design { stages: vec![64], ..Design::new(tuples) }).unwrap();
    assert!(HotWeights::of(network.design()).is_some());
    let coherence = Coherence::new(&network).unwrap();
    (network, coherence)
}

fn second_learner<'a>(
    path: CodePath,
    network: &'a Network,
    counters: Option<&'a Coherence>,
) -> Learner<'a> {
    learner(path, network, counters).with_own_copy()
}

fn play(learner: &mut Learner, games: Range<u64>, rule: UpdateRule) -> u64 {
    games.map(|game| learner.play(None, game, rule, u64::MAX).unwrap().score).sum()
}

/// Without the room for the copy.
fn numbers<const N: usize>(network: &Network, all: &Table<N>) -> impl Iterator<Item = f32> {
    all.entries()[..network.design().weights() as usize].as_flattened().iter().map(Number::get)
}

#[test]
fn alone_the_copy_learns_exactly_what_the_network_would() {
    for path in CodePath::available() {
        let [plain, copied] = [learner, second_learner].map(|build| {
            let (network, coherence) = network();
            network.fill(100.0);
            let mut learner = build(path, &network, Some(&coherence));
            let mut score = play(&mut learner, 0..300, TC);
            drop(learner);
            network.promote();
            let mut learner = build(path, &network, Some(&coherence));
            score += play(&mut learner, 300..600, UpdateRule { epsilon: 0.01, ..TC });
            score += play(&mut learner, 600..900, UpdateRule::td(0.1));
            drop(learner);
            (score, network, coherence)
        });
        assert_eq!(plain.0, copied.0);
        assert!(numbers(&plain.1, &plain.1.weights).eq(numbers(&copied.1, &copied.1.weights)));
        assert!(numbers(&plain.1, &plain.2.0).eq(numbers(&copied.1, &copied.2.0)));
    }
}

/// The weight of an empty tuple: in the network, and in the copy.
fn first_weights<'a>(copy: &OwnCopy<'a>, stage: u32) -> [&'a Number; 2] {
    let index = stage * TABLE as u32;
    [index, copy.copy.places(index)[0]].map(|index| &copy.network.weights.entry(index as usize)[0])
}

#[test]
fn changes_pass_both_ways_when_they_are_due() {
    let (network, _) = network();
    let mut copy = OwnCopy::new(&network, None).unwrap();
    copy.buffer();
    let weights = first_weights(&copy, 0);
    let mut after = |changes: [f32; 2], moves| {
        (0..2).for_each(|side| weights[side].set(weights[side].get() + changes[side]));
        copy.played(moves);
        weights.map(Number::get)
    };
    assert_eq!(after([0.0, 5.0], PERIOD - 1), [0.0, 5.0]);
    assert_eq!(after([0.0, 0.0], 1), [5.0, 5.0]);
    assert_eq!(after([3.0, 0.0], PERIOD), [8.0, 8.0]);
    assert_eq!(after([60.0, 40.0], PERIOD), [93.0, 93.0]);
}

#[test]
fn counters_add_up_in_full() {
    let (network, coherence) = network();
    let mut copy = OwnCopy::new(&network, Some(&coherence)).unwrap();
    let [shared, own] = [0, copy.copy.places(0)[0]].map(|at| &coherence.0.entry(at as usize)[1]);
    shared.set(10.0);
    copy.buffer();
    shared.set(shared.get() + 3.0);
    own.set(own.get() + 4.0);
    drop(copy);
    assert_eq!(shared.get(), 17.0);
}

#[test]
fn the_copy_follows_a_stage_that_opens_and_is_cleared() {
    let (network, _) = network();
    let mut copy = OwnCopy::new(&network, None).unwrap();
    copy.buffer();
    network.promote_to(16.0);
    copy.buffer();
    let weights = first_weights(&copy, 1);
    assert_eq!(weights.map(Number::get), [2.0, 2.0]);
    weights[1].set(7.0);
    network.clear_last_stage(None);
    copy.played(PERIOD);
    copy.buffer();
    assert_eq!(weights.map(Number::get), [0.0, 0.0]);
}

#[test]
fn a_learner_keeps_its_changes_to_the_copy_until_they_are_due() {
    let (network, coherence) = network();
    let changed = || numbers(&network, &network.weights).any(|weight| weight != 0.0);
    let mut learner = second_learner(CodePath::current(), &network, Some(&coherence));
    learner.play(None, 1, TC, 12).unwrap();
    assert!(!changed());
    drop(learner);
    assert!(changed());
}

#[test]
fn only_six_cell_tables_of_small_boards_have_room() {
    let has_room = |size: &str, cells: usize, stages: u64| {
        let tuples = Tuples::new(size.parse().unwrap(), vec![(0..cells).collect(); 8]).unwrap();
        let design = Design { stages: (8..7 + stages).collect(), ..Design::new(tuples) };
        HotWeights::of(&design).is_some()
    };
    assert!(has_room("4x4", 6, 1) && has_room("4x4", 6, 31));
    assert!(!has_room("4x4", 5, 1) && !has_room("5x5", 6, 1) && !has_room("4x4", 6, 32));
}
