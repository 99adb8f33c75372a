//! Tells titles and labels from tiles, and the start's label from the goal's.

use super::token::{Cell, Token, different_digits, number_or_size, tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Start,
    Goal,
    /// In an encoding that could not be read, so it may name either.
    Illegible,
}

/// Words that say what the next board is.
#[derive(Debug, Clone, Copy)]
pub(super) struct Label {
    pub(super) role: Role,
    pub(super) line: u32,
    /// `Goal:` and `Goal state` promise a board; `Goal reached in 4 moves` does not.
    pub(super) promises_board: bool,
}

impl Label {
    pub(super) fn promises_goal(&self) -> bool {
        self.promises_board && self.role == Role::Goal
    }

    /// Whether this label replaces an earlier one that still waits for its board.
    pub(super) fn outranks(&self, earlier: Option<Self>) -> bool {
        earlier.is_none_or(|earlier| {
            self.role != Role::Illegible && (self.promises_board || !earlier.promises_board)
        })
    }
}

pub(super) fn role(text: &str) -> Option<Role> {
    let text = text.to_lowercase();
    let names = |words: &[&str]| words.iter().any(|word| text.contains(word));
    match (names(&["start", "initial", "初始"]), names(&["goal", "target", "目标", "目標"])) {
        (true, false) => Some(Role::Start),
        (false, true) => Some(Role::Goal),
        _ => text.contains('\u{fffd}').then_some(Role::Illegible),
    }
}

/// What part of a line holds.
#[derive(Debug, Default)]
pub(super) struct Census {
    pub(super) cells: usize,
    pub(super) words: usize,
    /// Words and everything else that is no cell.
    pub(super) strays: usize,
    /// Tokens with digits that could be meant as tiles.
    pub(super) numbers: usize,
    /// Whether skipping this text could lose a whole board.
    pub(super) hides_board: bool,
    /// Whether some cell can be read as `RxC`.
    pub(super) has_size: bool,
}

impl Census {
    pub(super) fn of(text: &str) -> Self {
        let mut census = Self::default();
        // Tiles since the last word; the smallest square board has three and a blank.
        let mut streak = 0;
        for (token, _, word) in tokens(text).filter(|(token, ..)| !token.is_separator()) {
            let has_digit = word.contains(|c: char| c.is_ascii_digit());
            let is_size = word.len() > 2 && matches!(number_or_size(word), Some(Cell::Size(..)));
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
            census.hides_board |= streak >= 4 || token == Token::Run || is_mistyped_run;
        }
        census
    }
}

/// Parts what stands before a `:` or `=` into the value of an earlier label and the label itself,
/// as in `start: [1, 0, 3, 2], goal:`.
pub(super) fn split_label(text: &str) -> (&str, &str) {
    let first_word = tokens(text).find(|(token, ..)| token.is_stray());
    text.split_at(first_word.map_or(text.len(), |(_, offset, _)| offset))
}

/// Parts code such as `np.array([1, 0, 3, 2])` into the name, which is a label, and the rest.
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
