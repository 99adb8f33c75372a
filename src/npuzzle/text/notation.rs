//! Move strings.

use super::error::{ParseError, quote};
use super::token::for_each_line;
use crate::npuzzle::board::Board;
use crate::npuzzle::moves::Move;

/// No board has room for more moves in one direction.
const MAX_COUNT: usize = Board::MAX_SIDE - 1;

/// Counts could otherwise blow a short text up to gigabytes.
const MAX_MOVES: usize = 1 << 28;

/// The names of each of [`Move::ALL`]. A word comes before the letter that it begins with.
const NAMES: [[&str; 3]; 4] =
    [["up", "U", "上"], ["left", "L", "左"], ["right", "R", "右"], ["down", "D", "下"]];

const SEPARATORS: [char; 11] = [' ', '\t', ',', ';', '|', '[', ']', '(', ')', '{', '}'];

/// What the letters `U L R D` of a move string name.
///
/// ```
/// use statewalk::npuzzle::{Move, Notation};
///
/// let moves = Notation::Blank.parse("R2 u")?;
/// assert_eq!(moves, [Move::Right, Move::Right, Move::Up]);
/// assert_eq!(Notation::Blank.format(&moves), "RRU");
/// assert_eq!(Notation::Tile.format(&moves), "LLD");
/// assert_eq!(Notation::Blank.format_counts(&moves), "R2U");
/// assert_eq!(Notation::Blank.format_words(&moves), "right right up");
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
    /// Reads letters, the words `up`, `left`, `right` and `down`, or 上 左 右 下, in either case and
    /// each with an optional count (`R2`). White space, commas, quotes, brackets, `->` and `#`
    /// comments are skipped.
    ///
    /// # Errors
    ///
    /// Any other character, a count outside 1 to 254 (no board has room for more), a text over
    /// 64 MiB, or more than 2<sup>28</sup> moves.
    #[inline]
    pub fn parse(self, text: &str) -> Result<Vec<Move>, ParseError> {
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
        moves.iter().map(|&step| self.letter(step)).collect()
    }

    /// Writes capital letters, each with a count if it is repeated.
    #[inline]
    pub fn format_counts(self, moves: &[Move]) -> String {
        let runs = moves.chunk_by(Move::eq).flat_map(|run| run.chunks(MAX_COUNT));
        runs.map(|run| match run.len() {
            1 => self.letter(run[0]).to_owned(),
            count => format!("{}{count}", self.letter(run[0])),
        })
        .collect()
    }

    /// Writes a word a move, with spaces between.
    #[inline]
    pub fn format_words(self, moves: &[Move]) -> String {
        let words = moves.iter().map(|&step| NAMES[self.convert(step) as usize][0]);
        words.collect::<Vec<_>>().join(" ")
    }

    fn letter(self, step: Move) -> &'static str {
        NAMES[self.convert(step) as usize][1]
    }

    fn convert(self, step: Move) -> Move {
        match self {
            Self::Blank => step,
            Self::Tile => step.opposite(),
        }
    }
}

/// Reads moves that are written as the numbers of the tiles moved, as
/// [`Board::moved_tiles`] gives them.
///
/// ```
/// use statewalk::npuzzle::{Move, read_moved_tiles};
///
/// let moves = read_moved_tiles(&"0 1/3 2".parse()?, "1, 2")?;
/// assert_eq!(moves, [Move::Right, Move::Down]);
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
///
/// # Errors
///
/// A word that is not the number of a tile beside the blank, or a text over 64 MiB.
#[inline]
pub fn read_moved_tiles(start: &Board, text: &str) -> Result<Vec<Move>, ParseError> {
    let (mut tiles, mut blank) = (Vec::from_iter(start.tiles()), start.blank());
    let mut moves = Vec::new();
    for_each_word(text, |word| {
        let mut neighbours = Move::ALL
            .into_iter()
            .filter_map(|step| Some((step, step.target(blank, start.rows(), start.cols())?)));
        let Some((step, cell)) = neighbours.find(|&(_, cell)| word.parse() == Ok(tiles[cell]))
        else {
            let number = moves.len() + 1;
            return Err(format!(
                "move {number} is illegal: {} is no tile beside the blank",
                quote(word)
            ));
        };
        tiles.swap(blank, cell);
        blank = cell;
        moves.push(step);
        Ok(())
    })?;
    Ok(moves)
}

fn for_each_word(
    text: &str,
    mut visit: impl FnMut(&str) -> Result<(), String>,
) -> Result<(), ParseError> {
    for_each_line(text, |number, line| {
        let words = line.split("->").flat_map(|part| part.split(SEPARATORS));
        let visited = words.filter(|word| !word.is_empty()).try_for_each(&mut visit);
        visited.map_err(|cause| ParseError::at(number, cause))
    })
}

fn for_each_move(text: &str, mut visit: impl FnMut(Move, usize)) -> Result<(), ParseError> {
    for_each_word(text, |word| {
        let mut rest = word;
        while let Some(first) = rest.chars().next() {
            let Some((step, name)) = leading_move(rest) else {
                return Err(format!(
                    "{first:?} in {} is no move; write U, L, R and D, or up, left, right and down, \
                     each with an optional count after it",
                    quote(word)
                ));
            };
            let digits = rest[name..].bytes().take_while(u8::is_ascii_digit).count();
            let written;
            (written, rest) = rest.split_at(name + digits);
            let count = if digits == 0 { Ok(1) } else { written[name..].parse() };
            let Ok(count @ 1..=MAX_COUNT) = count else {
                return Err(format!(
                    "the count in {} is not from 1 to {MAX_COUNT}",
                    quote(written)
                ));
            };
            visit(step, count);
        }
        Ok(())
    })
}

/// The move whose name begins `text`, and the length of that name.
#[inline]
fn leading_move(text: &str) -> Option<(Move, usize)> {
    let begins =
        |name: &&str| text.get(..name.len()).is_some_and(|head| head.eq_ignore_ascii_case(name));
    let mut named = Move::ALL.into_iter().zip(NAMES);
    named.find_map(|(step, names)| Some((step, names.into_iter().find(begins)?.len())))
}
