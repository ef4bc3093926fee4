//! The play loop, against a game whose true state is known.

use std::cell::Cell;
use std::time::Duration;

use g2048_agents::{Player, Turn};
use g2048_bot::{Bot, Ending, GameRecord, Options, PlayError, ReadError};
use g2048_env::{Env, Rules};

use crate::simulation::Simulation;

const STRONG: &str = "builtin:depth=1";

fn rules(size: &str) -> Rules {
    Rules::new(size.parse().unwrap())
}

/// The first 3x3 game that the strong agent wins, and can go on in.
fn winnable() -> Simulation {
    let mut agent = Player::open(STRONG).unwrap().agent(rules("3x3")).unwrap();
    let wins = |&game: &u64| {
        let mut env = Env::new(rules("3x3"), game);
        while let Some(turn) = Turn::new(*env.board(), game, env.moves()) {
            if turn.board.max_tile() == 512 {
                return true;
            }
            env.step(agent.choose(&turn));
        }
        false
    };
    Simulation::new(rules("3x3"), (1..100).find(wins).unwrap())
}

fn play(
    screen: &mut Simulation,
    agent: &str,
    change: impl FnOnce(&mut Options),
) -> (Result<(), PlayError>, Vec<GameRecord>) {
    let mut options = Options::default();
    change(&mut options);
    let mut bot = Bot::new(screen, options, &|| false);
    (bot.play(&Player::open(agent).unwrap(), |_, _, _| {}), bot.games().to_vec())
}

/// Plays without error, and checks every game's count of points and moves against the game's own.
#[track_caller]
fn play_well(
    screen: &mut Simulation,
    agent: &str,
    change: impl FnOnce(&mut Options),
) -> Vec<GameRecord> {
    let (played, games) = play(screen, agent, change);
    played.unwrap();
    let counted: Vec<_> =
        games.iter().map(|game| (game.score, game.moves, game.mismatches)).collect();
    let envs = screen.finished.iter().chain([&screen.env]);
    assert_eq!(counted, envs.map(|env| (env.score(), env.moves(), 0)).collect::<Vec<_>>());
    games
}

#[test]
fn it_plays_through_a_win_whether_the_overlay_is_late_or_prompt() {
    for (delay, ignored_keys) in [(1200, 1), (0, 0)] {
        let mut screen = winnable();
        screen.overlay_delay = Duration::from_millis(delay);
        let games = play_well(&mut screen, STRONG, |_| {});
        assert!(games[0].is_won() && games[0].ending == Ending::Over);
        assert!(screen.env.legal().is_empty());
        assert_eq!(screen.keys, games[0].moves + ignored_keys);
    }
}

#[test]
fn it_stops_at_a_win_and_starts_the_next_game_from_there() {
    for delay in [1200, 0] {
        let mut screen = winnable();
        screen.overlay_delay = Duration::from_millis(delay);
        let games = play_well(&mut screen, STRONG, |options| {
            (options.stop_on_win, options.games) = (true, 2);
        });
        assert_eq!((games.len(), games[0].ending), (2, Ending::Won));
        assert!(!screen.finished[0].legal().is_empty());
    }
}

#[test]
fn any_agent_plays_several_games_on_any_size() {
    for (game, (agent, size)) in
        (1..).zip([("minimax:depth=1", "3x3"), ("random", "3x4"), ("corner", "4x4")])
    {
        let games =
            play_well(&mut Simulation::new(rules(size), game), agent, |options| options.games = 2);
        assert_eq!(games.iter().map(|game| game.ending).collect::<Vec<_>>(), [Ending::Over; 2]);
    }
}

#[test]
fn a_limit_ends_the_run() {
    let games = play_well(&mut Simulation::new(rules("8x8"), 1), "corner", |options| {
        (options.max_moves, options.games) = (7, 3);
    });
    assert_eq!((games.len(), games[0].moves, games[0].ending), (1, 7, Ending::Limit));
    let games = play_well(&mut winnable(), STRONG, |options| options.stop_at = Some(32));
    assert_eq!((games[0].board.max_tile(), games[0].ending), (32, Ending::Limit));
}

#[test]
fn it_learns_tiles_that_show_no_number() {
    let mut screen = winnable();
    screen.lettered_from = 4;
    let games = play_well(&mut screen, STRONG, |options| options.stop_at = Some(256));
    assert_eq!((games[0].board, games[0].board.max_tile()), (*screen.env.board(), 256));
}

#[test]
fn a_board_that_was_not_predicted_is_counted_and_too_many_stop_it() {
    let mut screen = Simulation::new(rules("4x4"), 1);
    screen.meddling = vec![5, 9];
    let (played, games) = play(&mut screen, "corner", |options| options.max_moves = 20);
    assert!(played.is_ok());
    assert_eq!((games[0].mismatches, games[0].board), (2, *screen.env.board()));

    screen.meddling = (0..100).collect();
    assert!(matches!(play(&mut screen, "corner", |_| {}).0, Err(PlayError::Unpredictable)));
}

#[test]
fn keys_or_clicks_without_effect_stop_it() {
    let mut screen = Simulation::new(rules("3x3"), 1);
    screen.is_deaf = true;
    let (played, games) = play(&mut screen, "corner", |_| {});
    assert!(matches!(played, Err(PlayError::KeysIgnored)));
    assert_eq!((screen.keys, games[0].moves, games[0].ending), (3, 0, Ending::Unfinished));

    (screen.is_deaf, screen.ignores_clicks) = (false, true);
    let (played, games) = play(&mut screen, "corner", |options| options.games = 2);
    assert!(matches!(played, Err(PlayError::ClicksIgnored)), "{played:?}");
    assert_eq!((games.len(), games[0].ending), (1, Ending::Over));

    // A lost game that it comes upon makes way for a new one.
    screen.ignores_clicks = false;
    let (played, games) = play(&mut screen, "corner", |_| {});
    assert!(played.is_ok());
    assert_eq!((screen.finished.len(), games[0].score), (1, screen.env.score()));
}

#[test]
fn no_key_is_sent_while_no_board_is_seen() {
    for (moment, delay) in (0..1500).step_by(130).zip([0, 400].into_iter().cycle()) {
        let mut screen = Simulation::new(rules("4x4"), moment);
        screen.hidden_from = Duration::from_millis(moment);
        let (played, games) = play(&mut screen, "corner", |options| {
            options.delay = Duration::from_millis(delay);
        });
        match played {
            Err(PlayError::NoGame(ReadError::NoBoard)) => assert!(games.is_empty()),
            Err(PlayError::Lost(ReadError::NoBoard)) => assert_eq!(games.len(), 1),
            other => panic!("hidden at {moment} ms: {other:?}"),
        }
        assert_eq!(screen.keys_while_hidden, 0, "hidden at {moment} ms");
    }
}

#[test]
fn it_stops_on_request_and_keeps_its_record() {
    let (mut screen, moves) = (Simulation::new(rules("4x4"), 1), Cell::new(0));
    let is_cancelled = || moves.get() == 5;
    let mut bot = Bot::new(&mut screen, Options::default(), &is_cancelled);
    let played = bot.play(&Player::open("corner").unwrap(), |_, _, game| moves.set(game.moves));
    assert!(matches!(played, Err(PlayError::Cancelled)) && bot.frame().is_some());
    assert_eq!(bot.games()[0].moves, 5);
    assert_eq!(screen.keys, 5);
}
