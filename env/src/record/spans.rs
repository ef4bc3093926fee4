//! Cuts text at its brackets, quotes and separators, without copying it.
//!
//! This serves JSON, CSV and what Python prints alike. A log may be far too large to hold as a tree.

use std::borrow::Cow;

/// No log nests its boards deeper, and each level reads the text once more.
pub const DEEPEST: usize = 8;

pub fn is_group(text: &str) -> bool {
    matches!(text.as_bytes(), [b'[' | b'{' | b'(', ..])
}

/// Splits off the brackets or quotes that a text starts with. If they are never closed, they take it all.
pub fn group(text: &str) -> (&str, &str) {
    let (mut depth, mut quote, mut before, mut is_escaped) = (0_usize, None, b',', false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = quote.is_some(),
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' => quote = Some(byte),
            // Anywhere else it is an apostrophe.
            b'\'' if b"{[(,:".contains(&before) => quote = Some(byte),
            b'{' | b'[' | b'(' => depth += 1,
            b'}' | b']' | b')' => depth -= 1,
            _ => {}
        }
        if depth == 0 && quote.is_none() {
            return text.split_at(at + 1);
        }
        if !byte.is_ascii_whitespace() {
            before = byte;
        }
    }
    (text, "")
}

/// The first square or curly brackets in a text.
pub fn first_group(text: &str) -> Option<&str> {
    let start = text.bytes().position(|byte| matches!(byte, b'[' | b'{'))?;
    Some(group(&text[start..]).0)
}

/// What a group holds.
pub fn inside(group: &str) -> &str {
    group[1..].strip_suffix(['}', ']', ')', '"', '\'']).unwrap_or(&group[1..])
}

/// The pieces between the separators that are outside brackets and quotes.
pub struct Parts<'a> {
    rest: Option<&'a str>,
    separator: u8,
}

pub fn parts(text: &str, separator: u8) -> Parts<'_> {
    Parts { rest: Some(text), separator }
}

impl<'a> Iterator for Parts<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (text, mut at, mut is_begun) = (self.rest.take()?, 0, false);
        while let Some(&byte) = text.as_bytes().get(at) {
            if byte == self.separator {
                self.rest = Some(&text[at + 1..]);
                break;
            }
            let opens = b"{[(\"".contains(&byte) || byte == b'\'' && !is_begun;
            is_begun |= !byte.is_ascii_whitespace();
            at += if opens { group(&text[at..]).0.len() } else { 1 };
        }
        Some(&text[..at])
    }
}

/// An object's keys and values.
pub fn members(object: &str) -> impl Iterator<Item = (&str, &str)> {
    parts(inside(object), b',').filter_map(|member| {
        let mut halves = parts(member, b':');
        let key = halves.next()?.trim();
        Some((if is_quoted(key) { inside(key) } else { key }, halves.rest?.trim()))
    })
}

fn is_quoted(text: &str) -> bool {
    matches!(text.as_bytes(), [b'"' | b'\'', ..])
}

/// A value without its quotes and escapes.
pub fn unquoted(value: &str) -> Cow<'_, str> {
    let unescaped = value.contains('\\').then(|| serde_json::from_str::<String>(value).ok());
    let plain = if is_quoted(value) { inside(value) } else { value };
    unescaped.flatten().map_or(plain.into(), Cow::from)
}

/// A link or a code, without the end of the brackets, quotes or sentence that it stands in.
pub fn before_closing(text: &str) -> &str {
    let end = text.bytes().position(|byte| b"`\"')]>".contains(&byte));
    let text = text[..end.unwrap_or(text.len())].trim_end();
    text.strip_suffix('.').unwrap_or(text)
}
