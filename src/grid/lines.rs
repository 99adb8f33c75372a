//! The lines of a map or a scenario file, and errors that name one.

use super::error::GridError;

/// A line's number, counted from 1, and its text.
pub(super) type Line<'a> = (usize, &'a str);

/// All lines, whether they end in LF, CRLF or CR.
pub(super) fn all_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = text.trim_start_matches('\u{feff}').split('\n');
    (1..).zip(lines.flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// The lines that are not blank, without the white space around them.
pub(super) fn trimmed<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
) -> impl Iterator<Item = Line<'a>> + Clone {
    lines.map(|(line, text)| (line, text.trim())).filter(|(_, text)| !text.is_empty())
}

pub(super) fn fault(line: usize, reason: impl Into<String>) -> GridError {
    GridError::Text { line, reason: reason.into() }
}

/// The beginning of some text, quoted for a message.
pub(super) fn quoted(text: &str) -> String {
    let end = text.char_indices().nth(24).map_or(text.len(), |(end, _)| end);
    format!("{:?}{}", &text[..end], if end < text.len() { "..." } else { "" })
}
