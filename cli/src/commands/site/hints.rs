//! The players behind a written site's hints.

use std::path::{Path, PathBuf};

use g2048_agents::Player;
use g2048_agents::compact::CompactNetwork;
use g2048_env::Size;
use g2048_files::at;
use g2048_tables::Endgames;

use super::catalogue::{self, Catalogue};
use crate::failure::{Failure, Outcome};

pub struct SiteHints {
    folder: PathBuf,
    catalogue: Catalogue,
}

impl SiteHints {
    /// Opens the folder of `g2048 site`, or its folder of models.
    pub fn open(site: &Path) -> Outcome<SiteHints> {
        let folders = [site.join("models"), site.to_owned()];
        let Some(folder) =
            folders.into_iter().find(|folder| folder.join(catalogue::NAME).is_file())
        else {
            let cause = "there is no models/index.json in it, as `g2048 site` writes";
            return Err(Failure::input(format!("{}: {cause}", site.display())));
        };
        let path = folder.join(catalogue::NAME);
        let catalogue: Catalogue = super::json::read(&path)?;
        if catalogue.version != catalogue::VERSION {
            let (path, found, known) = (path.display(), catalogue.version, catalogue::VERSION);
            let cause = format!("it has version {found}, and this release reads version {known}");
            return Err(Failure::input(format!("{path}: {cause}")));
        }
        Ok(SiteHints { folder, catalogue })
    }

    /// Those that have a button or a model, from the smallest.
    pub fn sizes(&self) -> Vec<Size> {
        let mut sizes = [self.catalogue.buttons(), self.catalogue.sizes.clone()].concat();
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }

    fn file(&self, size: Size, ending: &str) -> PathBuf {
        self.folder.join(format!("{size}.{ending}"))
    }

    /// Those that the players are read from.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let models = self.catalogue.sizes.iter().map(|&size| self.file(size, "hint"));
        let endgames = self.catalogue.endgames.iter().map(|&size| self.file(size, "endgames"));
        models.chain(endgames).chain([self.folder.join(catalogue::NAME)])
    }

    /// Plays as the browser does: the model at its own budget and with its tables, or else the heuristic.
    pub fn player(&self, size: Size) -> Outcome<Player> {
        let listed = |size: &Size| self.catalogue.sizes.contains(size);
        let Some(made_for) = [size, size.transposed()].into_iter().find(listed) else {
            return Ok(Player::open("expectimax").map_err(Failure::job)?.named("hint, no model"));
        };
        let player = with_file(&self.file(made_for, "hint"), |file| {
            let nodes = CompactNetwork::read(file)?.nodes();
            let player = Player::from_bytes(file, &format!("nodes={nodes}"))?.named("hint");
            player.check_size(size)?;
            Ok(player)
        })?;
        if !self.catalogue.endgames.contains(&made_for) {
            return Ok(player);
        }
        with_file(&self.file(made_for, "endgames"), |file| {
            Ok(player.joined_to(Endgames::read(file)?.into())?)
        })
    }
}

fn with_file(
    path: &Path,
    open: impl FnOnce(&[u8]) -> Result<Player, Box<dyn std::error::Error>>,
) -> Outcome<Player> {
    let file = std::fs::read(path).map_err(|error| Failure::input(at(path, error)))?;
    open(&file).map_err(|error| Failure::input(format!("{}: {error}", path.display())))
}
