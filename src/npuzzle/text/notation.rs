//! Move strings.

use super::error::quote;
use super::token::for_each_line;
use super::{MAX_SIDE, ParseError, check_length};
use crate::npuzzle::Move;

/// Counts could otherwise blow a short text up to gigabytes.
const MAX_MOVES: usize = 1 << 28;

const LETTERS: [(char, Move); 4] =
    [('U', Move::Up), ('L', Move::Left), ('R', Move::Right), ('D', Move::Down)];

/// What the letters `U L R D` of a move string name.
///
/// ```
/// use statewalk::npuzzle::{Move, Notation};
///
/// let moves = Notation::Blank.parse("R2 u")?;
/// assert_eq!(moves, [Move::Right, Move::Right, Move::Up]);
/// assert_eq!(Notation::Blank.format(&moves), "RRU");
/// assert_eq!(Notation::Tile.format(&moves), "LLD");
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// Where the blank goes, as [`Move`] does.
    #[default]
    Blank,
    /// Where the tile goes: the opposite direction.
    Tile,
}

impl Notation {
    /// Reads letters in either case, each with an optional count (`R2`). White space, commas,
    /// quotes, brackets and `#` comments are skipped.
    ///
    /// # Errors
    ///
    /// Any other character, a count outside 1 to 254 (no board has room for more), a text over
    /// 64 MiB, or more than 2<sup>28</sup> moves.
    pub fn parse(self, text: &str) -> Result<Vec<Move>, ParseError> {
        check_length(text)?;
        let mut total = 0;
        for_each_move(text, |_, count| total += count as u64)?;
        if total > MAX_MOVES as u64 {
            let cause = format!("{total} moves are too many; the limit is {MAX_MOVES}");
            return Err(ParseError::of_text(cause));
        }
        let mut moves = Vec::with_capacity(total as usize);
        for_each_move(text, |step, count| moves.resize(moves.len() + count, self.convert(step)))?;
        Ok(moves)
    }

    /// Writes one capital letter a move, with no counts.
    pub fn format(self, moves: &[Move]) -> String {
        let letter = |&step| LETTERS.iter().find(|(_, named)| *named == self.convert(step));
        moves.iter().filter_map(letter).map(|&(letter, _)| letter).collect()
    }

    fn convert(self, step: Move) -> Move {
        match self {
            Self::Blank => step,
            Self::Tile => step.opposite(),
        }
    }
}

fn for_each_move(text: &str, mut visit: impl FnMut(Move, usize)) -> Result<(), ParseError> {
    for_each_line(text, |number, line| {
        for word in line.split([' ', '\t', ',', ';', '|', '[', ']', '(', ')', '{', '}']) {
            let mut rest = word;
            while let Some(first) = rest.chars().next() {
                let named = LETTERS.iter().find(|(letter, _)| letter.eq_ignore_ascii_case(&first));
                let Some(&(_, step)) = named else {
                    let cause = format!(
                        "{first:?} in {} is no move; write the letters U, L, R and D, \
                         each with an optional count after it",
                        quote(word)
                    );
                    return Err(ParseError::at(number, cause));
                };
                let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
                let written;
                (written, rest) = rest.split_at(1 + digits);
                let count = if digits == 0 { Ok(1) } else { written[1..].parse() };
                let Ok(count @ 1..MAX_SIDE) = count else {
                    let cause = format!(
                        "the count in {} is not from 1 to {}",
                        quote(written),
                        MAX_SIDE - 1
                    );
                    return Err(ParseError::at(number, cause));
                };
                visit(step, count);
            }
        }
        Ok(())
    })
}
