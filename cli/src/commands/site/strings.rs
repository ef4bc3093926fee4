//! The page's words, in a shipped language or from the operator's file.

use std::collections::BTreeMap;
use std::path::Path;

use g2048_env::near_miss;
use g2048_page::{RETIRED_STRINGS, STRINGS as SHIPPED};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Outcome};
use crate::output::note;

/// Texts by key. In a text, `{name}` stands for a value.
#[derive(Serialize, Deserialize)]
pub struct Strings(BTreeMap<String, String>);

impl Strings {
    fn shipped(language: &str) -> Option<Strings> {
        let (_, text) = SHIPPED.iter().find(|shipped| shipped.0 == language)?;
        Some(serde_json::from_str(text).expect("a test opens the shipped strings"))
    }

    fn english() -> Strings {
        Strings::shipped("en").expect("English is shipped")
    }

    /// A shipped language, or a file.
    pub fn open(name: &Path, title: Option<&str>) -> Outcome<Strings> {
        let mut strings = match name.to_str().and_then(Strings::shipped) {
            Some(shipped) => shipped,
            None => Strings::read(name)?,
        };
        strings.0.extend(title.map(|title| ("title".to_owned(), title.to_owned())));
        Ok(strings)
    }

    /// What the file leaves out comes from the shipped strings of its language, or else from English.
    fn read(path: &Path) -> Outcome<Strings> {
        if !path.exists() {
            let path = path.display();
            return Err(Failure::input(format!(
                "{path}: there is no such file; en and ja are built in"
            )));
        }
        let mut own: Strings = super::json::read(path)?;
        for key in RETIRED_STRINGS.into_iter().filter(|&key| own.0.remove(key).is_some()) {
            note(format!("note: {}: the page no longer shows `{key}`", path.display()));
        }
        own.check().map_err(|cause| Failure::input(format!("{}: {cause}", path.display())))?;
        let language = own.0.get("language").and_then(|tag| tag.split('-').next()).unwrap_or("en");
        let mut strings = Strings::shipped(language).unwrap_or_else(|| {
            let english = Strings::english();
            let missing: Vec<_> =
                english.0.keys().filter(|key| !own.0.contains_key(*key)).collect();
            if let Some(first) = missing.first() {
                let (path, count) = (path.display(), missing.len());
                note(format!(
                    "note: {path} leaves {count} of the strings in English, such as `{first}`"
                ));
            }
            english
        });
        strings.0.extend(own.0);
        Ok(strings)
    }

    fn check(&self) -> Result<(), String> {
        let english = Strings::english().0;
        for (key, text) in &self.0 {
            let Some(original) = english.get(key) else {
                let hint = near_miss(key, english.keys().map(String::as_str));
                return Err(format!("`{}` is no string of the page{hint}", key.escape_debug()));
            };
            if let Some(name) = names(text).find(|name| names(original).all(|known| known != *name))
            {
                let name = name.escape_debug();
                return Err(format!(
                    "`{key}` has no value {{{name}}}; in English it is \"{original}\""
                ));
            }
        }
        match self.0.get("language") {
            Some(tag) if !is_language(tag) => {
                Err("`language` must be a tag such as de or pt-BR".to_owned())
            }
            _ => Ok(()),
        }
    }

    /// Puts each string, as text, in the place of its `{{key}}` in HTML.
    pub fn fill(&self, template: &str) -> String {
        let mut pieces = template.split("{{");
        let mut page = pieces.next().unwrap_or_default().to_owned();
        for (key, rest) in pieces.filter_map(|piece| piece.split_once("}}")) {
            page += &self.0[key].replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
            page += rest;
        }
        page
    }
}

/// The values that a text asks for.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|piece| Some(piece.split_once('}')?.0))
}

/// A language, then perhaps a script, then perhaps a region. Browsers throw on many other forms.
fn is_language(tag: &str) -> bool {
    let lengths: Vec<usize> = tag.split('-').map(str::len).collect();
    let is_plain = tag.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
    is_plain && matches!(lengths[..], [2 | 3] | [2 | 3, 2 | 4] | [2 | 3, 4, 2])
}

#[test]
fn every_shipped_language_is_whole() {
    for (language, _) in SHIPPED {
        let strings = Strings::shipped(language).unwrap();
        assert_eq!(strings.check(), Ok(()));
        assert!(strings.0.keys().eq(Strings::english().0.keys()), "{language}");
    }
}
