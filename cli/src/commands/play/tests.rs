//! Keys in, state and text out, with no terminal.

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use g2048_agents::Player;
use g2048_env::{Direction, Record, Rules, Size};

use super::state::{Action, Ending, Mode, State};
use super::summary::replay_command;
use super::terminal::Screen;
use super::{keys, layout, next_turn, view};

const STANDARD: Screen = Screen { width: 80, height: 24, colour: true };

fn game(size: &str) -> State {
    State::playing(Record::new(Rules::new(size.parse().unwrap()), 1))
}

fn press(state: &mut State, letters: &str) {
    for letter in letters.chars() {
        if let Some(action) = keys::action(KeyCode::Char(letter).into(), state.mode) {
            state.apply(action);
        }
    }
}

/// Answers the state's questions, and makes up to this many moves.
fn let_agent_play(state: &mut State, moves: usize) {
    let rules = *state.record.env().rules();
    let mut judge = Player::open("expectimax:depth=2").unwrap().judge(rules).unwrap();
    for _ in 0..moves {
        let Some(turn) = state.question() else { break };
        state.answer(&turn, judge.answer_turn(&turn));
        if state.next_move_after().is_some() {
            assert!(state.make_agents_move().is_ok());
        }
    }
}

fn shown(state: &State, screen: Screen) -> String {
    let lines = view::lines(state, "agent", screen);
    assert!(lines.len() <= screen.height);
    assert!(lines.iter().all(|line| layout::width(line) <= screen.width));
    let text = lines.iter().map(|line| line.iter().map(|span| span.content().as_str()).collect());
    text.collect::<Vec<String>>().join("\n")
}

#[test]
fn arrows_and_wasd_agree() {
    let arrows = [KeyCode::Up, KeyCode::Right, KeyCode::Down, KeyCode::Left];
    for ((arrow, letter), direction) in arrows.into_iter().zip("wDsa".chars()).zip(Direction::ALL) {
        for code in [arrow, KeyCode::Char(letter)] {
            assert_eq!(keys::action(code.into(), Mode::Playing), Some(Action::Move(direction)));
        }
    }
}

#[test]
fn control_c_interrupts_and_other_chords_do_nothing() {
    let chord = |letter| KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL);
    for mode in [Mode::Playing, Mode::Watching] {
        assert_eq!(keys::action(chord('c'), mode), Some(Action::End(Ending::Interrupted)));
        assert_eq!(keys::action(chord('d'), mode), None);
    }
}

#[test]
fn the_replay_command_holds_only_the_moves_that_stand() {
    let mut state = game("4x4");
    press(&mut state, "uw");
    assert!(replay_command(&state.record).ends_with("replay --game 1 --size 4x4 --moves ''"));
    press(&mut state, "adusq");
    assert!(replay_command(&state.record).ends_with("--moves LD"));
    assert_eq!(state.ending(), Some(Ending::Done));

    let record = Record::new(Rules::default().with_four_probability(0.5).unwrap(), 1);
    assert!(replay_command(&record).contains("--four-probability 0.5"));
}

#[test]
fn a_new_game_takes_the_next_number() {
    let mut state = game("3x4");
    press(&mut state, "asd n");
    assert_eq!((state.record.game(), state.record.env().moves(), state.autoplay), (2, 0, false));
    assert!(shown(&state, STANDARD).contains("game 2  3x4"));
}

#[test]
fn a_hint_shows_every_move_and_makes_none() {
    let mut state = game("4x4");
    assert!(state.question().is_none());
    press(&mut state, "h");
    let_agent_play(&mut state, 5);
    let text = shown(&state, STANDARD);
    assert!(Direction::ALL.iter().all(|direction| text.contains(direction.name())));
    assert!(text.contains("illegal") && text.contains("> ") && !text.contains("..."));
    assert!(text.contains("heuristic"), "{text}");
    assert_eq!(state.record.env().moves(), 0);
}

#[test]
fn advice_on_an_earlier_board_is_dropped() {
    let mut state = game("4x4");
    press(&mut state, "h");
    let turn = state.question().unwrap();
    press(&mut state, "a");
    let mut judge = Player::open("corner").unwrap().judge(Rules::default()).unwrap();
    state.answer(&turn, judge.answer_turn(&turn));
    assert!(state.advice().is_none() && state.question().is_some());
}

#[test]
fn the_speed_stops_at_both_ends() {
    let mut state = game("4x4");
    press(&mut state, &"+".repeat(20));
    assert_eq!(state.delay, Duration::ZERO);
    press(&mut state, &"-".repeat(20));
    assert_eq!(state.delay, Duration::from_secs(1));
}

#[test]
fn play_goes_on_after_a_win_and_a_loss_can_be_undone() {
    let mut state = game("4x4");
    press(&mut state, " ");
    while !state.has_won() {
        if !state.autoplay {
            press(&mut state, "n ");
        }
        let_agent_play(&mut state, 50);
    }
    press(&mut state, "u ");
    assert!(shown(&state, STANDARD).contains("2048: you win!"));
    assert!(state.question().is_some());

    while next_turn(&state.record).is_some() {
        press(&mut state, "wasd");
    }
    assert!(shown(&state, STANDARD).contains("Game over") && state.ending().is_none());
    press(&mut state, "u");
    assert!(next_turn(&state.record).is_some());
}

#[test]
fn a_watched_game_can_be_paused_and_skipped_but_not_changed() {
    let record = Record::new(Rules::default(), 1).with_max_moves(30);
    let mut state = State::watching(record, Duration::from_secs(9));
    press(&mut state, "asdn ");
    let_agent_play(&mut state, 5);
    assert_eq!((state.record.game(), state.record.env().moves()), (1, 0));
    press(&mut state, "q");
    assert_eq!(state.ending(), None);
    let_agent_play(&mut state, 100);
    assert_eq!((state.record.env().moves(), state.ending()), (30, Some(Ending::Done)));
}

#[test]
fn every_board_fits_a_standard_terminal_with_all_its_text() {
    for size in Size::all() {
        let mut state = game(&size.to_string());
        press(&mut state, "h");
        for colour in [true, false] {
            let text = shown(&state, Screen { colour, ..STANDARD });
            assert!(["score", "left", "q quit"].iter().all(|word| text.contains(word)), "{text}");
        }
    }
}

#[test]
fn nothing_spills_over_a_small_terminal() {
    for size in ["2x2", "4x4", "8x8"] {
        for (width, height) in (0..80).step_by(3).flat_map(|w| (0..24).map(move |h| (w, h))) {
            shown(&game(size), Screen { width, height, colour: true });
        }
    }
    let small = Screen { width: 24, height: 10, colour: true };
    assert!(shown(&game("4x4"), small).contains("score"));
    assert!(shown(&game("8x8"), small).contains("Too small"));
}

#[test]
fn a_watcher_looks_back_and_the_agent_goes_on_from_where_it_was() {
    let watched = |keys: &str| {
        let record = Record::new(Rules::default(), 1).with_max_moves(30);
        let mut state = State::watching(record, Duration::ZERO);
        let_agent_play(&mut state, 20);
        press(&mut state, keys);
        let shown = state.made();
        while state.next_move_after().is_some() {
            assert!(state.make_agents_move().is_ok());
        }
        let_agent_play(&mut state, 100);
        (shown, state.record.letters()[..state.made()].to_owned())
    };
    let (_, whole) = watched("");
    assert_eq!(whole.len(), 30);
    assert_eq!(watched("5"), (10, whole[..10].to_owned()));
    assert_eq!(watched("5 "), (10, whole.clone()));
    assert_eq!(watched("5q"), (20, whole));
}

#[test]
fn seeking_shows_each_board_of_a_record_and_leaves_the_record_whole() {
    let mut record = Record::new(Rules::new("8x8".parse().unwrap()), 1);
    Direction::ALL.repeat(200).into_iter().for_each(|direction| _ = record.step(direction));
    let (plies, all): (Vec<_>, _) = (record.plies().collect(), record.moves().len());
    let mut state = State::viewing(record, 300, Duration::ZERO);
    for (key, shown) in [
        (KeyCode::Left, 299),
        (KeyCode::PageDown, 399),
        (KeyCode::Home, 0),
        (KeyCode::End, all),
        (KeyCode::Up, all - 10),
        (KeyCode::Char('5'), all / 2),
    ] {
        state.apply(keys::action(key.into(), Mode::Viewing).unwrap());
        let expected = plies.get(shown).map_or(*state.record.env().board(), |ply| ply.board);
        assert_eq!((state.made(), *state.env().board()), (shown, expected));
        assert_eq!(state.recorded_move(), plies.get(shown).map(|ply| ply.direction));
    }
    assert_eq!(state.record.moves().len(), all);
}
