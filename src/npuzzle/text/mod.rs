//! Boards and moves as text.
//!
//! Reading takes four linear passes: `scan` splits the text into rows of cells, `resolve` decides
//! the cells that depend on their neighbours, `group` makes boards of the rows, and `pair` tells
//! starts from goals.

mod block;
mod error;
mod group;
mod label;
mod letters;
mod line;
mod notation;
mod note;
mod pair;
mod resolve;
mod scan;
mod token;

use std::fmt;
use std::str::FromStr;

pub use error::ParseError;
use group::Grouped;
pub use notation::{Notation, read_moved_tiles};
pub use note::Note;
use scan::Dashes;

use super::board::Board;

/// How [`read_puzzles`] takes boards that have no labels.
///
/// ```
/// use statewalk::npuzzle::{Grouping, read_puzzles};
///
/// let text = "283104765\n123804765";
/// assert_eq!(read_puzzles(text, Grouping::Batch)?.puzzles.len(), 2);
/// assert_eq!(read_puzzles(text, Grouping::Pairs)?.puzzles.len(), 1);
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grouping {
    /// There is one puzzle: a start, and perhaps a goal.
    Single,
    /// Each board is a start, unless a count at the top is half their number.
    Batch,
    /// Starts and goals come in turn.
    Pairs,
}

/// What [`read_puzzles`] found.
///
/// ```
/// use statewalk::npuzzle::{Grouping, Reading, read_puzzles};
///
/// let Reading { puzzles, notes, .. } = read_puzzles("1 2/4 3", Grouping::Single)?;
/// assert_eq!(puzzles, [("1 2/0 3".parse()?, None)]);
/// assert_eq!(notes[0].to_string(), "4 is taken as the blank");
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// Each start, with its goal if the text gives one. There is at least one.
    pub puzzles: Vec<(Board, Option<Board>)>,
    /// What was assumed or skipped.
    pub notes: Vec<Note>,
}

/// Reads starts and their goals, as the `npuzzle` command does.
///
/// Labels such as `start`, `init_state`, `S0`, `goal`, `final` and `目标` are honoured in either
/// order, and one goal may serve many starts.
///
/// ```
/// use statewalk::npuzzle::{Grouping, read_puzzles};
///
/// let text = "Sg: 123804765\nS0: 283104765\nS0: 283164705";
/// let puzzles = read_puzzles(text, Grouping::Batch)?.puzzles;
/// assert_eq!(puzzles[1], ("283164705".parse()?, Some("123804765".parse()?)));
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
///
/// # Errors
///
/// As [`read_boards`]; also boards that do not fit `grouping`, a goal whose shape is not its
/// start's, or labels that leave a start in doubt.
#[inline]
pub fn read_puzzles(text: &str, grouping: Grouping) -> Result<Reading, ParseError> {
    let mut grouped = read(text)?;
    let puzzles = match grouping {
        Grouping::Single => vec![pair::single(&mut grouped)?],
        Grouping::Batch | Grouping::Pairs => {
            pair::batch(&mut grouped, grouping == Grouping::Pairs)?
        }
    };
    Ok(Reading { puzzles, notes: grouped.notes })
}

/// Reads every board of a text, in the order written and whatever its label.
///
/// Boards may be written in any form that [`Board::from_str`] reads, one after another, with or
/// without empty lines between them.
///
/// ```
/// use statewalk::npuzzle::read_boards;
///
/// let boards = read_boards("# homework\n283104765\n[[4, 1, 2], [5, 0, 3]]\n")?;
/// assert_eq!(boards, ["2 8 3/1 0 4/7 6 5".parse()?, "4 1 2/5 0 3".parse()?]);
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
///
/// # Errors
///
/// The text holds no board, holds a faulty one, could mean two things, or is over 64 MiB.
#[inline]
pub fn read_boards(text: &str) -> Result<Vec<Board>, ParseError> {
    Ok(read(text)?.found.into_iter().map(|found| found.board).collect())
}

/// Reads a start and, if the text has a second board, the goal.
///
/// The start comes first, unless both boards have labels that say otherwise. This is
/// [`read_puzzles`] for [`Grouping::Single`], without the notes.
///
/// ```
/// use statewalk::npuzzle::read_start_and_goal;
///
/// let (start, goal) = read_start_and_goal("Goal: 123804765\nStart: 283104765")?;
/// assert_eq!(start, "2 8 3/1 0 4/7 6 5".parse()?);
/// assert_eq!(goal, Some("1 2 3/8 0 4/7 6 5".parse()?));
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
///
/// # Errors
///
/// As [`read_boards`]; also more than two boards, two shapes, or labels that leave the start in doubt.
#[inline]
pub fn read_start_and_goal(text: &str) -> Result<(Board, Option<Board>), ParseError> {
    pair::single(&mut read(text)?)
}

/// At least one board. Dashes separate tiles only if they cannot be read as blanks and signs.
#[inline]
fn read(text: &str) -> Result<Grouped, ParseError> {
    let read_with = |dashes| {
        let mut sheet = scan::scan(text, dashes)?;
        resolve::resolve(&mut sheet)?;
        group::group(&sheet)
    };
    read_with(Dashes::Blanks).or_else(|error| match text.contains(token::is_dash) {
        true => read_with(Dashes::Separators)
            .map_err(|second| if error.quotes('-') { second } else { error }),
        false => Err(error),
    })
}

/// Reads exactly one board, as people write them: rows on lines or between slashes, CSV, drawn
/// tables and array literals, with 0, `x` or `_` for the blank. Titles, labels and `#` comments
/// are skipped. A board on one line is square, unless a size line such as `2x3` precedes it.
///
/// ```
/// use statewalk::npuzzle::Board;
///
/// let board: Board = "1 2 3/4 0 6/7 5 8".parse()?;
/// for text in ["123406758", "1,2,3\n4,,6\n7,5,8", "start = [[1, 2, 3], [4, _, 6], [7, 5, 8]]"] {
///     assert_eq!(text.parse::<Board>()?, board);
/// }
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
impl FromStr for Board {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut found = read(text)?.found;
        if found.len() > 1 {
            return Err(pair::too_many(&found, 1, "one board"));
        }
        Ok(found.swap_remove(0).board)
    }
}

/// Writes one row to a line, or with `{:#}` all on one line. Both read back as the same board,
/// so a board of one row or one column gets a size line.
///
/// ```
/// use statewalk::npuzzle::Board;
///
/// let board: Board = "[[4, 1, 2], [5, 0, 3]]".parse()?;
/// assert_eq!(format!("{board}"), "4 1 2\n5 0 3");
/// assert_eq!(format!("{board:#}"), "4 1 2/5 0 3");
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, cols) = (self.rows(), self.cols());
        let (row_end, width) = match formatter.alternate() {
            true => ("/", 0),
            false => ("\n", (rows * cols - 1).ilog10() as usize + 1),
        };
        let is_flat = rows == 1 || cols == 1;
        if is_flat {
            write!(formatter, "{rows}x{cols}{row_end}")?;
        }
        for (index, tile) in self.tiles().enumerate() {
            if index > 0 {
                formatter.write_str(if !is_flat && index % cols == 0 { row_end } else { " " })?;
            }
            write!(formatter, "{tile:width$}")?;
        }
        Ok(())
    }
}
