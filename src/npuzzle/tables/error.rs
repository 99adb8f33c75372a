//! The ways that making or keeping tables fails.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::shape::MAX_CELLS;
use crate::error::StopReason;

/// Why tables could not be made, saved, listed or removed.
///
/// ```
/// use statewalk::npuzzle::{Goal, PatternDatabase, TableError};
///
/// let goal = Goal::BlankLast.board(5, 5)?;
/// let result = PatternDatabase::builder(&goal).partition("1-12/13-24".parse()?).build();
/// assert!(matches!(result, Err(TableError::TooBig { .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the feature `tables`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableError {
    /// The board has this many cells, but tables support at most 25.
    TooManyCells(usize),
    /// The partition is unreadable or does not fit the goal, for the reason given.
    InvalidPartition(String),
    /// The tables are for a goal that differs by more than labels and symmetry.
    OtherGoal,
    /// The tables would exceed the memory limit. Nothing was allocated.
    #[non_exhaustive]
    TooBig {
        /// About how many bytes building them takes.
        needed: u64,
        /// The limit in bytes.
        limit: u64,
    },
    /// The time limit passed, the token was cancelled, or the system refused memory.
    Stopped(StopReason),
    /// The cache folder could not be read or written.
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The kind of failure.
        kind: io::ErrorKind,
        /// The system's description of it.
        message: String,
    },
}

impl TableError {
    /// For `map_err`.
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |error| Self::Io { path: path.to_owned(), kind: error.kind(), message: error.to_string() }
    }
}

impl From<StopReason> for TableError {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyCells(cells) => write!(
                formatter,
                "tables are for boards of up to {MAX_CELLS} cells, and this one has {cells}"
            ),
            Self::InvalidPartition(reason) => write!(formatter, "invalid partition: {reason}"),
            Self::OtherGoal => formatter.write_str(
                "the tables are for another shape, or for a goal with the blank elsewhere",
            ),
            Self::TooBig { needed, limit } => write!(
                formatter,
                "building these tables takes about {} MiB, over the memory limit of {} MiB; use \
                 smaller groups or raise the limit",
                needed.div_ceil(1 << 20),
                limit >> 20,
            ),
            Self::Stopped(reason) => write!(formatter, "building the tables stopped: {reason}"),
            Self::Io { path, message, .. } => {
                write!(formatter, "cannot use {} for tables: {message}", path.display())
            }
        }
    }
}

impl std::error::Error for TableError {}
