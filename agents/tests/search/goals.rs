//! Search for a tile, and the units of values.

use std::sync::Arc;

use g2048_agents::ntuple::{Design, Network};
use g2048_agents::{Answer, Player, Unit};
use g2048_env::{Direction, Env, Rules, Size, Tuples};

use crate::{board, play};

/// A network that gives every board the same value.
fn flat(size: Size, value: f32, change: impl Fn(&mut Design)) -> Arc<Network> {
    let mut design = Design::new(Tuples::new(size, vec![vec![0, 1]]).unwrap());
    change(&mut design);
    let network = Network::new(design).unwrap();
    network.fill(value);
    network.into()
}

fn ask(network: &Arc<Network>, options: &str, text: &str) -> Answer {
    let player = Player::from_network(network.clone(), options).unwrap();
    Answer::new(&mut *player.agent(network.design().rules).unwrap(), board(text), 0)
}

const SEARCHES: [&str; 5] = ["", "depth=2", "depth=3,cutoff=0", "depth=5", "nodes=500"];

#[test]
fn a_win_is_worth_one_and_is_taken_whatever_follows_it() {
    // Merging wins, and then most spawns end the game.
    for estimate in [0.25, 1.5] {
        let network = flat(board("0 0/0 0").size(), estimate, |design| design.goal = Some(16));
        for options in SEARCHES {
            let answer = ask(&network, options, "8 8/2 4");
            assert_eq!(answer.advice.unwrap().values, [None, Some(1.0), None, Some(1.0)]);
            assert_eq!(answer.unit, Some(Unit::Chance { tile: 16 }));
            let advice = ask(&network, options, "0 0/8 8").advice.unwrap();
            assert_eq!(advice.direction, Direction::Right, "{options}");
            assert!(advice.values.iter().flatten().all(|value| (0.0..=1.0).contains(value)));
        }
    }
}

#[test]
fn a_win_further_down_ends_its_line() {
    // Sliding right puts the 8s in one column, whichever tile appears.
    let network = flat(board("0 0/0 0").size(), 0.0, |design| design.goal = Some(16));
    for options in &SEARCHES[1..] {
        let value = ask(&network, options, "8 0/4 8").value(Direction::Right);
        assert_eq!(value, Some(1.0), "{options}");
    }
}

#[test]
fn a_goal_that_spawns_wins_even_if_it_fills_the_board() {
    let network = flat(board("0 0/0 0").size(), 0.0, |design| {
        design.goal = Some(16);
        design.rules = design.rules.with_spawn_table("2:0.75,16:0.25".parse().unwrap());
    });
    let value = ask(&network, "depth=2", "4 0/8 2").value(Direction::Right).unwrap();
    assert!((value - 0.25).abs() < 1e-5, "{value}");
}

#[test]
fn a_network_with_a_goal_is_not_downgraded_and_says_so() {
    let network = |downgrade| {
        flat(Size::CLASSIC, 0.5, |design| {
            (design.goal, design.downgrading.threshold) = (Some(64), downgrade)
        })
    };
    let games = |network: Arc<Network>, options: &str| {
        let player = Player::from_network(network, options).unwrap();
        let mut agent = player.agent(Rules::default()).unwrap();
        let games = (0..20).map(|game| play(&mut *agent, Env::new(Rules::default(), game), 200));
        (games.collect::<Vec<_>>(), player.notice_for(Rules::default()))
    };
    for depth in ["depth=1", "depth=2"] {
        let (plain, silence) = games(network(None), depth);
        assert_eq!(silence, None);
        let asked = format!("{depth},downgrade=16");
        for (found, notice) in [games(network(Some(16)), depth), games(network(None), &asked)] {
            assert!(found == plain, "{depth}");
            assert!(notice.unwrap().contains("goal"));
        }
    }
}

#[test]
fn a_downgraded_board_is_named_with_its_values() {
    let network =
        flat(board("0 0/0 0").size(), 100.0, |design| design.downgrading.threshold = Some(64));
    for options in ["", "depth=2"] {
        let (high, low) = ("128 128/2 0", "32 32/2 0");
        let (high, low) = (ask(&network, options, high), ask(&network, options, low));
        assert_eq!(high.advice, low.advice);
        assert_eq!(low.unit, Some(Unit::Points));
        assert_eq!(high.unit, Some(Unit::DowngradedPoints { board: low.board }));
    }
}

#[test]
fn no_tile_that_spawns_is_a_gap_to_close() {
    let network = flat(board("0 0/0 0").size(), 100.0, |design| {
        design.downgrading.threshold = Some(16);
        design.rules = design.rules.with_spawn_table("2:0.9,16:0.1".parse().unwrap());
    });
    let lowest = Unit::DowngradedPoints { board: board("32 2/0 0") };
    assert_eq!(ask(&network, "", "256 2/0 0").unit, Some(lowest));
}

#[test]
fn a_board_that_a_table_lacks_has_no_values() {
    for options in SEARCHES {
        let table = include_bytes!("../data/2x2-score-v1.exact");
        let player = Player::from_bytes(table, options).unwrap();
        let mut agent = player.agent(player.rules().unwrap()).unwrap();
        let known = Answer::new(&mut *agent, board("2 2/0 0"), 0);
        assert!(known.value(Direction::Left).is_some_and(|value| value > 4.0));
        let foreign = Answer::new(&mut *agent, board("1024 2/0 2"), 0);
        let advice = foreign.advice.unwrap();
        assert_eq!((advice.values, foreign.unit), ([None; 4], None), "{options}");
        assert!(foreign.board.legal().contains(advice.direction));
    }
}
