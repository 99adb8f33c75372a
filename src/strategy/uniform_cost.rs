//! Uniform-cost search.

use super::engine::{BestFirst, solve};
use super::resumable::{AnyEngine, Resumable};
use crate::heuristic::Zero;
use crate::{Monitor, Problem, SearchResult, SearchStrategy};

/// Uniform-cost search (Dijkstra's algorithm), which expands the cheapest path first.
///
/// - **Optimal**.
/// - **Complete**, and ends on every finite space.
/// - **Memory** for every state it has seen.
///
/// ```
/// use statewalk::{SearchStrategy, UniformCost, problem};
///
/// let fares = problem::from_fn(0, |&km| [("bus", km + 1, 2), ("taxi", km + 3, 7)], |&km| km == 3);
/// assert_eq!(UniformCost::new().solve(&fares)?.actions(), ["bus"; 3]);
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct UniformCost;

impl UniformCost {
    /// Uniform-cost search.
    pub fn new() -> Self {
        Self
    }

    /// Begins a search of `problem` that can be paused.
    pub fn start<P: Problem>(self, problem: P) -> Resumable<P> {
        Resumable::new(AnyEngine::Best(BestFirst::uniform_cost()), problem, Zero)
    }
}

impl<P: Problem> SearchStrategy<P> for UniformCost {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        solve(BestFirst::uniform_cost(), problem, &Zero, monitor)
    }
}
