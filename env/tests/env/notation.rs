use g2048_env::Grid;
use g2048_env::notation::{HexOrder, Options, parse};
use proptest::prelude::*;
use serde_json::Value;

use crate::{board, boards, cases, grid, seeded};

fn options(flags: &Value) -> Options {
    let flags: Vec<String> = serde_json::from_value(flags.clone()).unwrap();
    let after = |flag: &str| flags.iter().skip_while(|&word| word != flag).nth(1);
    let mut options = Options::default();
    options.exponents = flags.iter().any(|flag| flag == "--exponents");
    options.size = after("--size").map(|size| size.parse().unwrap());
    options.hex_order = after("--hex-order").map(|order| match order.as_str() {
        "top-left-last" => HexOrder::TopLeftLast,
        _ => HexOrder::TopLeftFirst,
    });
    options
}

#[test]
fn pasted_forms_are_read_or_refused_by_name() {
    let files = [
        include_str!("../data/boards.jsonl"),
        include_str!("../data/more-boards.jsonl"),
        include_str!("../data/printed-boards.jsonl"),
    ];
    let mut faults = Vec::new();
    for case in files.into_iter().flat_map(cases) {
        let names = match case["error_names"].as_str() {
            Some("1000, its row and column") => vec!["1000", "row 2", "column 3"],
            Some("the cell order, and the flag that names it") => vec!["cell order", "`hex_order="],
            Some("--exponents") => vec!["the setting `exponents=true`"],
            Some("--size") => vec!["the setting `size"],
            Some("--size 4x4") => vec!["the setting `size=4x4`"],
            Some("--hex-order") => vec!["the setting `hex_order"],
            names => names.into_iter().collect(),
        };
        let text = case["text"].as_str().unwrap();
        for text in [text.to_owned(), format!("\u{feff}\n{text}\n\n").replace('\n', "\r\n")] {
            let result = parse(&text, &options(&case["flags"])).map_err(|error| error.to_string());
            let is_right = match &result {
                Ok(board) => names.is_empty() && *board == grid(&case["board"]),
                Err(_) if names.is_empty() => case["may_refuse"] == true,
                Err(message) => names.iter().all(|name| message.contains(name)),
            };
            faults.extend((!is_right).then(|| format!("{}: {result:?}", case["form"])));
        }
    }
    faults.dedup();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn more_layouts_give_the_same_board() {
    let forms = [
        "2 4 8; 0 0 0; 0 16 0",
        "[2 4 8; 0 0 0; 0 16 0]",
        "2,4,8,\n0,0,0,\n0,16,0,\n,,,\n",
        "2\t4\t8\r\n\t\t\r\n\t16\t\r\n",
        "\"2\",\"4\",\"8\"\n\"\",\"\",\"\"\n\"\",\"16\",\"\"",
        "tensor([[ 2.,  4.,  8.],\n [ 0.,  0.,  0.],\n [ 0., 16.,  0.]], dtype=torch.float64)",
        "Score: 120\n2 4 8\n- - -\n- 16 -\nWhat now?",
        "┌─┬─┬─┐\n│2│4│8│\n├─┼─┼─┤\n│ │ │ │\n├─┼─┼─┤\n│ │16│ │\n└─┴─┴─┘",
        "{\"board\": [[2, 4, 8], [null, null, null], [0, 16, 0]]}",
        "2.000000e+00 4.000000e+00 8.000000e+00\n0.000000 0.000000 0.000000\n0 1.6E+01 0",
        "Board,,\nA,B,C\n2,4,8\n0,0,0\n0,16,0",
        "My game\nScore: 120 Best: 4000\n\n2 4 8\n\n0 0 0\n\n0 16 0",
        "2\n4\n8\n0\n0\n0\n0\n16\n0",
    ];
    for text in forms {
        assert_eq!(text.parse(), Ok(board("2 4 8/0 0 0/0 16 0")), "{text}");
    }
}

#[test]
fn options_settle_what_the_text_leaves_open() {
    let mut options = Options::default();
    options.hex_order = Some(HexOrder::TopLeftLast);
    assert_eq!(parse("0x21", &options), Ok(board("2 4 0 0/0 0 0 0/0 0 0 0/0 0 0 0")));
    options.hex_order = Some(HexOrder::TopLeftFirst);
    assert_eq!(parse("0x21", &options), Ok(board("0 0 0 0/0 0 0 0/0 0 0 0/0 0 4 2")));
    options.size = "2x3".parse().ok();
    assert_eq!(parse("2 0 0 0 0 4", &options), Ok(board("2 0 0/0 0 4")));
    assert!(parse("2 0/0 0/0 4", &options).unwrap_err().to_string().contains("3x2"));
    options.exponents = true;
    assert_eq!(parse("G01/h00", &options), Ok(board("65536 0 2/131072 0 0")));
}

#[test]
fn tiles_above_two_to_the_forty_are_refused() {
    let with = |tile: u128| parse(&format!("{tile} 0/0 0"), &Options::default());
    assert!(with(1 << 40).is_ok());
    assert!(with(1 << 41).is_err() && with(1 << 70).is_err());
}

#[test]
fn a_mistyped_first_row_is_not_taken_for_a_title() {
    let message =
        parse("two 4 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 2", &Options::default()).unwrap_err().to_string();
    assert!(message.contains("two"), "{message}");
}

#[test]
fn a_wordy_row_is_never_dropped() {
    let rest = "2 4 8 16\n4 8 16 32\n2 4 8 16";
    for row in ["x x x 2", "inf inf inf inf", "#REF! 2 4 8", "Board: 2 0 0", "b=2 0 0 3"] {
        for text in [format!("{row}\n{rest}"), format!("{rest}\n{row}")] {
            assert!(parse(&text, &Options::default()).is_err(), "{text}");
        }
    }
    let message = parse("#N/A,2\n2,4", &Options::default()).unwrap_err().to_string();
    assert!(message.contains("`#N/A` at row 1, column 1"), "{message}");
    let mut options = Options::default();
    options.exponents = true;
    assert_eq!(parse("Board\nAB\n12\nCD", &options), Ok(board("1024 2048/2 4/4096 8192")));
}

#[test]
fn numbers_that_only_round_to_a_tile_are_refused() {
    for cell in ["2.000", "1.024", "2.5", "-2.0", "1.31E+05", "1e+400"] {
        let message = parse(&format!("{cell} 0/0 0"), &Options::default()).unwrap_err().to_string();
        assert!(message.contains(cell), "{message}");
    }
}

/// What stands before the cells of a row, between them and after them; and between the rows.
const LAYOUTS: [[&str; 4]; 12] = [
    ["", " ", "", "\n"],
    ["", " ", "", " / "],
    ["", ",", "", "\n"],
    ["", ";", "", "\n"],
    ["", "\t", "", "\n"],
    ["| ", " | ", " |", "\n"],
    ["│", "│", "│", "\n├──┼──┤\n"],
    ["[", ", ", "]", "\n"],
    ["[", "][", "]", "\n"],
    ["row: ", " ", "", "\n"],
    ["12:00:00 INFO ", " ", "", "\n"],
    ["\x1b[1m", "\x1b[0m \x1b[31m", "\x1b[0m", "\n"],
];
const CAPTIONS: [&str; 6] =
    ["", "Score: 64", "Score 8 Best 16", "Move #2, 4 left", "=== game 2 ===", "16 points"];

fn printed(grid: Grid, [start, between, end, next]: [&str; 4], empty: &str) -> String {
    let cell = |&tile: &u64| if tile == 0 { empty.to_owned() } else { tile.to_string() };
    let row = |row: &Vec<u64>| {
        [start, &row.iter().map(cell).collect::<Vec<_>>().join(between), end].concat()
    };
    grid.rows().iter().map(row).collect::<Vec<_>>().join(next)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_layout_is_misread_and_a_square_board_is_not_refused(
        grid in boards(6),
        layout in prop::sample::select(&LAYOUTS[..]),
        empty in prop::sample::select(&["0", ".", "-", "_", " "][..]),
        above in prop::sample::select(&CAPTIONS[..]),
        below in prop::sample::select(&CAPTIONS[..]),
    ) {
        let is_hidden = empty == " " && !layout[1].contains([',', ';', '\t', '|', '│', ']']);
        let empty = if is_hidden || empty == " " && layout[1] == ", " { "0" } else { empty };
        let text = format!("{above}\n{}\n{below}", printed(grid, layout, empty));
        let is_usual = grid.size().rows() == grid.size().columns() && grid.size().rows() > 2;
        match text.parse::<Grid>() {
            Ok(read) => prop_assert_eq!(read, grid, "{}", text),
            Err(error) => prop_assert!(!is_usual, "{}: {}", text, error),
        }
    }

    #[test]
    fn printed_boards_read_back(grid in boards(8)) {
        for text in [grid.to_string(), grid.to_line(), serde_json::to_string(&grid).unwrap()] {
            prop_assert_eq!(text.parse(), Ok(grid));
        }
    }

    #[test]
    fn any_text_gives_a_board_that_reads_back_or_a_message(text in "[01248x \t\n,;/|\\[\\](){}.:=&'<\\\\a│é-]{0,40}", exponents: bool) {
        let mut options = Options::default();
        options.exponents = exponents;
        match parse(&text, &options) {
            Ok(grid) => prop_assert_eq!(grid.to_line().parse(), Ok(grid)),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
