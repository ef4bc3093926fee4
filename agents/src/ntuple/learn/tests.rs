use super::*;
use crate::ntuple::{Design, preset};

fn network(size: &str, goal: Option<u64>) -> Network {
    let tuples = preset("lines", size.parse().unwrap()).unwrap();
    Network::new(Design { goal, ..Design::new(tuples) }).unwrap()
}

/// Every third is cut short.
fn plans(learning: UpdateRule) -> impl Iterator<Item = EpisodePlan> {
    let limit = |game| if game % 3 == 0 { game } else { 2000 };
    (0..30).map(move |game| EpisodePlan { start: None, game, learning, max_moves: limit(game) })
}

fn one_by_one(path: CodePath, network: &Network, learning: UpdateRule) -> Vec<Episode> {
    let coherence = Coherence::new(network).unwrap();
    let mut learner = learner(path, network, Some(&coherence));
    let play = |plan: EpisodePlan| learner.play(None, plan.game, learning, plan.max_moves);
    plans(learning).map(play).collect::<Result<_, _>>().unwrap()
}

/// The episodes in the order of their plans.
fn in_lanes(
    lanes: &[usize],
    path: CodePath,
    network: &Network,
    learning: UpdateRule,
) -> Result<Vec<Episode>, Diverged> {
    let coherence = Coherence::new(network).unwrap();
    let (mut plans, mut games, mut episodes) = (plans(learning), [0; 2], Vec::new());
    learner(path, network, Some(&coherence)).interleaved().play_all(&mut |lane, ended| {
        episodes.extend(ended.map(|episode| (games[lane], episode)));
        lanes.contains(&lane).then(|| plans.next())?.inspect(|plan| games[lane] = plan.game)
    })?;
    episodes.sort_by_key(|&(game, _)| game);
    Ok(episodes.into_iter().map(|(_, episode)| episode).collect())
}

#[test]
fn either_lane_alone_learns_exactly_as_a_learner_does() {
    let td = UpdateRule::td(0.1);
    let tc = UpdateRule { coherent: true, lambda: 0.5, segment: 8, downgrade: Some(128), ..td };
    for path in CodePath::available() {
        for (size, goal) in [("3x3", None), ("4x4", Some(64)), ("4x5", None)] {
            for (lane, rule) in [(0, td), (1, tc), (1, UpdateRule { epsilon: 0.1, ..td })] {
                let [one, other] = [(); 2].map(|()| network(size, goal));
                assert_eq!(in_lanes(&[lane], path, &one, rule), Ok(one_by_one(path, &other, rule)));
                assert!(one.open_weights().eq(other.open_weights()), "{size}");
            }
        }
    }
}

#[test]
fn two_lanes_keep_their_games_apart() {
    let (path, network) = (CodePath::current(), network("4x4", None));
    one_by_one(path, &network, UpdateRule::td(0.1));
    let frozen = UpdateRule::td(0.0);
    assert_eq!(in_lanes(&[0, 1], path, &network, frozen), Ok(one_by_one(path, &network, frozen)));
}

#[test]
fn divergence_ends_both_lanes() {
    let played =
        in_lanes(&[0, 1], CodePath::current(), &network("4x4", None), UpdateRule::td(50.0));
    assert_eq!(played, Err(Diverged));
}
