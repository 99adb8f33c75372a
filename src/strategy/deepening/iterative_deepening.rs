//! Iterative-deepening depth-first search.

use super::metric::Metric;
use super::search::deepen;
use crate::error::{SearchError, StopReason};
use crate::heuristic::Zero;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};

/// Depth-first passes, each one step deeper than the last.
///
/// - Finds the **fewest steps**, so it is optimal when all steps cost the same.
/// - **Complete**, and ends on every finite space.
/// - **Memory** as for [`IdaStar`](crate::IdaStar).
///
/// ```
/// use statewalk::{IterativeDeepening, SearchStrategy, problem};
///
/// let reach_ten = problem::from_fn(1, |&n| [('+', n + 1, 1), ('*', n * 2, 1)], |&n| n == 10);
/// assert_eq!(IterativeDeepening::new().solve(&reach_ten)?.actions().len(), 4);
/// assert!(IterativeDeepening::new().max_depth(3).solve(&reach_ten).is_err());
/// # Ok::<(), statewalk::SearchError>(())
/// ```
#[doc(alias("IDDFS", "DFID"))]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct IterativeDeepening {
    max_depth: Option<usize>,
}

impl IterativeDeepening {
    /// Iterative deepening with no depth bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Looks only for solutions of at most this many steps.
    pub fn max_depth(mut self, steps: usize) -> Self {
        self.max_depth = Some(steps);
        self
    }
}

impl<P: Problem> SearchStrategy<P> for IterativeDeepening {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        deepen(ByDepth { most: self.max_depth.unwrap_or(usize::MAX) }, problem, &Zero, monitor)
    }
}

struct ByDepth {
    most: usize,
}

impl<P: Problem> Metric<P> for ByDepth {
    type Bound = usize;
    const IS_INFORMED: bool = false;

    #[inline(always)]
    fn spent(&self, depth: usize, _: P::Cost) -> usize {
        depth
    }

    /// A state that is not a goal needs one more step, so an iteration does not expand its deepest
    /// states.
    #[inline(always)]
    fn total(&self, problem: &P, state: &P::State, depth: usize, _: P::Cost) -> Option<usize> {
        (depth <= self.most).then(|| depth + usize::from(!problem.is_goal(state)))
    }

    /// A state this deep is met only in the iteration after the last that could find a solution.
    fn check_depth(&self, depth: usize) -> Result<(), SearchError> {
        if depth > self.most { Err(StopReason::Depth.into()) } else { Ok(()) }
    }

    fn as_cost(&self, _: usize) -> Option<P::Cost> {
        None
    }
}
