//! The tables that `master` plays from.

use std::fmt;
use std::str::FromStr;

use crate::Endgame;

/// The corner block, with the chain's last link beside its five large tiles.
const BLOCK: &str = "XXX./XXT./..../....";
/// The block, whose first column may slide down, and its lower tile then along the third row.
const SHIFTING_BLOCK: [&str; 4] =
    [BLOCK, ".XX./XXT./X.../....", ".XX./XXT./.X../....", ".XX./XXT./..X./...."];
/// A full row, and a second beside it. A table cannot tell which way either runs.
const SNAKE: &str = "XXXX/..TX/..../....";
/// The snake with a seventh tile. Its open column may slide down.
const LONG_SNAKE: [&str; 3] = ["XXXX/.TXX/..../....", ".XXX/XTXX/..../....", ".XXX/.TXX/X.../...."];
/// See [`Endgame::with_slack`].
const SLACK: u64 = 48;

/// A pruned table of a long stretch of the game.
struct Ladder {
    name: &'static str,
    pattern: &'static str,
    goal: u64,
    /// What each draft [keeps](Endgame::pruned). It follows the play of the one before.
    drafts: [u64; 3],
}

/// All of a game in which the largest tile stays in its corner.
const CORNER: Ladder = Ladder {
    name: "ladder",
    pattern: "X.../..../..../....",
    goal: 16384,
    drafts: [3000, 15_000, 80_000],
};
/// All that happens beside a row of the four largest.
const ROW: Ladder = Ladder {
    name: "row",
    pattern: "XXXX/..../..../....",
    goal: 2048,
    drafts: [5000, 25_000, 100_000],
};
/// A ladder's play is in no hurry to merge.
const LADDER_SLACK: u64 = 128;

/// A set of tables. From `Small` to `Large`, each includes the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Set {
    /// One easy endgame, which takes seconds: for trying the commands.
    Sample,
    /// The endgames of a block up to 32768, and a coarse ladder.
    Small,
    /// Also a fine ladder, and the last endgame with a block that may shift.
    Default,
    /// Also an endgame that only comes on the way to 65536.
    Large,
    /// The endgames of a snake up to 32768.
    Snake,
    /// Those, and a ladder for all play beside a full row.
    Row,
}

impl Set {
    /// Those that include each other come from the smallest.
    pub const ALL: &[Set] =
        &[Set::Sample, Set::Small, Set::Default, Set::Large, Set::Snake, Set::Row];

    /// Each table's name and endgame, in the order in which they are built. A pruned one follows the play
    /// of those before it.
    pub fn tables(self) -> Vec<(String, Endgame)> {
        let whole =
            |name, pattern, goal| (format!("{name}-{goal}"), endgame(&[pattern], goal, SLACK));
        let formation =
            |name, pattern| [256, 512, 1024].map(|goal| whole(name, pattern, goal)).to_vec();
        match self {
            Set::Sample => vec![whole("block", BLOCK, 64)],
            Set::Small => [formation("block", BLOCK), CORNER.drafts()[..2].to_vec()].concat(),
            Set::Default => {
                let last =
                    ("shifting-block-1024".to_owned(), endgame(&SHIFTING_BLOCK, 1024, SLACK));
                [formation("block", BLOCK), CORNER.drafts(), vec![last]].concat()
            }
            Set::Large => [Set::Default.tables(), vec![whole("block", BLOCK, 2048)]].concat(),
            Set::Snake => {
                let long = ("long-snake-512".to_owned(), endgame(&LONG_SNAKE, 512, SLACK));
                [formation("snake", SNAKE), vec![long]].concat()
            }
            Set::Row => [Set::Snake.tables(), ROW.drafts()].concat(),
        }
    }
}

impl Ladder {
    fn drafts(&self) -> Vec<(String, Endgame)> {
        let whole = endgame(&[self.pattern], self.goal, LADDER_SLACK);
        let draft =
            |(keep, number)| (format!("{}-{number}", self.name), whole.clone().pruned(keep));
        self.drafts.into_iter().zip(1..).map(draft).collect()
    }
}

fn endgame(patterns: &[&str], goal: u64, slack: u64) -> Endgame {
    let patterns: Vec<_> =
        patterns.iter().map(|one| one.parse().expect("it is a pattern")).collect();
    Endgame::new(&patterns, goal, Default::default()).expect("it is an endgame").with_slack(slack)
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Set {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Set, &'static str> {
        let named = Set::ALL.iter().find(|set| set.to_string().eq_ignore_ascii_case(name.trim()));
        named.copied().ok_or("the sets are sample, small, default and large, and snake and row")
    }
}
