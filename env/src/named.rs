//! Words that stand for one of a few choices.

/// The choice that `text` names, in any case, or a message that lists the names.
///
/// ```
/// let choices = [("on", true), ("off", false)];
/// assert_eq!(g2048_env::named(" Off", &choices), Ok(false));
/// assert!(g2048_env::named("no", &choices).is_err());
/// ```
pub fn named<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<String> = choices.iter().map(|(name, _)| format!("`{name}`")).collect();
        format!("unknown value `{text}`, expected one of {}", names.join(", "))
    })
}
