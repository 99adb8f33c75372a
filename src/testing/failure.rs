//! Why a check did not pass.

use std::error::Error;
use std::fmt;

use crate::problem::Problem;

pub(super) type Checked<P, T = ()> = Result<T, Failure<<P as Problem>::State>>;

/// Why a [`Checker`](super::Checker) did not pass a check.
///
/// ```
/// use statewalk::testing::{Checker, Failure};
/// use statewalk::{heuristic, problem};
///
/// let clock = problem::from_fn(0, |&hour| [((), (hour + 1) % 12, 1)], |&hour| hour == 3);
/// let failure = Checker::new(&clock).admissible(heuristic::from_fn(|_, _| 3)).unwrap_err();
/// assert!(matches!(failure, Failure::Counterexample { state: Some(3), .. }));
/// assert_eq!(failure.to_string(), "at 3: the estimate is 3, but a path to a goal costs 0");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure<S> {
    /// The property does not hold.
    #[non_exhaustive]
    Counterexample {
        /// Where it fails, unless it fails for the problem as a whole.
        state: Option<S>,
        /// What was found.
        reason: String,
    },
    /// The check could neither confirm nor refute the property, for the reason given.
    Inconclusive(String),
}

impl<S: Clone> Failure<S> {
    pub(super) fn at(state: &S, reason: impl Into<String>) -> Self {
        Self::Counterexample { state: Some(state.clone()), reason: reason.into() }
    }

    pub(super) fn whole(reason: impl Into<String>) -> Self {
        Self::Counterexample { state: None, reason: reason.into() }
    }
}

impl<S: fmt::Debug> fmt::Display for Failure<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Counterexample { state: Some(state), reason } => {
                write!(formatter, "at {state:?}: {reason}")
            }
            Self::Counterexample { state: None, reason } => formatter.write_str(reason),
            Self::Inconclusive(reason) => write!(formatter, "inconclusive: {reason}"),
        }
    }
}

impl<S: fmt::Debug> Error for Failure<S> {}
