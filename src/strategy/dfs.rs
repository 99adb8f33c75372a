//! Depth-first search.

use super::engine::{DepthFirst, solve};
use super::resumable::{AnyEngine, Resumable};
use crate::heuristic::Zero;
use crate::{Monitor, Problem, SearchResult, SearchStrategy};

/// Depth-first graph search. It explores the first successor first, skips states that are open or
/// closed, and tests each state for a goal as it is generated.
///
/// - **Not optimal**: its solutions can be very long.
/// - **Complete** on finite spaces, and within a depth bound.
/// - **Memory** for every state it has seen. For less, use
///   [`IterativeDeepening`](crate::IterativeDeepening).
///
/// ```
/// use statewalk::{Dfs, SearchStrategy, problem};
///
/// let reach_ten = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 1)], |&n| n == 10);
/// assert!(Dfs::new().max_depth(6).solve(&reach_ten)?.actions().len() <= 6);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Dfs {
    max_depth: Option<usize>,
}

impl Dfs {
    /// Depth-first search with no depth bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most this many steps. To miss none, it reopens a state
    /// that it reaches again by fewer.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }

    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P> {
        Resumable::new(AnyEngine::Depth(DepthFirst::new(self.max_depth)), problem, Zero)
    }
}

impl<P: Problem> SearchStrategy<P> for Dfs {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        solve(DepthFirst::new(self.max_depth), problem, &Zero, monitor)
    }
}
