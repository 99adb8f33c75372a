//! A*.

use super::depth_bound::DepthBounded;
use super::weighted::Weighted;
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy, solve_untimed};
use crate::space::{BestFirst, ByF};

/// A*, which expands the lowest `g + h` first and, among ties, the state nearest the goal.
///
/// - **Optimal** if the heuristic is admissible. If it is not also consistent, closed states are
///   reopened when a cheaper path reaches them.
/// - **Complete**, and ends on every finite space.
/// - **Memory** for every state it has seen. For less, use [`IdaStar`](crate::IdaStar).
///
/// ```
/// use statewalk::npuzzle::{Goal, Manhattan, NPuzzle};
/// use statewalk::{AStar, SearchStrategy};
///
/// let puzzle = NPuzzle::new("8 6 7/2 5 4/3 0 1".parse()?, Goal::BlankLast.board(3, 3)?)?;
/// assert_eq!(AStar::new(Manhattan).solve(&puzzle)?.cost(), 31);
/// assert!(AStar::new(Manhattan).weight(2.0).solve(&puzzle)?.cost() <= 62);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias("A*", "a_star", "WeightedAStar"))]
#[derive(Clone, Debug, PartialEq)]
#[must_use]
// The compiler quotes the next line to a user who calls `solve` with a bare closure.
pub struct AStar<H /* wrap a closure in heuristic::from_state_fn */, O = ByF> {
    pub(super) heuristic: H,
    pub(super) order: O,
}

/// The settings of an [`AStar`] that has a [weight](AStar::weight) or a
/// [depth bound](AStar::max_depth). They are a type of their own, so that a program with plain A*
/// compiles no code for them.
///
/// ```
/// use statewalk::heuristic::Zero;
/// use statewalk::{AStar, Tuned};
///
/// let by_weight: [AStar<Zero, Tuned>; 2] = [1.0, 1.5].map(|weight| AStar::new(Zero).weight(weight));
/// assert_ne!(by_weight[0], by_weight[1]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuned {
    pub(super) weight: f64,
    pub(super) max_depth: Option<usize>,
}

impl From<ByF> for Tuned {
    fn from(_: ByF) -> Self {
        Self { weight: 1.0, max_depth: None }
    }
}

impl<H> AStar<H> {
    /// A* guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, order: ByF }
    }
}

impl<H, O: Into<Tuned>> AStar<H, O> {
    /// Expands the lowest `g + weight * h` first. Above 1 that is usually quicker, and with an
    /// admissible heuristic the solution costs at most `weight` times the optimum. The report's
    /// lower bound, the least `g + h` left open, often shows that it is much closer.
    ///
    /// A weight that is negative or not finite makes the search
    /// [`Unsupported`](crate::SearchError::Unsupported).
    pub fn weight(self, weight: f64) -> AStar<H, Tuned> {
        AStar { heuristic: self.heuristic, order: Tuned { weight, ..self.order.into() } }
    }

    /// Looks only for solutions of at most this many steps, and finds the cheapest of those. To
    /// miss none, it reopens a state that it reaches again by a more expensive path of fewer steps.
    ///
    /// The report's lower bound holds for solutions of any length. So it is below the solution's
    /// cost if a longer one might be cheaper.
    ///
    /// ```
    /// use statewalk::{AStar, Search, heuristic, problem};
    ///
    /// let fares = problem::from_fn(0, |&km| [("bus", km + 1, 1), ("taxi", km + 2, 5)], |&km| km == 4);
    /// let report = Search::new(&fares).run(AStar::new(heuristic::Zero).max_depth(3));
    /// assert_eq!((report.result?.cost(), report.lower_bound), (7, Some(4)));
    /// # Ok::<(), statewalk::SearchError>(())
    /// ```
    pub fn max_depth(self, steps: usize) -> AStar<H, Tuned> {
        let order = Tuned { max_depth: Some(steps), ..self.order.into() };
        AStar { heuristic: self.heuristic, order }
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for AStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        BestFirst::search(problem, &self.heuristic, ByF, monitor)
    }

    fn solve(&self, problem: &P) -> SearchResult<P> {
        solve_untimed(self, problem)
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for AStar<H, Tuned> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        let (heuristic, Tuned { weight, max_depth }) = (&self.heuristic, self.order);
        Weighted::check(weight)?;
        match max_depth {
            None => BestFirst::search(problem, heuristic, Weighted::new(weight), monitor),
            Some(most) => {
                BestFirst::search(problem, heuristic, DepthBounded::new(weight, most), monitor)
            }
        }
    }
}
