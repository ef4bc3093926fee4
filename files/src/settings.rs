//! How a library's message names a setting, so that each front end can spell it in its own way.

const MARK: &str = "the setting `";

/// Replaces each ``the setting `name` `` and ``the setting `name=value` `` by what `spell` makes of it.
///
/// ```
/// let as_flag = |name: &str, value: Option<&str>| format!("--{name} {}", value.unwrap_or("N"));
/// assert_eq!(g2048_files::spelled("add the setting `size=3x4`.", as_flag), "add --size 3x4.");
/// ```
pub fn spelled(message: &str, spell: impl Fn(&str, Option<&str>) -> String) -> String {
    let mut parts = message.split(MARK);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (setting, rest) = part.split_once('`').unwrap_or((part, ""));
        let (name, value) =
            setting.split_once('=').map_or((setting, None), |(name, value)| (name, Some(value)));
        text + &spell(name, value) + rest
    })
}
