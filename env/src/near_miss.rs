//! Slips in the names that people type.

/// `; did you mean `x`?` for the candidate that a word is a slip of, or nothing.
pub fn near_miss<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let lower = word.to_lowercase();
    let distances = candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&lower, candidate), candidate));
    match distances.min() {
        Some((distance, candidate)) if distance <= candidate.len().div_ceil(3) => {
            format!("; did you mean `{candidate}`?")
        }
        _ => String::new(),
    }
}
