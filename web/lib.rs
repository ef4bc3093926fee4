//! The files of this folder that a site and a game's review are made of. They are a crate, since a
//! packaged crate can hold no file from outside its own folder.

use include_dir::{Dir, include_dir};

/// The play page.
pub const INDEX: &str = include_str!("index.html");

/// The folders that it loads from, each under its name.
pub static FOLDERS: [(&str, Dir); 2] = [
    ("engine", include_dir!("$CARGO_MANIFEST_DIR/engine")),
    ("page", include_dir!("$CARGO_MANIFEST_DIR/page")),
];

/// Its words, by language. The first has every key.
pub const STRINGS: [(&str, &str); 2] =
    [("en", include_str!("strings/en.json")), ("ja", include_str!("strings/ja.json"))];

/// The keys of earlier releases that the page no longer shows. An operator's file may still have them.
pub const RETIRED_STRINGS: [&str; 15] = [
    "advice.chance_at_least",
    "advice.downgraded",
    "advice.depth",
    "advice.ended",
    "review.points",
    "review.chance",
    "review.chance_at_least",
    "review.heuristic",
    "review.cost",
    "review.bad_luck",
    "review.good_luck",
    "story.luck",
    "story.move",
    "curve.chance",
    "link.unknown",
];

/// Its viewer of reviews, and the modules that that imports.
pub const REVIEW_SCRIPTS: [&str; 10] = [
    concat!("const STRINGS = ", include_str!("strings/en.json"), ";"),
    include_str!("page/dom.js"),
    include_str!("page/text.js"),
    include_str!("page/words.js"),
    include_str!("page/verdict.js"),
    include_str!("page/table.js"),
    include_str!("page/diagram.js"),
    include_str!("page/review-curve.js"),
    include_str!("page/review-summary.js"),
    include_str!("page/review-view.js"),
];

/// That viewer's styles.
pub const REVIEW_STYLES: [&str; 2] =
    [include_str!("page/tiles.css"), include_str!("page/review.css")];
