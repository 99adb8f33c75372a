//! Breadth-first search.

use super::engine::{BreadthFirst, solve};
use super::resumable::{AnyEngine, Resumable};
use crate::heuristic::Zero;
use crate::{Monitor, Problem, SearchResult, SearchStrategy};

/// Breadth-first search, which tests each state for a goal as it is generated.
///
/// - Finds the **fewest steps**, so it is optimal when all steps cost the same.
/// - **Complete**, and ends on every finite space.
/// - **Memory** for every state it has seen.
///
/// ```
/// use statewalk::{Bfs, SearchStrategy, problem};
///
/// let reach_ten = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 1)], |&n| n == 10);
/// assert_eq!(Bfs::new().solve(&reach_ten)?.states(), [1, 2, 4, 5, 10]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Bfs {
    max_depth: Option<usize>,
}

impl Bfs {
    /// Breadth-first search with no depth bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most this many steps.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }

    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P> {
        Resumable::new(AnyEngine::Breadth(BreadthFirst::new(self.max_depth)), problem, Zero)
    }
}

impl<P: Problem> SearchStrategy<P> for Bfs {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        solve(BreadthFirst::new(self.max_depth), problem, &Zero, monitor)
    }
}
