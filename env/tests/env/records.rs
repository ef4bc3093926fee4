//! Records in every form, written here from games that are known.

use base64::Engine;
use g2048_env::{Direction, Grid, NewTile, Record, RecordError, Rules};
use proptest::prelude::*;
use proptest::test_runner::Config;

use crate::{board, seeded};

fn played(size: &str, game: u64, actions: &[usize]) -> Record {
    let mut record = Record::new(Rules::new(size.parse().unwrap()), game);
    actions.iter().for_each(|&action| _ = record.step(Direction::ALL[action]));
    record
}

fn sample(size: &str) -> Record {
    played(size, 5, &[3, 2, 1, 2].repeat(6))
}

fn boards(record: &Record) -> Vec<Grid> {
    record.plies().map(|ply| ply.board).chain([*record.env().board()]).collect()
}

/// The opening tiles, and then each move with its new tile.
fn events(record: &Record) -> Vec<(Direction, NewTile)> {
    let rows = boards(record)[0].rows().into_iter().enumerate();
    let tiles = rows.flat_map(|(row, tiles)| {
        tiles.into_iter().enumerate().map(move |(column, tile)| NewTile { row, column, tile })
    });
    let opening = tiles.filter(|new| new.tile > 0).map(|new| (Direction::Up, new));
    opening.chain(record.plies().map(|ply| (ply.direction, ply.new_tile))).collect()
}

fn verse(record: &Record) -> String {
    let digits: Vec<char> =
        ('0'..='9').chain('a'..='z').chain('A'..='Z').chain('À'..='ÿ').chain(['¤', '¾']).collect();
    let written = |(time, (way, new)): (usize, (Direction, NewTile))| {
        let place = new.column << 4 | new.row << 7;
        let code = [0, 3, 1, 2][way.index()]
            | usize::from(new.tile == 4) << 2
            | place
            | (2047 - time) << 10;
        [14, 7, 0].map(|shift| digits[code >> shift & 127])
    };
    let body: String = events(record).into_iter().enumerate().flat_map(written).collect();
    format!("{}-1_{body}", record.env().rules().size())
}

fn old_verse(header: &str, record: &Record) -> String {
    let digits: Vec<char> =
        (' '..='~').chain("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá".chars()).collect();
    let written = |(way, new): (Direction, NewTile)| {
        digits[new.row | new.column << 2 | usize::from(new.tile == 4) << 4 | way.index() << 5]
    };
    header.chars().chain(events(record).into_iter().map(written)).collect()
}

/// With `tail` after its moves.
fn next(record: &Record, tail: &[u8]) -> String {
    let size = record.env().rules().size();
    let is_wide = size.cells() > 16;
    let mut bytes = b"RPL1".to_vec();
    bytes.extend([(size.columns() | size.rows() << 4) as u8, 1 | u8::from(is_wide) << 3, 2]);
    bytes.extend([0xff; 5].into_iter().chain([0x31]));
    for (number, (way, new)) in events(record).into_iter().enumerate() {
        let (cell, four) = ((new.row * size.columns() + new.column) as u8, u8::from(new.tile == 4));
        match (number < 2, is_wide) {
            (true, false) => bytes.push(cell | four << 4),
            (true, true) => bytes.push(cell << 1 | four),
            (false, false) => bytes.extend([way.index() as u8 | cell << 2 | four << 6, 0x90, 1]),
            (false, true) => bytes.extend([0x85, way.index() as u8, cell, four, 7]),
        }
    }
    bytes.extend(tail);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    format!("REPLAY_v1RPL_B64_{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

fn refusal(text: &str) -> String {
    text.parse::<Record>().unwrap_err().to_string()
}

proptest! {
    #![proptest_config(Config { cases: 200, ..seeded() })]

    #[test]
    fn every_form_gives_the_same_game(
        size in prop::sample::select(vec!["2x2", "2x4", "3x3", "4x3", "4x4", "5x5", "8x8"]),
        game: u64,
        actions in prop::collection::vec(0..4usize, 8..60),
        wrapping in prop::sample::select(vec!["\u{feff}@\r\n", "My best game:\n@\n\nSee you", "# 2048\n```text\n@\n```"]),
    ) {
        let record = played(size, game, &actions);
        let link = format!("https://example.org/play/?size={size}&game={game}#moves={}", record.letters());
        let mut forms = vec![record.json().to_string(), link, verse(&record), next(&record, &[0x84])];
        forms.push(format!("To repeat:\ng2048 replay --game {game} --size {size} --moves '{}'\n\n2 0", record.letters()));
        let words: Vec<&str> = record.moves().iter().map(|way| way.name()).collect();
        forms.push(serde_json::json!({"size": size, "game": game, "moves": words}).to_string());
        forms.extend((size < "5").then(|| old_verse(&format!("replay_{size}"), &record)));
        if size == "4x4" {
            forms.extend(["replay", "replay_", "replay:"].map(|header| old_verse(header, &record)));
        }
        for text in forms {
            let two = format!("{text}\n\n{text}");
            prop_assert_eq!(two.parse::<Record>().err(), Some(RecordError::Several(2)), "{}", two);
            prop_assert_eq!(Record::read_picking(&two, &Default::default(), None, Some(2))?.letters(), record.letters());
            let read: Record = wrapping.replace('@', &text).parse()?;
            prop_assert_eq!(read.to_string(), read.json().to_string());
            let saved: Record = format!("{:#}", read.json()).parse()?;
            for other in [read, saved] {
                prop_assert_eq!((other.moves(), boards(&other)), (record.moves(), boards(&record)));
                prop_assert_eq!(other.env().score(), record.env().score());
            }
        }
    }

    #[test]
    fn a_list_of_boards_is_read_however_it_is_cut(
        size in prop::sample::select(vec!["2x2", "3x3", "3x4", "4x4", "6x6"]),
        game: u64,
        actions in prop::collection::vec(0..4usize, 8..20),
    ) {
        let boards_played = boards(&played(size, game, &actions));
        let joined = |write: &dyn Fn(&Grid) -> String, gap: &str| {
            boards_played.iter().map(write).collect::<Vec<_>>().join(gap)
        };
        for text in [
            joined(&Grid::to_line, "\n"),
            joined(&Grid::to_string, "\r\n\r\n"),
            joined(&Grid::to_string, "\n"),
            joined(&|board| format!("Score: 12\n{board}"), "\n"),
            joined(&|board| format!("game=3 board: {}", board.to_line()), "\n"),
            joined(&|board| format!("{0}\n{0}", board.to_line()), "\n"),
            joined(&|board| serde_json::json!({"board": board, "moves": 3}).to_string(), "\n"),
            format!("My game\n\n{}", joined(&Grid::to_string, "\n\n")),
            format!("{:#}", serde_json::json!(boards_played)),
        ] {
            prop_assert_eq!(&boards(&text.parse()?), &boards_played, "{}", text);
        }
    }

    #[test]
    fn a_damaged_record_is_refused_or_legal(form in 0..4usize, at: prop::sample::Index, letter: char) {
        let record = sample("4x4");
        let given: Record = verse(&record).parse()?;
        let forms = [verse(&record), old_verse("replay_", &record), next(&record, &[]), given.json().to_string()];
        let mut letters: Vec<char> = forms[form].chars().collect();
        *at.get_mut(&mut letters) = letter;
        if let Ok(read) = String::from_iter(letters).parse::<Record>() {
            prop_assert!(read.plies().all(|ply| ply.board.legal().contains(ply.direction)));
        }
    }

    #[test]
    fn given_and_drawn_tiles_mix_under_undo(actions in prop::collection::vec(0..9usize, 0..60)) {
        let mut record = sample("3x3").until(4);
        let mut seen = boards(&record);
        for action in actions {
            let (way, before) = (Direction::ALL[action % 4], record.moves().len());
            match action {
                0..4 => _ = record.step(way),
                4..8 => _ = record.step_with(way, NewTile { row: 1, column: action % 3, tile: 4 }),
                _ => _ = record.undo(),
            }
            seen.truncate(record.moves().len() + 1);
            seen.extend((record.moves().len() > before).then(|| *record.env().board()));
        }
        prop_assert_eq!(&boards(&record.json().to_string().parse()?), &seen);
        prop_assert_eq!(*record.until(2).env().board(), seen[2.min(seen.len() - 1)]);
    }
}

#[test]
fn the_first_version_of_the_format_opens() {
    let record: Record = include_str!("../data/record-v1.json").parse().unwrap();
    assert_eq!((record.letters().as_str(), record.game()), ("LRUL", 7));
    assert!(record.has_given_tiles() && record.start() == Some(&board("2 2 0/0 8 0/0 0 4")));
}

#[test]
fn the_first_move_that_cannot_be_is_named() {
    for (text, cause) in [
        ("4x4-1_00000g000", "move 1, up, is illegal"),
        ("4x4-1_00000g002", "move 1, left, leaves no empty cell at row 1, column 1"),
        ("4x4-1_00000g01a", "move 1 brings a 8"),
        ("4x4-1_00000g01", "cut short in move 1"),
        ("4x4-1_000000", "two cells"),
        ("4x4-1_00000g0?0", "character 8"),
        ("9x4-1_00000g", "9x4"),
        ("2 0/0 2\n0 2/2 2\n8 8/8 8", "move 2 cannot be"),
        ("2 0 0/0 2 0/0 0 0\n\n2 0 0/2 0 0/2 0 0\n\n2 0 0/3 0 0/2 0 0", "board 3: `3` at row 2"),
        ("1 0 0/0 1 0/0 0 0\n1 0 0/1 0 0/1 0 0", "`exponents=true`"),
        (
            "2 0 0\n0 2 0\n0 0 0\n8 0 0\n0 0 0\n0 0 0",
            "move 1 cannot be: no move and new tile lead from 2 0 0/0 2 0/0 0 0 to",
        ),
        ("?game=1#moves=LDX", "move 3 is `X`"),
        ("?game=1#moves=L&tiles=11", "three digits each"),
        (r#"{"game": 1, "moves": "D", "board": [[2, 0], [0, 2]]}"#, "not to its `board`"),
        (
            r#"{"game": 1, "moves": "L", "tiles": [[4, 4, 2], [1, 1, 2]]}"#,
            "more new tiles than moves",
        ),
        (r#"{"version": 2, "plies": []}"#, "newer g2048"),
        (r#"{"version": 1, "game": "1", "moves": "LD"#, "EOF"),
        ("Dear diary", "no list of boards"),
        (" \n", "empty"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
    assert!(refusal(&"2".repeat(Record::MAX_BYTES + 1)).contains("64 MiB"));
}

#[test]
fn the_further_records_of_2048next_are_followed() {
    let record = sample("4x4");
    let moves = |tail: &[u8]| next(&record, tail).parse::<Record>().unwrap().moves().len();
    assert_eq!(moves(b"\x80\x05\x81\x02\x05\x83\x02\x04pow2\x84"), record.moves().len() - 3);
    for (tail, cause) in [
        (&b"\x83\x02\x09fibonacci"[..], "powers of two"),
        (b"\x81\x7f\x00", "more moves than were made"),
        (b"\x85\x04\x00\x00\x00", "diagonal"),
        (b"\x82\0\0\0\0\0\0\0\0\0\0", "changed after move"),
        (b"\x83\x01\x7f", "ends inside"),
        (b"\x83\x01\x0cobstacle_4x4", "other rules"),
        (b"\x83\x01\x10spawn_custom_4x4", "chance of a 4"),
    ] {
        assert!(refusal(&next(&record, tail)).contains(cause), "{cause}");
    }
    let whole = next(&record, &[]);
    assert!(refusal(&whole[..whole.len() - 8]).contains("damaged or cut short"));

    let set_up: Record = next(&record.until(0), b"\x82\x2b\0\0\0\0\0\0\0\0\0").parse().unwrap();
    assert_eq!(set_up.env().board().rows()[0], [2048, 2, 0, 0]);
}

#[test]
fn a_mode_of_2048next_names_the_spawns_and_an_extension_a_large_tile() {
    let record = sample("4x4");
    for (mode, fours) in [("spawn50_3x3", 0.5), ("spawn95_4x4", 0.05), ("classic_4x4", 0.1)] {
        let read: Record =
            next(&record, &[b"\x83\x01\x0b", mode.as_bytes()].concat()).parse().unwrap();
        assert_eq!(
            (read.env().rules().four_probability(), boards(&read)),
            (fours, boards(&record))
        );
    }
    let custom = next(&record, b"\x83\x01\x10spawn_custom_4x4");
    let given = Record::read(&custom, &Default::default(), "2:0.7,4:0.3".parse().ok()).unwrap();
    assert_eq!(given.env().rules().four_probability(), 0.3);

    // Left, with a tile in the last cell; and then up, with a 2 there.
    let read: Record =
        next(&record.until(0), b"\x83\x08\x02\x80\x01\x3f\x00\x3c\x00").parse().unwrap();
    for read in [read.to_string().parse().unwrap(), read] {
        assert_eq!(read.plies().map(|ply| ply.new_tile.tile).collect::<Vec<_>>(), [128, 2]);
    }
}

#[test]
fn moves_are_letters_words_or_arrows_in_any_sentence() {
    for text in [
        "?game=500#moves=DLDLDL",
        "?game=500#moves=DLDLDL.\nThanks",
        "見て https://example.org/?game=500#moves=DLDLDL。どう？",
        "See [my game](https://example.org/?game=500#moves=DLDLDL), it is short.",
        "It is at https://example.org/?game=500#moves=DLD\nLDL.\nThank you",
        "Run `g2048 replay --game 500 --moves 'down left Down LEFT, d l'` to see it",
        "g2048 replay --game 500 --moves DLD\nLDL",
        r#"{"game": 500, "moves": "\u2193←↓ ← ⬇️⬅️"}"#,
        r#"[{"saved": {"game": 500, "moves": "DLDLDL"}}]"#,
    ] {
        assert_eq!(text.parse::<Record>().expect(text).letters(), "DLDLDL", "{text}");
    }
    assert!(refusal(r#"{"game": 500, "moves": "down → left"}"#).contains("move 2 is `→`"));
}

#[test]
fn a_link_holds_a_board_with_given_and_unusual_tiles() {
    let link = "http://h/?size=2x2#moves=RD&game=0&board=2+0/0+4&spawns=2:0.5,8:0.5&tiles=113111.";
    let record: Record = link.parse().unwrap();
    assert_eq!(record.env().board().rows(), [[2, 2], [8, 4]]);
    assert_eq!(record.env().rules().spawn_table().chance(8), 0.5);

    let record: Record = "See http://h/?board=2+0/0+4#moves=R".parse().unwrap();
    assert_eq!(record.start().unwrap().rows(), [[2, 0], [0, 4]]);
}
