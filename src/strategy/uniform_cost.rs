//! Uniform-cost search.

use crate::heuristic::Zero;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy, solve_untimed};
use crate::space::{BestFirst, ByG};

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
#[doc(alias("Dijkstra", "UCS"))]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct UniformCost;

impl UniformCost {
    /// Uniform-cost search.
    pub fn new() -> Self {
        Self
    }
}

impl<P: Problem> SearchStrategy<P> for UniformCost {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        BestFirst::search(problem, Zero, ByG, monitor)
    }

    fn solve(&self, problem: &P) -> SearchResult<P> {
        solve_untimed(self, problem)
    }
}
