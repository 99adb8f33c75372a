//! The ways a search ends without a solution.

use std::error::Error;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// Why a search returned no solution.
///
/// If several errors apply, a search returns the first in this order: `Failed`, `InvalidCost`,
/// `Stopped`, `CostOverflow`, `NoSolution`.
///
/// ```
/// use statewalk::{Bfs, SearchError, SearchStrategy, problem};
///
/// let clock = problem::from_fn(0, |&hour| [((), (hour + 2) % 12, 1)], |&hour| hour == 7);
/// assert_eq!(Bfs::new().solve(&clock), Err(SearchError::NoSolution));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
// A tag of one byte would split the copies of a `Result` into parts that stall the processor.
#[repr(usize)]
pub enum SearchError {
    /// There is no solution: the whole space was searched, or the problem is known to be
    /// unsolvable.
    NoSolution,
    /// The search stopped, or left states out, so a solution may still exist.
    Stopped(StopReason),
    /// No goal was found, and a path was dropped because its cost overflowed the cost type.
    CostOverflow,
    /// A step cost, an estimate or the cost bound was negative or NaN.
    InvalidCost,
    /// The problem, strategy and heuristic do not fit together, for the reason given.
    Unsupported(String),
    /// A file of a search on disk or of a saved table cannot be used, for the reason given.
    Storage(String),
    /// The problem's successor function [failed](crate::Problem::failure) with this error.
    Failed(ProblemError),
}

/// The error of a successor function. Two of them are equal if their messages are.
///
/// ```
/// use std::num::ParseIntError;
/// use statewalk::ProblemError;
///
/// let error = ProblemError::new("x".parse::<u32>().unwrap_err());
/// assert_eq!(error.to_string(), "invalid digit found in string");
/// assert!(error.downcast_ref::<ParseIntError>().is_some());
/// ```
#[derive(Clone, Debug)]
pub struct ProblemError(Arc<dyn Error + Send + Sync>);

impl ProblemError {
    /// Wraps an error or a message.
    pub fn new(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(error.into().into())
    }

    /// The original error, if it is an `E`.
    pub fn downcast_ref<E: Error + 'static>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl PartialEq for ProblemError {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for ProblemError {}

impl Hash for ProblemError {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.to_string().hash(hasher);
    }
}

// The error is only ever read, so a panic cannot leave it half changed.
impl UnwindSafe for ProblemError {}
impl RefUnwindSafe for ProblemError {}

impl fmt::Display for ProblemError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Error for ProblemError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.source()
    }
}

/// What stopped a search, or made it leave states out.
///
/// ```
/// use statewalk::{Bfs, SearchError, SearchStrategy, StopReason, problem};
///
/// let counting = problem::from_fn(0, |&number| [((), number + 1, 1)], |&number| number == 9);
/// let result = Bfs::new().max_depth(5).solve(&counting);
/// assert_eq!(result, Err(SearchError::Stopped(StopReason::Depth)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit passed.
    Time,
    /// The limit on expansions was reached.
    Expansions,
    /// The memory limit was reached, the system refused memory, or node indices ran out.
    Memory,
    /// Paths above the cost bound were dropped.
    Cost,
    /// Paths beyond the depth bound were dropped.
    Depth,
    /// The cancel token was cancelled.
    Cancelled,
    /// The strategy dropped states by design, as a beam does.
    Pruned,
}

impl From<StopReason> for SearchError {
    fn from(reason: StopReason) -> Self {
        Self::Stopped(reason)
    }
}

impl fmt::Display for SearchError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSolution => formatter.write_str("the problem has no solution"),
            Self::Stopped(reason) => write!(formatter, "the search stopped: {reason}"),
            Self::CostOverflow => formatter.write_str(
                "a path's cost overflowed, so the result is not known; use a wider type",
            ),
            Self::InvalidCost => formatter.write_str("a cost or an estimate was negative or NaN"),
            Self::Unsupported(reason) | Self::Storage(reason) => formatter.write_str(reason),
            Self::Failed(error) => error.fmt(formatter),
        }
    }
}

impl fmt::Display for StopReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Time => "time limit",
            Self::Expansions => "expansion limit",
            Self::Memory => "memory limit",
            Self::Cost => "cost bound",
            Self::Depth => "depth bound",
            Self::Cancelled => "cancelled",
            Self::Pruned => "states pruned",
        })
    }
}

impl Error for SearchError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        if let Self::Failed(error) = self { error.source() } else { None }
    }
}
