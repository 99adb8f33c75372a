//! IDA*.

use super::metric::Metric;
use super::search::deepen;
use crate::cost::Cost;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};

/// Iterative-deepening A*: depth-first iterations under a rising bound on `g + h`.
///
/// - **Optimal** if the heuristic is admissible, consistent or not.
/// - **Complete**, and ends on every finite space.
/// - **Memory** in proportion to the depth. If it meets the same states over and over, or goes very
///   deep, it also keeps a table of them, within 64 MiB and a share of the memory limit.
///
/// It suits spaces with few distinct costs and few paths to each state, such as puzzles. On maps,
/// use [`AStar`](crate::AStar).
///
/// ```
/// use statewalk::npuzzle::{Goal, LinearConflict, NPuzzle};
/// use statewalk::{IdaStar, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(IdaStar::new(LinearConflict).solve(&puzzle)?.cost(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "IDA*")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
// The compiler quotes the next line to a user who calls `solve` with a bare closure.
pub struct IdaStar<H /* wrap a closure in heuristic::from_state_fn */> {
    heuristic: H,
}

impl<H> IdaStar<H> {
    /// IDA* guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic }
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for IdaStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        deepen(ByCost, problem, &self.heuristic, monitor)
    }
}

pub(super) struct ByCost;

impl<P: Problem> Metric<P> for ByCost {
    type Bound = P::Cost;
    const IS_INFORMED: bool = true;

    #[inline(always)]
    fn spent(&self, _: usize, g: P::Cost) -> P::Cost {
        g
    }

    #[inline(always)]
    fn total(&self, _: &P, _: &P::State, g: P::Cost, h: P::Cost) -> Option<P::Cost> {
        Metric::<P>::total_by_estimate(self, g, h)
    }

    #[inline(always)]
    fn total_by_estimate(&self, g: P::Cost, h: P::Cost) -> Option<P::Cost> {
        g.try_add(h).filter(|_| h.is_valid())
    }

    fn overflowed(&self, g: P::Cost, h: P::Cost) -> Option<P::Cost> {
        Some(g.add_or_bound(h)).filter(|&total| total < P::Cost::INFINITY)
    }

    fn check_depth(&self, _: usize) -> Result<(), SearchError> {
        Ok(())
    }

    fn as_cost(&self, bound: P::Cost) -> Option<P::Cost> {
        Some(bound)
    }
}
