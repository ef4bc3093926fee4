//! Takes colours, markup and typography out of pasted text, and leaves its cells and separators.

use crate::rank_of;

const ESCAPE: &str = "\x1b";

/// Maps full-width forms, odd spaces and box drawing to ASCII, and drops invisible marks.
pub fn ascii(text: &str) -> String {
    let plain = |c: char| match c {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '`' | '$' => None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        '│' | '┃' | '║' | '┆' | '┊' | '╎' | '¦' | '⎛'..='⎦' => Some('|'),
        '\u{2500}'..='\u{257f}' => Some('='),
        '−' | '–' | '—' => Some('-'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '、' => Some(','),
        '→' => Some(':'),
        '\r' | '\n' => Some('\n'),
        '\t' => Some('\t'),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    text.replace("\r\n", "\n").chars().filter_map(plain).collect()
}

/// The text as its reader would see it: rendered, unquoted, and with each tile in one piece.
pub fn rendered(text: &str) -> String {
    let text = if ["</t", "<br", "</pre"].iter().any(|tag| text.to_ascii_lowercase().contains(tag))
    {
        from_html(text)
    } else if text.contains('&') && text.contains(r"\\") {
        from_latex(text)
    } else {
        without_colours(&unescaped(text))
    };
    let text = text.replace("->", ":").replace(['<', '>'], " ");
    unquoted(&without_thousands(&text))
}

fn from_html(text: &str) -> String {
    let text = text.replace("&nbsp;", " ");
    let text = if text.to_ascii_lowercase().contains("<tr") {
        text.replace(['\n', '\t'], " ")
    } else {
        text
    };
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, content) = piece.split_once('>').unwrap_or(("", piece));
        plain += match tag.split(' ').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "td" | "th" => "|",
            "/tr" => "|\n",
            "tr" | "br" | "br/" | "/p" => "\n",
            _ => " ",
        };
        plain += content;
    }
    plain
}

fn from_latex(text: &str) -> String {
    let text = text.replace(r"\\", "\n").replace('&', ",").replace('~', " ");
    let mut pieces = text.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let mut rest = piece.trim_start_matches(char::is_alphabetic);
        // Of other commands, such as `\textbf`, the argument is shown.
        while ["begin", "end", "cellcolor", "cline"].iter().any(|name| piece.starts_with(name))
            && rest.starts_with(['{', '['])
        {
            rest = rest.split_once(['}', ']']).map_or("", |(_, after)| after);
        }
        plain += rest;
    }
    plain
}

/// A string as a program or a console quotes it.
fn unescaped(text: &str) -> String {
    let escapes = [(r"\r\n", "\n"), (r"\n", "\n"), (r"\t", "\t"), ("\\\"", "\"")];
    let colours = [r"\x1b", r"\033", r"\u001b", "␛"].map(|written| (written, ESCAPE));
    escapes.iter().chain(&colours).fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}

/// An ANSI sequence ends at its first letter.
pub fn without_colours(text: &str) -> String {
    let mut pieces = text.split(ESCAPE);
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        shown.push(' ');
        shown += piece.split_once(char::is_alphabetic).map_or(piece, |it| it.1);
    }
    shown
}

/// Joins `16,384` or `16 384`. This cannot join two cells: the last three digits of a tile from
/// 2^10 to 2^40 are never a tile themselves.
fn without_thousands(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let starts_word = !plain.ends_with(|c: char| c.is_alphanumeric() || c == '.');
        let length = match grouped_tile(rest).filter(|_| starts_word) {
            Some((tile, length)) => {
                plain += &format!("{tile:>length$}");
                length
            }
            None => {
                plain.push(next);
                next.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    plain
}

/// The tile in groups of three digits that the text starts with, and its length.
fn grouped_tile(text: &str) -> Option<(u64, usize)> {
    let digits =
        |from: usize| text.bytes().skip(from).take(4).take_while(u8::is_ascii_digit).count();
    let mut end = Some(digits(0)).filter(|count| (1..=3).contains(count))?;
    let mut number: u64 = text[..end].parse().ok()?;
    while number < 1 << 40 && text[end..].starts_with([',', ' ', '\'', '_']) && digits(end + 1) == 3
    {
        number = 1000 * number + text[end + 1..end + 4].parse::<u64>().ok()?;
        end += 4;
        if number >= 1024 && rank_of(number).is_some() {
            return Some((number, end));
        }
    }
    None
}

/// In a list, an empty string is an empty cell.
fn unquoted(text: &str) -> String {
    let text = text.replace('\'', "\"");
    let (mut plain, mut rest) = (String::new(), text.as_str());
    while let Some((before, after)) = rest.split_once('"') {
        plain += before;
        let opens =
            plain.ends_with([' ', '[', ',']) && (!before.is_empty() || plain.ends_with(' '));
        let closed = after.strip_prefix(' ').unwrap_or(after).strip_prefix('"');
        rest = match closed.filter(|after| opens && after.starts_with([' ', ']'])) {
            Some(after) => {
                plain.push('.');
                after
            }
            None => after,
        };
    }
    plain + rest
}
