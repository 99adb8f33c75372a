//! Tells the tiles of a line from its title, label or remark.

use super::token::{Cell, Token, different_digits, digit, number_or_size, tokens};

/// Counts of the tokens in part of a line.
#[derive(Debug, Default)]
pub(super) struct Census {
    pub(super) cells: usize,
    pub(super) words: usize,
    /// Words and everything else that is not a cell.
    pub(super) strays: usize,
    /// Tokens with digits that could be meant as tiles.
    pub(super) numbers: usize,
    /// Whether skipping this text could lose a whole board.
    pub(super) hides_board: bool,
    /// Whether some cell can be read as `RxC`.
    pub(super) has_size: bool,
}

impl Census {
    #[inline]
    pub(super) fn of(text: &str) -> Self {
        let mut census = Self::default();
        // Tiles since the last word; the smallest square board has three and a blank.
        let mut streak = 0;
        for (token, _, word) in tokens(text).filter(|(token, ..)| !token.is_separator()) {
            let has_digit = word.contains(|c: char| c.is_ascii_digit());
            let is_size = is_size(word);
            census.has_size |= is_size;
            if token.is_stray() {
                census.strays += 1;
                census.words += usize::from(token == Token::Word);
                census.numbers += usize::from(token == Token::Garbled);
                streak = 0;
            } else {
                census.cells += 1;
                census.numbers += usize::from(has_digit && !is_size);
                streak += match token {
                    Token::Cell(Cell::Triple(_)) if !is_size => 2,
                    _ => usize::from(has_digit || streak > 0),
                };
            }
            let is_mistyped_run = word.len() <= 10 && different_digits(word) >= 8;
            let is_dashed_board = word.split('-').filter_map(number_or_size).count() >= 8;
            census.hides_board |=
                streak >= 4 || token == Token::Run || is_mistyped_run || is_dashed_board;
        }
        census
    }

    /// Whether the text is as short as a label: `Goal state`, but not `Goal reached in 4 moves`.
    pub(super) fn is_name(&self) -> bool {
        self.words <= 2 && self.numbers == 0
    }
}

#[inline]
fn is_size(word: &str) -> bool {
    word.len() > 2 && matches!(number_or_size(word), Some(Cell::Size(..)))
}

/// Whether a line only draws, like `+---+`, `|:-:|` or `- - -`. One mark alone is a blank.
#[inline]
pub(super) fn is_rule(line: &str) -> bool {
    if line.contains(char::is_alphanumeric) || line.contains('\u{fffd}') {
        return false;
    }
    let census = Census::of(line);
    census.strays > 0 || census.cells > 1
}

/// Whether a line has undecodable bytes and no readable word, as Chinese saved as GBK or Big5 has.
/// One ASCII letter is no word, since it may be the second byte of a character.
pub(super) fn is_unreadable(line: &str) -> bool {
    let is_word = |pair: &[u8]| pair.iter().all(u8::is_ascii_alphabetic);
    line.contains('\u{fffd}') && !line.as_bytes().windows(2).any(is_word)
}

/// Whether a line is the letter B with only punctuation around it, as in `(b)`.
pub(super) fn is_lone_b(line: &str) -> bool {
    matches!(line.trim_matches(|c: char| !c.is_alphanumeric()), "b" | "B")
}

/// Whether a text begins with two tiles, as no title does. The marks that prose has too, as in
/// `8 - puzzle`, `1. 8 puzzle`, `1) 8 puzzle`, `1 b) warm-up` and `1/5/26 notes`, do not count as a
/// second tile.
#[inline]
pub(super) fn begins_with_row(text: &str) -> bool {
    let row = tokens(without_item_number(text))
        .take_while(|&(token, _, word)| !token.is_stray() && !matches!(word, "/" | ")"));
    let tiles = row.map(|(token, _, word)| match token {
        Token::Run => 9,
        Token::Cell(_) => {
            usize::from(!is_size(word) && !matches!(word, "-" | "*" | "." | "b" | "B"))
        }
        _ => 0,
    });
    tiles.sum::<usize>() >= 2
}

/// Removes `1.` from the start of a heading. If `1.` is a tile, as numpy writes it, the next tile
/// has a point too.
#[inline]
fn without_item_number(text: &str) -> &str {
    match text.trim_start().split_once(". ") {
        Some((number, rest)) if number.parse::<u8>().is_ok() && !rest.contains('.') => rest,
        _ => text,
    }
}

/// Splits a row from the remark after it, unless the remark could be mistyped tiles.
#[inline]
pub(super) fn split_remark(text: &str) -> Option<(&str, &str)> {
    let (first, mut offset, word) = tokens(text).find(|(token, ..)| token.is_stray())?;
    // Chinese needs no space after the last tile.
    offset += word
        .find(|c: char| !c.is_ascii_digit())
        .filter(|&end| !word.as_bytes()[end].is_ascii())
        .unwrap_or(0);
    let before = &text[..offset];
    let bracket = before.find('(').filter(|_| !before.contains(')') && !text.starts_with('('));
    let opening = [before.find("//"), before.find("/*"), bracket].into_iter().flatten().min();
    let (row, remark) = text.split_at(opening.unwrap_or(offset));
    let census = Census::of(remark);
    let is_prose = census.words >= census.numbers.max(1)
        && !census.hides_board
        && !begins_with_row(remark.trim_start_matches('/'));
    (is_prose && (opening.is_some() || first != Token::Garbled)).then_some((row, remark))
}

/// Replaces the dashes that separate a row's tiles with spaces, as in `4-_-6` and `4 - 0 - 6`. A
/// dash with space on one side only is a sign, and a long number belongs to a date or a run.
#[inline]
pub(super) fn without_dashes(text: &str) -> Option<String> {
    let is_tile = |byte: &u8| *byte != b'-' && digit(*byte).is_some();
    let mut bytes = text.as_bytes().to_vec();
    for (place, _) in text.match_indices('-') {
        let parts_tiles = match text.as_bytes().split_at(place) {
            ([.., left, b' '], [_, b' ', right, ..]) => is_tile(left) && *right != b'-',
            ([.., left], [_, right, ..]) => is_tile(left) && is_tile(right),
            _ => false,
        };
        if parts_tiles {
            bytes[place] = b' ';
        }
    }
    let has_long_number =
        |row: &str| tokens(row).any(|(.., word)| word.len() == 4 && word.parse::<u16>().is_ok());
    String::from_utf8(bytes).ok().filter(|row| begins_with_row(row) && !has_long_number(row))
}

/// Splits the text before a `:` or `=` into the value of an earlier label and the label itself, as
/// in `start: [1, 0, 3, 2], goal:`.
#[inline]
pub(super) fn split_label(text: &str) -> (&str, &str) {
    let first_word = tokens(text).find(|(token, ..)| token.is_stray());
    text.split_at(first_word.map_or(text.len(), |(_, offset, _)| offset))
}

/// Splits code such as `np.array([1, 0, 3, 2])` into the name, which is a label, and the rest.
#[inline]
pub(super) fn split_call(text: &str) -> (&str, &str) {
    let after_name = tokens(text).find(|(token, ..)| !matches!(token, Token::Word | Token::Other));
    match after_name {
        // With one number, `Puzzle(2)` is a title.
        Some((Token::Open, offset, _))
            if text[..offset].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '!')
                && Census::of(&text[offset..]).cells != 1 =>
        {
            text.split_at(offset)
        }
        _ => ("", text),
    }
}
