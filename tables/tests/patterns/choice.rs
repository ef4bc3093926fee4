//! Several tables together.

use g2048_env::Grid;
use g2048_tables::{Endgames, Folder, PatternTable, Set};

use crate::{endgame, file_of, joined, solved};

#[test]
fn a_board_goes_to_the_farthest_goal_that_is_worth_following_in_any_order() {
    let tables = || [16, 32].map(|goal| solved(&endgame("XXXX/XXXX/XX../....", goal, "")));
    let top = "256 512 256 512/512 256 512 256";
    let [open, stuck] = ["1024 2048 2 0/0 0 0 2", "1024 2048 8 8/2 4 2 4"];
    for both in [joined(tables()), joined(tables().into_iter().rev())] {
        let outlook = |rest| both.outlook(&format!("{top}/{rest}").parse().unwrap(), 0).unwrap();
        assert_eq!(outlook(open).unwrap().goal, 32);
        assert_eq!(outlook(stuck).unwrap().goal, 16);
    }
}

#[test]
fn large_tiles_shift_only_if_they_are_all_about_to_merge() {
    let still = solved(&endgame("XXX/.../...", 32, ""));
    let shifting = solved(&endgame("XXX/.../...+.XX/X../...+.XX/.../X..", 32, ""));
    let [whole_chain, with_a_gap]: [Grid; 2] =
        ["128 64 32/0 2 8/0 0 2", "256 64 32/0 2 8/0 0 2"].map(|text| text.parse().unwrap());
    let expected = [(&shifting, whole_chain), (&still, with_a_gap)]
        .map(|(table, board)| (board, table.chances(&board, 0).unwrap().unwrap()));
    assert_ne!(expected[0].1, expected[1].1);
    let both = joined([still, shifting]);
    for (board, chances) in expected {
        assert_eq!(both.outlook(&board, 0).unwrap().unwrap().chances, chances);
    }
}

#[test]
fn a_pruned_table_plays_easier_goals_and_only_its_finest_draft_plays() {
    let whole = endgame("XXX/X../...", 256, "").with_slack(0);
    let draft = |keep| solved(&whole.clone().pruned(keep));
    let [large, small]: [Grid; 2] =
        ["1024 512 2048/256 2 0/0 0 2", "1024 512 256/128 2 0/0 0 2"].map(|it| it.parse().unwrap());
    let (fine, both) = (joined([draft(5000)]), joined([draft(5000), draft(1)]));
    let route = |tables: &Endgames, board| tables.route(board, 256, 0).unwrap();
    assert!(route(&fine, &large).is_some() && route(&both, &small) == route(&fine, &large));
    assert_eq!(fine.outlook(&large, 0).unwrap(), None);
}

#[test]
fn a_folder_opens_its_sets_as_they_were_asked_for_and_the_users_own_tables() {
    let place = tempfile::tempdir().unwrap();
    let (folder, write) = (Folder::at(place.path()), |name, bytes: &[u8]| {
        std::fs::write(place.path().join(name), bytes).unwrap()
    });
    write("small.set", b"");
    let names = || folder.wanted().into_iter().map(|table| table.1.0).collect::<Vec<_>>();
    assert_eq!(names(), ["block-256", "block-512"]);
    folder.add(Set::Small).unwrap();
    assert_eq!(names().len(), Set::Small.tables().len());
    folder.remove(Set::Small).unwrap();

    write("a.table", &file_of(&endgame("XXX/X../...", 16, "")));
    write("b.table", &file_of(&endgame("XXX/X../...", 32, "")));
    write("c.table", &file_of(&endgame("XX/X.", 8, "")));
    let goal = |table: &PatternTable| table.endgame().goal();
    assert_eq!(folder.open().unwrap().tables().map(goal).collect::<Vec<_>>(), [16, 32]);
    write("b.table", b"G2048PAT");
    assert!(folder.open().unwrap_err().to_string().contains("b.table: the file is cut short"));
}
