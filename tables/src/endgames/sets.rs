//! The tables that `master` plays from.

use std::fmt;
use std::str::FromStr;

use crate::Endgame;

/// The corner block, with the chain's last link beside its five large tiles.
const BLOCK: &str = "XXX./XXT./..../....";
/// See [`Endgame::with_slack`].
const SLACK: u64 = 48;

/// A set of tables. From `Small` up, each includes the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Set {
    /// One easy endgame, which takes seconds: for trying the commands.
    Sample,
    /// The endgames on the way to 16384.
    Small,
    /// Also the last one before 32768.
    Default,
    /// Also one that only comes on the way to 65536.
    Large,
}

impl Set {
    /// From the smallest.
    pub const ALL: &[Set] = &[Set::Sample, Set::Small, Set::Default, Set::Large];

    /// Each table's name and endgame, from the quickest to build.
    pub fn tables(self) -> Vec<(String, Endgame)> {
        let goals: &[u64] = match self {
            Set::Sample => &[64],
            Set::Small => &[256, 512],
            Set::Default => &[256, 512, 1024],
            Set::Large => &[256, 512, 1024, 2048],
        };
        let table = |&goal: &u64| {
            let pattern = BLOCK.parse().expect("it is a pattern");
            let endgame = Endgame::new(&[pattern], goal, Default::default());
            (format!("block-{goal}"), endgame.expect("it is an endgame").with_slack(SLACK))
        };
        goals.iter().map(table).collect()
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Set::Sample => "sample",
            Set::Small => "small",
            Set::Default => "default",
            Set::Large => "large",
        })
    }
}

impl FromStr for Set {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Set, &'static str> {
        let named = Set::ALL.iter().find(|set| set.to_string().eq_ignore_ascii_case(name.trim()));
        named.copied().ok_or("the sets are sample, small, default and large")
    }
}
