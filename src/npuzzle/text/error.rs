//! The one error of the board and move readers.

use std::error::Error;
use std::fmt;

/// Why a text could not be read: the line, the cause and, where possible, how to fix it.
///
/// ```
/// use statewalk::npuzzle::Board;
///
/// let error = "1 2 3\n4 0 6\n7 5 5".parse::<Board>().unwrap_err();
/// assert_eq!(error.line(), Some(3));
/// assert_eq!(error.to_string(), "line 3: tile 5 is repeated, and 8 is missing");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ParseError {
    line: Option<u32>,
    cause: String,
}

impl ParseError {
    pub(super) fn at(line: u32, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub(super) fn of_text(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub(super) fn with_cure(self, cure: &str) -> Self {
        Self { cause: format!("{}; {cure}", self.cause), ..self }
    }

    /// Whether the word that the message quotes has `character` in it.
    pub(super) fn quotes(&self, character: char) -> bool {
        self.cause.split('"').nth(1).is_some_and(|word| word.contains(character))
    }

    /// The line at fault, counted from 1, unless the fault lies with the text as a whole.
    pub fn line(&self) -> Option<usize> {
        self.line.map(|line| line as usize)
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(formatter, "line {line}: ")?;
        }
        formatter.write_str(&self.cause)
    }
}

impl Error for ParseError {}

/// Quotes a user's word for a message: cut short, and with no control character left to act on a terminal.
pub(super) fn quote(word: &str) -> String {
    const SHOWN: usize = 24;
    let mut shown: String = word.chars().take(SHOWN).collect();
    if shown.len() < word.len() {
        shown.push_str("...");
    }
    format!("{shown:?}")
}
