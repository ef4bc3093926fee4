//! The files of a site, in memory.

use g2048_env::Size;
use g2048_page::{FOLDERS, INDEX};
use g2048_server::Files;
use serde_json::json;

use super::catalogue::{self, Catalogue};
use super::strings::Strings;
use super::{SiteFlags, models};
use crate::failure::{Failure, Outcome};

pub struct Site {
    pub files: Files,
    /// The sizes that have a model.
    pub sizes: Vec<Size>,
}

impl Site {
    /// The page, the engine and the models. With `ranking`, the page talks to a server.
    pub fn gather(flags: &SiteFlags, ranking: bool) -> Outcome<Site> {
        let mut offered = flags.sizes.iter().enumerate();
        if let Some((_, size)) = offered.find(|&(place, size)| flags.sizes[..place].contains(size))
        {
            return Err(Failure::input(format!("--sizes names {size} twice")));
        }
        let strings = Strings::open(&flags.strings, flags.title.as_deref())?;
        let models = models::gather(&flags.paths, &flags.sizes)?;
        let endgames = models::endgames(&flags.endgames, &models)?;
        let catalogue = Catalogue {
            version: catalogue::VERSION,
            sizes: models.keys().copied().collect(),
            endgames: endgames.keys().copied().collect(),
            offered: flags.sizes.clone(),
        };
        let settings = format!(
            "export const SIZES = {};\nexport const HAS_SERVER = {ranking};\nexport const STRINGS = {:#};\n",
            json!(catalogue.buttons()),
            json!(strings),
        );
        let mut files = Files::from([
            ("index.html".to_owned(), strings.fill(INDEX).into()),
            ("page/settings.js".to_owned(), settings.into()),
            (format!("models/{}", catalogue::NAME), format!("{}\n", json!(catalogue)).into()),
        ]);
        for (name, folder) in &FOLDERS {
            for file in folder.files().chain(folder.dirs().flat_map(|inner| inner.files())) {
                files.insert(format!("{name}/{}", file.path().display()), file.contents().into());
            }
        }
        for (ending, by_size) in [("hint", models), ("endgames", endgames)] {
            let named = |(size, file)| (format!("models/{size}.{ending}"), file);
            files.extend(by_size.into_iter().map(named));
        }
        Ok(Site { files, sizes: catalogue.sizes })
    }
}
