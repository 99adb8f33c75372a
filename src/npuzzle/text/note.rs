//! What the reader assumed.

use std::fmt;

/// Something that [`read_puzzles`](super::read_puzzles) assumed or skipped, which the text's author
/// should be told. Lines are counted from 1.
///
/// ```
/// use statewalk::npuzzle::{Grouping, read_puzzles};
///
/// let notes = read_puzzles("1 2 3 4 0 6 7 5 8\n2", Grouping::Single)?.notes;
/// assert_eq!(notes[0].to_string(), "the number on line 2 follows the last board, and is skipped");
/// # Ok::<(), statewalk::npuzzle::ParseError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Note {
    /// No label said which board is the start, so the board on line `start` was taken as the start
    /// and the one on line `goal` as the goal.
    #[non_exhaustive]
    StartThenGoal { start: usize, goal: usize },
    /// The 2 on `line` may count two puzzles, but its boards were taken as a start and a goal.
    #[non_exhaustive]
    MayBeTwoPuzzles { line: usize },
    /// Boards that could be starts and goals in turn were all taken as starts.
    #[non_exhaustive]
    MayBePairs,
    /// The board on `line` was taken as the goal of all the others.
    #[non_exhaustive]
    SharedGoal { line: usize },
    /// The words on `line` may label a goal, but their board was taken as a start.
    #[non_exhaustive]
    MayBeGoal { line: usize },
    /// No blank was written, so `tile`, the number of cells, was taken for it.
    #[non_exhaustive]
    HighestIsBlank { tile: usize },
    /// A lone number on `line`, after the boards, was skipped.
    #[non_exhaustive]
    SkippedNumber { line: usize },
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::StartThenGoal { start, goal } => format!(
                "the first board (line {start}) is taken as the start, \
                 and the second (line {goal}) as the goal"
            ),
            Self::MayBeTwoPuzzles { line } => format!("the 2 on line {line} may count two cases"),
            Self::MayBePairs => "every board is taken as a start".to_owned(),
            Self::SharedGoal { line } => {
                format!("the board on line {line} is taken as the goal of all the others")
            }
            Self::MayBeGoal { line } => format!(
                "line {line} may label a goal, but its board is taken as a start; \
                 write `goal:` if it is one"
            ),
            Self::HighestIsBlank { tile } => format!("{tile} is taken as the blank"),
            Self::SkippedNumber { line } => {
                format!("the number on line {line} follows the last board, and is skipped")
            }
        })
    }
}
