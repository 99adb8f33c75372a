//! Recognises boards that are written in letters, which would otherwise be skipped as titles.

/// Digits and letters can name the tiles of a 6x6 board, and no more.
const MAX_SIDE: usize = 6;
const BLANKS: &[u8] = b"0x_*.-";

/// The symbols of the latest lines that were not rows, since such a board may take several lines.
#[derive(Default)]
pub(super) struct Letters {
    lines: Vec<Vec<u8>>,
}

impl Letters {
    pub(super) fn clear(&mut self) {
        self.lines.clear();
    }

    /// Adds a line, and returns whether it holds a board in letters or is the last row of one.
    pub(super) fn ends_board(&mut self, text: &str) -> bool {
        if self.lines.len() == MAX_SIDE {
            self.lines.remove(0);
        }
        self.lines.push(symbols(text));
        has_letter_board(text)
            || (0..self.lines.len()).any(|first| is_board(&self.lines[first..].concat()))
    }
}

/// Whether one word of `text` is a board in letters.
pub(super) fn has_letter_board(text: &str) -> bool {
    let mut words = text.split([' ', '\t', ',', ';', '|']);
    words.any(|word| word.len() > 3 && is_board(&symbols(word)))
}

/// What could be tiles or blanks, in lower case. It stops when there are too many for a board.
fn symbols(text: &str) -> Vec<u8> {
    let bytes = text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || BLANKS.contains(byte));
    bytes.take(2 * MAX_SIDE * MAX_SIDE).map(|byte| byte.to_ascii_lowercase()).collect()
}

/// Whether the symbols are the tiles from A onwards, or from 1 to 9 and then from A. A board of
/// nine cells or more may have a typo.
fn is_board(symbols: &[u8]) -> bool {
    let has_blank = symbols.iter().any(|symbol| BLANKS.contains(symbol));
    let tiles = symbols.len() - usize::from(has_blank);
    let letters = symbols.iter().filter(|symbol| symbol.is_ascii_alphabetic()).count();
    // Without a blank, a few letters are a word, and letters in order are the header of a table.
    if letters < 3 || !has_blank && (tiles < 8 || symbols.is_sorted()) {
        return false;
    }
    let alphabet = b"123456789abcdefghijklmnopqrstuvwxyz";
    [&alphabet[9..], alphabet].into_iter().any(|names| {
        let found = names.iter().take(tiles).filter(|name| symbols.contains(name)).count();
        found + usize::from(tiles >= 8) >= tiles
    })
}
