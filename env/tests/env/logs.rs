//! Games as programs log them.

use g2048_env::{Direction, Grid, Record, RecordError, Rules};
use proptest::prelude::*;
use proptest::test_runner::Config;
use serde_json::{Value, json};

use crate::{board, seeded};

/// One move of a game, as a log sees it.
struct Step {
    game: usize,
    turn: usize,
    score: u64,
    board: Grid,
    /// The move, as this log spells it.
    way: String,
    afterstate: Grid,
    next: Grid,
}

const SPELLINGS: [[&str; 4]; 9] = [
    ["up", "right", "down", "left"],
    ["UP", "RIGHT", "DOWN", "LEFT"],
    ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"],
    ["U", "R", "D", "L"],
    ["w", "d", "s", "a"],
    ["↑", "→", "↓", "←"],
    ["0", "1", "2", "3"],
    ["1", "2", "3", "0"],
    ["3", "1", "4", "2"],
];

fn steps(game: usize, record: &Record, spelling: [&str; 4]) -> Vec<Step> {
    let after = record.plies().skip(1).map(|ply| ply.board).chain([*record.env().board()]);
    let step = |(turn, (ply, next)): (usize, (g2048_env::Ply, Grid))| Step {
        game,
        turn: turn + 1,
        score: ply.score,
        board: ply.board,
        way: spelling[ply.direction.index()].to_owned(),
        afterstate: ply.board.slide(ply.direction).unwrap().afterstate,
        next,
    };
    record.plies().zip(after).enumerate().map(step).collect()
}

fn flat(board: &Grid, separator: &str) -> String {
    board.rows().concat().iter().map(u64::to_string).collect::<Vec<_>>().join(separator)
}

fn framed(board: &Grid) -> String {
    let rule = format!("+{}\n", "-----+".repeat(board.size().columns()));
    let cell = |&tile: &u64| if tile == 0 { "     |".to_owned() } else { format!("{tile:>4} |") };
    let row = |row: &Vec<u64>| format!("|{}\n{rule}", row.iter().map(cell).collect::<String>());
    format!("{rule}{}", board.rows().iter().map(row).collect::<String>())
}

fn numpy(board: &Grid) -> String {
    json!(board).to_string().replace("],[", "]\n [").replace(',', " ")
}

fn headings(steps: &[Step], stem: &str, separator: &str) -> String {
    let cells = 0..steps[0].board.size().cells();
    cells.map(|cell| format!("{stem}{cell}")).collect::<Vec<_>>().join(separator)
}

fn each(steps: &[Step], write: impl Fn(&Step) -> String) -> String {
    steps.iter().map(|step| write(step) + "\n").collect()
}

fn list(steps: &[Step], write: impl Fn(&Step) -> Value) -> Value {
    steps.iter().map(write).collect()
}

impl Step {
    fn json(&self) -> Value {
        self.way.parse::<u8>().map_or(json!(self.way), Value::from)
    }

    /// What a log has before the step, if that is a game's first.
    fn opening(&self, text: String) -> String {
        if self.turn == 1 { text } else { String::new() }
    }
}

/// Logs that end with a move, and not with the board after it.
const OPEN_ENDED: [fn(&[Step]) -> String; 17] = [
    |all| {
        each(all, |s| {
            json!({"game": s.game, "board": s.board, "move": s.json(), "score": s.score})
                .to_string()
        })
    },
    |all| {
        each(all, |s| {
            json!({"action": s.json(), "move": s.turn, "obs": s.board.rows().concat(), "q": [0, 0, 0, 0]}).to_string()
        })
    },
    |all| {
        each(all, |s| {
            format!(
                "12:00:01 \x1b[32m[INFO]\x1b[0m {}",
                json!({"grid": s.board.to_line(), "best": "up", "dir": s.json()})
            )
            .replace('"', "'")
        })
    },
    |all| {
        each(all, |s| {
            json!({"state": {"board": s.board}, "legal": ["up", "left"], "action": {"id": s.json()}, "why": "I could move left"}).to_string()
        })
    },
    |all| {
        format!(
            "{:#}",
            json!({"version": 3, "turns": list(all, |s| json!({"tiles": s.board, "key": s.json()}))})
        )
    },
    |all| {
        json!({"actions": list(all, Step::json), "states": list(all, |s| json!(s.board))})
            .to_string()
    },
    |all| {
        format!(
            "game,turn,{},action,done\n{}",
            headings(all, "c", ","),
            each(all, |s| format!("{},{},{},{},0", s.game, s.turn, flat(&s.board, ","), s.way))
        )
    },
    |all| {
        format!(
            "My run;;\n\nMove;Score;{}\n{}",
            headings(all, "", ";"),
            each(all, |s| format!("{};{};{}", s.way, s.score, flat(&s.board, ";")))
        )
    },
    |all| each(all, |s| format!("{} {} {} {}", s.turn, flat(&s.board, " "), s.way, s.score)),
    |all| {
        format!(
            "episode,board,action\n{}",
            each(all, |s| format!("{},\"{}\",{}", s.game, numpy(&s.board), s.way))
        )
    },
    |all| {
        each(all, |s| {
            format!("Score: {}\n{}\nEnter a move (w/a/s/d, q to quit): {}", s.score, s.board, s.way)
        })
    },
    |all| {
        each(all, |s| {
            format!(
                "{}3 lives left\nMoves: up, right, down, left\nKey: {}",
                framed(&s.board),
                s.way
            )
        })
    },
    |all| {
        each(all, |s| format!("=== Turn {}, action {} ===\n{}\n", s.turn, s.way, numpy(&s.board)))
    },
    |all| {
        each(all, |s| format!("step={} board={} action={} reward=4", s.turn, json!(s.board), s.way))
    },
    |all| each(all, |s| format!("({}, {})", json!(s.board), s.json())),
    |all| {
        each(all, |s| {
            let mut cells: Vec<String> = s
                .board
                .rows()
                .concat()
                .iter()
                .enumerate()
                .map(|(cell, tile)| format!(r#""cell_{cell}": {tile}"#))
                .collect();
            cells.sort();
            format!(r#"{{"action": {}, {}}}"#, s.json(), cells.join(", "))
        })
    },
    |all| {
        let rows: String =
            (0..all[0].board.size().rows()).map(|row| format!("row{row},")).collect();
        format!(
            "{rows}action\n{}",
            each(all, |s| format!("{},{}", s.board.to_line().replace('/', ","), s.way))
        )
    },
];

/// Logs with every board.
const CLOSED: [fn(&[Step]) -> String; 9] = [
    |all| {
        each(all, |s| {
            json!({"next_state": s.next, "state": s.board, "action": s.json()}).to_string()
        })
    },
    |all| {
        each(all, |s| {
            json!({"after": s.afterstate, "before": s.board, "move": s.json(), "next": s.next})
                .to_string()
        })
    },
    |all| {
        each(all, |s| {
            s.opening(format!("{}\n", json!({"board": s.board, "move": null})))
                + &json!({"board": s.next, "move": s.json()}).to_string()
        })
    },
    |all| list(all, |s| json!([s.board, s.json(), 4, s.next, false])).to_string(),
    |all| {
        let game = |game: &[Step]| {
            let moves = list(game, |s| json!({"direction": s.json(), "board": s.next}));
            json!({"final_board": game[game.len() - 1].next, "moves": moves, "start": game[0].board})
        };
        json!({"games": all.chunk_by(|one, other| one.game == other.game).map(game).collect::<Value>()}).to_string()
    },
    |all| {
        format!(
            "{}\taction\t{}\n{}",
            headings(all, "s", "\t"),
            headings(all, "next_s", "\t"),
            each(all, |s| format!("{}\t{}\t{}", flat(&s.board, "\t"), s.way, flat(&s.next, "\t")))
        )
    },
    |all| {
        each(all, |s| {
            s.opening(format!("New game\n{}\n", s.board))
                + &format!("\n> {}\n\n{}\n\nNew tile at (2, 3)\n{}", s.way, s.afterstate, s.next)
        })
    },
    |all| {
        each(all, |s| {
            s.opening(format!("{}\n", s.board.to_line()))
                + &format!("{} key {}", s.next.to_line(), s.way)
        })
    },
    |all| {
        each(all, |s| {
            s.opening(format!("{}\n", s.board))
                + &format!(
                    "----------\n\x1b[1mAction: {}\x1b[0m, score: {}\n{}",
                    s.way, s.score, s.next
                )
        })
    },
];

/// A game in which every direction comes up, so that the numbers of its moves can be told.
fn game(size: &str, number: u64, actions: &[usize]) -> Record {
    let mut record = Record::new(Rules::new(size.parse().unwrap()), number);
    for &action in [0, 1, 2, 3].repeat(3).iter().chain(actions) {
        _ = record.step(Direction::ALL[action]);
    }
    record
}

fn picked(text: &str, pick: usize) -> Result<Record, RecordError> {
    Record::read_picking(text, &Default::default(), None, Some(pick))
}

proptest! {
    #![proptest_config(Config { cases: 400, ..seeded() })]

    #[test]
    fn a_log_of_any_shape_gives_its_games_back(
        size in prop::sample::select(vec!["3x3", "4x4", "4x4", "5x5"]),
        numbers in prop::collection::vec(0..1000_u64, 1..3),
        actions in prop::collection::vec(0..4usize, 0..12),
        spelling in prop::sample::select(&SPELLINGS[..]),
        shape in 0..OPEN_ENDED.len() + CLOSED.len(),
        wrapping in prop::sample::select(vec!["@", "# My game\n\n```\n@\n```\n", "\u{feff}@\n\nGame over!"]),
        line_end in prop::sample::select(vec!["\n", "\r\n"]),
    ) {
        let games: Vec<Record> = numbers.iter().map(|&number| game(size, number, &actions)).collect();
        let all: Vec<Step> = (0..).zip(&games).flat_map(|(id, game)| steps(id, game, spelling)).collect();
        let write = OPEN_ENDED.iter().chain(&CLOSED).nth(shape).unwrap();
        let text = wrapping.replace('@', &write(&all)).replace('\n', line_end);
        if games.len() > 1 {
            prop_assert_eq!(text.parse::<Record>().err(), Some(RecordError::Several(2)), "{}", text);
        }
        for (pick, game) in (1..).zip(&games) {
            let read = picked(&text, pick).map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
            prop_assert_eq!(read.letters(), game.letters(), "{}", text);
            prop_assert!(read.plies().map(|ply| ply.board).eq(game.plies().map(|ply| ply.board)));
            match read.made_up_tile() {
                Some(number) => prop_assert!(shape < OPEN_ENDED.len() && number == game.env().moves()),
                None => prop_assert!(shape >= OPEN_ENDED.len() && read.env().board() == game.env().board()),
            }
        }
    }

    #[test]
    fn a_wrong_move_or_a_missing_board_is_never_passed_over(
        number in 0..1000_u64,
        shape in 0..OPEN_ENDED.len() + CLOSED.len(),
        place in 3..7usize,
    ) {
        let write = OPEN_ENDED.iter().chain(&CLOSED).nth(shape).unwrap();
        let mut all = steps(0, &game("4x4", number, &[]), SPELLINGS[0]);
        let Step { board, next, .. } = all[place];
        let is_wrong = |way: &Direction| {
            let after = board.slide(*way).map_or(board, |slide| slide.afterstate);
            after.ranks().iter().zip(next.ranks()).filter(|(one, other)| one != other).count() > 1
        };
        let right = std::mem::replace(&mut all[place].way, Direction::ALL.into_iter().find(is_wrong).unwrap().to_string());
        let refusal = |text: String| text.parse::<Record>().map_or_else(|error| error.to_string(), |_| text);
        let message = refusal(write(&all));
        // An afterstate says which move was made, whatever was typed before it.
        if shape != OPEN_ENDED.len() + 6 {
            prop_assert!(message.starts_with(&format!("move {} is given as", place + 1)), "{}", message);
        }
        all[place].way = right;
        all.drain(place..place + 2);
        let message = refusal(write(&all));
        prop_assert!(message.contains("cannot be: no move and new tile"), "{}", message);
    }
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/logs/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn the_samples_give_their_moves_boards_and_scores() {
    for (name, moves, end, score) in [
        ("verse-old-sized.txt", "URLULRLURLULRUDRUDU", "2 4 2/8 16 8/4 2 4", 76),
        ("stated-move-ignored.jsonl", "DRDRU", "2 2 2 4/8 32 16 8/0 4 4 64/2 0 32 8", 52),
        ("next-board-dropped.jsonl", "RRRRUDUL", "2 4 4 2/8 0 0 0/2 0 0 0/0 0 0 0", 20),
        ("record-with-text.txt", "DLDLDLDLDLDLDD", "0 0 0 0/0 0 0 0/2 0 2 0/16 4 8 2", 64),
        ("csv-extra-columns.csv", "DRDUUDURLUDL", "0 0 0 0/4 0 0 0/8 4 2 0/2 4 2 4", 28),
        ("json-game-object.json", "LRDUDDDLRDLL", "2 0 0 0/8 0 0 0/2 8 0 2/8 4 2 0", 36),
        ("transcript.txt", "DRUUURRU", "2 2 4 8/0 0 0 2/0 2 0 0/0 0 0 0", 20),
    ] {
        let record: Record = sample(name).parse().unwrap_or_else(|error| panic!("{name}: {error}"));
        let env = record.env();
        assert_eq!((&*record.letters(), *env.board(), env.score()), (moves, board(end), score));
    }
    let bot: Record = sample("bot-log-last-move.jsonl").parse().unwrap();
    assert_eq!((bot.env().moves(), bot.env().score(), bot.made_up_tile()), (35, 208, Some(35)));
    assert_eq!(bot.until(34).made_up_tile(), None);
}

#[test]
fn games_that_take_turns_are_told_apart_by_their_numbers() {
    let text = sample("several-games.jsonl");
    let lines: Vec<&str> = text.lines().collect();
    let mixed = [0, 6, 1, 7, 2, 8, 9, 3, 4, 10, 11, 5, 12].map(|line| lines[line]).join("\n");
    for text in [&text, &mixed] {
        assert_eq!(text.parse::<Record>().unwrap_err(), g2048_env::RecordError::Several(2));
        assert_eq!([1, 2].map(|pick| picked(text, pick).unwrap().letters()), ["RDUURL", "DRUDRRU"]);
        assert_eq!(picked(text, 3).unwrap_err(), RecordError::NoSuchGame { wanted: 3, games: 2 });
        let each = Record::read_each(text, &Default::default(), None).into_iter();
        assert_eq!(
            each.map(|game| game.unwrap().letters()).collect::<Vec<_>>(),
            ["RDUURL", "DRUDRRU"]
        );
    }
}

#[test]
fn a_count_or_a_stray_word_is_no_last_move() {
    let boards =
        ["2 0 0/0 0 0/0 0 2", "0 0 2/2 0 0/0 0 2", "0 2 0/0 0 0/2 0 4", "2 0 0/0 0 2/2 4 0"];
    let logs: [fn(usize, &str) -> String; 4] = [
        |turn, board| json!({"move": turn, "board": board}).to_string(),
        |turn, board| format!("{board}\nMove {turn}"),
        |turn, board| format!("{board}\n{}", if turn == 3 { "Time is up" } else { "" }),
        |_, board| format!("{board}\nYour move (u/d/l/r):"),
    ];
    for write in logs {
        let text: String =
            (0..).zip(boards).map(|(turn, board)| write(turn, board) + "\n").collect();
        assert_eq!(text.parse::<Record>().unwrap().letters(), "RDL", "{text}");
    }
}

#[test]
fn what_a_log_leaves_out_is_named() {
    let step = r#"{"board": "2 0 0/0 0 0/0 0 2", "action": 3}"#;
    for (text, cause) in [
        (r#"{"start": [[2, 0], [0, 2]], "moves": ["left", "up"]}"#, "not the board after each"),
        (
            r#"{"grid": [[2, 0], [0, 2]], "log": [{"move": "left"}, {"move": "up"}]}"#,
            "not the board",
        ),
        ("2 0 0/0 0 0/0 0 2\nMoves: left, up", "not the board after each"),
        (&format!("{step}\n{}", &step[..30]), "line 2 is never closed"),
        (
            &format!("{step}\n{}", r#"{"board": "0 0 2/2 0 0/0 0 2", "action": 1}"#),
            "no earlier move explains",
        ),
        (&format!("{step}\n{}", step.replace("0 0 2", "0 0 3")), "board 2: `3` at row 3"),
        (r#"{"cells": [[2, 4], [0, 0]]}"#, "by column"),
        ("1,0,0,0,0,0,0,0,1,right\n0,0,1,1,0,0,0,0,1,down", "`exponents=true`"),
    ] {
        let message = text.parse::<Record>().expect_err(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn numbered_columns_are_read_in_the_order_of_their_numbers() {
    let text = sample("csv-extra-columns.csv");
    let reversed = |line: &str| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n";
    let read = |text: &str| text.parse::<Record>().unwrap().to_string();
    assert_eq!(read(&text.lines().map(reversed).collect::<String>()), read(&text));
}

#[test]
fn a_title_or_a_summary_that_looks_like_a_game_does_not_hide_the_log() {
    let log = sample("stated-move-ignored.jsonl");
    for other in ["replay 12", "Run 4x4-td_3", "?game=7", r#"{"game": 1, "moves": ["left"]}"#] {
        for text in [format!("{other}\n{log}"), format!("{log}\n{other}")] {
            assert_eq!(text.parse::<Record>().expect(other).letters(), "DRDRU", "{other}");
        }
    }
}
