use g2048_agents::formats::{self, Format, Training};
use g2048_files::config::ConfigFile;

use super::*;
use crate::run::Mark;
use crate::{Amount, Method};

fn trainer(text: &str) -> NTupleTrainer {
    let mut file = ConfigFile::parse("test", text).unwrap();
    file.set("run.threads=1").unwrap();
    NTupleTrainer::new(&mut Config::read(&file).unwrap()).unwrap()
}

/// A trainer that has spent its budget, and the round in which it did.
type Trained = (NTupleTrainer, Round);

fn train(mut trainer: NTupleTrainer) -> Trained {
    let round = Round::whole(&trainer.config).unwrap();
    trainer.train(&round).unwrap();
    (trainer, round)
}

fn trained(text: &str) -> Trained {
    train(trainer(text))
}

fn trained_in_pieces(text: &str) -> Trained {
    let (mut trainer, mut done) = (trainer(text), Amount::default());
    loop {
        let budget = trainer.config.budget();
        let ends = vec![budget, Mark::Moves(done.moves + 3000)];
        let round = Round::new(trainer.config.run.seed, 2048, ends, done, Default::default());
        trainer.train(&round).unwrap();
        done = round.done();
        if budget.is_reached(&done) {
            return (trainer, round);
        }
    }
}

/// The moves played, and a checksum of every weight.
fn signature((trainer, round): &Trained) -> (u64, u32) {
    let mut file = std::io::Cursor::new(Vec::new());
    formats::write(Format::Safetensors, &trainer.network, &Training::default(), &mut file).unwrap();
    let bytes = file.into_inner();
    let header = u64::from_le_bytes(bytes[..8].try_into().unwrap()) as usize;
    (round.done().moves, crc32c::crc32c(&bytes[8 + header..]))
}

const EVERY_OPTION: &str = "
    agent = { tuples = '5x4', redundant = [[0, 1]], stages = [256, 768], discount = 0.999 }
    run.episodes = 300
    phase = [{ after_episodes = 100, alpha = 0.05, ramp = true }, { after_episodes = 150, rule = 'tc' }]
    [learning]
    rule = 'td'
    steps = 3
    initial_value = 1000
    restarts = 2
    carousel = true
    promote_after = 20
    downgrade = 1024";

/// A change that is only meant to be faster leaves these as they are.
#[test]
fn fixed_runs_have_their_signatures_on_every_path() {
    let runs = [
        ("agent.tuples = '4x5'\nrun.episodes = 300", (166_067, 0xC55E3E98)),
        (
            "agent.tuples = '5x4'\nlearning = { rule = 'td', lambda = 0 }\nrun.episodes = 300",
            (146_559, 0x107ECE88),
        ),
        ("game.size = '3x4'\nagent.tuples = 'lines'\nrun.episodes = 300", (46_567, 0x21D8B13B)),
        ("game = { size = '5x5', max_moves = 500 }\nrun.episodes = 30", (13_356, 0x3B637C96)),
        (EVERY_OPTION, (143_450, 0xF3158F6B)),
    ];
    for path in CodePath::available() {
        let run = |text: &str| signature(&train(NTupleTrainer { path, ..trainer(text) }));
        assert_eq!(
            runs.map(|(text, _)| run(text)),
            runs.map(|(_, signature)| signature),
            "{}",
            path.name()
        );
    }
}

#[test]
fn where_rounds_end_changes_nothing() {
    let in_pieces = trained_in_pieces(EVERY_OPTION);
    assert_eq!(signature(&in_pieces), signature(&trained(EVERY_OPTION)));
}

#[test]
fn stages_open_once_enough_games_enter_and_only_whole_games_are_scored() {
    let (trainer, round) = trained(EVERY_OPTION);
    assert_eq!(trainer.network.open_stages(), 3);
    assert!((100..150).contains(&round.window().games), "{}", round.window().games);
    assert!(trainer.state.entries[0].latest.iter().all(|board| board.max_tile() == 256));
    let (patient, round) =
        trained(&EVERY_OPTION.replace("promote_after = 20", "promote_after = 100000"));
    assert_eq!((patient.network.open_stages(), round.window().games), (1, 300));
}

#[test]
fn a_phase_renews_the_last_stage_once_wherever_rounds_end() {
    let renewing = EVERY_OPTION
        .replace("rule = 'tc' }", "rule = 'tc' }, { after_episodes = 250, renew = true }");
    let in_pieces = trained_in_pieces(&renewing);
    assert_eq!(in_pieces.0.state.renewals, 1);
    assert_eq!(signature(&in_pieces), signature(&trained(&renewing)));
    assert_ne!(signature(&in_pieces), signature(&trained(EVERY_OPTION)));
}

#[test]
fn a_stage_opens_as_a_copy_or_with_a_value_of_its_own() {
    let value_in_the_second_stage = |key: &str| {
        let (trainer, _) = trained(&format!(
            "agent = {{ tuples = '5x4', stages = [16] }}
            learning = {{ alpha = 0, promote_after = 1{key} }}
            run.episodes = 2"
        ));
        let board = "64 0 0 0/0 0 0 0/0 0 0 0/0 0 0 0".parse().unwrap();
        trainer.agent().advise(&g2048_agents::Turn::new(board, 0, 0).unwrap()).values[1]
    };
    assert_eq!(
        ["", ", promoted_value = 400"].map(value_in_the_second_stage),
        [Some(0.0), Some(400.0)]
    );
}

#[test]
fn steering_keeps_the_large_tiles_in_formation() {
    const CENTRE: &str = "..../.XX./.XX./....";
    let formation = g2048_agents::ntuple::Steering::new(&CENTRE.parse().unwrap(), 0.0);
    let share_kept = |steering: u32| {
        let (trainer, _) = trained(&format!(
            "agent.tuples = '5x4'
            learning = {{ alpha = 0.5, formation = '{CENTRE}', steering = {steering} }}
            run.episodes = 3000"
        ));
        let (mut agent, mut kept) = (trainer.agent(), Vec::new());
        for game in 1..=30 {
            let mut env = g2048_env::Env::new(Default::default(), game);
            while let Some(turn) = g2048_agents::Turn::new(*env.board(), game, 0) {
                kept.extend((turn.board.max_tile() >= 128).then(|| formation.is_kept(turn.board)));
                env.step(agent.choose(&turn));
            }
        }
        kept.iter().filter(|&&kept| kept).count() as f64 / kept.len() as f64
    };
    let (free, steered) = (share_kept(0), share_kept(200));
    assert!(steered > free + 0.2, "{steered} against {free}");
}

/// Trains one episode on 2x2 from `start`, at the full step size, and gives the moves' values there.
fn values_after_one_episode(
    agent: &str,
    learning: &str,
    start: &str,
    moves: u64,
) -> (Episode, [Option<f64>; 4]) {
    let text = format!(
        "game.size = '2x2'\n[agent]\ntuples = [[0, 1, 2, 3]]\n{agent}\n[learning]\nrule = 'td'\nalpha = 1\n{learning}"
    );
    let trainer = trainer(&text);
    let (board, learning) =
        (start.parse().unwrap(), trainer.schedule.at(&Amount::default()).learning);
    let episode = ntuple::learner(trainer.path, &trainer.network, None)
        .play(Some(board), 1, learning, moves)
        .unwrap();
    let player = g2048_agents::Player::from_network(trainer.network.clone(), "").unwrap();
    let turn = g2048_agents::Turn::new(board, 0, 0).unwrap();
    (episode, player.agent(trainer.network.design().rules).unwrap().advise(&turn).values)
}

#[test]
fn a_goal_pays_one_and_ends_the_episode() {
    // The 8s merge upwards, and then the 16s make the goal whatever spawns.
    let (episode, values) = values_after_one_episode("goal = 32", "", "8 16/8 4", 100);
    assert_eq!((episode.moves, episode.died, episode.last.max_tile()), (2, false, 32));
    assert_eq!(values, [Some(1.0), None, Some(0.0), None]);
}

#[test]
fn downgrading_learns_the_lower_board_while_the_real_game_is_scored() {
    // 128 is missing, so 256 256 512 is seen as 128 128 256: the gains are 256 and then 512.
    let (episode, values) = values_after_one_episode("", "downgrade = 512", "256 512/256 8", 1);
    assert_eq!((episode.score, episode.last.max_tile()), (512, 512));
    assert_eq!(values[0], Some(256.0 + 512.0));
}

#[test]
fn a_gap_below_the_configured_one_is_left_open() {
    let learned = |gap| {
        let agent = format!("downgrade_gap = {gap}");
        values_after_one_episode(&agent, "downgrade = 512", "256 512/256 8", 1).1[0]
    };
    // 128 is missing at the start, and 256 too once the 256s have merged.
    let gains = [256.0 + 512.0, 512.0 + 512.0, 512.0 + 1024.0];
    assert_eq!([128, 256, 512].map(learned), gains.map(Some));
}

#[test]
fn an_endless_game_stops_at_its_limit() {
    let (_, round) = trained(
        "game = { size = '8x8', max_moves = 700 }\nagent.discount = 0.99\nrun.episodes = 3",
    );
    assert_eq!(round.done().moves, 2100);
}

#[test]
fn the_own_copy_is_the_default_only_for_tc_without_optimism() {
    let has_copy = |keys: &str| {
        let text = format!("agent = {{ tuples = '2x4', stages = [256] }}\n[learning]\n{keys}");
        trainer(&text).config.method.learning.has_own_copy()
    };
    for keys in ["", "promoted_value = 0", "rule = 'td'\nown_copy = true"] {
        assert!(has_copy(keys), "{keys}");
    }
    for keys in ["own_copy = false", "rule = 'td'", "initial_value = 9", "promoted_value = 9"] {
        assert!(!has_copy(keys), "{keys}");
    }
}

#[test]
fn two_threads_learn_with_an_own_copy() {
    let text = "game.size = '3x3'\nagent.tuples = '2x6'\nrun.episodes = 20_000";
    let mut trainer = trainer(text);
    trainer.config.run.threads = 2;
    let has_copy = |(thread, threads)| trainer.learner(thread, threads).has_own_copy();
    assert_eq!([(0, 2), (1, 2), (1, 3)].map(has_copy), [false, true, false]);
    // A random player makes about 35 moves.
    assert!(train(trainer).1.done().moves > 20_000 * 120);
}

#[test]
fn interleaving_plays_the_same_games_and_learns_as_much() {
    let both = |keys: &str| {
        let text = "game.size = '3x3'\nagent.tuples = 'lines'\nlearning.rule = 'td'";
        [false, true].map(|interleave| {
            trained(&format!("{text}\nlearning.interleave = {interleave}\n{keys}")).1.done()
        })
    };
    // With a step that rounds to nothing, a game does not depend on the others.
    let [alone, together] =
        both("learning.alpha = 1e-45\nlearning.restarts = 2\nrun.episodes = 501");
    assert_eq!((together.episodes, together.moves), (501, alone.moves));

    // Seeds differ by up to a fifth.
    let runs = [1, 2, 3, 4, 5, 6, 7, 8].map(|seed| {
        both(&format!("learning.lambda = 0\nrun = {{ episodes = 5000, seed = {seed} }}"))
    });
    let [alone, together] = [0, 1].map(|kind| runs.iter().map(|run| run[kind].moves).sum::<u64>());
    assert!((1..alone / 10).contains(&together.abs_diff(alone)), "{together} against {alone}");
}

#[test]
fn interleaving_opens_stages_and_follows_phases() {
    let (trainer, round) = trained(&format!("{EVERY_OPTION}\ninterleave = true"));
    assert_eq!((round.done().episodes, trainer.network.open_stages()), (300, 3));
    assert!((100..150).contains(&round.window().games), "{}", round.window().games);
}

#[test]
fn interleaving_goes_with_every_ablation_but_with_no_own_copy() {
    for keys in ["learning.epsilon = 0.1", "agent.values = 'state'", "agent.death_penalty = 5"] {
        let text = "game.size = '2x3'\nrun.episodes = 50\nlearning.interleave = true";
        assert_eq!(trained(&format!("{text}\n{keys}")).1.done().episodes, 50);
    }
    let file =
        ConfigFile::parse("test", "learning = { interleave = true, own_copy = true }").unwrap();
    let fault = Config::<NTupleSettings>::read(&file).unwrap().check().err().unwrap().to_string();
    assert!(fault.contains("learning.interleave") && fault.contains("own_copy"), "{fault}");
}

#[test]
fn games_that_start_in_a_stage_open_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("starts.txt");
    std::fs::write(&file, "512 0 0/0 0 0/0 0 2").unwrap();
    let open_after = |episodes: u64| {
        let (trainer, _) = trained(&format!(
            "game.size = '3x3'
            agent = {{ tuples = 'lines', stages = [512] }}
            learning = {{ starts = '{}', starts_share = 1, promote_after = 5 }}
            run.episodes = {episodes}",
            file.display()
        ));
        trainer.network.open_stages()
    };
    assert_eq!([4, 5].map(open_after), [1, 2]);
}
