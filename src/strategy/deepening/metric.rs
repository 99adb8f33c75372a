//! The one way in which IDA* and iterative deepening differ.

use crate::cost::Cost;
use crate::error::SearchError;
use crate::problem::Problem;

/// What the iterations bound.
pub(super) trait Metric<P: Problem> {
    type Bound: Cost;
    /// Whether the estimates are worth reporting.
    const IS_INFORMED: bool;

    /// What a path of `depth` steps that costs `g` has used up.
    fn spent(&self, depth: usize, g: P::Cost) -> Self::Bound;

    /// A lower bound on what a solution through `state` uses up, or `None` if that is invalid,
    /// infinite or too deep.
    fn total(
        &self,
        problem: &P,
        state: &P::State,
        spent: Self::Bound,
        h: P::Cost,
    ) -> Option<Self::Bound>;

    /// The [`total`](Self::total), if it does not depend on the state.
    #[inline]
    fn total_by_estimate(&self, _g: P::Cost, _h: P::Cost) -> Option<Self::Bound> {
        None
    }

    /// A lower bound on a total that overflows, if that bound is still below infinity.
    fn overflowed(&self, _g: P::Cost, _h: P::Cost) -> Option<Self::Bound> {
        None
    }

    /// Ends the search if a new state may not lie at `depth`.
    fn check_depth(&self, depth: usize) -> Result<(), SearchError>;

    /// The bound as a cost, if it is one.
    fn as_cost(&self, bound: Self::Bound) -> Option<P::Cost>;
}
