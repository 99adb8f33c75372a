//! A*.

use super::search::{BestFirst, Order};
use crate::heuristic::Heuristic;
use crate::problem::Problem;
use crate::search::{Monitor, SearchResult, SearchStrategy};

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
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct AStar<H> {
    pub(in crate::strategy) heuristic: H,
    pub(in crate::strategy) weight: f64,
}

impl<H> AStar<H> {
    /// A* guided by `heuristic`.
    pub fn new(heuristic: H) -> Self {
        Self { heuristic, weight: 1.0 }
    }

    /// Expands the lowest `g + weight * h` first. Above 1 that is usually quicker, and with an
    /// admissible heuristic the solution costs at most `weight` times the optimum.
    ///
    /// A weight that is negative or not finite makes the search
    /// [`Unsupported`](crate::SearchError::Unsupported).
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }
}

impl<P: Problem, H: Heuristic<P>> SearchStrategy<P> for AStar<H> {
    fn run(&self, problem: &P, monitor: &mut Monitor<'_, P>) -> SearchResult<P> {
        BestFirst::run(Order::weighted(self.weight), problem, &self.heuristic, monitor)
    }
}
