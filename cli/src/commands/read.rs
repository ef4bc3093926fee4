//! `g2048 read`.

use std::path::PathBuf;

#[cfg(feature = "bot")]
pub use self::with::{board, print, run};
#[cfg(not(feature = "bot"))]
pub use self::without::{board, run};

/// Read the board in a screenshot
#[derive(clap::Args)]
pub struct Arguments {
    /// A PNG or JPEG file
    image: PathBuf,
    /// Write a PNG of what was found, also when the board is refused
    #[arg(long, value_name = "FILE")]
    debug: Option<PathBuf>,
}

#[cfg(feature = "bot")]
mod with {
    use std::fmt::Display;
    use std::path::Path;

    use g2048_bot::{Overlay, Picture, Reading, Scene};
    use g2048_env::Grid;
    use g2048_files::OverwriteGuard;
    use serde_json::json;

    use super::Arguments;
    use crate::failure::{Failure, Outcome};
    use crate::output::{say, say_json};

    pub fn run(Arguments { image, debug }: Arguments, json: bool) -> Outcome {
        print(read(&image, debug.as_deref())?, json)
    }

    /// The board that a hint is wanted for.
    pub fn board(image: &Path) -> Outcome<Grid> {
        let hidden = || refuse(image, "an overlay hides the board");
        read(image, None)?.board.ok_or_else(hidden)
    }

    pub fn print(Reading { board, overlay, .. }: Reading, json: bool) -> Outcome {
        let overlay = overlay.map(Overlay::name);
        if json {
            return say_json(&json!({"board": board, "overlay": overlay}));
        }
        let parts =
            [board.map(|board| board.to_string()), overlay.map(|name| format!("overlay: {name}"))];
        say(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
    }

    fn read(image: &Path, debug: Option<&Path>) -> Outcome<Reading> {
        let picture = Picture::open(image).map_err(|cause| refuse(image, cause))?;
        let mut guard = OverwriteGuard::default();
        guard.read("the screenshot", image);
        let file = debug.map(|debug| guard.create("--debug", debug));
        let file = file.transpose().map_err(Failure::input)?;
        let scene = Scene::new(&picture);
        if let Some(file) = file {
            file.commit_with(&scene.sketch(&picture).png()).map_err(Failure::writing)?;
        }
        scene.reading().map_err(|cause| refuse(image, cause))
    }

    fn refuse(image: &Path, cause: impl Display) -> Failure {
        Failure::input(format!("{}: {cause}", image.display()))
    }
}

#[cfg(not(feature = "bot"))]
mod without {
    use std::path::Path;

    use g2048_agents::MissingFeature;
    use g2048_env::Grid;

    use super::Arguments;
    use crate::failure::{Failure, Outcome};

    pub fn run(arguments: Arguments, _json: bool) -> Outcome {
        board(&arguments.image).map(drop)
    }

    pub fn board(_image: &Path) -> Outcome<Grid> {
        Err(Failure::input(MissingFeature { what: "reading a screenshot", feature: "bot" }))
    }
}
