//! Boards and moves as text.
//!
//! Reading takes three linear passes: `scan` splits the text into rows of cells, `settle` decides
//! the cells that depend on their neighbours, and `group` makes boards of the rows.

mod block;
mod error;
mod group;
mod label;
mod notation;
mod scan;
mod settle;
mod token;

use std::fmt;
use std::str::FromStr;

pub use error::ParseError;
use group::Found;
use label::Role;
pub use notation::Notation;

use super::Board;

const MAX_SIDE: usize = Board::MAX_SIDE;

const MAX_TEXT_BYTES: usize = 64 << 20;

/// Reads every board of a text, in the order written.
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
pub fn read_boards(text: &str) -> Result<Vec<Board>, ParseError> {
    Ok(read(text)?.into_iter().map(|found| found.board).collect())
}

/// Reads a start and, if the text has a second board, the goal.
///
/// The start comes first, unless both boards have labels that say otherwise: `start`, `initial` or
/// `初始`, and `goal`, `target`, `目标` or `目標`.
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
pub fn read_start_and_goal(text: &str) -> Result<(Board, Option<Board>), ParseError> {
    let role = |found: &Found| found.label.map(|label| label.role);
    let fault = |found: &Found, cause: &str| {
        Err(ParseError::at(found.label.map_or(found.line, |label| label.line), cause))
    };
    let found = read(text)?;
    let (start, goal) = match &found[..] {
        [only] if only.label.is_some_and(|label| label.promises_goal()) => {
            return fault(only, "the only board is labelled as the goal; add the start");
        }
        [start] => return Ok((start.board.clone(), None)),
        [first, second] => match (role(first), role(second)) {
            (Some(Role::Goal), Some(Role::Start)) => (second, first),
            (Some(Role::Goal), Some(Role::Goal)) | (Some(Role::Start), Some(Role::Start)) => {
                return fault(
                    second,
                    "both boards have the same label; label one start and one goal",
                );
            }
            (Some(Role::Goal), _) | (_, Some(Role::Start)) => {
                return fault(
                    first,
                    "the goal seems to come first; label both boards, or swap them",
                );
            }
            (None | Some(Role::Illegible), Some(Role::Illegible)) => {
                return fault(second, "the label cannot be read; save the file as UTF-8 text");
            }
            _ => (first, second),
        },
        _ => return Err(too_many(&found, 2, "a start and a goal at most")),
    };
    let [start_shape, goal_shape] =
        [start, goal].map(|found| format!("{}x{}", found.board.rows(), found.board.cols()));
    if start_shape != goal_shape {
        return fault(goal, &format!("the goal is {goal_shape}, but the start is {start_shape}"));
    }
    Ok((start.board.clone(), Some(goal.board.clone())))
}

/// At least one board.
fn read(text: &str) -> Result<Vec<Found>, ParseError> {
    check_length(text)?;
    let mut sheet = scan::scan(text)?;
    settle::settle(&mut sheet)?;
    group::group(&sheet)
}

fn check_length(text: &str) -> Result<(), ParseError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(ParseError::of_text("the text is longer than the limit of 64 MiB"));
    }
    Ok(())
}

fn too_many(found: &[Found], allowed: usize, expected: &str) -> ParseError {
    ParseError::at(
        found[allowed].line,
        format!("expected {expected}, but found {} boards", found.len()),
    )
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

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut found = read(text)?;
        if found.len() > 1 {
            return Err(too_many(&found, 1, "one board"));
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
