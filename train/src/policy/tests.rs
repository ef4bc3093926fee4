//! Every method, on small boards.

use std::fs::File;
use std::ops::ControlFlow;

use g2048_agents::Player;
use g2048_agents::ntuple::Diverged;
use g2048_env::{Direction, Grid, Rules};
use g2048_eval::{Entrant, Plan, evaluate};
use g2048_files::config::ConfigFile;
use g2048_tables::{Goal, solve};
use tempfile::TempDir;

use super::optimiser::Optimiser;
use super::ppo::{self, Sampling, Spread};
use super::rollout::{Transition, estimate_advantages, roll_out};
use super::{PolicyTrainer, distill};
use crate::dataset::{Lesson, Teacher};
use crate::{Config, Method, Round};

const SMALL: &str = "game.size = '2x3'
    agent = { kind = 'policy', ranks = 8, layers = [32], value_scale = 100 }
    learning = { games = 64, batch = 64, alpha = 0.005 }
    run = { moves = 40_000, threads = 1 }";

fn trainer(settings: &[&str]) -> PolicyTrainer {
    let mut file = ConfigFile::parse("test", SMALL).unwrap();
    settings.iter().for_each(|setting| file.set(setting).unwrap());
    PolicyTrainer::new(&mut Config::read(&file).unwrap()).unwrap()
}

fn rules() -> Rules {
    Rules::new("2x3".parse().unwrap())
}

/// A trainer whose teacher plays perfectly, and scores 480 on average.
fn student(settings: &[&str]) -> PolicyTrainer {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("2x3.exact");
    let table = solve(rules(), Goal::Score, &mut |_| ControlFlow::Continue(())).unwrap();
    table.write(File::create(&path).unwrap()).unwrap();
    let teacher = format!("distill.teacher={}", path.display());
    trainer(&[&[&teacher, "distill.temperature=10"], settings].concat())
}

fn train(trainer: &mut PolicyTrainer) -> Round {
    let round = Round::whole(&trainer.config).unwrap();
    trainer.train(&round).unwrap();
    round
}

fn mean_score(trainer: &PolicyTrainer, options: &str) -> f64 {
    let player = Player::from_policy(trainer.optimiser.network.weights(), options).unwrap();
    let plan = Plan::new(rules(), "1-300".parse().unwrap());
    let entrant = Entrant::player(player, rules()).unwrap();
    evaluate(&plan, &[entrant], &()).unwrap().agents[0].score.mean
}

#[test]
fn distillation_teaches_every_shape() {
    for shape in ["agent.head=afterstates", "agent.head=moves", "agent.convolutions=[16]"] {
        let mut trainer = student(&[shape]);
        let before = mean_score(&trainer, "");
        train(&mut trainer);
        let after = mean_score(&trainer, "");
        assert!(before < 150.0 && after > 350.0, "{shape}: from {before} to {after}");
    }
}

#[test]
fn distillation_teaches_the_value_head_to_guide_search() {
    let mut trainer = student(&[]);
    let before = mean_score(&trainer, "depth=2");
    train(&mut trainer);
    let after = mean_score(&trainer, "depth=2");
    assert!(before < 250.0 && after > 330.0, "from {before} to {after}");
}

#[test]
fn a_teacher_without_values_is_copied_by_its_moves() {
    let mut trainer = trainer(&["distill.teacher=expectimax:depth=2"]);
    let before = mean_score(&trainer, "");
    train(&mut trainer);
    let after = mean_score(&trainer, "");
    assert!(after > 2.0 * before, "from {before} to {after}");
    let losses = trainer.take_scalars();
    assert_eq!(losses.iter().map(|loss| loss.0).collect::<Vec<_>>(), ["loss/policy"]);
}

#[test]
fn ppo_learns_from_scratch() {
    let mut trainer = trainer(&["learning.method=ppo", "run.moves=80000"]);
    let before = mean_score(&trainer, "");
    train(&mut trainer);
    let after = mean_score(&trainer, "");
    assert!(before < 150.0 && after > 250.0, "from {before} to {after}");
}

#[test]
fn td_learns_from_scratch_with_either_head() {
    for head in ["agent.head=afterstates", "agent.head=moves"] {
        let mut trainer = trainer(&["learning.method=td", "run.moves=120000", head]);
        let before = mean_score(&trainer, "");
        train(&mut trainer);
        let after = mean_score(&trainer, "");
        assert!(before < 200.0 && after > 280.0, "{head}: from {before} to {after}");
    }
}

#[test]
fn thinning_spares_the_teacher_and_still_teaches() {
    let updates = |setting: &str| {
        let mut trainer = student(&["learning.batch=16", "distill.regret=1", setting]);
        train(&mut trainer);
        assert!(mean_score(&trainer, "") > 330.0, "{setting}");
        trainer.optimiser.updates
    };
    let (all, some) = (updates("distill.thinning=0"), updates("distill.thinning=0.6"));
    assert!(all == 2500 && 4 * some < 3 * all, "{all}, {some}");
    let chance = |board| distill::lesson_chance(&board, 0.5);
    assert_eq!([chance(dead()), chance(one_move())], [1.0, 0.125]);
}

#[test]
fn every_method_learns_on_downgraded_boards_only() {
    for method in ["learning.method=ppo", "learning.method=td", "distill.teacher=corner"] {
        // Whether the first layer's weights for a 256 have moved.
        let has_learned_256 = |threshold: &str| {
            let settings = [method, threshold, "game.size=3x3", "agent.ranks=10"];
            let mut trainer = trainer(&[&settings[..], &["run.moves=640"]].concat());
            let mut games = trainer.games.envs.snapshot();
            games
                .slots
                .iter_mut()
                .for_each(|slot| slot.board = "256 0 0/0 0 0/0 0 2".parse().unwrap());
            trainer.games.envs.restore(&games).unwrap();
            let rows = |trainer: &PolicyTrainer| {
                let weight = trainer.optimiser.network.weights().tensors.remove(0);
                weight.chunks(32).skip(8).step_by(20).flatten().copied().collect::<Vec<f32>>()
            };
            let before = rows(&trainer);
            train(&mut trainer);
            rows(&trainer) != before
        };
        assert!(has_learned_256("agent.downgrade=0") && !has_learned_256("agent.downgrade=64"));
    }
}

#[test]
fn the_student_plays_only_its_share_of_the_games() {
    let episodes = |share: &str| {
        let mut trainer = student(&["learning.alpha=0", "run.moves=12800", share]);
        let round = train(&mut trainer);
        (round.done().episodes, round.window().games)
    };
    let (taught, own) = (episodes("distill.student_share=0"), episodes("distill.student_share=1"));
    // An untrained student dies much sooner than its teacher.
    assert!(own.0 > 2 * taught.0, "{own:?}, {taught:?}");
    assert_eq!((taught.1, own.1), (0, own.0));
}

fn dead() -> Grid {
    "2 4 2/4 2 4".parse().unwrap()
}

/// Only down is legal.
fn one_move() -> Grid {
    "2 4 8/0 0 0".parse().unwrap()
}

fn transition(value: f32, reward: f32, last_value: Option<f32>) -> Transition {
    let (board, direction) = (one_move(), Direction::Down);
    Transition { board, direction, log_probability: 0.0, value, reward, last_value, advantage: 0.0 }
}

#[test]
fn advantages_match_a_worked_example() {
    // Two slots, three steps. Slot 0 is cut short in step 1, and slot 1 dies in step 1.
    let mut rollout = [
        [transition(10.0, 4.0, None), transition(6.0, 2.0, None)],
        [transition(20.0, 8.0, Some(40.0)), transition(4.0, 0.0, Some(0.0))],
        [transition(2.0, 0.0, None), transition(3.0, 4.0, None)],
    ]
    .concat();
    estimate_advantages(&mut rollout, vec![16.0, 8.0], 0.5, 0.25);
    // Step 2: 0 + 16/2 - 2 = 6, and 4 + 8/2 - 3 = 5.
    // Step 1 takes nothing from step 2: 8 + 40/2 - 20 = 8, and 0 + 0 - 4 = -4.
    // Step 0: (4 + 20/2 - 10) + 8/8 = 5, and (2 + 4/2 - 6) - 4/8 = -2.5.
    let advantages: Vec<f32> = rollout.iter().map(|each| each.advantage).collect();
    assert_eq!(advantages, [5.0, -2.5, 8.0, -4.0, 6.0, 5.0]);
}

#[test]
fn a_rollout_values_a_game_that_is_cut_short_and_not_a_dead_one() {
    let last_values = |limit: &str| {
        let PolicyTrainer { config, mut games, mut optimiser, .. } =
            trainer(&["learning.method=ppo", "agent.head=moves", limit]);
        // Every move is worth about 10 units, which is 1,000 points.
        let bias = optimiser.network.parameters.pop().unwrap();
        optimiser.network.parameters.push(bias + 10.0);
        let (round, mut sampling) = (Round::whole(&config).unwrap(), Sampling(games.random(0)));
        let rollout = roll_out(&mut sampling, (30, 0.8), &mut games, &optimiser, &round);
        assert!(rollout.iter().all(|each| each.board.legal().contains(each.direction)));
        rollout.iter().filter_map(|each| each.last_value).collect::<Vec<f32>>()
    };
    let (cut, died) = (last_values("game.max_moves=3"), last_values("game.max_moves=1000"));
    assert!(cut.len() == 640 && cut.iter().all(|value| (950.0..1050.0).contains(value)), "{cut:?}");
    assert!(!died.is_empty() && died.iter().all(|&value| value == 0.0), "{died:?}");
}

fn learn_lessons(optimiser: &mut Optimiser, teacher: &Teacher, lessons: &[Lesson]) {
    let question = |lesson: &Lesson| lesson.board.into();
    let stepped = optimiser.step(lessons, 0.01, question, |design, outputs, shard| {
        distill::loss(teacher, design, outputs, shard, [1.0; 2])
    });
    stepped.unwrap();
}

fn learn_rollout(optimiser: &mut Optimiser, rollout: &[Transition]) -> Result<Vec<()>, Diverged> {
    let (spread, settings) = (Spread::of(rollout), Default::default());
    let question = |each: &Transition| each.board.into();
    optimiser.step(rollout, 0.01, question, |design, outputs, shard| {
        (ppo::loss(design, outputs, shard, spread, &settings, 1.0), ())
    })
}

/// The losses on one lesson, whose teacher plays left, with the values of left and right.
fn losses_on(values: [Option<f64>; 2]) -> std::collections::BTreeMap<&'static str, f64> {
    let PolicyTrainer { mut optimiser, teacher, .. } = student(&[]);
    let lesson = Lesson {
        board: "2 2 8/4 16 32".parse().unwrap(),
        direction: Direction::Left,
        targets: [0.0, 0.0, 0.0, 1.0],
        values: [None, values[1], None, values[0]],
    };
    learn_lessons(&mut optimiser, &teacher.unwrap(), &[lesson]);
    optimiser.take_losses().into_iter().collect()
}

#[test]
fn a_lesson_from_an_endgame_table_teaches_no_points() {
    assert_eq!(losses_on([None; 2])["loss/value"], 0.0);
    assert!(losses_on([Some(0.0); 2])["loss/value"] > 1.0);
}

#[test]
fn regret_grows_with_the_root_of_the_points_lost() {
    let regret = |lost: f64| losses_on([Some(500.0), Some(500.0 - lost)])["loss/regret"];
    // An untrained network plays each of the two moves about half of the time.
    assert!((regret(10.0) - 2f64.ln()).abs() < 0.05, "{}", regret(10.0));
    assert!((regret(90.0) / regret(10.0) - 3.0).abs() < 1e-4 && regret(0.0) == 0.0);
}

#[test]
fn dead_and_one_move_boards_keep_losses_and_weights_finite() {
    for head in ["agent.head=afterstates", "agent.head=moves"] {
        for boards in [vec![dead()], vec![one_move()], vec![dead(), one_move(), dead()]] {
            let PolicyTrainer { mut optimiser, teacher, .. } = student(&[head]);
            let teacher = teacher.unwrap();
            let lesson = |&board: &Grid| Lesson {
                board,
                direction: Direction::Down,
                targets: board.legal().mask().map(f32::from),
                values: board.legal().mask().map(|legal| legal.then_some(50.0)),
            };
            let lessons: Vec<Lesson> = boards.iter().map(lesson).collect();
            learn_lessons(&mut optimiser, &teacher, &lessons);

            let played = |&board: &Grid| Transition { board, ..transition(1.0, 0.0, Some(0.0)) };
            let rollout: Vec<Transition> = boards.iter().map(played).collect();
            learn_rollout(&mut optimiser, &rollout).unwrap();

            let losses = optimiser.take_losses();
            assert!(
                losses.len() == 6 && losses.iter().all(|loss| loss.1.abs() < 100.0),
                "{losses:?}"
            );
            let weights = optimiser.network.weights().tensors.concat();
            assert!(weights.iter().all(|weight| weight.is_finite()));
        }
    }
}

#[test]
fn a_gradient_that_is_not_finite_stops_the_run_before_it_changes_a_weight() {
    let PolicyTrainer { mut optimiser, .. } = trainer(&["learning.method=ppo"]);
    let before = optimiser.network.weights();
    let rollout = [transition(f32::INFINITY, 0.0, None)];
    let stepped = learn_rollout(&mut optimiser, &rollout);
    assert!(stepped.is_err() && optimiser.network.weights() == before);
}

#[test]
fn the_weights_depend_on_the_seed_and_not_on_the_threads() {
    for method in
        ["learning.method=ppo", "learning.method=td", "distill={teacher='random',thinning=0.2}"]
    {
        let weights = |setting: &str| {
            let sharded = ["learning.games=400", "learning.batch=400", "run.moves=12000"];
            let mut trainer = trainer(&[&[method, setting], &sharded[..]].concat());
            train(&mut trainer);
            trainer.optimiser.network.weights()
        };
        let alone = weights("run.threads=1");
        assert!(alone == weights("run.threads=3") && alone != weights("run.seed=2"), "{method}");
    }
}
