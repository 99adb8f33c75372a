//! Characters to lines and tokens.

use super::error::ParseError;

const MAX_TEXT_BYTES: usize = 64 << 20;

/// What may stand for the blank besides 0.
const BLANK_MARKS: &[u8] = b"xXbB_*.-";

/// What programs write for a number they lack. Taken for a title or a comment, these would hide a row.
const MISSING_NUMBERS: [&str; 6] = ["nan", "na", "inf", "infinity", "none", "null"];
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// One place in a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    /// A tile, the blank (0), a size or a count.
    Number(u32),
    /// Three different digits or blank marks. Only their neighbours tell whether `120` is a tile
    /// and `2x3` a size, or whether they are rows of a 3x3 board.
    Triple([u8; 3]),
    /// `RxC`.
    Size(u16, u16),
    /// A field of a table with nothing in it: a margin, or the blank.
    Empty,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Cell(Cell),
    /// A whole 3x3 board with nothing between its tiles.
    Run,
    /// Meant as a number but not a valid tile, such as `5.5`, `1O` or `NaN`.
    Garbled,
    /// Two letters or more, any letter of another script, or a date such as `2026-01-31`.
    Word,
    /// A lone letter, or punctuation.
    Other,
    /// A character that separates the fields of a table.
    Delimiter,
    Slash,
    Open,
    Close,
}

impl Token {
    pub(super) fn is_separator(self) -> bool {
        matches!(self, Self::Delimiter | Self::Slash | Self::Open | Self::Close)
    }

    pub(super) fn is_stray(self) -> bool {
        matches!(self, Self::Garbled | Self::Word | Self::Other)
    }
}

/// Visits each line with its number, its comment cut off and its characters made plain.
pub(super) fn for_each_line(
    text: &str,
    mut visit: impl FnMut(u32, &str) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(ParseError::of_text("the text is longer than the limit of 64 MiB"));
    }
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let mut plain = String::new();
    for (number, line) in (1..).zip(lines) {
        let comment = line.find('#').map_or("", |start| &line[start..]);
        if let Some(error) = SPREADSHEET_ERRORS.iter().find(|&error| comment.starts_with(error)) {
            return Err(ParseError::at(
                number,
                format!("a cell holds the spreadsheet error {error}"),
            ));
        }
        plain.clear();
        plain.extend(line.chars().map(ascii_twin).take_while(|&character| character != '#'));
        visit(number, &plain)?;
    }
    Ok(())
}

pub(super) fn is_dash(character: char) -> bool {
    ascii_twin(character) == '-'
}

/// What a character means here. Quotes and invisible characters mean a space.
fn ascii_twin(character: char) -> char {
    match character {
        '\t' | ' ' | '0'..='9' => character,
        '"' | '\'' | '`' | '‘' | '’' | '“' | '”' | '„' | '＂' | '＇' => ' ',
        '\u{1a}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ' ',
        '！'..='～' => char::from((u32::from(character) - u32::from('！')) as u8 + b'!'),
        '、' => ',',
        '。' => '.',
        '【' | '「' => '(',
        '】' | '」' => ')',
        '×' => 'x',
        '−' | '‐'..='―' => '-',
        '│' | '┃' | '║' => '|',
        '─'..='╿' => '+',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// The tokens of part of a plain line, each with its offset and text.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token, usize, &str)> {
    // Beside another delimiter, a tab is only padding.
    let tab_delimits = !text.contains([',', ';', '|']);
    let separator = move |byte: u8| match byte {
        b',' | b';' | b'|' => Some(Token::Delimiter),
        b'\t' if tab_delimits => Some(Token::Delimiter),
        b'/' => Some(Token::Slash),
        b'[' | b'(' | b'{' => Some(Token::Open),
        b']' | b')' | b'}' => Some(Token::Close),
        _ => None,
    };
    let ends_word = move |byte: u8| matches!(byte, b' ' | b'\t') || separator(byte).is_some();
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let is_padding = |&byte: &u8| ends_word(byte) && separator(byte).is_none();
        let start = end + bytes[end..].iter().position(|byte| !is_padding(byte))?;
        let token = separator(bytes[start]);
        end = match token {
            Some(_) => start + 1,
            None => start + bytes[start..].iter().take_while(|&&byte| !ends_word(byte)).count(),
        };
        let word = &text[start..end];
        Some((token.unwrap_or_else(|| classify(word)), start, word))
    })
}

#[inline]
fn classify(word: &str) -> Token {
    if let Ok(triple) = word.as_bytes().try_into()
        && different_digits(word) == 3
    {
        return Token::Cell(Cell::Triple(triple));
    }
    if word.len() == 9 && different_digits(word) >= 7 {
        return Token::Run;
    }
    if let Some(cell) = number_or_size(word) {
        return Token::Cell(cell);
    }
    if MISSING_NUMBERS.iter().any(|missing| missing.eq_ignore_ascii_case(word)) {
        return Token::Garbled;
    }
    // The replacement character stands for a letter in an encoding that could not be read.
    let is_other_script = |c: char| !c.is_ascii() && c.is_alphabetic() || c == '\u{fffd}';
    let letters = word.bytes().filter(u8::is_ascii_alphabetic).count();
    let is_date = word.split('-').map(str::len).eq([4, 2, 2]);
    if letters >= 2 || word.contains(is_other_script) || is_date {
        Token::Word
    } else if word.contains(|c: char| c.is_ascii_digit())
        && !word.starts_with(|c: char| c.is_ascii_alphabetic())
    {
        Token::Garbled
    } else {
        Token::Other
    }
}

#[inline]
pub(super) fn number_or_size(word: &str) -> Option<Cell> {
    let digits = |word: &str| {
        let plain = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        plain.then(|| word.parse::<u32>().ok())?
    };
    if let Some(number) = digits(word) {
        return Some(Cell::Number(number));
    }
    if matches!(word.as_bytes(), [mark] if BLANK_MARKS.contains(mark)) || word == "-1" {
        return Some(Cell::Number(0));
    }
    if let Some((rows, cols)) = word.split_once(['x', 'X', '*']) {
        let side = |word| u16::try_from(digits(word)?).ok();
        return Some(Cell::Size(side(rows)?, side(cols)?));
    }
    let (whole, _) = word.split_once(['.', 'e', 'E'])?;
    digits(whole.strip_prefix('-').unwrap_or(whole))?;
    match word.parse::<f64>().ok()? {
        -1.0 => Some(Cell::Number(0)),
        value if f64::from(value as u32) == value => Some(Cell::Number(value as u32)),
        _ => None,
    }
}

/// The tile that one character of a run stands for.
pub(super) fn digit(byte: u8) -> Option<u32> {
    char::from(byte).to_digit(10).or(BLANK_MARKS.contains(&byte).then_some(0))
}

/// How many different tiles a word holds when read as a run; 0 if it cannot be one.
pub(super) fn different_digits(word: &str) -> u32 {
    let seen = word.bytes().try_fold(0u32, |seen, byte| Some(seen | 1 << digit(byte)?));
    seen.map_or(0, u32::count_ones)
}
