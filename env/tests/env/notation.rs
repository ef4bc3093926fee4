use g2048_env::notation::{HexOrder, Options, parse};
use proptest::prelude::*;

use crate::{board, boards, cases, grid, seeded};

#[test]
fn pasted_forms_are_read_or_refused_by_name() {
    for case in cases(include_str!("../data/boards.jsonl")) {
        let mut options = Options::default();
        options.exponents = case["flags"][0] == "--exponents";
        let result = parse(case["text"].as_str().unwrap(), &options);
        let Some(names) = case["error_names"].as_str() else {
            assert_eq!(result, Ok(grid(&case["board"])), "{}", case["form"]);
            continue;
        };
        let message = result.unwrap_err().to_string();
        let parts = match names {
            "1000, its row and column" => vec!["1000", "row 2", "column 3"],
            "the cell order, and the flag that names it" => vec!["cell order", "--hex-order"],
            _ => vec![names],
        };
        assert!(parts.iter().all(|part| message.contains(part)), "{}: {message}", case["form"]);
    }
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
    for row in ["x x x 2", "nan nan nan nan", "#REF! 2 4 8", "Board: 2 0 0 0", "b=2 0 0 0"] {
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

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn printed_boards_read_back(grid in boards(8)) {
        for text in [grid.to_string(), grid.to_line(), serde_json::to_string(&grid).unwrap()] {
            prop_assert_eq!(text.parse(), Ok(grid));
        }
    }

    #[test]
    fn any_text_gives_a_board_that_reads_back_or_a_message(text in "[0248x \t\n,;/|\\[\\]{}.:a│é-]{0,40}") {
        match parse(&text, &Options::default()) {
            Ok(grid) => prop_assert_eq!(grid.to_line().parse(), Ok(grid)),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
