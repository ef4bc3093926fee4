//! Endgames whose wins lead into another table.

use std::ops::ControlFlow;

use g2048_tables::{Build, BuildError, PatternTable, build};
use rand_pcg::Pcg32;

use crate::oracle::{Oracle, agree};
use crate::{endgame, file_with, joined, solved};

#[test]
fn a_recursive_solver_agrees_across_the_seam() {
    let mut random = Pcg32::new(2048, 1);
    // The tile that is made becomes the next endgame's T, or one more X.
    for (first, next) in [
        (endgame("XXX/X../...", 16, ""), endgame("XXX/XT./...", 32, "")),
        (endgame("XXX/T../...", 32, ""), endgame("XXX/X../...", 16, "")),
    ] {
        let (chained, tables) =
            (first.clone().leading_into(&next).unwrap(), joined([solved(&next)]));
        let file = file_with(Build { tables: Some(&tables), ..Build::default() }, &chained);
        let both = tables.clone().and(joined([PatternTable::from_bytes(file).unwrap()])).unwrap();
        let (mut alone, mut oracle, mut differs) = (Oracle::new(&first), Oracle::new(&first), 0);
        oracle.next = Some(Box::new(Oracle::new(&next)));
        for _ in 0..300 {
            let board = oracle.random_board(&first, &mut random);
            if tables.outlook(&board, 0).unwrap().is_some() {
                continue;
            }
            let outlook = both.outlook(&board, 0).unwrap().unwrap();
            let found = outlook.chances.map(|chance| Some(chance?.exact().unwrap()));
            assert!(agree(found, oracle.chances(board)), "{found:?} on\n{board}");
            assert_eq!(outlook.goal, next.goal());
            differs += usize::from(outlook.best() > 0.01 && !agree(found, alone.chances(board)));
        }
        assert!(differs > 20, "{chained} tests little");
    }
}

#[test]
fn the_next_table_has_to_suit_and_to_be_there() {
    let (first, next) = (endgame("XXX/X../...", 16, ""), endgame("XXX/XT./...", 32, ""));
    for other in [endgame("XXX/T../...", 32, ""), endgame("XXX/XT./...", 32, "4:1")] {
        assert!(first.clone().leading_into(&other).is_err(), "{other}");
    }
    let (chained, folder) = (first.leading_into(&next).unwrap(), tempfile::tempdir().unwrap());
    let refused = build(&chained, &folder.path().join("t"), &mut |_| ControlFlow::Continue(()));
    assert!(matches!(refused, Err(BuildError::NoNext(_))));

    let tables = joined([solved(&next)]);
    let file = file_with(Build { tables: Some(&tables), ..Build::default() }, &chained);
    let alone = joined([PatternTable::from_bytes(file).unwrap()]);
    assert!(alone.verify_for_play().unwrap_err().to_string().contains("X T ."));
}
